//go:build linux

package store_test

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"modernc.org/sqlite"

	"umwelt/core/change"
	"umwelt/core/store"
	"umwelt/core/work"
	"umwelt/tests/stores"
	"umwelt/tests/testenv"
)

// version6 exists only here. It cannot run twice, and shows if it has run in part.
var version6 = []string{
	`ALTER TABLE umwelt_tenants ADD COLUMN note TEXT`,
	`CREATE TABLE umwelt_notes (n INTEGER, padding TEXT)`,
	`INSERT INTO umwelt_notes WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 500) SELECT n, models FROM c, umwelt_tenants`,
	`UPDATE umwelt_tenants SET note = 'converted'`,
}

func TestMain(m *testing.M) {
	if location := os.Getenv("UMWELT_TEST_CONVERT"); location != "" {
		s := must(store.OpenWith(location, version6...))
		fmt.Println("starting")
		must(s.Migrate(context.Background()))
		return
	}
	stores.Main(m)
}

func open5(t *testing.T, location string) *store.Store {
	s := must(store.Open(location))
	t.Cleanup(s.Close)
	return s
}

func open6(t *testing.T, location string, more ...string) *store.Store {
	s := must(store.OpenWith(location, slices.Concat(version6, more)...))
	t.Cleanup(s.Close)
	return s
}

func holdsTheFixture(t *testing.T, s *store.Store) {
	t.Helper()
	record, err := s.Load(t.Context(), "acme")
	check(t, err)
	if models := must(record.Models()); len(models) != 3 || models[2].ID().String() != "System-1.2.0" || len(models[2].Pending) != 1 {
		t.Errorf("the tenant holds %v", models)
	}
}

func isConverted(t *testing.T, location string) {
	t.Helper()
	db := must(stores.Direct(location))
	defer db.Close()
	var got string
	check(t, db.QueryRow(`SELECT version || ' ' || (SELECT count(*) FROM umwelt_notes) || ' ' || (SELECT count(note) FROM umwelt_tenants) FROM umwelt_storage`).Scan(&got))
	if got != "6 1000 2" {
		t.Errorf("version, notes and converted tenants are %s", got)
	}
}

func hasCode(t *testing.T, err error, code change.Code) {
	t.Helper()
	if !change.HasCode(err, code) {
		t.Errorf("got %v, want %s", err, code)
	}
}

func onlyBackupIsTheFixture(t *testing.T, path string) {
	t.Helper()
	if beside := must(filepath.Glob(path + "*")); !slices.Equal(beside, []string{path, path + ".v5.bak"}) {
		t.Fatalf("the folder has %v", beside)
	}
	if testenv.Read(t, path+".v5.bak") != testenv.Read(t, "testdata", "version5.umw") {
		t.Error("the backup differs from the original")
	}
}

func TestAnOlderFileIsBackedUpAndConvertedOnOpen(t *testing.T) {
	path := fixtureFile(t)
	check(t, work.Each(16, 16, func(int) error { _, err := open6(t, path).Load(t.Context(), "acme"); return err }))
	holdsTheFixture(t, open6(t, path))
	isConverted(t, path)
	onlyBackupIsTheFixture(t, path)
	if mode := must(os.Stat(path + ".v5.bak")).Mode(); mode != 0o600 {
		t.Errorf("the backup of a private file has the mode %v", mode)
	}
	converted := testenv.Read(t, path)
	_, err := open5(t, path).Load(t.Context(), "acme")
	if hasCode(t, err, "UNSUPPORTED_FILE_VERSION"); testenv.Read(t, path) != converted {
		t.Error("the newer file was changed")
	}
}

func TestABackupIsNeverOverwritten(t *testing.T) {
	path := fixtureFile(t)
	check(t, os.WriteFile(path+".v5.bak", []byte("earlier"), 0o600))
	backup := must(open6(t, path).Migrate(t.Context())).Backup
	if backup != path+".v5.2.bak" || testenv.Read(t, path+".v5.bak") != "earlier" {
		t.Errorf("the backup went to %s", backup)
	}
	holdsTheFixture(t, open5(t, backup))
}

