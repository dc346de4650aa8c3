package main

import (
	"reflect"
	"slices"
)

// api is what the engine offers over JSON, in terms that fit every language.
type api struct {
	operations       []operation
	options, failure *definition
	// definitions holds every named type, by name.
	definitions []*definition
}

type operation struct {
	name, summary   string
	payload, result *shape
}

type kind int

const (
	anything kind = iota
	text
	boolean
	integer
	longInteger
	number
	list
	dictionary
	named
)

// shape is the type of a JSON value.
type shape struct {
	kind     kind
	nullable bool
	// element is what a list or a dictionary holds.
	element *shape
	// definition is set for the kind named.
	definition *definition
}

// definition is an object or, if it has choices, an enumeration.
type definition struct {
	name, doc string
	origin    reflect.Type
	fields    []field
	choices   []string
	// answered is set if the engine writes the type. A newer engine may then
	// write values that its client does not know.
	answered bool
}

type field struct {
	name, doc string
	shape     *shape
	optional  bool
	// zeroIfAbsent marks an optional field whose absence means false or 0.
	zeroIfAbsent bool
}

func (d *definition) shape() *shape { return &shape{kind: named, definition: d} }

// reachable lists the definitions that the shapes use, in the order in which they are met.
func reachable(shapes ...*shape) []*definition {
	var found []*definition
	var visit func(*shape)
	visit = func(s *shape) {
		if s.element != nil {
			visit(s.element)
		}
		if s.definition != nil && !slices.Contains(found, s.definition) {
			found = append(found, s.definition)
			for _, f := range s.definition.fields {
				visit(f.shape)
			}
		}
	}
	for _, s := range shapes {
		visit(s)
	}
	return found
}

func (o operation) needsPayload() bool {
	return slices.ContainsFunc(o.payload.definition.fields, func(f field) bool { return !f.optional })
}
