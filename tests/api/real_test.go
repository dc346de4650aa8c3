package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"umwelt/core/document"
	"umwelt/core/engine"
	"umwelt/core/version"
	"umwelt/tests/testenv"
)

// eachPair visits the folders that hold an old.* and a new.* file.
func eachPair(t *testing.T, kind string, visit func(t *testing.T, folder string, before, after engine.Source)) {
	folders, err := os.ReadDir(testenv.Data(t, "api", kind))
	if err != nil || len(folders) == 0 {
		t.Fatal("no pairs:", err)
	}
	for _, entry := range folders {
		folder := testenv.Data(t, "api", kind, entry.Name())
		file := func(name string) engine.Source {
			matches, _ := filepath.Glob(filepath.Join(folder, name+".*"))
			return engine.Source{Path: matches[0]}
		}
		t.Run(entry.Name(), func(t *testing.T) { visit(t, folder, file("old"), file("new")) })
	}
}

func TestTrickyCasesGetTheirLevel(t *testing.T) {
	eachPair(t, "cases", func(t *testing.T, folder string, before, after engine.Source) {
		var want struct{ Format, Level, Why string }
		if err := json.Unmarshal([]byte(testenv.Read(t, folder, "case.json")), &want); err != nil {
			t.Fatal(err)
		}
		if got := classify(t, engine.ClassifyRequest{Old: before, New: after}); got.Level.String() != want.Level || string(got.Format) != want.Format {
			t.Errorf("want %+v, got %s: %s", want, got.Format, listing(got))
		}
	})
}

// converted returns a JSON file as YAML, and a YAML file as JSON.
func converted(t *testing.T, path string) engine.Source {
	content := []byte(testenv.Read(t, path))
	if filepath.Ext(path) != ".json" {
		doc, err := document.Parse(context.Background(), path, content, document.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		return text(encode(decode(doc.Root().AppendJSON(nil)))) // with its keys sorted
	}
	var value any
	err := json.Unmarshal(content, &value)
	if err == nil {
		content, err = yaml.Dump(value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text(string(content))
}

func TestRealPairs(t *testing.T) {
	t.Parallel()
	// Each of these was read in the two files.
	known := map[string][]string{
		"compose-schema": {"major schema.input-narrowed Schema:service.container_name#Modified:pattern"},
		"github":         {"major schema.property-removed Property:app-permissions.team_discussions#Removed"},
		"kubernetes":     {"major schema.output-widened Property:io.k8s.api.networking.v1.NetworkPolicySpec.podSelector#Modified:required"},
		"museum":         {"major openapi.status-removed Response:POST /tickets 200#Removed", "major schema.property-removed Property:BuyMuseumTicketsRequest.phone#Removed"},
		"openai-2024":    {`major schema.enum-value-removed EnumValue:VectorStoreFileObject.last_error.code="parsing_error"#Removed`},
		"stripe":         {`major schema.enum-value-removed EnumValue:dispute.status="charge_refunded"#Removed`},
	}
	eachPair(t, "pairs", func(t *testing.T, folder string, before, after engine.Source) {
		result := classify(t, engine.ClassifyRequest{Old: before, New: after})
		all := listing(result)
		for _, want := range known[filepath.Base(folder)] {
			if !strings.Contains(all, want) {
				t.Errorf("missing: %s", want)
			}
		}
		if strings.Contains(all, "schema.undecided") {
			t.Error("something is undecided")
		}
		for _, file := range []engine.Source{before, after} {
			if same := classify(t, engine.ClassifyRequest{Old: file, New: file}); same.Level != version.None {
				t.Errorf("%s against itself: %.500s", file.Path, listing(same))
			}
		}
		other := converted(t, after.Path)
		if same := classify(t, engine.ClassifyRequest{Old: after, New: other}); same.Level != version.None {
			t.Errorf("converted: %.500s", listing(same))
		}
		if again := listing(classify(t, engine.ClassifyRequest{Old: before, New: other})); again != all {
			t.Errorf("the keys changed with the layout: %s", firstDifference(all, again))
		}
	})
}

func firstDifference(a, b string) string {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("%.300s\nagainst %.300s", a[max(i-150, 0):], b[max(i-150, 0):])
}

// The validator reads these witnesses against the schemas as they are written.
func TestWitnessesHoldInTheOriginalDialect(t *testing.T) {
	checked := 0
	check := func(t *testing.T, _ string, before, after engine.Source) {
		result := classify(t, engine.ClassifyRequest{Old: before, New: after})
		documents := [2]any{asJSONSchema(t, before.Path), asJSONSchema(t, after.Path)}
		for _, c := range result.Changes {
			if c.Witness == nil {
				continue
			}
			pointer, sender, ok := schemaPointer(c.Witness.Context, documents[0])
			validators := [2]*jsonschema.Schema{compile(documents[0], pointer, true), compile(documents[1], pointer, true)}
			if !ok || validators[0] == nil || validators[1] == nil || strings.Contains(c.Message, "read-only") {
				continue
			}
			checked++
			if value := decode(c.Witness.Value); validators[sender].Validate(value) != nil || validators[1-sender].Validate(value) == nil {
				t.Errorf("%.300s is no witness for %s: %v", c.Witness.Value, c.Key, validators[sender].Validate(value))
			}
		}
	}
	eachPair(t, "cases", check)
	eachPair(t, "pairs", func(t *testing.T, folder string, before, after engine.Source) {
		if !slices.Contains([]string{"github", "kubernetes", "stripe"}, filepath.Base(folder)) { // too large to load once for each witness
			check(t, folder, before, after)
		}
	})
	if checked < 25 {
		t.Errorf("only %d witnesses were checked", checked)
	}
}

// asJSONSchema reads a file, and spells OpenAPI 3.0's nullable as a type.
func asJSONSchema(t *testing.T, path string) any {
	doc, err := document.Parse(context.Background(), path, []byte(testenv.Read(t, path)), document.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	value := decode(doc.Root().AppendJSON(nil))
	walk(value, func(object map[string]any) {
		if name, typed := object["type"].(string); typed && object["nullable"] == true {
			object["type"] = []any{name, "null"}
			if values, listed := object["enum"].([]any); listed && !slices.Contains(values, nil) {
				object["enum"] = append(values, nil)
			}
		}
	})
	return value
}

// schemaPointer finds the schema that a witness's context names, and the side that sends the value.
func schemaPointer(context string, description any) (pointer string, sender int, ok bool) {
	words := strings.Fields(context)
	if len(words) < 6 || !strings.HasPrefix(words[len(words)-1], "/") || strings.Contains(context, "callback") {
		return "", 0, context == ""
	}
	pointer = "/paths/" + url.PathEscape(document.EscapeToken(words[len(words)-1])) + "/" + strings.ToLower(words[len(words)-2])
	_, isSwagger := description.(map[string]any)["swagger"]
	switch {
	case words[2] == "request" && isSwagger:
		return pointer + "/parameters/0/schema", 0, true
	case words[2] == "request":
		return pointer + "/requestBody/content/application~1json/schema", 0, true
	case isSwagger:
		return pointer + "/responses/" + words[2] + "/schema", 1, true
	}
	return pointer + "/responses/" + words[2] + "/content/application~1json/schema", 1, words[3] == "response"
}
