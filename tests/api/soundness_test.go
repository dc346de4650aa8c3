package api

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"umwelt/core/engine"
	"umwelt/core/format"
	"umwelt/tests/testenv"
)

// effort multiplies the number of pairs. UMWELT_EFFORT=20 is a thorough run.
func effort() int {
	factor, _ := strconv.Atoi(os.Getenv("UMWELT_EFFORT"))
	return cmp.Or(factor, 1)
}

func (n *tally) conclude(t *testing.T, mostFalseAlarmsPerThousand int) {
	t.Helper()
	t.Log(n)
	if n.proven == 0 || n.breaks == n.pairs || n.falseAlarms*1000 > mostFalseAlarmsPerThousand*n.pairs {
		t.Errorf("too many false alarms, or too few cases: %s", n)
	}
}

func (n *tally) checkBothWays(t *testing.T, before, after *subject, samples []any) {
	t.Helper()
	for _, direction := range []format.Direction{format.Input, format.Output} {
		if n.check(t, before, after, direction, samples) && os.Getenv("UMWELT_SHOW_ALARMS") != "" {
			t.Logf("possible false alarm in %s:\nold %s\nnew %s", direction, before.text, after.text)
		}
	}
}

type suiteCase struct {
	*subject
	file    string
	samples []any
}

func readSuite(t *testing.T) (cases []suiteCase) {
	for draft, dialect := range map[string]string{
		"draft4": "http://json-schema.org/draft-04/schema#", "draft7": "http://json-schema.org/draft-07/schema#",
		"draft2019-09": "https://json-schema.org/draft/2019-09/schema", "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
	} {
		files, _ := filepath.Glob(filepath.Join(testenv.Data(t, "json-schema-test-suite", "tests", draft), "*.json"))
		for _, file := range files {
			for _, group := range decode([]byte(testenv.Read(t, file))).([]any) {
				schema := group.(map[string]any)["schema"]
				if object, ok := schema.(map[string]any); ok && object["$schema"] == nil {
					object["$schema"] = dialect
				}
				c := suiteCase{subject: newSubject(schema), file: filepath.Base(file)}
				for _, test := range group.(map[string]any)["tests"].([]any) {
					c.samples = append(c.samples, test.(map[string]any)["data"])
				}
				// The validator cannot check the idn formats. It has the metaschemas built in, which to Umwelt are remote.
				if c.subject != nil && !strings.Contains(c.text, "idn-") && !strings.Contains(c.text, `"$ref":"http://json-schema.org`) && !strings.Contains(c.text, `"$ref":"https://json-schema.org`) {
					cases = append(cases, c)
				}
			}
		}
	}
	slices.SortFunc(cases, func(a, b suiteCase) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.text, b.text)) })
	return cases
}

func TestSoundOnPairsFromTheTestSuite(t *testing.T) {
	t.Parallel()
	cases, random := readSuite(t), rand.New(rand.NewPCG(3, 4))
	var n tally
	for i, c := range cases {
		if result := classify(t, engine.ClassifyRequest{Old: text(c.text), New: text(c.text), Format: format.JSONSchema}); len(result.Changes) > 0 {
			t.Errorf("%s differs from itself: %s", c.text, listing(result))
		}
		for range 2 * effort() {
			// Neighbours test one keyword, so they differ in small ways.
			for _, other := range []suiteCase{cases[(i+1+random.IntN(20))%len(cases)], cases[random.IntN(len(cases))]} {
				if strings.Contains(c.file, "format") && strings.Contains(other.file, "format") {
					continue // no validator has to check a format, so there is nothing to confirm
				}
				n.checkBothWays(t, c.subject, other.subject, slices.Concat(c.samples, other.samples))
			}
		}
	}
	n.conclude(t, 10)
}

// generator makes small schemas and values over few names and numbers, so that they often meet.
type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) name() string { return pick(g, "a", "b", "c", "x1") }

func (g generator) value(depth int) any {
	switch kind := g.IntN(8); {
	case depth > 0 && kind < 3:
		object := map[string]any{}
		for range g.IntN(4) {
			object[pick(g, g.name(), g.name(), "zz")] = g.value(depth - 1)
		}
		return object
	case depth > 0 && kind < 5:
		items := []any{}
		for range g.IntN(4) {
			items = append(items, g.value(depth-1))
		}
		return items
	}
	return pick[any](g, nil, true, false, -1, 0, 1, 2, 3, 4, 6, 0.5, 1.5, "", "a", "b", "ab", "abc", "1", "x1", "A")
}

func (g generator) schema(depth int) any {
	if g.IntN(12) == 0 {
		return g.IntN(3) > 0
	}
	schema := map[string]any{}
	for range 1 + g.IntN(3) {
		g.addKeyword(schema, depth)
	}
	return schema
}

