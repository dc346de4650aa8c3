package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

const api = "api/openapi.yaml"

// openAPI returns a document with one operation for each path.
func openAPI(version string, paths ...string) map[string]string {
	head := "openapi: 3.0.3\ninfo:\n  title: Pets\n  version: " + version + " # raise me\npaths:\n"
	return map[string]string{api: head + each("  /%s:\n    get: {responses: {'204': {description: Done}}}\n", paths)}
}

func TestTheBaselineIsATag(t *testing.T) {
	p := newProject(t, nil)
	p.set("UMWELT_CATALOGS=")
	p.commit(openAPI("1.2.0", "a", "b"))
	p.gate(0, "none", api)
	p.git("tag", "-a", "-m", "release", "v1.2.0")
	p.commit(openAPI("1.10.0", "a", "b", "c"), "1.10.0", "v1", "v1.10", "nightly", "4711")
	p.commit(openAPI("2.0.0-rc2", "a"), "v2.0.0-rc2")
	p.commit(nil)
	for _, c := range []struct {
		version, paths string
		exit           int
		want           string
	}{
		{"1.10", "a b c", 0, "1.10.0 none 1.10.0"},
		{"1.10.0", "a b c d", 1, "1.10.0 minor 1.11.0 VERSION_TOO_LOW"},
		{"1.11.0", "a b c d", 0, "1.10.0 minor 1.11.0"},
		{"1.11.0-rc1", "a b c d", 0, "1.10.0 minor 1.11.0"},
		{"1.11.0-rc1", "a", 1, "1.10.0 major 2.0.0 VERSION_TOO_LOW"},
		{"2.0.0", "a", 0, "1.10.0 major 2.0.0"},
		{"2.0.0-rc10", "a", 0, "1.10.0 major 2.0.0 (PRERELEASE_ORDER)"},
		{"1.3.0", "a b c", 1, "1.10.0 none 1.10.0 VERSION_DOWNGRADE"},
		{"0.9.0", "a b c", 1, "1.10.0 none 1.10.0 VERSION_DOWNGRADE"},
		{"latest", "a b c", 2, "none NOT_CHECKED"},
	} {
		p.write(openAPI(c.version, strings.Fields(c.paths)...))
		p.gate(c.exit, c.want, api)
	}
	p.gate(0, "1.10.0 none 1.10.0", api, "--version", "v1.10.1")
}

func TestAMaintenanceRelease(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("1.3.0", "a", "b"), "v1.3.0")
	p.commit(openAPI("1.4.0", "a", "b", "c"), "v1.4.0")
	p.commit(openAPI("2.0.0", "a"), "v2.0.0")
	p.git("checkout", "-q", "-b", "maintenance", "v1.3.0")
	p.commit(openAPI("1.3.1", "a", "b"))
	p.gate(0, "1.3.0 none 1.3.0", api)
	p.write(openAPI("1.3.1", "a", "b", "d"))
	p.writesNothing(func() { p.gate(1, "1.3.0 minor 1.4.0 VERSION_TOO_LOW (NOT_APPLIED)", api, "--apply") })
	p.write(openAPI("1.2.0", "a", "b"))
	p.gate(1, "1.3.0 none 1.3.0 VERSION_DOWNGRADE", api)
}

func TestAReleaseIsNotItsOwnBaseline(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("1.0.0", "a", "b"), "v1.0.0")
	p.gate(0, "none", api)
	p.commit(openAPI("1.1.0", "a"), "v1.1.0")
	p.writesNothing(func() { p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW (NOT_APPLIED)", api, "--apply") })
	p.write(map[string]string{api: strings.ReplaceAll(p.read(api), "\n", "\r\n")})
	p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW", api)
	p.write(openAPI("1.1.0", "a", "c"))
	p.gate(1, "1.1.0 minor 1.2.0 VERSION_TOO_LOW", api)
	p.commit(openAPI("1.1.0", "a"))
	p.gate(0, "1.1.0 none 1.1.0", api)
	p.commit(openAPI("1.3.0", "c"), "v1.2.0")
	p.gate(1, "1.1.0 major 2.0.0 (BASELINE_NOTE) VERSION_TOO_LOW", api)
}

func TestAClonesMissingTagsAreUnreachable(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("1.0.0", "a", "b"), "v1.0.0")
	p.commit(openAPI("1.0.1", "a"))
	for _, c := range []struct{ option, mend string }{{"--depth=1", "git fetch --unshallow --tags"}, {"--no-tags", "git fetch --tags"}} {
		clone := filepath.Join(t.TempDir(), "clone")
		p.git("clone", "-q", c.option, "file://"+p.folder, clone)
		if v := p.gate(2, "none BASELINE_UNREACHABLE", filepath.Join(clone, api)); !v.says(c.mend) {
			t.Errorf("%s: %v", c.option, v.Findings)
		}
		testenv.Git(t, clone, strings.Fields(c.mend)[1:]...)
		p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW", filepath.Join(clone, api))
	}
	p.gate(2, "none BASELINE_UNREACHABLE", filepath.Join(testenv.Folder(t, openAPI("1.0.0", "a")), api))
}

