package resolve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/tests/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func resolver(folder string) *resolve.Resolver {
	return resolve.New(must(catalog.Open([]string{folder}, document.Limits{})))
}

func dependencies(parse func(string, document.Node) (ck.Dependency, error), ids string) []ck.Dependency {
	var all []ck.Dependency
	for id := range strings.FieldsSeq(ids) {
		all = append(all, must(parse(id, document.Node{})))
	}
	return all
}

// holding returns nil for no ids.
func holding(ids string) (held resolve.Versions) {
	for _, pin := range dependencies(ck.ParsePin, ids) {
		if held == nil {
			held = resolve.Versions{}
		}
		held[pin.Name] = pin.Floor
	}
	return held
}

var small = []string{
	"System-1.0.0", "System-1.1.0", "System-1.10.0", "System-2.0.0",
	"Basic-1.0.0 System-1.0.0", "Basic-1.1.0 System-1.1.0",
	"Energy-1.2.0 Basic-1.0.0 System-1.0.0", "Energy-1.3.0 Basic-1.1.0 System-1.1.0",
	"Old-1.0.0 Energy-1.2.0",
	"Torn-1.0.0 Basic-1.0.0 System-1.1.0",
	"Orphan-1.0.0 Basic-1.0.5",
	"Loose-1.0.0 System-[1.1,2.0)", "Narrow-1.0.0 System-[1.0,1.5)",
	"Egg-1.0.0 Hen-1.0.0", "Hen-1.0.0 Egg-1.0.0",
}

