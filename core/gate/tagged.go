package gate

import (
	"context"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/config"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/source"
	"umwelt/core/version"
	"umwelt/core/work"
)

// Tagged is a contract in a git work tree, whose releases are the repository's tags.
type Tagged struct {
	// File is the main file, and Path its path from the top of the repository.
	File source.Source
	// Root is the file as it was parsed to learn its format. It serves the first examination.
	Root document.Node
	Path string
	// FormerPath is where the contract is at a tag that has nothing at Path.
	FormerPath string
	Settings   config.Contract
	// Version overrides the one that the contract declares.
	Version version.Version
	// Tags reads the release tags.
	Tags func() (*catalog.Tags, error)
	// Load reads the contract, in the work tree or at a tag.
	Load func(ctx context.Context, file source.Source, root document.Node) (format.Contract, format.Name, error)

	prepared *tagHistory
}

// Conclude has nothing to add.
func (t *Tagged) Conclude(*Package) {}

// Examine compares the work tree with the baseline's tag.
func (t *Tagged) Examine(ctx context.Context) (Evidence, error) {
	x := &tagExamination{Tagged: t, Evidence: Evidence{
		Name: t.Path, File: t.File, Declared: t.Version, SharesChangelog: true,
		Waivers: t.Settings.Waivers, DeclaredChanges: t.Settings.Changes,
	}}
	err := work.Each(2, 2, func(side int) error {
		if side == 0 {
			return x.loadCandidate(ctx)
		}
		t.Prepare(ctx)
		x.tagHistory, t.prepared = t.prepared, nil
		x.likely.load(ctx, t)
		return x.err
	})
	if err == nil {
		err = x.compare(ctx)
	}
	return x.Evidence, err
}

type tagExamination struct {
	*Tagged
	*tagHistory
	Evidence
	candidate format.Contract
}

func (x *tagExamination) loadCandidate(ctx context.Context) error {
	root, err := Reparse(ctx, x.Tagged.File, &x.Root)
	if err != nil {
		return err
	}
	if x.candidate, x.Format, err = x.Load(ctx, x.Tagged.File, root); err == nil && x.Declared.IsZero() {
		x.Declared, x.Place = x.candidate.Version(), x.candidate.VersionPlace()
	}
	return err
}

func (x *tagExamination) compare(ctx context.Context) error {
	if err := x.settleVersion(); err != nil {
		return err
	}
	x.Findings = append(x.Findings, CheckPrereleaseOrder(x.Declared, x.tags, x.Place.Location())...)
	baseline, err := x.chooseBaseline(ctx)
	if err != nil {
		return err
	}
	own := baseline.Version
	carriesTag := own == x.Declared.Release() && x.tags.AtHead(own)
	if x.untouched && x.Place.Exists() && x.tags.AtHead(own) && own.Less(x.Declared.Release()) {
		carriesTag = true
		x.Findings = append(x.Findings, change.Warnf(BaselineChoice, x.Place.Location(),
			"the commit is tagged %s, but declares %s; only the declared version is checked", x.tags.Versions[own].Name, x.Declared))
	}
	if !carriesTag || !x.untouched {
		if err := x.compareWith(ctx, baseline); err != nil || !carriesTag || len(x.Changes) > 0 || !x.Baseline.Found() {
			return err
		}
	}
	// A release is not its own baseline.
	baseline = AtOrBelow(slices.DeleteFunc(slices.Clone(x.releases), func(r catalog.Release) bool { return !r.Version.Less(own) }), own)
	baseline.Next = own // the tag has settled the number, so there is nothing to apply
	return x.compareWith(ctx, baseline)
}

// settleVersion gives a contract that declares no version that of the commit's own tag.
func (x *tagExamination) settleVersion() error {
	if !x.Declared.IsZero() {
		return nil
	}
	if text := x.Place.Text(); text != "" {
		return x.Place.Errorf(change.InvalidVersion, "%q is not a version such as 1.2.3; correct it, or give one with --version", document.Excerpt(text))
	}
	for v := range x.tags.Versions {
		if x.tags.AtHead(v) && (x.Declared.IsZero() || x.Declared.Less(v)) {
			x.Declared = v
		}
	}
	if x.Declared.IsZero() {
		return change.Errorf(change.InvalidVersion, nil, "%s declares no version, and the commit has no release tag; give one with --version", x.Tagged.File.Name())
	}
	return nil
}

