package main_test

import (
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

func TestCompileWritesOnlyWhatCompiles(t *testing.T) {
	const manifest = "modelId: Shed-2.0.0"
	folder := testenv.Folder(t, map[string]string{"src/ckModel.yaml": manifest, "src/enums/a.yaml": "enums: [{enumId: Roof}]"})
	compile := func(target string) testenv.Outcome {
		return testenv.Run(t, testenv.Umwelt(t, folder, "compile", "src", "--write", target))
	}
	for target, want := range map[string][2]string{
		"out/new":    {"out/new/ck-shed-2.0.0.json", `"enumId": "Roof-1"`},
		"model.json": {"model.json", `"enumId": "Roof-1"`},
		"model.yml":  {"model.yml", "enumId: Roof\n"},
	} {
		if got := compile(target); got.Exit != 0 || !strings.Contains(testenv.Read(t, folder, want[0]), want[1]) {
			t.Errorf("--write %s: %+v", target, got)
		}
	}
	if got := compile("src/ckModel.yaml"); got.Exit != 2 || testenv.Read(t, folder, "src/ckModel.yaml") != manifest {
		t.Errorf("writing over the manifest: %+v", got)
	}
	before := testenv.Read(t, folder, "model.json")
	testenv.Write(t, folder, map[string]string{"src/enums/a.yaml": "enums:\n- {enumId: Roof, usesFlags: true}"})
	if got := compile("model.json"); got.Exit != 1 || !strings.Contains(got.Stdout, "src/enums/a.yaml:2:18") || testenv.Read(t, folder, "model.json") != before {
		t.Errorf("a source with a fault: %+v", got)
	}
}
