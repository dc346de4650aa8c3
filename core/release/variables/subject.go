package variables

import (
	"context"

	"umwelt/core/change"
	"umwelt/core/config"
	"umwelt/core/gate"
	"umwelt/core/release"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Name is what the gate calls the variables.
const Name = "configuration variables"

// Subject puts a work tree's variables before the gate, with its waivers and its verdict.
type Subject struct {
	// Files are rooted at the top of the repository.
	Files   []source.Source
	History release.History
	// Version defaults to that of the commit's tag. Without either, the changes are only classified.
	Version  version.Version
	Settings config.Contract
}

// Conclude has nothing to add.
func (Subject) Conclude(*gate.Package) {}

// Examine compares the files with those of the baseline.
func (s Subject) Examine(ctx context.Context) (gate.Evidence, error) {
	e := gate.Evidence{Name: Name, File: s.Files[0], Declared: s.Version, Waivers: s.Settings.Waivers, DeclaredChanges: s.Settings.Changes}
	now, err := Load(ctx, s.Files)
	if err != nil {
		return e, err
	}
	if tagged := s.History.OfHead(); s.Version.IsZero() && !tagged.IsZero() {
		// Changes since the commit's tag belong to the next release, whose number is open.
		since, err := s.compare(ctx, e, now, release.Shipped{Version: tagged, Tag: s.History.Versions[tagged]})
		if err != nil || len(since.Changes) > 0 && tagged.Prerelease() == "" {
			return since, err
		}
		s.Version, e.Declared = tagged, tagged
	}
	baseline, err := s.History.Baseline(ctx, s.Version)
	if err != nil {
		return e, err
	}
	own, err := s.compare(ctx, e, now, baseline)
	if err != nil || len(own.Changes) > 0 || !s.History.IsOwn(baseline, s.Version) {
		return own, err
	}
	return s.compare(ctx, e, now, s.History.Before(baseline))
}

func (s Subject) compare(ctx context.Context, e gate.Evidence, now Set, baseline release.Shipped) (gate.Evidence, error) {
	e.Compared = true
	if !baseline.Found() {
		e.Findings = append(e.Findings, change.Notef(gate.FirstRelease, nil, "first publication: there is no earlier release tag"))
		return e, nil
	}
	files, err := s.filesAt(ctx, baseline)
	if err != nil {
		return e, err
	}
	if len(files) == 0 {
		e.Findings = append(e.Findings, change.Warnf(gate.FirstRelease, release.TopOf(e.File.Name()), "first publication: none of the files existed at %s", baseline.Name))
		return e, nil
	}
	before, err := Load(ctx, files)
	e.Baseline.Version, e.Baseline.From = baseline.Version, "tag "+baseline.Name
	e.Changes = before.ChangesTo(now, baseline.Version)
	return e, err
}

// filesAt returns the files that a release had, under the names that they had then.
func (s Subject) filesAt(ctx context.Context, baseline release.Shipped) (files []source.Source, _ error) {
	repository := s.History.Repository
	for _, file := range s.Files {
		path := file.Path
		existed, err := repository.Has(ctx, baseline.Tag, path)
		if err == nil && !existed {
			path, err = s.formerPath(ctx, baseline, file)
		}
		if err != nil {
			return nil, err
		}
		if path != "" {
			files = append(files, repository.Tagged(baseline.Tag, path))
		}
	}
	return files, nil
}

func (s Subject) formerPath(ctx context.Context, baseline release.Shipped, file source.Source) (string, error) {
	if ignored, err := s.History.Repository.Ignores(ctx, file.Path); err != nil {
		return "", err
	} else if ignored {
		return "", change.Errorf(change.NotFound, nil, "git ignores %s, so no release tag can hold it; commit the file", file.Name())
	}
	return s.History.Repository.FormerPath(ctx, baseline.Tag, file.Path)
}
