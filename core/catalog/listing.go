package catalog

import (
	"context"
	"path"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/version"
)

func (t *tree) releasesIn(ctx context.Context, top top, name string) ([]Release, error) {
	folder := nameFolder(top.folder, name)
	listed, err := t.listedReleases(ctx, folder, name)
	if err != nil || t.local {
		return listed, err
	}
	index, err := t.index(ctx, path.Join(folder, indexFile), "majorVersions", top.listed[name] && listed == nil)
	if err != nil {
		return nil, err
	}
	indexed, err := collect(slices.Collect(index.Get("majorVersions").Items()), t.workers(), func(line document.Node) ([]Release, error) {
		return t.indexedReleases(ctx, line.Get("catalogPath").Text(), name)
	})
	return append(indexed, listed...), err
}

func (t *tree) indexedReleases(ctx context.Context, file, name string) ([]Release, error) {
	index, err := t.index(ctx, file, "versions", true)
	var releases []Release
	for entry := range index.Get("versions").Items() {
		release, err := t.indexedRelease(entry, name)
		if err != nil {
			return nil, err
		}
		releases = append(releases, release)
	}
	return releases, err
}

func (t *tree) indexedRelease(entry document.Node, name string) (Release, error) {
	v, err := versionOf(entry)
	if err != nil {
		return Release{}, err
	}
	return t.release(version.ID{Name: name, Version: v}, entry.Get(t.layout().pathKey).Text())
}

func versionOf(entry document.Node) (version.Version, error) {
	v, err := version.ParseRelease(entry.Get("version").Text())
	if err != nil {
		return v, entry.Errorf(change.InvalidVersion, "%v", err)
	}
	return v, nil
}

func (t *tree) listedReleases(ctx context.Context, folder, name string) ([]Release, error) {
	files, err := t.grandchildren(ctx, folder)
	if err != nil {
		return nil, err
	}
	var releases []Release
	prefix := t.layout().prefix(name)
	for _, file := range files {
		entry := file[strings.LastIndexByte(file[:len(file)-1], '/')+1:]
		if v, isRelease := t.layout().numbered(entry, prefix); isRelease {
			release, err := t.release(version.ID{Name: name, Version: v}, file)
			if err != nil {
				return nil, err
			}
			releases = append(releases, release)
		}
	}
	return releases, nil
}

func (t *tree) release(id version.ID, file string) (Release, error) {
	if manifest := t.layout().manifest; manifest != "" {
		file = path.Join(file, manifest)
	}
	located, err := t.root.Join(file)
	return Release{ID: id, Catalog: t, File: located}, err
}

// index parses an index, which must hold the named list: a server's error page
// is not an empty index. One that no other index lists may be absent.
func (t *tree) index(ctx context.Context, file, list string, listed bool) (document.Node, error) {
	located, err := t.root.Join(file)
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

// grandchildren returns the paths two levels below a folder, which may be absent.
func (t *tree) grandchildren(ctx context.Context, folder string) ([]string, error) {
	children, err := t.root.Files.List(ctx, folder)
	if err != nil && !change.HasCode(err, change.NotFound) {
		return nil, err
	}
	var paths []string
	for _, child := range children {
		if !strings.HasSuffix(child, "/") {
			continue
		}
		names, err := t.root.Files.List(ctx, path.Join(folder, child))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			paths = append(paths, folder+"/"+child+name)
		}
	}
	return paths, nil
}
