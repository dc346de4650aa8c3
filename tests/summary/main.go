// Command summary runs go test and ends with what was skipped and why, which go
// test keeps to itself. With UMWELT_NO_SKIPS set, a skipped test fails the run.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

type event struct{ Action, Package, Test, Output string }

type tally struct {
	passed, failed, skipped int
	// reasons counts the skipped tests by their message.
	reasons map[string]int
}

func main() {
	arguments := os.Args[1:]
	if !slices.ContainsFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, "./") }) {
		arguments = append(arguments, "./...")
	}
	command := exec.Command("go", append([]string{"test", "-json", "-count=1", "-timeout=20m"}, arguments...)...)
	command.Stderr = os.Stderr
	events, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	t := follow(events)
	err = command.Wait()
	for _, reason := range slices.Sorted(maps.Keys(t.reasons)) {
		fmt.Printf("SKIPPED %d: %s\n", t.reasons[reason], reason)
	}
	fmt.Printf("%d passed, %d failed, %d skipped\n", t.passed, t.failed, t.skipped)
	if err != nil || t.skipped > 0 && os.Getenv("UMWELT_NO_SKIPS") != "" {
		os.Exit(1)
	}
}

// follow prints each package's result and the output of the tests that fail.
func follow(events io.Reader) tally {
	t := tally{reasons: map[string]int{}}
	output := map[string][]string{}
	for decoder := json.NewDecoder(events); ; {
		var e event
		if decoder.Decode(&e) != nil {
			break
		}
		test := e.Package + " " + e.Test
		switch {
		case e.Test == "":
			if e.Output != "PASS\n" && !strings.Contains(e.Output, "[no test files]") {
				fmt.Print(e.Output)
			}
		case e.Action == "output" && !strings.HasPrefix(e.Output, "=== "):
			output[test] = append(output[test], e.Output)
		case e.Action == "pass":
			t.passed++
			delete(output, test)
		case e.Action == "fail":
			t.failed++
		case e.Action == "skip":
			t.skipped++
			lines := output[test] // the message, then "--- SKIP"
			_, reason, _ := strings.Cut(lines[max(len(lines)-2, 0)], ": ")
			t.reasons[strings.TrimSpace(reason)]++
			delete(output, test)
		}
	}
	// What is left has failed, or was running when its package crashed.
	for _, test := range slices.Sorted(maps.Keys(output)) {
		fmt.Print(strings.Join(output[test], ""))
	}
	return t
}
