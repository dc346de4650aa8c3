package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

var _ = suite("release-git", func(b *bench) error {
	const size = 1000
	repository := filepath.Join(b.scratch, "product")
	if err := releasedProduct(repository, size); err != nil {
		return err
	}
	settings := filepath.Join(repository, "umwelt.yaml")
	if _, err := process(umwelt(), "release", "immutable", "--record", "--config", settings)(); err != nil {
		return err
	}
	for _, check := range [][]string{{"migrations"}, {"migrations", "--base", "HEAD~1"}, {"immutable"}, {"tags", "v2.0.0"}, {"check", "v2.0.0"}} {
		arguments := append([]string{"release", "--config", settings}, check...)
		calls, err := b.gitCalls(arguments)
		if err != nil {
			return err
		}
		what := fmt.Sprintf("%s, against its %d git processes", strings.Join(check, " "), len(calls))
		if err := atMost(2, what, 31, process(umwelt(), arguments...), replayGit(calls)); err != nil {
			return err
		}
	}
	return nil
})

// releasedProduct makes a repository in which each release has added a migration, and one more is pending.
func releasedProduct(folder string, size int) error {
	var stream strings.Builder
	file := func(name, text string) {
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(text), text)
	}
	for i := range size + 1 {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter bench <bench@example.com> %d +0000\ndata 0\n", 1_700_000_000+i)
		file("umwelt.yaml", "release: {migrations: migrations}\n")
		file(fmt.Sprintf("migrations/%04d_step.sql", i), strings.Repeat(fmt.Sprintf("alter table t add column c%d text;\n", i), 20))
		if i < size {
			fmt.Fprintf(&stream, "reset refs/tags/v1.%d.0\nfrom refs/heads/main\n", i)
		}
	}
	for _, arguments := range [][]string{{"init", "-q", "-b", "main"}, {"fast-import", "--quiet"}, {"reset", "-q", "--hard"}, {"gc", "-q"}} {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
		command := exec.Command("git", arguments...)
		command.Dir, command.Stdin = folder, strings.NewReader(stream.String())
		if err := prepare(command); err != nil {
			return err
		}
	}
	return nil
}

// gitCall is one git process as Umwelt started it. Its input is a file.
type gitCall struct {
	folder, input string
	arguments     []string
}

// gitCalls runs Umwelt once with a git that notes how it is called.
func (b *bench) gitCalls(arguments []string) (calls []gitCall, _ error) {
	git, err := exec.LookPath("git")
	if err != nil {
		return nil, skipped("needs git")
	}
	notes, err := os.MkdirTemp(b.scratch, "calls")
	if err != nil {
		return nil, err
	}
	script := fmt.Sprintf("#!/bin/bash\nprintf '%%s\\n' \"$PWD\" \"$@\" >%[1]q/$$.call\nexec %[2]q \"$@\" < <(exec tee %[1]q/$$.input 2>&-)\n", notes, git)
	if err := os.WriteFile(filepath.Join(notes, "git"), []byte(script), 0o755); err != nil {
		return nil, err
	}
	command := exec.Command(umwelt(), arguments...)
	command.Env = append(os.Environ(), "PATH="+notes+string(os.PathListSeparator)+os.Getenv("PATH"))
	if err := prepare(command); err != nil {
		return nil, err
	}
	files, _ := filepath.Glob(filepath.Join(notes, "*.call")) // the pattern is well-formed
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		lines := strings.Split(strings.TrimSpace(string(text)), "\n")
		calls = append(calls, gitCall{lines[0], strings.TrimSuffix(file, "call") + "input", lines[1:]})
	}
	return calls, nil
}

// replayGit adds up the time of the same processes, each by itself.
func replayGit(calls []gitCall) subject {
	return func() (total sample, _ error) {
		for _, call := range calls {
			input, err := os.Open(call.input)
			if err != nil {
				return total, err
			}
			command := exec.Command("git", call.arguments...)
			command.Dir, command.Stdin = call.folder, input
			start := time.Now()
			err = command.Run()
			total.time += time.Since(start)
			if input.Close(); err != nil {
				return total, fmt.Errorf("%s: %w", command, err)
			}
		}
		return total, nil
	}
}
