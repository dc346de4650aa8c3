// Package testenv finds what tests and benchmarks need from outside their own
// package, and skips a test, with the remedy, where that is missing.
package testenv

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Root returns a path below the top of the checkout.
func Root(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, elements...)...)
}

// DataPath returns a path in the real test data, which may be absent.
func DataPath(elements ...string) string {
	return Root(append([]string{"..", "shared", "data"}, elements...)...)
}

// Data returns a path in the real test data, or skips the test.
func Data(t testing.TB, elements ...string) string {
	t.Helper()
	path := DataPath(elements...)
	if _, err := os.Stat(path); err != nil {
		t.Skip("needs the real test data: put the folder shared/ beside this checkout")
	}
	return path
}

// Program returns the path of a program, or skips the test with the remedy.
func Program(t testing.TB, name, remedy string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("needs %s: %s", name, remedy)
	}
	return path
}

// build runs build.sh, unless build.sh is what started the tests.
var build = sync.OnceValues(func() ([]byte, error) {
	if os.Getenv("UMWELT_BUILT") != "" {
		return nil, nil
	}
	// Packages are tested side by side. Any file that the go command does not lock will do.
	lock := flock.New(Root("include", "umwelt.h"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	return exec.Command(Root("build.sh")).CombinedOutput()
})

// Built returns a path in dist/, after making sure that it is up to date.
func Built(t testing.TB, elements ...string) string {
	t.Helper()
	if output, err := build(); err != nil {
		t.Fatalf("build.sh: %v\n%s", err, output)
	}
	path := Root(append([]string{"dist"}, elements...)...)
	if _, err := os.Stat(path); err != nil { // this also tells go test's cache about the file
		t.Fatal(err)
	}
	return path
}

// Outcome is how a program ended.
type Outcome struct {
	Stdout, Stderr string
	Exit           int
}

// Run runs a program to its end.
func Run(t testing.TB, command *exec.Cmd) Outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatalf("%s: %v", command, err)
	}
	return Outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Must runs a program that has to succeed, and returns its standard output.
func Must(t testing.TB, command *exec.Cmd) string {
	t.Helper()
	outcome := Run(t, command)
	if outcome.Exit != 0 {
		t.Fatalf("%s exited with %d:\n%s%s", command, outcome.Exit, outcome.Stdout, outcome.Stderr)
	}
	return outcome.Stdout
}

// Umwelt returns the built command line, ready to run in a folder.
func Umwelt(t testing.TB, folder string, arguments ...string) *exec.Cmd {
	t.Helper()
	command := exec.Command(Built(t, "bin", "umwelt"), arguments...)
	command.Dir, command.Env = folder, append(os.Environ(), "UMWELT_CATALOGS=")
	return command
}

// Folder writes files into a new temporary folder, and returns its path.
func Folder(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	Write(t, folder, files)
	return folder
}

// Write writes files, by relative path, into a folder.
func Write(t testing.TB, folder string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

// Read returns a file's text.
func Read(t testing.TB, elements ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elements...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Git runs git in a folder, apart from the user's own settings.
func Git(t testing.TB, folder string, arguments ...string) string {
	t.Helper()
	command := exec.Command(Program(t, "git", "install it from your system's packages"), arguments...)
	command.Dir = folder
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	return strings.TrimSpace(Must(t, command))
}

// Commit writes files into a folder and commits them, creating the repository if need be.
func Commit(t testing.TB, folder string, files map[string]string, tags ...string) {
	t.Helper()
	Write(t, folder, files)
	Git(t, folder, "init", "-q", "-b", "main")
	Git(t, folder, "add", "-A")
	Git(t, folder, "commit", "-q", "--allow-empty", "-m", "commit")
	for _, tag := range tags {
		Git(t, folder, "tag", tag)
	}
}
