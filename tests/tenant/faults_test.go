//go:build linux

package tenant

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/store"
	"umwelt/core/work"
	"umwelt/tests/stores"
	"umwelt/tests/testenv"
)

func (r *rolling) oneRelease(s *service) {
	r.t.Helper()
	for range 3 {
		check(r.t, r.step(s))
	}
}

// untilItFails takes steps until the store has no room for one.
func (r *rolling) untilItFails(s *service) (err error) {
	for i := 0; i < 2000 && err == nil; i++ {
		err = r.step(s)
	}
	return err
}

func TestAFullDisk(t *testing.T) {
	t.Run("file", func(t *testing.T) {
		r := startRollout(t, stores.File(t))
		size := int(must(os.Stat(r.location)).Size())
		limited := start(t, stores.WithFileLimit(size, testenv.Built(t, "bin", "umwelt"), "serve", "--store", r.location))
		fails(t, r.untilItFails(limited), change.IOFailure, "free space")
		r.verify()
		r.oneRelease(serve(t, r.location))
		r.verify()

		// Only some may mount. For the others, the limit on file size has to stand in.
		if folder := t.TempDir(); syscall.Mount("tmpfs", folder, "tmpfs", 0, "size=256k") == nil {
			t.Cleanup(func() { check(t, syscall.Unmount(folder, syscall.MNT_DETACH)) })
			r, filler := startRollout(t, filepath.Join(folder, "tenants.umw")), filepath.Join(folder, "filler")
			s := serve(t, r.location)
			r.oneRelease(s)
			_ = os.WriteFile(filler, make([]byte, 256<<10), 0o644) // as much as fits
			fails(t, r.step(s), change.IOFailure, "the disk is full")
			r.verify()
			check(t, os.Remove(filler))
			r.oneRelease(s)
			r.verify()
		}
	})
	t.Run("postgres", func(t *testing.T) {
		server := stores.OwnServer(t)
		r := startRollout(t, stores.Migrated(t, server.URL("public")))
		s := serve(t, r.location)
		r.oneRelease(s)
		server.Stop(stores.Orderly)
		check(t, server.Start(1<<20))
		fails(t, r.untilItFails(s), store.Unavailable, "postgres://umwelt@127.0.0.1")
		server.Stop(stores.Crash)
		check(t, server.Start(0))
		r.verify()
		r.oneRelease(s)
		r.verify()
	})
}

func TestAReadOnlyStore(t *testing.T) {
	refusesWrites := func(r *rolling, s *service) {
		fails(r.t, r.step(s), change.IOFailure, "read-only")
		for _, model := range []string{"System-1.0.0", "System-0.1.0"} {
			must(s.call("tenant.import", engine.TenantImportRequest{Tenant: "acme", Model: model}))
		}
		open(r.t, r.location).holds("Bot-1.0.0 System-1.0.0")
	}
	t.Run("file", func(t *testing.T) {
		// Root could write anyway, and another user cannot enter a test's own folders.
		folder := must(os.MkdirTemp("", "umwelt-read-only"))
		t.Cleanup(func() { _, _ = os.Chmod(folder, 0o755), os.RemoveAll(folder) })
		program := filepath.Join(folder, "umwelt")
		testenv.Must(t, exec.Command("install", testenv.Built(t, "bin", "umwelt"), program))
		asAnother := func(location string) *service {
			command := stores.Unprivileged(exec.Command(program, "serve", "--store", location))
			command.Dir = folder
			return start(t, command)
		}
		r := startRollout(t, filepath.Join(folder, "tenants.umw"))
		check(t, os.Chmod(r.location, 0o666))
		check(t, os.Chmod(folder, 0o555))
		refusesWrites(r, asAnother(r.location))
		fails(t, r.step(asAnother("new.umw")), change.IOFailure, "cannot write new.umw: permission denied")
	})
	t.Run("postgres", func(t *testing.T) {
		r := startRollout(t, stores.Migrated(t, stores.Schema(t)))
		refusesWrites(r, serve(t, r.location+"&options=-c%20default_transaction_read_only%3Don"))
	})
}

func TestTheSameEngineWorksAfterADatabaseRestart(t *testing.T) {
	server := stores.OwnServer(t)
	// A database that does not wait for its disk must not make Umwelt lose an import.
	check(t, stores.Execute(server.URL("public"), `ALTER DATABASE postgres SET synchronous_commit = off`))
	h := open(t, stores.Migrated(t, server.URL("public")))
	for i, how := range []syscall.Signal{stores.Orderly, stores.Crash, stores.Crash} {
		check(t, work.Each(32, 8, func(int) error { _, err := h.status(); return err })) // fills the pool
		model := fmt.Sprintf("System-1.%d.0", i)
		h.put(compiled(model, nil), "")
		server.Stop(how)
		if i == 2 {
			_, err := h.try(model, "")
			fails(t, err, store.Unavailable, "cannot be reached")
		}
		check(t, server.Start(0))
		h.holds(model)
	}
}

func TestADatabaseIsCreatedOnlyByMigrate(t *testing.T) {
	location := stores.Schema(t)
	h := open(t, location, smallCatalog(t))
	_, err := h.try("System-2.5.0", "")
	fails(t, err, store.NeedsMigration, "umwelt tenant migrate")
	check(t, stores.Execute(location, `CREATE TABLE umwelt_counters (theirs TEXT)`))
	_, err = h.TenantMigrate(t.Context(), engine.TenantMigrateRequest{})
	fails(t, err, store.Foreign, "umwelt_counters")
	check(t, stores.Execute(location, `ALTER TABLE umwelt_counters RENAME TO theirs`))
	equal(t, fmt.Sprint(must(h.TenantMigrate(t.Context(), engine.TenantMigrateRequest{})).Conversion), fmt.Sprint(store.Conversion{To: engine.Storage}))
	h.embed("System-2.5.0")
}

