package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"umwelt/tests/testenv"
)

var _ = suite("start-up", func(b *bench) error {
	empty, err := b.emptyProgram()
	if err != nil {
		return err
	}
	return atMost(5, "umwelt --version, against an empty Go program", 300, process(umwelt(), "--version"), process(empty))
})

var _ = suite("ck-classify", func(b *bench) error {
	catalog, err := data("ck", "catalog")
	if err != nil {
		return err
	}
	verdicts, err := testenv.Verdicts()
	if err != nil {
		return err
	}
	replay, err := b.compileC("replay")
	if err != nil {
		return err
	}
	var payloads strings.Builder
	var files [][]byte
	for _, v := range verdicts {
		if v.Changes == nil {
			continue
		}
		pair := []string{filepath.Join(catalog, testenv.ModelFile(v.Model, v.Old)), filepath.Join(catalog, testenv.ModelFile(v.Model, v.New))}
		fmt.Fprintf(&payloads, `{"old":{"path":%q},"new":{"path":%q}}`+"\n", pair[0], pair[1])
		for _, path := range pair {
			content, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			files = append(files, content)
		}
	}
	what := fmt.Sprintf("%d neighbours through the C ABI, against encoding/json", len(files)/2)
	return atMost(0.5, what, 15, selfTimed(payloads.String(), replay, "3"), decodeAll(files))
})

// selfTimed runs a program that prints the seconds that its work took.
func selfTimed(input, program string, arguments ...string) subject {
	return func() (sample, error) {
		command := exec.Command(program, arguments...)
		command.Stdin, command.Stderr = strings.NewReader(input), os.Stderr
		output, err := command.Output()
		if err != nil {
			return sample{}, err
		}
		elapsed, err := time.ParseDuration(strings.TrimSpace(string(output)) + "s")
		return sample{time: elapsed}, err
	}
}

// decodeAll is the baseline of decoding files, already in memory, into any.
func decodeAll(files [][]byte) subject {
	return timed(func() error {
		for _, content := range files {
			var value any
			if err := json.Unmarshal(content, &value); err != nil {
				return err
			}
		}
		return nil
	})
}
