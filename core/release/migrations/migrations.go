// Package migrations checks that a folder of database migrations only grows at
// its end, and only rolls forward.
//
// It compares the work tree with a commit, in a fixed number of git processes.
// It knows migrations by their names; it never runs or interprets one.
package migrations

import (
	"cmp"
	"context"
	"path"
	"slices"

	"umwelt/core/change"
	"umwelt/core/gate"
	"umwelt/core/git"
	"umwelt/core/release"
	"umwelt/core/report"
	"umwelt/core/source"
	"umwelt/core/version"
	"umwelt/core/work"
)

// The findings about migrations.
var (
	Edited     = change.FindingCode("MIGRATION_EDITED", "A migration that has shipped was edited.")
	Renamed    = change.FindingCode("MIGRATION_RENAMED", "A migration that has shipped was renamed or moved.")
	Deleted    = change.FindingCode("MIGRATION_DELETED", "A migration that has shipped was deleted.")
	OutOfOrder = change.FindingCode("MIGRATION_OUT_OF_ORDER", "A new migration sorts before one that has shipped.")
	Repeated   = change.FindingCode("MIGRATION_NUMBER_REPEATED", "A new migration has the number of another.")
	Down       = change.FindingCode("MIGRATION_DOWN", "A down migration was added.")
	Remark     = change.FindingCode("MIGRATIONS_NOTE", "No migration has shipped yet, or a new file has no number.")
)

// Result is the verdict on the migrations.
type Result struct {
	release.Outcome
	// Base is the tag or the revision that holds what has shipped. A first release has none.
	Base string `json:"base,omitzero"`
	// Shipped counts the files there.
	Shipped int `json:"shipped"`
	// Pending lists the new files, in the order in which they apply.
	Pending []string `json:"pending"`

	movedFrom string
}

// MovedFrom returns the folder that held the migrations at the base, if that is another.
func (r Result) MovedFrom() string { return r.movedFrom }

// Report words the result.
func (r Result) Report() report.Report {
	summary := report.Count(len(r.Pending), "new migration")
	if r.Base != "" {
		summary += ", after " + report.Count(r.Shipped, "shipped one") + " in " + r.Base
	}
	return r.Outcome.Report(summary)
}

// Folder is a folder of migrations in a work tree.
type Folder struct {
	// Source is rooted at Top, the top of the repository. It may no longer exist.
	source.Source
	Top        string
	Repository *git.Repository
	// Others are patterns for the files that are no migrations.
	Others []string
	// Unlisted holds the folders that the settings had at the base, and have no more.
	Unlisted []string
}

// SinceRelease compares the folder with the release that a version follows. The version may be zero.
func (f Folder) SinceRelease(ctx context.Context, readHistory func() (release.History, error), v version.Version) (Result, error) {
	var history release.History
	var baseline release.Shipped
	c, err := f.gather(ctx, func() (_ git.Tag, err error) {
		if history, err = readHistory(); err == nil {
			baseline, err = history.Baseline(ctx, v)
		}
		return baseline.Tag, err
	})
	if err != nil {
		return Result{}, err
	}
	isOwn := history.IsOwn(baseline, v)
	var own Result
	if !isOwn || c.present != nil || c.shipped != nil {
		if own, err = c.judge(ctx); err != nil {
			return own, err
		}
	}
	if len(own.Pending) > 0 && baseline.Found() && !v.IsZero() && v.Release() == baseline.Version {
		own.Outcome = release.Conclude(append(own.Findings, change.Failf(gate.TooLow, nil,
			"%s has been released without %s; new migrations need a new version", baseline.Name, release.Some(own.Pending))))
	}
	// With no version, changes since the commit's tag belong to the next release.
	if !isOwn || v.IsZero() && (len(own.Pending) > 0 || !change.Passed(own.Findings)) {
		return own, nil
	}
	c.base = history.Before(baseline).Tag
	if c.shipped, err = f.blobs(ctx, c.base); err != nil {
		return Result{}, err
	}
	result, err := c.judge(ctx)
	if change.HasCode(err, change.NotFound) && own.Base != "" {
		return own, nil
	}
	return result.with(own), err
}

// with adds to the verdict on a release the faults of what has changed since its tag.
func (r Result) with(since Result) Result {
	type fault struct {
		code change.Code
		at   change.Location
	}
	faultOf := func(f change.Finding) fault { return fault{f.Code, *cmp.Or(f.Location, &change.Location{})} }
	known, unreleased := map[fault]bool{}, map[string]bool{}
	for _, f := range r.Findings {
		known[faultOf(f)] = true
	}
	for _, file := range since.Pending {
		unreleased[file] = true
	}
	more := slices.DeleteFunc(since.Findings, func(f change.Finding) bool { return f.Code == Remark || known[faultOf(f)] })
	r.Outcome = release.Conclude(append(r.Findings, more...))
	r.Pending = slices.DeleteFunc(r.Pending, func(file string) bool { return unreleased[file] })
	r.movedFrom = cmp.Or(r.movedFrom, since.movedFrom)
	return r
}

// SinceRevision compares the folder with a pull request's base. What the base
// has gained since the branch left it is not held against the branch, except for its numbers.
func (f Folder) SinceRevision(ctx context.Context, revision string) (Result, error) {
	var forked map[string]string
	c, err := f.gather(ctx, func() (git.Tag, error) {
		base, err := f.Repository.Revision(ctx, revision)
		if err != nil {
			return base, err
		}
		fork, err := f.Repository.MergeBase(ctx, base)
		if err == nil && fork != "" && fork != base.Commit {
			if forked, err = f.blobs(ctx, git.Tag{Name: fork, Commit: fork}); forked == nil {
				forked = map[string]string{}
			}
		}
		return base, err
	})
	if err != nil {
		return Result{}, err
	}
	c.forked = forked
	return c.judge(ctx)
}

// gather reads the work tree and the base side by side.
func (f Folder) gather(ctx context.Context, findBase func() (git.Tag, error)) (comparison, error) {
	for _, pattern := range f.Others {
		if _, err := path.Match(pattern, ""); err != nil {
			return comparison{}, change.Errorf(change.InvalidRequest, nil, "%q is not a pattern such as *.md", pattern)
		}
	}
	c := comparison{Folder: f}
	err := work.Each(2, 2, func(side int) (err error) {
		if side == 1 {
			c.present, err = f.hashWorkTree(ctx)
		} else if c.base, err = findBase(); err == nil {
			c.shipped, err = f.blobs(ctx, c.base)
		}
		return err
	})
	return c, err
}
