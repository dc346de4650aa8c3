// Command bench measures each speed target as a ratio to its baseline. The two
// sides of a ratio take turns within one run, and the median of each is used.
//
//	bench [NAME]   runs the suites whose name contains NAME
package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// suites is filled by each suite's own file.
var suites = map[string]func(*bench) error{}

// suite returns a value only so that a package-level variable can call it.
func suite(name string, run func(*bench) error) struct{} { //nolint:unparam // see above
	suites[name] = run
	return struct{}{}
}

// skipped is what a suite returns when it lacks something.
type skipped string

func (s skipped) Error() string { return string(s) }

func main() {
	failed := false
	for _, name := range slices.Sorted(maps.Keys(suites)) {
		if len(os.Args) > 1 && !strings.Contains(name, os.Args[1]) {
			continue
		}
		fmt.Println(name)
		err := runSuite(suites[name])
		if reason, ok := errors.AsType[skipped](err); ok {
			fmt.Println("  skipped:", reason)
		} else if err != nil {
			fmt.Println("  failed:", err)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

func runSuite(run func(*bench) error) error {
	scratch, err := os.MkdirTemp("", "umwelt-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return run(&bench{scratch})
}
