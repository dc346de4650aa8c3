package catalog

import (
	"context"
	"path"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
	"umwelt/core/version"
)

const withdrawnFile = "withdrawn.json"

// shelf is the folder of one name in one tree, held open.
type shelf struct {
	*tree
	held         *source.Held
	name, folder string
	// root is the catalog's, read through the held folder.
	root source.Source
}

// shelf opens a name's folder. The caller closes its held folder; its releases can be read even then.
func (t *tree) shelf(top, name string) *shelf {
	s := &shelf{tree: t, name: name, folder: nameFolder(top, name), root: t.root}
	s.held = source.Hold(t.root.Files, s.folder)
	s.root.Files = s.held
	return s
}

func (t *tree) releasesIn(ctx context.Context, top top, name string) ([]Release, error) {
	s := t.shelf(top.folder, name)
	defer s.held.Close()
	files, err := s.files(ctx)
	if err != nil {
		return nil, err
	}
	var indexed []Release
	if !t.local {
		if indexed, err = s.indexedReleases(ctx, top.listed[name] && files == nil); err != nil {
			return nil, err
		}
	}
	return s.addUnlisted(indexed, files), nil
}

// indexedReleases follows the name's index, which may be absent unless it is required.
func (s *shelf) indexedReleases(ctx context.Context, required bool) ([]Release, error) {
	index, err := readIndex(ctx, s.root, path.Join(s.folder, indexFile), "majorVersions", required)
	if err != nil {
		return nil, err
	}
	return collect(slices.Collect(index.Get("majorVersions").Items()), s.workers(), func(line document.Node) ([]Release, error) {
		major, err := readIndex(ctx, s.root, line.Get("catalogPath").Text(), "versions", true)
		releases := make([]Release, 0, major.Get("versions").Len())
		for entry := range major.Get("versions").Items() {
			release, err := s.indexedRelease(entry)
			if err != nil {
				return nil, err
			}
			releases = append(releases, release)
		}
		return releases, err
	})
}

func (s *shelf) indexedRelease(entry document.Node) (Release, error) {
	v, err := versionOf(entry)
	if err != nil {
		return Release{}, err
	}
	file := entry.Get(s.layout().pathKey).Text()
	if manifest := s.layout().manifest; manifest != "" {
		file = path.Join(file, manifest)
	}
	located, err := s.root.Join(file)
	return Release{ID: version.ID{Name: s.name, Version: v}, Catalog: s.tree, File: located}, err
}

func versionOf(entry document.Node) (version.Version, error) {
	v, err := version.ParseRelease(entry.Get("version").Text())
	if err != nil {
		return v, entry.Errorf(change.InvalidVersion, "%v", err)
	}
	return v, nil
}

// shelved is a file that is named like a release.
type shelved struct{ path, number string }

// files lists what the folders of the name's majors hold.
func (s *shelf) files(ctx context.Context) (files []shelved, _ error) {
	majors, err := s.held.Names(ctx, s.folder)
	if err != nil && !change.HasCode(err, change.NotFound) {
		return nil, err
	}
	if s.site == nil && !slices.Contains(majors, withdrawnFile) {
		s.nothingWithdrawn.Store(s.folder, true)
	}
	l := s.layout()
	prefix := l.prefix(s.name)
	for _, major := range majors {
		if strings.Trim(major, "0123456789") != "" {
			continue
		}
		entries, err := s.held.Names(ctx, s.folder+"/"+major)
		if err != nil && !change.HasCode(err, change.NotFound) {
			return nil, err
		}
		for _, entry := range entries {
			number, hasPrefix := strings.CutPrefix(entry, prefix)
			if number, hasSuffix := strings.CutSuffix(number, l.suffix); hasPrefix && hasSuffix {
				files = append(files, shelved{strings.TrimSuffix(s.folder+"/"+major+"/"+entry+"/"+l.manifest, "/"), number})
			}
		}
	}
	return files, nil
}

// addUnlisted appends a release for each file that none of the releases has.
func (s *shelf) addUnlisted(releases []Release, files []shelved) []Release {
	listed := make(map[string]bool, len(releases))
	for _, release := range releases {
		listed[release.File.Path] = true
	}
	for _, file := range files {
		if listed[file.path] {
			continue
		}
		if v, err := version.ParseRelease(file.number); err == nil {
			located := source.Source{Files: s.held, Path: file.path, Limits: s.root.Limits}
			releases = append(releases, Release{ID: version.ID{Name: s.name, Version: v}, Catalog: s.tree, File: located})
		}
	}
	return releases
}

// readIndex parses an index, which must hold the named list: a server's error page
// is not an empty index. One that no other index lists may be absent.
func readIndex(ctx context.Context, root source.Source, file, list string, listed bool) (document.Node, error) {
	located, err := root.Join(file)
	if err != nil {
		return document.Node{}, err
	}
	doc, err := located.Parse(ctx)
	if !listed && change.HasCode(err, change.NotFound) {
		return document.Node{}, nil
	}
	if err != nil {
		return document.Node{}, err
	}
	if doc.Root().Get(list).Kind() != document.Array {
		return document.Node{}, doc.Root().Errorf(change.InvalidDocument, "this is not an index: it has no list of %s", list)
	}
	return doc.Root(), nil
}
