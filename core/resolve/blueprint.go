package resolve

import (
	"context"
	"maps"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// Setting is the tenant that a blueprint is rehearsed on.
type Setting struct {
	// Installed overrides Services by name.
	Installed, Services Versions
	// Budget is how many versions the search for a fix may try. Zero means the default.
	Budget int
}

// Tenant returns the models that the tenant starts with.
func (on Setting) Tenant() Versions {
	tenant := Versions{}
	maps.Copy(tenant, on.Services)
	maps.Copy(tenant, on.Installed)
	return tenant
}

// Rehearsal is the outcome of a blueprint, and the way out if it has a fault.
type Rehearsal struct {
	Outcome
	// Fix is nil if there is no fault, or no floors that work.
	Fix *Fix
	// Missing lists what must be published, if no floors work.
	Missing []Missing
}

// Rehearse applies a blueprint's bases and then the blueprint, and looks for a fix if anything is amiss.
func (r *Resolver) Rehearse(ctx context.Context, m *Manifest, on Setting) (result Rehearsal, _ error) {
	run := r.start(on)
	bases, reasons, err := run.basesOf(ctx, m)
	if err != nil {
		return result, err
	}
	basesHold := run.Findings == nil
	for _, base := range bases {
		sound, err := run.applyBase(ctx, base, reasons[base], basesHold, on)
		if err != nil {
			return result, err
		}
		basesHold, result.Missing = basesHold && sound.Findings == nil, append(result.Missing, sound.Missing...)
	}
	behindBases := maps.Clone(run.tenant)
	if err := run.apply(ctx, m, true); err != nil {
		return result, err
	}
	order := run.declared(append(bases, m))
	cautions, err := run.cautions(ctx, m, on.Tenant())
	if err != nil {
		return result, err
	}
	if run.tenant = behindBases; basesHold && slices.ContainsFunc(run.Findings, callsForFix) {
		result, err = run.repair(ctx, m, m.Models, on)
	}
	result.Outcome = Outcome{order, append(run.Findings, cautions...)}
	return result, err
}

func callsForFix(f change.Finding) bool { return f.Code != BadSeed }

// applyBase applies a published blueprint. No edit of the one that needs it can
// mend its faults, so the first that fails gets advice of its own.
func (run *rehearsal) applyBase(ctx context.Context, base *Manifest, reasons []change.Cause, advise bool, on Setting) (result Rehearsal, err error) {
	start, before := len(run.Findings), maps.Clone(run.tenant)
	if err := run.apply(ctx, base, false); err != nil || len(run.Findings) == start {
		return result, err
	}
	if advise && slices.ContainsFunc(run.Findings[start:], callsForFix) {
		after := run.tenant
		run.tenant = before
		result, err = run.repair(ctx, base, base.Models, on)
		run.tenant = after
	}
	if result.Fix != nil {
		run.Findings = append(run.Findings, change.Warnf(NoFix, base.Place.Location(),
			"no floors work until a release is added: publish a new version of the blueprint %s with %s", base.ID.Name, strings.Join(result.Fix.Dependencies, ", ")))
	}
	result.Findings = run.Findings[start:]
	for i, finding := range result.Findings {
		result.Findings[i].Causes = slices.Concat(reasons, finding.Causes)
	}
	return result, err
}

// Blueprint rehearses installing floors, in their order, on a tenant that holds
// the services' models and the installed ones. Nothing is installed for a floor's
// own pins. After a failure it carries on as if that step had worked, so that
// each fault is reported once.
func (r *Resolver) Blueprint(ctx context.Context, floors []ck.Dependency, installed, services Versions) (Outcome, error) {
	run, m := r.start(Setting{Installed: installed, Services: services}), &Manifest{Blueprint: ck.Blueprint{Models: floors}}
	err := run.apply(ctx, m, true)
	return Outcome{run.declared([]*Manifest{m}), run.Findings}, err
}

type rehearsal struct {
	*Resolver
	Findings         []change.Finding
	services, tenant Versions
	// installers holds the floor that brought each model to its version.
	installers map[string]ck.Dependency
	upgrades   []upgrade
	unreadable map[version.ID]bool
}

// upgrade records that a floor replaced a version which the tenant held.
type upgrade struct {
	floor ck.Dependency
	from  version.Version
}

func (r *Resolver) start(on Setting) *rehearsal {
	return &rehearsal{Resolver: r, services: on.Services, tenant: on.Tenant(), installers: map[string]ck.Dependency{}, unreadable: map[version.ID]bool{}}
}

// apply rehearses one blueprint, without its bases.
func (run *rehearsal) apply(ctx context.Context, m *Manifest, editable bool) error {
	run.upgrades = nil
	listed := highestFloors(m.Models)
	for _, floor := range m.Models {
		if err := run.install(ctx, floor, listed); err != nil {
			return err
		}
	}
	if err := run.checkBystanders(ctx); err != nil {
		return err
	}
	for _, floor := range m.Models {
		if held, isHeld := run.tenant[floor.Name]; isHeld && floor.Range.Above(held) {
			finding := change.Failf(AboveCeiling, floor.Place.Location(),
				"%s is asked for, but the tenant ends up with %s, and nothing is downgraded; widen the range", wanted(floor), held)
			finding.Causes = []change.Cause{run.whyHeld(floor.Name)}
			run.Findings = append(run.Findings, finding)
		}
	}
	run.checkSeeds(m, editable)
	return nil
}

// declared lists the versions that the tenant has of the blueprints' models.
func (run *rehearsal) declared(applied []*Manifest) (order []version.ID) {
	seen := map[string]bool{}
	for _, m := range applied {
		for _, floor := range m.Models {
			if held, isHeld := run.tenant[floor.Name]; isHeld && !floor.Range.Below(held) && !seen[floor.Name] {
				seen[floor.Name], order = true, append(order, version.ID{Name: floor.Name, Version: held})
			}
		}
	}
	return order
}

func (run *rehearsal) install(ctx context.Context, floor ck.Dependency, listed map[string]ck.Dependency) error {
	held, isHeld := run.tenant[floor.Name]
	if isHeld && !floor.Range.Below(held) {
		return nil
	}
	target, shipped := run.services[floor.Name]
	if !shipped || floor.Range.Below(target) {
		if published, err := run.checkFloor(ctx, floor); !published {
			return err
		}
		target = floor.Floor
		model, err := run.readable(ctx, version.ID{Name: floor.Name, Version: target})
		if err != nil {
			return err
		}
		if model != nil {
			run.checkNeeds(floor, &model.Header, listed)
		}
	}
	if isHeld {
		run.upgrades = append(run.upgrades, upgrade{floor, held})
	}
	run.tenant[floor.Name], run.installers[floor.Name] = target, floor
	return nil
}

// checkFloor reports whether a range's lower bound is a published version.
func (run *rehearsal) checkFloor(ctx context.Context, floor ck.Dependency) (bool, error) {
	releases, err := run.published(ctx, floor.Name)
	if err != nil {
		return false, err
	}
	i := slices.IndexFunc(releases, func(r catalog.Release) bool { return floor.Range.Contains(r.Version) })
	if i < 0 {
		run.Findings = append(run.Findings, run.noMatch(ctx, demand{Dependency: floor}))
		return false, nil
	}
	lower := floor.Range.Lower
	fault := "its floor, " + lower.Version.String() + ", is not published"
	switch {
	case releases[i].Version == lower.Version:
		return true, nil
	case lower.Open():
		fault = "it has no floor"
	case lower.Exclusive:
		fault = "it excludes its own floor"
	}
	run.Findings = append(run.Findings, change.Failf(BadFloor, floor.Place.Location(),
		"%s cannot be installed, because %s; write %s to start at the nearest published version", wanted(floor), fault, From(floor, releases[i].Version)))
	return false, nil
}

// checkBystanders finds the models that an upgrade leaves without a version they need.
func (run *rehearsal) checkBystanders(ctx context.Context) error {
	if run.upgrades == nil {
		return nil
	}
	upgrades := map[string][]upgrade{}
	for _, moved := range run.upgrades {
		upgrades[moved.floor.Name] = append(upgrades[moved.floor.Name], moved)
	}
	return run.eachHeld(ctx, func(model *model) {
		for _, need := range model.Needs() {
			for _, moved := range upgrades[need.Name] {
				if now := run.tenant[need.Name]; need.Range.Contains(moved.from) && !need.Range.Contains(now) {
					finding := change.Failf(BreaksInstalled, moved.floor.Place.Location(),
						"raising %s from %s to %s turns %s ResolveFailed, because it needs %s", need.Name, moved.from, now, spoken(model.ID), wanted(need))
					finding.Causes = []change.Cause{run.whyHeld(model.ID.Name), whyNeeded(&model.Header, need)}
					run.Findings = append(run.Findings, finding)
				}
			}
		}
	})
}
