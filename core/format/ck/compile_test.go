package ck_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/source"
	"umwelt/tests/testenv"
)

const manifest = "modelId: M-1.0.0\nckLanguage: 2\ndependencies: ['System-[2.5,3.0)']\n"

// systems is a catalog of two versions of System, and of two models built on it.
func systems(t testing.TB) string {
	system := func(number, more string) string {
		return strings.ReplaceAll(`modelId: System-V
ckLanguage: 2
minEngineVersion: 3.5.34
types:
- {typeId: Entity, derivable: Any, attributes: [{id: System-V/Name, name: Name}]}
- {typeId: Closed}
- {typeId: Sealed, derivable: Any, isFinal: true}
attributes: [{id: Name, valueType: String}, {id: Enabled, valueType: Boolean}, {id: Hidden, valueType: Int, visibility: Internal}`+more+`]`, "-V", "-"+number)
	}
	models := files{
		"System-2.5.0": system("2.5.0", ""),
		"System-2.6.0": system("2.6.0", ", {id: Late, valueType: Int}"),
		"Old-1.0.0":    "{modelId: Old-1.0.0, dependencies: [System-2.5.0]}",
		"Loose-1.0.0":  "{modelId: Loose-1.0.0, dependencies: [System-2.6.0], dependencyRanges: [{range: 'System-[2.5,3.0)'}]}",
		"User-1.0.0":   "{modelId: User-1.0.0, dependencies: [M-1.0.0]}",
		"M-1.0.0":      "{modelId: M-1.0.0}",
	}
	laidOut := files{}
	for id, text := range models {
		name, number, _ := strings.Cut(id, "-")
		laidOut[testenv.ModelFile(name, number)] = string(load(t, text).JSON())
	}
	return testenv.Folder(t, laidOut)
}

// model writes a source model. Each entry of the text is a line that starts with its folder.
// "@" stands for ${this}/, and "BASE" for deriving from System's Entity.
func model(manifestText, entries string) files {
	content := files{"ckModel.yaml": manifestText}
	for line := range strings.Lines(strings.TrimSpace(entries)) {
		folder, entry, _ := strings.Cut(strings.TrimSpace(line), " ")
		name := folder + "/a.yaml"
		entry = strings.NewReplacer("BASE", "derivedFromCkTypeId: '${System}/Entity'", "@", "${this}/").Replace(entry)
		content[name] = cmp.Or(content[name], strings.Replace(folder, "associations", "associationRoles", 1)+":\n") + "- " + entry + "\n"
	}
	return content
}

func with(content files, name, text string) files {
	content = maps.Clone(content)
	content[name] = text
	return content
}

func compact(m *ck.Model, pointer string) string {
	return string(must(document.Parse(context.Background(), "json", m.JSON(), document.Limits{})).Root().At(pointer).AppendJSON(nil))
}

