package api

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"umwelt/core/engine"
	"umwelt/core/format"
	"umwelt/tests/testenv"
)

const (
	manifest = `contract: kiln
version: 0.3.0
invariants: invariants.md
errors: {TOO_HOT: The kiln is too hot.}
operations:
  fire:
    payload: {properties: {cone: {maximum: 10}}}
    result: {properties: {peak: {maximum: 1300}, state: {enum: [hot]}}}
    errors: [TOO_HOT]
`
	invariants = "# Kiln\n\nA firing never loses\nits log.\n\n1. The door stays shut above 50 degrees.\n2. Cones are whole numbers.\n"
)

// contractCases are model-labelled: a text of the two files, its replacement, and the changes.
var contractCases = [][3]string{
	{"0.3.0", "0.4.0", ""},
	{"  fire:", "  burn:", "major contract.operation-removed Operation:fire#Removed; minor contract.operation-added Operation:burn#Added"},
	{"maximum: 10}", "maximum: 9}", "major schema.input-narrowed Schema:fire payload cone#Modified:maximum"},
	{"maximum: 1300", "maximum: 1400", "major schema.output-widened Schema:fire result peak#Modified:maximum"},
	{"[hot]", "[hot, cold]", `minor schema.output-enum-value-added EnumValue:fire result state="cold"#Added`},
	{"{TOO_HOT:", "{OVERHEATED:", "major contract.error-removed ErrorCode:TOO_HOT#Removed; minor contract.error-added ErrorCode:OVERHEATED#Added"},
	{"[TOO_HOT]", "[]", "major contract.error-removed ErrorCode:fire TOO_HOT#Removed"},
	{"is too hot.", "needs to cool.", "patch text.reworded ErrorCode:TOO_HOT#Modified:message"},
	{"loses\nits log.\n\n1. The door", "\r\n  loses its log.\r\n\r\n## Safety\r\n- The   door\r\n ", ""},
	{"loses\nits log.", "loses <!-- not even\nonce --> its\nlog.\n---", ""},
	{"Cones are whole numbers.\n", "Cones are whole numbers.\n   - They start at 1.", "minor contract.invariant-added Invariant:Cones are whole numbers. They start X#Added"},
	{"# Kiln\n", "# Kiln\n\n| Part | Limit |\n|---|---|\n| Door | 50 |\n", "minor contract.invariant-added Invariant:| Door | 50 | X#Added"},
	{"    payload: {properties: {cone: {maximum: 10}}}\n", "", "major schema.property-removed Property:fire payload cone#Removed"},
	{"50 degrees", "60 degrees", "major contract.invariant-changed Invariant:The door stays shut above 50 X#Modified:text"},
	{"A firing never loses\nits log.", "", "major contract.invariant-changed Invariant:A firing never loses its log. X#Removed"},
	{"numbers.\n", "numbers.\n3. Logs are UTF-8.", "minor contract.invariant-added Invariant:Logs are UTF-8. X#Added"},
}

func classifyContract(t *testing.T, from, to string) engine.ClassifyResult {
	files := func(from, to string) engine.Source {
		return engine.Source{Files: map[string]string{"kiln.yaml": strings.Replace(manifest, from, to, 1), "invariants.md": strings.Replace(invariants, from, to, 1)}}
	}
	return classify(t, engine.ClassifyRequest{Old: files("", ""), New: files(from, to)})
}

func TestContracts(t *testing.T) {
	digest := regexp.MustCompile(` [0-9a-f]{6}#`)
	for _, c := range contractCases {
		if got := digest.ReplaceAllString(listing(classifyContract(t, c[0], c[1])), " X#"); got != c[2] {
			t.Errorf("%q to %q:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestUmweltsOwnContractIsOne(t *testing.T) {
	own := testenv.Read(t, testenv.Root("docs", "contract", "umwelt.contract.json"))
	with := func(manifest string) engine.Source {
		return engine.Source{Files: map[string]string{"a.json": manifest, "invariants.md": testenv.Read(t, testenv.Root("docs", "contract", "invariants.md"))}}
	}
	result := classify(t, engine.ClassifyRequest{Old: with(own), New: with(strings.Replace(own, `"affects":`, `"reaches":`, 1))})
	if got := result.Changes[0]; result.Format != format.Operations || got.Key != "Property:Change.affects#Removed" || !slices.Contains(got.Affects, "classify") {
		t.Errorf("got %+v", got)
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	seen := map[string]bool{"schema.undecided": true} // the explosive inputs have it
	note := func(result engine.ClassifyResult) {
		for _, c := range result.Changes {
			seen[c.Rule] = true
		}
	}
	for _, c := range slices.Concat(keywordCases, openAPICases) {
		note(classify(t, engine.ClassifyRequest{Old: text(c[0]), New: text(c[1])}))
	}
	for _, c := range contractCases {
		note(classifyContract(t, c[0], c[1]))
	}
	for _, name := range []format.Name{format.OpenAPI, format.JSONSchema, format.Operations} {
		listed, err := open(t).Rules(t.Context(), engine.RulesRequest{Format: name})
		if err != nil {
			t.Fatal(err)
		}
		for _, rule := range listed.Rules {
			if !seen[rule.ID] {
				t.Errorf("no case has %s", rule.ID)
			}
		}
	}
}
