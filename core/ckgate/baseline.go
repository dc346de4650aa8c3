package ckgate

import (
	"context"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
	"umwelt/core/version"
	"umwelt/core/work"
)

// findBaseline chooses and loads the baseline, or records that it cannot be known.
func (x *examination) findBaseline(ctx context.Context) error {
	published, withdrawn, err := history(ctx, x.baselines, x.Name)
	if err != nil {
		return err
	}
	x.published = gate.ByMajorLine(published, x.Declared)
	x.published.Withdrawn = withdrawn
	x.Baseline = x.published
	if x.options.LocalBaselines {
		if err := x.considerLocalBuilds(ctx); err != nil {
			return err
		}
	}
	if !x.weighOutages() {
		x.Baseline = gate.Baseline{}
		return nil
	}
	if !x.Baseline.Found() {
		return nil
	}
	if x.Baseline.Name != x.Name {
		x.Findings = append(x.Findings, change.Warnf(gate.BaselineChoice, x.Place.Location(),
			"%s was published as %s; other models will not find it under the new spelling", x.Name, x.Baseline.Name))
	}
	x.old, err = x.load(ctx, x.Baseline.Release)
	return err
}

// history lists a model's releases, lowest first, and its withdrawn numbers, which are no releases.
func history(ctx context.Context, catalogs catalog.Set, name string) (releases []catalog.Release, withdrawn []version.Version, _ error) {
	err := work.Each(2, 2, func(i int) (err error) {
		if i == 0 {
			releases, err = catalogs.ReleasesInAnyCase(ctx, name)
		} else {
			withdrawn, err = catalogs.Withdrawn(ctx, name)
		}
		return err
	})
	return slices.DeleteFunc(releases, func(r catalog.Release) bool { return slices.Contains(withdrawn, r.Version) }), withdrawn, err
}

// BaselineMode returns the mode of the release that the gate compares a version with. With none, pins are exact.
func BaselineMode(ctx context.Context, catalogs catalog.Set, id version.ID) (ck.Mode, error) {
	published, _, err := history(ctx, catalogs, id.Name)
	baseline := gate.ByMajorLine(published, id.Version)
	if err != nil || !baseline.Found() {
		return ck.ExactPins, err
	}
	doc, err := baseline.Parse(ctx)
	if err != nil {
		return ck.ExactPins, err
	}
	header, err := ck.ReadHeader(doc.Root())
	return header.Mode(), err
}

// considerLocalBuilds takes the newest local build below the declared version, if
// it is newer than the published baseline. Those at or above it are earlier builds
// of the model under test.
func (x *examination) considerLocalBuilds(ctx context.Context) error {
	builds, err := x.options.Local.ReleasesInAnyCase(ctx, x.Name)
	var ignored []string
	for _, build := range builds {
		switch {
		case !build.Version.Less(x.Declared):
			ignored = append(ignored, build.Version.String())
		case !x.Baseline.Found() || x.Baseline.Version.Less(build.Version):
			x.Baseline.Release, x.Baseline.From = build, build.Catalog.Name()+", local, not published"
		}
	}
	if ignored != nil {
		x.Findings = append(x.Findings, change.Notef(gate.BaselineChoice, nil,
			"ignored the local builds at or above the declared version: %s", strings.Join(ignored, ", ")))
	}
	return err
}

// weighOutages reports whether the gate can go on. It can if a release of the
// declared major is known, and a local build always can.
func (x *examination) weighOutages() bool {
	outages := strings.Join(x.baselines.Outages(), "; ")
	switch {
	case outages == "" && !x.Baseline.Found():
		x.Findings = append(x.Findings, change.Notef(gate.FirstRelease, x.Place.Location(), "first publication: %s has no earlier release", x.Name))
	case outages == "":
	case x.options.Build == LocalBuild:
		x.Findings = append(x.Findings, change.Notef(gate.Unreachable, nil, "there may be a newer baseline: %s", outages))
	case x.published.Found() && x.published.Version.Major() == x.Declared.Major():
		x.Findings = append(x.Findings, change.Warnf(gate.Unreachable, nil, "there may be a newer baseline: %s", outages))
	default:
		x.Findings = append(x.Findings, change.Failf(gate.Unreachable, x.Place.Location(), "the baseline could not be determined: %s", outages))
		return false
	}
	return true
}
