// Package packages builds the packages from a clone, and installs each as a user would.
package packages

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"umwelt/core/engine"
	"umwelt/tests/hosts"
	"umwelt/tests/testenv"
)

// release is a clone in which ./build.sh package has run.
type release string

func (r release) file(name string) string {
	return filepath.Join(string(r), "dist", "packages", strings.Replace(name, "VERSION", engine.Version, 1))
}

func TestPackagesFromAClone(t *testing.T) {
	origin, clone := t.TempDir(), filepath.Join(t.TempDir(), "a clone")
	// The work tree is committed elsewhere, so that what is not yet committed is tested too.
	testenv.Git(t, origin, "init", "-q")
	testenv.Git(t, origin, "--work-tree", testenv.Root(), "add", "-A")
	testenv.Git(t, origin, "commit", "-q", "-m", "commit")
	testenv.Git(t, origin, "clone", "-q", "file://"+origin, clone)
	build := exec.Command(filepath.Join(clone, "build.sh"), "package")
	build.Env = hosts.Environment()
	testenv.Must(t, build)

	for name, test := range map[string]func(*testing.T, release){
		"npm": testNpm, "nuget": testNuGet, "c archive": testArchive, "install": testInstall, "linux-arm64": testArm64, "win-x64": testWindows,
	} {
		t.Run(name, func(t *testing.T) { test(t, release(clone)) })
	}
}

// user is an empty folder outside the checkout, on a machine without Go.
type user struct {
	*testing.T
	folder   string
	settings []string
}

// newUser has old.json and new.json, a major change apart: real ones, if the real data is there.
func newUser(t *testing.T) *user {
	catalog, name, before, after := testenv.DataPath("ck", "catalog"), "Basic", "1.0.0", "2.0.2"
	if _, err := os.Stat(catalog); err != nil {
		catalog, name, before, after = testenv.Root("docs", "examples", "garden"), "Garden", "1.1.0", "2.0.0"
	}
	folder := testenv.Folder(t, map[string]string{
		"old.json": testenv.Read(t, catalog, testenv.ModelFile(name, before)),
		"new.json": testenv.Read(t, catalog, testenv.ModelFile(name, after)),
	})
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(entry string) bool {
		_, err := os.Stat(filepath.Join(entry, "go"))
		return err == nil && entry != "/usr/bin" && entry != "/bin" // which hold the other tools too
	})
	return &user{t, folder, []string{"PATH=" + strings.Join(path, string(os.PathListSeparator)), "UMWELT_LIBRARY=", "UMWELT_CATALOGS="}}
}

func (u *user) command(program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(hosts.Within(u.T, 3*time.Minute), program, arguments...)
	command.Dir, command.Env, command.WaitDelay = u.folder, append(hosts.Environment(), u.settings...), time.Second
	return command
}

func (u *user) run(program string, arguments ...string) string {
	u.Helper()
	return testenv.Must(u.T, u.command(program, arguments...))
}

func (u *user) expect(want string, program string, arguments ...string) {
	u.Helper()
	if got := u.run(program, arguments...); !strings.Contains(got, want) {
		u.Errorf("%s %q: want %q in %.500q", program, arguments, want, got)
	}
}

// expectCommandLine checks a way to start the command line.
func (u *user) expectCommandLine(program string, arguments ...string) {
	u.Helper()
	u.expect(engine.Version, program, append(arguments, "--version")...)
	got := testenv.Run(u.T, u.command(program, append(arguments, "classify", "old.json", "new.json", "--fail-on", "major")...))
	if got.Exit != 1 || !strings.Contains(got.Stdout, "MAJOR") {
		u.Errorf("%s: got %+v", program, got)
	}
}

// copy puts a file of testdata into the user's folder.
func (u *user) copy(name, as string) {
	testenv.Write(u.T, u.folder, map[string]string{as: testenv.Read(u.T, "testdata", name)})
}

func testNpm(t *testing.T, r release) {
	hosts.Need(t, hosts.Node) // for tsc
	u := newUser(t)
	u.run("npm", "install", "--prefix", ".", "--prefer-offline", r.file("umwelt-VERSION.tgz"))
	u.expect(engine.Version, "node", "-p", `require("umwelt/package.json").version`)
	u.expectCommandLine("npx", "--no", "--", "umwelt")
	u.copy("usage.ts", "usage.mts")
	u.copy("usage.ts", "usage.cts")
	modules := testenv.Root("bindings", "node", "node_modules")
	u.run(filepath.Join(modules, ".bin", "tsc"), "--strict", "--module", "node16", "--target", "es2022", "--typeRoots", filepath.Join(modules, "@types"), "--types", "node", "usage.mts", "usage.cts")
	for _, script := range []string{"usage.mjs", "usage.cjs"} {
		u.expect("major major NOT_FOUND "+engine.Version, "node", script)
	}
}

func testNuGet(t *testing.T, r release) {
	dotnet := testenv.Program(t, "dotnet", "install the .NET 10 SDK")
	u, cache := newUser(t), t.TempDir()
	u.settings = append(u.settings, "NUGET_PACKAGES="+cache)
	testenv.Write(t, u.folder, map[string]string{"nuget.config": testenv.Read(t, testenv.Root("bindings", "dotnet", "nuget.config"))})
	u.run(dotnet, "nuget", "add", "source", filepath.Dir(r.file("feed")), "--configfile", "nuget.config")
	u.run(dotnet, "new", "console", "--name", "Usage", "--output", ".", "--no-restore", "--no-update-check")
	u.copy("Usage.cs", "Program.cs")
	u.run(dotnet, "add", "package", "Umwelt")
	u.run(dotnet, "publish", "--output", "published", "--disable-build-servers", "-warnaserror")
	u.expect("major major NOT_FOUND "+engine.Version, dotnet, "published/Usage.dll")

	restored := filepath.Join(cache, "umwelt", engine.Version)
	u.expectCommandLine(filepath.Join(restored, "tools", thisPlatform(), "umwelt"))
	if !strings.Contains(testenv.Read(t, restored, "lib", "net10.0", "Umwelt.xml"), "UmweltEngine.ClassifyAsync") {
		t.Error("the XML docs lack the operations")
	}
	targets, _ := filepath.Glob(testenv.Root("bindings", "dotnet", "msbuild", "*.*"))
	for _, file := range targets {
		if testenv.Read(t, file) != testenv.Read(t, restored, "build", filepath.Base(file)) {
			t.Errorf("build/ has another %s", file)
		}
	}
}
