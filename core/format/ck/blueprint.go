package ck

import (
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/version"
)

// BlueprintModelsKey is the key of a blueprint's floors.
const BlueprintModelsKey = "ckModelDependencies"

// Blueprint is the part of a blueprint.yaml that decides what is installed.
type Blueprint struct {
	ID version.ID
	// Place is the blueprint's id in its file.
	Place document.Node
	// Models lists the floors, in the order in which they are installed.
	Models []Dependency
	// Bases lists the blueprints that are applied first.
	Bases []Dependency
	// SeedPaths holds the paths of the seed data, which start at the manifest's folder.
	SeedPaths []document.Node
}

// IsBlueprint reports whether a document is a blueprint manifest.
func IsBlueprint(root document.Node) bool { return root.Get("blueprintId").Exists() }

// ReadBlueprint reads a blueprint manifest.
func ReadBlueprint(root document.Node) (b Blueprint, err error) {
	if b.ID, b.Place, err = readID(root, "blueprintId"); err != nil {
		return b, err
	}
	if err := refuseTypos(root, BlueprintModelsKey, "blueprintDependencies", "seedDataPath", "seedDataPaths"); err != nil {
		return b, err
	}
	if b.Models, err = ReadRanges(root.Get(BlueprintModelsKey)); err != nil {
		return b, err
	}
	if b.Bases, err = ReadRanges(root.Get("blueprintDependencies")); err != nil {
		return b, err
	}
	b.SeedPaths, err = readSeedPaths(root)
	return b, err
}

// refuseTypos keeps a misspelt key from passing for an empty list. Other unknown keys decide no install.
func refuseTypos(root document.Node, keys ...string) error {
	for key, member := range root.Members() {
		if !slices.Contains(keys, key) && slices.ContainsFunc(keys, func(known string) bool { return change.Misspelt(key, known) }) {
			return member.Errorf(change.InvalidDocument, "unknown key %q%s", key, change.Suggest(key, keys))
		}
	}
	return nil
}

// HasManifestForm reports whether a range is written in one of the two ways that a blueprint.yaml allows.
func (d Dependency) HasManifestForm() bool {
	text := d.Place.Text()
	return strings.HasPrefix(text, d.Name+"-[") && strings.HasSuffix(text, ")")
}

func readSeedPaths(root document.Node) (paths []document.Node, _ error) {
	if one := root.Get("seedDataPath"); one.Kind() > document.Null {
		paths = append(paths, one)
	}
	several := root.Get("seedDataPaths")
	if kind := several.Kind(); kind > document.Null && kind != document.Array {
		return nil, several.Errorf(change.InvalidDocument, "seedDataPaths must be a list, not %s", kind)
	}
	for path := range several.Items() {
		paths = append(paths, path)
	}
	for _, path := range paths {
		if path.Kind() != document.String {
			return nil, path.Errorf(change.InvalidDocument, "the path of seed data must be text, not %s", path.Kind())
		}
	}
	return paths, nil
}

// ReadSeedRanges reads the ranges that seed data asks of the tenant.
func ReadSeedRanges(root document.Node) ([]Dependency, error) {
	if root.Kind() != document.Object {
		return nil, root.Errorf(change.InvalidDocument, "seed data must be an object with dependencies and entities, not %s", root.Kind())
	}
	if err := refuseTypos(root, "dependencies"); err != nil {
		return nil, err
	}
	return ReadRanges(root.Get("dependencies"))
}
