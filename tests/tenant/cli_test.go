//go:build linux

package tenant

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"umwelt/core/store"
	"umwelt/tests/stores"
	"umwelt/tests/testenv"
)

func TestCommandsAndTheirExitCodes(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		folder := testenv.Folder(t, map[string]string{
			"blueprint.yaml": "blueprintId: Starter-1.0.0\nckModelDependencies: ['Ranged-[1.0,2.0)']\n",
			"own.json":       *compiled("System-2.11.0", nil, "2.10.0>2.11.0").Text,
		})
		catalog := smallCatalog(t)
		for _, c := range []struct {
			arguments string
			exit      int
			output    string
		}{
			{"import Bot-1.0.0 -t acme", 1, "IMPORTED: the tenant holds Bot 1.0.0, which is ResolveFailed"},
			{"status -t acme", 1, "exact pin System-2.5.0: not installed"},
			{"import System-2.5.0 -t acme", 0, "Bot-1.0.0 is Available again"},
			{"import System-1.9.0 -t acme", 0, "this service is too old for the tenant"},
			{"apply blueprint.yaml -t acme --dry-run", 0, "it would install 1 model"},
			{"apply blueprint.yaml -t acme", 0, "installed 1 model"},
			{"fix-all -t acme", 1, "nothing was changed"},
			{"fix-all -t acme --services System=2.6.0", 0, "2.5.0 → 2.6.0"},
			{"status -t acme -o json", 0, `"state": "Available"`},
			{"import own.json -t acme", 0, "migration System/1 is due"},
			{"confirm System/1 -t acme", 0, "0 pending migrations"},
			{"import System-2.6.0 -t acme --mode explicit", 0, "Explicit downgrade of CK model System from 2.11.0 to 2.6.0"},
			{"metrics", 0, "# TYPE octo_ck_explicit_import_downgraded_total counter\nocto_ck_explicit_import_downgraded_total{model=\"System\"} 1\n"},
			{"metrics -o markdown", 0, "model=System"},
			{"migrate", 0, "UNCHANGED: the store has storage version 5"},
			{"status", 2, `"tenant" not set`},
			{"stats", 2, "unknown command"},
		} {
			command := testenv.Umwelt(t, folder, append([]string{"tenant", "--catalog", catalog}, strings.Fields(c.arguments)...)...)
			command.Env = append(command.Env, "UMWELT_STORE="+location)
			if got := testenv.Run(t, command); got.Exit != c.exit || !strings.Contains(got.Stdout+got.Stderr, c.output) {
				t.Errorf("%s: got %v, want exit %d and %q", c.arguments, got, c.exit, c.output)
			}
		}
	})
}

func TestNoOutputShowsAPassword(t *testing.T) {
	server := strings.Split(stores.Schema(t), "@")[1]
	host, _, _ := strings.Cut(server, "/")
	var calls [][]string
	for _, location := range []string{
		"postgres://umwelt:s3cr3t@" + server, "POSTGRESQL://umwelt:s3cr3t@" + server, " postgres://umwelt:s3cr3t@" + server + "\n",
		"postgres://umwelt@" + server + "&password=s3cr3t", "postgres://umwelt@" + server + "&password=a&s3cr3t", "postgres://umwelt@" + server + "&password=a&s3cr3t=b",
		"postgres://umwelt@" + server + "&password=a#s3cr3t", "postgres://umwelt@" + server + "&Password=s3cr3t", "postgres://umwelt@" + host + "/postgres&password=s3cr3t",
		"postgres://umwelt@" + server + "&sslmode=require?password=s3cr3t", "postgres://umwelt:s3cr3t@" + server + "&sslmode=sometimes&sslpassword=s3cr3t",
		"postgres://umwelt:a@s3cr3t@" + server, "postgres://umwelt:1/s3cr3t@" + server, "postgres://umwelt:1?s3cr3t@" + server, "postgres://umwelt:1#s3cr3t@" + server,
		"postgres://umwelt:s3cr3t%@" + server, "postgres://umwelt:a s3cr3t@" + server, "postgres://umwelt:a'%5Cs3cr3t@" + server, "postgres://umwelt:s3cr3t",
		"postgres://umwelt%3As3cr3t@" + server, "postgres:/umwelt:s3cr3t@" + server, "umwelt:s3cr3t@" + host, `"postgres://umwelt:s3cr3t@` + server + `"`,
		"jdbc:postgresql://" + host + "/db?password=s3cr3t", "host=127.0.0.1 password = s3cr3t", "Server=127.0.0.1;Pwd=s3cr3t",
	} {
		calls = append(calls, []string{"migrate", "--store", location, "-o", "json"})
	}
	misplaced := "postgres://umwelt:s3cr3t@" + server
	calls = append(calls, []string{misplaced}, []string{"import", misplaced, "-t", "a"}, []string{"status", "-t", misplaced, "--store", "t.umw"}, []string{"migrate", "-store=" + misplaced})
	folder := t.TempDir()
	for _, arguments := range calls {
		if got := testenv.Run(t, testenv.Umwelt(t, folder, append([]string{"tenant"}, arguments...)...)); got.Exit != 2 || strings.Contains(got.Stdout+got.Stderr, "s3cr3t") {
			t.Errorf("%q: %v", arguments, got)
		}
	}
	if left := must(os.ReadDir(folder)); len(left) > 0 {
		t.Errorf("a connection string was taken for a path: %v", left)
	}
}

func TestOnlyTheCommandLineReadsPostgresVariables(t *testing.T) {
	location := stores.Migrated(t, stores.Schema(t))
	bare := strings.Replace(location, ":"+stores.Password, "", 1)
	home := testenv.Folder(t, map[string]string{".pgpass": "*:*:*:umwelt:" + stores.Password})
	for _, variable := range []string{"PGPASSWORD=" + stores.Password, "HOME=" + home, "PGPASSFILE=" + filepath.Join(home, ".pgpass")} {
		command := testenv.Umwelt(t, "", "tenant", "status", "-t", "acme", "--store", bare)
		command.Env = append(command.Env, variable)
		testenv.Must(t, command)
	}

	for name, value := range map[string]string{
		"PGPASSWORD": stores.Password, "HOME": home, "PGOPTIONS": "-c nonsense=1", "PGTZ": "Nowhere", "PGSSLROOTCERT": "absent",
		"PGSSLCERTMODE": "require", "PGTARGETSESSIONATTRS": "standby", "PGCHANNELBINDING": "require", "PGREQUIREAUTH": "md5", "PGCONNECT_TIMEOUT": "x",
	} {
		t.Setenv(name, value)
	}
	open(t, location).holds("")
	_, err := open(t, bare).status()
	fails(t, err, store.Unavailable, "password authentication failed")
}
