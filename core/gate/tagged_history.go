package gate

import (
	"context"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/source"
	"umwelt/core/version"
)

// tagHistory is what can be read of a contract's releases before the contract itself is.
type tagHistory struct {
	tags     *catalog.Tags
	releases []catalog.Release
	// untouched is set if the commit carries the newest release's tag, and no file has changed since.
	untouched bool
	// likely is the release that is nearly always the baseline.
	likely released
	err    error
}

// released is the contract at a tag. It has no root if it did not exist then.
type released struct {
	version  version.Version
	file     source.Source
	root     document.Node
	contract format.Contract
	format   format.Name
	err      error
}

// Prepare reads the tags and parses the likely baseline, for the next examination.
// It is for running beside the parsing of the contract; a failure waits for that examination.
func (t *Tagged) Prepare(ctx context.Context) {
	if t.prepared != nil {
		return
	}
	h := &tagHistory{}
	t.prepared = h
	if h.tags, h.err = t.Tags(); h.err != nil {
		return
	}
	h.releases, _ = h.tags.Releases(ctx, t.Path) // it reads nothing
	likely := len(h.releases) - 1
	if likely >= 0 && h.tags.AtHead(h.releases[likely].Version) {
		if h.untouched, h.err = h.tags.Repository.Untouched(ctx); h.untouched {
			likely--
		}
	}
	if likely >= 0 {
		h.likely = t.fetch(ctx, h.tags, h.releases[likely].Version)
	}
}

// fetch parses the main file at a release's tag, under the path that it had then.
func (t *Tagged) fetch(ctx context.Context, tags *catalog.Tags, v version.Version) released {
	repository, tag := tags.Repository, tags.Versions[v]
	r := released{version: v}
	absentAt := func(path string) bool {
		r.file = repository.Tagged(tag, path)
		if r.root, r.err = Reparse(ctx, r.file, &r.root); !change.HasCode(r.err, change.NotFound) {
			return false
		}
		listed, err := repository.Has(ctx, tag, path)
		if !listed {
			r.err = err
		}
		return r.err == nil
	}
	if !absentAt(t.Path) {
		return r
	}
	former := t.FormerPath
	if former == "" {
		former, r.err = repository.FormerPath(ctx, tag, t.Path)
	}
	if former != "" {
		absentAt(former)
	}
	return r
}

func (r *released) load(ctx context.Context, t *Tagged) {
	if r.root.Exists() {
		r.contract, r.format, r.err = t.Load(ctx, r.file, r.root)
	}
}

// At loads the contract as a release had it, and returns the file that held it then. The contract is nil if there was none.
func (t *Tagged) At(ctx context.Context, tags *catalog.Tags, v version.Version) (source.Source, format.Contract, format.Name, error) {
	r := t.fetch(ctx, tags, v)
	r.load(ctx, t)
	return r.file, r.contract, r.format, r.err
}
