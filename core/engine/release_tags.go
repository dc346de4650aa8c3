package engine

import (
	"context"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/gate"
	"umwelt/core/git"
	"umwelt/core/release"
	"umwelt/core/version"
)

var _ = declare("release.tags", "Gives the image tags of a version, and says whether it is a pre-release.", (*Engine).ReleaseTags)

// ReleaseTagsRequest names the version to be released.
type ReleaseTagsRequest struct {
	Deadline
	Product
	// Version is the version to be released, such as v1.4.2.
	Version string `json:"version"`
	// Existing lists the versions that have been released, and may be empty. The default is the git tags.
	Existing []string `json:"existing,omitzero"`
	// Images names the product's images.
	Images []string `json:"images,omitzero"`
}

// ReleaseTagsResult says how a version is published.
type ReleaseTagsResult struct {
	// Version is the version, without a v.
	Version version.Version `json:"version"`
	// Prerelease is true if the GitHub Release is to be marked as one.
	Prerelease bool `json:"prerelease"`
	// Tags has the exact tag first, and then the moving ones that this version takes over.
	Tags []string `json:"tags"`
	// Images has the tags of each image, if images are named.
	Images []TaggedImage `json:"images,omitempty"`
	// Findings holds warnings.
	Findings []change.Finding `json:"findings,omitempty"`
}

// TaggedImage is one image of a release.
type TaggedImage struct {
	// Name is the image's name as it was given.
	Name string `json:"name"`
	// Tags holds whole references, such as acme/api:v1.
	Tags []string `json:"tags"`
}

// ReleaseTags gives the image tags of a version.
func (e *Engine) ReleaseTags(ctx context.Context, r ReleaseTagsRequest) (ReleaseTagsResult, error) {
	return performRelease(ctx, e, r, r.Version, func(ctx context.Context, run *releaseRun) (ReleaseTagsResult, error) { return run.imageTags(ctx, r) })
}

func (run *releaseRun) imageTags(ctx context.Context, r ReleaseTagsRequest) (result ReleaseTagsResult, _ error) {
	if run.version.IsZero() {
		return result, change.Errorf(change.InvalidRequest, nil, "release.tags needs a version")
	}
	images, err := release.ParseImageNames(orElse(r.Images, run.settings.Release.Images))
	if err != nil {
		return result, err
	}
	result = ReleaseTagsResult{Version: run.version, Prerelease: run.version.Prerelease() != ""}
	existing, err := run.existing(ctx, r.Existing)
	if err != nil {
		return result, err
	}
	result.Tags, result.Findings = release.Tags(run.version, existing.All()), gate.CheckPrereleaseOrder(run.version, existing.Tags, nil)
	for _, image := range images {
		tagged := TaggedImage{Name: image.Name}
		for _, tag := range result.Tags {
			tagged.Tags = append(tagged.Tags, image.Name+":"+tag)
		}
		result.Images = append(result.Images, tagged)
	}
	return result, nil
}

// existing never guesses that there are no releases, because that would move latest.
func (run *releaseRun) existing(ctx context.Context, listed []string) (release.History, error) {
	given := release.History{Tags: &catalog.Tags{Versions: map[version.Version]git.Tag{}}}
	for _, text := range listed {
		if text = release.WithoutPrefix(text, run.tagPrefix); text == release.Latest {
			continue
		}
		v, err := version.Parse(text)
		if err != nil {
			return given, change.Errorf(change.InvalidVersion, nil, "existing: %v", err)
		}
		given.Versions[v] = git.Tag{}
	}
	if listed != nil {
		return given, nil
	}
	history, err := run.history(ctx, run.home)
	switch {
	case !change.HasCode(err, catalog.Unreachable):
		return history, err
	case run.version.Prerelease() != "": // it moves no tag, whatever exists
		return given, nil
	}
	return given, change.Errorf(catalog.Unreachable, nil, "%v; or list the released versions with --existing", err)
}
