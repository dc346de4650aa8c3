package rehearse

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/version"
	"umwelt/tests/testenv"
)

// faults lists the errors of an audit, each of which must start with its release.
func faults(t *testing.T, result engine.AuditResult) (lines []string) {
	for _, f := range result.Findings {
		if f.Severity == change.SeverityError {
			lines = append(lines, strings.TrimSpace(string(f.Code)+" "+f.Release))
		}
		if !strings.HasPrefix(f.Message, f.Release) {
			t.Errorf("%q does not start with %s", f.Message, f.Release)
		}
	}
	if result.Passed != (lines == nil) {
		t.Errorf("passed is %v beside %v", result.Passed, lines)
	}
	return lines
}

func audit(t *testing.T, catalog string) engine.AuditResult {
	return must(open(t, catalog).Audit(t.Context(), engine.AuditRequest{}))
}

func TestAuditOfTheRealCatalog(t *testing.T) {
	folder, expected := realCatalog(t)
	want := []string{"BLUEPRINT_NOT_INSTALLABLE MeshmakersAccounting-1.0.0", "BLUEPRINT_NOT_INSTALLABLE MeshmakersAccounting.Tesla-1.0.0"}
	for _, id := range expected.ConflictingPins {
		want = append(want, "VERSION_CONFLICT "+id)
	}
	// The expected verdicts cover 19 of the 28 models, and 23 of the releases that are numbered too low.
	covered := map[string]bool{}
	for _, v := range must(testenv.Verdicts()) {
		covered["VERSION_TOO_LOW "+v.Model] = true
		var level version.Level
		before, after := must(version.Parse(v.Old)), must(version.Parse(v.New))
		if _ = level.UnmarshalText([]byte(v.Level)); v.Changes != nil && before.Less(after) && after.Less(before.Minimum(level)) {
			want = append(want, "VERSION_TOO_LOW "+v.Model+"-"+v.New)
		}
	}
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer server.Close()
	for _, location := range []string{folder, server.URL} {
		result := audit(t, location)
		got := faults(t, result)
		if len(got) != 2+26+37 || fmt.Sprint(result.Checked) != "{152 124 10}" {
			t.Errorf("%d faults in %v", len(got), result.Checked)
		}
		got = slices.DeleteFunc(got, func(line string) bool {
			subject, _, _ := strings.Cut(line, "-")
			return strings.HasPrefix(line, "VERSION_TOO_LOW") && !covered[subject]
		})
		equal(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))...)
	}
}

func TestAuditOfPins(t *testing.T) {
	folder := testenv.Catalog(t, "Base-1.0.0", "Base-1.1.0", "Mid-1.0.0 Base-1.0.0", "Top-1.0.0 Mid-1.0.0", "Torn-1.0.0 Top-1.0.0 Base-1.1.0",
		"Orphan-1.0.0 Base-1.0.5 Gone-1.0.0", "Egg-1.0.0 Hen-1.0.0", "Hen-1.0.0 Egg-1.0.0", "Fan-1.0.0 Egg-1.0.0",
		"Loose-1.0.0 Base-[1.1,2.0)", "Tight-1.0.0 Loose-1.0.0 Base-1.0.0", "Void-1.0.0 Base-[2.0,3.0)", "User-1.0.0 Bad-1.0.0", "Base-2.5.0", "Void-1.1.0 Base-[2.6,3.0)")
	testenv.Write(t, folder, map[string]string{testenv.ModelFile("Bad", "1.0.0"): "{", testenv.ModelFile("Bad", "1.1.0"): `{"modelId": "Other-1.1.0"}`})
	result := audit(t, folder)
	equal(t, faults(t, result), "RELEASE_UNREADABLE Bad-1.0.0", "RELEASE_UNREADABLE Bad-1.1.0", "DEPENDENCY_CYCLE Egg-1.0.0", "DEPENDENCY_CYCLE Hen-1.0.0",
		"NO_MATCHING_VERSION Orphan-1.0.0", "VERSION_CONFLICT Tight-1.0.0", "VERSION_CONFLICT Torn-1.0.0", "NO_MATCHING_VERSION Void-1.1.0")
	for _, f := range result.Findings {
		if f.Release == "Torn-1.0.0" {
			var chain []string
			for _, cause := range f.Causes {
				chain = append(chain, fmt.Sprint(cause.Message, " ", filepath.Base(cause.Location.String()), cause.Location.Pointer))
			}
			equal(t, chain, "Torn 1.0.0 pins Base 1.1.0 ck-torn-1.0.0.json:2:31/dependencies/1", "Torn 1.0.0 pins Top 1.0.0 ck-torn-1.0.0.json:2:18/dependencies/0",
				"Top 1.0.0 pins Mid 1.0.0 ck-top-1.0.0.json:2:18/dependencies/0", "Mid 1.0.0 pins Base 1.0.0 ck-mid-1.0.0.json:2:18/dependencies/0")
		} else if f.Release == "Egg-1.0.0" && !strings.HasSuffix(f.Message, "Egg 1.0.0 → Hen 1.0.0 → Egg 1.0.0") {
			t.Error(f.Message)
		}
	}
}

