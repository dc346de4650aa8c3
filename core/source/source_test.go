package source_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
	"umwelt/tests/testenv"
)

func TestOtherFilesStayInsideTheRoot(t *testing.T) {
	top := testenv.Folder(t, map[string]string{
		"secret.yaml": "a: 1", "repo/.git/HEAD": "", "repo/api/main.yaml": "a: 1", "repo/shared/part.yaml": "a: 1", "plain/main.yaml": "a: 1",
	})
	for link, target := range map[string]string{"repo/api/out.yaml": "../../secret.yaml", "repo/api/in.yaml": "../shared/part.yaml"} {
		if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		main, other string
		want        change.Code
	}{
		{"repo/api/main.yaml", "../shared/part.yaml", ""},
		{"repo/api/main.yaml", "in.yaml", ""},
		{"repo/api", "../shared/part.yaml", ""},
		{"repo/api/main.yaml", "../../secret.yaml", source.OutsideRoot},
		{"repo/api/main.yaml", "out.yaml", source.OutsideRoot},
		{"repo/api/main.yaml", filepath.Join(top, "secret.yaml"), source.OutsideRoot},
		{"repo/api/main.yaml", "missing.yaml", change.NotFound},
		{"repo/api/main.yaml", "../shared", change.IOFailure},
		{"plain/main.yaml", "../secret.yaml", source.OutsideRoot},
	} {
		main, err := source.Disk(filepath.Join(top, c.main), document.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		other, err := main.Join(c.other)
		if err == nil {
			_, err = other.Parse(t.Context())
		}
		if (err == nil) != (c.want == "") || err != nil && !change.HasCode(err, c.want) {
			t.Errorf("%s from %s: got %v, want %q", c.other, c.main, err, c.want)
		}
	}
}

func TestFilesAreNamedFromThePathThatWasGiven(t *testing.T) {
	t.Chdir(testenv.Folder(t, map[string]string{".git/HEAD": "", "my api/main.yaml": "a: 1"}))
	main, _ := source.Disk("my api/main.yaml", document.Limits{})
	if other, err := main.Join("../parts/größe.yaml"); err != nil || other.Name() != filepath.FromSlash("parts/größe.yaml") {
		t.Errorf("got %s, %v", other.Name(), err)
	}
}

func TestAnEndlessFileStopsAtTheLimit(t *testing.T) {
	endless, err := source.Disk("/dev/zero", document.Limits{MaxFileBytes: 1 << 16})
	if err == nil {
		_, err = endless.Parse(t.Context())
	}
	if !change.HasCode(err, change.LimitExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestMemory(t *testing.T) {
	folder, err := source.Memory(map[string]string{"./a.yaml": "", `types\b.yaml`: "", "types/c.yaml": ""}, document.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	if names, err := folder.List(t.Context()); err != nil || !slices.Equal(names, []string{"a.yaml", "types/"}) {
		t.Errorf("got %v, %v", names, err)
	}
	if _, err := source.Memory(map[string]string{"../a.yaml": ""}, document.Limits{}); !change.HasCode(err, source.OutsideRoot) {
		t.Errorf("got %v", err)
	}
}
