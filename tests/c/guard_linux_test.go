package c

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"umwelt/tests/hosts"
	"umwelt/tests/testenv"
)

// host builds a program that loads a library only after it has set up its own signals.
func host(t *testing.T) hosts.Host {
	program := filepath.Join(t.TempDir(), "host")
	testenv.Must(t, exec.Command("cc", append(hosts.Strict, "-pthread", "-I"+testenv.Root("include"), "-o", program, "testdata/host.c", "-ldl")...))
	return hosts.Host{program}
}

func TestTheHostKeepsItsSignalsChildrenAndThreads(t *testing.T) {
	program, library := host(t), hosts.Variant(t, "faults")
	for _, scene := range []string{
		"handlers_stay", "signals_wait_for_the_host", "preemption_is_not_the_hosts", "ids_can_change", "faults_are_shared",
		"fork_gets_errors", "unloading_is_harmless", "git_works_when_children_are_ignored", "threads_can_be_cancelled",
	} {
		t.Run(scene, func(t *testing.T) { testenv.Must(t, program.In(t, nil, library, scene)) })
	}
	t.Run("children_start_clean", func(t *testing.T) {
		folder := t.TempDir()
		if err := os.Symlink(program[0], filepath.Join(folder, "git")); err != nil {
			t.Fatal(err)
		}
		testenv.Must(t, program.In(t, []string{"PATH=" + folder}, library, "children_start_clean"))
	})
	for _, scene := range []string{"crash_without_handler", "crash_after_one_shot_handler"} {
		t.Run(scene, func(t *testing.T) {
			command := program.In(t, nil, library, scene)
			got := testenv.Run(t, command)
			if command.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGSEGV || got.Stdout != "crashing\n" || got.Stderr != "" {
				t.Errorf("the host's own fault should end it as it would without the library: %v, %+v", command.ProcessState, got)
			}
		})
	}
}
