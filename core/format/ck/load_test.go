package ck_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"umwelt/core/change"
	"umwelt/core/format/ck"
)

func TestBadModelsGetAPlacedError(t *testing.T) {
	for text, want := range map[string]string{
		"types: {}":                                    "INVALID_DOCUMENT model:2:1: types must be a list, not an object",
		"types: [T]":                                   "INVALID_DOCUMENT model:2:9: each type must be an object, not a string",
		"types: [{isFinal: true}]":                     "INVALID_DOCUMENT model:2:9: this type has no typeId",
		aType(`isFinal: "true"`):                       "INVALID_DOCUMENT model:2:21: isFinal must be true or false, not a string",
		aType(`description: [a]`):                      "INVALID_DOCUMENT model:2:21: description must be a single value, not a list",
		aType(`visibility: internal`):                  `INVALID_DOCUMENT model:2:21: visibility is "internal", but must be one of Public, Internal`,
		aType(`derivedFromCkTypeId: "${System}/Base"`): "INVALID_DOCUMENT model:2:21: derivedFromCkTypeId is \"${System}/Base\", but must be a compiled reference",
		"types:\n- {typeId: T}\n- {typeId: T-1}":       "INVALID_DOCUMENT model:4:3: duplicate type 'T-1': it is already on line 3",
		aType(`implements: [M/I-1, M-1.0.0/I-1]`):      "INVALID_DOCUMENT model:2:41: duplicate implemented interface 'M/I-1'",
		anInterface(`associations: [{id: M/R, targetCkTypeId: M/T}, {id: M/R, targetCkTypeId: M/T}]`): "INVALID_DOCUMENT model:2:80: duplicate interface association",
		"enums: [{enumId: E, values: [{key: 1.5, name: V}]}]":                                         `INVALID_DOCUMENT model:2:31: key is "1.5", but must be a whole number`,
		"dependencies: [D-1.0.0, D-1.1.0]":                                                            "INVALID_DOCUMENT model:2:25: duplicate dependency on D",
		"dependencies: ['D-[1.0,2.0)']":                                                               "INVALID_VERSION model:2:16",
		"dependencyRanges: [{range: 'D-[2,3)'}]":                                                      "INVALID_RANGE model:2:21",
		"minEngineVersion: soon":                                                                      "INVALID_VERSION model:2:1",
		"ckLanguage: 3":                                                                               "UNKNOWN_FORMAT model:2:1: ckLanguage 3 is not supported",
	} {
		_, err := tryLoad(t, "modelId: M-1.0.0\n"+text)
		wantError(t, err, want)
	}
}

func TestTwoModelsAreNotCompared(t *testing.T) {
	_, err := load(t, "modelId: A-1.0.0").ChangesTo(t.Context(), load(t, "modelId: B-1.0.0"))
	wantError(t, err, "NOT_COMPARABLE model:1:1: this is the model B, but model is the model A")
}

func TestMalformedAcknowledgementsOfACompiledModel(t *testing.T) {
	m := load(t, "modelId: M\ncompatibility: {acknowledge: [{change: a}]}")
	wantLines(t, findingLines(m.MalformedAcknowledgements()), []string{"model:2 130 this acknowledgement has no reason"})
}

// shuffle reorders every list whose order has no meaning.
func shuffle(random *rand.Rand, key string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			shuffle(random, name, value[name])
		}
	case []any:
		if !slices.Contains([]string{"defaultValues", "autoCompleteValues", "targetCkAttributeIds", "fields", "attributePaths", "scripts"}, key) {
			random.Shuffle(len(value), func(i, j int) { value[i], value[j] = value[j], value[i] })
		}
		for _, item := range value {
			shuffle(random, "", item)
		}
	}
}

func wantNoChangeInOtherSpellings(t *testing.T, random *rand.Rand, m *ck.Model) {
	t.Helper()
	var data any
	if err := json.Unmarshal(m.JSON(), &data); err != nil {
		t.Fatal(err)
	}
	shuffle(random, "", data)
	yaml := string(must(m.YAML(t.Context())))
	for _, text := range []string{string(m.JSON()), string(must(json.Marshal(data))), yaml, "\uFEFF# note\r\n" + strings.ReplaceAll(yaml, "\n", "\r\n")} {
		other := load(t, text)
		wantLines(t, append(changeLines(t, m, other), changeLines(t, other, m)...), nil)
	}
}

func TestSpellingAndOrderAreNoChange(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 5))
	for _, c := range ruleCases() {
		before, after := c.sides()
		wantNoChangeInOtherSpellings(t, random, load(t, before))
		wantNoChangeInOtherSpellings(t, random, load(t, after))
	}
	t.Run("real models", func(t *testing.T) {
		for _, twin := range twins(t) {
			wantNoChangeInOtherSpellings(t, random, load(t, twin.published))
		}
	})
}

func FuzzLoad(f *testing.F) {
	for _, c := range ruleCases() {
		before, after := c.sides()
		f.Add(before, after)
	}
	f.Fuzz(func(t *testing.T, oldText, newText string) {
		var models []*ck.Model
		for _, text := range []string{oldText, newText} {
			m, err := tryLoad(t, text)
			if err != nil {
				if failure := change.AsError(err); failure.Location == nil || failure.Code == change.Internal {
					t.Fatalf("an error with no place: %v", err)
				}
				return
			}
			wantLines(t, changeLines(t, m, load(t, string(m.JSON()))), nil)
			models = append(models, m)
		}
		if models[0].ID.Name == models[1].ID.Name {
			there, back := changeLines(t, models[0], models[1]), changeLines(t, models[1], models[0])
			if len(there) != len(back) || strings.Contains(strings.Join(there, "\n"), "major undecided ") {
				t.Fatalf("there: %q\nback: %q", there, back)
			}
		}
	})
}

func FuzzCompile(f *testing.F) {
	names := []string{"ckModel.yaml", "types/a.yaml", "attributes/a.yaml", "records/a.yaml", "interfaces/a.yaml", "associations/a.yaml", "enums/a.yaml", "migrations/migration-meta.yaml"}
	const separator = "\n~~~\n"
	for i, c := range messageCases {
		var texts []string
		for _, name := range names {
			texts = append(texts, c.source[name])
		}
		f.Add(strings.Join(texts, separator), uint8(i))
	}
	catalog := systems(f)
	f.Fuzz(func(t *testing.T, joined string, mode uint8) {
		content := files{}
		for i, text := range strings.SplitN(joined, separator, len(names)) {
			if text != "" {
				content[names[i]] = text
			}
		}
		if _, err := ck.ReadSource(t.Context(), inMemory(content)); err != nil {
			if change.HasCode(err, change.Internal) {
				t.Fatal(err)
			}
			return
		}
		compiled := build(t, inMemory(content), catalog, ck.Mode(mode%2))
		for _, finding := range compiled.Findings {
			if _, inSource := content[finding.Location.File]; !inSource {
				t.Fatalf("%s is not placed in the source: %v", finding.Message, finding.Location)
			}
		}
		if m := compiled.Model; m != nil {
			wantText(t, string(load(t, string(must(m.YAML(t.Context())))).JSON()), string(m.JSON()))
		}
	})
}
