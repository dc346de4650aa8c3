package resolve

import (
	"context"
	"slices"
	"sync"

	"umwelt/core/catalog"
	"umwelt/core/format/ck"
	"umwelt/core/version"
	"umwelt/core/work"
)

// parallelReads bounds the requests to catalogs that run side by side.
const parallelReads = 8

// Resolver resolves against catalogs, and reads each listing and each model at
// most once. It serves one operation, and is safe for concurrent use.
type Resolver struct {
	catalogs, blueprints catalog.Set
	listings             once[string, []catalog.Release]
	models               once[version.ID, *model]
}

// model is a compiled model whose elements are checked only if they are needed.
type model struct {
	ck.Header
	load func() (*ck.Model, error)
}

// once remembers the first answer for each key.
type once[K comparable, V any] struct{ answers sync.Map }

func (o *once[K, V]) do(key K, ask func() (V, error)) (V, error) {
	answer, known := o.answers.Load(key)
	if !known {
		answer, _ = o.answers.LoadOrStore(key, sync.OnceValues(ask))
	}
	return answer.(func() (V, error))()
}

// New returns a resolver over the catalogs.
func New(catalogs catalog.Set) *Resolver {
	return &Resolver{catalogs: catalogs, blueprints: catalogs.Blueprints()}
}

// published lists a model's releases, lowest first.
func (r *Resolver) published(ctx context.Context, name string) ([]catalog.Release, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return r.listings.do(name, func() ([]catalog.Release, error) { return r.catalogs.Releases(ctx, name) })
}

// highest returns the highest published version that meets a requirement, or nil.
func (r *Resolver) highest(ctx context.Context, wanted version.Requirement) (*model, error) {
	releases, err := r.published(ctx, wanted.Name)
	if release, found := highestIn(releases, wanted.Range); found {
		return r.read(ctx, release)
	}
	return nil, err
}

func highestIn(releases []catalog.Release, wanted version.Range) (catalog.Release, bool) {
	for _, release := range slices.Backward(releases) {
		if wanted.Contains(release.Version) {
			return release, true
		}
	}
	return catalog.Release{}, false
}

// fetch reads what the requirements resolve to side by side, so that asking for each of them later costs nothing.
func (r *Resolver) fetch(ctx context.Context, wanted []version.Requirement) error {
	return work.Each(len(wanted), parallelReads, func(i int) error {
		_, err := r.highest(ctx, wanted[i])
		return err
	})
}

func (r *Resolver) read(ctx context.Context, release catalog.Release) (*model, error) {
	return r.models.do(release.ID, func() (*model, error) {
		doc, err := release.Parse(ctx)
		if err != nil {
			return nil, err
		}
		header, err := ck.ReadHeader(doc.Root())
		if err != nil {
			return nil, err
		}
		if err := release.Check(header.ID, header.Place); err != nil {
			return nil, err
		}
		return &model{header, sync.OnceValues(func() (*ck.Model, error) { return ck.Load(doc.Root()) })}, nil
	})
}
