package variables

import (
	"context"
	"slices"

	"umwelt/core/change"
	"umwelt/core/config"
	"umwelt/core/gate"
	"umwelt/core/release"
	"umwelt/core/release/compose"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Name is what the gate calls the variables.
const Name = "configuration variables"

// Subject puts a work tree's variables before the gate, with its waivers and its verdict.
type Subject struct {
	// Files are rooted at the top of the repository. A folder stands for its Compose files.
	Files []source.Source
	// Config is umwelt.yaml, if the files come from there. Then those that it had at the baseline count too.
	Config  source.Source
	History release.History
	// Version defaults to that of the commit's tag. Without either, the changes are only classified.
	Version  version.Version
	Settings config.Contract
}

// Conclude has nothing to add.
func (Subject) Conclude(*gate.Package) {}

// Examine compares the files with those of the baseline.
func (s Subject) Examine(ctx context.Context) (gate.Evidence, error) {
	e := gate.Evidence{Name: Name, File: s.Config, Declared: s.Version, Waivers: s.Settings.Waivers, DeclaredChanges: s.Settings.Changes}
	if len(s.Files) > 0 {
		e.File = s.Files[0]
	}
	var err error
	if s.Files, err = withoutFolders(ctx, s.Files); err != nil {
		return e, err
	}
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
	unlisted, err := s.unlistedAt(ctx, baseline, files)
	if err != nil {
		return e, err
	}
	if files = append(files, unlisted...); len(files) == 0 {
		e.Findings = append(e.Findings, change.Warnf(gate.FirstRelease, release.TopOf(e.File.Name()), "first publication: none of the files existed at %s", baseline.Name))
		return e, nil
	}
	if now, err = s.withRemaining(ctx, now, unlisted); err != nil {
		return e, err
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

// unlistedAt returns the files that a release's own settings had, beyond the known ones.
func (s Subject) unlistedAt(ctx context.Context, baseline release.Shipped, known []source.Source) (files []source.Source, _ error) {
	if s.Config.Files == nil {
		return nil, nil
	}
	repository := s.History.Repository
	then, err := release.ListedAt(ctx, repository, baseline.Tag, s.Config)
	if err != nil {
		return nil, err
	}
	for _, path := range then.Variables {
		file := repository.Tagged(baseline.Tag, path)
		if existed, err := release.Exists(ctx, file.Files, path); err != nil {
			return nil, err
		} else if !existed {
			continue
		}
		_, notFolder := file.List(ctx)
		file.Folder = notFolder == nil
		found, err := withoutFolders(ctx, []source.Source{file})
		if err != nil && !change.HasCode(err, change.NotFound) {
			return nil, err
		}
		files = append(files, found...)
	}
	return slices.DeleteFunc(files, func(file source.Source) bool {
		return slices.ContainsFunc(known, func(other source.Source) bool { return other.Path == file.Path })
	}), nil
}

// withRemaining adds the files that have left the list but not the work tree, whose variables are not removed.
func (s Subject) withRemaining(ctx context.Context, now Set, unlisted []source.Source) (Set, error) {
	files := slices.Clone(s.Files)
	for _, file := range unlisted {
		if exists, err := release.Exists(ctx, s.Config.Files, file.Path); err != nil {
			return now, err
		} else if exists {
			files = append(files, source.Source{Files: s.Config.Files, Path: file.Path, Limits: s.Config.Limits})
		}
	}
	if len(files) == len(s.Files) {
		return now, nil
	}
	return Load(ctx, files)
}

func withoutFolders(ctx context.Context, sources []source.Source) (files []source.Source, err error) {
	for _, s := range sources {
		found := []source.Source{s}
		if s.Folder {
			if found, err = compose.FilesIn(ctx, s); err != nil {
				return nil, err
			}
		}
		files = append(files, found...)
	}
	return files, nil
}
