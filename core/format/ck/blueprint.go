package ck

import (
	"umwelt/core/document"
	"umwelt/core/version"
)

// Blueprint is the part of a blueprint.yaml that decides what is installed.
type Blueprint struct {
	ID version.ID
	// Models lists the floors, in the order in which they are installed.
	Models []Dependency
}

// IsBlueprint reports whether a document is a blueprint manifest.
func IsBlueprint(root document.Node) bool { return root.Get("blueprintId").Exists() }

// ReadBlueprint reads a blueprint manifest.
func ReadBlueprint(root document.Node) (b Blueprint, err error) {
	if b.ID, _, err = readID(root, "blueprintId"); err != nil {
		return b, err
	}
	b.Models, err = ReadRanges(root.Get("ckModelDependencies"))
	return b, err
}
