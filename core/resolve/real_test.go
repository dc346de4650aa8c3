package resolve_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/source"
	"umwelt/tests/testenv"
)

type expectations struct {
	Services               resolve.Versions
	ConflictingPins        []string
	Blueprints, FloorLists []struct {
		ID           string
		Dependencies []string
		FreshTenant  struct {
			OK            bool
			Tenant        resolve.Versions
			FailsAt       string
			Why           []string
			MinimalFloors []struct{ Floors, MustAlsoDeclare []string }
		}
	}
}

func realCatalog(t *testing.T) (folder string, expected expectations) {
	if err := json.Unmarshal([]byte(testenv.Read(t, testenv.Data(t, "ck", "expected", "resolve.json"))), &expected); err != nil {
		t.Fatal(err)
	}
	return testenv.Data(t, "ck", "catalog"), expected
}

func parse(t *testing.T, file string) document.Node {
	return must(must(source.Disk(file, document.Limits{})).Parse(t.Context())).Root()
}

func TestRealFloorsGetTheirOutcome(t *testing.T) {
	folder, expected := realCatalog(t)
	cases := slices.Concat(expected.Blueprints, expected.FloorLists)
	if len(cases) != 16 {
		t.Fatalf("%d cases, want 16", len(cases))
	}
	for _, c := range cases {
		floors := dependencies(ck.ParseRange, strings.Join(c.Dependencies, " "))
		if c.ID != "" {
			floors = must(ck.ReadBlueprint(parse(t, must(filepath.Glob(filepath.Join(folder, "blueprints/v1/*/*/*", c.ID, "blueprint.yaml")))[0]))).Models
		}
		outcome, want := must(resolver(folder).Blueprint(t.Context(), floors, nil, expected.Services)), c.FreshTenant
		if want.OK {
			if outcome.Findings != nil || !maps.Equal(outcome.Versions(), want.Tenant) {
				t.Errorf("%s%v: got %v, want %v", c.ID, c.Dependencies, outcome, want.Tenant)
			}
			continue
		}
		reword := strings.NewReplacer("needs ", "", "-", " ", ", tenant", " (the tenant")
		message := reword.Replace(want.FailsAt) + " needs " + reword.Replace(strings.Join(want.Why, ") and ")) + ")"
		if outcome.Findings == nil || outcome.Findings[0].Message != message {
			t.Errorf("%s%v: got %v, want %s", c.ID, c.Dependencies, outcome.Findings, message)
		}
	}
}

func TestOnlyRealModelsWithConflictingPinsFailToImport(t *testing.T) {
	folder, expected := realCatalog(t)
	r := resolver(folder)
	var failed []string
	for _, file := range must(filepath.Glob(filepath.Join(folder, "ck-models/v2/*/*/*/ck-*.json"))) {
		id := parse(t, file).Get("modelId").Text()
		outcome := must(r.Import(t.Context(), dependencies(ck.ParsePin, id), nil))
		if slices.ContainsFunc(outcome.Findings, func(f change.Finding) bool { return f.Code == resolve.Conflict }) {
			failed = append(failed, id)
		} else if outcome.Findings != nil {
			t.Errorf("%s: %v", id, outcome.Findings)
		}
	}
	slices.Sort(failed)
	if want := slices.Sorted(slices.Values(expected.ConflictingPins)); len(want) != 26 || !slices.Equal(failed, want) {
		t.Errorf("got %v\nwant %v", failed, want)
	}
}

func TestRealServicesAreTheCatalogsNewest(t *testing.T) {
	folder, expected := realCatalog(t)
	if services, _, err := resolver(folder).NewestServices(t.Context()); err != nil || !maps.Equal(services, expected.Services) {
		t.Errorf("got %v, %v", services, err)
	}
}
