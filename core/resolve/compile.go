package resolve

import (
	"context"
	"slices"

	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// Compile gives each range its highest published match, and adds everything
// that those versions need. In range mode the match must suit the other models too.
func (r *Resolver) Compile(ctx context.Context, declared []ck.Dependency, mode ck.Mode) (Outcome, error) {
	w, err := r.compile(ctx, declared, mode)
	return w.outcome(), err
}

// mostRounds ends the search in a catalog whose choices keep overturning each other.
const mostRounds = 32

func (r *Resolver) compile(ctx context.Context, declared []ck.Dependency, mode ck.Mode) (w *walk, err error) {
	declared = ck.SortedByName(declared)
	preferred := Versions{}
	for range mostRounds {
		w = &walk{Resolver: r, preferred: preferred}
		if err = w.from(ctx, declared); err != nil || !w.prefer(ctx, preferred, mode) {
			break
		}
	}
	for i := range w.findings {
		if w.findings[i].Code == Conflict {
			w.findings[i].CKCode = "66"
		}
	}
	return w, err
}

// prefer notes, for each model, the highest version that meets every demand on
// it. It reports whether that differs from what the walk chose. With exact pins,
// a declared range keeps its highest match whatever the others need.
func (w *walk) prefer(ctx context.Context, preferred Versions, mode ck.Mode) (moved bool) {
	for name, c := range w.chosen {
		if c.model == nil || mode == ck.ExactPins && c.by == nil {
			continue
		}
		releases, _ := w.published(ctx, name) // the walk has listed them
		for _, release := range slices.Backward(releases) {
			if !slices.ContainsFunc(c.ranges, func(r version.Range) bool { return !r.Contains(release.Version) }) {
				moved = moved || release.Version != c.model.ID.Version
				preferred[name] = release.Version
				break
			}
		}
	}
	return moved
}
