package node

import (
	"sync"
	"testing"

	"umwelt/tests/hosts"
	"umwelt/tests/testenv"
)

var installed = sync.OnceValues(hosts.Node)

func script(t *testing.T, name string) hosts.Host {
	return append(hosts.Need(t, installed), testenv.Root("tests", "node", name))
}

func TestResultsErrorsCancellationAndClosing(t *testing.T) {
	testenv.Must(t, script(t, "behaviour.mjs").In(t, []string{hosts.StuckGit(t)}))
}

func TestRefusesBadLibraries(t *testing.T) { script(t, "behaviour.mjs").RefusesBadLibraries(t) }

func TestMemoryStaysFlat(t *testing.T) {
	// Left alone, V8 grows its young generation by some 30 MB at a time of its own choosing.
	hosts.StaysFlat(t, script(t, "memory.mjs").In(t, []string{"NODE_OPTIONS=--max-semi-space-size=2"}))
}

func TestSoak(t *testing.T) {
	soak := script(t, "soak.mjs")
	t.Log(testenv.Must(t, soak.In(t, []string{"UMWELT_LIBRARY=" + hosts.Variant(t, "faults")}, hosts.SoakArguments(t)...)))
}
