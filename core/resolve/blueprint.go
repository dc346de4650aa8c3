package resolve

import (
	"context"
	"maps"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// ServiceManaged reports whether services ship the model: System and System.*.
func ServiceManaged(name string) bool { return name == "System" || strings.HasPrefix(name, "System.") }

// NewestServices returns the newest release of each service-managed model, and
// a note that says so.
func (r *Resolver) NewestServices(ctx context.Context) (Versions, change.Finding, error) {
	names, err := r.catalogs.Names(ctx)
	if err != nil {
		return nil, change.Finding{}, err
	}
	services := Versions{}
	listed := []string{"none"}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !ServiceManaged(name) }) {
		releases, err := r.published(ctx, name)
		if err != nil {
			return nil, change.Finding{}, err
		}
		if len(releases) > 0 {
			newest := releases[len(releases)-1].ID
			listed = append(listed[:len(services)], spoken(newest))
			services[name] = newest.Version
		}
	}
	return services, change.Notef(AssumedServices, nil, "no service versions were given, so the tenant holds the catalog's newest: %s", strings.Join(listed, ", ")), nil
}

// Blueprint rehearses installing floors, in their order, on a tenant that holds
// the services' models and the installed ones. Nothing is installed for a floor's
// own pins. After a failure it carries on as if that step had worked, so that
// each fault is reported once.
func (r *Resolver) Blueprint(ctx context.Context, floors []ck.Dependency, installed, services Versions) (Outcome, error) {
	run := rehearsal{Resolver: r, services: services, tenant: Versions{}}
	maps.Copy(run.tenant, services)
	maps.Copy(run.tenant, installed)
	for _, floor := range floors {
		if err := run.install(ctx, floor); err != nil {
			return Outcome{}, err
		}
	}
	if err := run.checkBystanders(ctx); err != nil {
		return Outcome{}, err
	}
	for _, floor := range floors {
		held, isHeld := run.tenant[floor.Name]
		if !isHeld || floor.Range.Below(held) {
			continue
		}
		if id := (version.ID{Name: floor.Name, Version: held}); !slices.Contains(run.Order, id) {
			run.Order = append(run.Order, id)
		}
		if floor.Range.Above(held) {
			run.Findings = append(run.Findings, change.Failf(AboveCeiling, floor.Place.Location(),
				"%s is asked for, but the tenant ends up with %s, and nothing is downgraded; widen the range", wanted(floor), held))
		}
	}
	return run.Outcome, nil
}

type rehearsal struct {
	*Resolver
	Outcome
	services, tenant Versions
	upgrades         []upgrade
}

// upgrade records that a floor replaced a version which the tenant held.
type upgrade struct {
	floor ck.Dependency
	from  version.Version
}

func (run *rehearsal) install(ctx context.Context, floor ck.Dependency) error {
	held, isHeld := run.tenant[floor.Name]
	if isHeld && !floor.Range.Below(held) {
		return nil
	}
	target, shipped := run.services[floor.Name]
	if !shipped || floor.Range.Below(target) {
		model, err := run.floorModel(ctx, floor)
		if model == nil {
			return err
		}
		run.Findings = append(run.Findings, unmet(floor, &model.Header, run.tenant)...)
		target = model.ID.Version
	}
	if isHeld {
		run.upgrades = append(run.upgrades, upgrade{floor, held})
	}
	run.tenant[floor.Name] = target
	return nil
}

// floorModel returns the model at a range's lower bound, or nil after a finding.
func (run *rehearsal) floorModel(ctx context.Context, floor ck.Dependency) (*model, error) {
	releases, err := run.published(ctx, floor.Name)
	if err != nil {
		return nil, err
	}
	lower := floor.Range.Lower
	for _, nearest := range releases {
		if !floor.Range.Contains(nearest.Version) {
			continue
		}
		if nearest.Version == lower.Version {
			return run.read(ctx, nearest)
		}
		fault := "its floor, " + lower.Version.String() + ", is not published"
		if lower.Open() {
			fault = "it has no floor"
		} else if lower.Exclusive {
			fault = "it excludes its own floor"
		}
		run.Findings = append(run.Findings, change.Failf(BadFloor, floor.Place.Location(),
			"%s cannot be installed, because %s; write %s-%s to start at the nearest published version",
			wanted(floor), fault, floor.Name, floor.Range.From(nearest.Version)))
		return nil, nil
	}
	run.Findings = append(run.Findings, run.noMatch(ctx, demand{Dependency: floor}))
	return nil, nil
}

// checkBystanders finds the models that an upgrade leaves without a version they need.
func (run *rehearsal) checkBystanders(ctx context.Context) error {
	if run.upgrades == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(run.tenant)) {
		model, err := run.highest(ctx, version.ID{Name: name, Version: run.tenant[name]}.Pin())
		if err != nil {
			return err
		}
		if model == nil {
			continue
		}
		for _, need := range model.Needs() {
			for _, moved := range run.upgrades {
				if now := run.tenant[need.Name]; moved.floor.Name == need.Name && need.Range.Contains(moved.from) && !need.Range.Contains(now) {
					run.Findings = append(run.Findings, change.Failf(BreaksInstalled, moved.floor.Place.Location(),
						"raising %s from %s to %s turns %s ResolveFailed, because it needs %s", need.Name, moved.from, now, spoken(model.ID), wanted(need)))
				}
			}
		}
	}
	return nil
}
