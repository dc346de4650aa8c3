package gate

import (
	"encoding/binary"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func TestTheBaselineIsChosenPerMajorLine(t *testing.T) {
	p := newProject(t, nil)
	p.release("Pump-3.3.0", "", "A", "B")
	p.release("Pump-5.5.0", "", "A")
	for _, c := range []struct {
		id, attributes string
		exit           int
		want           string
	}{
		{"Pump-3.4.0", "A B C", 0, "3.3.0 minor 3.4.0"},
		{"Pump-3.3.1", "A B C", 1, "3.3.0 minor 3.4.0 CK100"},
		{"Pump-3.3.0", "A B", 0, "3.3.0 none 3.3.0"},
		{"Pump-3.3.0", "A B C", 1, "3.3.0 minor 3.4.0 CK100"},
		{"Pump-3.2.0", "A B", 1, "3.3.0 none 3.3.0 CK101"},
		{"Pump-4.0.0", "A", 0, "3.3.0 major 4.0.0 (CK104)"},
		{"Pump-5.0.0", "A", 1, "5.5.0 none 5.5.0 CK101"},
		{"Pump-2.0.0", "A B", 1, "3.3.0 none 3.3.0 CK101"},
		{"Pump-7.0.0", "A C", 0, "5.5.0 minor 5.6.0"},
		{"PUMP-5.5.1", "A C", 1, "5.5.0 minor 5.6.0 (BASELINE_NOTE) CK100"},
		{"Valve-0.1.0", "A", 0, "none"},
	} {
		p.model(c.id, "", strings.Fields(c.attributes)...)
		name, _, _ := strings.Cut(c.id, "-")
		v := p.gate(c.exit, c.want, name)
		if needless := v.says("valid major bump without structural need"); needless != (c.id == "Pump-7.0.0") {
			t.Errorf("%s: the note on a needless major is %t", c.id, needless)
		}
	}
}

func TestAModelNeedsACatalog(t *testing.T) {
	p := newProject(t, nil)
	p.model("Pump-1.0.0", "", "A")
	p.gate(2, "none CK102", "Pump", "--catalog", "mistyped")
	p.set("UMWELT_CATALOGS=")
	contains(t, p.run(2, "gate", "Pump", "--local-catalog", "local"), "NO_CATALOG")
	contains(t, p.run(2, "gate", "Pump", "--local-catalog", "local", "--build", "local"), "NO_CATALOG")
	p.write(map[string]string{"umwelt.yaml": "catalogs: [catalog]\ncontracts: [Pump]\n"})
	p.run(0, "publish", "Pump")
	p.gate(0, "1.0.0 none 1.0.0")
	p.run(0, "resolve", "Pump-1.0")
	p.replace("umwelt.yaml", "[Pump]", "[{path: Pump, waivers: [{since: 1.0.0, change: x, reason: y}]}]")
	contains(t, p.run(2, "gate"), "umwelt.yaml:2:", "CK models have no waivers")
}

func TestLocalBuildsAreNotTheirOwnBaseline(t *testing.T) {
	p := newProject(t, nil)
	p.release("Pump-1.0.0", "", "A", "B")
	p.model("Pump-1.1.0", "", "A")
	p.run(0, "publish", "Pump", "--to-local", "local")
	if v := p.gate(1, "1.0.0 major 2.0.0 CK100", "Pump", "--local-catalog", "local"); !v.says("ignored the local builds at or above the declared version: 1.1.0") {
		t.Error("the ignored build is not listed")
	}
	// An earlier build with the break in it does not hide the break.
	p.model("Pump-1.1.1", "", "A")
	p.gate(1, "1.0.0 major 2.0.0 CK100", "Pump", "--local-catalog", "local")

	p.model("Pump-1.1.0", "", "A", "B", "C")
	p.run(1, "publish", "Pump", "--to-local", "local")
	p.run(0, "publish", "Pump", "--to-local", "local", "--replace")
	p.model("Pump-1.2.0", "", "A", "B", "C", "D")
	contains(t, p.gate(0, "1.1.0 minor 1.2.0", "Pump", "--local-catalog", "local").BaselineFrom, "local, not published")
	p.gate(0, "1.0.0 minor 1.1.0", "Pump", "--local-catalog", "local", "--build", "remote")
	p.gate(0, "1.0.0 minor 1.1.0", "Pump", "--local-catalog", "local", "--baseline-catalog", "catalog")
}

func TestSiblings(t *testing.T) {
	p := newProject(t, nil)
	p.release("Base-1.0.0", "", "A")
	p.release("Top-1.0.0", "dependencies: ['Base-[1.0,2.0)']", "T")
	p.model("Base-1.0.0", "", "A", "B")
	p.gate(1, "1.0.0 minor 1.1.0 CK100; 1.0.0 none 1.0.0", "Top", "Base")
	// The dependency that moves is a change of its own.
	p.gate(0, "1.0.0 minor 1.1.0; 1.0.0 minor 1.1.0", "Top", "Base", "--apply")
	contains(t, p.read("Top/ckModel.yaml"), "Top-1.1.0")

	p.model("Top-1.1.0", "dependencies: ['Base-[1.1,2.0)']", "T")
	if v := p.gate(1, "1.0.0 none CK103", "Top"); v.Findings[0].Location.Line != 3 {
		t.Errorf("CK103 is at %v", v.Findings[0].Location)
	}
	p.writesNothing(func() { p.gate(0, "1.0.0 minor 1.1.0; 1.0.0 minor 1.1.0", "Top", "Base", "./Top") })

	p.model("Base-1.1.0", "", "B")
	p.model("Top-1.0.0", "dependencies: ['Base-[1.0,2.0)']", "T")
	v := p.gate(0, "1.0.0 major 2.0.0 (CK104); 1.0.0 none 1.0.0 (RANGE_NOT_RECONCILED)", "Top", "Base", "--apply")
	if !v.says("not reconciled automatically: range Base-[1.0,2.0) excludes Base-2.0.0") {
		t.Error(v.Findings)
	}

	p.model("Base-2.0.0", "dependencies: [Top-1.0]", "B")
	p.gate(1, "none SIBLING_CYCLE; none SIBLING_CYCLE", "Top", "Base")
}

func TestAFirstPublicationMustCompileAndResolve(t *testing.T) {
	p := newProject(t, map[string]string{"Broken/ckModel.yaml": "modelId: [\n"})
	p.model("Pump-1.0.0", "dependencies: [Absent-1.0]", "A")
	p.model("Twice-1.0.0", "", "A", "A")
	p.gate(1, "none CK103; none DUPLICATE_ELEMENT", "Pump", "Twice")
	p.gate(2, "none NOT_CHECKED; none CK103", "Broken", "Pump")
}

func TestMigrations(t *testing.T) {
	p := newProject(t, nil)
	p.release("Pump-1.0.0", "", "A", "B")
	p.model("Pump-2.0.0", "", "A")
	p.gate(0, "1.0.0 major 2.0.0 (CK104)", "Pump")
	p.gate(1, "1.0.0 major 2.0.0 CK104", "Pump", "--require-migration")
	p.write(map[string]string{
		"Pump/migrations/migration-meta.yaml": "ckModelId: Pump-2.0.0\nmigrations: [{fromVersion: 1.0.0, toVersion: '2.0', scriptPath: two.yaml}]\n",
		"Pump/migrations/two.yaml":            "sourceVersion: 1.0.0\ntargetVersion: 2.0.0\nsteps: [{stepId: one, action: Delete}]\n",
	})
	p.gate(0, "1.0.0 major 2.0.0", "Pump", "--require-migration")
}

const accessKey = "RecordAttribute:Login-1/Secret#Modified:access"

func (p *project) login(version, access, acknowledged string) {
	manifest := "modelId: Vault-" + version + "\n" + language2
	if acknowledged != "" {
		manifest += "compatibility:\n  acknowledge:\n    - change: '" + acknowledged + "'\n      reason: Close risk R13\n"
	}
	p.write(map[string]string{
		"Vault/ckModel.yaml":        manifest,
		"Vault/attributes/all.yaml": "attributes: [{id: Secret, valueType: String, securitySensitive: true}]\n",
		"Vault/records/all.yaml":    "records:\n  - recordId: Login\n    attributes:\n      - id: ${this}/Secret\n        name: Secret\n        access: " + access + "\n",
	})
}

func TestAcknowledgements(t *testing.T) {
	p := newProject(t, nil)
	p.login("1.0.0", "ReadWrite", accessKey)
	p.gate(1, "none CK204", "Vault")
	p.login("1.0.0", "ReadWrite", "")
	p.run(0, "publish", "Vault")

	p.login("1.0.0", "Hidden", "")
	p.writesNothing(func() {
		if v := p.gate(1, "1.0.0 minor 1.1.0 CK100 CK203", "Vault", "--apply", "--changelog"); !v.says(`change: "` + accessKey + `"`) {
			t.Error("CK203 has no example entry")
		}
	})
	p.login("1.1.0", "Hidden", "Attribute:Secret-1#Removed")
	p.gate(1, "1.0.0 minor 1.1.0 CK203 CK204", "Vault")
	p.login("1.0.1", "Hidden", accessKey)
	p.gate(1, "1.0.0 minor 1.1.0 CK100", "Vault")
	contains(t, p.run(0, "gate", "Vault", "--apply", "--changelog"), "1.0.1 → 1.1.0", "Close risk R13")
	contains(t, p.read("Vault/CHANGELOG.md"), "### Behavioural changes", "requires acknowledge", "### Acknowledged changes", "acknowledged: Close risk R13")
	contains(t, p.run(0, "gate", "Vault", "--build", "local", "--output", "msbuild"), "Close risk R13")

	p.run(0, "publish", "Vault")
	p.gate(0, "1.1.0 none 1.1.0", "Vault")
	p.login("1.1.1", "Hidden", accessKey)
	p.gate(1, "1.1.0 none 1.1.0 CK204", "Vault")
}

func TestRangeRetentionFollowsTheBaseline(t *testing.T) {
	p := newProject(t, nil)
	p.release("Base-1.0.0", "", "A")
	p.model("Top-1.0.0", "dependencies: ['Base-[1.0,2.0)']", "T")
	p.run(0, "publish", "Top", "--range-retention")
	contains(t, p.read("catalog/ck-models/v3/t/Top/1/ck-top-1.0.0.json"), "dependencyRanges")
	p.gate(0, "1.0.0 none 1.0.0", "Top")
	p.gate(1, "1.0.0 minor 1.1.0 CK100", "Top", "--range-retention=false")
}

func TestTheCompileGate(t *testing.T) {
	p := newProject(t, nil)
	p.release("Old-1.0.0", "", "A", "B")
	p.model("Old-1.0.0", "", "A")
	p.gate(0, "1.0.0 major 2.0.0", "Old", "--build", "remote")

	p.release("Pump-1.1.0", language2, "A", "B", "C")
	p.model("Pump-1.2.0", language2, "A", "D")
	p.gate(1, "1.1.0 major 2.0.0 CK200 CK200", "Pump", "--build", "local")
	p.model("Pump-1.2.0", "", "A", "B", "C")
	p.gate(1, "1.1.0 major 2.0.0 CK200", "Pump", "--build", "local")
	p.model("Pump-1.0.0", language2, "A", "B", "C")
	p.gate(1, "1.1.0 none 1.1.0 CK201", "Pump", "--build", "local")
	p.gate(2, "none CK202", "Pump", "--build", "remote", "--catalog", "gone")
	p.gate(0, "none", "Pump", "--build", "local", "--catalog", "gone")
}

func TestWithdrawnNumbers(t *testing.T) {
	p := newProject(t, nil)
	p.release("Pump-1.0.0", "", "A")
	p.write(map[string]string{"catalog/ck-models/v2/p/Pump/withdrawn.json": `{"modelId": "Pump", "withdrawn": [{"version": "1.1.0"}]}`})
	p.model("Pump-1.1.0", "", "A")
	contains(t, p.run(1, "publish", "Pump"), "OCTO-CK207")
	p.model("Pump-1.0.0", "", "A", "B")
	p.gate(0, "1.0.0 minor 1.1.1", "Pump", "--apply")
}

func TestApplyChangesOnlyTheVersion(t *testing.T) {
	p := newProject(t, nil)
	p.release("Pump-1.0.0", "", "A", "B")
	p.model("Pump-1.0.0", "", "A")
	wide := func(text string) string {
		data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
		return string(data)
	}
	for _, save := range []func(id string) string{
		func(id string) string {
			return "\uFEFF# Pump-1.0.0 é\r\nmodelId:   '" + id + "'  # was Pump-1.0.0\r\n"
		},
		func(id string) string { return wide("\uFEFF# 😀\r\nmodelId: \"" + id + "\"") },
		func(id string) string { return "modelId: # Pump-1.0.0\n  " + id + "\n" },
	} {
		for _, old := range []string{"Pump-1.0.0", "Pump-1.1", "Pump"} {
			p.write(map[string]string{"Pump/ckModel.yaml": save(old)})
			if err := os.Chmod(p.path("Pump/ckModel.yaml"), 0o640); err != nil {
				t.Fatal(err)
			}
			p.gate(0, "1.0.0 major 2.0.0 (CK104)", "Pump", "--apply")
			info, _ := os.Stat(p.path("Pump/ckModel.yaml"))
			if got := p.read("Pump/ckModel.yaml"); got != save("Pump-2.0.0") || info.Mode() != 0o640 {
				t.Errorf("%q became %q, %s", save(old), got, info.Mode())
			}
		}
	}
}

func TestApplyWritesNothing(t *testing.T) {
	p := newProject(t, nil)
	p.release("Pump-1.1.0", "", "A", "B")
	p.release("Pump-2.3.0", "", "A")
	for _, c := range []struct {
		id, attributes string
		exit           int
		want           string
	}{
		{"Pump-1.5.0", "A B", 0, "1.1.0 none 1.1.0"},
		{"Pump-1.0.0", "A B C", 1, "1.1.0 minor 1.2.0 CK101"},
		{"Pump-1.1.0", "A A", 1, "1.1.0 none DUPLICATE_ELEMENT"},
		{"Pump-1.1.1", "A", 1, "1.1.0 major 2.0.0 CK100 (NOT_APPLIED)"},
	} {
		p.model(c.id, "", strings.Fields(c.attributes)...)
		p.writesNothing(func() { p.gate(c.exit, c.want, "Pump", "--apply") })
	}
}

func TestTheChangelogNamesEveryBreakBeforeOne(t *testing.T) {
	const head, foot = "\uFEFF# Changelog\r\n\r\nBy hand.  \r\n\r\n", "## 0.1.0 - 2020-01-01\r\n\r\n* kept \xff\r\n"
	p := newProject(t, map[string]string{"Pump/CHANGELOG.md": head + foot})
	p.release("Pump-0.1.0", "", "A", "B", "C")
	p.model("Pump-0.1.1", "", "A", "D")
	p.gate(0, "0.1.0 major 0.2.0 (CK104)", "Pump", "--apply", "--changelog")
	log := p.read("Pump/CHANGELOG.md")
	section := strings.TrimSuffix(strings.TrimPrefix(log, head), foot)
	if len(log) != len(head+section+foot) || strings.Count(section, "\n") != strings.Count(section, "\r\n") {
		t.Fatalf("the rest of the file changed: %q", log)
	}
	breaking, added, _ := strings.Cut(section, "### Added")
	contains(t, breaking, "## 0.2.0 - "+time.Now().UTC().Format("2006-"), "_Required bump level: major._", "### Breaking", "'B-1' was removed", "'C-1' was removed")
	contains(t, added, "'D-1' was added")
}
