package resolve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// DefaultBudget is how many versions the search for a fix may try.
const DefaultBudget = 200_000

// Fix is the lowest floors that work. It has been rehearsed.
type Fix struct {
	// Dependencies is the whole corrected list of range ids, in install order.
	Dependencies []string `json:"dependencies"`
	// Floors lists the entries of that list that are new or raised.
	Floors []Move `json:"floors"`
	// Reordered is true if the old entries change their order.
	Reordered bool `json:"reordered"`
	// Seeds lists the ranges in the seed data that must follow.
	Seeds []Move `json:"seeds"`

	before, after *Manifest
}

// Move is one range that changes.
type Move struct {
	// From is the range id as it is. It is absent for a new entry.
	From string `json:"from,omitzero"`
	// To is the range id as it must be.
	To string `json:"to"`
	// Location is where the range is written.
	Location *change.Location `json:"location,omitzero"`
}

// From returns a dependency with its floor moved.
func From(d ck.Dependency, floor version.Version) ck.Dependency {
	d.Range, d.Floor = d.Range.From(floor), floor
	return d
}

// MajorOf returns the dependency on a release or any later one of its major.
func MajorOf(id version.ID) ck.Dependency {
	within, _ := version.ParseRange(fmt.Sprintf("[%s,%d.0)", id.Version, id.Version.Major()+1))
	return ck.Dependency{Requirement: version.Requirement{Name: id.Name, Range: within}, Floor: id.Version}
}

// Repair finds the lowest floors at or above the given ones, which stand for a
// manifest's own, entry by entry. It leaves the manifest's bases out.
func (r *Resolver) Repair(ctx context.Context, m *Manifest, floors []ck.Dependency, on Setting) (Rehearsal, error) {
	run := r.start(on)
	result, err := run.repair(ctx, m, floors, on)
	result.Findings = run.Findings
	return result, err
}

// repair works on a tenant that has the bases applied. It adds findings if there is no fix.
func (run *rehearsal) repair(ctx context.Context, m *Manifest, floors []ck.Dependency, on Setting) (result Rehearsal, err error) {
	budget := cmp.Or(on.Budget, DefaultBudget)
	p := &problem{rehearsal: run, fresh: on.Tenant(), asked: askedBy(floors, m.Seeds), budget: budget}
	if result.Fix, err = p.fix(ctx, m, floors, on); result.Fix == nil && err == nil {
		result.Missing, err = p.explainNoFix(ctx, m, floors)
	}
	if errors.Is(err, errOutOfBudget) {
		run.Findings, err = append(run.Findings, change.Warnf(OutOfBudget, m.Place.Location(),
			"the search for a fix ran out of its budget of %d steps, so there may be one; raise fixBudget (--fix-budget), or narrow the ranges", budget)), nil
	}
	return result, err
}

// askedBy lists the ranges to meet. A seed's range for a declared model only raises the floor, since it follows the manifest.
func askedBy(floors []ck.Dependency, seeds []Seed) (asked []version.Requirement) {
	for _, floor := range floors {
		asked = append(asked, floor.Requirement)
	}
	declared := highestFloors(floors)
	for _, seed := range seeds {
		for _, need := range seed.Ranges {
			if _, isDeclared := declared[need.Name]; isDeclared {
				need.Range = version.Range{Lower: need.Range.Lower}
			}
			asked = append(asked, need.Requirement)
		}
	}
	return asked
}

// fix moves a model past the version that the services ship only if nothing else works.
func (p *problem) fix(ctx context.Context, m *Manifest, floors []ck.Dependency, on Setting) (*Fix, error) {
	for _, spare := range slices.Compact([]bool{len(p.services) > 0, false}) {
		s := &search{problem: p, spareServices: spare, mayPublish: func(string) bool { return false }}
		solved, err := s.run(ctx)
		if err != nil {
			return nil, err
		}
		if solved {
			return s.rehearsed(ctx, m, s.floors(floors), on)
		}
	}
	return nil, nil
}

// rehearsed returns the fix if it passes behind the manifest's bases, and as a bare list too.
func (s *search) rehearsed(ctx context.Context, before *Manifest, floors []ck.Dependency, on Setting) (*Fix, error) {
	after, tenant := *before, maps.Clone(s.tenant)
	for name, o := range s.chosen {
		tenant[name] = o.version
	}
	after.Models, after.Seeds, after.Findings = floors, following(before.Seeds, floors, tenant), nil
	behindBases := s.start(Setting{Installed: s.tenant, Services: s.services})
	if err := behindBases.apply(ctx, &after, true); err != nil {
		return nil, err
	}
	alone, err := s.Blueprint(ctx, floors, on.Installed, on.Services)
	if err != nil || !change.Passed(behindBases.Findings) || !change.Passed(alone.Findings) {
		return nil, err
	}
	for _, floor := range floors {
		if shipped, isShipped := s.services[floor.Name]; isShipped && !s.spareServices && floor.Range.Below(shipped) {
			s.Findings = append(s.Findings, change.Warnf(PastServices, floor.Place.Location(),
				"the fix needs %s, though the services ship %s; upgrade the services first", spoken(version.ID{Name: floor.Name, Version: floor.Floor}), shipped))
		}
	}
	return describeFix(before, &after), nil
}

func describeFix(before, after *Manifest) *Fix {
	fix := &Fix{before: before, after: after}
	// An entry is known by its name, and by its turn among the entries of that name.
	turns := map[string][]int{}
	for i, floor := range before.Models {
		turns[floor.Name] = append(turns[floor.Name], i)
	}
	previous := -1
	for _, floor := range after.Models {
		fix.Dependencies = append(fix.Dependencies, floor.String())
		if len(turns[floor.Name]) == 0 {
			fix.Floors = append(fix.Floors, Move{To: floor.String()})
			continue
		}
		position := turns[floor.Name][0]
		fix.Floors = appendMove(fix.Floors, before.Models[position], floor)
		fix.Reordered = fix.Reordered || position < previous
		previous, turns[floor.Name] = position, turns[floor.Name][1:]
	}
	for i, seed := range after.Seeds {
		for j, need := range seed.Ranges {
			fix.Seeds = appendMove(fix.Seeds, before.Seeds[i].Ranges[j], need)
		}
	}
	return fix
}

func appendMove(moves []Move, from, to ck.Dependency) []Move {
	if from.Range == to.Range {
		return moves
	}
	return append(moves, Move{from.String(), to.String(), from.Place.Location()})
}
