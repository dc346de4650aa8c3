package ckgate

import (
	"context"
	"os"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
	"umwelt/core/resolve"
	"umwelt/core/source"
	"umwelt/core/version"
)

// The findings of publishing.
var (
	OtherContent    = change.FindingCode("ALREADY_PUBLISHED", "The version is published with other content, and a release never changes.")
	LostRace        = change.FindingCode("PUBLISHED_MEANWHILE", "Another publisher changed the catalog between the check and the write.")
	UnconfirmedBase = change.FindingCode("BASE_MODEL_UNCONFIRMED", "A base model would make its dependents need the CK v2 engine, and the publisher has not confirmed that.")
)

// Publication asks for a model to be put into a folder catalog.
type Publication struct {
	File source.Source
	Root document.Node
	// Folder is the catalog to write to. It alone holds the baseline.
	Folder string
	// Others holds further catalogs for the dependencies.
	Others catalog.Set
	// Local marks Folder as the catalog of local builds, which has no gate. Only there can Replace overwrite a version.
	Local, Replace   bool
	ConfirmBase      bool
	RequireMigration bool
	RangeRetention   *bool
	DeclaredChanges  []gate.Statement
}

// Outcome is how a publication ended.
type Outcome struct {
	Verdict gate.Package
	// File is the release's file, if it is in the catalog now.
	File string
	// Written is false if the same content was there already.
	Written bool
}

// attempt is one check of a publication against the catalog as it is.
type attempt struct {
	Outcome
	model *ck.Model
	// existing is the release that has the model's version, if there is one.
	existing *catalog.Release
	same     bool
}

// Publish gates a model and writes it. It checks once more under the catalog's
// lock, and a model that is refused at first or is there already leaves no trace.
func Publish(ctx context.Context, p Publication) (Outcome, error) {
	first, err := p.check(ctx)
	if err != nil || !first.Verdict.Passed {
		return first.Outcome, err
	}
	if first.same && catalog.Indexed(ctx, p.Folder, first.model.Tree(), catalog.Publication{ID: first.model.ID}, p.File.Limits) {
		return first.Outcome, nil
	}
	return p.write(ctx, first)
}

func (p Publication) write(ctx context.Context, first attempt) (Outcome, error) {
	if p.Local {
		if err := os.MkdirAll(p.Folder, 0o777); err != nil {
			return Outcome{}, source.FileError(p.Folder, err)
		}
	}
	writer, err := catalog.Lock(ctx, p.Folder, first.model.Tree(), p.File.Limits)
	if err != nil {
		return Outcome{}, err
	}
	defer writer.Unlock()
	final, err := p.check(ctx)
	if err != nil {
		return Outcome{}, err
	}
	if !final.Verdict.Passed || final.model.Tree() != first.model.Tree() {
		final.Verdict.Add(change.Failf(LostRace, nil, "another publisher changed %s in the meantime, so nothing was written", p.Folder))
		label(final.Verdict.Findings, "")
		return final.Outcome, nil
	}
	release := catalog.Publication{ID: final.model.ID, Description: final.model.Description(), Content: final.model.JSON()}
	if final.same {
		return final.Outcome, writer.Index(ctx, release)
	}
	final.Written = true
	if final.File, err = writer.Write(ctx, release); err == nil && final.existing != nil {
		err = writer.Remove(*final.existing)
	}
	return final.Outcome, err
}

