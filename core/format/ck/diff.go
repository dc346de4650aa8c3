package ck

import (
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
)

// diff states the facts that tell two versions of a model apart.
type diff struct {
	old, new *Model
	changes  []change.Change
}

// pair is an element in both versions. On a side that lacks it, its node is zero.
type pair struct {
	shape    *shape
	name     string
	old, new document.Node
	owner    *pair
}

// id returns the element's name behind those of its owners.
func (p *pair) id() string {
	if p.owner == nil || p.owner.owner == nil {
		return p.name
	}
	return p.owner.id() + "/" + p.name
}

// spellsRanges reports whether keys write references as Dep@2.
func (d *diff) spellsRanges() bool { return d.old.RangeRetaining() || d.new.RangeRetaining() }

func (d *diff) model() {
	root := &pair{shape: modelShape, name: d.new.ID.Name, old: d.old.root, new: d.new.root}
	d.dependencies(root)
	d.element(root)
}

func (d *diff) element(p *pair) {
	d.fields(p, p.shape, p.old, p.new)
	switch p.shape.kind {
	case kindType:
		d.indexes(p)
	case kindAttribute:
		if p.old.Get("ownership").Text() != "" || p.new.Get("ownership").Text() != "" {
			d.property(p, "ownership", effectiveOwnership(p.old), effectiveOwnership(p.new))
		}
	case kindInterface:
		d.interfaceAssociations(p)
	case kindInterfaceAssociation:
		d.property(p, "target", d.old.describeTarget(p.old, d.spellsRanges()), d.new.describeTarget(p.new, d.spellsRanges()))
	case kindTypeMethod, kindInterfaceMethod:
		d.method(p)
	}
}

// fields compares the two objects of shape s, which are p itself or a block inside it.
func (d *diff) fields(p *pair, s *shape, oldObject, newObject document.Node) {
	var before, after values
	s.gather(oldObject, &before)
	s.gather(newObject, &after)
	for i := range s.fields {
		f, oldValue, newValue := &s.fields[i], before[i], after[i]
		switch {
		case f.custom || f.identifies || d.unchanged(oldValue, newValue):
		case f.holdsElements():
			var oldBuffer, newBuffer [16]element
			d.list(p, f.shape,
				d.old.appendElements(oldBuffer[:0], f.shape, oldValue, d.spellsRanges()),
				d.new.appendElements(newBuffer[:0], f.shape, newValue, d.spellsRanges()))
		case f.holds == refValue && !f.list && d.old.ref(oldValue.Text()) == d.new.ref(newValue.Text()):
			// Most references differ only in their model's version, and need no spelling out.
		default:
			d.propertyAt(p, f.key, d.old.value(f, oldValue, d.spellsRanges()), d.new.value(f, newValue, d.spellsRanges()), oldValue, newValue)
		}
	}
}

// unchanged is the shortcut for equal data, which means the same only in the same language.
func (d *diff) unchanged(before, after document.Node) bool {
	return before.Same(after) && d.old.Language == d.new.Language
}

func (d *diff) list(owner *pair, s *shape, before, after []element) {
	for i, j := range d.pairUp(owner, s, before, after) {
		if j >= 0 && !d.unchanged(before[j].node, after[i].node) {
			d.element(&pair{shape: s, name: after[i].name, old: before[j].node, new: after[i].node, owner: owner})
		}
	}
}

// pairUp states the added and the removed elements, but not their members, and
// returns what [match] does.
func (d *diff) pairUp(owner *pair, s *shape, before, after []element) []int {
	matches := match(before, after)
	kept := make([]bool, len(before))
	for i, e := range after {
		if matches[i] < 0 {
			d.state(fact{pair: &pair{shape: s, name: e.name, new: e.node, owner: owner}, action: added})
		} else {
			kept[matches[i]] = true
		}
	}
	for i, e := range before {
		if !kept[i] {
			d.state(fact{pair: &pair{shape: s, name: e.name, old: e.node, owner: owner}, action: removed})
		}
	}
	return matches
}

// match returns, for each element of after, its index in before or -1.
func match(before, after []element) []int {
	matches := make([]int, len(after))
	var positions map[string]int
	next := 0
	for i, e := range after {
		// Lists mostly keep their order, so the map is built only on a miss.
		if next >= len(before) || before[next].name != e.name {
			if positions == nil {
				positions = make(map[string]int, len(before))
				for j, candidate := range before {
					positions[candidate.name] = j
				}
			}
			position, found := positions[e.name]
			if !found {
				matches[i] = -1
				continue
			}
			next = position
		}
		matches[i] = next
		next++
	}
	return matches
}

// property states that one of p's own keys changed, if it did.
func (d *diff) property(p *pair, key, from, to string) {
	d.propertyAt(p, key, from, to, p.old.Get(key), p.new.Get(key))
}

func (d *diff) propertyAt(p *pair, property, from, to string, oldPlace, newPlace document.Node) {
	if from != to {
		d.state(fact{pair: p, action: modified, property: property, from: from, to: to, oldPlace: oldPlace, newPlace: newPlace})
	}
}

// interfaceAssociations pairs by role, and by target too where a role repeats.
func (d *diff) interfaceAssociations(p *pair) {
	oldList, newList := p.old.Get("associations"), p.new.Get("associations")
	withTarget := repeatsAmong(d.old.interfaceAssociations(oldList, false, false)) != nil ||
		repeatsAmong(d.new.interfaceAssociations(newList, false, false)) != nil
	d.list(p, interfaceAssociationShape,
		d.old.interfaceAssociations(oldList, withTarget, d.spellsRanges()),
		d.new.interfaceAssociations(newList, withTarget, d.spellsRanges()))
}

func (m *Model) interfaceAssociations(list document.Node, withTarget, rangeRetaining bool) []element {
	var all []element
	for item := range list.Items() {
		name := m.ref(item.Get("id").Text()).spell(rangeRetaining)
		if withTarget {
			_, target := associationTarget(item)
			name += " -> " + m.ref(target.Text()).spell(rangeRetaining)
		}
		all = append(all, element{name, item})
	}
	return all
}

// associationTarget returns the reference to what an interface's association ends at.
func associationTarget(association document.Node) (kind, document.Node) {
	if target := association.Get("targetCkTypeId"); target.Text() != "" {
		return kindType, target
	}
	return kindInterface, association.Get("targetCkInterfaceId")
}

// describeTarget names the kind too, because a type and an interface may share an id.
func (m *Model) describeTarget(association document.Node, rangeRetaining bool) string {
	k, target := associationTarget(association)
	return strings.ToLower(string(k)) + " " + m.ref(target.Text()).spell(rangeRetaining)
}
