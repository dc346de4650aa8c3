package ck_test

import (
	"path/filepath"
	"strings"
	"testing"

	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/source"
	"umwelt/tests/testenv"
)

type twin struct{ name, source, published, catalog string }

// twins lists the real sources, each with a catalog that holds only its pins.
func twins(t testing.TB) []twin {
	data := testenv.Data(t, "ck")
	var all []twin
	for _, line := range strings.Split(strings.TrimSpace(testenv.Read(t, data, "expected", "twins.tsv")), "\n")[1:] {
		cells := strings.Split(line, "\t")
		pinned := map[string]string{}
		for pin := range strings.FieldsSeq(cells[2]) {
			name, number, _ := strings.Cut(pin, "-")
			pinned[testenv.ModelFile(name, number)] = testenv.Read(t, data, "catalog", testenv.ModelFile(name, number))
		}
		all = append(all, twin{cells[0], filepath.Join(data, "sources", cells[0]), testenv.Read(t, data, "catalog", cells[1]), testenv.Folder(t, pinned)})
	}
	return all
}

func TestRealSourcesCompileToTheirTwins(t *testing.T) {
	all := twins(t)
	if len(all) != 14 {
		t.Fatalf("%d twins, want 14", len(all))
	}
	for _, twin := range all {
		t.Run(twin.name, func(t *testing.T) {
			compiled := build(t, source.Folder(twin.source, document.Limits{}), twin.catalog, ck.ExactPins)
			wantLines(t, findingLines(compiled.Findings), nil)
			if compiled.Model == nil {
				return
			}
			wantText(t, string(compiled.Model.JSON()), twin.published)
			wantText(t, string(load(t, string(must(compiled.Model.YAML(t.Context())))).JSON()), twin.published)
			wantLines(t, changeLines(t, load(t, twin.published), compiled.Model), nil)
		})
	}
}

func TestRealModelsSurviveBeingWritten(t *testing.T) {
	files := must(filepath.Glob(filepath.Join(testenv.Data(t, "ck", "catalog"), "ck-models/v2/*/*/*/ck-*.json")))
	if len(files) != 152 {
		t.Fatalf("%d models, want 152", len(files))
	}
	for _, file := range files {
		published := load(t, testenv.Read(t, file))
		rewritten := load(t, string(must(published.YAML(t.Context()))))
		if changes := changeLines(t, published, rewritten); changes != nil || !must(rewritten.SameContent(t.Context(), published)) {
			t.Errorf("%s differs from itself as YAML: %v", published.ID, changes)
		}
	}
}

func BenchmarkCompileLargestRealSource(b *testing.B) {
	folder := source.Folder(testenv.Data(b, "ck", "sources", "System.StreamData"), document.Limits{})
	for b.Loop() {
		if build(b, folder, testenv.DataPath("ck", "catalog"), ck.ExactPins).Model == nil {
			b.Fatal("it does not compile")
		}
	}
}
