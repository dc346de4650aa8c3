package source_test

import (
	"os"
	"path/filepath"
	"testing"

	"umwelt/core/document"
	"umwelt/core/source"
	"umwelt/tests/testenv"
)

func TestWriteFollowsLinksOnlyInsideItsRoot(t *testing.T) {
	folder := testenv.Folder(t, map[string]string{"root/real": "old", "outside/file": "old"})
	for link, target := range map[string]string{"inner": "real", "outer": "../outside/file", "away": "../outside"} {
		if err := os.Symlink(target, filepath.Join(folder, "root", link)); err != nil {
			t.Fatal(err)
		}
	}
	for path, allowed := range map[string]bool{"inner": true, "new/deep/file": true, "outer": false, "away/file": false, "away/new": false} {
		file, _ := source.Folder(filepath.Join(folder, "root"), document.Limits{}).Join(path)
		if err := file.Write([]byte(path)); (err == nil) != allowed {
			t.Errorf("%s: %v", path, err)
		}
	}
	left, _ := filepath.Glob(filepath.Join(folder, "outside", "*"))
	if testenv.Read(t, folder, "root/real") != "inner" || testenv.Read(t, folder, "outside/file") != "old" || len(left) != 1 {
		t.Errorf("a write went astray; outside is %v", left)
	}
}
