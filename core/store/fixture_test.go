//go:build linux

package store_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"umwelt/core/engine"
	"umwelt/core/store"
	"umwelt/tests/stores"
	"umwelt/tests/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixtureFile copies the file that the first release wrote. It is never written again.
func fixtureFile(t *testing.T) string {
	path := stores.File(t)
	check(t, os.WriteFile(path, []byte(testenv.Read(t, "testdata", "version5.umw")), 0o600))
	return path
}

// fixtureSchema puts the fixture's rows into a database of storage version 5.
func fixtureSchema(t *testing.T) string {
	location := stores.Schema(t)
	first := must(store.OpenAtFirstVersion(location))
	defer first.Close()
	must(first.Migrate(t.Context()))
	file := must(stores.Direct(fixtureFile(t)))
	defer file.Close()
	for table, columns := range map[string]string{"tenants": "name revision checksum models", "scripts": "digest script", "counters": "name labels total"} {
		var values string
		row := "quote(" + strings.ReplaceAll(columns, " ", ") || ',' || quote(") + ")"
		check(t, file.QueryRow(fmt.Sprintf(`SELECT group_concat('(' || %s || ')') FROM umwelt_%s`, row, table)).Scan(&values))
		check(t, stores.Execute(location, fmt.Sprintf(`INSERT INTO umwelt_%s VALUES %s`, table, values)))
	}
	return location
}

func eachFixture(t *testing.T, test func(t *testing.T, fixture func(*testing.T) string)) {
	t.Run("file", func(t *testing.T) { test(t, fixtureFile) })
	t.Run("postgres", func(t *testing.T) { test(t, fixtureSchema) })
}

func TestEveryReleaseOpensVersion5(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture func(*testing.T) string) {
		e := must(engine.Open(engine.Options{Store: fixture(t)}))
		defer e.Close()
		for _, call := range [][3]string{
			{"tenant.migrate", `{}`, fmt.Sprintf(`"from":5,"to":%d`, engine.Storage)},
			{"tenant.status", `{"tenant":"Müller"}`, `{"name":"System","version":"1.0.0","state":"Available"}`},
			{"tenant.status", `{"tenant":"acme"}`, `{"name":"Garden","version":"1.0.0","state":"ResolveFailed","unmet":[{"name":"System","range":"[1.0.0]","installed":"1.2.0"`},
			{"tenant.import", `{"tenant":"acme","model":"System-1.2.0"}`, `{"id":"System/2","fromVersion":"1.1.0","toVersion":"1.2.0","scriptPath":"second.yaml",` +
				`"description":"Renames beds.","breaking":true,"script":{"sourceVersion":"1.1.0","targetVersion":"1.2.0"}}`},
			{"metrics", `{}`, `"labels":{"model":"System","reason":"newer_installed"},"value":1}`},
			{"tenant.confirm", `{"tenant":"acme","migrations":["System/1","System/2"]}`, `{"name":"System","version":"1.2.0","state":"Available"}`},
			{"tenant.import", `{"tenant":"acme","source":{"text":"{\"modelId\":\"System-2.0.0\",\"types\":[]}"}}`, `Shed-2.0.0 is ResolveFailed: range System-[1.0,2.0)`},
		} {
			if answer, ok := e.Invoke(t.Context(), call[0], []byte(call[1])); !ok || !strings.Contains(string(answer), call[2]) {
				t.Errorf("%s %s:\n got %s\nwant %s", call[0], call[1], answer, call[2])
			}
		}
	})
}
