package ck

import "umwelt/core/document"

func markedInternal(element document.Node) bool {
	return element.Get("visibility").Text() == "Internal"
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
		if (!p.old.Exists() || before.hides(p.old)) && (!p.new.Exists() || after.hides(p.new)) {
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
	type pending struct {
		shape *shape
		node  document.Node
	}
	var queue []pending
	shapes := map[kind]*shape{}
	reach := func(target kind, reference document.Node) {
		if element := m.definition(target, reference); markedInternal(element) && !m.exposed[element] {
			m.exposed[element] = true
			queue = append(queue, pending{shapes[target], element})
		}
	}
	m.eachDefinition(func(s *shape, e element) {
		shapes[s.kind] = s
		if !markedInternal(e.node) {
			queue = append(queue, pending{s, e.node})
		}
	})
	for owner := range m.root.Get("types").Items() {
		for association := range owner.Get("associations").Items() {
			if m.targetsOutside(association) {
				reach(kindRole, association.Get("id"))
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		eachPublicRef(queue[0].shape, queue[0].node, reach)
	}
}

// eachPublicRef visits the references in an object, except those of a type's internal methods.
func eachPublicRef(s *shape, object document.Node, visit func(target kind, reference document.Node)) {
	if s.kind == kindTypeMethod && markedInternal(object) {
		return
	}
	for i := range s.fields {
		f := &s.fields[i]
		inspect := func(value document.Node) {
			switch f.holds {
			case refValue:
				visit(f.target, value)
			case objectValue:
				eachPublicRef(f.shape, value, visit)
			}
		}
		value := object.Get(f.key)
		if !f.list && value.Exists() {
			inspect(value)
		}
		for item := range value.Items() {
			inspect(item)
		}
	}
}
