package dotnet

import (
	"sync"
	"testing"

	"umwelt/tests/hosts"
	"umwelt/tests/testenv"
)

var program = sync.OnceValues(hosts.Dotnet)

func TestTypesErrorsCancellationAndDisposal(t *testing.T) {
	testenv.Must(t, hosts.Need(t, program).In(t, []string{hosts.StuckGit(t)}, "behaviour"))
}

func TestRefusesBadLibraries(t *testing.T) {
	hosts.Need(t, program).RefusesBadLibraries(t, "behaviour")
}

func TestMemoryStaysFlat(t *testing.T) {
	hosts.StaysFlat(t, hosts.Need(t, program).In(t, nil, "memory"))
}

func soak(t *testing.T, variant string) testenv.Outcome {
	host := append(hosts.Need(t, program), "soak")
	return testenv.Run(t, host.In(t, []string{"UMWELT_LIBRARY=" + hosts.Variant(t, variant)}, hosts.SoakArguments(t)...))
}

func TestSoak(t *testing.T) {
	got := soak(t, "faults")
	if t.Log(got.Stdout); got.Exit != 0 {
		t.Errorf("exit %d: %s", got.Exit, got.Stderr)
	}
}

func TestSoakKillsAHostWithoutTheGuard(t *testing.T) {
	got := soak(t, "unguarded")
	if t.Logf("exit %d: %.300s", got.Exit, got.Stderr); got.Exit != -1 {
		t.Error("no signal killed the host")
	}
}
