// Package immutable checks that no released git tag or image tag has changed,
// and that a release is pushed whole and only once.
//
// What was released is kept in a committed record. The record only grows: nothing
// here replaces a commit or a digest in it.
package immutable

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"umwelt/core/change"
	"umwelt/core/release"
	"umwelt/core/release/registry"
	"umwelt/core/report"
	"umwelt/core/source"
	"umwelt/core/version"
)

// The findings about released tags.
var (
	TagMoved        = change.FindingCode("GIT_TAG_MOVED", "A released git tag points at another commit than it did.")
	TagMissing      = change.FindingCode("GIT_TAG_MISSING", "A release has no git tag.")
	Repushed        = change.FindingCode("IMAGE_REPUSHED", "A released image tag has another digest than it had.")
	ImageMissing    = change.FindingCode("IMAGE_MISSING", "An image of a release is not in the registry.")
	PlatformMissing = change.FindingCode("PLATFORM_MISSING", "An image of a release lacks a platform.")
	MovingTagWrong  = change.FindingCode("MOVING_TAG_WRONG", "A moving tag is missing, or is not on the highest release that it covers.")
	OnPrerelease    = change.FindingCode("MOVING_TAG_ON_PRERELEASE", "A moving tag points at a pre-release.")
	Taken           = change.FindingCode("VERSION_EXISTS", "The version to be pushed exists already, with other content.")
	Unrecorded      = change.FindingCode("RELEASE_NOT_RECORDED", "A release is not in the record, so a change to it would go unseen.")
)

// Stage says how far the release of a version has come.
type Stage string

// The stages.
const (
	BeforePush Stage = "before-push"
	AfterPush  Stage = "after-push"
)

// Choices lists the stages.
func (Stage) Choices() []string { return []string{"before-push", "after-push"} }

// Result is the verdict on the released tags.
type Result struct {
	release.Outcome
	// Version is the release under way, if one was named.
	Version version.Version `json:"version,omitzero"`
	// Stage is the stage at which that was checked.
	Stage Stage `json:"stage,omitzero"`
	// Releases counts the recorded releases that were compared.
	Releases int `json:"releases"`
	// Images counts the images that were looked at.
	Images int `json:"images"`
	// Recorded lists the versions that this call added to the record.
	Recorded []version.Version `json:"recorded,omitempty"`
}

// Report words the result.
func (r Result) Report() report.Report {
	summary := report.Count(r.Releases, "recorded release") + " and " + report.Count(r.Images, "image") + " checked"
	if !r.Version.IsZero() {
		when := map[Stage]string{BeforePush: "before", AfterPush: "after"}[r.Stage]
		summary = fmt.Sprintf("%s, %s the push of %s", summary, when, release.ExactTag(r.Version))
	}
	if len(r.Recorded) > 0 {
		summary += "; recorded " + exactTags(r.Recorded)
	}
	return r.Outcome.Report(summary)
}

func exactTags(versions []version.Version) string {
	names := make([]string, len(versions))
	for i, v := range versions {
		names[i] = release.ExactTag(v)
	}
	return release.Some(names)
}

// Check is one run of the check.
type Check struct {
	// Version is the release under way. Without one, only what has been released is checked.
	Version version.Version
	// Stage, if it is empty, is after the push once the registry or the record has an image of the version.
	Stage     Stage
	Images    []release.Image
	Platforms []string
	// Built holds the digests of the version's images as they were built, by full name.
	Built map[string]string
	// Record is rooted at the top of the repository. MustExist is set if the user has named it.
	Record    source.Source
	MustExist bool
	// Write adds what is new to the record, if the check passes.
	Write   bool
	History func() (release.History, error)
	// InRepository is unset where there are no git tags to ask about.
	InRepository bool
	Access       registry.Access
}

// run is the state of a check.
type run struct {
	Check
	// stage is the one that was given or found. It is empty without a version.
	stage  Stage
	record record
	// recorded lists the record's versions, lowest first.
	recorded []version.Version
	history  release.History
	surveys  []*survey
	findings []change.Finding
}

func (r *run) fail(code change.Code, at *change.Location, format string, args ...any) {
	r.findings = append(r.findings, change.Failf(code, at, format, args...))
}

// Run checks the record against git and the registry, and then the version under way.
func (c Check) Run(ctx context.Context) (result Result, err error) {
	r := &run{Check: c}
	if err := r.readRepository(ctx); err != nil {
		return result, err
	}
	if err := r.readRegistry(ctx); err != nil {
		return result, err
	}
	if err := r.checkGit(ctx); err != nil {
		return result, err
	}
	for _, s := range r.surveys {
		r.checkImage(s)
	}
	result = Result{Version: c.Version, Stage: r.stage, Releases: len(r.record), Images: len(r.surveys)}
	if c.Write && change.Passed(r.findings) {
		result.Recorded, err = r.write()
	}
	r.warnOfUnrecorded()
	result.Outcome = release.Conclude(r.findings)
	return result, err
}

func (r *run) findStage() Stage {
	hasVersion := func(s *survey) bool {
		return cmp.Or(s.digests[release.ExactTag(r.Version)], r.record.digest(r.Version, s.image)) != ""
	}
	switch {
	case r.Version.IsZero():
		return ""
	case slices.ContainsFunc(r.surveys, hasVersion):
		return cmp.Or(r.Stage, AfterPush)
	}
	return cmp.Or(r.Stage, BeforePush)
}

// write records the version under way or, without one, every tagged version.
func (r *run) write() (added []version.Version, _ error) {
	if r.record == nil {
		r.record = record{}
	}
	for _, v := range r.toRecord() {
		isNew := r.record[v] == nil
		if isNew {
			r.record[v] = &entry{Commit: r.history.Versions[v].Commit}
		}
		for _, s := range r.surveys {
			if digest := s.digests[release.ExactTag(v)]; digest != "" && r.record[v].add(s.image, digest) {
				isNew = true
			}
		}
		if isNew {
			added = append(added, v)
		}
	}
	if added == nil && len(r.record) > 0 {
		return nil, nil
	}
	text, err := r.record.encode()
	if err != nil {
		return nil, err
	}
	return added, r.Record.Write(text)
}

func (r *run) toRecord() []version.Version {
	switch {
	case !r.Write || r.history.Tags == nil:
		return nil
	case r.Version.IsZero():
		return slices.SortedFunc(slices.Values(r.history.All()), version.Version.Compare)
	}
	return []version.Version{r.Version}
}
