package selfgate

import (
	"debug/elf"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"umwelt/core/engine"
	"umwelt/core/version"
	"umwelt/tests/testenv"
)

const (
	abiList   = "abi.txt"
	abiNumber = "#define UMWELT_ABI_VERSION "
)

var (
	comments      = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)
	forCPlusPlus  = regexp.MustCompile(`(?s)#ifdef __cplusplus.*?#endif`)
	constants     = regexp.MustCompile(`#define \w+ +\S.*`)
	directives    = regexp.MustCompile(`(?m)^#.*`)
	statements    = regexp.MustCompile(`(?:[^;{]|\{[^}]*\})+;`)
	parameterName = regexp.MustCompile(`([ *])\w+([,)])`)
	functionName  = regexp.MustCompile(`(\w+)\(`)
)

// declarations lists a header's constants, types and functions, without what a compiler ignores.
func declarations(header string) []string {
	header = forCPlusPlus.ReplaceAllString(comments.ReplaceAllString(header, ""), "")
	all := append(constants.FindAllString(header, -1), statements.FindAllString(directives.ReplaceAllString(header, ""), -1)...)
	for i, text := range all {
		text = parameterName.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1$2")
		all[i] = strings.NewReplacer(" ,", ",", " )", ")", "( ", "(").Replace(text)
	}
	slices.Sort(all)
	return all
}

// The library is compiled against this header, so the signatures are the real ones.
func header(t *testing.T) string { return testenv.Read(t, testenv.Root("include", "umwelt.h")) }

func currentABI(t *testing.T) []string { return declarations(header(t)) }

func releasedABI(t *testing.T) []string {
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(testenv.Read(t, "baseline", abiList), "\r", "")), "\n")
}

func missingFrom(list, items []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(list, item) })
}

// abiFaults ties the list to its number, and a new number to a version that covers a break.
func abiFaults(old, now []string, covered version.Level) (all []string) {
	gone, added := missingFrom(now, old), missingFrom(old, now)
	renumbered := slices.ContainsFunc(added, func(line string) bool { return strings.HasPrefix(line, abiNumber) })
	switch {
	case renumbered && covered < version.Major:
		return []string{"a new ABI number is an incompatible change, which the version does not cover"}
	case renumbered:
		return nil
	}
	for _, line := range gone {
		all = append(all, "without a new ABI number, umwelt.h must keep: "+line)
	}
	for _, line := range added {
		all = append(all, "without a new ABI number, umwelt.h must not have: "+line)
	}
	return all
}

func TestAChangedSignatureNeedsANewABINumber(t *testing.T) {
	t.Parallel()
	number := func(n int) string { return fmt.Sprint(abiNumber, n) }
	for _, c := range []struct {
		from, to string
		breaks   bool
	}{
		{"const char *envelope, size_t len", "const char *envelope, uint32_t len", true},
		{"void umwelt_close(", "int32_t umwelt_close(", true},
		{"void umwelt_close(umwelt_engine *engine);", "", true},
		{"void umwelt_close(", "void umwelt_flush(void);\nvoid umwelt_close(", true},
		{"char *data;\n  size_t len;", "size_t len;\n  char *data;", true},
		{"UMWELT_FAILED 1", "UMWELT_FAILED 2", true},
		{"const char *envelope, size_t len", "const char *request, /* its length */\n  size_t size", false},
	} {
		edited := strings.Replace(header(t), c.from, c.to, 1)
		if edited == header(t) {
			t.Fatalf("umwelt.h has no %q", c.from)
		}
		if found := abiFaults(currentABI(t), declarations(edited), version.Major); c.breaks != (found != nil) {
			t.Errorf("%q to %q: %v", c.from, c.to, found)
		}
		renumbered := declarations(strings.Replace(edited, number(engine.ABI), number(engine.ABI+1), 1))
		if abiFaults(currentABI(t), renumbered, version.Major) != nil || abiFaults(currentABI(t), renumbered, version.Minor) == nil {
			t.Errorf("%q to %q: a new ABI number must pass with a version that covers a break, and only then", c.from, c.to)
		}
	}
}

func TestTheLibraryExportsWhatTheHeaderDeclares(t *testing.T) {
	t.Parallel()
	if !slices.Contains(currentABI(t), fmt.Sprint(abiNumber, engine.ABI)) {
		t.Errorf("umwelt.h does not have the engine's ABI number, %d", engine.ABI)
	}
	if runtime.GOOS != "linux" {
		t.Skip("reads the library as ELF")
	}
	library, err := elf.Open(testenv.Built(t, "lib", "libumwelt.so"))
	must(t, err)
	defer library.Close()
	symbols, err := library.DynamicSymbols()
	must(t, err)
	var exported, declared []string
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF && elf.ST_BIND(symbol.Info) != elf.STB_LOCAL {
			exported = append(exported, symbol.Name)
		}
	}
	for _, match := range functionName.FindAllStringSubmatch(strings.Join(currentABI(t), "\n"), -1) {
		declared = append(declared, match[1])
	}
	if hidden, undeclared := missingFrom(exported, declared), missingFrom(declared, exported); len(declared) == 0 || len(hidden)+len(undeclared) > 0 {
		t.Errorf("not exported: %v; not declared: %v", hidden, undeclared)
	}
}