func TestAuditOfIndexes(t *testing.T) {
	const top, name, major = "ck-models/v2/catalog.json", "ck-models/v2/m/Meter/catalog.json", "ck-models/v2/m/Meter/1/catalog.json"
	model := testenv.ModelFile("Meter", "1.0.0")
	for _, c := range []struct {
		file, old, replacement, want string
		releases                     int
	}{
		{top, "{", "{", "", 1},
		{top, "{", "", "BROKEN_INDEX", 1},
		{top, `"Meter"`, `"Other"`, "BROKEN_INDEX Meter-1.0.0, BROKEN_INDEX", 1},
		{name, "", "", "BROKEN_INDEX", 1},
		{name, "Meter/1/", "../../../../", "BROKEN_INDEX", 1},
		{major, "", "", "BROKEN_INDEX", 1},
		{major, `"latestVersion": "1.0.0"`, `"latestVersion": "1.1.0"`, "BROKEN_INDEX Meter-1.0.0", 1},
		{major, `"versions": [`, `"versions": [], "was": [`, "BROKEN_INDEX Meter-1.0.0", 1},
		{major, `"version": "1.0.0"`, `"version": "one"`, "BROKEN_INDEX", 1},
		{model, "", "", "BROKEN_INDEX Meter-1.0.0", 0},
	} {
		folder := copyOf(t, testenv.Root("docs", "examples", "gate", "catalog"))
		if c.old != "" {
			edit(t, folder, c.file, c.old, c.replacement)
		} else if err := os.Remove(filepath.Join(folder, c.file)); err != nil {
			t.Fatal(err)
		}
		result := audit(t, folder)
		if got := strings.Join(faults(t, result), ", "); got != c.want || result.Checked.Releases != c.releases {
			t.Errorf("%v: got %q, %+v", c, got, result)
		}
	}
}

func TestAuditOfTags(t *testing.T) {
	folder := t.TempDir()
	release := func(tag, file, properties, settings string) {
		files := map[string]string{"umwelt.yaml": "contracts: [{path: " + file + settings + "}]"}
		if file != "none" {
			files[file] = `{"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "An order, as the shop sends it", "type": "object", "properties": {` + properties + `}}`
		}
		testenv.Commit(t, folder, files, tag)
	}
	release("v0.9.0", "none", "", "")
	release("v1.0.0", "order.json", `"a": {}`, "")
	release("v1.0.1", "order.json", `"a": {}, "b": {}`, "")
	release("v1.1.0-rc1", "order.json", ``, "")
	release("v1.1.0", "order.json", `"a": {}, "b": {}, "c": {}`, "")
	release("v1.2.0", "order.json", `"a": {}, "b": {}`, "")
	key := must(open(t).Classify(t.Context(), engine.ClassifyRequest{
		Old: engine.Source{Path: filepath.Join(folder, "order.json")},
		New: engine.Source{Git: &engine.GitSource{Repo: folder, Rev: "v1.0.0", Path: "order.json"}},
	})).Changes[0].Key
	release("v1.3.0", "order.json", `"a": {}`, fmt.Sprintf(", waivers: [{since: 1.2.0, change: %q, level: minor, reason: unused}]", key))
	release("v1.4.0", "order.json", `"a": `, "")
	release("v2.0.0", "order.json", `"z": {}`, "")
	testenv.Git(t, folder, "mv", "order.json", "purchase.json")
	release("v2.1.0", "purchase.json", `"z": {}`, "")

	result := must(open(t).Audit(t.Context(), engine.AuditRequest{Paths: []string{filepath.Join(folder, "purchase.json")}}))
	equal(t, faults(t, result), "VERSION_TOO_LOW purchase.json-1.0.1", "VERSION_TOO_LOW purchase.json-1.2.0", "RELEASE_UNREADABLE purchase.json-1.4.0")
	if outcome := umwelt(t, folder, "audit"); outcome.Exit != 1 || !strings.HasPrefix(outcome.Stdout, "FAILED: 8 releases checked: 2 numbered too low, 1 unreadable") {
		t.Error(outcome)
	}
	if outcome := umwelt(t, folder, "audit", "purchase.json", "--tag-prefix", "api/"); outcome.Exit != 2 || !strings.Contains(outcome.Stderr, "nothing to audit") {
		t.Error(outcome)
	}
}

func TestOutputIsTheSameForAnyThreadCount(t *testing.T) {
	folder, _ := realCatalog(t)
	for _, arguments := range [][]string{{"audit"}, {"cascade", "../sources/System"}} {
		var outputs []string
		for _, threads := range []string{"1", "2", "16"} {
			command := testenv.Umwelt(t, folder, append(arguments, "--catalog", ".", "--output", "json")...)
			command.Env = append(command.Env, "GOMAXPROCS="+threads)
			outcome := testenv.Run(t, command)
			outputs = append(outputs, outcome.Stdout+outcome.Stderr)
		}
		if len(slices.Compact(outputs)) != 1 || !strings.HasSuffix(outputs[0], "}\n") {
			t.Errorf("%s: the outputs differ, or have more than the result", arguments[0])
		}
	}
}

func TestProgressShowsOnATerminal(t *testing.T) {
	command := exec.Command(testenv.Program(t, "script", "install util-linux"), "-qc", `"$UMWELT" audit --catalog garden`, os.DevNull)
	command.Dir, command.Env = testenv.Root("docs", "examples"), append(os.Environ(), "TERM=xterm", "UMWELT="+testenv.Built(t, "bin", "umwelt"))
	if output := testenv.Run(t, command).Stdout; !strings.Contains(output, "auditing: 1 of 5\r") || !strings.Contains(output, "\r\x1b[K\x1b[1;31mFAILED") {
		t.Errorf("%q", output)
	}
}

func TestAnEmptyCatalogIsNoPass(t *testing.T) {
	if outcome := umwelt(t, t.TempDir(), "audit", "--catalog", "."); outcome.Exit != 2 || !strings.Contains(outcome.Stderr, "no release to audit") {
		t.Error(outcome)
	}
}
