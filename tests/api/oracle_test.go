package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/format"
	"umwelt/core/version"
)

// subject is a schema together with an independent validator for it, in its own dialect.
type subject struct {
	text string
	// Whether a format is checked is up to the validator, so there is one of each kind.
	validator, checkingFormats *jsonschema.Schema
	// declared holds every property name that the schema mentions, anywhere.
	declared map[string]bool
}

type noLoader struct{}

func (noLoader) Load(url string) (any, error) { return nil, fmt.Errorf("%s is remote", url) }

func decode(text []byte) any {
	value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	return value
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// newSubject returns nil if the validator refuses the schema.
func newSubject(schema any) *subject {
	s := &subject{text: encode(schema), declared: map[string]bool{}}
	document := decode([]byte(s.text))
	if s.validator, s.checkingFormats = compile(document, "", false), compile(document, "", true); s.validator == nil || s.checkingFormats == nil {
		return nil
	}
	walk(document, func(object map[string]any) {
		properties, _ := object["properties"].(map[string]any)
		for name := range properties {
			s.declared[name] = true
		}
	})
	return s
}

func compile(document any, pointer string, checkFormats bool) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(noLoader{})
	if checkFormats {
		compiler.AssertFormat()
	}
	if compiler.AddResource("file:///schema.json", document) != nil {
		return nil
	}
	compiled, _ := compiler.Compile("file:///schema.json#" + pointer)
	return compiled
}

func walk(value any, visit func(map[string]any)) {
	switch v := value.(type) {
	case map[string]any:
		visit(v)
		for _, key := range slices.Sorted(maps.Keys(v)) {
			walk(v[key], visit)
		}
	case []any:
		for _, item := range v {
			walk(item, visit)
		}
	}
}

func (s *subject) accepts(value any) bool { return s.validator.Validate(value) == nil }

// tally counts how the verdicts on many pairs came out.
type tally struct {
	pairs, breaks int
	// A break is proven by a witness, or rests on the policy, or else is unproven.
	// An unproven one that no sample confirms counts as a false alarm.
	proven, byPolicy, confirmed, falseAlarms int
}

func (n tally) String() string {
	return fmt.Sprintf("%d pairs, %d major: %d proven, %d by policy, %d confirmed by a sample, %d possible false alarms",
		n.pairs, n.breaks, n.proven, n.byPolicy, n.confirmed, n.falseAlarms)
}

// check holds one verdict against the validator, and reports whether it may be a false alarm.
func (n *tally) check(t *testing.T, before, after *subject, direction format.Direction, samples []any) (falseAlarm bool) {
	t.Helper()
	result := classify(t, engine.ClassifyRequest{Old: text(before.text), New: text(after.text), Format: format.JSONSchema, Direction: direction})
	sender, receiver := before, after
	if direction == format.Output {
		sender, receiver = after, before
	}
	breaks := func(value any) bool { return sender.accepts(value) && !receiver.accepts(value) }
	n.pairs++
	if result.Level < version.Major {
		for _, value := range samples {
			if breaks(value) && !isExempt(value, before, after, result) {
				t.Errorf("missed a break in %s, shown by %s:\nold %s\nnew %s\n%s", direction, encode(value), before.text, after.text, listing(result))
				break
			}
		}
		return false
	}
	n.breaks++
	for _, c := range result.Changes {
		if c.Witness != nil && c.Witness.Context == "" && !breaks(decode(c.Witness.Value)) &&
			(sender.checkingFormats.Validate(decode(c.Witness.Value)) != nil || receiver.checkingFormats.Validate(decode(c.Witness.Value)) == nil) {
			t.Errorf("%s is no witness for %s in %s:\nold %s\nnew %s", c.Witness.Value, c.Key, direction, before.text, after.text)
		}
	}
	switch {
	case slices.ContainsFunc(result.Changes, func(c change.Change) bool { return c.Witness != nil }):
		n.proven++
	case slices.ContainsFunc(result.Changes, func(c change.Change) bool { return c.Level == version.Major && !c.Unproven }):
		n.byPolicy++
	case slices.ContainsFunc(samples, breaks):
		n.confirmed++
	default:
		n.falseAlarms++
		return true
	}
	return false
}

// isExempt reports whether the policy allows the break: the value has a
// property that is newly declared, or is output with a new enum value.
func isExempt(value any, before, after *subject, result engine.ClassifyResult) bool {
	exempt := false
	for _, c := range result.Changes {
		_, added, _ := strings.Cut(strings.TrimSuffix(c.Key, "#Added"), "=")
		exempt = exempt || c.Rule == "schema.output-enum-value-added" && strings.Contains(encode(value), added)
	}
	walk(value, func(object map[string]any) {
		for name := range object {
			exempt = exempt || after.declared[name] && (!before.declared[name] || slices.ContainsFunc(result.Changes, func(c change.Change) bool {
				return c.Rule == "schema.property-added" && (strings.HasSuffix(c.Key, name+"#Added") || !strings.HasPrefix(c.Key, "Property:"))
			}))
		}
	})
	return exempt
}
