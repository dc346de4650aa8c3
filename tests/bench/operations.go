package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"umwelt/core/engine"
	"umwelt/tests/testenv"
)

// call is one operation on one input, as a payload and as a command. In both,
// and in the engine's options, a word such as $OLD stands for a path.
type call struct{ operation, payload, command string }

var calls = []call{
	{"classify", `{"old":{"path":"$OLD"},"new":{"path":"$NEW"}}`, "classify $OLD $NEW"},
	{"resolve", `{"dependencies":["$RANGE"]}`, "resolve $RANGE"},
	{"compile", `{"source":{"path":"$SOURCE"}}`, "compile $SOURCE"},
	{"gate", `{"paths":["$SOURCE"]}`, "gate $SOURCE"},
	{"cascade", `{"source":{"path":"$SOURCE"}}`, "cascade $SOURCE"},
	{"audit", `{}`, "audit"},
	{"tenant.apply", `{"tenant":"new","dependencies":["$RANGE"],"dryRun":true}`, "tenant apply $BLUEPRINT --tenant new --dry-run"},
	{"tenant.import", `{"tenant":"old","model":"$RELEASE"}`, "tenant import $RELEASE --tenant old"},
	{"tenant.fixAll", `{"tenant":"old","dryRun":true}`, "tenant fix-all --tenant old --dry-run"},
	{"tenant.status", `{"tenant":"old"}`, "tenant status --tenant old"},
	{"release.tags", `{"config":"$PRODUCT","version":"2.0.0"}`, "release tags 2.0.0 --config $PRODUCT"},
	{"release.migrations", `{"config":"$PRODUCT"}`, "release migrations --config $PRODUCT"},
	{"release.check", `{"config":"$PRODUCT","version":"2.0.0"}`, "release check 2.0.0 --config $PRODUCT"},
}

// Each operation through each interface. The bindings' times are of one call in a warm process.
var _ = suite("operations", func(b *bench) error {
	callers, err := b.callers()
	if err != nil {
		return err
	}
	callers = slices.DeleteFunc(callers, func(c caller) bool { return c.form != "sync" })
	shared, err := data()
	if err != nil {
		return err
	}
	examples := testenv.Root("docs", "examples")
	sizes := []struct {
		name     string
		releases int
		words    []string
	}{
		{"small", 10, []string{"$OLD", examples + "/pets/old.yaml", "$NEW", examples + "/pets/new.yaml", "$CATALOG", examples + "/garden",
			"$SOURCE", examples + "/garden-source", "$RANGE", "Garden-[1.0,2.0)", "$RELEASE", "Garden-1.0.0"}},
		{"large", 1000, []string{"$OLD", shared + "/api/pairs/github/old.json", "$NEW", shared + "/api/pairs/github/new.json", "$CATALOG", shared + "/ck/catalog",
			"$SOURCE", shared + "/ck/sources/Basic", "$RANGE", "EnergyCommunity-[4.1,5.0)", "$RELEASE", "EnergyCommunity-4.1.0"}},
	}
	for _, size := range sizes {
		folder := filepath.Join(b.scratch, size.name)
		words := strings.NewReplacer(append(size.words, "$PRODUCT", folder+"/umwelt.yaml", "$STORE", folder+".umw", "$BLUEPRINT", folder+".yaml")...)
		blueprint := words.Replace("blueprintId: Bench-1.0.0\nckModelDependencies: ['$RANGE']\n")
		if err := errors.Join(releasedProduct(folder, size.releases), os.WriteFile(folder+".yaml", []byte(blueprint), 0o644)); err != nil {
			return err
		}
		for _, c := range calls {
			row, err := b.throughEach(callers, c, words)
			if err != nil {
				return err
			}
			fmt.Printf("  %-26s%s\n", c.operation+", "+size.name, row)
		}
	}
	return nil
})

// throughEach has the direct Go call, JSON in and out, as its baseline.
func (b *bench) throughEach(callers []caller, c call, words *strings.Replacer) (string, error) {
	options := engine.Options{Catalogs: []string{words.Replace("$CATALOG")}, Store: words.Replace("$STORE")}
	encoded, _ := engine.Encode(options) // plain strings always encode
	payload := words.Replace(c.payload)
	e, err := engine.Open(options)
	if err != nil {
		return "", err
	}
	defer e.Close()
	arguments := strings.Fields(c.command + " --catalog $CATALOG --store $STORE")
	for i := range arguments {
		arguments[i] = words.Replace(arguments[i])
	}
	got, err := medians(9, timed(func() error {
		if answer, ok := e.Invoke(context.Background(), c.operation, []byte(payload)); !ok {
			return fmt.Errorf("%s: %s", c.operation, answer)
		}
		return nil
	}), b.withMemory(umwelt(), arguments...))
	if err != nil {
		return "", err
	}
	row := fmt.Appendf(nil, "Go %-10s command line %-17s", got[0], got[1])
	for _, caller := range callers {
		output := filepath.Join(b.scratch, "seconds")
		s, err := b.launch(output, "env", caller.command(c.operation, payload, max(3, int(time.Second/4/got[0].time)), string(encoded))...)
		seconds, readErr := os.ReadFile(output)
		if err = errors.Join(err, readErr); err == nil {
			s.time, err = time.ParseDuration(strings.TrimSpace(string(seconds)) + "s")
		}
		if err != nil {
			return "", err
		}
		row = fmt.Appendf(row, " %s %-17s", caller.name, s)
	}
	return string(row), nil
}
