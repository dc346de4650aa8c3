package resolve_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/source"
	"umwelt/core/version"
)

// The brute force shares no code with the resolver. Version 1.n.0 is the number n, and 0 is none.
const (
	modelCount = 5
	top        = 4
)

var modelNames = [modelCount]string{"System", "A", "B", "C", "D"}

type (
	span   struct{ model, low, high int }
	tenant [modelCount]int
	world  struct {
		published           [modelCount][top + 1]bool
		needs               [modelCount][top + 1][]span
		retains             [modelCount][top + 1]bool
		installed, services tenant
		floors              []span
	}
)

func (s span) admits(v int) bool { return s.low <= v && v <= s.high }

func (s span) String() string {
	return fmt.Sprintf("%s-[1.%d,1.%d]", modelNames[s.model], s.low, s.high)
}

func randomWorld(r *rand.Rand) (w world) {
	near := func(v int) int { return min(max(v+[]int{0, 0, 0, 0, -1, 1}[r.IntN(6)], 1), top) }
	for m := range modelCount {
		for v := 1; v <= top; v++ {
			w.published[m][v], w.retains[m][v] = r.IntN(8) > 0, r.IntN(4) == 0
			for other := range modelCount {
				if other < m && r.IntN(2) == 0 || other > m && r.IntN(25) == 0 {
					need := span{other, near(v), 0}
					if need.high = need.low; w.retains[m][v] {
						need.high += r.IntN(3)
					}
					w.needs[m][v] = append(w.needs[m][v], need)
				}
			}
		}
		if r.IntN(4) == 0 {
			w.installed[m] = 1 + r.IntN(top-1)
		}
	}
	if r.IntN(4) > 0 {
		w.services[0] = 1 + r.IntN(top)
	}
	for _, m := range r.Perm(modelCount)[:1+r.IntN(3)] {
		w.floors = append(w.floors, span{m, 1 + r.IntN(2), top - r.IntN(4)/3})
	}
	return w
}

// installs simulates the blueprint engine.
func (w *world) installs(floors []span) bool {
	held := w.services
	for m, v := range w.installed {
		if v > 0 {
			held[m] = v
		}
	}
	before := held
	for _, f := range floors {
		switch {
		case held[f.model] >= f.low:
		case w.services[f.model] >= f.low:
			held[f.model] = w.services[f.model]
		case !w.published[f.model][f.low] || slices.ContainsFunc(w.needs[f.model][f.low], func(n span) bool { return !n.admits(held[n.model]) }):
			return false
		default:
			held[f.model] = f.low
		}
	}
	for m, v := range held {
		if w.published[m][v] && slices.ContainsFunc(w.needs[m][v], func(n span) bool { return n.admits(before[n.model]) && !n.admits(held[n.model]) }) {
			return false
		}
	}
	return !slices.ContainsFunc(floors, func(f span) bool { return held[f.model] > f.high })
}

func (w *world) installsInSomeOrder(floors []span, settled int) bool {
	if settled == len(floors) {
		return w.installs(floors)
	}
	for i := settled; i < len(floors); i++ {
		floors[settled], floors[i] = floors[i], floors[settled]
		found := w.installsInSomeOrder(floors, settled+1)
		floors[settled], floors[i] = floors[i], floors[settled]
		if found {
			return true
		}
	}
	return false
}

// anyFix tries every list whose floors are at most the given ones, but for that list itself.
func (w *world) anyFix(most, except tenant, chosen tenant, list []span, m int) bool {
	if m == modelCount {
		return chosen != except && w.installsInSomeOrder(slices.Clone(list), 0)
	}
	declared := span{m, 0, top}
	if i := slices.IndexFunc(w.floors, func(f span) bool { return f.model == m }); i >= 0 {
		declared = w.floors[i]
	}
	for v := declared.low; v <= min(declared.high, most[m]); v++ {
		next := list
		if chosen[m] = v; v > 0 {
			next = append(next, span{m, v, declared.high})
		}
		// A floor that is raised or added must name a real version.
		if exists := v == declared.low || w.published[m][v] || w.services[m] == v; exists && w.anyFix(most, except, chosen, next, m+1) {
			return true
		}
	}
	return false
}