func (p Publication) check(ctx context.Context) (a attempt, err error) {
	target := catalog.Set{catalog.Local(p.Folder, p.File.Limits)}
	options := Options{RequireMigration: p.RequireMigration, RangeRetention: p.RangeRetention, DeclaredChanges: p.DeclaredChanges}
	if p.Local {
		// The baseline only says whether ranges are retained.
		options.Published, options.Local, options.Baselines, options.Build = p.Others, target, p.Others, LocalBuild
	} else {
		if target, err = catalog.Open([]string{p.Folder}, p.File.Limits); err != nil {
			return a, err
		}
		options.Published, options.Baselines = slices.Concat(target, p.Others), target
	}
	id, _, _ := ck.ReadManifest(p.Root) // the gate reports a fault in it
	if id.Name != "" {
		releases, _ := target.ReleasesInAnyCase(ctx, id.Name) // and an outage
		if i := slices.IndexFunc(releases, func(r catalog.Release) bool { return r.Version == id.Version }); i >= 0 {
			a.existing = &releases[i]
			// Only its content matters now, also after later releases.
			earlier := &catalog.Memory{Label: p.Folder}
			earlier.Add(a.existing.ID, a.existing.File)
			options.Baselines = catalog.Set{earlier}
		}
	}
	m := NewRun().Model(p.File, p.Root, options)
	if a.Verdict, err = gate.Check(ctx, m, gate.Options{}); err != nil {
		return a, err
	}
	a.model = m.last.compiled
	p.adjust(&a.Verdict, a.existing != nil)
	switch {
	case !a.Verdict.Passed:
	case a.existing != nil:
		err = p.checkContent(ctx, &a, m.last.old)
	case !p.Local && !p.ConfirmBase:
		err = checkBase(ctx, &a, target, options.Published)
	}
	label(a.Verdict.Findings, "")
	return a, err
}

// adjust drops the findings on a version that is not being decided. It lets no
// outage pass for a shared catalog, because the pins would be wrong for good.
func (p Publication) adjust(verdict *gate.Package, exists bool) {
	if exists || p.Local {
		ofVersion := []change.Code{gate.TooLow, gate.Downgrade, gate.Unacknowledged, gate.StaleAck, gate.StaleDeclared, gate.FirstRelease, NoMigration}
		verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f change.Finding) bool { return slices.Contains(ofVersion, f.Code) })
	}
	for i, f := range verdict.Findings {
		if f.Code == gate.Unreachable && !p.Local {
			verdict.Findings[i].Severity = change.SeverityError
		}
	}
	verdict.Add()
}

func (p Publication) checkContent(ctx context.Context, a *attempt, published *ck.Model) (err error) {
	a.same, err = a.model.SameContent(ctx, published)
	switch {
	case a.same:
		a.File = a.existing.File.Name()
	case p.Replace:
	case p.Local:
		a.Verdict.Add(change.Failf(OtherContent, a.Verdict.Location, "%s is in the local catalog with other content; ask to replace it", a.model.ID))
	default:
		a.Verdict.MinimumVersion = version.Version{} // it would follow this release, though later ones may have taken that number
		a.Verdict.Add(change.Failf(OtherContent, a.Verdict.Location,
			"%s is already published with other content, and a release never changes; the gate tells the version that it needs", a.model.ID))
	}
	return err
}

// checkBase refuses the first version of a base model that older engines cannot read.
func checkBase(ctx context.Context, a *attempt, target, all catalog.Set) error {
	id := a.model.ID
	releases, err := target.Releases(ctx, id.Name)
	if err != nil || !catalog.NeedsNewEngine(a.model.Tree()) || slices.ContainsFunc(releases, func(r catalog.Release) bool { return catalog.NeedsNewEngine(r.File.Path) }) {
		return err
	}
	lines, unreadable, err := resolve.New(all).Lines(ctx, nil)
	a.Verdict.Add(unreadable...)
	var dependents []string
	for _, line := range resolve.DependentsOf(lines, id.Name) {
		dependents = append(dependents, line.ID.String())
	}
	if len(dependents) > 0 {
		a.Verdict.Add(change.Failf(UnconfirmedBase, a.Verdict.Location,
			"%s is the first version of %s that only the CK v2 engine reads, and these models would inherit that when they are next compiled: %s. "+
				"Once every service that reads this catalog runs that engine, publish with --confirm-base-model", id, id.Name, strings.Join(dependents, ", ")))
	}
	return err
}
