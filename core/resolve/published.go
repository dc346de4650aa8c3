package resolve

import (
	"context"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// Resolver resolves against catalogs, and reads each listing and each model at
// most once. It serves one operation, on one goroutine.
type Resolver struct {
	catalogs catalog.Set
	releases map[string][]catalog.Release
	headers  map[version.ID]*ck.Header
}

// New returns a resolver over the catalogs.
func New(catalogs catalog.Set) *Resolver {
	return &Resolver{catalogs, map[string][]catalog.Release{}, map[version.ID]*ck.Header{}}
}

// published lists a model's releases, lowest first.
func (r *Resolver) published(ctx context.Context, name string) ([]catalog.Release, error) {
	if releases, known := r.releases[name]; known {
		return releases, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	releases, err := r.catalogs.Releases(ctx, name)
	if err == nil {
		r.releases[name] = releases
	}
	return releases, err
}

// highest returns the highest published version that meets a requirement, or nil.
func (r *Resolver) highest(ctx context.Context, wanted version.Requirement) (*ck.Header, error) {
	if pinned, exact := wanted.Range.Exact(); exact {
		if header, known := r.headers[version.ID{Name: wanted.Name, Version: pinned}]; known {
			return header, nil
		}
	}
	releases, err := r.published(ctx, wanted.Name)
	for _, release := range slices.Backward(releases) {
		if wanted.Range.Contains(release.Version) {
			return r.header(ctx, release)
		}
	}
	return nil, err
}

func (r *Resolver) header(ctx context.Context, release catalog.Release) (*ck.Header, error) {
	if header, known := r.headers[release.ID]; known {
		return header, nil
	}
	doc, err := release.Parse(ctx)
	if err != nil {
		return nil, err
	}
	header, err := ck.ReadHeader(doc.Root())
	if err != nil {
		return nil, err
	}
	if header.ID != release.ID {
		return nil, header.Place.Errorf(change.InvalidDocument, "the catalog has this file as %s, but it holds %s", release.ID, header.ID)
	}
	r.headers[release.ID] = &header
	return &header, nil
}

// whatIsPublished completes a message about a name whose releases have been listed.
func (r *Resolver) whatIsPublished(ctx context.Context, name string) string {
	return r.catalogs.Describe(ctx, name, r.releases[name])
}
