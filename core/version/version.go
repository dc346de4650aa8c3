// Package version holds versions, ranges and levels, and the arithmetic
// between them.
//
// A version is one to three numbers, padded with zeros, with SemVer's optional
// pre-release and build suffixes and an optional leading "v". A suffix needs all
// three numbers, so that a date such as 2024-01-15 is not taken for a version.
// Order is SemVer's: rc10 sorts before rc2, and rc.10 after rc.2.
package version

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Version is a parsed version. Equal versions compare equal with ==; build
// metadata is dropped because it never tells two releases apart.
type Version struct{ semver semver.Version }

// New returns the release major.minor.patch.
func New(major, minor, patch uint64) Version {
	return Version{*semver.New(major, minor, patch, "", "")}
}

// Parse reads a version, such as 1.10, v2.0.3 or 1.0.0-rc1.
func Parse(text string) (Version, error) {
	bare := strings.TrimPrefix(text, "v")
	if v, parts := parseNumbers(bare); parts > 0 {
		return v, nil
	}
	if strict, err := semver.StrictNewVersion(bare); err == nil && strings.ContainsAny(bare, "-+") {
		return Version{*semver.New(strict.Major(), strict.Minor(), strict.Patch(), strict.Prerelease(), "")}, nil
	}
	return Version{}, fmt.Errorf("%q is not a version such as 1.2.3 or 1.2.3-rc1", text)
}

// ParseRelease reads a version that is only numbers, as a CK model's must be.
func ParseRelease(text string) (Version, error) {
	v, parts := parseNumbers(text)
	if parts == 0 {
		return Version{}, fmt.Errorf("%q is not a version of one to three numbers, such as 1.2.3", text)
	}
	return v, nil
}

// parseNumbers returns how many numbers the text has, or 0 if it is anything else.
func parseNumbers(text string) (Version, int) {
	var numbers [3]uint64
	parts := 0
	for part := range strings.SplitSeq(text, ".") {
		// 63 bits leave room for the next version.
		n, err := strconv.ParseUint(part, 10, 63)
		if err != nil || parts == len(numbers) {
			return Version{}, 0
		}
		numbers[parts] = n
		parts++
	}
	return New(numbers[0], numbers[1], numbers[2]), parts
}

// Major returns the first number.
func (v Version) Major() uint64 { return v.semver.Major() }

// Minor returns the second number.
func (v Version) Minor() uint64 { return v.semver.Minor() }

// Patch returns the third number.
func (v Version) Patch() uint64 { return v.semver.Patch() }

// Prerelease returns the suffix after the hyphen, or "" for a release.
func (v Version) Prerelease() string { return v.semver.Prerelease() }

// Release returns the release that a pre-release leads to, and a release itself.
func (v Version) Release() Version { return New(v.Major(), v.Minor(), v.Patch()) }

// IsZero reports whether v is unset, which is not the same as 0.0.0.
func (v Version) IsZero() bool { return v == Version{} }

// Compare returns -1, 0 or 1 as v is lower than, equal to or higher than other.
func (v Version) Compare(other Version) int { return v.semver.Compare(&other.semver) }

// Less reports whether v is lower than other.
func (v Version) Less(other Version) bool { return v.Compare(other) < 0 }

// Minimum returns the lowest version that may follow the baseline v after a
// change of the given level. Before 1.0 a major change needs only the next minor.
func (v Version) Minimum(level Level) Version {
	switch {
	case level == Major && v.Major() > 0:
		return New(v.Major()+1, 0, 0)
	case level >= Minor:
		return New(v.Major(), v.Minor()+1, 0)
	case level == Patch:
		return New(v.Major(), v.Minor(), v.Patch()+1)
	}
	return v.Release()
}

// Covers returns the highest level of change that v may carry after baseline.
func (v Version) Covers(baseline Version) Level {
	level := Major
	for level > None && v.Release().Less(baseline.Minimum(level)) {
		level--
	}
	return level
}

func (v Version) String() string { return v.semver.Original() }

// MarshalText writes the version with three numbers and no "v".
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads what [Parse] reads.
func (v *Version) UnmarshalText(text []byte) (err error) {
	*v, err = Parse(string(text))
	return err
}
