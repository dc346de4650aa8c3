package catalog

import (
	"cmp"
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
)

// tree is a catalog in the layout TREE/l/Name/MAJOR/ck-name-x.y.z.json, with an
// index at each level. In a folder, a release is published if an index lists it
// or its file is there, so a stale index cannot hide a baseline.
type tree struct {
	root source.Source
	// site is set for a catalog on the web, whose folders cannot be listed.
	site  *site
	local bool
	// ofBlueprints is set for the tree of blueprints, in which a release is a folder.
	ofBlueprints bool

	openOnce sync.Once
	openErr  error
	tops     []top
	// listings holds a func() ([]Release, error) for each name.
	listings sync.Map
	// nothingWithdrawn holds the folders that were listed, and have no list of withdrawn numbers.
	nothingWithdrawn sync.Map
}

// top is one of the trees that the catalog has.
type top struct {
	folder string
	// index is zero if there is none, or if fault says why it cannot be read.
	index document.Node
	fault error
	// listed holds the names in the index.
	listed map[string]bool
}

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
		var err error
		t.tops, err = t.readTops(ctx)
		for _, top := range t.tops {
			err = cmp.Or(err, top.fault)
		}
		if err != nil {
			t.openErr = t.unreachable(err)
		}
	})
	return t.openErr
}

func (t *tree) readTops(ctx context.Context) ([]top, error) {
	if err := t.checkFolder(ctx); err != nil {
		return nil, err
	}
	l := t.layout()
	tops, err := collect(l.tops, t.workers(), func(folder string) ([]top, error) {
		found := top{folder: folder, listed: map[string]bool{}}
		found.index, found.fault = readIndex(ctx, t.root, path.Join(folder, indexFile), l.list, false)
		if found.fault == nil && !found.index.Exists() && !t.hasFolder(ctx, folder) {
			return nil, nil
		}
		for entry := range found.index.Get(l.list).Items() {
			found.listed[entry.Get(l.nameKey).Text()] = true
		}
		return []top{found}, nil
	})
	if err != nil || tops != nil || t.site == nil || t.ofBlueprints {
		return tops, err
	}
	if index, _ := readIndex(ctx, t.root, path.Join(blueprintTree, indexFile), blueprints.list, false); index.Exists() {
		return nil, nil
	}
	return nil, fmt.Errorf("it has no %s/%s: check the URL and, for a private catalog, the token", treeV2, indexFile)
}

// hasFolder leaves any other failure than absence to those who read the folder.
func (t *tree) hasFolder(ctx context.Context, folder string) bool {
	_, err := t.root.Files.List(ctx, folder)
	return t.site == nil && !change.HasCode(err, change.NotFound)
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
	return eachTop(ctx, t, func(top top) ([]string, error) { return t.namesIn(ctx, top) })
}

func (t *tree) namesIn(ctx context.Context, top top) ([]string, error) {
	names := slices.Collect(maps.Keys(top.listed))
	initials, err := t.subfolders(ctx, top.folder)
	if err != nil {
		return nil, err
	}
	found, err := collect(initials, 1, func(initial string) ([]string, error) { return t.subfolders(ctx, top.folder+"/"+initial) })
	return slices.DeleteFunc(append(names, found...), func(name string) bool { return !version.ValidName(name) }), err
}

// subfolders lists the folders in one, which may be absent.
func (t *tree) subfolders(ctx context.Context, folder string) (names []string, _ error) {
	entries, err := t.root.Files.List(ctx, folder)
	if err != nil && !change.HasCode(err, change.NotFound) {
		return nil, err
	}
	for _, entry := range entries {
		if name, isFolder := strings.CutSuffix(entry, "/"); isFolder {
			names = append(names, name)
		}
	}
	return names, nil
}

func (t *tree) Releases(ctx context.Context, name string) ([]Release, error) {
	listing, _ := t.listings.LoadOrStore(name, sync.OnceValues(func() ([]Release, error) {
		return eachTop(ctx, t, func(top top) ([]Release, error) { return t.releasesIn(ctx, top, name) })
	}))
	return listing.(func() ([]Release, error))()
}

func (t *tree) Withdrawn(ctx context.Context, name string) ([]version.Version, error) {
	return eachTop(ctx, t, func(top top) ([]version.Version, error) { return t.withdrawnIn(ctx, top, name) })
}

func (t *tree) withdrawnIn(ctx context.Context, top top, name string) (numbers []version.Version, _ error) {
	folder := nameFolder(top.folder, name)
	if _, known := t.nothingWithdrawn.Load(folder); known {
		return nil, nil
	}
	index, err := readIndex(ctx, t.root, path.Join(folder, withdrawnFile), "withdrawn", false)
	for entry := range index.Get("withdrawn").Items() {
		v, err := versionOf(entry)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, v)
	}
	return numbers, err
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
