package release

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/gate"
	"umwelt/core/git"
	"umwelt/core/version"
)

// History is the releases of a product, as its repository's tags tell them.
type History struct{ *catalog.Tags }

// All lists the tagged versions, pre-releases included, in no order.
func (h History) All() []version.Version {
	return slices.AppendSeq(make([]version.Version, 0, len(h.Versions)), maps.Keys(h.Versions))
}

// highest returns the highest release that is eligible. A pre-release is none.
func (h History) highest(eligible func(Shipped) bool) (best Shipped) {
	for v, tag := range h.Versions {
		if candidate := (Shipped{v, tag}); v.Prerelease() == "" && (!best.Found() || best.Version.Less(v)) && eligible(candidate) {
			best = candidate
		}
	}
	return best
}

// OfHead returns the highest version that the checked-out commit is tagged with, or zero.
func (h History) OfHead() (highest version.Version) {
	for v, tag := range h.Versions {
		if tag.Commit == h.Refs.Head && (highest.IsZero() || highest.Less(v)) {
			highest = v
		}
	}
	return highest
}

// Shipped is a release and its tag. The zero Shipped stands for none.
type Shipped struct {
	Version version.Version
	git.Tag
}

// Found reports whether there is a release.
func (s Shipped) Found() bool { return s.Commit != "" }

// Baseline returns the release that a version follows, by the gate's rule. With
// no version it is the highest release that the commit descends from, or else
// the highest of all.
func (h History) Baseline(ctx context.Context, v version.Version) (Shipped, error) {
	highest := h.highest(func(Shipped) bool { return true })
	switch {
	case !highest.Found(), v.IsZero() && h.Refs.Head == "", !v.IsZero() && !v.Release().Less(highest.Version):
		return highest, nil
	case !v.IsZero():
		baseline, err := gate.TagBaseline(ctx, h.Tags, v)
		return Shipped{baseline.Version, h.Versions[baseline.Version]}, err
	}
	// One question settles the usual case, and is far cheaper than asking about every tag.
	if fork, err := h.Repository.MergeBase(ctx, highest.Tag); err != nil || fork == highest.Commit {
		return highest, err
	}
	behind, err := h.Repository.TagsBehindHead(ctx)
	return cmp.Or(h.highest(func(s Shipped) bool { return behind[s.Name] }), highest), err
}

// IsOwn reports whether a baseline is the release under test, which the commit
// carries the tag of. If the checked files are unchanged, [History.Before] replaces it.
func (h History) IsOwn(baseline Shipped, v version.Version) bool {
	return baseline.Found() && h.AtHead(baseline.Version) && (v.IsZero() || v.Release() == baseline.Version)
}

// Before returns the highest release below another.
func (h History) Before(later Shipped) Shipped {
	return h.highest(func(s Shipped) bool { return s.Version.Less(later.Version) })
}

// Baselines returns the baseline of a version and, if that is the commit's own release, the one before it.
func (h History) Baselines(ctx context.Context, v version.Version) ([]Shipped, error) {
	baseline, err := h.Baseline(ctx, v)
	all := []Shipped{baseline}
	if h.IsOwn(baseline, v) {
		all = append(all, h.Before(baseline))
	}
	return slices.DeleteFunc(all, func(s Shipped) bool { return !s.Found() }), err
}
