package compare

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/schema"
	"umwelt/core/format/schema/regular"
)

// Carrier is how a value is written on the wire.
type Carrier uint8

// The carriers.
const (
	JSON Carrier = iota
	// XML is shaped by a schema's xml keyword.
	XML
	// Text is a parameter, a header or a form field. There a number is also a string, and one value also a list of one.
	Text
)

// asText handles a change of type that the wire does not show, by comparing what
// does travel. It returns true if it has dealt with the pair.
func (v *visitor) asText() bool {
	if v.carrier != Text {
		return false
	}
	schemas, sender := v.schemas, v.flow.sender()
	receiver := sender.other()
	if v.accepts(schemas[before], nil) == v.accepts(schemas[after], nil) {
		schemas = [2]*schema.Schema{besidesNull(schemas[before]), besidesNull(schemas[after])}
	}
	types := [2]schema.Types{schemas[before].Types() &^ schema.Null, schemas[after].Types() &^ schema.Null}
	isScalar := func(s side) bool { return types[s] != 0 && types[s]&(schema.Array|schema.Object) == 0 }
	eased := [...]*change.Rule{Input: &inputWidened, Output: &outputNarrowed}
	switch items := itemsIfOneWillDo(schemas[receiver]); {
	case !isScalar(sender):
		return false
	case types[receiver] == schema.Array && items != nil:
		schemas[receiver] = items
	case types[receiver] == schema.String && types[sender]&schema.String == 0:
		schemas[sender] = spelled(schemas[sender])
	case types[sender] == schema.String && isScalar(receiver) && types[receiver]&schema.String == 0 && schema.Find(schemas[receiver].Flat(), schema.InEnum) != nil:
		schemas[receiver] = spelled(schemas[receiver])
	default:
		return false
	}
	// Both lose their notes, which have been compared, and null, which has no text.
	for _, s := range bothSides {
		clauses := slices.DeleteFunc(slices.Clone(schemas[s].Flat()), ofKind(schema.Note))
		schemas[s] = schema.Of(append(clauses, schema.OfType(schema.AnyType&^schema.Null))...)
	}
	v.link(edge{from: v.pair, apart: true}, schemas[before], schemas[after])
	if from, to := schemas[before], schemas[after]; schema.Find(from.Flat(), schema.InEnum) == nil || schema.Find(to.Flat(), schema.InEnum) == nil || types[receiver] == schema.Array {
		v.state(&fact{
			aspect: "type", predicate: typeChange(types[before], types[after]) + ", and travels as text", policy: eased,
			nodes: [2]document.Node{cmp.Or(v.places[before].Get("type"), v.places[before]), cmp.Or(v.places[after].Get("type"), v.places[after])},
		})
	}
	return true
}

// besidesNull returns the other branch of a choice between null and one schema, and else s.
func besidesNull(s *schema.Schema) *schema.Schema {
	clauses := slices.DeleteFunc(slices.Clone(s.Flat()), ofKind(schema.Note))
	if len(clauses) == 1 && len(clauses[0].Branches) == 2 {
		if null := slices.IndexFunc(clauses[0].Branches, func(b *schema.Schema) bool { return b.Types() == schema.Null }); null >= 0 {
			return clauses[0].Branches[1-null]
		}
	}
	return s
}

// itemsIfOneWillDo returns the schema of an array's items, if the array demands no more of a single item.
func itemsIfOneWillDo(array *schema.Schema) *schema.Schema {
	var items []*schema.Clause
	for _, c := range array.Flat() {
		switch {
		case c.Kind == schema.ItemsFrom && c.Count == 0:
			items = append(items, schema.Meeting(c.Schema))
		case c.Kind == schema.MinSize && c.Count <= 1, c.Kind == schema.MaxSize && c.Count >= 1, c.On&schema.Array == 0:
		case !ofKind(schema.IsType, schema.Unique, schema.Note)(c):
			return nil
		}
	}
	return schema.Of(items...)
}

// spelled returns a schema for the texts of the numbers or booleans that s accepts, or for a few more.
func spelled(s *schema.Schema) *schema.Schema {
	enum := schema.Find(s.Flat(), schema.InEnum)
	c := &schema.Clause{Kind: schema.Matches, On: schema.String, Name: `^-?[0-9]+$`}
	switch {
	case enum != nil:
		c = enum.Spelled()
	case s.Types()&schema.Number == 0:
		c = schema.Among("true", "false")
	case s.Types()&^(schema.Integer|schema.Null) != 0:
		c.Name = `^(-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?|true|false)$`
		fallthrough
	default:
		if least := schema.Find(s.Flat(), schema.Minimum); least != nil && least.Number.Sign() >= 0 {
			c.Name = strings.Replace(c.Name, "-?", "", 1)
		}
		c.Pattern = regular.Compile(c.Name)
	}
	// It is reported as the change of type that it is.
	c.Node = cmp.Or(c.Node, s.Resolved().Node.Get("type"))
	return schema.Of(schema.OfType(schema.String), c)
}
