package catalog

import (
	"path"
	"strings"
)

// The folders of a catalog. One major of a model may span both of its trees, and older engines read only v2.
const (
	treeV3        = "ck-models/v3"
	treeV2        = "ck-models/v2"
	blueprintTree = "blueprints/v1"
)

const (
	indexFile         = "catalog.json"
	blueprintManifest = "blueprint.yaml"
)

// layout is what differs between the trees of models and of blueprints.
type layout struct {
	tops []string
	// list, nameKey and pathKey are keys in the indexes.
	list, nameKey, pathKey string
	// An entry in a major's folder is the prefix, a version and the suffix.
	prefix func(name string) string
	suffix string
	// manifest is the main file, if an entry is a folder.
	manifest string
}

var (
	models = layout{
		tops: []string{treeV3, treeV2}, list: "models", nameKey: "modelName", pathKey: "filePath",
		prefix: func(name string) string { return "ck-" + strings.ToLower(name) + "-" }, suffix: ".json",
	}
	blueprints = layout{
		tops: []string{blueprintTree}, list: "blueprints", nameKey: "blueprintName", pathKey: "directoryPath",
		prefix: func(name string) string { return name + "-" }, manifest: blueprintManifest,
	}
)

func (t *tree) layout() *layout {
	if t.ofBlueprints {
		return &blueprints
	}
	return &models
}

func nameFolder(top, name string) string { return path.Join(top, strings.ToLower(name[:1]), name) }

// Blueprints returns the same catalogs as catalogs of blueprints. A release's file is its manifest.
func (s Set) Blueprints() (shelves Set) {
	for _, c := range s {
		if t, isTree := c.(*tree); isTree {
			shelves = append(shelves, &tree{root: t.root, site: t.site, local: t.local, ofBlueprints: true})
		}
	}
	return shelves
}

// Readers returns how many files are worth reading at once, on a machine with so many cores.
func (s Set) Readers(cores int) int {
	for _, c := range s {
		if t, isTree := c.(*tree); isTree {
			cores = max(cores, t.workers())
		}
	}
	return cores
}
