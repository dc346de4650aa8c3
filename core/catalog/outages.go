package catalog

import (
	"context"
	"sync/atomic"

	"umwelt/core/change"
	"umwelt/core/version"
)

// Tolerant returns a set that goes on without a catalog that cannot be listed.
// Its answers may be incomplete, so the caller must look at [Set.Outages].
func (s Set) Tolerant() Set {
	wrapped := make(Set, len(s))
	for i, c := range s {
		wrapped[i] = &tolerant{Catalog: c}
	}
	return wrapped
}

// Outages says, for each catalog of a tolerant set that has failed or answered
// from its cache alone, why its answers may be incomplete.
func (s Set) Outages() []string {
	var outages []string
	for _, c := range s {
		t, isTolerant := c.(*tolerant)
		if !isTolerant {
			continue
		}
		if failure := t.failure.Load(); failure != nil {
			outages = append(outages, *failure)
		} else if inner, isTree := t.Catalog.(*tree); isTree && inner.site != nil && inner.site.offline.Load() != nil {
			outages = append(outages, "only a cached copy of catalog "+inner.site.shown+" was read: "+(*inner.site.offline.Load()).Error())
		}
	}
	return outages
}

type tolerant struct {
	Catalog
	failure atomic.Pointer[string]
}

func (t *tolerant) note(err error) error {
	if !change.HasCode(err, Unreachable) {
		return err
	}
	t.failure.CompareAndSwap(nil, new(err.Error()))
	return nil
}

func (t *tolerant) Names(ctx context.Context) ([]string, error) {
	names, err := t.Catalog.Names(ctx)
	return names, t.note(err)
}

func (t *tolerant) Releases(ctx context.Context, name string) ([]Release, error) {
	releases, err := t.Catalog.Releases(ctx, name)
	return releases, t.note(err)
}

func (t *tolerant) Withdrawn(ctx context.Context, name string) ([]version.Version, error) {
	numbers, err := Set{t.Catalog}.Withdrawn(ctx, name)
	return numbers, t.note(err)
}
