package ck

import (
	"cmp"

	"umwelt/core/document"
)

func markedInternal(element document.Node) bool {
	return element.Get("visibility").Text() == "Internal"
}

// derivableByAny reports whether a type's or record's derivable lets other models derive from it.
func (m *Model) derivableByAny(element document.Node) bool {
	return cmp.Or(element.Get("derivable").Text(), m.defaultDerivable()) == "Any"
}

// internal reports whether no other model can depend on the fact's element:
// it, or one of its owners, is hidden in each version that has it.
func (f *fact) internal() bool {
	before, after := f.models.old, f.models.new
	if f.shape.kind == kindTypeAssociation && (before.targetsOutside(f.old) || after.targetsOutside(f.new)) ||
		f.shape.kind == kindType && f.action == removed && before.hasOutsideAssociation(f.old) {
		return false
	}
	for p := f.pair; p != nil; p = p.owner {
		if p.shape.position(visibility.key) >= 0 && (!p.old.Exists() || before.hides(p.old)) && (!p.new.Exists() || after.hides(p.new)) {
			return true
		}
	}
	return false
}

func (m *Model) hides(element document.Node) bool {
	if !markedInternal(element) {
		return false
	}
	m.exposedOnce.Do(m.findExposed)
	return !m.exposed[element]
}

// targetsOutside reports whether an association ends at a public or a foreign
// type, which then carries its inbound side.
func (m *Model) targetsOutside(association document.Node) bool {
	return association.Exists() && !markedInternal(m.definition(kindType, association.Get("targetCkTypeId")))
}

func (m *Model) hasOutsideAssociation(owner document.Node) bool {
	for association := range owner.Get("associations").Items() {
		if m.targetsOutside(association) {
			return true
		}
	}
	return false
}

// findExposed collects the internal elements that a public one reaches. The
// compiler forbids that, but a published file may come from another compiler.
func (m *Model) findExposed() {
	m.exposed = map[document.Node]bool{}
	var queue []Element
	reach := func(id ElementID) {
		if e, _ := m.Element(id); e.Internal() && !m.exposed[e.node] {
			m.exposed[e.node] = true
			queue = append(queue, e)
		}
	}
	for e := range m.Elements() {
		if !e.Internal() {
			queue = append(queue, e)
		}
	}
	for owner := range m.root.Get("types").Items() {
		for association := range owner.Get("associations").Items() {
			if role := m.ref(association.Get("id").Text()); role.own && m.targetsOutside(association) {
				reach(ElementID{string(kindRole), role.element})
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, reference := range queue[0].References() {
			if reference.Model == m.ID.Name && !reference.inInternalMethod {
				reach(reference.To)
			}
		}
	}
}