func (w *world) rehearse(t *testing.T, floors string) resolve.Rehearsal {
	published := &catalog.Memory{}
	on := resolve.Setting{Installed: resolve.Versions{}, Services: resolve.Versions{}}
	for m, name := range modelNames {
		for v := 1; v <= top; v++ {
			id := version.ID{Name: name, Version: version.New(1, uint64(v), 0)}
			var entries []string
			key := "dependencies"
			for _, need := range w.needs[m][v] {
				if w.retains[m][v] {
					key, entries = "dependencyRanges", append(entries, fmt.Sprintf(`{"range": "%s"}`, need))
				} else {
					entries = append(entries, fmt.Sprintf(`"%s-1.%d.0"`, modelNames[need.model], need.low))
				}
			}
			if w.published[m][v] {
				published.Add(id, source.Text("m.json", fmt.Sprintf(`{"modelId": "%s", "%s": [%s]}`, id, key, strings.Join(entries, ",")), document.Limits{}))
			}
			if w.installed[m] == v {
				on.Installed[name] = id.Version
			}
			if w.services[m] == v {
				on.Services[name] = id.Version
			}
		}
	}
	manifest := &resolve.Manifest{Blueprint: ck.Blueprint{Models: dependencies(ck.ParseRange, floors)}}
	return must(resolve.New(catalog.Set{published}).Rehearse(t.Context(), manifest, on))
}

func TestFixAgainstBruteForce(t *testing.T) {
	seeds := 1500
	if n, err := strconv.Atoi(os.Getenv("UMWELT_FIX_SEEDS")); err == nil {
		seeds = n
	}
	var sound, fixed, hopeless int
	for seed := range seeds {
		w := randomWorld(rand.New(rand.NewPCG(uint64(seed), 6)))
		result := w.rehearse(t, strings.Trim(strings.ReplaceAll(fmt.Sprint(w.floors), "]]", "] "), "[ "))
		failf := func(format string, arguments ...any) {
			t.Fatalf("seed %d: %s\n%+v\n%+v\n%+v", seed, fmt.Sprintf(format, arguments...), w, result.Findings, result.Fix)
		}
		switch passes := change.Passed(result.Findings); {
		case passes != w.installs(w.floors):
			failf("the rehearsal says %v", passes)
		case passes:
			sound++
			continue
		case result.Fix == nil:
			if hopeless++; w.anyFix(tenant{top, top, top, top, top}, tenant{}, tenant{}, nil, 0) {
				failf("there is a fix, and none was found")
			}
			continue
		}
		fixed++
		var list []span
		var floors tenant
		for _, d := range dependencies(ck.ParseRange, strings.Join(result.Fix.Dependencies, " ")) {
			f := span{slices.Index(modelNames[:], d.Name), int(d.Floor.Minor()), top}
			if d.Range.Upper.Version.Major() == 1 {
				f.high = int(d.Range.Upper.Version.Minor())
			}
			list, floors[f.model] = append(list, f), f.low
		}
		for _, declared := range w.floors {
			if !slices.ContainsFunc(list, func(f span) bool {
				return f.model == declared.model && f.low >= declared.low && f.high == declared.high
			}) {
				failf("the fix leaves %s", declared)
			}
		}
		if !w.installs(list) || !change.Passed(w.rehearse(t, strings.Join(result.Fix.Dependencies, " ")).Findings) {
			failf("the fix does not install")
		}
		if w.anyFix(floors, floors, tenant{}, nil, 0) {
			failf("a floor of the fix can be lowered or left out")
		}
	}
	if t.Logf("%d install, %d have a fix, %d have none", sound, fixed, hopeless); min(sound, fixed, hopeless) < seeds/20 {
		t.Error("the catalogs do not cover all three cases")
	}
}
