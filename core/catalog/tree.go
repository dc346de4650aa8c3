package catalog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
	"umwelt/core/version"
	"umwelt/core/work"
)

// The two folders of models; one major may span both. Older engines read only the second.
const (
	treeV3 = "ck-models/v3"
	treeV2 = "ck-models/v2"
)

var modelTrees = [...]string{treeV3, treeV2}

const indexFile = "catalog.json"

// tree is a catalog in the layout TREE/l/Name/MAJOR/ck-name-x.y.z.json, with an
// index at each level. In a folder, a release is published if an index lists it
// or its file is there, so a stale index cannot hide a baseline.
type tree struct {
	root source.Source
	// site is set for a catalog on the web, whose folders cannot be listed.
	site  *site
	local bool

	openOnce sync.Once
	openErr  error
	tops     []top
	// listings holds a func() ([]Release, error) for each name.
	listings sync.Map
}

// top is one of the model trees that the catalog has.
type top struct {
	folder string
	// listed holds the names in its index.
	listed map[string]bool
}

func nameFolder(top, name string) string { return path.Join(top, strings.ToLower(name[:1]), name) }

func (t *tree) Name() string { return t.root.Name() }

func (t *tree) unreachable(cause error) error {
	switch failure := change.AsError(cause); failure.Code {
	case change.Timeout, change.Cancelled, source.OutsideRoot, Unreachable:
		return cause
	default:
		return &change.Error{Code: Unreachable, Message: "cannot read catalog " + t.Name() + ": " + failure.Message, Location: failure.Location}
	}
}

// workers is how many files are read at once. Only the network is worth a goroutine.
func (t *tree) workers() int {
	if t.site != nil {
		return mostRequestsAtOnce
	}
	return 1
}

// open reads the top indexes, once.
func (t *tree) open(ctx context.Context) error {
	t.openOnce.Do(func() {
		if err := t.readTops(ctx); err != nil {
			t.openErr = t.unreachable(err)
		}
	})
	return t.openErr
}

func (t *tree) readTops(ctx context.Context) error {
	if err := t.checkFolder(ctx); err != nil {
		return err
	}
	var indexes [len(modelTrees)]document.Node
	err := work.Each(len(indexes), t.workers(), func(i int) (err error) {
		indexes[i], err = t.index(ctx, path.Join(modelTrees[i], indexFile), "models", false)
		return err
	})
	for i, index := range indexes {
		if t.site == nil || index.Exists() {
			listed := map[string]bool{}
			for entry := range index.Get("models").Items() {
				listed[entry.Get("modelName").Text()] = true
			}
			t.tops = append(t.tops, top{modelTrees[i], listed})
		}
	}
	if err == nil && t.tops == nil {
		return fmt.Errorf("it has no %s/%s: check the URL and, for a private catalog, the token", treeV2, indexFile)
	}
	return err
}

// checkFolder keeps a mistyped path from passing for a catalog with nothing in it yet.
func (t *tree) checkFolder(ctx context.Context) error {
	if t.site != nil || t.local {
		return nil
	}
	names, err := t.root.List(ctx)
	isOutOfPlace := func(name string) bool {
		return strings.HasSuffix(name, "/") && name[0] != '.' || name == "catalog.json" || strings.HasPrefix(name, "ck-") && strings.HasSuffix(name, ".json")
	}
	if slices.ContainsFunc(names, isOutOfPlace) && !slices.Contains(names, "ck-models/") && !slices.Contains(names, "blueprints/") {
		return errors.New("it has other folders, indexes or models but no ck-models, so it is not the top of a catalog")
	}
	return err
}

func (t *tree) Names(ctx context.Context) ([]string, error) {
	if err := t.open(ctx); err != nil {
		return nil, err
	}
	var names []string
	for _, top := range t.tops {
		names = slices.AppendSeq(names, maps.Keys(top.listed))
		folders, err := t.grandchildren(ctx, top.folder)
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
	listing, _ := t.listings.LoadOrStore(name, sync.OnceValues(func() ([]Release, error) {
		return eachTop(ctx, t, func(top top) ([]Release, error) { return t.releasesIn(ctx, top, name) })
	}))
	releases, err := listing.(func() ([]Release, error))()
	return slices.Clone(releases), err
}

func (t *tree) Withdrawn(ctx context.Context, name string) ([]version.Version, error) {
	return eachTop(ctx, t, func(top top) (numbers []version.Version, _ error) {
		index, err := t.index(ctx, path.Join(nameFolder(top.folder, name), "withdrawn.json"), "withdrawn", false)
		for entry := range index.Get("withdrawn").Items() {
			v, err := versionOf(entry)
			if err != nil {
				return nil, err
			}
			numbers = append(numbers, v)
		}
		return numbers, err
	})
}

func eachTop[T any](ctx context.Context, t *tree, read func(top) ([]T, error)) ([]T, error) {
	if err := t.open(ctx); err != nil {
		return nil, err
	}
	all, err := collect(t.tops, t.workers(), read)
	if err != nil {
		return nil, t.unreachable(err)
	}
	return all, nil
}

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
		v, err := versionOf(entry)
		if err != nil {
			return nil, err
		}
		release, err := t.release(version.ID{Name: name, Version: v}, entry.Get("filePath").Text())
		if err != nil {
			return nil, err
		}
		releases = append(releases, release)
	}
	return releases, err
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
