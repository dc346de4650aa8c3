package ck

import (
	"iter"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
)

// ElementID names a top-level element of a model, as the keys of changes do.
type ElementID struct {
	// Kind is Type, Attribute, Enum, Record, AssociationRole or Interface.
	Kind string
	// ID has the element's version: Pump-1.
	ID string
}

// Element is a top-level element of a model.
type Element struct {
	Model *Model
	ElementID
	node document.Node
}

// String names the element in a message: "type Basic/Asset-1".
func (e Element) String() string {
	return e.shape().label + " " + e.Model.ID.Name + "/" + e.ID
}

// Internal reports whether other models may not refer to the element.
func (e Element) Internal() bool { return markedInternal(e.node) }

// Location returns the place where the element is defined.
func (e Element) Location() *change.Location { return e.Model.locate(e.node) }

func (e Element) shape() *shape { return definitionList(kind(e.Kind)).shape }

// Element returns the element that the model defines under an id.
func (m *Model) Element(id ElementID) (Element, bool) {
	node := m.element(kind(id.Kind), id.ID)
	return Element{m, id, node}, node.Exists()
}

// Elements yields the model's top-level elements.
func (m *Model) Elements() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for i := range modelShape.fields {
			f := &modelShape.fields[i]
			if !f.holdsDefinitions() {
				continue
			}
			for _, e := range m.appendElements(nil, f.shape, m.root.Get(f.key), false) {
				if !yield(Element{m, ElementID{string(f.shape.kind), e.name}, e.node}) {
					return
				}
			}
		}
	}
}

// Reference is one place where an element names another, of its own model or of a dependency.
type Reference struct {
	From Element
	// Key is the key that holds the reference, such as derivedFromCkTypeId.
	Key string
	// Model is the name of the model that defines To.
	Model string
	// Major is that model's major, or 0 for the element's own model.
	Major uint64
	To    ElementID

	node document.Node
	// inInternalMethod marks a reference that a public type keeps to itself.
	inInternalMethod bool
}

// Location returns the place of the reference.
func (r Reference) Location() *change.Location { return r.From.Model.locate(r.node) }

// References yields the references of all of the model's elements.
func (m *Model) References() iter.Seq[Reference] {
	return func(yield func(Reference) bool) {
		for e := range m.Elements() {
			for _, reference := range e.References() {
				if !yield(reference) {
					return
				}
			}
		}
	}
}

// References lists the references in the element and in its members.
func (e Element) References() []Reference { return e.appendReferences(nil, e.shape(), e.node, false) }

func (e Element) appendReferences(all []Reference, s *shape, object document.Node, hidden bool) []Reference {
	hidden = hidden || s.kind == kindTypeMethod && markedInternal(object)
	s.eachValue(object, func(f *field, value document.Node) {
		switch f.holds {
		case objectValue:
			all = e.appendReferences(all, f.shape, value, hidden)
		case refValue:
			r := e.Model.ref(value.Text())
			all = append(all, Reference{e, f.key, r.model, r.major, ElementID{string(f.target), r.element}, value, hidden})
		}
	})
	return all
}

// eachValue visits the members of an object that its shape lists; of a list, each item.
func (s *shape) eachValue(object document.Node, visit func(f *field, value document.Node)) {
	for key, member := range object.Members() {
		f := s.field(key)
		switch {
		case f == nil || member.Kind() == document.Null:
		case f.list:
			for item := range member.Items() {
				visit(f, item)
			}
		default:
			visit(f, member)
		}
	}
}

// Subject is what a change happened to.
type Subject struct {
	// Element is zero for a change to the model itself or to its dependencies.
	Element ElementID
	// MemberKind and Member are empty for a change to the element itself. Otherwise
	// they are as in the key: TypeAttribute and Serial, or MethodParameter and Reset-1/force.
	MemberKind, Member string
}

// SubjectOf returns what a change between m and another version happened to.
// The model is either side: one that has a change to a method's member has that method.
func (m *Model) SubjectOf(c change.Change) Subject {
	head, _, _ := strings.Cut(c.Key, "#")
	changed, path, _ := strings.Cut(head, ":")
	id, member, isMember := strings.Cut(path, "/")
	for _, f := range modelShape.fields {
		switch {
		case !f.holdsDefinitions():
		case !isMember && changed == string(f.shape.kind):
			return Subject{Element: ElementID{changed, id}}
		case isMember && (strings.HasPrefix(changed, string(f.shape.kind)) || strings.HasPrefix(changed, "Method") && m.hasMethod(f.shape.kind, id, member)):
			return Subject{ElementID{string(f.shape.kind), id}, changed, member}
		}
	}
	return Subject{}
}

func (m *Model) hasMethod(owner kind, id, member string) bool {
	for method := range m.element(owner, id).Get("methods").Items() {
		if strings.HasPrefix(member, versioned(method.Get("methodId").Text())+"/") {
			return true
		}
	}
	return false
}
