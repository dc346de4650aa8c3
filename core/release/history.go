package release

import (
	"context"
	"maps"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/gate"
	"umwelt/core/git"
	"umwelt/core/version"
)

// History is the releases of a product, as its repository's tags tell them.
type History struct {
	*catalog.Tags
	// releases is sorted, and has no pre-release.
	releases []catalog.Release
}

// NewHistory orders the tags.
func NewHistory(ctx context.Context, tags *catalog.Tags) History {
	releases, _ := tags.Releases(ctx, "") // it reads nothing
	return History{tags, releases}
}

// All lists the tagged versions, pre-releases included, lowest first.
func (h History) All() []version.Version {
	return slices.SortedFunc(maps.Keys(h.Versions), version.Version.Compare)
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

func (h History) shipped(v version.Version) Shipped { return Shipped{v, h.Versions[v]} }

// Baseline returns the release that a version follows, by the gate's rule. With
// no version it is the highest release that the commit descends from, or else
// the highest of all.
func (h History) Baseline(ctx context.Context, v version.Version) (Shipped, error) {
	if !v.IsZero() {
		baseline, err := gate.TagBaseline(ctx, h.Tags, h.releases, v)
		return h.shipped(baseline.Version), err
	}
	if len(h.releases) == 0 {
		return Shipped{}, nil
	}
	highest := h.shipped(h.releases[len(h.releases)-1].Version)
	if h.Refs.Head == "" {
		return highest, nil
	}
	// One question settles the usual case, and is far cheaper than asking about every tag.
	if fork, err := h.Repository.MergeBase(ctx, highest.Tag); err != nil || fork == highest.Commit {
		return highest, err
	}
	behind, err := h.Repository.TagsBehindHead(ctx)
	for _, r := range slices.Backward(h.releases) {
		if behind[h.Versions[r.Version].Name] {
			return h.shipped(r.Version), err
		}
	}
	return highest, err
}

// IsOwn reports whether a baseline is the release under test, which the commit
// carries the tag of. If the checked files are unchanged, [History.Before] replaces it.
func (h History) IsOwn(baseline Shipped, v version.Version) bool {
	return baseline.Found() && h.AtHead(baseline.Version) && (v.IsZero() || v.Release() == baseline.Version)
}

// Before returns the highest release below another.
func (h History) Before(later Shipped) Shipped {
	for _, r := range slices.Backward(h.releases) {
		if r.Version.Less(later.Version) {
			return h.shipped(r.Version)
		}
	}
	return Shipped{}
}
