package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"umwelt/tests/testenv"
)

// bench is what a suite works with.
type bench struct {
	// scratch is a folder that is removed after the suite.
	scratch string
}

// sample is one measurement. Its memory is the peak resident size, or 0 if unknown.
type sample struct {
	time   time.Duration
	memory int64
}

func (s sample) String() string {
	text := fmt.Sprintf("%.3g ms", s.time.Seconds()*1e3)
	if s.time >= time.Second {
		text = fmt.Sprintf("%.2f s", s.time.Seconds())
	}
	if s.memory > 0 {
		text += fmt.Sprintf(", %d MB", s.memory/1e6)
	}
	return text
}

// subject takes one sample.
type subject func() (sample, error)

// timed measures a function in this process.
func timed(f func() error) subject {
	return func() (sample, error) {
		start := time.Now()
		err := f()
		return sample{time: time.Since(start)}, err
	}
}

// process measures a whole process, which must succeed. Its output is dropped.
func process(program string, arguments ...string) subject {
	return func() (sample, error) {
		var stderr bytes.Buffer
		command := exec.Command(program, arguments...)
		command.Stderr = &stderr
		start := time.Now()
		if err := command.Run(); err != nil {
			return sample{}, fmt.Errorf("%s: %w: %s", command, err, &stderr)
		}
		return sample{time: time.Since(start)}, nil
	}
}

// withMemory measures a whole process and its peak memory.
func (b *bench) withMemory(program string, arguments ...string) subject {
	return func() (sample, error) { return b.launch(os.DevNull, program, arguments...) }
}

// launch runs a program with its output sent to a file. Exit code 1 is a verdict, not a failure.
func (b *bench) launch(output, program string, arguments ...string) (s sample, _ error) {
	launcher := filepath.Join(b.scratch, "peak")
	if _, err := os.Stat(launcher); err != nil {
		if err := prepare(exec.Command("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-o", launcher, "tests/bench/testdata/peak.c")); err != nil {
			return s, err
		}
	}
	var stderr bytes.Buffer
	command := exec.Command(launcher, append([]string{output, program}, arguments...)...)
	command.Stderr = &stderr
	figures, err := command.Output()
	if err != nil && (command.ProcessState.ExitCode() != 1 || stderr.Len() > 0) {
		return s, fmt.Errorf("%s: %w: %.300s", command, err, &stderr)
	}
	var seconds float64
	_, err = fmt.Sscan(string(figures), &seconds, &s.memory)
	s.time = time.Duration(seconds * float64(time.Second))
	return s, err
}

// medians lets the subjects take turns, and returns the median sample of each.
func medians(rounds int, subjects ...subject) ([]sample, error) {
	samples := make([][]sample, len(subjects))
	for range rounds {
		for i, measure := range subjects {
			s, err := measure()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], s)
		}
	}
	result := make([]sample, len(subjects))
	for i, taken := range samples {
		slices.SortFunc(taken, func(a, b sample) int { return int(a.time - b.time) })
		result[i] = taken[rounds/2]
	}
	return result, nil
}

// atMost measures ours against a baseline, and prints the ratio beside its target.
func atMost(target float64, what string, rounds int, ours, baseline subject) error {
	got, err := medians(rounds, ours, baseline)
	if err == nil {
		printRatio(what, got[0].time.Seconds()/got[1].time.Seconds(), target, got[0], got[1])
	}
	return err
}

func printRatio(what string, ratio, target float64, ours, baseline sample) {
	verdict := "ok"
	if ratio > target {
		verdict = "MISSED"
	}
	fmt.Printf("  %-66s %6.3f× (at most %.3g×) %-6s %s against %s\n", what, ratio, target, verdict, ours, baseline)
}

func umwelt() string { return testenv.Root("dist", "bin", "umwelt") }

// data returns a path in the real test data.
func data(elements ...string) (string, error) {
	path := testenv.DataPath(elements...)
	if _, err := os.Stat(path); err != nil {
		return "", skipped("needs the real test data: put the folder shared/ beside this checkout")
	}
	return path, nil
}

// prepare runs a set-up command in the checkout, or in its own Dir.
func prepare(command *exec.Cmd) error {
	if command.Dir == "" {
		command.Dir = testenv.Root()
	}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}

// emptyProgram builds the baseline for start-up time.
func (b *bench) emptyProgram() (string, error) {
	program := filepath.Join(b.scratch, "empty")
	return program, prepare(exec.Command("go", "build", "-o", program, "./tests/bench/testdata/empty"))
}

// compileC builds a program from tests/bench/testdata against the library.
func (b *bench) compileC(name string) (string, error) {
	program, lib := filepath.Join(b.scratch, name), testenv.Root("dist", "lib")
	return program, prepare(exec.Command("cc", "-O2", "-std=c99", "-Wall", "-Wextra", "-Werror", "-Iinclude", "-o", program,
		"tests/bench/testdata/"+name+".c", "-L"+lib, "-Wl,-rpath,"+lib, "-lumwelt"))
}
