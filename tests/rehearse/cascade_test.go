package rehearse

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"umwelt/core/cascade"
	"umwelt/core/engine"
	"umwelt/tests/testenv"
)

const base = `
modelId: Base-1.1.0
dependencies: []
types:
  - {typeId: Root-1, attributes: [{id: Base-1.1.0/Code-1, name: Code, isOptional: true}]}
  - {typeId: Asset-1, derivedFromCkTypeId: Base-1.1.0/Root-1}
  - {typeId: Site-1, associations: [{id: Base-1.1.0/Holds-1, targetCkTypeId: Base-1.1.0/Asset-1}]}
attributes: [{id: Code-1, valueType: String}, {id: Note-1, valueType: String}, {id: State-1, valueType: Enum, valueCkEnumId: Base-1.1.0/State-1}]
enums: [{enumId: State-1, values: [{key: 0, name: Up}, {key: 1, name: Down}]}]
associationRoles: [{id: Holds-1, inboundName: In, outboundName: Out, inboundMultiplicity: N, outboundMultiplicity: N}]
`

var dependents = []string{
	base,
	`{modelId: Mid-1.0.0, dependencies: [Base-1.1.0], types: [{typeId: Machine-1, derivedFromCkTypeId: Base-1.1.0/Asset-1}]}`,
	`{modelId: Leaf-1.0.0, dependencies: [Mid-1.0.0], attributes: [{id: Serial-1, valueType: String}], types: [
	  {typeId: Pump-1, derivedFromCkTypeId: Mid-1.0.0/Machine-1},
	  {typeId: Tiny-1, derivedFromCkTypeId: Leaf-1.0.0/Pump-1, attributes: [{id: Leaf-1.0.0/Serial-1, name: SERIAL}], methods: [{methodId: Stop-1}]}]}`,
	`{modelId: Notes-1.0.0, dependencies: [Base-1.1.0], types: [{typeId: Memo-1, derivedFromCkTypeId: Base-1.1.0/Site-1,
	  attributes: [{id: Base-1.1.0/Note-1, name: Text}, {id: Base-1.1.0/State-1, name: State}]}]}`,
	`{modelId: Loose-1.0.0, dependencies: [Base-1.1.0], dependencyRanges: [{range: "Base-[1.1,2.0)", floor: 1.1.0, usedSurface: [Base@1/Root-1.Code]}]}`,
	`{modelId: Apart-1.0.0, dependencies: []}`,
}

func catalogOf(t *testing.T, models ...string) string {
	files := map[string]string{}
	for _, text := range models {
		var model map[string]any
		if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", " ")), &model); err != nil {
			t.Fatal(err)
		}
		name, number, _ := strings.Cut(model["modelId"].(string), "-")
		files[testenv.ModelFile(name, number)] = string(must(json.MarshalIndent(model, "", "  ")))
	}
	return testenv.Folder(t, files)
}

func try(t *testing.T, catalog, number string, replacements ...string) engine.CascadeResult {
	text := strings.ReplaceAll(strings.NewReplacer(replacements...).Replace(base), "Base-1.1.0", "Base-"+number)
	return must(open(t, catalog).Cascade(t.Context(), engine.CascadeRequest{Source: engine.Source{Text: &text}}))
}

func verdicts(result engine.CascadeResult) string {
	var words []string
	for _, d := range result.Dependents {
		words = append(words, d.ID.Name+":"+string(d.Verdict))
	}
	return strings.Join(words, " ")
}

func steps(result engine.CascadeResult) (lines []string) {
	for _, step := range result.Plan.Models {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(step.ID, " ", step.Against, " ", step.Edit)))
	}
	return lines
}