func TestCompiledValues(t *testing.T) {
	compiled := build(t, inMemory(model("modelId: M-2.1\ndependencies: ['System-[2.5,3.0)']\ndescription: \"<ü & \\\"😀\\\">\\t\\\\\"", `
		types {typeId: B-10, BASE}
		types {typeId: B.X, derivedFromCkTypeId: '${thisModel}/B-2'}
		types {typeId: B-2, derivedFromCkTypeId: System-2.6.0/Entity, isAbstract: True, displayNameRule: '${Name}'}
		attributes {id: A, valueType: Double, defaultValues: [0.0, false, On], metaData: [{key: k, value: 1.10}], ownership: TenantOwned}
		attributes {id: S, valueType: Secret}
		attributes {id: T, valueType: Int, ownership: SeedOwned, isRuntimeState: true}
		records {recordId: R, enableChangeStreamPreAndPostImages: true}
		enums {enumId: E, values: [{name: No, key: +1}]}`)), systems(t), ck.ExactPins)
	wantLines(t, findingLines(compiled.Findings), nil)
	m := compiled.Model
	for pointer, want := range map[string]string{
		"/modelId":          `"M-2.1.0"`,
		"/dependencies":     `["System-2.6.0"]`,
		"/minEngineVersion": `"3.5.34"`,
		"/associationRoles": `[]`,
		"/interfaces":       `null`,
		"/types/0":          `{"isCollectionRoot":true,"typeId":"B-2","derivedFromCkTypeId":"System-2.6.0/Entity-1","isFinal":false,"isAbstract":true,"enableChangeStreamPreAndPostImages":false,"displayNameRule":"${Name}"}`,
		"/types/1/typeId":   `"B-10"`,
		"/types/2":          `{"isCollectionRoot":false,"typeId":"B.X-1","derivedFromCkTypeId":"M-2.1.0/B-2","isFinal":false,"isAbstract":false,"enableChangeStreamPreAndPostImages":false}`,
		"/attributes/0":     `{"id":"A-1","valueType":"Double","defaultValues":["0.0","false","On"],"ownership":"TenantOwned","isRuntimeState":true,"metaData":[{"key":"k","value":"1.10"}]}`,
		"/attributes/1":     `{"id":"S-1","valueType":"Secret","ownership":"Secret","isRuntimeState":true}`,
		"/attributes/2":     `{"id":"T-1","valueType":"Int","ownership":"SeedOwned","isRuntimeState":false}`,
		"/records/0":        `{"recordId":"R-1","isFinal":false,"isAbstract":false}`,
		"/enums/0/values":   `[{"key":1,"name":"No","isExtension":false}]`,
	} {
		wantText(t, compact(m, pointer), want)
	}
	if escaped := `"\u003C\u00FC \u0026 \u0022\uD83D\uDE00\u0022\u003E\t\\"`; !strings.Contains(string(m.JSON()), escaped) {
		t.Errorf("the description is not written as %s", escaped)
	}
	yaml := string(must(m.YAML(t.Context())))
	if strings.Contains(yaml, ": false") || !strings.Contains(yaml, "typeId: B.X\n") || !strings.Contains(yaml, `name: "No"`) {
		t.Errorf("the YAML has a false, a definition's -1 or a bare No:\n%s", yaml)
	}
	wantLines(t, []string{m.Tree(), m.JSONName(), m.YAMLName()}, []string{"ck-models/v3", "ck-m-2.1.0.json", "ck-m-2.yaml"})
}

func TestLanguage2Example(t *testing.T) {
	folder := source.Folder(testenv.Data(t, "..", "spec", "ck2-example"), document.Limits{})
	compiled := build(t, folder, systems(t), ck.RetainRanges)
	wantLines(t, findingLines(compiled.Findings), nil)
	m := compiled.Model
	wantText(t, compact(m, "/dependencyRanges"), `[{"range":"System-[2.5,3.0)","floor":"2.5.0","usedSurface":["System@2/Entity-1"],`+
		`"usedSurfaceHash":"sha256:5573e519e505a53fd4c2505760800163c22ae1f9c408d852371819b8955f810d"}]`)
	wantText(t, m.MinEngineVersion.String(), "3.5.71")
	wantText(t, string(load(t, string(must(m.YAML(t.Context())))).JSON()), string(m.JSON()))

	baseline := load(t, strings.Replace(string(m.JSON()), `"access": "Hidden"`, `"access": "ReadWrite"`, 1))
	acknowledged := m.Acknowledgements()[0]
	wantLines(t, changeLines(t, baseline, m), []string{"minor sensitive-access-tightened " + acknowledged.Change + " (ACK)"})
	if at := acknowledged.Place.Location(); !strings.HasSuffix(at.File, "ckModel.yaml") || at.Line != 14 {
		t.Errorf("the acknowledgement is at %s", at)
	}
}

