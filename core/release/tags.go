package release

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/version"
)

// Latest is the tag that follows the highest release of all.
const Latest = "latest"

// ExactTag returns the image tag that never moves.
func ExactTag(v version.Version) string { return "v" + v.String() }

// MajorTag returns the image tag that follows the highest release of a version's major.
func MajorTag(v version.Version) string { return fmt.Sprintf("v%d", v.Major()) }

// Tags returns the image tags that a version gets. A moving tag only ever points
// at the highest release that it covers, and never at a pre-release.
func Tags(v version.Version, existing []version.Version) []string {
	tags := []string{ExactTag(v)}
	highest := MovingTags(append(slices.Clip(existing), v))
	for _, moving := range []string{MajorTag(v), Latest} {
		if highest[moving] == v {
			tags = append(tags, moving)
		}
	}
	return tags
}

// MovingTags returns the release that each moving tag belongs on.
func MovingTags(versions []version.Version) map[string]version.Version {
	ofMajor := map[uint64]version.Version{}
	for _, v := range versions {
		if holder, taken := ofMajor[v.Major()]; v.Prerelease() == "" && (!taken || holder.Less(v)) {
			ofMajor[v.Major()] = v
		}
	}
	highest := map[string]version.Version{}
	for _, major := range slices.Sorted(maps.Keys(ofMajor)) {
		highest[MajorTag(ofMajor[major])], highest[Latest] = ofMajor[major], ofMajor[major]
	}
	return highest
}

// ParseExact reads a version with all three numbers, as a release must have.
func ParseExact(text string) (version.Version, error) {
	const longestTag = 128
	v, err := version.Parse(text)
	written, _, _ := strings.Cut(strings.TrimPrefix(text, "v"), "+")
	if err != nil || written != v.String() || len(written) >= longestTag {
		return version.Version{}, change.Errorf(change.InvalidVersion, nil, "%q is not an exact version such as v1.4.2 or v1.5.0-rc1", document.Excerpt(text))
	}
	return v, nil
}

// WithoutPrefix returns the version in a git tag or a ref.
func WithoutPrefix(tag, prefix string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(tag), "refs/tags/"), prefix)
}
