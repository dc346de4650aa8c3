package resolve

import (
	"slices"

	"umwelt/core/change"
	"umwelt/core/format/ck"
)

// highestFloors holds, for each name in a list, the entry with the highest floor.
func highestFloors(floors []ck.Dependency) map[string]ck.Dependency {
	highest := make(map[string]ck.Dependency, len(floors))
	for _, floor := range floors {
		if known, isKnown := highest[floor.Name]; !isKnown || known.Floor.Less(floor.Floor) {
			highest[floor.Name] = floor
		}
	}
	return highest
}

// checkSeeds compares the seed data with the manifest, and with the tenant once the floors are installed.
func (run *rehearsal) checkSeeds(m *Manifest, editable bool) {
	run.Findings = append(run.Findings, m.Findings...)
	floors := highestFloors(m.Models)
	for _, seed := range m.Seeds {
		for _, need := range seed.Ranges {
			floor, isDeclared := floors[need.Name]
			held, isHeld := run.tenant[need.Name]
			switch {
			case isDeclared && (!isHeld || floor.Range.Below(held)): // the floor's own fault has been reported
			case !run.tenant.Meets(need.Requirement):
				finding := change.Failf(SeedUnmet, need.Place.Location(), "the seed data needs %s", shortfall(need, run.tenant))
				finding.Causes = []change.Cause{run.whyHeld(need.Name)}
				run.Findings = append(run.Findings, finding)
			case editable && isDeclared && need.Floor.Less(floor.Floor):
				finding := change.Warnf(SeedLags, need.Place.Location(),
					"the seed data still admits %s, but the manifest's floor is %s; raise it here too", wanted(need), floor.Floor)
				finding.Causes = []change.Cause{{Message: "the manifest asks for " + wanted(floor), Location: floor.Place.Location()}}
				run.Findings = append(run.Findings, finding)
			}
		}
	}
}

// following returns the seeds with each range moved up to its floor in the manifest.
func following(seeds []Seed, floors []ck.Dependency, tenant Versions) []Seed {
	highest := highestFloors(floors)
	seeds = slices.Clone(seeds)
	for i, seed := range seeds {
		seeds[i].Ranges = slices.Clone(seed.Ranges)
		for j, need := range seed.Ranges {
			floor, isDeclared := highest[need.Name]
			if !isDeclared {
				continue
			}
			if need.Floor.Less(floor.Floor) {
				need = From(need, floor.Floor)
			}
			if !tenant.Meets(need.Requirement) {
				need.Range, need.Floor = floor.Range, floor.Floor
			}
			seeds[i].Ranges[j] = need
		}
	}
	return seeds
}
