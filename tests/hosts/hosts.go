// Package hosts prepares the programs that load the library, for tests and benchmarks.
package hosts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"umwelt/tests/testenv"
)

// Missing is the error for a tool that is not installed. It says how to get it.
type Missing string

func (m Missing) Error() string { return string(m) }

// Host is the start of a command line that runs a program.
type Host []string

// Command returns the program, set to load the library in dist/.
func (h Host) Command(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, h[0], slices.Concat(h[1:], arguments)...)
	command.Env = append(Environment(), "UMWELT_LIBRARY="+testenv.Root("dist", "lib", "libumwelt.so"))
	command.WaitDelay = time.Second
	return command
}

// Environment is this process's, with the .NET SDK kept quiet and off the network.
func Environment() []string {
	return append(os.Environ(), "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1",
		"DOTNET_GENERATE_ASPNET_CERTIFICATE=false", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1")
}

// Need returns a host, or skips the test if a tool for it is missing.
func Need(t testing.TB, prepare func() (Host, error)) Host {
	t.Helper()
	testenv.Built(t, "lib")
	host, err := prepare()
	if missing, is := errors.AsType[Missing](err); is {
		t.Skip(missing)
	} else if err != nil {
		t.Fatal(err)
	}
	return host
}

// Within returns a context that turns a hang into a failure.
func Within(t testing.TB, limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return ctx
}

// Dotnet builds the program in tests/dotnet.
func Dotnet() (Host, error) {
	dotnet, err := exec.LookPath("dotnet")
	if err != nil {
		return nil, Missing("needs dotnet: install the .NET 10 SDK")
	}
	folder := testenv.Root("dist", "obj", "dotnet")
	return Host{dotnet, filepath.Join(folder, "bin", "Tests", "release", "Tests.dll")}, alone("dotnet",
		dotnet, "build", testenv.Root("tests", "dotnet"), "-c", "Release", "-v", "quiet", "--disable-build-servers", "--artifacts-path", folder)
}

// Node installs what the binding depends on. The first argument of its commands is a script.
func Node() (Host, error) {
	node, nodeErr := exec.LookPath("node")
	npm, npmErr := exec.LookPath("npm")
	if nodeErr != nil || npmErr != nil {
		return nil, Missing("needs node and npm: install Node.js 20 or later")
	}
	return Host{node, "--expose-gc"}, alone("node", npm, "install", "--no-save", "--prefer-offline", "--ignore-scripts", "--prefix", testenv.Root("bindings", "node"))
}

// alone runs a build step that other test packages may want at the same moment.
func alone(name, program string, arguments ...string) error {
	lock := flock.New(testenv.Root("dist", "obj", name+".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	command := exec.Command(program, arguments...)
	command.Env = Environment()
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}

// Strict makes every warning of a C compiler an error.
var Strict = []string{"-Wall", "-Wextra", "-Werror", "-pedantic"}

// C compiles a program against the library in dist/.
func C(t testing.TB, source string, flags ...string) Host {
	t.Helper()
	program, lib := filepath.Join(t.TempDir(), strings.TrimSuffix(filepath.Base(source), ".c")), testenv.Built(t, "lib")
	testenv.Must(t, exec.Command("cc", slices.Concat(Strict, flags, []string{
		"-std=c99", "-pthread", "-I" + testenv.Built(t, "include"), "-o", program, source, "-L" + lib, "-Wl,-rpath," + lib, "-lumwelt",
	})...))
	return Host{program}
}
