package resolve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/tests/testenv"
)

func rehearse(t *testing.T, folder, floors string, on resolve.Setting) resolve.Rehearsal {
	manifest := &resolve.Manifest{Blueprint: ck.Blueprint{Models: dependencies(ck.ParseRange, floors)}}
	return must(resolver(folder).Rehearse(t.Context(), manifest, on))
}

// advice is the fix, and then what is said about it.
func advice(r resolve.Rehearsal) (lines []string) {
	if r.Fix != nil {
		lines = append(lines, strings.Join(r.Fix.Dependencies, " "))
	}
	for _, f := range r.Findings {
		if f.Severity != change.SeverityError || f.Code == resolve.Cycle {
			lines = append(lines, f.Message)
		} else if f.Code == resolve.NoMatch {
			lines = append(lines, f.Causes[0].Message)
		}
	}
	return lines
}

func TestFixes(t *testing.T) {
	const none = "no floors within these ranges work"
	folder := testenv.Catalog(t, small...)
	for _, c := range []struct {
		name, floors, installed, services string
		want                              []string
	}{
		{name: "nothing to fix", floors: "Basic-[1.0,2.0)", services: "System-1.0.0"},
		{name: "raised, added and ordered", floors: "Energy-[1.2,2.0)", services: "System-1.1.0", want: []string{"Basic-[1.1.0,2.0) Energy-[1.3.0,2.0)"}},
		{name: "pins of pins", floors: "Old", services: "System-1.0.0", want: []string{"Basic-[1.0.0,2.0) Energy-[1.2.0,2.0) Old-1.0.0"}},
		{name: "an exclusive floor", floors: "Basic-(1.0,2.0)", services: "System-1.1.0", want: []string{"Basic-[1.1.0,2.0)"}},
		{name: "an installed model is upgraded along", floors: "Basic-[1.1,2.0)", installed: "Basic-1.0.0 Energy-1.2.0 System-1.0.0", want: []string{
			"System-[1.1.0,2.0) Basic-[1.1,2.0) Energy-[1.3.0,2.0)",
		}},
		{name: "past the services only as a last resort", floors: "Basic-[1.1,2.0)", services: "System-1.0.0", want: []string{
			"System-[1.1.0,2.0) Basic-[1.1,2.0)", "the fix needs System 1.1.0, though the services ship 1.0.0; upgrade the services first",
		}},
		{name: "a ceiling holds", floors: "Energy-[1.2,1.3) Basic-[1.1,2.0)", services: "System-1.1.0", want: []string{
			none + ", and no rebuild would help; change the ranges, or the sources of the models",
		}},
		{name: "a rebuild", floors: "Torn-[1.0,2.0)", services: "System-1.1.0", want: []string{
			none + " until a release is added: publish Torn 1.1.0, rebuilt against Basic 1.1.0, System 1.1.0",
		}},
		{name: "rebuilds in their order", floors: "Energy-[1.3,2.0)", services: "System-1.10.0", want: []string{
			none + " until a release is added: publish Basic 1.2.0, rebuilt against System 1.10.0; then Energy 1.4.0, rebuilt against Basic 1.2.0, System 1.10.0",
		}},
		{name: "a floor above all releases", floors: "Basic-[1.5,2.0)", want: []string{none + " until a release is added: publish Basic 1.5.0"}},
		{name: "a cycle is named", floors: "Egg-[1.0,2.0)", want: []string{
			"these models depend on each other in a cycle, so none can be installed first: Egg-1.0.0 → Hen-1.0.0 → Egg-1.0.0",
			none + ", and no rebuild would help; change the ranges, or the sources of the models",
		}},
	} {
		got := advice(rehearse(t, folder, c.floors, resolve.Setting{Installed: holding(c.installed), Services: holding(c.services)}))
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestSearchSaysWhenItsBudgetRanOut(t *testing.T) {
	r := rehearse(t, testenv.Catalog(t, small...), "Old", resolve.Setting{Services: holding("System-1.0.0"), Budget: 2})
	if last := r.Findings[len(r.Findings)-1]; r.Fix != nil || last.Code != resolve.OutOfBudget {
		t.Errorf("got %v and %v", r.Fix, r.Findings)
	}
}

func TestSearchDoesNotRetryUnrelatedChoices(t *testing.T) {
	models, floors := []string{"Base-1.0.0", "Base-1.1.0", "Last-1.0.0 Base-1.1.0"}, "First "
	for v := range 10 {
		models = append(models, fmt.Sprintf("First-1.%d.0 Base-1.%d.0", v, v/9))
	}
	for m := range 20 {
		floors += fmt.Sprintf("M%d ", m)
		models = append(models, fmt.Sprintf("M%d-1.0.0", m), fmt.Sprintf("M%d-1.1.0", m), fmt.Sprintf("M%d-1.2.0", m))
	}
	r := rehearse(t, testenv.Catalog(t, models...), floors+"Last", resolve.Setting{Budget: 300})
	if r.Fix == nil || r.Fix.Dependencies[1] != "First-[1.9.0,)" {
		t.Errorf("got %v and %v", r.Fix, r.Findings)
	}
}

func TestRehearsalReadsOnlyWhatItConsidersAndHidesNoFault(t *testing.T) {
	folder := testenv.Catalog(t, "A-1.0.0 B-1.1.0", "B-1.0.0", "B-1.1.0", "C-1.1.0")
	testenv.Write(t, folder, map[string]string{testenv.ModelFile("A", "1.1.0"): "{", testenv.ModelFile("B", "1.2.0"): "{", testenv.ModelFile("C", "1.0.0"): "{"})
	for floors, want := range map[string][]change.Code{"A B": {resolve.Unmet}, "C A B": {resolve.NotReadable, resolve.Unmet}} {
		r := rehearse(t, folder, floors, resolve.Setting{})
		var codes []change.Code
		for _, f := range r.Findings {
			codes = append(codes, f.Code)
		}
		if !slices.Equal(codes, want) || r.Fix == nil {
			t.Errorf("%s: got %v and %v", floors, r.Findings, r.Fix)
		}
	}
}

func TestRealFloorsGetTheLowestFix(t *testing.T) {
	folder, expected := realCatalog(t)
	for _, c := range expected.FloorLists {
		r := rehearse(t, folder, strings.Join(c.Dependencies, " "), resolve.Setting{Services: expected.Services})
		if c.FreshTenant.OK != (r.Fix == nil) {
			t.Fatalf("%v: the fix is %v", c.Dependencies, r.Fix)
		} else if r.Fix == nil {
			continue
		}
		var got []string
		for _, d := range dependencies(ck.ParseRange, strings.Join(r.Fix.Dependencies, " ")) {
			got = append(got, d.Name+"-"+d.Floor.String())
		}
		// For these three models, the order of names is the order of installs.
		lowest := c.FreshTenant.MinimalFloors[0]
		if want := slices.Sorted(slices.Values(slices.Concat(lowest.Floors, lowest.MustAlsoDeclare))); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", c.Dependencies, got, want)
		}
	}
}