func TestTagPrefixes(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("1.0.0", "a", "b"), "api/v1.0.0", "web/v7.0.0")
	p.commit(openAPI("1.0.1", "a"))
	p.gate(0, "none (FIRST_PUBLICATION)", api)
	p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW", api, "--tag-prefix", "api/")
	p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW", api, "--tag-prefix", "api/v")
	p.write(map[string]string{"umwelt.yaml": "tagPrefix: web/\ncontracts: [{path: api, tagPrefix: api/}]\n"})
	p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW", api)
	p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW")
	// A folder's settings are only for its main file.
	p.write(map[string]string{"api/parts/other.yaml": p.read(api), "api/parts/openapi.yaml": p.read(api)})
	p.replace("umwelt.yaml", "path: api,", "path: api/parts,")
	p.gate(1, "7.0.0 none 7.0.0 VERSION_DOWNGRADE", "api/parts/other.yaml")
}

func TestEveryFileOfTheBaselineComesFromItsTag(t *testing.T) {
	p := newProject(t, map[string]string{api: `openapi: 3.0.3
info: {title: Pets, version: 1.0.0}
paths:
  /pets:
    get:
      responses:
        '200':
          description: A pet
          content: {application/json: {schema: {$ref: ../shared/pet.yaml}}}
`})
	p.commit(map[string]string{"shared/pet.yaml": "type: object\nproperties: {name: {type: string}, age: {type: integer}}\n"}, "v1.0.0")
	p.replace("shared/pet.yaml", ", age: {type: integer}", "")
	p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW", api)
}

func TestAContractThatItsBaselineLacks(t *testing.T) {
	p := newProject(t, nil)
	p.commit(map[string]string{"README": "hello"}, "v1.0.0")
	p.commit(openAPI("1.1.0", "a", "b", "c", "d", "e"))
	p.gate(0, "none (FIRST_PUBLICATION)", api)
	p.gate(1, "1.0.0 none 1.0.0 VERSION_DOWNGRADE", api, "--version", "0.1.0")

	p.write(map[string]string{".gitignore": "built.yaml", "built.yaml": p.read(api)})
	p.gate(2, "none BASELINE_UNREACHABLE", "built.yaml")

	// A move hides no break.
	p.git("tag", "v1.1.0")
	p.git("mv", "--", api, "-moved.yml")
	p.commit(map[string]string{"-moved.yml": openAPI("1.1.1", "a", "b", "c", "d")[api]})
	p.gate(1, "1.1.0 major 2.0.0 VERSION_TOO_LOW", "./-moved.yml")
	p.write(map[string]string{
		"api.json":    `{"openapi": "3.0.3", "info": {"title": "Pets", "version": 1.2}, "paths": {}}`,
		"umwelt.yaml": "contracts: [{path: api.json, formerPath: " + api + "}]",
	})
	p.gate(0, "1.1.0 major 2.0.0", "--apply")
	contains(t, p.read("api.json"), `"version": "2.0.0"}`)
}

func TestAJSONSchemaTakesItsVersionFromOutside(t *testing.T) {
	p := newProject(t, nil)
	schema := func(maximum string) map[string]string {
		return map[string]string{"size.json": `{"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "integer", "maximum": ` + maximum + "}"}
	}
	p.commit(schema("10"), "v1.0.0")
	p.commit(schema("20"))
	if !p.gate(2, "none NOT_CHECKED", "size.json").says("--version") {
		t.Error("the message does not name the option")
	}
	p.gate(0, "1.0.0 minor 1.1.0", "size.json", "--version", "1.1.0")
	p.writesNothing(func() {
		p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW (NOT_APPLIED)", "size.json", "--version", "1.1.0", "--direction", "output", "--apply")
	})
	p.git("tag", "v1.0.1")
	p.gate(1, "1.0.0 minor 1.1.0 VERSION_TOO_LOW", "size.json")
}

