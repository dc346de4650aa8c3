package solve

import (
	"slices"

	"umwelt/core/format/schema"
)

// mentions is what the older contract says about an object's properties, under
// any of a schema's branches and conditions.
type mentions struct {
	names map[string]bool
	maps  []*schema.Clause
}

// isNewOptional reports whether a clause declares a property of which the older
// contract, as far as this goal shows it, said nothing.
func (s *search) isNewOptional(c *schema.Clause) bool {
	if c.Kind != schema.Property || !c.Newer || c.Schema.Types() == 0 {
		return false
	}
	return !slices.ContainsFunc(s.goal, func(t term) bool {
		said := s.mentionsIn(t.schema.Resolved())
		return said.names[c.Name] || slices.ContainsFunc(said.maps, func(m *schema.Clause) bool { return m.Keys.Accepts(c.Name, s.Budget) != schema.No })
	})
}

func (s *Solver) mentionsIn(root *schema.Schema) *mentions {
	if known := s.mentions[root]; known != nil {
		return known
	}
	said := &mentions{names: map[string]bool{}}
	for c := range root.InPlace(true) {
		switch {
		case c.Newer:
		case c.Kind == schema.Property || c.Kind == schema.Required:
			said.names[c.Name] = true
		case c.Kind == schema.OtherValues && !c.Schema.Unconstrained():
			said.maps = append(said.maps, c)
		case c.Kind == schema.InEnum:
			for _, value := range c.Enum.Values {
				object, _ := value.(map[string]schema.Value)
				for name := range object {
					said.names[name] = true
				}
			}
		}
	}
	s.Budget.Spend(len(said.names) / 8)
	s.mentions[root] = said
	return said
}
