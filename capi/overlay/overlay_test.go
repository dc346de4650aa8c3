package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

func goroot(t *testing.T) string {
	return strings.TrimSpace(testenv.Must(t, exec.Command("go", "env", "GOROOT")))
}

func TestARuntimeThatNoLongerMatchesIsRefusedWithTheReason(t *testing.T) {
	for _, broken := range edits {
		files := map[string]string{}
		for _, e := range edits {
			files["src/runtime/"+e.file] = strings.Replace(testenv.Read(t, goroot(t), "src", "runtime", e.file), broken.old, "", 1)
		}
		err := write(testenv.Folder(t, files), t.TempDir())
		if err == nil || !strings.Contains(err.Error(), broken.purpose) || !strings.Contains(err.Error(), broken.file) {
			t.Errorf("%s: got %v", broken.purpose, err)
		}
	}
}

// That is where Go keeps a toolchain that it downloaded for the version in go.mod.
func TestAToolchainInTheModuleCacheBuildsAGuardedLibrary(t *testing.T) {
	cache, dist := t.TempDir(), t.TempDir()
	modules := strings.TrimSpace(testenv.Must(t, exec.Command("go", "env", "GOMODCACHE")))
	entries, err := os.ReadDir(modules)
	for _, entry := range entries {
		err = errors.Join(err, os.Symlink(filepath.Join(modules, entry.Name()), filepath.Join(cache, entry.Name())))
	}
	toolchain := filepath.Join(cache, "toolchain")
	if err := errors.Join(err, os.Symlink(goroot(t), toolchain)); err != nil {
		t.Fatal(err)
	}
	build := exec.Command(testenv.Root("build.sh"), "library")
	build.Env = append(os.Environ(), "GOMODCACHE="+cache, "GOROOT="+toolchain, "UMWELT_DIST="+dist)
	testenv.Must(t, build)
	// The library opens an engine only if the overlay took effect.
	testenv.Must(t, exec.Command("go", "run", "umwelt/tests/loader", filepath.Join(dist, "lib", "libumwelt.so"), "{}"))
}
