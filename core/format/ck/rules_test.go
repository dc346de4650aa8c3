package ck_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"umwelt/core/format/ck"
)

// ruleCase is two versions of a compiled model in one text: «old|new» marks where they differ.
// The model is M-1.0.0 in language 2, unless the text says otherwise.
type ruleCase struct {
	name, model string
	// want lists every change from old to new, and back every change from new to old. Both are split at "\n".
	want, back string
}

var alternatives = regexp.MustCompile(`«([^|]*)\|([^»]*)»`)

func (c ruleCase) sides() (before, after string) {
	text := c.model
	for key, value := range map[string]string{"modelId": "M-1.0.0", "ckLanguage": "2"} {
		if !strings.Contains(text, key) {
			text += "\n" + key + ": " + value
		}
	}
	return alternatives.ReplaceAllString(text, "$1"), alternatives.ReplaceAllString(text, "$2")
}

func split(lines string) []string {
	var all []string
	for line := range strings.Lines(lines) {
		all = append(all, strings.TrimSpace(line))
	}
	return all
}

func ruleCases() []ruleCase {
	return slices.Concat(elementCases, attributeCases, associationCases, indexCases, dependencyCases, interfaceCases, methodCases, visibilityCases)
}

func TestRules(t *testing.T) {
	for _, c := range ruleCases() {
		t.Run(c.name, func(t *testing.T) {
			oldText, newText := c.sides()
			before, after := load(t, oldText), load(t, newText)
			wantLines(t, changeLines(t, before, after), split(c.want))
			wantLines(t, changeLines(t, after, before), split(c.back))
		})
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	var expected strings.Builder
	for _, c := range ruleCases() {
		expected.WriteString(c.want + "\n" + c.back + "\n")
	}
	for _, rule := range ck.Rules() {
		covered := strings.Contains(expected.String(), rule.Level.String()+" "+strings.TrimPrefix(rule.ID, "ck.")+" ")
		// The fallback is for a field that is added to a shape without a rule; see TestFactWithoutRuleIsMajor.
		if !covered && rule.ID != "ck.undecided" {
			t.Errorf("no case expects %s", rule.ID)
		}
	}
}

func TestChangesExplainThemselves(t *testing.T) {
	for _, c := range []struct{ model, message, reason string }{
		{assigned(`«|, access: Hidden»`), "Attribute 'N' of type 'T-1' changed its access from 'ReadWrite' to 'Hidden'.", "access/security"},
		{assigned(`«, access: Hidden|»`), "Attribute 'N' of type 'T-1' changed its access from 'Hidden' to 'ReadWrite'.", "access/security"},
		{method(`authorization: {roles: [A«|, B»]}`), "Method 'Do-1' of type 'T-1' changed its roles from '[A]' to '[A, B]'.", "security: method access widened"},
		{method(`parameters: [«|{name: p, valueType: Int}»]`), "Required parameter 'p' of method 'Do-1' of type 'T-1' was added.", "Existing calls"},
		{`dependencies: [D-1.«0|1».0]`, "Dependency 'D' moved from 1.0.0 to 1.1.0.", "other versions"},
	} {
		oldText, newText := ruleCase{model: c.model}.sides()
		got := must(load(t, oldText).ChangesTo(t.Context(), load(t, newText)))[0]
		if got.Message != c.message || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("got %q because %q, want %q because of %q", got.Message, got.Reason, c.message, c.reason)
		}
	}
}

func TestSubjectOfAChange(t *testing.T) {
	for model, want := range map[string]ck.Subject{
		`dependencies: [D-1.«0|1».0]`:                                 {},
		`description: «a|b»`:                                          {},
		`attributes: [«|{id: A, valueType: Int}»]`:                    {Element: ck.ElementID{Kind: "Attribute", ID: "A-1"}},
		assigned(`«|, isOptional: true»`):                             {ck.ElementID{Kind: "Type", ID: "T-1"}, "TypeAttribute", "N"},
		role(`, attributes: [«|{id: M/A, name: N}»]`):                 {ck.ElementID{Kind: "AssociationRole", ID: "R-1"}, "AssociationRoleAttribute", "N"},
		method(`errors: [«|{code: E}»]`):                              {ck.ElementID{Kind: "Type", ID: "T-1"}, "MethodError", "Do-1/E"},
		interfaceMethod(`parameters: [«|{name: p, valueType: Int}»]`): {ck.ElementID{Kind: "Interface", ID: "I-1"}, "MethodParameter", "Do-1/p"},
	} {
		oldText, newText := ruleCase{model: model}.sides()
		after := load(t, newText)
		if got := after.SubjectOf(must(load(t, oldText).ChangesTo(t.Context(), after))[0]); got != want {
			t.Errorf("%s: got %v, want %v", model, got, want)
		}
	}
}

func aType(keys string) string       { return `types: [{typeId: T, ` + keys + `}]` }
func attribute(keys string) string   { return `attributes: [{id: A, ` + keys + `}]` }
func assigned(keys string) string    { return aType(`attributes: [{id: M/A, name: N` + keys + `}]`) }
func method(keys string) string      { return aType(`methods: [{methodId: Do-1, ` + keys + `}]`) }
func anInterface(keys string) string { return `interfaces: [{interfaceId: I-1, ` + keys + `}]` }
func interfaceMethod(keys string) string {
	return anInterface(`methods: [{methodId: Do-1, ` + keys + `}]`)
}
func role(keys string) string {
	return `associationRoles: [{id: R, inboundName: In, outboundName: Out, inboundMultiplicity: N, outboundMultiplicity: N` + keys + `}]`
}