func TestUsedSurface(t *testing.T) {
	catalog := systems(t)
	m := build(t, inMemory(model(manifest, `
		types {typeId: T, BASE, attributes: [{id: '${System}/Enabled', name: Enabled}]}
		records {recordId: R, attributes: [{id: '${System}/Name', name: Name}]}`)), catalog, ck.RetainRanges).Model
	wantText(t, compact(m, "/dependencyRanges/0/usedSurfaceHash"), `"sha256:ad18a6d20179b13d7dab532aae52ab326c8accfb923d0569393be5af102d5529"`)

	m = build(t, inMemory(model("modelId: M-1.0.0\ndependencies: ['System-(2.4,2.6]', 'Loose-[1.0,2.0)']", `
		attributes {id: A, valueType: Int}
		types {typeId: T, BASE, attributes: [{id: '@A', name: A}]}
		types {typeId: U, derivedFromCkTypeId: '@T', indexes: [{indexType: Text, fields: [{attributePaths: [name.x, A]}]}]}`)), catalog, ck.RetainRanges).Model
	wantLines(t, m.UsedSurface("System"), []string{"System@2/Entity-1", "System@2/Entity-1.Name"})
	wantText(t, compact(m, "/dependencyRanges/0/usedSurface")+compact(m, "/dependencyRanges/1/floor")+compact(m, "/types/1/derivedFromCkTypeId"), `[]"2.4.1""M-1.0.0/T-1"`)
}

func TestRetainedRanges(t *testing.T) {
	const late = `records {recordId: R, attributes: [{id: '${System}/Late', name: Late}]}`
	const tooLate = "records/a.yaml:2 RANGE_NOT_RETAINABLE attribute System/Late-1 is not public in System-2.5.0, the lowest version that a tenant may hold; declare a range of System with a higher floor"
	leaves := func(declared string) string {
		return "ckModel.yaml:2 RANGE_NOT_RETAINABLE a range that is retained must stay inside one major, and " + declared + " does not; write System-[2.5.0,3.0)"
	}
	catalog := systems(t)
	for _, c := range []struct{ ranges, entries, want string }{
		{`'System-[2.6,3.0)'`, late, ""},
		{`'System-[2.5,3.0)'`, late, tooLate},
		{`'System-[2.0,3.0)'`, late, tooLate},
		{`'Loose-[1.0,2.0)'`, late, tooLate},
		{`'Loose-[1.0,2.0)', 'System-[2.6,3.0)'`, late, ""},
		{`'Old-[1.0,2.0)', 'System-[2.5,3.0)'`, "", ""},
		{`'System-[2.5,)'`, "", leaves("System-[2.5,)")},
		{`'System-[2.5,3.0]'`, "", leaves("System-[2.5,3.0]")},
		{`System-2.5`, "", leaves("System-2.5")},
	} {
		compiled := build(t, inMemory(model("modelId: M-1.0.0\ndependencies: ["+c.ranges+"]", c.entries)), catalog, ck.RetainRanges)
		wantLines(t, findingLines(compiled.Findings), split(c.want))
	}
}

func TestMinEngineVersion(t *testing.T) {
	for keys, want := range map[string]string{
		`description: x`: "3.5.1",
		`methods: [{methodId: D-1, replacesGenericCreate: false}]`:              "3.5.1",
		`methods: [{methodId: D-1, replacesGenericCreate: true}]`:               "3.5.34",
		`methods: [{methodId: D-1, result: {valueType: Int, sensitive: true}}]`: "3.5.36",
		`methods: [{methodId: D-1, authorization: {dataAccess: Write}}]`:        "3.5.40",
		`methods: [{methodId: D-1, execution: {mode: sync}}]`:                   "3.5.67",
		`writeAccess: {channels: [A/B]}`:                                        "3.5.71",
	} {
		m := build(t, inMemory(model("{modelId: System-3.0.0, ckLanguage: 2}", "types {typeId: Entity, "+keys+"}")), t.TempDir(), ck.ExactPins).Model
		wantText(t, m.MinEngineVersion.String(), want)
	}
	plain := build(t, inMemory(model("modelId: M-1.0.0", "")), t.TempDir(), ck.RetainRanges).Model
	wantText(t, compact(plain, "/minEngineVersion")+" "+plain.Tree(), "null ck-models/v2")
}

