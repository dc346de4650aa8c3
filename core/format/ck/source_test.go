package ck_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/source"
	"umwelt/tests/testenv"
)

func TestMisplacedFilesAreNamed(t *testing.T) {
	const enum = "enums: [{enumId: E}]"
	skipped := ":1 warning MISPLACED_SOURCE this file is compiled, but octo-ckc would skip it: it reads only enums/*.yaml"
	ignored := ":1 warning MISPLACED_SOURCE this file is no part of the model: only enums/*.yaml is read"
	for name, want := range map[string]string{
		"enums/ü b.yaml":    "",
		"enums/a.yml":       skipped,
		"enums/a.YAML":      skipped,
		"enums/more/a.yaml": ignored,
		"Enums/a.yaml":      ignored,
		"enums.yaml":        ignored,
		"types/a.yaml":      ":1 warning 110 these enums are ignored in types/; move them to enums/",
	} {
		content := files{"ckModel.yml": "modelId: M-1.0.0", name: "\uFEFF" + enum + " # comment\r\n", "enums/._a.yaml": "\x00", "enums/notes.md": "{"}
		compiled := build(t, inMemory(content), t.TempDir(), ck.ExactPins)
		if isRead := compact(compiled.Model, "/enums") != "[]"; isRead != (want == "" || want == skipped) {
			t.Errorf("%s: read is %t", name, isRead)
		}
		if want != "" {
			want = name + want
		}
		wantLines(t, findingLines(compiled.Findings), split(want))
	}
}

func TestLinkedSubfolderIsNotSkippedSilently(t *testing.T) {
	folder := testenv.Folder(t, files{"ckModel.yaml": "modelId: M", "enums/README": "", "shared/a.yaml": "enums: [{enumId: E}]"})
	if err := os.Symlink("../shared", filepath.Join(folder, "enums", "more")); err != nil {
		t.Fatal(err)
	}
	wantLines(t, findingLines(build(t, source.Folder(folder, document.Limits{}), t.TempDir(), ck.ExactPins).Findings),
		[]string{filepath.Join(folder, "enums", "more") + ":1 MISPLACED_SOURCE a linked subfolder is not read; move its files into enums/"})
}

func TestMigrations(t *testing.T) {
	content := files{
		"ckModel.yaml":                   "modelId: M-2.0.0",
		"migrations/migration-meta.yaml": "ckModelId: Stale-1.0.0\nmigrations:\n- {fromVersion: 1.10, toVersion: 2.0, scriptPath: ./a.yaml}",
		"migrations/a.yaml":              "{sourceVersion: 1.10, targetVersion: 2.0, steps: [{stepId: s, action: Update, novel: 1, data: {A: null, B: false}}]}",
	}
	m := build(t, inMemory(content), t.TempDir(), ck.ExactPins).Model
	const script = `{"sourceVersion":"1.10","targetVersion":"2.0","steps":[{"stepId":"s","action":"Update","data":{"A":null,"B":false},"continueOnError":false,"novel":1}]}`
	wantText(t, compact(m, "/migrations/scripts/0"), script)
	wantText(t, compact(load(t, string(must(m.YAML(t.Context())))), "/migrations/scripts/0"), script)
	wantText(t, fmt.Sprint(m.MigrationTargets(), must(ck.ReadSource(t.Context(), inMemory(content))).MigrationTargets()), "[2.0.0] [2.0.0]")
}

func TestWhatIsNoSourceModel(t *testing.T) {
	for _, c := range []struct {
		source source.Source
		want   string
	}{
		{inMemory(files{"types/a.yaml": "types: []"}), "NOT_FOUND . has no ckModel.yaml"},
		{inMemory(files{"ckModel.yaml": "description: x"}), "INVALID_DOCUMENT ckModel.yaml:1:1: the file needs a modelId"},
		{inMemory(files{"ckModel.yaml": "modelId: M-1.0.0-rc1"}), "INVALID_VERSION ckModel.yaml:1:1"},
		{inMemory(files{"ckModel.yaml": "modelId: M\nckLanguage: 3"}), "UNKNOWN_FORMAT ckModel.yaml:2:1: ckLanguage 3 is not supported"},
		{source.Text("ckModel.yaml", manifest, document.Limits{}), "UNKNOWN_FORMAT ckModel.yaml:1:1: a source model is a folder"},
	} {
		_, err := ck.ReadSource(t.Context(), c.source)
		wantError(t, err, c.want)
	}
}
