package api

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/format"
	"umwelt/core/version"
)

func TestBadInputIsAnErrorAtItsPlace(t *testing.T) {
	for _, c := range []struct {
		text string
		code change.Code
		want string
	}{
		{"properties:\n  a: {$ref: '#/$defs/gone'}", "BAD_REF", "api/a.yaml:2:7"},
		{"properties:\n  default: {$ref: gone.yaml}", "BAD_REF", "api/a.yaml:2:13"},
		{"$ref: broken.yaml", "SYNTAX_ERROR", "api/broken.yaml:"},
		{"$ref: ../../etc/passwd", "OUTSIDE_ROOT", "api/a.yaml:1:1"},
		{"$ref: /etc/passwd", "OUTSIDE_ROOT", "api/a.yaml:1:1"},
		{"$ref: file:///etc/passwd", "OUTSIDE_ROOT", "api/a.yaml:1:1"},
		{"$ref: https://example.com/a.json", "REMOTE_REF", "--fetch-remote"},
		{"$defs:\n  a: {$ref: '#/$defs/b'}\n  b: {$ref: '#/$defs/a'}", "BAD_REF", "ring"},
		{"$ref: '#'", "BAD_REF", "ring"},
		{"type: string\n$schema: http://json-schema.org/draft-03/schema#", "UNKNOWN_FORMAT", "api/a.yaml:2:1"},
		{"openapi: 4.0.0", "UNKNOWN_FORMAT", "api/a.yaml:1:1"},
		{"openapi: 3.1.0\njsonSchemaDialect: https://example.com/mine", "UNKNOWN_FORMAT", "api/a.yaml:2:1"},
		{"openapi: 3.1.0\npaths: []", "INVALID_DOCUMENT", "api/a.yaml:2:1"},
		{"openapi: 3.1.0\ncomponents: {responses: {unused: {$ref: '#/gone'}}}", "BAD_REF", "api/a.yaml:2:35"},
		{"name: a-package\nscripts: {}", "UNKNOWN_FORMAT", "none of the known formats"},
		{"contract: a\noperations: {b: {paylod: {}}}", "INVALID_DOCUMENT", `"payload"`},
		{"contract: a\noperations: {}\ninvariants: gone.md", "NOT_FOUND", "api/a.yaml:3:1"},
	} {
		source := engine.Source{Name: "api/a.yaml", Files: map[string]string{"api/a.yaml": c.text, "api/broken.yaml": "a: ["}}
		_, err := open(t).Classify(t.Context(), engine.ClassifyRequest{Old: source, New: source})
		if !change.HasCode(err, c.code) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s and %q", c.text, err, c.code, c.want)
		}
	}
}

func TestSloppyDocumentsAreClassified(t *testing.T) {
	sloppy := `openapi: 3.0
paths:
  /a:
    get:
      parameters: [{name: q, in: query, schema: {type: String, required: true, minimum: "1", pattern: "(?<=a)b"}}, {}]
      responses: {200: {content: {application/json: {example: {$ref: not a reference}, schema: {enum: [], items: null}}}}, 404: null}
      security: [{undeclared: []}]
      x-more: {$ref: elsewhere.yaml}
  /b: null
`
	if got := listing(classify(t, engine.ClassifyRequest{Old: text(sloppy), New: text(strings.Replace(sloppy, "items: null", "items: null, title: T", 1))})); !strings.HasPrefix(got, "patch") {
		t.Errorf("got %s", got)
	}
}

func TestRemoteReferencesAreFetchedOnlyOnRequest(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, map[string]string{"/old.json": `{"$ref": "base.json"}`, "/base.json": `{"maximum": 2}`, "/new.json": `{"maximum": 1}`}[r.URL.Path])
	}))
	defer server.Close()
	request := engine.ClassifyRequest{Old: text("$ref: " + server.URL + "/old.json"), New: text("$ref: " + server.URL + "/new.json")}
	if _, err := open(t).Classify(t.Context(), request); !change.HasCode(err, "REMOTE_REF") || requests.Load() > 0 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
	fetching, _ := engine.Open(engine.Options{FetchRemote: true})
	defer fetching.Close()
	if result, err := fetching.Classify(t.Context(), request); err != nil || result.Level != version.Major {
		t.Errorf("got %s, %v", listing(result), err)
	}
}

// chain returns a schema of many definitions, each made from the reference to the next.
func chain(length int, link, last string) engine.Source {
	var out strings.Builder
	out.WriteString(`{"$ref": "#/$defs/0", "$defs": {`)
	for i := range length {
		fmt.Fprintf(&out, `"%d": %s,`, i, strings.ReplaceAll(link, "NEXT", fmt.Sprintf(`{"$ref": "#/$defs/%d"}`, i+1)))
	}
	return text(fmt.Sprintf(`%s "%d": %s}}`, out.String(), length, last))
}

func TestExplosiveInputEndsWithTheRightAnswerOrUndecided(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		length int
		link   string
	}{
		{100_000, `NEXT`},
		{20_000, `{"properties": {"next": NEXT}, "required": ["next"]}`},
		{20_000, `{"allOf": [NEXT], "minimum": 0}`},
		{60, `{"allOf": [NEXT, NEXT]}`},
		{60, `{"anyOf": [NEXT, NEXT]}`},
		{60, `{"type": "object", "required": ["a", "b"], "properties": {"a": NEXT, "b": NEXT}}`},
		{60, `{"not": {"not": {"allOf": [{"anyOf": [NEXT, {"type": "null"}]}, {"anyOf": [NEXT, {"type": "string"}]}]}}}`},
		{60, `{"allOf": [NEXT, NEXT], "unevaluatedProperties": false}`},
	} {
		t.Run(c.link, func(t *testing.T) {
			if got := classify(t, engine.ClassifyRequest{Old: chain(c.length, c.link, `{"maximum": 2}`), New: chain(c.length, c.link, `{"maximum": 1}`)}); got.Level != version.Major {
				t.Errorf("got %.300s", listing(got))
			}
		})
	}
	ring := chain(100_000, `NEXT`, `{"$ref": "#/$defs/0"}`)
	if _, err := open(t).Classify(t.Context(), engine.ClassifyRequest{Old: ring, New: ring}); !change.HasCode(err, "BAD_REF") {
		t.Errorf("a ring: got %v", err)
	}
	got := classify(t, engine.ClassifyRequest{Old: text(`pattern: "^[ab]*a[ab]{40}$"`), New: text(`pattern: "^[ab]*a[ab]{39}[ba]$"`)})
	if listing(got) != "major schema.undecided Schema:#Modified:pattern" {
		t.Errorf("an exponential pattern: got %s", listing(got))
	}
}

func FuzzClassify(f *testing.F) {
	for _, c := range slices.Concat(keywordCases, openAPICases) {
		f.Add(c[0], c[1])
	}
	f.Add(strings.Replace(manifest, "invariants: invariants.md", "", 1), "contract: kiln\noperations: {}")
	e := open(f)
	f.Fuzz(func(t *testing.T, before, after string) {
		result, err := e.Classify(t.Context(), engine.ClassifyRequest{Old: text(before), New: text(after), Direction: format.Both})
		if change.HasCode(err, change.Internal) || before == after && result.Level != version.None {
			t.Fatalf("got %v, %s", err, listing(result))
		}
		if _, err := engine.Encode(result); err != nil {
			t.Fatal(err)
		}
	})
}
