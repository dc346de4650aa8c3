// Package selfgate holds Umwelt to its own rules: its contract and its C interface
// against those of the last release, which are kept in baseline/.
//
//	go test ./tests/selfgate -refresh   makes the checkout the baseline
package selfgate

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/release/lockstep"
	"umwelt/core/version"
	"umwelt/tests/testenv"
)

var refresh = flag.Bool("refresh", false, "make the checkout the baseline")

const (
	manifest   = "docs/contract/umwelt.contract.json"
	invariants = "docs/contract/invariants.md"
	engineFile = "core/engine/engine.go"
	remedy     = "Raise Version in " + engineFile + " and run ./build.sh generate. If that version is not released yet, run: go test ./tests/selfgate -refresh"
)

// snapshot holds files by their paths in the checkout.
type snapshot map[string]string

func baseline(t *testing.T) snapshot {
	return snapshot{manifest: testenv.Read(t, "baseline", filepath.Base(manifest)), invariants: testenv.Read(t, "baseline", filepath.Base(invariants))}
}

func checkout(t *testing.T) snapshot {
	s := snapshot{}
	for _, path := range []string{"umwelt.yaml", manifest, invariants, engineFile} {
		s[path] = testenv.Read(t, testenv.Root(path))
	}
	return s
}

func (s snapshot) version(t *testing.T) version.Version {
	var declared struct {
		Version version.Version `json:"version"`
	}
	must(t, json.Unmarshal([]byte(s[manifest]), &declared))
	return declared.Version
}

// check runs `release check` in a repository whose one release is the old snapshot, so that no tag of this clone is needed.
func check(t *testing.T, old, now snapshot, declared string) engine.ReleaseCheckResult {
	folder := t.TempDir()
	testenv.Commit(t, folder, old, "v"+old.version(t).String())
	testenv.Commit(t, folder, nil)
	testenv.Write(t, folder, now)
	e, err := engine.Open(engine.Options{Config: folder})
	must(t, err)
	defer e.Close()
	result, err := e.ReleaseCheck(t.Context(), engine.ReleaseCheckRequest{Version: declared})
	must(t, err)
	return result
}

// faults lists why the checkout may not follow the baseline.
func faults(t *testing.T) (all []string) {
	result := check(t, baseline(t), checkout(t), engine.Version)
	for _, finding := range result.Findings {
		if finding.Severity == change.SeverityError {
			all = append(all, finding.Message)
		}
	}
	for _, p := range result.Packages {
		for _, c := range p.Uncovered() {
			all = append(all, fmt.Sprintf("  %s: %s", c.Level, c.Message))
		}
	}
	return append(all, abiFaults(releasedABI(t), currentABI(t), result.Version.Covers(baseline(t).version(t)))...)
}

func TestUmweltMayFollowItsBaseline(t *testing.T) {
	if *refresh {
		refreshBaseline(t)
	}
	if found := faults(t); found != nil {
		t.Errorf("%s\n%s", strings.Join(found, "\n"), remedy)
	}
}

// refreshBaseline is no way round the gate: the baseline of a tagged release gives way only to a checkout that may follow it.
func refreshBaseline(t *testing.T) {
	if tag := "v" + baseline(t).version(t).String(); testenv.Git(t, ".", "tag", "--list", tag) != "" {
		if found := faults(t); found != nil {
			t.Fatalf("%s is released, so its baseline stays:\n%s", tag, strings.Join(found, "\n"))
		}
	}
	now := checkout(t)
	testenv.Write(t, "baseline", map[string]string{
		filepath.Base(manifest): now[manifest], filepath.Base(invariants): now[invariants], abiList: strings.Join(currentABI(t), "\n") + "\n",
	})
}

func TestABreakNeedsItsVersion(t *testing.T) {
	t.Parallel()
	old := checkout(t)
	old["umwelt.yaml"] = "contracts: [" + manifest + "]" // a waiver would be for the real baseline
	for name, path := range map[string][]string{
		"a result field": {"$defs", "ClassifyResult", "properties", "baseline"},
		"an error code":  {"errors", "NOT_FOUND"},
		"an operation":   {"operations", "release.tags"},
	} {
		t.Run("without "+name, func(t *testing.T) {
			now := maps.Clone(old)
			now[manifest] = without(t, old[manifest], path)
			for level, passes := range map[version.Level]bool{version.None: false, version.Patch: false, version.Major: true} {
				declared := old.version(t).Release().Minimum(level).String()
				result := check(t, old.at(old.version(t).Release().String()), now.at(declared), declared)
				if result.Passed != passes || result.Level != version.Major {
					t.Errorf("as %s: passed is %t at the level %s: %v", declared, result.Passed, result.Level, result.Findings)
				}
			}
		})
	}
}

// at returns the snapshot under another version.
func (s snapshot) at(declared string) snapshot {
	moved := maps.Clone(s)
	for _, path := range []string{manifest, engineFile} {
		moved[path] = strings.Replace(s[path], `"`+engine.Version+`"`, `"`+declared+`"`, 1)
	}
	return moved
}

func without(t *testing.T, text string, path []string) string {
	var root map[string]any
	must(t, json.Unmarshal([]byte(text), &root))
	owner, last := root, path[len(path)-1]
	for _, key := range path[:len(path)-1] {
		owner, _ = owner[key].(map[string]any)
	}
	if owner[last] == nil {
		t.Fatalf("the contract has no %v", path)
	}
	delete(owner, last)
	data, err := json.Marshal(root, json.Deterministic(true))
	must(t, err)
	return string(data)
}

func TestAFileOutOfStepFails(t *testing.T) {
	t.Parallel()
	now := checkout(t)
	now[engineFile] = now.at("99.0.0")[engineFile]
	if result := check(t, baseline(t), now, engine.Version); result.Lockstep.Passed {
		t.Error("the engine's version is not held against the contract's")
	}
}

// Packaging stamps the engine's version on both packages. A version of their own must be the same.
func TestThePackagesAreInLockstep(t *testing.T) {
	t.Parallel()
	e, err := engine.Open(engine.Options{})
	must(t, err)
	defer e.Close()
	result, err := e.ReleaseLockstep(t.Context(), engine.ReleaseLockstepRequest{Version: engine.Version, Files: []string{
		testenv.Root("bindings", "node", "package.json"), testenv.Root("bindings", "node", "package-lock.json"), testenv.Root("bindings", "dotnet", "Umwelt.csproj"),
	}})
	must(t, err)
	for _, finding := range slices.DeleteFunc(result.Findings, func(f change.Finding) bool { return f.Code == lockstep.Missing }) {
		t.Error(finding.Message)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
