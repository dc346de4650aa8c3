package ck

import (
	"slices"

	"umwelt/core/document"
)

// condition narrows a rule to some of the facts that it is about.
type condition func(*fact) bool

func becomes(value string) condition { return func(f *fact) bool { return f.to == value } }

func moves(from, to string) condition {
	return func(f *fact) bool { return f.from == from && f.to == to }
}

func all(conditions ...condition) condition {
	return func(f *fact) bool {
		return !slices.ContainsFunc(conditions, func(holds condition) bool { return !holds(f) })
	}
}

func movesUp(order []string) condition {
	return func(f *fact) bool { return slices.Index(order, f.to) > slices.Index(order, f.from) }
}

func addedAsOptional(f *fact) bool { return f.new.Get("isOptional").IsTrue() }

func onInterfaceMethod(f *fact) bool {
	return f.shape.kind == kindInterfaceMethod || f.owner.shape.kind == kindInterfaceMethod
}

// touchesInvocation leaves out a method's authorization and execution.
func touchesInvocation(f *fact) bool {
	return f.shape.kind != kindInterfaceMethod || slices.Contains([]string{"", "kind", "result", "resultSensitive"}, f.property)
}

func replacesCreate(f *fact) bool { return f.new.Get("replacesGenericCreate").IsTrue() }

func hasOwnDefault(f *fact) bool {
	return f.models.new.definition(kindAttribute, f.new.Get("id")).Get("defaultValues").Len() > 0
}

// definitionWasReachable reports whether another model could already assign the member's attribute.
func definitionWasReachable(f *fact) bool {
	r := f.models.new.ref(f.new.Get("id").Text())
	before := f.models.old.element(kindAttribute, r.element)
	return !r.own || before.Exists() && !f.models.old.hides(before)
}

// defaultIsReliedOn reports whether the attribute is, or in another model may be, assigned as required.
func defaultIsReliedOn(f *fact) bool {
	m := f.models.new
	m.requiredOnce.Do(func() {
		m.required = map[document.Node]bool{}
		for owner := range m.Elements() {
			for _, assignment := range owner.Attributes() {
				if !assignment.node.Get("isOptional").IsTrue() {
					m.required[m.definition(kindAttribute, assignment.node.Get("id"))] = true
				}
			}
		}
	})
	return m.required[f.new] || !f.internal()
}

func sensitiveInBoth(f *fact) bool {
	sensitive := func(m *Model, assignment document.Node) bool {
		return m.definition(kindAttribute, assignment.Get("id")).Get("securitySensitive").IsTrue()
	}
	return sensitive(f.models.old, f.old) && sensitive(f.models.new, f.new)
}

// roleMayBeMandatory is also true of a foreign role, whose multiplicities are not in this file.
func roleMayBeMandatory(f *fact) bool {
	role := f.models.new.definition(kindRole, f.new.Get("id"))
	return !role.Exists() || role.Get("inboundMultiplicity").Text() == "One" || role.Get("outboundMultiplicity").Text() == "One"
}

// demandsMoreUniqueness reports whether the index may reject entities that were valid.
func demandsMoreUniqueness(f *fact) bool {
	return isUnique(f.new.Get("indexType").Text()) && f.from != "Unique"
}

// onStableBase reports whether other models may derive from the index's type.
func onStableBase(f *fact) bool {
	m, owner := f.models.new, f.owner
	if m.Language == 1 {
		return m.ID.Name == "System" && (owner.name == "Entity-1" || owner.name == "Configuration-1")
	}
	return !markedInternal(owner.new) && !owner.new.Get("isFinal").IsTrue() && m.derivableByAny(owner.new)
}

func (f *fact) pins() (before, after Dependency) {
	return f.models.old.declared(f.name).pin, f.models.new.declared(f.name).pin
}

func (f *fact) ranges() (before, after Dependency) {
	return f.models.old.declared(f.name).retained, f.models.new.declared(f.name).retained
}

func pinChangesMajor(f *fact) bool {
	before, after := f.pins()
	return before.Floor.Major() != after.Floor.Major()
}

// pinStrandsTenants reports whether a tenant that holds the old version would have to leave it.
func pinStrandsTenants(f *fact) bool {
	if before, after := f.pins(); f.models.new.RangeRetaining() {
		return after.Floor.Less(before.Floor)
	}
	return f.models.old.RangeRetaining()
}

// rangeChangesMajor is also true of a range that reaches into a major which it did not admit before.
func rangeChangesMajor(f *fact) bool {
	before, after := f.ranges()
	if f.property == "floor" {
		return before.Floor.Major() != after.Floor.Major()
	}
	oldTop, wasBounded := highestMajor(before.Range)
	newTop, isBounded := highestMajor(after.Range)
	return before.Range.Floor().Major() != after.Range.Floor().Major() || wasBounded && (!isBounded || newTop > oldTop)
}

func rangeExcludesResolved(f *fact) bool {
	resolved, _ := f.pins()
	before, after := f.ranges()
	switch {
	case resolved.Floor.IsZero():
		return false
	case f.property == "range":
		return before.Range.Contains(resolved.Floor) && !after.Range.Contains(resolved.Floor)
	}
	return !resolved.Floor.Less(before.Floor) && resolved.Floor.Less(after.Floor)
}

func ceilingLowered(f *fact) bool {
	before, after := f.ranges()
	oldCeiling, newCeiling := before.Range.Upper, after.Range.Upper
	return !newCeiling.Open() && (oldCeiling.Open() || newCeiling.Version.Less(oldCeiling.Version) ||
		newCeiling.Version == oldCeiling.Version && newCeiling.Exclusive && !oldCeiling.Exclusive)
}
