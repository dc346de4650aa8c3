package tenant

import (
	"context"
	"maps"
	"slices"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/store"
	"umwelt/core/version"
)

// Caution says how far a change to several models may go.
type Caution struct {
	// DryRun reports the steps and the findings, and changes nothing.
	DryRun bool `json:"dryRun,omitzero"`
	// Force goes ahead although an installed model turns ResolveFailed.
	Force bool `json:"force,omitzero"`
}

// Step is one import of a plan.
type Step struct {
	// Name is the model's name.
	Name string `json:"name"`
	// From is the version that the tenant held, if any.
	From version.Version `json:"from,omitzero"`
	// To is the version to install.
	To version.Version `json:"to"`
	// Migrations lists the scripts that are due after the step.
	Migrations []string `json:"migrations,omitempty"`
}

// Plan is a change to several models, which is stored entirely or not at all.
type Plan struct {
	// Applied is false after a dry run or a refusal, which leave the tenant as it was.
	Applied bool `json:"applied"`
	// Steps lists the imports, each after those that it needs.
	Steps []Step `json:"steps"`
	// Events lists what to log and what to do, in order. It is empty unless the plan was applied.
	Events []Event `json:"events"`
}

// Verdict is a plan with what speaks against it.
type Verdict struct {
	Plan
	Findings []change.Finding
}

// targets holds the models to install, by name.
type targets map[string]*ck.Header

// complete adds what the targets and the tenant need and the tenant lacks
// altogether, as far as find knows of it.
func (t targets) complete(d *draft, find func(version.Requirement) (*ck.Header, error)) error {
	var needs []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		needs = append(needs, needsOf(t[name])...)
	}
	for _, m := range d.sorted() {
		if t[m.Name] == nil {
			needs = append(needs, m.Unmet...)
		}
	}
	for len(needs) > 0 {
		// A pin leaves no choice, so a range waits for it.
		next := max(0, slices.IndexFunc(needs, isPin))
		wanted, err := version.ParseRequirement(needs[next])
		if needs = slices.Delete(needs, next, next+1); err != nil {
			return err
		}
		if t[wanted.Name] != nil || d.models[wanted.Name] != nil {
			continue
		}
		header, err := find(wanted)
		if err != nil {
			return err
		}
		if header != nil {
			t[wanted.Name], needs = header, append(needs, needsOf(header)...)
		}
	}
	return nil
}

func isPin(need string) bool {
	wanted, _ := version.ParseRequirement(need) // a fault shows when its turn comes
	_, exact := wanted.Range.Exact()
	return exact
}

// installAll installs the targets, dependencies first, and re-validates once, so
// that no model fails on the way. It returns the models that end up newly failed.
func (d *draft) installAll(t targets) (steps []Step, broken []*store.Model, err error) {
	for _, name := range inOrder(slices.Collect(maps.Keys(t)), func(name string) []string { return needsOf(t[name]) }) {
		step := Step{Name: name, To: t[name].ID.Version}
		if held := d.models[name]; held != nil {
			step.From = held.Version
		}
		if err := d.install(t[name]); err != nil {
			return nil, nil, err
		}
		for _, m := range due(d.models[name]) {
			step.Migrations = append(step.Migrations, m.Path)
		}
		steps = append(steps, step)
	}
	broken, err = d.revalidate()
	return steps, broken, err
}

func (d *draft) breakage(m *store.Model) change.Finding {
	return change.Failf(resolve.BreaksInstalled, nil, "the change turns %s ResolveFailed (%s); publish a rebuilt %s first, or force it", m.ID(), d.causes(m), m.Name)
}

// carryOut stores what plan drafts, unless this is a dry run or a finding refuses it.
func (r *Registry) carryOut(ctx context.Context, tenant string, caution Caution, plan func(*draft) (Verdict, error)) (v Verdict, _ error) {
	d, err := r.update(ctx, tenant, func(d *draft) (err error) {
		if err = d.unpack(); err == nil {
			v, err = plan(d)
		}
		v.Applied = !caution.DryRun
		for i, f := range v.Findings {
			switch {
			case f.Severity != change.SeverityError:
			case caution.Force && (f.Code == resolve.BreaksInstalled || f.Code == StillFailed):
				v.Findings[i].Severity = change.SeverityWarning
			case f.Code != StillFailed: // what failed before is no reason to hold back the rest
				v.Applied = false
			}
		}
		if !v.Applied {
			d.discard()
		}
		return err
	})
	if err != nil {
		return Verdict{}, err
	}
	v.Events = d.events
	return v, nil
}
