package ck

import (
	"cmp"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/version"
)

// Header is what a model says about itself and its dependencies.
type Header struct {
	ID version.ID
	// Pins lists the exact versions that the model was compiled against.
	Pins []Dependency
	// Ranges is set if the model is range-retaining. Each one is as it was typed.
	Ranges []Dependency
	// Place is the model's id in its file.
	Place document.Node
}

// Dependency is one entry in a list of dependencies.
type Dependency struct {
	version.Requirement
	// Floor is the lowest version that meets the dependency. For a pin it is the pinned version.
	Floor version.Version
	Place document.Node
}

// RangeRetaining reports whether the model keeps its ranges instead of exact pins.
func (h *Header) RangeRetaining() bool { return len(h.Ranges) > 0 }

// Needs returns what a tenant must hold for the model to be available.
func (h *Header) Needs() []Dependency {
	if !h.RangeRetaining() {
		return h.Pins
	}
	needs := make([]Dependency, len(h.Ranges))
	for i, declared := range h.Ranges {
		needs[i] = declared
		needs[i].Range = declared.Range.From(declared.Floor)
	}
	return needs
}

// ReadHeader reads a compiled model's id and dependencies, and nothing else.
func ReadHeader(root document.Node) (h Header, err error) {
	if h.ID, h.Place, err = readID(root, "modelId"); err != nil {
		return h, err
	}
	if h.Pins, err = readDependencies(root.Get("dependencies"), ParsePin); err != nil {
		return h, err
	}
	for entry := range root.Get("dependencyRanges").Items() {
		declared, err := readDependency(cmp.Or(entry.Get("range"), entry), ParseRange)
		if err != nil {
			return h, err
		}
		if floor := entry.Get("floor"); floor.Text() != "" {
			if declared.Floor, err = version.ParseRelease(floor.Text()); err != nil {
				return h, floor.Errorf(change.InvalidVersion, "%v", err)
			}
		}
		h.Ranges = append(h.Ranges, declared)
	}
	return h, cmp.Or(checkOnce(h.Pins), checkOnce(h.Ranges))
}

// checkOnce refuses a list that names a model twice.
func checkOnce(dependencies []Dependency) error {
	if len(dependencies) < 2 {
		return nil
	}
	if repeated := repeatsAmong(dependencyElements(dependencies)); repeated != nil {
		first, second := repeated[0][0], repeated[0][1]
		return second.node.Errorf(change.InvalidDocument, "duplicate dependency on %s: it is already on line %d", second.name, first.node.Location().Line)
	}
	return nil
}

func readID(root document.Node, key string) (version.ID, document.Node, error) {
	place := root.Get(key)
	if place.Kind() != document.String {
		return version.ID{}, place, cmp.Or(place, root).Errorf(change.InvalidDocument, "the file needs a %s such as Name-1.0.0", key)
	}
	id, err := version.ParseID(place.Text())
	if err != nil {
		return id, place, place.Errorf(change.InvalidVersion, "%v", err)
	}
	return id, place, nil
}

// ParseRange reads a dependency such as Basic-[2.0,3.0). The place may be zero.
func ParseRange(text string, place document.Node) (Dependency, error) {
	wanted, err := version.ParseRequirement(text)
	if err != nil {
		return Dependency{}, place.Errorf(change.InvalidRange, "%v", err)
	}
	return Dependency{wanted, wanted.Range.Floor(), place}, nil
}

// ParsePin reads an exact dependency, Basic-2.0.2 or Basic-[2.0.2]. The place may be zero.
func ParsePin(text string, place document.Node) (Dependency, error) {
	id, err := version.ParseID(text)
	if err == nil {
		return Dependency{id.Pin(), id.Version, place}, nil
	}
	if bracketed, rangeErr := ParseRange(text, place); rangeErr == nil {
		if _, exact := bracketed.Range.Exact(); exact {
			return bracketed, nil
		}
	}
	return Dependency{}, place.Errorf(change.InvalidVersion, "%v", err)
}

type dependencyParser func(text string, place document.Node) (Dependency, error)

func readDependency(entry document.Node, parse dependencyParser) (Dependency, error) {
	if entry.Kind() != document.String {
		return Dependency{}, entry.Errorf(change.InvalidDocument, "a dependency must be text such as Basic-[2.0,3.0), not %s", entry.Kind())
	}
	return parse(entry.Text(), entry)
}

func readDependencies(list document.Node, parse dependencyParser) ([]Dependency, error) {
	if kind := list.Kind(); kind > document.Null && kind != document.Array {
		return nil, list.Errorf(change.InvalidDocument, "%s must be a list, not %s", list.Key(), kind)
	}
	all := make([]Dependency, 0, list.Len())
	for entry := range list.Items() {
		dependency, err := readDependency(entry, parse)
		if err != nil {
			return nil, err
		}
		all = append(all, dependency)
	}
	return all, nil
}

// ReadRanges reads a list of range ids, as a source model, a blueprint or seed data has it.
func ReadRanges(list document.Node) ([]Dependency, error) { return readDependencies(list, ParseRange) }
