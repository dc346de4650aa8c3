package compare

import (
	"cmp"
	"slices"

	"umwelt/core/format/schema"
)

// maps pairs the schemas for undeclared properties, if both sides have the same patterns.
// Otherwise, and where one side allows no such property, the solver decides.
func (v *visitor) maps(maps [2][]*schema.Clause, guarded bool) {
	var names []string
	byName := map[string]*[2]*schema.Clause{}
	for _, s := range bothSides {
		for _, c := range maps[s] {
			if byName[c.Name] == nil {
				names, byName[c.Name] = append(names, c.Name), &[2]*schema.Clause{}
			}
			if byName[c.Name][s] != nil {
				return
			}
			byName[c.Name][s] = c
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return name[0] == '/' && slices.Contains(byName[name][:], nil) }) {
		return
	}
	for _, name := range names {
		both := byName[name]
		values := [2]*schema.Schema{v.anything, v.anything}
		for s, c := range both {
			if c != nil {
				values[s] = c.Schema
			}
		}
		if !v.coverSameNames(both) || (values[before].Types() == 0) != (values[after].Types() == 0) {
			continue
		}
		keys := cmp.Or(both[after], both[before]).Keys
		v.link(edge{from: v.pair, guarded: guarded || len(names) > 1, wrap: func(s *schema.Schema) *schema.Schema {
			outside := &schema.Clause{Kind: schema.OtherValues, On: schema.Object, Name: name, Keys: v.unsettled(keys), Schema: schema.Of(schema.Failing(s))}
			return schema.Of(schema.OfType(schema.Object), schema.Failing(schema.Of(outside)))
		}}, values[before], values[after])
		for s, c := range both {
			v.take(side(s), func(other *schema.Clause) bool { return other == c })
		}
	}
}

// coverSameNames reports whether two maps apply to the same properties, but for those compared by name.
func (v *visitor) coverSameNames(both *[2]*schema.Clause) bool {
	if both[before] == nil || both[after] == nil {
		return true
	}
	return !slices.ContainsFunc(slices.Concat(v.clauses[before], v.clauses[after]), func(c *schema.Clause) bool {
		return c.Kind == schema.Property && v.accepts(both[before].Keys, c.Name) != v.accepts(both[after].Keys, c.Name)
	})
}

// propertyNames pairs the schemas for names, if each side has one.
func (v *visitor) propertyNames() {
	if schema.Find(v.clauses[before], schema.Names) == nil || schema.Find(v.clauses[after], schema.Names) == nil {
		return
	}
	var names [2]*schema.Schema
	for _, s := range bothSides {
		var parts []*schema.Schema
		for _, c := range v.take(s, ofKind(schema.Names)) {
			parts = append(parts, c.Schema)
		}
		names[s] = v.conjunction(parts)
	}
	v.link(edge{from: v.pair, guarded: true, wrap: func(s *schema.Schema) *schema.Schema {
		none := &schema.Clause{Kind: schema.Names, On: schema.Object, Schema: schema.Of(schema.Failing(s))}
		return schema.Of(schema.OfType(schema.Object), schema.Failing(schema.Of(none)))
	}}, names[before], names[after])
}
