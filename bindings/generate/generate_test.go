package main

import (
	"maps"
	"os"
	"slices"
	"testing"

	"umwelt/tests/testenv"
)

func TestNothingGeneratedIsStale(t *testing.T) {
	differing, err := outdated(testenv.Root())
	if err != nil {
		t.Fatal(err)
	}
	if len(differing) > 0 {
		t.Errorf("run ./build.sh generate; these are stale: %v", slices.Sorted(maps.Keys(differing)))
	}
}

func TestUpdateRepairsEditsAndRemovesOnlyWhatItOnceWrote(t *testing.T) {
	root := testenv.Folder(t, map[string]string{
		"docs/api.md":                   "By hand.\n" + referenceMark + "<<<<<<< a conflict\n",
		"docs/errors.md":                "edited",
		"docs/schemas/gone.result.json": `{"$comment": "` + notice + `"}`,
		"docs/rules/notes.md":           "By hand.",
	})
	if err := os.CopyFS(root+"/core", os.DirFS(testenv.Root("core"))); err != nil {
		t.Fatal(err)
	}
	if err := update(root); err != nil {
		t.Fatal(err)
	}
	if differing, err := outdated(root); err != nil || len(differing) > 0 {
		t.Errorf("still stale: %v, %v", slices.Collect(maps.Keys(differing)), err)
	}
	if _, err := os.Stat(root + "/docs/schemas/gone.result.json"); err == nil {
		t.Error("the schema of a removed operation is still there")
	}
	if testenv.Read(t, root, "docs/errors.md") == "edited" || testenv.Read(t, root, "docs/rules/notes.md") != "By hand." || testenv.Read(t, root, "docs/api.md")[:9] != "By hand.\n" {
		t.Error("generated text was kept, or hand-written text was lost")
	}
}
