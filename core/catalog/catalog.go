// Package catalog finds published releases. It knows where their files are,
// not what is in them.
//
// "Not published" and "could not find out" are never confused: the first is an
// empty list, and the second a CATALOG_UNREACHABLE error.
package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
	"umwelt/core/version"
	"umwelt/core/work"
)

// The errors of using catalogs.
var (
	Unreachable = change.ErrorCode("CATALOG_UNREACHABLE", "A catalog is missing or broken, so what it has published is unknown.")
	NoCatalog   = change.ErrorCode("NO_CATALOG", "The operation needs a catalog, and none was given.")
)

// Catalog is a place that holds published releases.
type Catalog interface {
	// Name returns the catalog as reports show it.
	Name() string
	// Names lists everything that has a release.
	Names(ctx context.Context) ([]string, error)
	// Releases lists the releases of one name, in no particular order. The caller may not change the list.
	Releases(ctx context.Context, name string) ([]Release, error)
}

// Release is one published version.
type Release struct {
	version.ID
	Catalog Catalog
	File    source.Source
}

// Parse reads the release's file.
func (r Release) Parse(ctx context.Context) (*document.Document, error) {
	doc, err := r.File.Parse(ctx)
	if change.HasCode(err, change.NotFound) {
		return nil, change.Errorf(Unreachable, nil, "catalog %s lists %s, but %v", r.Catalog.Name(), r.ID, err)
	}
	return doc, err
}

// Check refuses a file that holds another id than the release's.
func (r Release) Check(held version.ID, at document.Node) error {
	if held == r.ID {
		return nil
	}
	return at.Errorf(change.InvalidDocument, "the catalog has this file as %s, but it holds %s", r.ID, held)
}

// Set is several catalogs read as one. Where two hold the same version, the earlier wins.
type Set []Catalog

// Open returns the catalogs at the given locations: folders, or http(s) URLs.
// It reads nothing yet. A catalog remembers what it has listed, so a Set serves
// one operation.
func (access Access) Open(locations []string, limits document.Limits) (Set, error) {
	if len(locations) == 0 {
		return nil, change.Errorf(NoCatalog, nil, "no catalog was given: name one in catalogs, or with --catalog, UMWELT_CATALOGS or umwelt.yaml on the command line")
	}
	var set Set
	for _, location := range locations {
		switch {
		case location == "":
			return nil, change.Errorf(change.InvalidRequest, nil, "a catalog's location is empty")
		case IsURL(location):
			files, err := openSite(location, limits, access)
			if err != nil {
				return nil, err
			}
			set = append(set, &tree{root: source.Source{Files: files, Path: ".", Folder: true, Limits: limits}, site: files})
		default:
			set = append(set, &tree{root: source.Folder(location, limits)})
		}
	}
	return set, nil
}

// Open is [Access.Open] with no token and no cache.
func Open(locations []string, limits document.Limits) (Set, error) {
	return Access{}.Open(locations, limits)
}

// Local returns the catalog of earlier local builds, whose folder need not exist yet.
func Local(folder string, limits document.Limits) Catalog {
	return &tree{root: source.Folder(folder, limits), local: true}
}

// IsURL reports whether a location is a URL and not a folder.
func IsURL(location string) bool { return strings.Contains(location, "://") }

