package c

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"umwelt/tests/hosts"
	"umwelt/tests/testenv"
)

// LeakSanitizer makes the program fail if anything that it or the library allocated is lost.
func TestEveryFunctionOnEightThreadsLeaksNothing(t *testing.T) {
	program := hosts.C(t, "testdata/every_function.c", "-fsanitize=leak")[0]
	t.Run("example catalog", func(t *testing.T) {
		testenv.Must(t, exec.Command(program, testenv.Root("docs", "examples", "garden"), "Garden-1.1.0", "Garden-2.0.0"))
	})
	t.Run("real catalog", func(t *testing.T) {
		testenv.Must(t, exec.Command(program, testenv.Data(t, "ck", "catalog"), "Basic-1.0.0", "Basic-2.0.2"))
	})
}

func TestHeaderCompilesAsCPlusPlus(t *testing.T) {
	compiler := testenv.Program(t, "c++", "install g++ or clang")
	folder := testenv.Folder(t, map[string]string{"main.cpp": "#include <umwelt.h>\nint main() { return umwelt_abi_version() != UMWELT_ABI_VERSION; }\n"})
	program, lib := filepath.Join(folder, "main"), testenv.Built(t, "lib")
	testenv.Must(t, exec.Command(compiler, append(hosts.Strict, "-I"+testenv.Built(t, "include"), "-o", program, program+".cpp", "-L"+lib, "-Wl,-rpath,"+lib, "-lumwelt")...))
	testenv.Must(t, exec.Command(program))
}

func TestOnlyTheHeadersFunctionsAreExported(t *testing.T) {
	nm := testenv.Program(t, "nm", "install binutils")
	exported := strings.Fields(testenv.Must(t, exec.Command(nm, "-D", "--defined-only", "--format=just-symbols", testenv.Built(t, "lib", "libumwelt.so"))))
	var declared []string
	for _, match := range regexp.MustCompile(`(?m)^\w+ (umwelt_\w+)\(`).FindAllStringSubmatch(testenv.Read(t, testenv.Root("include", "umwelt.h")), -1) {
		declared = append(declared, match[1])
	}
	if slices.Sort(declared); len(declared) == 0 || !slices.Equal(exported, declared) {
		t.Errorf("exported %v, declared %v", exported, declared)
	}
}

func TestMemoryStaysFlat(t *testing.T) {
	hosts.StaysFlat(t, hosts.C(t, "testdata/memory.c").In(t, nil))
}
