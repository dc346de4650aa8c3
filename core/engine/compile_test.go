package engine_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/tests/testenv"
)

// shedSource is a source model with one attribute, which a type assigns.
func shedSource(id, dependency, valueType string) map[string]string {
	return map[string]string{
		"ckModel.yaml":      "modelId: " + id + "\ndependencies: ['" + dependency + "']",
		"attributes/a.yaml": "attributes:\n- id: Width\n  valueType: " + valueType,
		"types/a.yaml":      "types:\n- typeId: Shed\n  derivedFromCkTypeId: ${System}/Entity\n  attributes:\n  - {id: '${this}/Width', name: Width}",
	}
}

func gardenEngine(t *testing.T, more ...string) *engine.Engine {
	e, err := engine.Open(engine.Options{Catalogs: append(more, testenv.Root("docs", "examples", "garden"))})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

func compileShed(t *testing.T, e *engine.Engine, id string, retain *bool) string {
	result, err := e.Compile(t.Context(), engine.CompileRequest{Source: engine.Source{Files: shedSource(id, "System-[1.0,2.0)", "Int")}, RangeRetention: retain})
	if err != nil || !result.Passed {
		t.Fatal(err, result.Findings)
	}
	return string(result.Model)
}

func TestCompileFollowsTheBaselineUnlessAsked(t *testing.T) {
	exact, retaining := compileShed(t, gardenEngine(t), "Shed-1.0.0", nil), compileShed(t, gardenEngine(t), "Shed-1.0.0", new(true))
	published := gardenEngine(t, testenv.Folder(t, map[string]string{testenv.ModelFile("Shed", "1.0.0"): retaining}))
	var got []bool
	for _, model := range []string{exact, retaining, compileShed(t, published, "Shed-1.1.0", nil), compileShed(t, published, "Shed-1.1.0", new(false))} {
		got = append(got, strings.Contains(model, "dependencyRanges"))
	}
	if fmt.Sprint(got) != "[false true true false]" {
		t.Errorf("range-retaining: %v", got)
	}
}

func TestClassifyTakesSourceModels(t *testing.T) {
	e := gardenEngine(t)
	files := func(id, dependency, valueType string) engine.Source {
		return engine.Source{Files: shedSource(id, dependency, valueType)}
	}
	const wide = "System-[1.0,2.0)"
	old, retyped := files("Shed-1.0.0", wide, "Int"), files("Shed-1.1.0", wide, "Double")
	repository := t.TempDir()
	testenv.Commit(t, repository, old.Files, "v1")
	testenv.Write(t, repository, retyped.Files)
	retaining := engine.Source{Text: new(compileShed(t, e, "Shed-1.0.0", new(true)))}
	const major = "major Attribute:Width-1#Modified:valueType a.yaml:3"
	for name, c := range map[string]struct {
		old, new  engine.Source
		noCatalog bool
		want      string
	}{
		"files":                          {old, retyped, false, major},
		"git folder and manifest path":   {engine.Source{Git: &engine.GitSource{Repo: repository, Rev: "v1", Path: "."}}, engine.Source{Path: filepath.Join(repository, "ckModel.yaml")}, false, major},
		"git manifest and folder":        {engine.Source{Git: &engine.GitSource{Repo: repository, Rev: "v1", Path: "ckModel.yaml"}}, engine.Source{Path: repository}, false, major},
		"as the old side does":           {retaining, old, false, "none"},
		"as the new side does":           {old, retaining, false, "none"},
		"another resolved version":       {files("Shed-1.0.0", "System-[1.0]", "Int"), old, false, "minor Dependency:System#Modified:version ckModel.yaml:2"},
		"no catalog, the same ranges":    {old, retyped, true, major},
		"no catalog, no change":          {old, files("Shed-2.0.0", "System-[1.0.0,2.0.0)", "Int"), true, "none"},
		"no catalog, other ranges":       {old, files("Shed-1.0.0", "System-[1.1,2.0)", "Int"), true, "NO_CATALOG ckModel.yaml:2"},
		"no catalog, one side compiled":  {retaining, old, true, "NO_CATALOG ckModel.yaml:2"},
		"a source that does not compile": {old, files("Shed-1.0.0", wide, "Text"), true, "COMPILE_FAILED a.yaml:3"},
		"a range that nothing meets":     {old, files("Shed-1.0.0", "System-[7.0,8.0)", "Int"), false, "COMPILE_FAILED ckModel.yaml:2"},
		"two models":                     {old, files("Hut-1.0.0", wide, "Int"), true, "NOT_COMPARABLE ckModel.yaml:1"},
	} {
		request := engine.ClassifyRequest{Old: c.old, New: c.new}
		if c.noCatalog {
			request.Catalogs = []string{}
		}
		result, err := e.Classify(t.Context(), request)
		got := result.Level.String()
		for _, found := range result.Changes {
			got += fmt.Sprintf(" %s %s:%d", found.Key, filepath.Base(found.New.File), found.New.Line)
		}
		if err != nil {
			failure := change.AsError(err)
			got = fmt.Sprintf("%s %s:%d", failure.Code, filepath.Base(failure.Location.File), failure.Location.Line)
		}
		if got != c.want {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
}

func TestResolveTakesSourceModels(t *testing.T) {
	folder := testenv.Folder(t, shedSource("Shed-1.0.0", "Garden-[2.0,3.0)", "Int"))
	for _, path := range []string{folder, filepath.Join(folder, "ckModel.yaml")} {
		result, err := gardenEngine(t).Resolve(t.Context(), engine.ResolveRequest{Source: &engine.Source{Path: path}})
		if got := fmt.Sprint(result.Context, " ", result.Versions); err != nil || got != "compile map[Garden:2.0.0 System:1.1.0]" {
			t.Errorf("got %s, %v", got, err)
		}
	}
}