func TestContexts(t *testing.T) {
	folder := testenv.Catalog(t, small...)
	for _, c := range []struct {
		name, context, asked, installed, services string
		// want has the resolved ids, and then each finding with its causes.
		want []string
	}{
		{name: "the highest match is found by number", context: "compile", asked: "System-[1.0,2.0)", want: []string{"System-1.10.0"}},
		{name: "a bare version has no ceiling", context: "compile", asked: "System-1.1", want: []string{"System-2.0.0"}},
		{name: "declared names come first, sorted", context: "compile", asked: "Energy Basic", want: []string{"Basic-1.1.0 Energy-1.3.0 System-1.1.0"}},
		{name: "pins of pins", context: "compile", asked: "Old", want: []string{"Old-1.0.0 Energy-1.2.0 Basic-1.0.0 System-1.0.0"}},
		{name: "models that need each other", context: "compile", asked: "Egg", want: []string{
			"Egg-1.0.0 Hen-1.0.0", "DEPENDENCY_CYCLE these models depend on each other in a cycle, so none can be installed first: Egg-1.0.0 → Hen-1.0.0 → Egg-1.0.0",
		}},
		{name: "a pin settles a dependency's range", context: "compile", asked: "Loose Basic", want: []string{"Basic-1.1.0 Loose-1.0.0 System-1.1.0"}},
		{name: "two dependencies' ranges meet", context: "compile", asked: "Loose Narrow", want: []string{"Loose-1.0.0 Narrow-1.0.0 System-1.1.0"}},
		{name: "no lower version is tried", context: "compile", asked: "Energy-[1.2] Basic-[1.0,2.0)", want: []string{
			"Basic-1.1.0 Energy-1.2.0 System-1.1.0",
			"VERSION_CONFLICT Energy 1.2.0 needs Basic 1.0.0, but Basic [1.0,2.0) resolves to 1.1.0",
			"VERSION_CONFLICT Energy 1.2.0 needs System 1.0.0, but Basic 1.1.0 needs System 1.1.0",
			"  Basic [1.0,2.0) resolves to 1.1.0",
		}},
		{name: "nothing in range", context: "compile", asked: "Basic-[2.0,3.0)", want: []string{
			"", "NO_MATCHING_VERSION Basic [2.0,3.0) is asked for, but CATALOG has Basic 1.0.0, 1.1.0",
		}},
		{name: "a mistyped name", context: "compile", asked: "basic-[1.0,2.0)", want: []string{
			"", `NO_MATCHING_VERSION basic [1.0,2.0) is asked for, but CATALOG has nothing named basic; the nearest known one is "Basic"`,
		}},
		{name: "an unpublished pin", context: "compile", asked: "Orphan-[1.0,2.0)", want: []string{
			"Orphan-1.0.0", "NO_MATCHING_VERSION Orphan 1.0.0 needs Basic 1.0.5, but CATALOG has Basic 1.0.0, 1.1.0", "  Orphan [1.0,2.0) resolves to 1.0.0",
		}},

		{name: "range mode meets the others' pins", context: "ranges", asked: "Energy-[1.2] Basic-[1.0,2.0) System-[1.0,2.0)", want: []string{"Basic-1.0.0 Energy-1.2.0 System-1.0.0"}},
		{name: "range mode meets the others' ranges", context: "ranges", asked: "Narrow System-[1.0,2.0)", want: []string{"Narrow-1.0.0 System-1.1.0"}},
		{name: "range mode does not backtrack", context: "ranges", asked: "Basic-[1.0,2.0) System-[1.0,1.1)", want: []string{
			"Basic-1.1.0 System-1.0.0", "VERSION_CONFLICT Basic 1.1.0 needs System 1.1.0, but System [1.0,1.1) resolves to 1.0.0", "  Basic [1.0,2.0) resolves to 1.1.0",
		}},

		{name: "exactly the pins", context: "import", asked: "Basic-1.0.0", want: []string{"Basic-1.0.0 System-1.0.0"}},
		{name: "pins that contradict", context: "import", asked: "Torn-1.0.0", want: []string{
			"Torn-1.0.0 Basic-1.0.0 System-1.1.0", "VERSION_CONFLICT Basic 1.0.0 needs System 1.0.0, but Torn 1.0.0 needs System 1.1.0", "  Torn 1.0.0 needs Basic 1.0.0",
		}},
		{name: "the tenant must hold the pins precisely", context: "import", asked: "Energy-1.2.0", installed: "System-1.1.0", want: []string{
			"Energy-1.2.0 Basic-1.0.0 System-1.0.0", "UNMET_DEPENDENCY Energy 1.2.0 needs Basic 1.0.0 (the tenant has none) and System 1.0.0 (the tenant has 1.1.0)",
		}},
		{name: "another pin of the import provides", context: "import", asked: "Energy-1.2.0 Basic-1.0.0", installed: "System-1.0.0", want: []string{"Energy-1.2.0 Basic-1.0.0 System-1.0.0"}},
		{name: "a retained range takes what is held", context: "import", asked: "Loose-1.0.0", installed: "System-1.1.0", want: []string{"Loose-1.0.0 System-1.1.0"}},

		{name: "the floor is the target", context: "blueprint", asked: "Basic-[1.0,2.0)", services: "System-1.0.0", want: []string{"Basic-1.0.0"}},
		{name: "no downgrade", context: "blueprint", asked: "Basic-[1.0,2.0)", installed: "Basic-1.1.0", services: "System-1.1.0", want: []string{"Basic-1.1.0"}},
		{name: "the service redirect", context: "blueprint", asked: "System-[1.0,)", installed: "System-0.9.0", services: "System-1.1.0", want: []string{"System-1.1.0"}},
		{name: "no redirect below the floor", context: "blueprint", asked: "System-[1.10,)", services: "System-1.1.0", want: []string{"System-1.10.0"}},
		{name: "floors install in list order", context: "blueprint", asked: "Energy-[1.3,2.0) Basic-[1.1,2.0)", services: "System-1.1.0", want: []string{
			"Energy-1.3.0 Basic-1.1.0", "UNMET_DEPENDENCY Energy 1.3.0 needs Basic 1.1.0 (the tenant has none)",
			"  Energy [1.3,2.0) installs its floor, 1.3.0", "  Energy 1.3.0 pins Basic 1.1.0", "  Basic [1.1,2.0) has not been installed by then",
		}},
		{name: "above the ceiling", context: "blueprint", asked: "System-[1.0,2.0)", services: "System-2.0.0", want: []string{
			"System-2.0.0", "ABOVE_CEILING System [1.0,2.0) is asked for, but the tenant ends up with 2.0.0, and nothing is downgraded; widen the range",
			"  the services ship System 2.0.0",
		}},
		{name: "an unpublished floor", context: "blueprint", asked: "Energy-[1.0,2.0)", want: []string{
			"", "FLOOR_NOT_INSTALLABLE Energy [1.0,2.0) cannot be installed, because its floor, 1.0.0, is not published; write Energy-[1.2.0,2.0) to start at the nearest published version",
		}},
		{name: "an exclusive floor", context: "blueprint", asked: "Energy-(1.2,2.0)", want: []string{
			"", "FLOOR_NOT_INSTALLABLE Energy (1.2,2.0) cannot be installed, because it excludes its own floor; write Energy-[1.3.0,2.0) to start at the nearest published version",
		}},
		{name: "an upgrade strands a bystander", context: "blueprint", asked: "System-[1.1,2.0)", installed: "System-1.0.0 Basic-1.0.0", want: []string{
			"System-1.1.0", "BREAKS_INSTALLED raising System from 1.0.0 to 1.1.0 turns Basic 1.0.0 ResolveFailed, because it needs System 1.0.0",
			"  the tenant already holds Basic 1.0.0", "  Basic 1.0.0 pins System 1.0.0",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var outcome resolve.Outcome
			switch r := resolver(folder); c.context {
			case "compile":
				outcome = must(r.Compile(t.Context(), dependencies(ck.ParseRange, c.asked), ck.ExactPins))
			case "ranges":
				outcome = must(r.Compile(t.Context(), dependencies(ck.ParseRange, c.asked), ck.RetainRanges))
			case "import":
				outcome = must(r.Import(t.Context(), dependencies(ck.ParsePin, c.asked), holding(c.installed)))
			default:
				outcome = must(r.Blueprint(t.Context(), dependencies(ck.ParseRange, c.asked), holding(c.installed), holding(c.services)))
			}
			got := []string{strings.Trim(fmt.Sprint(outcome.Order), "[]")}
			for _, f := range outcome.Findings {
				got = append(got, string(f.Code)+" "+strings.ReplaceAll(f.Message, folder, "CATALOG"))
				for _, cause := range f.Causes {
					got = append(got, "  "+cause.Message)
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(c.want, "\n"))
			}
		})
	}
}

func TestBrokenCatalogIsAnErrorAndNoFinding(t *testing.T) {
	file := testenv.ModelFile("Basic", "1.0.0")
	for folder, want := range map[string]change.Code{
		t.TempDir() + "/missing":                                                   catalog.Unreachable,
		testenv.Folder(t, map[string]string{file: `{"modelId": `}):                 document.SyntaxError,
		testenv.Folder(t, map[string]string{file: `{"modelId": "Another-1.0.0"}`}): change.InvalidDocument,
	} {
		outcome, err := resolver(folder).Compile(t.Context(), dependencies(ck.ParseRange, "Basic"), ck.ExactPins)
		if !change.HasCode(err, want) || outcome.Findings != nil {
			t.Errorf("got %v and %v, want %s", err, outcome.Findings, want)
		}
	}
}