// chooseBaseline prefers a higher release that the commit descends from, which makes the version a downgrade.
func (x *tagExamination) chooseBaseline(ctx context.Context) (Baseline, error) {
	baseline := AtOrBelow(x.releases, x.Declared)
	if baseline.Next.IsZero() || x.tags.Refs.Head == "" {
		return baseline, nil
	}
	behind, err := x.tags.Repository.TagsBehindHead(ctx)
	for _, r := range slices.Backward(x.releases) {
		if x.Declared.Release().Less(r.Version) && behind[x.tags.Versions[r.Version].Name] {
			return AtOrBelow(x.releases, r.Version), err
		}
	}
	return baseline, err
}

func (x *tagExamination) compareWith(ctx context.Context, baseline Baseline) (err error) {
	x.Baseline, x.Changes, x.Compared = baseline, nil, true
	if !baseline.Found() {
		x.noteNoRelease()
		return nil
	}
	tag := x.tags.Versions[baseline.Version].Name
	x.Baseline.From = "tag " + tag
	old := x.likely
	if old.version != baseline.Version {
		old = x.fetch(ctx, x.tags, baseline.Version)
		old.load(ctx, x.Tagged)
	}
	switch {
	case old.err != nil:
		return old.err
	case old.contract == nil && x.Declared.Release().Less(baseline.Version):
		return nil // a downgrade all the same
	case old.contract == nil:
		x.Baseline = Baseline{}
		x.Findings = append(x.Findings, change.Warnf(FirstRelease, x.Place.Location(),
			"first publication: %s did not exist at %s; if it was moved, give its formerPath in umwelt.yaml", x.Path, tag))
		return x.checkNotIgnored(ctx)
	case old.format != x.Format:
		return change.Errorf(format.Incomparable, nil, "%s is in the format %s, but at %s it was in the format %s", x.Path, x.Format, tag, old.format)
	default:
		if old.file.Path != x.Path {
			x.Findings = append(x.Findings, change.Notef(BaselineChoice, nil, "at %s the contract was %s", tag, old.file.Path))
		}
		x.Changes, err = old.contract.ChangesTo(ctx, x.candidate)
		return err
	}
}

// checkNotIgnored keeps a generated file from passing as new at every release.
func (x *tagExamination) checkNotIgnored(ctx context.Context) error {
	ignored, err := x.tags.Repository.Ignores(ctx, x.Path)
	if !ignored {
		return err
	}
	x.Findings = nil
	return change.Errorf(catalog.Unreachable, nil, "git ignores %s, so no release tag can hold it; commit the file", x.Path)
}

func (x *tagExamination) noteNoRelease() {
	finding := change.Notef(FirstRelease, x.Place.Location(), "first publication: there is no earlier release tag such as %sv1.2.3", strings.TrimSuffix(x.tags.Prefix, "v"))
	if others := x.tags.OtherPrefixes(); len(x.tags.Versions) == 0 && len(others) > 0 {
		finding.Severity = change.SeverityWarning
		finding.Message += "; if the tags that start with " + document.Excerpt(strings.Join(others, " or ")) + " are its releases, give --tag-prefix"
	}
	x.Findings = append(x.Findings, finding)
}

// CheckPrereleaseOrder warns if SemVer's order is not the one that people read, as for rc10 and rc2.
func CheckPrereleaseOrder(declared version.Version, tags *catalog.Tags, at *change.Location) []change.Finding {
	if declared.Prerelease() == "" {
		return nil
	}
	stem := func(v version.Version) string { return strings.TrimRight(v.String(), "0123456789") }
	var highest version.Version
	for v := range tags.Versions {
		if stem(v) == stem(declared) && len(v.String()) < len(declared.String()) && declared.Less(v) && (highest.IsZero() || highest.Less(v)) {
			highest = v
		}
	}
	if highest.IsZero() {
		return nil
	}
	return []change.Finding{change.Warnf(PrereleaseOrder, at, "%s sorts before %s, because the suffixes are compared as text; put a dot before the number, as in rc.10", declared, highest)}
}