func TestVerdicts(t *testing.T) {
	catalog := catalogOf(t, dependents...)
	before := snapshot(catalog)
	const repinned = "Mid:NeedsRepin Notes:NeedsRepin Leaf:Compatible Loose:Compatible"
	const code = "{id: Base-1.1.0/Code-1, name: Code, isOptional: true}"
	for _, c := range []struct{ name, number, old, replacement, want, reason string }{
		{"unchanged", "1.1.0", "", "", "Leaf:Compatible Loose:Compatible Mid:Compatible Notes:Compatible", ""},
		{"an addition", "1.2.0", "name: Down}", "name: Down}, {key: 2, name: Off}", repinned, ""},
		{"an addition under the old number", "1.1.0", "name: Down}", "name: Down}, {key: 2, name: Off}", repinned, ""},
		{"a new major", "2.0.0", "", "", "Leaf:Compatible Loose:NotInRange Mid:NotInRange Notes:NotInRange", ""},
		{"below a floor", "1.0.5", "", "", "Loose:Breaks Leaf:Compatible Mid:NotInRange Notes:NotInRange", "Base-1.0.5 is below that floor"},
		{"a removal", "1.2.0", "{id: Note-1, valueType: String}, ", "", "Notes:Breaks Mid:NeedsRepin Leaf:Compatible Loose:Compatible",
			"Notes-1.0.0 uses Base-1.1.0/Note-1, which Base-1.2.0 does not define (attribute removed or re-identified)"},
		{"made internal", "1.2.0", "{id: Note-1,", "{id: Note-1, visibility: Internal,", "Notes:Breaks Mid:NeedsRepin Leaf:Compatible Loose:Compatible", "which is internal in Base-1.2.0"},
		{"a value behind an attribute", "1.2.0", ", {key: 1, name: Down}", "", "Notes:Breaks Mid:NeedsRepin Leaf:Compatible Loose:Compatible", "is built from Base/State-1"},
		{"an inherited member, two models down", "1.2.0", code, "", "Leaf:Breaks Loose:Breaks Mid:Breaks Notes:NeedsRepin",
			"Leaf-1.0.0 uses Mid-1.0.0/Machine-1, which inherits or is built from Base/Root-1, which has a major change in Base-1.2.0: Attribute 'Code' of type 'Root-1' was removed."},
		{"an inherited member's definition", "1.2.0", "{id: Code-1, valueType: String}", "{id: Code-1, valueType: Int}", "Leaf:Breaks Mid:Breaks Notes:NeedsRepin Loose:Compatible", "Base/Code-1"},
		{"a name collides in any case", "1.2.0", code, code + ", {id: Base-1.1.0/Note-1, name: Serial, isOptional: true}", "Leaf:Breaks Mid:NeedsRepin Notes:NeedsRepin Loose:Compatible",
			"declares 'SERIAL' in type Leaf/Tiny-1, which collides with 'Serial'"},
		{"a definition collides", "1.2.0", "{typeId: Site-1,", "{typeId: Site-1, attributes: [{id: Base-1.1.0/Note-1, name: Remark, isOptional: true}],",
			"Notes:Breaks Mid:NeedsRepin Leaf:Compatible Loose:Compatible", "'Text'"},
		{"a method collides", "1.2.0", "{typeId: Root-1,", "{typeId: Root-1, methods: [{methodId: Stop-1}],", "Leaf:Breaks Mid:NeedsRepin Notes:NeedsRepin Loose:Compatible", "'Stop-1'"},
	} {
		result := try(t, catalog, c.number, c.old, c.replacement)
		if verdicts(result) != c.want || result.Passed != (c.reason == "") || !strings.Contains(result.Dependents[0].Reasons[0], c.reason) {
			t.Errorf("%s: %s\n%+v\n%v", c.name, verdicts(result), result.Dependents, result.Findings)
		}
	}
	equal(t, snapshot(catalog), before...)
}

