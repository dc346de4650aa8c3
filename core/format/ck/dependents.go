package ck

import (
	"iter"
	"slices"
	"strings"
)

// Label names the kind in a message: "association role".
func (id ElementID) Label() string { return definitionList(kind(id.Kind)).shape.label }

// Links lists the references into other models, and those to a base. They are few beside all of [Model.References].
func (m *Model) Links() (links []Reference) {
	var buffer []Reference
	for e := range m.Elements() {
		buffer = e.appendReferences(buffer[:0], e.shape(), e.node, false)
		for i := range buffer {
			if buffer[i].Model != m.ID.Name || buffer[i].Derives() {
				links = append(links, buffer[i])
			}
		}
	}
	return links
}

// Text returns the reference as it is written.
func (r *Reference) Text() string { return r.node.Text() }

// Derives reports whether the reference names the element's base.
func (r *Reference) Derives() bool { return strings.HasPrefix(r.Key, "derivedFrom") }

// Builds reports whether the target is part of the element, as a base or a
// member's definition is. The far end of an association is not.
func (r *Reference) Builds() bool { return !strings.HasPrefix(r.Key, "target") }

// Gained lists the attributes and methods, own or inherited, that an element has
// and that its older version lacked in that version's hierarchy.
func (h *Hierarchy) Gained(e Element, before *Hierarchy, old Element) (gained []Member) {
	for _, owner := range h.Lineage(e) {
		for _, assignment := range owner.Attributes() {
			if _, had := before.Attribute(old, assignment.Name); !had {
				gained = append(gained, assignment)
			}
		}
		for _, method := range owner.Methods() {
			if _, had := before.Method(old, method.Name); !had {
				gained = append(gained, method)
			}
		}
	}
	return gained
}

// Collisions pairs each of an element's own members with an inherited one that
// it cannot stand beside: by name in any case, by definition, or by method id.
func (e Element) Collisions(inherited []Member) iter.Seq2[Member, Member] {
	return func(yield func(mine, theirs Member) bool) {
		for _, by := range []*lookup{&byName, &byMethodID} {
			for item := range e.node.Get(by.list).Items() {
				mine := Member{e, by.key(e.Model, item), item}
				if i := slices.IndexFunc(inherited, mine.collidesWith); i >= 0 && !yield(mine, inherited[i]) {
					return
				}
			}
		}
	}
}

// collidesWith needs no kinds: only a method's name has a hyphen, and only an attribute a definition.
func (m Member) collidesWith(other Member) bool {
	mine, theirs := m.Owner.Model.ref(m.node.Get("id").Text()), other.Owner.Model.ref(other.node.Get("id").Text())
	if mine.model == "" {
		return m.Name == other.Name
	}
	return strings.EqualFold(m.Name, other.Name) || mine.model == theirs.model && mine.element == theirs.element
}

// SurfaceMember reads an entry of a used surface that names a type's attribute: Basic@2/Asset-1.Serial.
func SurfaceMember(entry string) (owner ElementID, attribute string, isMember bool) {
	_, path, _ := strings.Cut(entry, "/")
	name, rest, _ := strings.Cut(path, "-")
	number, attribute, isMember := strings.Cut(rest, ".")
	return ElementID{string(kindType), name + "-" + number}, attribute, isMember
}
