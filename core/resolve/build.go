package resolve

import (
	"context"
	"slices"

	"umwelt/core/format/ck"
	"umwelt/core/work"
)

// Build resolves a source model's ranges and compiles it. What is wrong with the
// source or its dependencies is a finding; only a catalog that cannot be read is an error.
func (r *Resolver) Build(ctx context.Context, source *ck.Source, mode ck.Mode) (ck.Compilation, error) {
	w, err := r.compile(ctx, source.Ranges, mode)
	if err != nil {
		return ck.Compilation{}, err
	}
	found := w.found()
	resolved := ck.Resolved{Closure: make([]ck.Linked, len(found)), Findings: w.findings}
	err = work.Each(len(found), parallelReads, func(i int) (err error) {
		resolved.Closure[i].Via = found[i].declared().Place
		resolved.Closure[i].Model, err = found[i].model.load()
		return err
	})
	if err != nil {
		return ck.Compilation{}, err
	}
	floors := floors{Resolver: r, declared: source.Ranges, walk: w, lowest: map[string]*model{}}
	resolved.Floor = func(name string) (*ck.Model, error) { return floors.of(ctx, name) }
	return source.Compile(ctx, resolved, mode)
}

// floors finds the lowest versions that a tenant may hold beside a range-retaining model.
type floors struct {
	*Resolver
	declared []ck.Dependency
	walk     *walk
	lowest   map[string]*model
	walked   bool
}

func (f *floors) of(ctx context.Context, name string) (*ck.Model, error) {
	var err error
	if resolved := f.walk.chosen[name]; f.lowest[name] == nil && resolved.by == nil {
		_, err = f.raise(ctx, resolved.Dependency)
	} else if resolved.by != nil && !f.walked {
		f.walked, err = true, f.inherit(ctx)
	}
	if err != nil {
		return nil, err
	}
	if f.lowest[name] == nil {
		return f.walk.chosen[name].model.load()
	}
	return f.lowest[name].load()
}

// inherit gives each undeclared model the highest floor that the others guarantee from their own floors.
func (f *floors) inherit(ctx context.Context) error {
	visited := map[*model]bool{}
	for pending := slices.Clone(f.declared); len(pending) > 0; pending = pending[1:] {
		floor, err := f.raise(ctx, pending[0])
		if err != nil {
			return err
		}
		if floor == nil || visited[floor] {
			continue
		}
		visited[floor] = true
		for _, need := range floor.Needs() {
			if resolved := f.walk.chosen[need.Name]; resolved != nil && resolved.by != nil {
				pending = append(pending, need)
			}
		}
	}
	return nil
}

// raise lifts a model's floor to the lowest published version that meets a dependency, and returns that floor.
func (f *floors) raise(ctx context.Context, d ck.Dependency) (*model, error) {
	releases, err := f.published(ctx, d.Name)
	if err != nil {
		return nil, err
	}
	for _, release := range releases {
		if !d.Range.Contains(release.Version) {
			continue
		}
		if known := f.lowest[d.Name]; known == nil || known.ID.Version.Less(release.Version) {
			f.lowest[d.Name], err = f.read(ctx, release)
		}
		break
	}
	return f.lowest[d.Name], err
}
