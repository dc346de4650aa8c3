package release

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// shop returns the files of a product at a version, with some paths in its API.
func shop(version string, paths ...string) files {
	api := "openapi: 3.1.0\ninfo: {title: Shop, version: " + version + "}\npaths:\n"
	const item = ": {get: {responses: {'200': {description: ok}}}}\n"
	api += "  /" + strings.Join(paths, item+"  /") + item
	return files{
		"umwelt.yaml":  "contracts: [openapi.yaml]\nrelease:\n  compose: compose.yaml\n  envFiles: .env.example\n  lockstep: [package.json]\n  upgrade: {backup: ./backup.sh}\n",
		"openapi.yaml": api, "package.json": `{"version": "` + version + `"}`,
		"compose.yaml": "services: {api: {image: 'acme/api:${SHOP_VERSION:?}'}}", ".env.example": "SHOP_VERSION=v" + version + "\n",
		"migrations/0001_a.sql": "a",
	}
}

func TestTheNextVersionAndTheUpgrade(t *testing.T) {
	t.Parallel()
	p := released(t, shop("1.0.0", "a"), "v1.0.0")
	equal(t, "a first release's steps", fmt.Sprint(p.expect(0, "", "check").Upgrade), "[]")
	p.commit(shop("1.0.1", "a"))
	equal(t, "no change", p.expect(0, "", "check").MinimumVersion, "1.0.1")
	p.expect(1, "VERSION_MISMATCH VERSION_MISMATCH", "check", "v1.0.2")

	p.write(shop("1.0.1", "a", "b"))
	equal(t, "an addition", p.expect(1, "VERSION_TOO_LOW", "check", "v1.0.1").MinimumVersion, "1.1.0")
	p.write(shop("1.1.0", "a", "b"))
	p.write(files{"migrations/0003_c.sql": "c", "migrations/0002_b.sql": "b"})
	text := p.run("check", "v1.1.0")
	equal(t, "exit", text.Exit, 0)
	rest := text.Stdout
	for _, part := range []string{"v1.1.0, v1, latest", "1. backup", "./backup.sh", "2. migrate", "0002_b.sql", "0003_c.sql", "3. check", "4. roll", "restore the backup and pin v1.0.0"} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text.Stdout)
		}
	}
	p.write(files{".env.example": "SHOP_VERSION=v1.1.0\nLICENCE=\n"})
	equal(t, "a new required variable", p.expect(1, "VERSION_TOO_LOW", "check", "v1.1.0").MinimumVersion, "2.0.0")
}

func TestABreakInACommitThatCarriesItsTag(t *testing.T) {
	t.Parallel()
	p := released(t, shop("1.0.0", "a", "b"), "v1.0.0")
	p.write(shop("1.1.0", "a"))
	p.commit(files{"migrations/0001_a.sql": "edited"}, "v1.1.0")
	for _, arguments := range [][]string{{"check"}, {"check", "v1.1.0"}} {
		a := p.expect(1, "VERSION_TOO_LOW MIGRATION_EDITED", arguments...)
		equal(t, "baseline and next", a.Baseline+" "+a.MinimumVersion, "1.0.0 2.0.0")
	}
}

func TestAMaintenanceReleaseOnAnOlderMajor(t *testing.T) {
	t.Parallel()
	p := released(t, shop("1.4.2", "a", "b"), "v1.4.2")
	p.write(files{"migrations/0002_b.sql": "b"})
	p.commit(shop("2.0.0", "a"), "v2.0.0")
	p.commit(shop("1.4.3", "a"))
	equal(t, "a downgrade", p.run("check", "v1.4.3").Exit, 1)

	p.git("checkout", "-q", "-b", "v1.x", "v1.4.2")
	p.commit(shop("1.4.3", "a", "b"))
	for range 2 {
		a := p.expect(0, "", "check", "v1.4.3")
		equal(t, "baseline and next", a.Baseline+" "+a.MinimumVersion, "1.4.2 1.4.3")
		p.git("tag", "-f", "v1.4.3")
	}
	equal(t, "tags", p.run("tags", "v1.4.3").Stdout, "v1.4.3\nv1\n")

	p = released(t, files{"umwelt.yaml": "release: {}"}, "v2.0.0")
	p.commit(nil)
	p.expect(1, "VERSION_DOWNGRADE", "check", "v1.9.0")
}

