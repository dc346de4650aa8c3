package audit

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/resolve"
	"umwelt/core/work"
)

// NotInstallable is the finding for a published blueprint whose rehearsal fails.
var NotInstallable = change.FindingCode("BLUEPRINT_NOT_INSTALLABLE", "A published blueprint cannot be installed on a fresh tenant.")

func (o *Outcome) auditBlueprints(ctx context.Context, catalogs catalog.Set, given resolve.Versions) error {
	survey, err := catalogs.Blueprints().Survey(ctx)
	if err != nil {
		return err
	}
	if o.addFaults(survey.Faults); len(survey.Names) == 0 {
		return nil
	}
	services, notes, err := resolve.New(catalogs).Services(ctx, given)
	if resolve.Fatal(err) {
		return err
	} else if err != nil {
		notes = []change.Finding{change.Failf(NotInstallable, nil, "no blueprint could be rehearsed: %v", err)}
		survey.Names = nil
	}
	parts := make([]Outcome, len(survey.Names))
	err = work.Each(len(parts), catalogs.Readers(runtime.GOMAXPROCS(0)), func(i int) error {
		return survey.Visit(ctx, survey.Names[i], func(releases []catalog.Release, faults []catalog.Fault) error {
			parts[i].addFaults(faults)
			// A resolver keeps the models that it has read, and one blueprint's versions share most of them.
			resolver := resolve.New(catalogs)
			for _, release := range releases {
				if err := parts[i].auditBlueprint(ctx, resolver, release, services); err != nil {
					return err
				}
			}
			return nil
		})
	})
	for _, part := range parts {
		o.Add(part)
	}
	for _, note := range notes {
		o.Findings = append(o.Findings, Finding{Finding: note})
	}
	return err
}

func (o *Outcome) auditBlueprint(ctx context.Context, resolver *resolve.Resolver, release catalog.Release, services resolve.Versions) error {
	o.Checked.Blueprints++
	manifest, err := resolve.PublishedManifest(ctx, release)
	if err != nil {
		return o.skip(release, err)
	}
	rehearsal, err := resolver.Rehearse(ctx, manifest, resolve.Setting{Services: services})
	if err != nil {
		return o.skip(release, err)
	}
	lags := func(f change.Finding) bool { return f.Code == resolve.SeedLags }
	if faults := slices.DeleteFunc(slices.Clone(rehearsal.Findings), lags); !change.Passed(faults) {
		o.Findings = append(o.Findings, Finding{notInstallable(release, faults, rehearsal.Fix), release.String()})
	}
	for _, finding := range rehearsal.Findings {
		if lags(finding) {
			finding.Message = release.String() + ": " + finding.Message
			o.Findings = append(o.Findings, Finding{finding, release.String()})
		}
	}
	return nil
}

// notInstallable leads with the first fault. Its causes follow, then the other faults, and then the way out.
func notInstallable(release catalog.Release, faults []change.Finding, fix *resolve.Fix) change.Finding {
	finding := change.Failf(NotInstallable, faults[0].Location, "%s cannot be installed: %s", release.ID, faults[0].Message)
	finding.Causes = faults[0].Causes
	for _, other := range faults[1:] {
		finding.Causes = append(finding.Causes, change.Cause{Message: other.Message, Location: other.Location})
	}
	if fix != nil {
		finding.Causes = append(finding.Causes, change.Cause{Message: "these floors work: " + strings.Join(fix.Dependencies, ", ")})
	}
	return finding
}
