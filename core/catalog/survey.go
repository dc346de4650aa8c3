package catalog

import (
	"context"
	"path"
	"slices"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/version"
)

// BrokenIndex is the finding of a survey.
var BrokenIndex = change.FindingCode("BROKEN_INDEX", "A catalog's index is missing or malformed, or disagrees with the catalog's files.")

// Survey lists catalogs for an audit. Unlike a [Set] it goes on past a broken
// index, compares the indexes with the files, and remembers no listing.
type Survey struct {
	// Names is sorted.
	Names []string
	// Faults holds what is wrong above the level of a name.
	Faults []Fault
	tops   []surveyedTop
}

// Fault is something wrong with an index.
type Fault struct {
	change.Finding
	// Release is zero if the fault is not about one release.
	Release version.ID
}

type surveyedTop struct {
	tree *tree
	top
	// indexed is false for a tree that has only files, as one of local builds does.
	indexed bool
}

// Survey reads the top indexes. It fails only if a catalog cannot be listed at all.
func (s Set) Survey(ctx context.Context) (*Survey, error) {
	survey := &Survey{}
	for _, c := range s {
		t, isTree := c.(*tree)
		if !isTree {
			continue
		}
		tops, err := t.readTops(ctx)
		for _, top := range tops {
			if err == nil && t.site != nil {
				err = top.fault // on the web, nothing else tells what there is
			}
			if err == nil {
				err = survey.add(ctx, t, top)
			}
		}
		if err != nil {
			return nil, t.unreachable(err)
		}
	}
	slices.Sort(survey.Names)
	survey.Names = slices.Compact(survey.Names)
	return survey, nil
}

func (s *Survey) add(ctx context.Context, t *tree, top top) error {
	names, err := t.namesIn(ctx, top)
	s.Names = append(s.Names, names...)
	s.tops = append(s.tops, surveyedTop{t, top, top.index.Exists() || top.fault != nil})
	if top.fault != nil {
		s.Faults = append(s.Faults, indexFault(top.fault))
	} else if !top.index.Exists() && len(names) > 0 {
		s.Faults = append(s.Faults, Fault{Finding: change.Warnf(BrokenIndex, nil,
			"%s has no %s, so it works as a folder but not on the web", t.root.Files.Name(top.folder), indexFile)})
	}
	for entry := range top.index.Get(t.layout().list).Items() {
		if name := entry.Get(t.layout().nameKey).Text(); !version.ValidName(name) {
			s.Faults = append(s.Faults, Fault{Finding: change.Failf(BrokenIndex, entry.Location(), "%q is not a name", document.Excerpt(name))})
		}
	}
	return err
}

func indexFault(err error) Fault {
	failure := change.AsError(err)
	return Fault{Finding: change.Failf(BrokenIndex, failure.Location, "an index cannot be read: %s", failure.Cause())}
}

// Visit hands over what can be found of one name, lowest first, and what is wrong with its indexes.
// The releases are cheapest to read before visit returns.
func (s *Survey) Visit(ctx context.Context, name string, visit func([]Release, []Fault) error) error {
	var all []Release
	var faults []Fault
	for _, top := range s.tops {
		n := nameSurvey{shelf: top.tree.shelf(top.folder, name), in: top, listed: map[version.Version]bool{}}
		defer n.held.Close()
		n.run(ctx)
		all, faults = append(all, n.releases...), append(faults, n.faults...)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return visit(inOrder(all), faults)
}

// nameSurvey is the survey of one name in one tree.
type nameSurvey struct {
	*shelf
	in surveyedTop
	// present holds the paths of the files in the name's folders, and listed the versions that an index lists.
	present  map[string]bool
	listed   map[version.Version]bool
	releases []Release
	faults   []Fault
	// partial is set if an index could not be read, so that an unlisted file proves nothing.
	partial bool
}

func (n *nameSurvey) failf(v version.Version, at document.Node, format string, args ...any) {
	id := version.ID{Name: n.name, Version: v}
	n.faults = append(n.faults, Fault{change.Failf(BrokenIndex, at.Location(), "%s "+format, append([]any{id}, args...)...), id})
}

// succeeded records an error as a fault.
func (n *nameSurvey) succeeded(err error) bool {
	if err != nil {
		n.faults, n.partial = append(n.faults, indexFault(err)), true
	}
	return err == nil
}

func (n *nameSurvey) run(ctx context.Context) {
	files, err := n.files(ctx)
	inTopIndex := n.in.listed[n.name]
	if n.succeeded(err); files == nil && !inTopIndex {
		return
	}
	n.present = make(map[string]bool, len(files))
	for _, file := range files {
		n.present[file.path] = true
	}
	index, err := readIndex(ctx, n.root, path.Join(n.folder, indexFile), "majorVersions", inTopIndex)
	n.succeeded(err)
	for line := range index.Get("majorVersions").Items() {
		major, err := readIndex(ctx, n.root, line.Get("catalogPath").Text(), "versions", true)
		if n.succeeded(err) {
			n.checkMajor(ctx, major)
		}
	}
	n.releases = n.addUnlisted(n.releases, files)
	n.dropWithdrawn(ctx)
	for _, release := range n.releases {
		switch {
		case !n.in.indexed || n.partial:
		case !n.listed[release.Version]:
			n.failf(release.Version, index, "is in no index, so it cannot be found on the web: %s", release.File.Name())
		case !inTopIndex && n.in.index.Exists():
			n.failf(release.Version, n.in.index, "has a name that the top index lacks")
		}
	}
}

func (n *nameSurvey) checkMajor(ctx context.Context, index document.Node) {
	var highest version.Version
	for entry := range index.Get("versions").Items() {
		release, err := n.indexedRelease(entry)
		if !n.succeeded(err) {
			continue
		}
		v := release.Version
		if highest.IsZero() || highest.Less(v) {
			highest = v
		}
		switch {
		case n.listed[v]:
			n.failf(v, entry, "is listed twice")
		case n.site == nil && !n.present[release.File.Path] && isMissing(ctx, release):
			n.failf(v, entry, "is listed, but %s is missing", release.File.Name())
		default:
			n.releases = append(n.releases, release)
		}
		n.listed[v] = true
	}
	latest := index.Get("latestVersion")
	if v, _ := version.ParseRelease(latest.Text()); latest.Exists() && !highest.IsZero() && v != highest {
		n.failf(highest, latest, "is the highest version in its index, whose latestVersion is %q", document.Excerpt(latest.Text()))
	}
}

func isMissing(ctx context.Context, release Release) bool {
	_, err := release.File.Files.Read(ctx, release.File.Path)

	return change.HasCode(err, change.NotFound)
}

func (n *nameSurvey) dropWithdrawn(ctx context.Context) {
	withdrawn, err := n.withdrawnIn(ctx, n.in.top, n.name)
	n.succeeded(err)
	for _, v := range withdrawn {
		if n.listed[v] {
			n.failf(v, document.Node{}, "was withdrawn, but is still listed")
		}
		n.releases = slices.DeleteFunc(n.releases, func(r Release) bool { return r.Version == v })
	}
}
