package release

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

var shipped = files{
	"migrations/0001_users.sql": "create table users ();\n-- end\n", "migrations/0010_größe \"x\".sql": "create table sizes ();\n", "migrations/README.md": "Notes\n",
	".gitignore": "*.swp\n",
}

func TestMigrationsInTheWorkTree(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, remove string
		write        files
		want         string
	}{
		{name: "appended", write: files{"0011_a.sql": "a", "0012_scale_down.sql": "b", "100_c.sql": "c", "0013_2024_backfill.sql": "d"}},
		{name: "line ends", write: files{"0001_users.sql": "create table users ();\r\n-- end\r\n"}},
		{name: "notes and ignored files", write: files{"README.md": "More", "0001_users.sql.swp": ""}},
		{name: "an empty down section", write: files{"0011_a.sql": "-- migrate:up\nselect 1;\n-- migrate:down\n-- none\n"}},
		{name: "another series", write: files{"audit/0001_a.sql": "a"}},
		{name: "edited", write: files{"0001_users.sql": "create table users ();\n-- End\n"}, want: "MIGRATION_EDITED"},
		{name: "a blank line more", write: files{"0001_users.sql": "create table users ();\n-- end\n\n"}, want: "MIGRATION_EDITED"},
		{name: "deleted", remove: "0001_users.sql", want: "MIGRATION_DELETED"},
		{name: "all deleted", remove: ".", want: "MIGRATION_DELETED MIGRATION_DELETED"},
		{name: "renamed", remove: "0001_users.sql", write: files{"0001_people.sql": shipped["migrations/0001_users.sql"]}, want: "MIGRATION_RENAMED"},
		{name: "in a gap", write: files{"9_a.sql": "a"}, want: "MIGRATION_OUT_OF_ORDER"},
		{name: "a shipped number", write: files{"10_z.sql": "a"}, want: "MIGRATION_NUMBER_REPEATED"},
		{name: "a number twice", write: files{"0011_a.sql": "a", "0011_b.sql": "b"}, want: "MIGRATION_NUMBER_REPEATED"},
		{name: "down file", write: files{"0011_a.up.sql": "a", "0011_a.down.sql": "b"}, want: "MIGRATION_DOWN"},
		{name: "down of a shipped one", write: files{"0001_users_down.sql": "b"}, want: "MIGRATION_DOWN"},
		{name: "down in a folder", write: files{"0011_a/up.sql": "a", "0011_a/down.sql": "b"}, want: "MIGRATION_DOWN"},
		{name: "down in front", write: files{"down_0001_users.sql": "b"}, want: "MIGRATION_DOWN"},
		{name: "a folder of rollbacks", write: files{"rollbacks/0001_users.sql": "b"}, want: "MIGRATION_DOWN"},
		{name: "node-pg-migrate", write: files{"0011_a.sql": "-- Up Migration\nselect 1;\n-- Down Migration\ndrop table a;"}, want: "MIGRATION_DOWN"},
		{name: "plain headings", write: files{"0011_a.sql": "-- Up\nselect 1;\n-- Down\n/* a */ drop table a;"}, want: "MIGRATION_DOWN"},
		{name: "Liquibase", write: files{"0011_a.sql": "--changeset a:1\nselect 1;\n--rollback drop table a;"}, want: "MIGRATION_DOWN"},
		{name: "Liquibase without", write: files{"0011_a.sql": "--changeset a:1\nselect 1;\n--rollback not required"}},
		{name: "prose", write: files{"0011_a.sql": "-- Down migration: none\n-- rollback by restoring\nselect 1;"}},
		{name: "only comments", write: files{"0011_a.sql": "-- +goose Up\nselect 1;\n-- +goose Down\n/* none */\n/* and\nnone */\n"}},
		{name: "undo", write: files{"V11__a.sql": "a", "U11__a.sql": "b"}, want: "MIGRATION_DOWN"},
		{name: "down section", write: files{"0011_a.sql": "-- +goose Up\nselect 1;\n-- +goose Down\ndrop table a;\n"}, want: "MIGRATION_DOWN"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := released(t, shipped, "v1.0.0")
			if c.remove != "" {
				p.remove("migrations/" + c.remove)
			}
			testenv.Write(t, filepath.Join(p.folder, "migrations"), c.write)
			p.expect(min(len(c.want), 1), c.want, "migrations")
			p.commit(nil)
			p.expect(min(len(c.want), 1), c.want, "migrations", "--base", "HEAD~1")
		})
	}
}

func TestNumberingSchemes(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{ // shipped, later, earlier
		{"V1_9__a.sql", "V1_10__b.sql", "V1.2__b.sql"},
		{"20240115120000_a/migration.sql", "20240116000000_b/migration.sql", "20240114000000_b/migration.sql"},
		{"2024_01_15_120000_a.php", "2024_01_15_120001_b.php", "2024_01_09_230000_b.php"},
		{"2024/002_a.sql", "2025/001_b.sql", "2024/001_b.sql"},
		{"m.sql", "n.sql", "a.sql"},
	} {
		p := released(t, files{"db/" + c[0]: "a"}, "v1.0.0")
		p.write(files{"db/" + c[1]: "b"})
		equal(t, "pending", fmt.Sprint(p.expect(0, "", "migrations", "db").Pending), "[db/"+c[1]+"]")
		p.write(files{"db/" + c[2]: "c"})
		p.expect(1, "MIGRATION_OUT_OF_ORDER", "migrations", "db")
		p.expect(0, "", "migrations", "db", "--not-migration", c[2])
	}
}