func TestPlans(t *testing.T) {
	catalog := catalogOf(t, append(dependents,
		`{modelId: Units-1.0.0, dependencies: []}`, `{modelId: Units-1.1.0, dependencies: []}`, `{modelId: Gauge-1.0.0, dependencies: [Units-1.0.0]}`,
		`{modelId: Notes-2.0.0, dependencies: [Base-1.1.0, Gauge-1.0.0, Units-1.0.0]}`)...)
	testenv.Write(t, catalog, map[string]string{"ck-models/v2/m/Mid/withdrawn.json": `{"withdrawn": [{"version": "1.1.0"}]}`})
	testenv.Write(t, catalog, blueprint("Plant-1.0.0", "ckModelDependencies: [Base-1.1, 'Mid-[1.0,2.0)', Apart]"))

	minor := try(t, catalog, "1.1.0", "name: Down}", "name: Down}, {key: 2, name: Off}")
	equal(t, steps(minor), "Base-1.2.0 [] raise the declared version, 1.1.0", "Mid-1.1.1 [Base-1.2.0]", "Leaf-1.1.0 [Mid-1.1.1]",
		"Notes-1.1.0 [Base-1.2.0]", "Gauge-1.1.0 [Units-1.1.0]", "Notes-2.1.0 [Base-1.2.0 Gauge-1.1.0 Units-1.1.0]")
	equal(t, minor.Plan.Blueprints[0].Dependencies, "Base-[1.2.0,)", "Mid-[1.1.1,2.0)", "Apart-1.0.0")

	major := try(t, catalog, "2.0.0")
	equal(t, steps(major), "Base-2.0.0 []", "Mid-2.0.0 [Base-2.0.0] change its ranges to admit Base-[2.0.0,3.0)",
		"Leaf-2.0.0 [Mid-2.0.0] change its ranges to admit Mid-[2.0.0,3.0)", "Loose-2.0.0 [Base-2.0.0] change its ranges to admit Base-[2.0.0,3.0)",
		"Gauge-1.1.0 [Units-1.1.0]", "Notes-3.0.0 [Base-2.0.0 Gauge-1.1.0 Units-1.1.0] change its ranges to admit Base-[2.0.0,3.0)")
	if last := major.Findings[len(major.Findings)-1]; last.Code != cascade.NotPlanned || !strings.HasPrefix(last.Message, "Notes-1.0.0") {
		t.Error(major.Findings)
	}
	equal(t, steps(try(t, catalog, "1.1.0")))
}

func TestDependentsOutOfRangeAreBoundIfThePlanMovesThem(t *testing.T) {
	catalog := catalogOf(t, base, dependents[3])
	const note = "{id: Note-1, valueType: String}, "
	major := try(t, catalog, "2.0.0", note, "")
	equal(t, steps(major), "Base-2.0.0 []", "Notes-2.0.0 [Base-2.0.0] change its ranges to admit Base-[2.0.0,3.0), and mend what no longer binds, which may take a major")
	if !major.Passed || verdicts(major) != "Notes:NotInRange" || !strings.Contains(major.Dependents[0].Reasons[1], "uses Base-1.1.0/Note-1") {
		t.Errorf("%+v", major)
	}
	stale := try(t, catalog, "1.0.5", note, "")
	if stale.Passed || stale.Findings[len(stale.Findings)-1].Code != cascade.BreaksOnceRaised {
		t.Errorf("%+v", stale)
	}
}

func TestCascadeGoesOnPastBadModels(t *testing.T) {
	catalog := catalogOf(t, append(dependents, `{modelId: Odd-1.0.0, dependencies: [Base-1.1.0], types: 7}`,
		`{modelId: Egg-1.0.0, dependencies: [Base-1.1.0, Hen-1.0.0]}`, `{modelId: Hen-1.0.0, dependencies: [Egg-1.0.0]}`)...)
	testenv.Write(t, catalog, map[string]string{testenv.ModelFile("Torn", "1.0.0"): "{"})
	result := try(t, catalog, "1.2.0")
	var got []string
	for _, f := range result.Findings {
		got = append(got, f.Message)
	}
	equal(t, got, "Torn-1.0.0 cannot be read: invalid JSON: the file ends in the middle of a value",
		"these models depend on each other in a cycle, so none can be rebuilt first: Egg-1.0.0 → Hen-1.0.0 → Egg-1.0.0",
		"Odd-1.0.0 cannot be read: types must be a list, not a number")
	if result.Passed || len(result.Dependents) != 6 {
		t.Error(verdicts(result))
	}
}

