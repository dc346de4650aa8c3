package catalog

import (
	"context"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/git"
	"umwelt/core/version"
)

// Tags is the catalog of a repository's release tags. Its names are paths from
// the top of the repository, and a release is that path at one tag.
type Tags struct {
	Repository *git.Repository
	Refs       git.Refs
	Prefix     string
	// Versions holds the tag of each version, pre-releases included.
	Versions map[version.Version]git.Tag
}

// ReadTags picks the tags that are the prefix, an optional v, and a version.
// A short tag such as v1 or v1.4 is a moving tag, and no release, if its commit
// has a longer one too. A clone that may lack tags is unreachable.
func ReadTags(ctx context.Context, repository *git.Repository, refs git.Refs, prefix string) (*Tags, error) {
	if refs.Shallow {
		return nil, change.Errorf(Unreachable, nil, "this is a shallow clone, so release tags may be missing; "+
			"run `git fetch --unshallow --tags`, or check out with fetch-depth: 0")
	}
	t := &Tags{repository, refs, prefix, make(map[version.Version]git.Tag, len(refs.Tags))}
	var short []git.Tag
	type alias struct{ number, commit string }
	moving := map[alias]bool{}
	for _, tag := range refs.Tags {
		number, v := t.parse(tag)
		if v.IsZero() {
			continue
		}
		for i := range number {
			if number[i] == '.' && v.Prerelease() == "" {
				moving[alias{number[:i], tag.Commit}] = true
			}
		}
		if strings.Count(number, ".") < 2 {
			short = append(short, tag)
		} else {
			t.Versions[v] = tag
		}
	}
	slices.SortStableFunc(short, func(a, b git.Tag) int { return len(b.Name) - len(a.Name) })
	for _, tag := range short {
		if number, v := t.parse(tag); !moving[alias{number, tag.Commit}] && t.Versions[v].Name == "" {
			t.Versions[v] = tag
		}
	}
	// A release job may have fetched its own tag, and no other.
	for _, tag := range t.Versions {
		if tag.Commit != refs.Head {
			return t, nil
		}
	}
	skipped, err := repository.SkipsTags(ctx)
	if skipped {
		return nil, change.Errorf(Unreachable, nil, "this clone was made without tags; run `git fetch --tags` and, "+
			"if that brings no earlier release, `git config --unset remote.origin.tagOpt`")
	}
	return t, err
}

// parse returns a zero version for a tag that is none, such as the build number 4711.
func (t *Tags) parse(tag git.Tag) (number string, v version.Version) {
	text, hasPrefix := strings.CutPrefix(tag.Name, t.Prefix)
	if hasPrefix && (strings.ContainsAny(text, "v.") || strings.HasSuffix(t.Prefix, "v")) {
		v, _ = version.Parse(text)
	}
	return strings.TrimPrefix(text, "v"), v
}

// OtherPrefixes lists the prefixes of tags that look like releases, but not of this catalog.
func (t *Tags) OtherPrefixes() []string {
	var prefixes []string
	for _, tag := range t.Refs.Tags {
		for i := range tag.Name {
			if _, err := version.Parse(tag.Name[i:]); err == nil && strings.Contains(tag.Name[i:], ".") {
				prefixes = append(prefixes, tag.Name[:i])
				break
			}
		}
	}
	slices.Sort(prefixes)
	return slices.DeleteFunc(slices.Compact(prefixes), func(prefix string) bool { return prefix == t.Prefix })
}

// Name describes the tags.
func (t *Tags) Name() string {
	if t.Prefix == "" {
		return "git tags"
	}
	return "git tags " + t.Prefix + "*"
}

// Names lists nothing: tags do not say which files are contracts.
func (t *Tags) Names(context.Context) ([]string, error) { return nil, nil }

// Releases lists a file at each release tag, whether or not it existed then.
// A pre-release is not a release.
func (t *Tags) Releases(_ context.Context, file string) ([]Release, error) {
	releases := make([]Release, 0, len(t.Versions))
	for v, tag := range t.Versions {
		if v.Prerelease() == "" {
			releases = append(releases, Release{ID: version.ID{Name: file, Version: v}, Catalog: t, File: t.Repository.Tagged(tag, file)})
		}
	}
	return inOrder(releases), nil
}

// AtHead reports whether the checked-out commit carries a version's tag.
func (t *Tags) AtHead(v version.Version) bool {
	tag, tagged := t.Versions[v]
	return tagged && tag.Commit == t.Refs.Head
}