func (g generator) addKeyword(schema map[string]any, depth int) {
	types := []string{"object", "array", "string", "integer", "number", "boolean", "null"}
	inner := func() any { return g.schema(depth - 1) }
	leaves := map[string]func() any{
		"type": func() any {
			first := g.IntN(len(types) - 1)
			return pick[any](g, types[first], types[first], types[first:first+2])
		},
		"enum": func() any {
			return []any{pick[any](g, "a", "b", 1), pick[any](g, "ab", 2, nil, true), []any{g.value(1)}}[:1+g.IntN(3)]
		},
		"const":             func() any { return g.value(g.IntN(2)) },
		"multipleOf":        func() any { return pick(g, 0.5, 1, 2, 3) },
		"pattern":           func() any { return pick(g, "^a", "b$", "^[a-z]+$", "^[a-c]*$", "\\d", "^.{2}$") },
		"required":          func() any { return slices.Compact([]string{g.name(), g.name()}) },
		"uniqueItems":       func() any { return true },
		"dependentRequired": func() any { return map[string]any{g.name(): []string{g.name()}} },
	}
	for bound := range strings.FieldsSeq("minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains") {
		leaves[bound] = func() any { return g.IntN(4) }
	}
	branches := map[string]func() any{
		"properties":        func() any { return map[string]any{g.name(): inner(), g.name(): inner()} },
		"patternProperties": func() any { return map[string]any{pick(g, "^x", "^[ab]"): inner()} },
		"dependentSchemas":  func() any { return map[string]any{g.name(): inner()} },
		"$ref":              func() any { return pick(g, "#/$defs/one", "#/$defs/two") },
	}
	for list := range strings.FieldsSeq("allOf anyOf oneOf prefixItems") {
		branches[list] = func() any { return []any{inner(), inner(), inner()}[:2+g.IntN(2)] }
	}
	for single := range strings.FieldsSeq("not if then else items contains additionalProperties propertyNames unevaluatedProperties unevaluatedItems") {
		branches[single] = inner
	}
	keywords := leaves
	if depth > 0 && g.IntN(3) > 0 {
		keywords = branches
	}
	keyword := pick(g, slices.Sorted(maps.Keys(keywords))...)
	if keyword = pick(g, keyword, keyword, keyword, "type", "properties"); keywords[keyword] != nil {
		schema[keyword] = keywords[keyword]()
	}
	if keyword == "if" {
		schema[pick(g, "then", "else")] = inner()
	}
}

func (g generator) document() map[string]any {
	root := map[string]any{"$schema": "https://json-schema.org/draft/2020-12/schema", "$defs": map[string]any{
		"one": g.schema(0),
		"two": map[string]any{"properties": map[string]any{"a": g.schema(0), "b": map[string]any{"$ref": "#/$defs/two"}}},
	}}
	for range 2 {
		g.addKeyword(root, 2)
	}
	return root
}

// mutate adds, replaces or drops one keyword, one list item or one property.
func (g generator) mutate(document any) {
	var schemas []map[string]any
	var collect func(value any, isSchema bool)
	collect = func(value any, isSchema bool) {
		object, _ := value.(map[string]any)
		if object != nil && isSchema {
			schemas = append(schemas, object)
		}
		items, _ := value.([]any)
		for _, item := range items {
			collect(item, true)
		}
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if key != "enum" && key != "const" {
				collect(object[key], !isSchema || !slices.Contains(strings.Fields("properties patternProperties $defs dependentSchemas dependentRequired"), key))
			}
		}
	}
	collect(document, true)
	schema := pick(g, schemas...)
	keywords := slices.DeleteFunc(slices.Sorted(maps.Keys(schema)), func(key string) bool { return key == "$schema" || key == "$defs" })
	if len(keywords) == 0 || g.IntN(3) == 0 {
		g.addKeyword(schema, g.IntN(2))
		return
	}
	keyword := pick(g, keywords...)
	switch value := schema[keyword].(type) {
	case []any:
		if keyword == "anyOf" || keyword == "oneOf" {
			delete(schema, keyword)
			schema[pick(g, keyword, keyword, "anyOf", "oneOf")] = pick(g, value[1:], append(value, g.schema(1)), value)
			return
		}
		schema[keyword] = value[len(value)/2:]
	case map[string]any:
		if keyword == "properties" {
			value[g.name()] = g.schema(1)
			return
		}
		delete(schema, keyword)
	default:
		delete(schema, keyword)
	}
}

func TestSoundOnRandomMutations(t *testing.T) {
	t.Parallel()
	g := generator{rand.New(rand.NewPCG(5, 6))}
	var samples []any
	for range 600 {
		samples = append(samples, decode([]byte(encode(g.value(2)))))
	}
	var n tally
	for range 1500 * effort() {
		document := g.document()
		before, mutated := newSubject(document), decode([]byte(encode(document)))
		for range 1 + g.IntN(2) {
			g.mutate(mutated)
		}
		// A definition that applies itself in place has no meaning.
		after := newSubject(mutated)
		if before != nil && after != nil && !strings.Contains(encode(mutated.(map[string]any)["$defs"].(map[string]any)["one"]), "$ref") &&
			strings.Count(encode(mutated.(map[string]any)["$defs"]), "$ref") <= 1 {
			n.checkBothWays(t, before, after, samples)
		}
	}
	n.conclude(t, 5)
}
