package registry

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	spec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"

	"umwelt/core/change"
	"umwelt/core/document"
)

// CheckPlatforms refuses what is not OS/ARCHITECTURE or OS/ARCHITECTURE/VARIANT.
func CheckPlatforms(platforms []string) error {
	for _, platform := range platforms {
		if parts := strings.Split(platform, "/"); len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, "") {
			return change.Errorf(change.InvalidRequest, nil, "%q is not a platform such as linux/amd64 or linux/arm/v7", document.Excerpt(platform))
		}
	}
	return nil
}

// Lacks returns the platforms for which a manifest has no image.
func (r *Repository) Lacks(ctx context.Context, digest string, platforms []string) ([]string, error) {
	const deepestIndex = 2
	lacking, err := r.lacks(ctx, digest, slices.Clone(platforms), deepestIndex)
	return lacking, explain(err)
}

func (r *Repository) lacks(ctx context.Context, digest string, wanted []string, depth int) ([]string, error) {
	described, body, err := r.remote.FetchReference(ctx, digest)
	if err != nil {
		return nil, err
	}
	var manifest struct {
		Manifests []spec.Descriptor `json:"manifests"`
		Config    spec.Descriptor   `json:"config"`
	}
	if err := decode(body, described, &manifest); err != nil {
		return nil, err
	}
	if manifest.Config.Digest != "" { // a single image, whose configuration names its platform
		var platform spec.Platform
		if body, err = r.remote.Fetch(ctx, manifest.Config); err == nil {
			err = decode(body, manifest.Config, &platform)
		}
		return slices.DeleteFunc(wanted, servedBy(platform)), err
	}
	for _, entry := range manifest.Manifests {
		var err error
		switch {
		case entry.Platform == nil && depth > 0 && len(wanted) > 0:
			wanted, err = r.lacks(ctx, entry.Digest.String(), wanted, depth-1)
		case entry.Platform != nil && slices.ContainsFunc(wanted, servedBy(*entry.Platform)):
			// An index can outlive an image that it lists.
			if _, err = r.remote.Resolve(ctx, entry.Digest.String()); errors.Is(err, errdef.ErrNotFound) {
				continue
			}
			wanted = slices.DeleteFunc(wanted, servedBy(*entry.Platform))
		}
		if err != nil {
			return nil, err
		}
	}
	return wanted, nil
}

func servedBy(p spec.Platform) func(wanted string) bool {
	plain := p.OS + "/" + p.Architecture
	variant := cmp.Or(p.Variant, map[string]string{"amd64": "v1", "arm64": "v8", "arm": "v7"}[p.Architecture])
	return func(wanted string) bool { return wanted == plain || wanted == plain+"/"+variant }
}

// decode checks the bytes against their digest.
func decode(body io.ReadCloser, described spec.Descriptor, into any) error {
	const largest = 4 << 20
	defer body.Close()
	if described.Size > largest {
		return errdef.ErrSizeExceedsLimit
	}
	data, err := content.ReadAll(body, described)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
