package compare

import (
	"slices"

	"umwelt/core/format/schema"
)

// surroundings returns a side's schema and, if there is one, the union around it.
func (v *visitor) surroundings(s side) []*schema.Schema {
	if v.around[s] == nil {
		return []*schema.Schema{v.schemas[s]}
	}
	return []*schema.Schema{v.schemas[s], v.around[s]}
}

// declares reports whether a side declares a property, under any of its branches or those around it.
func (v *visitor) declares(s side, name string) bool {
	return v.outlineOf(v.surroundings(s)).properties[name] != nil
}

// isDeclaration is false for a property that is hidden on this side, or that is only named to forbid it.
func isDeclaration(c *schema.Clause) bool {
	return c.Kind == schema.Property && !c.Hidden && !c.Schema.Node.IsFalse()
}

// outline is what some schemas declare about one value, whichever branch it takes.
type outline struct {
	properties         map[string][]*schema.Schema
	items, maps, names []*schema.Schema
	enums              []*schema.Enum
}

func (c *Comparison) outlineOf(schemas []*schema.Schema) *outline {
	whole := c.conjunction(schemas).Resolved()
	if known := c.outlines[whole]; known != nil {
		return known
	}
	o := &outline{properties: map[string][]*schema.Schema{}}
	for clause := range whole.InPlace(false) {
		switch c.budget.Spend(1); {
		case isDeclaration(clause):
			o.properties[clause.Name] = append(o.properties[clause.Name], clause.Schema)
		case clause.Kind == schema.Item || clause.Kind == schema.ItemsFrom:
			o.items = append(o.items, clause.Schema)
		case clause.Kind == schema.OtherValues:
			o.maps = append(o.maps, clause.Schema)
		case clause.Kind == schema.Names:
			o.names = append(o.names, clause.Schema)
		case clause.Kind == schema.InEnum:
			o.enums = append(o.enums, clause.Enum)
		}
	}
	c.outlines[whole] = o
	return o
}

// exceeds reports whether part declares a property or an enum value, at any
// depth, that none of the others declares in the same place. It is for what the
// solver decides, which sees only values. Past the budget, the answer is yes.
func (c *Comparison) exceeds(part *schema.Schema, types schema.Types, others []*schema.Schema) bool {
	type place struct {
		part   *schema.Schema
		others []*schema.Schema
	}
	c.refill()
	seen := map[[2]*schema.Schema]bool{}
	for pending := []place{{part, others}}; len(pending) > 0; pending, types = pending[1:], schema.AnyType {
		part, others := pending[0].part, pending[0].others
		key := [2]*schema.Schema{part.Resolved(), c.conjunction(others).Resolved()}
		if seen[key] || slices.ContainsFunc(others, func(other *schema.Schema) bool { return c.identical(part, other) }) {
			continue
		}
		seen[key] = true
		known := c.outlineOf(others)
		for clause := range part.InPlace(false) {
			switch {
			case !c.budget.Spend(1):
				return true
			case clause.On&types == 0:
			case isDeclaration(clause) && known.properties[clause.Name] == nil:
				return true
			case isDeclaration(clause):
				pending = append(pending, place{clause.Schema, known.properties[clause.Name]})
			case clause.Kind == schema.Item || clause.Kind == schema.ItemsFrom:
				pending = append(pending, place{clause.Schema, known.items})
			case clause.Kind == schema.OtherValues:
				pending = append(pending, place{clause.Schema, known.maps})
			case clause.Kind == schema.Names:
				pending = append(pending, place{clause.Schema, known.names})
			case clause.Kind == schema.InEnum && slices.ContainsFunc(clause.Enum.Values, func(value schema.Value) bool {
				return schema.TypeOf(value)&types != 0 && part.Accepts(value, c.budget) != schema.No && c.isUnlisted(value, known, others)
			}):
				return true
			}
		}
	}
	return false
}

// isUnlisted is false for a value whose whole enum was dropped in favour of its type.
func (c *Comparison) isUnlisted(value schema.Value, known *outline, schemas []*schema.Schema) bool {
	valueType := schema.TypeOf(value)
	if valueType == schema.Null || slices.ContainsFunc(known.enums, func(e *schema.Enum) bool { return e.Has(value) }) {
		return false
	}
	hasList := slices.ContainsFunc(known.enums, func(e *schema.Enum) bool { return e.Types()&valueType&(schema.String|schema.Number) != 0 })
	return hasList || schemas != nil && !slices.ContainsFunc(schemas, func(s *schema.Schema) bool { return s.Accepts(value, c.budget) != schema.No })
}
