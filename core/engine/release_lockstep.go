package engine

import (
	"context"
	"os"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/release"
	"umwelt/core/release/lockstep"
	"umwelt/core/version"
)

var _ = declare("release.lockstep", "Checks that the tag and the listed files carry one version.", (*Engine).ReleaseLockstep)

// ReleaseLockstepRequest names the files that carry the version.
type ReleaseLockstepRequest struct {
	Deadline
	Product
	// Version is the version to be released. The default is the commit's tag; without one, the files must agree with one another.
	Version string `json:"version,omitzero"`
	// Files holds paths. After a # may come the version's place: a JSON Pointer, or a regular expression with one group.
	Files []string `json:"files,omitzero"`
}

// ReleaseLockstep checks that files carry one version.
func (e *Engine) ReleaseLockstep(ctx context.Context, r ReleaseLockstepRequest) (lockstep.Result, error) {
	return performRelease(ctx, e, r, r.Version, func(ctx context.Context, run *releaseRun) (none lockstep.Result, _ error) {
		files, err := run.lockstepFiles(r.Files)
		if err != nil {
			return none, err
		}
		if len(files) == 0 {
			return none, change.Errorf(change.InvalidRequest, nil, "there is nothing to check: name the files that carry the version, or list them under release.lockstep in umwelt.yaml")
		}
		if run.version.IsZero() {
			if run.version, err = run.versionOfHead(ctx, files[0].Name()); err != nil {
				return none, err
			}
		}
		return lockstep.Check(ctx, files, run.version)
	})
}

func (run *releaseRun) lockstepFiles(named []string) (files []lockstep.File, _ error) {
	for _, entry := range orElse(named, run.settings.Release.Lockstep) {
		path, place := cutPlace(entry)
		file, err := run.file(path, len(named) > 0)
		if err != nil {
			return nil, err
		}
		files = append(files, lockstep.File{Source: file, Place: place})
	}
	return files, nil
}

// cutPlace splits at the first # that ends the name of a file, so that a folder may be called C#.
func cutPlace(entry string) (path, place string) {
	for i, c := range entry + "#" {
		if c != '#' {
			continue
		}
		if info, err := os.Stat(entry[:i]); err == nil && !info.IsDir() {
			return entry[:i], strings.TrimPrefix(entry[i:], "#")
		}
	}
	path, place, _ = strings.Cut(entry, "#")
	return path, place
}

// versionOfHead returns zero outside a repository and for a commit with no release
// tag. A shallow clone will do: a checkout of a tag has that tag.
func (run *releaseRun) versionOfHead(ctx context.Context, path string) (none version.Version, _ error) {
	top, err := topOf(path)
	if change.HasCode(err, catalog.Unreachable) {
		return none, nil
	}
	r, err := run.refs(ctx, top)
	if err != nil || len(r.refs.Tags) == 0 {
		return none, err
	}
	r.refs.Shallow = false
	tags, err := catalog.ReadTags(ctx, r.Repository, r.refs, run.tagPrefix)
	if err != nil {
		return none, err
	}
	return release.History{Tags: tags}.OfHead(), nil
}
