package compare

import "umwelt/core/format/schema"

// declares returns the clause by which a side declares a property, under any of
// its branches or those around it, or nil.
func (v *visitor) declares(s side, name string) *schema.Clause {
	if v.declared[s] == nil {
		v.declared[s] = map[string]*schema.Clause{}
		for _, root := range []*schema.Schema{v.around[s], v.schemas[s]} {
			if root == nil {
				continue
			}
			for c := range root.InPlace(false) {
				if v.budget.Spend(1); isDeclaration(c) {
					v.declared[s][c.Name] = c
				}
			}
		}
	}
	return v.declared[s][name]
}

// isDeclaration is false for a property that is hidden on this side, or that is only named to forbid it.
func isDeclaration(c *schema.Clause) bool {
	return c.Kind == schema.Property && !c.Hidden && !c.Schema.Node.IsFalse()
}

// undeclaredBy returns a property that part declares and the given side does not, or nil.
func (v *visitor) undeclaredBy(s side, part *schema.Schema) *schema.Clause {
	for c := range part.InPlace(false) {
		if isDeclaration(c) && v.declares(s, c.Name) == nil {
			return c
		}
	}
	return nil
}

// declaresWithin reports whether a schema declares properties or enum values
// for values of the given types, or for their items.
func (c *Comparison) declaresWithin(root *schema.Schema, types schema.Types) bool {
	seen := map[*schema.Schema]bool{}
	for pending := []*schema.Schema{root}; len(pending) > 0; pending, types = pending[1:], schema.AnyType {
		for clause := range pending[0].InPlace(false) {
			switch c.budget.Spend(1); {
			case clause.On&types == 0:
			case isDeclaration(clause):
				return true
			case clause.Kind == schema.InEnum:
				for _, value := range clause.Enum.Values {
					if schema.TypeOf(value)&types&^schema.Null != 0 {
						return true
					}
				}
			case clause.Kind == schema.Item, clause.Kind == schema.ItemsFrom, clause.Kind == schema.OtherValues:
				if inner := clause.Schema.Resolved(); !seen[inner] {
					pending, seen[inner] = append(pending, inner), true
				}
			}
		}
	}
	return false
}
