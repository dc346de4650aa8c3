// Command overlay derives, from the Go toolchain in use, the few changes to its
// runtime that the library is built with. The toolchain itself is not touched.
//
//	overlay GOROOT FOLDER   writes FOLDER/overlay.json, for go build -overlay
//
//nolint:forbidigo // this is a build tool, and no part of the library
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// edit replaces text that occurs exactly once in a file of the runtime.
type edit struct{ file, purpose, old, new string }

var edits = []edit{
	// Go unblocks these on its threads, although they are the host's: its handler
	// would then run on a goroutine's stack. Signal 34 is glibc's SIGRTMIN.
	{"sigtab_linux_generic.go", "keep SIGCHLD blocked", `_SigUnblock + _SigIgn, "SIGCHLD`, `_SigIgn, "SIGCHLD`},
	{"sigtab_linux_generic.go", "keep SIGPROF blocked", ` + _SigUnblock, "SIGPROF`, `, "SIGPROF`},
	{"sigtab_linux_generic.go", "keep SIGRTMIN blocked", ` + _SigUnblock, "signal 34`, `, "signal 34`},

	// A child such as git must not inherit the library's blocked signals. Until its
	// exec it shares the host's memory, so the host's handlers have to go first.
	{"signal_unix.go", "drop the host's handlers in a child",
		"if atomic.Load(&handlingSig[i]) != 0 {\n\t\t\tsetsig(i, _SIG_DFL)",
		"if atomic.Load(&handlingSig[i]) != 0 || GOOS == \"linux\" && i > 0 && getsig(i) > _SIG_IGN {\n\t\t\tsetsig(i, _SIG_DFL)"},
	{"proc.go", "unblock signals in a child", "\tmsigrestore(getg().m.sigmask)\n", "\tvar none sigset\n\tmsigrestore(none)\n"},

	// With Go's floor of 4 MB, small calls spend a third of their time collecting.
	// GOGC or a ballast would raise the peak on large inputs too; this does not.
	{"mgcpacer.go", "collect no heap below 32 MB", "c.heapMinimum = defaultHeapMinimum * uint64(in) / 100", "c.heapMinimum = 32 << 20 * uint64(in) / 100"},
}

func main() {
	if err := write(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "cannot build the library's guard:", err)
		os.Exit(1)
	}
}

func write(goroot, folder string) error {
	edited := map[string]string{}
	for _, e := range edits {
		path := filepath.Join(goroot, "src", "runtime", e.file)
		if edited[path] == "" {
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			edited[path] = string(text)
		}
		if count := strings.Count(edited[path], e.old); count != 1 {
			return fmt.Errorf("to %s, %s must have %q once, but has it %d times; use the Go version in go.mod, or adapt capi/overlay and run the soak", e.purpose, path, e.old, count)
		}
		edited[path] = strings.Replace(edited[path], e.old, e.new, 1)
	}
	var err error
	copies := map[string]string{}
	for path, text := range edited {
		// Another ending keeps the copies from being taken for a package.
		copies[path] = filepath.Join(folder, filepath.Base(path)+".txt")
		err = errors.Join(err, os.WriteFile(copies[path], []byte(text), 0o644))
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": copies}) // only strings
	return errors.Join(err, os.WriteFile(filepath.Join(folder, "overlay.json"), overlay, 0o644))
}
