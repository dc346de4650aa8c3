package resolve

import (
	"context"
	"slices"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// The findings that no floor can mend.
var (
	OddForm      = change.FindingCode("RANGE_FORM", "A range in a blueprint is written in a form that the manifest's schema does not allow.")
	FailsAlready = change.FindingCode("ALREADY_RESOLVE_FAILED", "A blueprint's model is on the tenant already, without the versions that its published release needs.")
)

// cautions lists what may stop an install whose floors are right. It takes the tenant as the blueprint leaves it.
func (run *rehearsal) cautions(ctx context.Context, m *Manifest, before Versions) (findings []change.Finding, _ error) {
	for _, d := range slices.Concat(m.Models, m.Bases) {
		if d.Place.Exists() && !d.HasManifestForm() && !d.Range.Lower.Open() && !d.Range.Lower.Exclusive {
			findings = append(findings, change.Warnf(OddForm, d.Place.Location(),
				"a blueprint's ranges must start with [ and end with ), such as %s", MajorOf(version.ID{Name: d.Name, Version: d.Floor})))
		}
	}
	for _, floor := range m.Models {
		held, isHeld := before[floor.Name]
		if !isHeld || held != run.tenant[floor.Name] {
			continue
		}
		model, err := run.readable(ctx, version.ID{Name: floor.Name, Version: held})
		if err != nil {
			return nil, err
		}
		if model == nil {
			continue
		}
		if i := slices.IndexFunc(model.Needs(), func(need ck.Dependency) bool {
			return !before.Meets(need.Requirement) && !run.tenant.Meets(need.Requirement)
		}); i >= 0 {
			findings = append(findings, change.Warnf(FailsAlready, floor.Place.Location(),
				"%s, and as published it needs %s; the install fails if that has left it ResolveFailed", run.whyHeld(floor.Name).Message, shortfall(model.Needs()[i], run.tenant)))
		}
	}
	return findings, nil
}