func TestHashesAreNoNumbers(t *testing.T) {
	t.Parallel()
	p := released(t, files{"migrations/versions/9ae1027a6acf_a.py": "a", "migrations/versions/fe1027a6acf0_b.py": "b"}, "v1.0.0")
	p.write(files{"migrations/versions/9c75ea83b712_c.py": "c", "migrations/versions/1975ea83b712_d.py": "d", "migrations/versions/ab75ea83b712_e.py": "e"})
	equal(t, "pending", len(p.expect(0, "", "migrations").Pending), 3)
}

func TestTheBaseOfMigrations(t *testing.T) {
	t.Parallel()
	p := released(t, shipped, "v1.0.0")
	p.commit(files{"migrations/0011_a.sql": "a"}, "v2.0.0-rc1")
	p.commit(files{"migrations/0011_a.sql": "better", "migrations/0012_b.sql": "b"}, "v2.0.0")
	equal(t, "a release is not its own base", p.expect(0, "", "migrations").Base, "v1.0.0")

	p.git("checkout", "-q", "-b", "fix", "v1.0.0")
	p.commit(files{"fix": ""})
	equal(t, "a maintenance release", p.expect(0, "", "migrations").Base, "v1.0.0")
	equal(t, "by its version", p.expect(0, "", "migrations", "v1.0.1").Base, "v1.0.0")
	p.expect(0, "", "migrations", "--base", "main")
	p.write(files{"migrations/0012_c.sql": "c"})
	p.says(p.expect(1, "MIGRATION_NUMBER_REPEATED", "migrations", "--base", "main"), "0012_b.sql")

	p.commit(files{"migrations/0001_users.sql": "edited"}, "v1.0.1")
	p.expect(1, "MIGRATION_EDITED", "migrations")
	p.expect(1, "MIGRATION_EDITED", "migrations", "v1.0.1")

	p.expect(2, "NOT_FOUND", "migrations", "--base", "--output=x")
	p.expect(2, "NOT_FOUND", "migrations", "migratoins")
	newProduct(t, shipped).expect(2, "CATALOG_UNREACHABLE", "migrations")
	p.git("mv", "migrations", "db")
	p.commit(nil)
	p.expect(1, "MIGRATION_RENAMED", "migrations", "db")
}

func TestMigrationsInAnotherCheckout(t *testing.T) {
	t.Parallel()
	origin := released(t, shipped, "v1.0.0")
	origin.write(files{"shared.sql": "a\n"})
	if err := os.Symlink("../shared.sql", filepath.Join(origin.folder, "migrations", "0011_linked.sql")); err != nil {
		t.Fatal(err)
	}
	origin.commit(nil, "v1.1.0")
	origin.commit(nil)
	p := newProduct(t, nil)
	p.git("clone", "-q", "-c", "core.autocrlf=true", "file://"+origin.folder, ".")
	p.expect(0, "", "migrations")
	p.write(files{"shared.sql": "b\n"})
	p.expect(1, "MIGRATION_EDITED", "migrations")

	shallow := newProduct(t, nil)
	shallow.git("clone", "-q", "--depth", "1", "file://"+origin.folder, ".")
	shallow.expect(2, "CATALOG_UNREACHABLE", "migrations")
	shallow.expect(0, "", "migrations", "--base", "HEAD")
}

func TestTheNumberOfGitProcessesIsFixed(t *testing.T) {
	t.Parallel()
	processes := func(size int) int {
		content, tags := files{"umwelt.yaml": "release: {migrations: migrations}"}, ""
		for i := range size {
			content[fmt.Sprintf("migrations/%04d_a.sql", i)] = fmt.Sprintln(i)
			tags += fmt.Sprintf("create refs/tags/v1.%d.0 HEAD\n", i)
		}
		p, tag := released(t, content), exec.Command("git", "update-ref", "--stdin")
		tag.Dir, tag.Stdin = p.folder, strings.NewReader(tags)
		testenv.Must(t, tag)
		p.expect(0, "", "immutable", "--record")
		p.commit(nil)
		for name, text := range content {
			p.write(files{name: strings.ReplaceAll(text, "\n", "\r\n")})
		}
		trace := filepath.Join(t.TempDir(), "trace")
		p.env = append(p.env, "GIT_TRACE="+trace)
		p.expect(0, "", "check", "v2.0.0")
		return strings.Count(testenv.Read(t, trace), "built-in: git")
	}
	few := processes(2)
	equal(t, "processes", processes(200), few)
	equal(t, "any were counted", few > 0, true)
}
