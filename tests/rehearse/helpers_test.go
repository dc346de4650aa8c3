// Package rehearse tests blueprints, the cascade and the audit as their users meet them.
package rehearse

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"umwelt/core/engine"
	"umwelt/tests/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, catalogs ...string) *engine.Engine {
	e := must(engine.Open(engine.Options{Catalogs: catalogs}))
	t.Cleanup(e.Close)
	return e
}

func umwelt(t *testing.T, folder string, arguments ...string) testenv.Outcome {
	t.Helper()
	return testenv.Run(t, testenv.Umwelt(t, folder, arguments...))
}

func equal(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func copyOf(t *testing.T, folder string) string {
	target := t.TempDir()
	if err := os.CopyFS(target, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	return target
}

func edit(t *testing.T, folder, file, old, replacement string) {
	t.Helper()
	text := testenv.Read(t, folder, file)
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %q", file, old)
	}
	testenv.Write(t, folder, map[string]string{file: strings.Replace(text, old, replacement, 1)})
}

// snapshot lists every file and folder with its size and time.
func snapshot(folder string) (lines []string) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		info := must(entry.Info())
		lines = append(lines, fmt.Sprint(path, info.Size(), info.ModTime()))
		return nil
	})
	return lines
}

// blueprint returns the file and the text of a published blueprint.
func blueprint(id, rest string) map[string]string {
	name, number, _ := strings.Cut(id, "-")
	return map[string]string{fmt.Sprintf("blueprints/v1/%s/%s/%s/%s/blueprint.yaml", strings.ToLower(name[:1]), name, number[:1], id): "blueprintId: " + id + "\n" + rest}
}

type expectations struct {
	Services        map[string]string
	ConflictingPins []string
	Blueprints      []struct {
		ID          string
		FreshTenant struct {
			OK     bool
			Tenant map[string]string
		}
		Seed struct{ DifferentRange []struct{ SeedLags bool } }
	}
}

func realCatalog(t *testing.T) (folder string, expected expectations) {
	if err := json.Unmarshal([]byte(testenv.Read(t, testenv.Data(t, "ck", "expected", "resolve.json"))), &expected); err != nil {
		t.Fatal(err)
	}
	return testenv.Data(t, "ck", "catalog"), expected
}
