package compare

import (
	"math"

	"umwelt/core/format/schema"
)

// items pairs the items of arrays: each position of a tuple, then the rest.
func (v *visitor) items() {
	if v.types[before]&v.types[after]&schema.Array == 0 {
		return
	}
	var clauses [2][]*schema.Clause
	prefix, most := 0, math.MaxInt
	for _, s := range bothSides {
		clauses[s] = v.take(s, ofKind(schema.Item, schema.ItemsFrom))
		for _, c := range clauses[s] {
			if prefix = max(prefix, c.Count); c.Kind == schema.Item {
				prefix = max(prefix, c.Count+1)
			}
		}
		// Where one side allows no such item, its maxItems tells the difference.
		for _, c := range v.clauses[s] {
			if c.Kind == schema.MaxSize && c.On == schema.Array {
				most = min(most, c.Count)
			}
		}
	}
	if most == 0 && v.exceeds(schema.Of(clauses[before]...), schema.Array, v.surroundings(after)) {
		v.state(&fact{aspect: "items", predicate: "no longer declares its items", nodes: v.places, policy: always(&declarationsRemoved)})
	}
	guarded := prefix > 0 || v.isGuarded()
	for index := range min(prefix+1, most) {
		var values [2]*schema.Schema
		for _, s := range bothSides {
			var parts []*schema.Schema
			for _, c := range clauses[s] {
				if c.Count == index || c.Kind == schema.ItemsFrom && c.Count < index {
					parts = append(parts, c.Schema)
				}
			}
			values[s] = v.conjunction(parts)
		}
		v.link(edge{from: v.pair, guarded: guarded, wrap: func(s *schema.Schema) *schema.Schema { return withItem(index, index == prefix, s) }},
			values[before], values[after])
	}
}

// withItem returns the schema of arrays with an item that meets value, at the index or also later.
func withItem(index int, orLater bool, value *schema.Schema) *schema.Schema {
	none := &schema.Clause{Kind: schema.Item, On: schema.Array, Count: index, Schema: schema.Of(schema.Failing(value))}
	if orLater {
		none.Kind = schema.ItemsFrom
	}
	return schema.Of(schema.OfType(schema.Array), schema.Failing(schema.Of(none)))
}