// collect reads from several places side by side, and joins the answers in order.
func collect[Place, T any](places []Place, workers int, read func(Place) ([]T, error)) ([]T, error) {
	if len(places) == 1 {
		return read(places[0])
	}
	answers := make([][]T, len(places))
	err := work.Each(len(places), workers, func(i int) (err error) {
		answers[i], err = read(places[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(answers...), nil
}

// Name lists the catalogs.
func (s Set) Name() string {
	names := make([]string, len(s))
	for i, c := range s {
		names[i] = c.Name()
	}
	return strings.Join(names, ", ")
}

// Names lists everything that has a release in any catalog, sorted.
func (s Set) Names(ctx context.Context) ([]string, error) {
	all, err := collect(s, len(s), func(c Catalog) ([]string, error) { return c.Names(ctx) })
	slices.Sort(all)
	return slices.Compact(all), err
}

// Releases lists the releases of one name, lowest first.
func (s Set) Releases(ctx context.Context, name string) ([]Release, error) {
	all, err := collect(s, len(s), func(c Catalog) ([]Release, error) { return c.Releases(ctx, name) })
	return inOrder(all), err
}

// inOrder returns a sorted copy of the releases, and keeps the first of each version.
func inOrder(all []Release) []Release {
	// A release is large, so the sort moves positions.
	positions := make([]int, len(all))
	for i := range positions {
		positions[i] = i
	}
	slices.SortFunc(positions, func(a, b int) int { return cmp.Or(all[a].Version.Compare(all[b].Version), a-b) })
	sorted := slices.Grow([]Release(nil), len(all))
	for turn, i := range positions {
		if turn == 0 || all[i].Version != all[positions[turn-1]].Version {
			sorted = append(sorted, all[i])
		}
	}
	return sorted
}

// NewestOfEachMajor thins out sorted releases.
func NewestOfEachMajor(releases []Release) (newest []Release) {
	for i, r := range releases {
		if i+1 == len(releases) || releases[i+1].Version.Major() != r.Version.Major() {
			newest = append(newest, r)
		}
	}
	return newest
}

// ReleasesInAnyCase is [Set.Releases] for every spelling of a name.
func (s Set) ReleasesInAnyCase(ctx context.Context, name string) ([]Release, error) {
	all, err := s.Releases(ctx, name)
	if err != nil {
		return nil, err
	}
	names, err := s.Names(ctx)
	for _, spelling := range names {
		if err == nil && spelling != name && strings.EqualFold(spelling, name) {
			var more []Release
			more, err = s.Releases(ctx, spelling)
			all = append(all, more...)
		}
	}
	return inOrder(all), err
}

// Withdrawn lists the numbers of one name that can never be published again.
func (s Set) Withdrawn(ctx context.Context, name string) ([]version.Version, error) {
	return collect(s, len(s), func(c Catalog) ([]version.Version, error) {
		if keeper, keepsList := c.(withdrawer); keepsList {
			return keeper.Withdrawn(ctx, name)
		}
		return nil, nil
	})
}

// Next returns the lowest version that may follow a release after a change of the level.
func (s Set) Next(ctx context.Context, after version.ID, level version.Level) (version.Version, error) {
	withdrawn, err := s.Withdrawn(ctx, after.Name)
	return Usable(after.Version.Minimum(level), withdrawn), err
}

// Usable returns the lowest version from v up that has not been withdrawn.
func Usable(v version.Version, withdrawn []version.Version) version.Version {
	for slices.Contains(withdrawn, v) {
		v = v.Minimum(version.Patch)
	}
	return v
}

// withdrawer is a catalog that can take a release back.
type withdrawer interface {
	Withdrawn(ctx context.Context, name string) ([]version.Version, error)
}

// Find returns one release, or a NOT_FOUND error that says what there is instead.
func (s Set) Find(ctx context.Context, id version.ID) (Release, error) {
	releases, err := s.Releases(ctx, id.Name)
	if err != nil {
		return Release{}, err
	}
	if i := slices.IndexFunc(releases, func(r Release) bool { return r.ID == id }); i >= 0 {
		return releases[i], nil
	}
	return Release{}, change.Errorf(change.NotFound, nil, "%s is not published: %s", id, s.Describe(ctx, id.Name, releases))
}

// Describe says, for a message, which releases of a name the catalogs have.
func (s Set) Describe(ctx context.Context, name string, releases []Release) string {
	if len(releases) == 0 {
		names, _ := s.Names(ctx) // only for the hint
		return s.Name() + " has nothing named " + name + change.Suggest(name, names)
	}
	const mostShown = 12
	var versions []string
	for _, r := range releases {
		versions = append(versions, r.Version.String())
	}
	if len(versions) > mostShown {
		versions = slices.Replace(versions, 1, len(versions)-mostShown+1, "…")
	}
	return s.Name() + " has " + name + " " + strings.Join(versions, ", ")
}
