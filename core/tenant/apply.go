package tenant

import (
	"context"
	"maps"
	"slices"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/version"
)

// Blueprint is what applying one takes.
type Blueprint struct {
	Resolver *resolve.Resolver
	// Services holds the versions that the services ship.
	Services resolve.Versions
	// Rehearse returns the blueprint's models as they would end up on a tenant, and the findings.
	Rehearse func(installed resolve.Versions) (resolve.Versions, []change.Finding, error)
}

// Apply installs what a blueprint's rehearsal on this tenant ends up with.
func (r *Registry) Apply(ctx context.Context, tenant string, b Blueprint, caution Caution) (Verdict, error) {
	return r.carryOut(ctx, tenant, caution, func(d *draft) (v Verdict, err error) {
		var declared resolve.Versions
		if declared, v.Findings, err = b.Rehearse(d.versions()); err != nil || slices.ContainsFunc(v.Findings, cannotInstall) {
			return v, err
		}
		t, err := b.targets(ctx, d, declared)
		if err != nil {
			return v, err
		}
		steps, broken, err := d.installAll(t)
		v.Steps = steps
		// The rehearsal knows only versions. The store also knows which models fail, and those that no catalog has.
		foreseen := !change.Passed(v.Findings)
		for _, m := range d.sorted() {
			_, isDeclared := declared[m.Name]
			if isDeclared {
				d.offer(m)
			}
			switch {
			case isDeclared && m.Unmet != nil:
				v.Findings = append(v.Findings, change.Failf(resolve.Unmet, nil, "%s would be ResolveFailed: %s", m.ID(), d.causes(m)))
			case !foreseen && slices.Contains(broken, m):
				v.Findings = append(v.Findings, d.breakage(m))
			}
		}
		return v, err
	})
}

// cannotInstall reports whether a finding is one that force does not overrule.
func cannotInstall(f change.Finding) bool {
	return f.Severity == change.SeverityError && f.Code != resolve.BreaksInstalled
}

func (b Blueprint) targets(ctx context.Context, d *draft, declared resolve.Versions) (t targets, err error) {
	t = targets{}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if held := d.models[name]; held != nil && !held.Version.Less(declared[name]) {
			continue
		}
		if t[name], err = b.Resolver.Published(ctx, version.ID{Name: name, Version: declared[name]}); err != nil {
			return nil, err
		}
	}
	// The rehearsal counted on the services' models being there.
	return t, t.complete(d, func(wanted version.Requirement) (*ck.Header, error) {
		if shipped, isShipped := b.Services[wanted.Name]; isShipped {
			return b.Resolver.Published(ctx, version.ID{Name: wanted.Name, Version: shipped})
		}
		return nil, nil
	})
}
