package tenant

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/store"
	"umwelt/core/version"
)

// MajorHeldBack is the finding for an upgrade that was not asked for.
var MajorHeldBack = change.FindingCode("MAJOR_HELD_BACK", "A newer major is published, and fix-all was not allowed to install it.")

// Upgrades says where FixAll finds its versions.
type Upgrades struct {
	Resolver *resolve.Resolver
	// Services holds the versions that the services ship, which stand in for the newest.
	Services   resolve.Versions
	AllowMajor bool
}

// FixAll takes each of a tenant's models to its newest release, and installs what they lack.
func (r *Registry) FixAll(ctx context.Context, tenant string, u Upgrades, caution Caution) (Verdict, error) {
	return r.carryOut(ctx, tenant, caution, func(d *draft) (v Verdict, _ error) {
		t, notes, err := u.targets(ctx, d)
		if err != nil {
			return v, err
		}
		steps, broken, err := d.installAll(t)
		for _, m := range d.sorted() {
			d.offer(m)
			if slices.Contains(broken, m) {
				v.Findings = append(v.Findings, d.breakage(m))
			} else if m.Unmet != nil {
				v.Findings = append(v.Findings, d.failure(m))
			}
		}
		v.Steps, v.Findings = steps, append(v.Findings, notes...)
		return v, err
	})
}

func (u Upgrades) targets(ctx context.Context, d *draft) (t targets, notes []change.Finding, _ error) {
	if err := u.checkServices(ctx, d); err != nil {
		return nil, nil, err
	}
	t = targets{}
	for _, held := range d.sorted() {
		newest, err := u.newest(ctx, above(held))
		if newest != nil && newest.ID.Version.Major() > held.Version.Major() && !u.AllowMajor {
			notes = append(notes, change.Notef(MajorHeldBack, nil, "%s is published, but a new major is installed only if that is allowed", newest.ID))
			sameMajor := above(held)
			sameMajor.Range.Upper = version.Bound{Version: version.New(held.Version.Major()+1, 0, 0), Exclusive: true}
			newest, err = u.newest(ctx, sameMajor)
		}
		if err != nil {
			return nil, nil, err
		}
		if newest != nil {
			t[held.Name] = newest
		}
	}
	return t, notes, t.complete(d, func(wanted version.Requirement) (*ck.Header, error) { return u.newest(ctx, wanted) })
}

// checkServices refuses a name that nobody knows: were it a typo, the model that
// was meant would rise past what the services ship, and never come down.
func (u Upgrades) checkServices(ctx context.Context, d *draft) error {
	for _, name := range slices.Sorted(maps.Keys(u.Services)) {
		if d.models[name] != nil {
			continue
		}
		known, err := u.Resolver.Highest(ctx, version.Requirement{Name: name})
		if known == nil {
			return cmp.Or(err, change.Errorf(change.NotFound, nil, "services names %s, which is neither installed nor published%s",
				name, change.Suggest(name, slices.Sorted(maps.Keys(d.models)))))
		}
	}
	return nil
}

func above(held *store.Model) version.Requirement {
	return version.Requirement{Name: held.Name, Range: version.Range{Lower: version.Bound{Version: held.Version, Exclusive: true}}}
}

// newest returns the highest release that meets a requirement, or nil. Of a model that the services ship, only their version counts.
func (u Upgrades) newest(ctx context.Context, wanted version.Requirement) (*ck.Header, error) {
	shipped, isShipped := u.Services[wanted.Name]
	switch {
	case !isShipped:
		return u.Resolver.Highest(ctx, wanted)
	case wanted.Range.Contains(shipped):
		return u.Resolver.Published(ctx, version.ID{Name: wanted.Name, Version: shipped})
	}
	return nil, nil
}