func TestNoConversionWithoutABackup(t *testing.T) {
	path := fixtureFile(t)
	testenv.Write(t, path+".v5.bak.partial", map[string]string{"in the way": ""})
	_, err := open6(t, path).Load(t.Context(), "acme")
	hasCode(t, err, change.IOFailure)
	holdsTheFixture(t, open5(t, path))
}

func TestAnOlderDatabaseWaitsForMigrate(t *testing.T) {
	location := fixtureSchema(t)
	s := open6(t, location)
	_, err := s.Load(t.Context(), "acme")
	hasCode(t, err, store.NeedsMigration)
	holdsTheFixture(t, open5(t, location))
	must(s.Migrate(t.Context()))
	holdsTheFixture(t, s)
	isConverted(t, location)
}

func TestAFailedConversionChangesNothing(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture func(*testing.T) string) {
		location := fixture(t)
		if _, err := open6(t, location, `DELETE FROM umwelt_tenants`, `SELECT nonsense`).Migrate(t.Context()); err == nil {
			t.Fatal("the conversion passed")
		}
		holdsTheFixture(t, open5(t, location))
		must(open6(t, location).Migrate(t.Context()))
		isConverted(t, location)
	})
}

func TestARunningEngineWritesNothingAfterAConversion(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture func(*testing.T) string) {
		location := fixture(t)
		old, later := open5(t, location), open6(t, location, `UPDATE umwelt_notes SET n = (SELECT count(*) FROM umwelt_tenants)`)
		stale := must(old.Load(t.Context(), "acme"))
		check(t, work.Each(2, 2, func(i int) error {
			if i == 0 {
				_, err := later.Migrate(t.Context())
				return err
			}
			for n := 0; ; n++ {
				record, err := old.Load(t.Context(), fmt.Sprint(n))
				if err == nil {
					_, err = old.Save(t.Context(), record, nil)
				}
				if err != nil {
					hasCode(t, err, store.Newer)
					return nil
				}
				time.Sleep(time.Millisecond)
			}
		}))
		if saved, _ := old.Save(t.Context(), stale, nil); saved {
			t.Error("the old engine wrote to the converted store")
		}
		db := must(stores.Direct(location))
		defer db.Close()
		var missed int
		check(t, db.QueryRow(`SELECT count(*) - count(note) FROM umwelt_tenants`).Scan(&missed))
		if holdsTheFixture(t, later); missed > 0 {
			t.Errorf("%d tenants got past the conversion", missed)
		}
	})
}

func TestAKilledConversionIsWholeOrAbsent(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture func(*testing.T) string) {
		random, found := rand.New(rand.NewPCG(5, 6)), map[int]int{}
		// The kills close in on the moment of the commit, however fast the machine is.
		span := 20 * time.Millisecond
		for range stores.Rounds(200) {
			location := fixture(t)
			converter := exec.Command(must(os.Executable()))
			converter.Env = append(os.Environ(), "UMWELT_TEST_CONVERT="+location)
			output := bufio.NewReader(must(converter.StdoutPipe()))
			check(t, converter.Start())
			must(output.ReadString('\n'))
			time.Sleep(time.Duration(random.Int64N(int64(span))))
			_, _ = converter.Process.Kill(), converter.Wait()

			s := open6(t, location)
			from := must(s.Migrate(t.Context())).From
			found[from]++
			span = span * map[int]time.Duration{5: 11, 6: 7}[from] / 10
			holdsTheFixture(t, s)
			s.Close()
			if isConverted(t, location); !store.IsURL(location) {
				onlyBackupIsTheFixture(t, location)
			}
		}
		t.Logf("versions after the kill: %v", found)
	})
}

func TestAStaleSaveIsRefused(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		s := open5(t, location)
		for range 2 { // a new tenant, and then an existing one
			record := must(s.Load(t.Context(), "acme"))
			if first, second := must(s.Save(t.Context(), record, nil)), must(s.Save(t.Context(), record, nil)); !first || second {
				t.Errorf("saved %v, then %v", first, second)
			}
		}
	})
}

func TestLocksSurviveTheHostClosingTheFile(t *testing.T) {
	if holdsTheFixture(t, open5(t, fixtureFile(t))); !sqlite.OFDLockingEnabled() {
		t.Error("the locks are POSIX locks")
	}
}
