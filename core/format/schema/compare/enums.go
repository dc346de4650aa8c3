package compare

import (
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// enums compares lists of values one value at a time.
func (v *visitor) enums() {
	oldEnum, newEnum := schema.Find(v.clauses[before], schema.InEnum), schema.Find(v.clauses[after], schema.InEnum)
	shareType := v.types[before]&v.types[after]&^schema.Null != 0
	if oldEnum == nil || !shareType {
		return
	}
	v.enumValues(before, v.schemas[before], oldEnum, v.schemas[after])
	if newEnum == nil {
		return
	}
	v.enumValues(after, v.schemas[after], newEnum, v.schemas[before])
	// The values have said all there is, except about null and what cannot be tested.
	for _, s := range bothSides {
		v.clauses[s] = v.take(s, ofKind(schema.Opaque, schema.Not, schema.AnyOf, schema.OneOf, schema.Conditional, schema.Property, schema.OtherValues, schema.Item, schema.ItemsFrom))
	}
	f := &fact{aspect: "type", predicate: "can no longer be null", nodes: v.places}
	if from, to := v.accepts(v.schemas[before], nil), v.accepts(v.schemas[after], nil); from > to {
		f.only[before] = exhibit(nil)
	} else if from < to {
		f.only[after], f.predicate = exhibit(nil), "may now be null"
	} else {
		return
	}
	v.state(f)
}

// enumValues states each value that one side lists and accepts, and that other rejects or leaves off its list.
func (v *visitor) enumValues(s side, own *schema.Schema, enum *schema.Clause, other *schema.Schema) {
	for _, value := range enum.Enum.Values {
		if value == nil || v.accepts(own, value) == schema.No {
			continue
		}
		isRejected := v.accepts(other, value) == schema.No
		v.mayHave[s] = v.mayHave[s] || isRejected
		if !v.isDroppedFromList(s, value, own, other) && (!isRejected || v.movedToOtherBranch(s, value)) {
			continue
		}
		text, owner := string(schema.AppendJSON(nil, value)), v.log.Name(ownerOf(enum))
		f := &fact{kind: "EnumValue", id: owner + "=" + text, action: edit.Removed, predicate: "was removed", policy: always(&enumValueRemoved)}
		f.subject = "Value " + document.Excerpt(text) + " of " + edit.QuoteObject(owner)
		f.nodes[s], f.only[s] = enum.Enum.Place(value), exhibit(value)
		if s == after {
			f.action, f.predicate, f.policy = edit.Added, "was added", [2]*change.Rule{&enumValueAdded, &outputEnumValueAdded}
			if !listsType(other, schema.TypeOf(value)) {
				f.policy[Output] = nil
			}
		}
		v.state(f)
	}
}

// isDroppedFromList catches a value of an open enum, which a plain string beside the list still accepts.
func (v *visitor) isDroppedFromList(s side, value schema.Value, own, other *schema.Schema) bool {
	listed := schema.Of(schema.Among(value))
	if own != v.schemas[s] {
		return v.exceeds(listed, schema.AnyType, []*schema.Schema{other})
	}
	if v.around[s] == nil {
		return false
	}
	for p := v.pair; p.around == v.around; p = p.parents[0].from {
		listed = p.parents[0].holding(listed)
	}
	return v.exceeds(listed, schema.AnyType, []*schema.Schema{v.around[s.other()]})
}

// movedToOtherBranch reports whether the union around the pair still takes a value that the pair's other side rejects.
func (v *visitor) movedToOtherBranch(s side, value schema.Value) bool {
	if v.around[s] == nil {
		return false
	}
	region, p := schema.Of(schema.Among(value)), v.pair
	for ; p.around == v.around; p = p.parents[0].from {
		region = p.parents[0].holding(schema.Of(schema.Meeting(region), schema.Meeting(p.schemas[s])))
	}
	return !v.find(v.around[s.other()], v.around[s], region).possible()
}

// listsType reports whether a schema has an enum to which a value of the type is a plain addition.
func listsType(s *schema.Schema, valueType schema.Types) bool {
	if valueType&schema.Number != 0 {
		valueType = schema.Number
	}
	hasEnum, typed, admitted := false, false, false
	for c := range s.InPlace(false) {
		hasEnum = hasEnum || c.Kind == schema.InEnum
		if c.Kind == schema.IsType {
			typed, admitted = true, admitted || c.Types&valueType != 0
		}
		if c.Kind == schema.InEnum && schema.Of(c).Types()&valueType != 0 {
			return true
		}
	}
	return hasEnum && (admitted || !typed)
}