func TestValidateCascade(t *testing.T) {
	folder := copyOf(t, testenv.Root("docs", "examples"))
	octo := func(catalog string, arguments ...string) testenv.Outcome {
		command := testenv.Umwelt(t, folder, append([]string{"-c", "ValidateCascade"}, arguments...)...)
		command.Env = append(command.Env, "UMWELT_CATALOGS="+catalog, "HOME="+t.TempDir())
		return testenv.Run(t, command)
	}
	if outcome := octo("garden", "-p", "garden-source", "-o", "out/cascade.md"); outcome.Exit != 250 || !strings.Contains(outcome.Stdout, "  NeedsRepin  Greenhouse-1.0.1 (exact pins, MINOR bump)\n") {
		t.Error(outcome)
	}
	for _, want := range []string{"# Construction Kit Cascade Dry Run\n", "- Candidate: Garden-2.1.0\n", "| Irrigation-2.0.0 | exact pins | **Breaks** | ", `n1["Irrigation-2.0.0<br>Breaks"]:::bad`} {
		if markdown := testenv.Read(t, folder, "out/cascade.md"); !strings.Contains(markdown, want) {
			t.Errorf("no %q in\n%s", want, markdown)
		}
	}
	if outcome := octo("garden", "-p", "garden/"+testenv.ModelFile("Garden", "2.0.0"), "-sp", "garden"); outcome.Exit != 0 || !strings.Contains(outcome.Stdout, "nothing was checked") {
		t.Error(outcome)
	}
	if outcome := octo("garden,absent", "-p", "garden-source"); outcome.Exit != 250 {
		t.Error(outcome)
	}
	edit(t, folder, "garden-source/types/bed.yaml", "name: WateredAt", "name: LastWatered")
	if outcome := octo("garden", "-p", "garden-source"); outcome.Exit != 0 {
		t.Error(outcome)
	}
	edit(t, folder, "garden-source/types/bed.yaml", "${System}/Entity", "${System}/Nothing")
	if outcome := umwelt(t, folder, "cascade", "garden-source", "--catalog", "garden"); outcome.Exit != 1 || !strings.Contains(outcome.Stdout, "bed.yaml:3") {
		t.Error(outcome)
	}
}

func TestCarryingOutAPlanOnTheRealModels(t *testing.T) {
	sources, catalog := copyOf(t, testenv.Data(t, "ck", "sources")), t.TempDir()
	for _, row := range strings.Split(strings.TrimSpace(testenv.Read(t, testenv.Data(t, "ck", "expected", "twins.tsv"))), "\n")[1:] {
		file := strings.Fields(row)[1]
		testenv.Write(t, catalog, map[string]string{file: testenv.Read(t, testenv.Data(t, "ck", "catalog", file))})
	}
	if err := os.WriteFile(filepath.Join(sources, "Basic", "attributes", "added.yaml"), []byte("attributes: [{id: Added, valueType: String}]"), 0o644); err != nil {
		t.Fatal(err)
	}
	e := open(t, catalog)
	result := must(e.Cascade(t.Context(), engine.CascadeRequest{Source: engine.Source{Path: filepath.Join(sources, "Basic")}}))
	if !result.Passed || len(result.Plan.Models) != 12 {
		t.Fatal(verdicts(result), steps(result), result.Findings)
	}
	var ids, floors []string
	for _, step := range result.Plan.Models {
		testenv.Must(t, testenv.Umwelt(t, sources, "gate", step.ID.Name, "--apply", "--catalog", catalog))
		testenv.Must(t, testenv.Umwelt(t, sources, "publish", step.ID.Name, "--catalog", catalog))
		var published struct{ Dependencies []string }
		if err := json.Unmarshal([]byte(testenv.Read(t, catalog, testenv.ModelFile(step.ID.Name, step.ID.Version.String()))), &published); err != nil {
			t.Fatal(err)
		}
		equal(t, published.Dependencies, strings.Fields(strings.Trim(fmt.Sprint(step.Against), "[]"))...)
		ids, floors = append(ids, step.ID.String()), append(floors, step.ID.Pin().String())
	}
	for _, request := range []engine.ResolveRequest{{Context: "import", Dependencies: ids}, {Context: "blueprint", Dependencies: floors}} {
		if together := must(e.Resolve(t.Context(), request)); !together.Passed {
			t.Error(together.Findings)
		}
	}
	equal(t, steps(must(e.Cascade(t.Context(), engine.CascadeRequest{Source: engine.Source{Path: filepath.Join(sources, "Basic")}}))))
}