func TestAnOperationContractInAFolder(t *testing.T) {
	p := newProject(t, nil)
	p.commit(map[string]string{
		"shop/contract.yaml": "contract: shop\nversion: 1.0.0\noperations: {ping: {}}\ninvariants: invariants.md\n",
		"shop/invariants.md": "- An order is never lost.\n- Prices include tax.\n",
	}, "v1.0.0")
	p.replace("shop/invariants.md", "- Prices include tax.\n", "")
	p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW", "shop")
	p.gate(0, "1.0.0 major 2.0.0", "shop", "--apply")
	contains(t, p.read("shop/contract.yaml"), "version: 2.0.0\n")
}

func TestApplyKeepsThePrefixAndTheSuffix(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("0.4.0", "a", "b"), "v0.4.0")
	for from, to := range map[string]string{"0.4": "0.5.0", "v0.4.1": "v0.5.0", `"0.4.1-rc.1+7"`: `"0.5.0-rc.1+7"`} {
		p.write(openAPI(from, "a"))
		p.gate(0, "0.4.0 major 0.5.0", api, "--apply")
		if got := p.read(api); got != openAPI(to, "a")[api] {
			t.Errorf("%s became\n%s", from, got)
		}
	}
}

func TestWaiversAndDeclaredChanges(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("1.0.0", "a", "b"), "v1.0.0")
	p.commit(openAPI("1.0.1", "a"))
	key := p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW", api).Changes[0].Key
	settings := func(text string) {
		p.write(map[string]string{"umwelt.yaml": "contracts:\n  - path: " + api + "\n    " + text + "\n"})
	}
	settings("waivers: [{since: 1.0.0, change: '" + key + "x', reason: Mistyped}]")
	p.writesNothing(func() { p.gate(1, "1.0.0 major 2.0.0 WAIVER_STALE VERSION_TOO_LOW", "--apply") })
	settings("waivers: [{since: 1.0.0, change: '" + key + "', level: minor, reason: It never worked}]")
	p.gate(1, "1.0.0 minor 1.1.0 VERSION_TOO_LOW", api)
	settings("waivers: [{since: 1.0.0, change: '" + key + "', reason: It never worked}]")
	contains(t, p.run(0, "gate", "--changelog"), "Waived changes (1)", "It never worked")
	contains(t, p.read("api/CHANGELOG.md"), "### Breaking", "### Waived changes", "waived: It never worked")

	p.commit(nil, "v1.0.1")
	p.writesNothing(func() { p.gate(0, "1.0.0 patch 1.0.1", "--changelog") })
	p.commit(nil)
	p.gate(0, "1.0.1 none 1.0.1 (WAIVER_STALE)")
	p.write(openAPI("1.0.2", "a"))
	p.gate(1, "1.0.1 none 1.0.1 WAIVER_STALE")

	settings("changes: [{since: 1.0.0, level: major, reason: Prices are in cents}]")
	p.gate(1, "1.0.1 none 1.0.1 DECLARED_CHANGE_STALE")
	settings("changes: [{since: 1.0.1, level: major, reason: Prices are in cents}]")
	p.gate(0, "1.0.1 major 2.0.0", "--apply", "--changelog")
	newest, older, _ := strings.Cut(p.read("api/CHANGELOG.md"), "## 1.0.1")
	contains(t, newest, "## 2.0.0", "Prices are in cents")
	contains(t, older, "It never worked")
}

func TestNothingIsWrittenOutsideTheRepository(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("1.0.0", "a"))
	outside := testenv.Folder(t, map[string]string{"notes.md": "mine"})
	if err := os.Symlink(filepath.Join(outside, "notes.md"), p.path("api/CHANGELOG.md")); err != nil {
		t.Fatal(err)
	}
	contains(t, p.run(2, "gate", api, "--changelog"), "OUTSIDE_ROOT")
	if got := testenv.Read(t, outside, "notes.md"); got != "mine" {
		t.Errorf("the file became %q", got)
	}
}
