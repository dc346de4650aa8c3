package gate

import (
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/version"
)

// Baseline is the release that a declared version is measured against.
type Baseline struct {
	// Release is zero for a first publication.
	catalog.Release
	// From says where the release is.
	From string
	// Next is the lowest version above the baseline that belongs to a later
	// release, or zero. A minimum version that reaches it cannot be applied.
	Next version.Version
	// Withdrawn lists the numbers that can never be used.
	Withdrawn []version.Version
}

// Found reports whether there is a baseline.
func (b Baseline) Found() bool { return !b.Version.IsZero() }

// ByMajorLine picks the baseline in a catalog: the newest release of the declared
// major, or else of the nearest lower one. If every release is higher, it is the
// lowest. A baseline above the declared version makes that a downgrade.
// The releases are sorted.
func ByMajorLine(releases []catalog.Release, declared version.Version) Baseline {
	b := lastOf(releases, func(v version.Version) bool { return v.Major() <= declared.Major() })
	if !b.Next.IsZero() {
		b.Next = version.New(b.Next.Major(), 0, 0)
	}
	return b
}

// AtOrBelow picks the baseline among tags: the highest release at or below the
// declared version, a pre-release counting as the release that it leads to. If
// every release is higher, it is the lowest. The releases are sorted.
func AtOrBelow(releases []catalog.Release, declared version.Version) Baseline {
	ceiling := declared.Release()
	return lastOf(releases, func(v version.Version) bool { return !ceiling.Less(v) })
}

func lastOf(releases []catalog.Release, eligible func(version.Version) bool) Baseline {
	if len(releases) == 0 {
		return Baseline{}
	}
	past := slices.IndexFunc(releases, func(r catalog.Release) bool { return !eligible(r.Version) })
	if past < 0 {
		past = len(releases)
	}
	past = max(past, 1)
	b := Baseline{Release: releases[past-1], From: releases[past-1].Catalog.Name()}
	if past < len(releases) {
		b.Next = releases[past].Version
	}
	return b
}

// minimum returns the lowest usable version that may carry a change of the level.
func (b Baseline) minimum(level version.Level) version.Version {
	return catalog.Usable(b.Version.Minimum(level), b.Withdrawn)
}
