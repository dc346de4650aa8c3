package hosts

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"umwelt/tests/testenv"
)

// Variant builds the library with one of capi's build tags, "faults" or "unguarded".
func Variant(t testing.TB, tag string) string {
	t.Helper()
	folder := testenv.Built(t, "obj") + "/" + tag
	if err := alone(tag, "env", "GOFLAGS=-buildvcs=false -tags="+tag, "UMWELT_DIST="+folder, testenv.Root("build.sh"), "library"); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(folder, "lib", "libumwelt.so")
}

// OtherABI builds a library of ABI version 2, whose other functions end the process.
func OtherABI(t testing.TB) string {
	t.Helper()
	folder := testenv.Folder(t, map[string]string{"other.c": `#include <stdlib.h>
unsigned umwelt_abi_version(void) { return 2; }
#define FATAL(name) void name(void) { _Exit(99); }
FATAL(umwelt_open) FATAL(umwelt_close) FATAL(umwelt_classify) FATAL(umwelt_resolve) FATAL(umwelt_call) FATAL(umwelt_buffer_free)
`})
	library := filepath.Join(folder, "libumwelt.so")
	testenv.Must(t, exec.Command("cc", "-shared", "-fPIC", "-o", library, filepath.Join(folder, "other.c")))
	return library
}

// Pair returns a repository that holds old.json and new.json, a major change apart.
func Pair(t testing.TB) string {
	t.Helper()
	folder, garden := t.TempDir(), testenv.Root("docs", "examples", "garden")
	testenv.Commit(t, folder, map[string]string{
		"old.json": testenv.Read(t, garden, testenv.ModelFile("Garden", "1.1.0")),
		"new.json": testenv.Read(t, garden, testenv.ModelFile("Garden", "2.0.0")),
	})
	return folder
}

// StuckGit returns a PATH setting under which a call with a git source runs
// until it is cancelled. Such a call first creates the file "started" in its repo.
func StuckGit(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "git"), []byte("#!/bin/sh\n: >started\nexec sleep 120\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return "PATH=" + folder + string(os.PathListSeparator) + os.Getenv("PATH")
}

// SoakArguments are the seconds that a soak lasts, and the URL of a catalog that has Meter-1.0.0.
func SoakArguments(t testing.TB) []string {
	server := httptest.NewServer(http.FileServer(http.Dir(testenv.Root("docs", "examples", "gate", "catalog"))))
	t.Cleanup(server.Close)
	return []string{fmt.Sprint(soakTime(t).Seconds()), server.URL}
}

// soakTime is how long a soak lasts: UMWELT_SOAK, such as 100s, or else a few seconds.
func soakTime(t testing.TB) time.Duration {
	t.Helper()
	length, err := time.ParseDuration(cmp.Or(os.Getenv("UMWELT_SOAK"), "3s"))
	if err != nil {
		t.Fatal("UMWELT_SOAK:", err)
	}
	return length
}

// In returns a host's command, to be run in a repository from [Pair] with more settings.
func (h Host) In(t testing.TB, settings []string, arguments ...string) *exec.Cmd {
	t.Helper()
	command := h.Command(Within(t, soakTime(t)+2*time.Minute), arguments...)
	command.Dir, command.Env = Pair(t), append(command.Env, settings...)
	return command
}

// StaysFlat runs a program that prints its resident bytes before and after 200,000 calls.
func StaysFlat(t testing.TB, command *exec.Cmd) {
	t.Helper()
	const noise = 12 << 20 // losing even the answers of hello would add 25 MB
	var before, after int
	if _, err := fmt.Sscan(testenv.Must(t, command), &before, &after); err != nil || before == 0 || after-before > noise {
		t.Errorf("resident memory went from %d to %d bytes (%v)", before, after, err)
	}
	t.Logf("resident memory went from %d to %d MB", before>>20, after>>20)
}

// RefusesBadLibraries checks what a binding says about a library that is missing or of another ABI.
func (h Host) RefusesBadLibraries(t *testing.T, arguments ...string) {
	t.Helper()
	for library, want := range map[string][]string{
		OtherABI(t):                 {"ABI_MISMATCH", "has ABI version 2, but this binding needs 1"},
		t.TempDir() + "/missing.so": {"LIBRARY_UNAVAILABLE", "missing.so"},
	} {
		got := testenv.Run(t, h.In(t, []string{"UMWELT_LIBRARY=" + library}, arguments...))
		if got.Exit != 1 || !strings.Contains(got.Stderr, want[0]) || !strings.Contains(got.Stderr, want[1]) {
			t.Errorf("want %q, got %+v", want, got)
		}
	}
}
