package catalog

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
	"umwelt/core/version"
)

// modelTrees are the two folders of models; one major may span both.
var modelTrees = []string{"ck-models/v3", "ck-models/v2"}

const indexFile = "catalog.json"

// tree is a catalog in the layout TREE/l/Name/MAJOR/ck-name-x.y.z.json, with an
// index at each level. A release is published if an index lists it or its file
// is there, so a stale index cannot hide a baseline.
type tree struct {
	root source.Source

	checkOnce sync.Once
	checkErr  error
}

func (t *tree) Name() string { return t.root.Name() }

func (t *tree) unreachable(cause error) error {
	if failure := change.AsError(cause); failure.Code != change.Timeout && failure.Code != change.Cancelled && failure.Code != source.OutsideRoot {
		return &change.Error{Code: Unreachable, Message: "cannot read catalog " + t.Name() + ": " + failure.Message, Location: failure.Location}
	}
	return cause
}

// check keeps a mistyped path from passing for a catalog with nothing in it yet.
func (t *tree) check(ctx context.Context) error {
	t.checkOnce.Do(func() {
		names, err := t.root.List(ctx)
		isVisibleFolder := func(name string) bool { return strings.HasSuffix(name, "/") && name[0] != '.' }
		if err == nil && slices.ContainsFunc(names, isVisibleFolder) && !slices.Contains(names, "ck-models/") && !slices.Contains(names, "blueprints/") {
			err = change.Errorf(Unreachable, nil, "it has other folders but no ck-models, so it is not the top of a catalog")
		}
		if err != nil {
			t.checkErr = t.unreachable(err)
		}
	})
	return t.checkErr
}

func (t *tree) Names(ctx context.Context) ([]string, error) {
	if err := t.check(ctx); err != nil {
		return nil, err
	}
	var names []string
	for _, top := range modelTrees {
		index, err := t.index(ctx, path.Join(top, indexFile), false)
		if err != nil {
			return nil, t.unreachable(err)
		}
		for entry := range index.Get("models").Items() {
			names = append(names, entry.Get("modelName").Text())
		}
		folders, err := t.grandchildren(ctx, top)
		if err != nil {
			return nil, t.unreachable(err)
		}
		for _, folder := range folders {
			if strings.HasSuffix(folder, "/") {
				names = append(names, path.Base(folder))
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !version.ValidName(name) }), nil
}

func (t *tree) Releases(ctx context.Context, name string) ([]Release, error) {
	if err := t.check(ctx); err != nil {
		return nil, err
	}
	var all []Release
	for _, top := range modelTrees {
		folder := path.Join(top, strings.ToLower(name[:1]), name)
		indexed, err := t.indexedReleases(ctx, folder, name)
		if err != nil {
			return nil, t.unreachable(err)
		}
		listed, err := t.listedReleases(ctx, folder, name)
		if err != nil {
			return nil, t.unreachable(err)
		}
		all = slices.Concat(all, indexed, listed)
	}
	return all, nil
}

func (t *tree) indexedReleases(ctx context.Context, folder, name string) ([]Release, error) {
	index, err := t.index(ctx, path.Join(folder, indexFile), false)
	if err != nil {
		return nil, err
	}
	var releases []Release
	for line := range index.Get("majorVersions").Items() {
		lineIndex, err := t.index(ctx, line.Get("catalogPath").Text(), true)
		if err != nil {
			return nil, err
		}
		for entry := range lineIndex.Get("versions").Items() {
			v, err := version.ParseRelease(entry.Get("version").Text())
			if err != nil {
				return nil, entry.Errorf(change.InvalidVersion, "%v", err)
			}
			release, err := t.release(version.ID{Name: name, Version: v}, entry.Get("filePath").Text())
			if err != nil {
				return nil, err
			}
			releases = append(releases, release)
		}
	}
	return releases, nil
}

func (t *tree) listedReleases(ctx context.Context, folder, name string) ([]Release, error) {
	files, err := t.grandchildren(ctx, folder)
	if err != nil {
		return nil, err
	}
	var releases []Release
	for _, file := range files {
		number, isModel := strings.CutPrefix(path.Base(file), "ck-"+strings.ToLower(name)+"-")
		number, isJSON := strings.CutSuffix(number, ".json")
		if v, err := version.ParseRelease(number); isModel && isJSON && err == nil {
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
	located, err := t.root.Join(file)
	return Release{ID: id, Catalog: t, File: located}, err
}

// index parses an index. One that no other index lists may be absent.
func (t *tree) index(ctx context.Context, file string, listed bool) (document.Node, error) {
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