func TestChangedRowsAreNoticed(t *testing.T) {
	for damage, code := range map[string]change.Code{
		`UPDATE umwelt_tenants SET models = replace(models, '1.1.0', '1.0.1')`: store.Damaged,
		`UPDATE umwelt_tenants SET revision = 0`:                               store.Damaged,
		`UPDATE umwelt_scripts SET script = '{}'`:                              store.Damaged,
		`DELETE FROM umwelt_scripts`:                                           store.Damaged,
		`DELETE FROM umwelt_storage`:                                           store.Damaged,
		`DROP TABLE umwelt_tenants`:                                            store.Damaged,
		`UPDATE umwelt_storage SET version = 6`:                                store.Newer,
	} {
		stores.Each(t, func(t *testing.T, location string) {
			h := open(t, location)
			h.put(compiled("M-1.0.0", nil), "")
			h.put(compiled("M-1.1.0", nil, "1.0.0>1.1.0"), "")
			check(t, stores.Execute(location, damage))
			for _, h := range []host{h, open(t, location)} {
				_, err := h.try("M-1.1.0", "")
				fails(t, err, code, "")
			}
		})
	}
}

// snapshot returns the names and bytes of everything in a folder.
func snapshot(t *testing.T, folder string) (all string) {
	for _, entry := range must(os.ReadDir(folder)) {
		all += entry.Name() + "\n" + testenv.Read(t, folder, entry.Name())
	}
	return all
}

func TestABadFileIsLeftAsItIs(t *testing.T) {
	good := testenv.Read(t, startRollout(t, stores.File(t)).location)
	overwritten := func(offset int, with string) string { return good[:offset] + with + good[offset+len(with):] }
	const page = 4096
	type files = map[string]string
	type badFile struct {
		files files
		code  change.Code
	}
	cases := map[string]badFile{
		"text":         {files{"t.umw": "tenants:\n  - acme\n"}, store.Foreign},
		"one byte":     {files{"t.umw": "x"}, store.Foreign},
		"no header":    {files{"t.umw": overwritten(0, strings.Repeat("\x00", 100))}, store.Foreign},
		"foreign":      {foreignDatabase(t), store.Foreign},
		"newer":        {files{"t.umw": overwritten(63, "\x06"), "t.umw-journal": "its own"}, store.Newer},
		"version 4":    {files{"t.umw": overwritten(63, "\x04")}, store.Damaged},
		"half header":  {files{"t.umw": good[:50]}, store.Damaged},
		"truncated":    {files{"t.umw": good[:len(good)/2]}, store.Damaged},
		"changed byte": {files{"t.umw": strings.ReplaceAll(good, `"version":"1.0.0"`, `"version":"1.0.1"`)}, store.Damaged},
		"changed name": {files{"t.umw": overwritten(strings.LastIndex(good, "acme"), "acne")}, store.Damaged},
	}
	for offset := 0; offset < len(good); offset += page {
		cases[fmt.Sprint("garbage at ", offset)] = badFile{files{"t.umw": overwritten(max(offset, 100), strings.Repeat("\xa5", 200))}, store.Damaged}
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			folder := testenv.Folder(t, c.files)
			before, h := snapshot(t, folder), open(t, filepath.Join(folder, "t.umw"))
			if status, err := h.status(); err == nil { // the damage lies elsewhere
				equal(t, models(status.Models), "Bot-1.0.0 System-1.0.0")
			}
			_, _ = h.try("System-0.1.0", "") // a skip, whose count must not be written either
			_, err := h.TenantImport(t.Context(), engine.TenantImportRequest{Tenant: "acme", Source: compiled("New-1.0.0", nil)})
			fails(t, err, c.code, "t.umw")
			_, err = h.TenantMigrate(t.Context(), engine.TenantMigrateRequest{})
			if h.Close(); snapshot(t, folder) != before {
				t.Errorf("the folder was changed; migrate said %v", err)
			}
		})
	}
}

// foreignDatabase returns another program's database, with a log that opening it would fold in.
func foreignDatabase(t *testing.T) map[string]string {
	path := stores.File(t)
	db := must(stores.Direct(path))
	defer db.Close()
	must(db.Exec(`PRAGMA user_version = 5; PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')`))
	return map[string]string{"t.umw": testenv.Read(t, path), "t.umw-wal": testenv.Read(t, path+"-wal")}
}

func TestPathsAsPeopleGiveThem(t *testing.T) {
	folder := testenv.Folder(t, map[string]string{"empty.umw": ""})
	check(t, os.Symlink("target.umw", filepath.Join(folder, "link.umw")))
	t.Chdir(folder)
	for _, name := range []string{"empty.umw", "link.umw", "Grüße und mehr.umw", "a?mode=memory#%41.umw", ":memory:", "file:x.umw", "-x"} {
		open(t, name).put(compiled("M-1.0.0", nil), "")
		open(t, filepath.Join(folder, name)).holds("M-1.0.0")
	}
	_, err := open(t, folder).status()
	fails(t, err, store.Foreign, "is not a file")
	_, err = open(t, "absent/t.umw").TenantMigrate(t.Context(), engine.TenantMigrateRequest{})
	fails(t, err, change.NotFound, "its folder does not exist")
}