func TestOnePartThatCannotRunHidesNoOther(t *testing.T) {
	t.Parallel()
	p := released(t, shop("1.0.0", "a"), "v1.0.0")
	p.commit(shop("1.0.1", "a"))
	p.write(files{"migrations/0001_a.sql": "edited"})
	p.remove("compose.yaml")
	p.remove("package.json")
	p.expect(2, "NOT_CHECKED COULD_NOT_CHECK MIGRATION_EDITED COULD_NOT_CHECK", "check", "v1.0.1")
	for _, output := range []string{"text", "markdown", "sarif", "github"} {
		outcome := p.run("check", "v1.0.1", "--output", output)
		if outcome.Exit != 2 || !strings.Contains(outcome.Stdout, "has been edited") || !strings.Contains(outcome.Stdout, "could not check the pins") {
			t.Errorf("%s: exit %d\n%s", output, outcome.Exit, outcome.Stdout)
		}
	}
}

func TestSettingsAreReadStrictlyAndStayInside(t *testing.T) {
	t.Parallel()
	p := released(t, nil)
	p.expect(2, "INVALID_REQUEST", "check", "v1.0.0")
	for _, section := range []string{"{migration: db}", "{lockstep: [../package.json]}", "{record: /record.json}", "{compose: [[]]}", "{images: [{a: b}]}", "[]"} {
		p.write(files{"umwelt.yaml": "release: " + section})
		p.says(p.expect(2, "INVALID_DOCUMENT", "check", "v1.0.0"), "umwelt.yaml:1:")
	}
	outside := newProduct(t, files{"package.json": `{"version": "1.0.0"}`, "0001_a.sql": ""})
	if err := os.Symlink(outside.folder, filepath.Join(p.folder, "link")); err != nil {
		t.Fatal(err)
	}
	p.write(files{"umwelt.yaml": "release: {lockstep: link/package.json, migrations: link, record: link/record.json}"})
	p.expect(2, "OUTSIDE_ROOT", "lockstep")
	p.expect(2, "OUTSIDE_ROOT", "migrations")
	p.expect(2, "OUTSIDE_ROOT", "immutable", "--record")
}

func TestTheVersionOfAnOpenAPIContractIsTheDefault(t *testing.T) {
	t.Parallel()
	p := released(t, files{"umwelt.yaml": "contracts: [openapi.yaml]", "openapi.yaml": shop("1.0.0", "a")["openapi.yaml"]}, "v1.0.0")
	p.commit(files{"openapi.yaml": shop("1.0.1", "a", "b")["openapi.yaml"]})
	p.says(p.expect(1, "VERSION_TOO_LOW", "check"), "1.0.1 is too low")
}

func TestUncommittedMigrationsOnATaggedCommit(t *testing.T) {
	t.Parallel()
	p := released(t, files{"umwelt.yaml": "release: {}", "migrations/0001_a.sql": "a"}, "v1.0.0")
	p.commit(files{"migrations/0002_b.sql": "b"}, "v1.1.0")
	p.write(files{"migrations/0003_c.sql": "c"})
	steps := fmt.Sprint(p.expect(1, "VERSION_TOO_LOW", "check", "v1.1.0").Upgrade)
	equal(t, steps, strings.Contains(steps, "[migrations/0002_b.sql]"), true)
	equal(t, "the next release's", fmt.Sprint(p.expect(0, "", "migrations").Pending), "[migrations/0003_c.sql]")
	p.commit(files{"migrations/0001_a.sql": "edited"}, "v1.1.1")
	p.write(files{"migrations/0004_d.sql": "d"})
	p.expect(1, "MIGRATION_EDITED VERSION_TOO_LOW", "check", "v1.1.1")
	p.commit(nil)
	p.expect(1, "VERSION_TOO_LOW", "migrations", "v1.1.1")
}
