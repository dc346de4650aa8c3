package engine

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/release"
	"umwelt/core/release/immutable"
	"umwelt/core/release/registry"
)

var _ = declare("release.immutable", "Checks that no released git tag or image tag has changed, and that a version is pushed whole and only once.", (*Engine).ReleaseImmutable)

// Push describes the push of a version's images.
type Push struct {
	// Stage is where the push stands. The default is after-push once an image of the version exists, and before-push until then.
	Stage immutable.Stage `json:"stage,omitzero"`
	// Digests holds the digests of the images as they were built, by image name. A tag that exists must have that digest.
	Digests map[string]string `json:"digests,omitzero"`
	// Registries says how the registries are reached.
	Registries registry.Access `json:"registries,omitzero"`
}

// ReleaseImmutableRequest names what has been released, and what is about to be.
type ReleaseImmutableRequest struct {
	Deadline
	Product
	Push
	// Version is the release under way. Without it, only the recorded releases and the moving tags are checked.
	Version string `json:"version,omitzero"`
	// Images names the product's images. The default is those of the record.
	Images []string `json:"images,omitzero"`
	// Platforms lists what every image must be built for. The default is linux/amd64 and linux/arm64.
	Platforms []string `json:"platforms,omitzero"`
	// File is the record of released commits and digests. The default is umwelt-releases.json.
	File string `json:"file,omitzero"`
	// Record adds the version, or else every tagged one, to the file if the check passes. It implies after-push.
	Record bool `json:"record,omitzero"`
}

// ReleaseImmutable checks that nothing released has changed.
func (e *Engine) ReleaseImmutable(ctx context.Context, r ReleaseImmutableRequest) (immutable.Result, error) {
	return performRelease(ctx, e, r, r.Version, func(ctx context.Context, run *releaseRun) (immutable.Result, error) { return run.immutable(ctx, r) })
}

func (run *releaseRun) immutable(ctx context.Context, r ReleaseImmutableRequest) (none immutable.Result, err error) {
	settings := run.settings.Release
	check := immutable.Check{
		Version: run.version, Stage: r.Stage, Access: r.Registries, Write: r.Record, MustExist: cmp.Or(r.File, settings.Record) != "",
		Platforms: orElse(r.Platforms, orElse(settings.Platforms, []string{"linux/amd64", "linux/arm64"})),
	}
	if err := cmp.Or(checkChoice("stage", r.Stage), registry.CheckPlatforms(check.Platforms)); err != nil {
		return none, err
	}
	switch {
	case run.version.IsZero() && (r.Stage != "" || len(r.Digests) > 0):
		return none, change.Errorf(change.InvalidRequest, nil, "a stage and digests need the version that is pushed")
	case r.Record && r.Stage == immutable.BeforePush:
		return none, change.Errorf(change.InvalidRequest, nil, "a release is recorded after its push, not before")
	case r.Record:
		check.Stage = immutable.AfterPush
	}
	if check.Built, err = builtDigests(r.Digests); err != nil {
		return none, err
	}
	names := slices.Concat(orElse(r.Images, settings.Images), slices.Sorted(maps.Keys(r.Digests)))
	if check.Images, err = release.ParseImageNames(names); err != nil {
		return none, err
	}
	if check.Record, err = run.confined(cmp.Or(r.File, settings.Record, filepath.Join(run.home, immutable.DefaultRecord))); err != nil {
		return none, err
	}
	_, outside := topOf(run.home)
	check.InRepository, check.History = outside == nil, func() (release.History, error) { return run.history(ctx, run.home) }
	return check.Run(ctx)
}

// builtDigests returns the digests by the images' full names.
func builtDigests(digests map[string]string) (map[string]string, error) {
	built := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		image, valid := release.ParseImage(name + "@" + digests[name])
		if !valid {
			return nil, change.Errorf(change.InvalidRequest, nil, "digests: %q needs to be an image's name with a digest such as sha256:…", document.Excerpt(name))
		}
		built[image.FullName()] = image.Digest
	}
	return built, nil
}