func TestChangesArePlacedInTheSource(t *testing.T) {
	catalog := systems(t)
	before := model("modelId: M-1.0.0\ndependencies:\n- System-[2.5]", "attributes {id: B, valueType: Int}\nattributes {id: A, valueType: Int}")
	after := with(model("modelId: M-1.1.0\n\ndependencies:\n- System-[2.5,3.0)", ""), "attributes/b.yaml", "attributes:\n- id: A\n  valueType: String\n")
	var places []string
	for _, c := range must(build(t, inMemory(before), catalog, ck.ExactPins).Model.ChangesTo(t.Context(), build(t, inMemory(after), catalog, ck.RetainRanges).Model)) {
		places = append(places, fmt.Sprint(c.Key, " ", c.Old, " ", c.New))
	}
	wantLines(t, places, []string{
		"Dependency:System#Modified:version ckModel.yaml:3:3 ckModel.yaml:4:3",
		"Model:M#Modified:rangeRetention ckModel.yaml:1:1 ckModel.yaml:3:1",
		"Attribute:B-1#Removed attributes/a.yaml:2:3 <nil>",
		"Attribute:A-1#Modified:valueType attributes/a.yaml:3:11 attributes/b.yaml:3:3",
	})
}

func TestSameContent(t *testing.T) {
	for text, want := range map[string]bool{
		`types: [«{typeId: A}, {typeId: B}|{typeId: B-1}, {typeId: A, isStreamType: true}»]`:                   true,
		`dependencies: [«A-1.0.0, B-1.0.0|B-1.0.0, A-1.0.0»]`:                                                  true,
		attribute(`valueType: Int«|, ownership: SeedOwned, defaultValues: []»`):                                true,
		"«|minEngineVersion: 3.5.1\ncompatibility: {acknowledge: [{change: a, reason: b}]}»":                   true,
		`dependencies: [A-1.0.«0|1»]`:                                                                          false,
		`description: «a|b»`:                                                                                   false,
		assigned(`«|, ownership: SeedOwned»`):                                                                  false,
		aType(`attributes: [«{id: M/A, name: A}, {id: M/B, name: B}|{id: M/B, name: B}, {id: M/A, name: A}»]`): false,
		`migrations: {meta: {ckModelId: M}, scripts: [{steps: [{data: {A: «1|2»}}]}]}`:                         false,
	} {
		before, after := ruleCase{model: text}.sides()
		if got := must(load(t, before).SameContent(t.Context(), load(t, after))); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestHierarchyCrossesModels(t *testing.T) {
	base := load(t, "{modelId: D-2.0.0, types: [{typeId: B, attributes: [{id: D-2.0.0/A, name: Serial}], methods: [{methodId: Do-1}]}]}")
	m := load(t, "{modelId: M-1.0.0, types: [{typeId: T, derivedFromCkTypeId: D@2/B, implements: [M/I-1]}]}")
	var lines []string
	h := ck.NewHierarchy(m, base)
	for r := range m.References() {
		_, found := h.Find(r)
		lines = append(lines, fmt.Sprint(r.From, " ", r.Key, " ", r.Model, " ", r.To, " ", found))
	}
	derived := slices.Collect(m.Elements())[0]
	serial, _ := h.Attribute(derived, "SERIAL")
	do, _ := h.Method(derived, "Do-1")
	wantLines(t, append(lines, fmt.Sprint(h.Lineage(derived), serial.Owner, " "+serial.Name+" ", do.Owner)), []string{
		"type M/T-1 derivedFromCkTypeId D {Type B-1} true",
		"type M/T-1 implements M {Interface I-1} false",
		"[type M/T-1 type D/B-1] type D/B-1 Serial type D/B-1",
	})
}
