package packages

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"umwelt/core/engine"
	"umwelt/tests/hosts"
	"umwelt/tests/testenv"
)

func thisPlatform() string {
	return strings.NewReplacer("darwin", "osx", "amd64", "x64").Replace(runtime.GOOS + "-" + runtime.GOARCH)
}

// unpack returns the prefix in a platform's C archive.
func (u *user) unpack(r release, platform string) string {
	u.run("tar", "-xzf", r.file("umwelt-VERSION-"+platform+".tar.gz"))
	return filepath.Join(u.folder, "umwelt-"+engine.Version+"-"+platform)
}

// usePrefix builds and runs the example of docs/c.md as that page says.
func (u *user) usePrefix(prefix string) {
	pkgConfig := testenv.Program(u.T, "pkg-config", "install it from your system's packages")
	u.settings = append(u.settings, "PKG_CONFIG_PATH="+prefix+"/lib/pkgconfig")
	u.expect(engine.Version, pkgConfig, "--modversion", "umwelt")
	flags := strings.Fields(u.run(pkgConfig, "--cflags", "--libs", "umwelt"))
	u.run("cc", slices.Concat(hosts.Strict, []string{testenv.Root("docs", "examples", "c", "classify.c"), "-o", "classify", "-Wl,-rpath," + prefix + "/lib"}, flags)...)
	u.expect(`"level":"major"`, "./classify")
	u.expectCommandLine(prefix + "/bin/umwelt")
}

func testArchive(t *testing.T, r release) {
	u := newUser(t)
	u.usePrefix(u.unpack(r, thisPlatform()))
}

func testInstall(t *testing.T, r release) {
	u := newUser(t)
	install := exec.Command(filepath.Join(string(r), "build.sh"), "install", "relative/prefix")
	install.Dir = u.folder
	testenv.Must(t, install)
	u.usePrefix(filepath.Join(u.folder, "relative", "prefix"))
}

// crossCompile builds the test of every C function, and returns the arguments that it runs with.
func (u *user) crossCompile(compiler, prefix, program string, flags ...string) []string {
	u.run(compiler, slices.Concat(hosts.Strict, []string{
		"-pthread", "-I" + prefix + "/include", "-o", program, testenv.Root("tests", "c", "testdata", "every_function.c"), "-L" + prefix + "/lib",
	}, flags)...)
	u.run("cp", "-R", testenv.Root("docs", "examples", "garden"), ".")
	return []string{program, "garden", "Garden-1.1.0", "Garden-2.0.0"}
}

func testArm64(t *testing.T, r release) {
	compiler := testenv.Program(t, "aarch64-linux-gnu-gcc", "install gcc-aarch64-linux-gnu and libc6-dev-arm64-cross")
	qemu := testenv.Program(t, "qemu-aarch64", "install qemu-user")
	u := newUser(t)
	prefix := u.unpack(r, "linux-arm64")
	u.settings = append(u.settings, "QEMU_LD_PREFIX=/usr/aarch64-linux-gnu")
	u.expect("ok", qemu, u.crossCompile(compiler, prefix, "./every_function", "-lumwelt", "-Wl,-rpath,"+prefix+"/lib")...)
	u.expectCommandLine(qemu, prefix+"/bin/umwelt")
}

func testWindows(t *testing.T, r release) {
	compiler := testenv.Program(t, "x86_64-w64-mingw32-gcc", "install gcc-mingw-w64-x86-64-win32")
	wine := testenv.Program(t, "wine", "install wine and wine64")
	u, drive := newUser(t), t.TempDir()
	prefix := u.unpack(r, "win-x64")
	u.settings = append(u.settings, "WINEPREFIX="+drive, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=")
	// Wine's server would otherwise linger, and hold on to the output of whichever command started it.
	server := u.command("wineserver", "--foreground", "--persistent")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = u.command("wineserver", "--kill").Run(), server.Wait() }()
	if err := u.command(wine, "wineboot", "--init").Run(); err != nil {
		t.Fatal("wineboot:", err)
	}
	u.copy("process_prng.c", "process_prng.c")
	u.run(compiler, "-shared", "-o", drive+"/drive_c/windows/system32/bcryptprimitives.dll", "process_prng.c")
	u.expect("ok", wine, u.crossCompile(compiler, prefix, prefix+"/bin/every_function.exe", "-lumwelt", "-static-libgcc", "-Wl,-Bstatic", "-lpthread")...)
	u.expectCommandLine(wine, prefix+"/bin/umwelt.exe")
}
