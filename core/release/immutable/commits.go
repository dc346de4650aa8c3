package immutable

import (
	"context"
	"slices"

	"umwelt/core/change"
	"umwelt/core/gate"
	"umwelt/core/git"
	"umwelt/core/release"
	"umwelt/core/version"
	"umwelt/core/work"
)

// readRepository reads the record and the tags side by side. It leaves the history
// empty if that cannot be read, which outside a repository is no fault as long as
// only images are asked about.
func (r *run) readRepository(ctx context.Context) error {
	var gitErr error
	err := work.Each(2, 2, func(side int) (err error) {
		if side == 0 {
			r.history, gitErr = r.History()
			return nil
		}
		r.record, err = readRecord(ctx, r.Record)
		r.recorded = r.record.versions()
		return err
	})
	switch {
	case err != nil:
		return err
	case r.record == nil && !r.Write && (r.MustExist || r.Version.IsZero()):
		return change.Errorf(change.NotFound, nil, "%s does not exist, so there is nothing to compare with; start it with `umwelt release immutable --record`", r.Record.Name())
	case r.InRepository || len(r.record) > 0 || r.Write || len(r.Images) == 0:
		r.findings, err = release.CouldNotCheck(ctx, "the git tags", gitErr)
	}
	return err
}

func (r *run) checkGit(ctx context.Context) error {
	if r.history.Tags == nil {
		return nil
	}
	for _, v := range r.recorded {
		switch tag, exists := r.history.Versions[v]; {
		case !exists:
			r.fail(TagMissing, r.record[v].place.Location(), "%s was released, but has no git tag; run `git fetch --tags`, or restore the tag at %.12s", release.ExactTag(v), r.record[v].Commit)
		case tag.Commit != r.record[v].Commit:
			r.fail(TagMoved, r.record[v].place.Location(), "the git tag %s was released at %.12s and has been moved to %.12s; move it back, and release a new version",
				tag.Name, r.record[v].Commit, tag.Commit)
		}
	}
	if r.Version.IsZero() {
		return nil
	}
	r.findings = append(r.findings, gate.CheckPrereleaseOrder(r.Version, r.history.Tags, nil)...)
	return r.checkOwnTag(ctx)
}

func (r *run) checkOwnTag(ctx context.Context) error {
	switch tag, tagged := r.history.Versions[r.Version]; {
	case !tagged && r.stage == AfterPush && r.record[r.Version] == nil:
		finding := change.Failf(TagMissing, nil, "%s has no git tag yet", release.ExactTag(r.Version))
		if !r.Write {
			finding.Severity = change.SeverityWarning
		}
		r.findings = append(r.findings, finding)
	case tagged && r.Stage != AfterPush:
		return r.checkSameContent(ctx, tag)
	}
	return nil
}

// checkSameContent refuses a version whose tag is on other content. The commit that records it is none.
func (r *run) checkSameContent(ctx context.Context, tag git.Tag) error {
	if tag.Commit == r.history.Refs.Head {
		return nil
	}
	changed, err := r.history.Repository.ChangedSince(ctx, tag)
	if slices.ContainsFunc(changed, func(path string) bool { return path != r.Record.Path }) {
		r.fail(Taken, nil, "%s exists already, at %.12s, and this commit has other content; release a new version", tag.Name, tag.Commit)
	}
	return err
}

func (r *run) warnOfUnrecorded() {
	if r.history.Tags == nil {
		return
	}
	var unrecorded []version.Version
	for v := range r.history.Versions {
		if r.record[v] == nil && v != r.Version {
			unrecorded = append(unrecorded, v)
		}
	}
	if unrecorded != nil {
		slices.SortFunc(unrecorded, version.Version.Compare)
		r.findings = append(r.findings, change.Warnf(Unrecorded, nil, "%s lacks %s, so a change would go unseen; run `umwelt release immutable --record`, and commit the file",
			r.Record.Name(), exactTags(unrecorded)))
	}
}
