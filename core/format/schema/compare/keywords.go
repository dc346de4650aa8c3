package compare

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/format/schema"
)

// keywords puts each remaining clause that only one side has to the solver. The
// clauses that speak of one aspect, such as the two versions of a maximum, make one fact.
func (v *visitor) keywords() {
	var aspects []string
	byAspect := map[string]*[2][]*schema.Clause{}
	for s, clauses := range v.unshared() {
		for _, c := range clauses {
			aspect := aspectOf(c)
			if byAspect[aspect] == nil {
				aspects, byAspect[aspect] = append(aspects, aspect), &[2][]*schema.Clause{}
			}
			byAspect[aspect][s] = append(byAspect[aspect][s], c)
		}
	}
	for _, aspect := range aspects {
		clauses := *byAspect[aspect]
		f := &fact{aspect: aspect}
		for _, s := range bothSides {
			if clauses[s] != nil {
				f.only[s.other()] = v.find(v.beyondSettled(clauses[s]), v.schemas[s.other()], v.withoutOwnProperties(s.other(), clauses[s][0]))
			}
		}
		v.describe(f, clauses)
		v.applyPolicy(f, clauses)
		if f.only[before].possible() || f.only[after].possible() || f.policy[Input] != nil || f.fallback != nil {
			v.state(f)
		}
	}
}

// unshared returns the clauses of each side that the other does not have.
func (v *visitor) unshared() (rest [2][]*schema.Clause) {
	type likeness struct {
		kind schema.Kind
		name string
		on   schema.Types
	}
	candidates := map[likeness][]*schema.Clause{}
	for _, c := range v.clauses[before] {
		key := likeness{c.Kind, c.Name, c.On}
		candidates[key] = append(candidates[key], c)
	}
	shared := map[*schema.Clause]bool{}
	for _, c := range v.clauses[after] {
		key := likeness{c.Kind, c.Name, c.On}
		i := slices.IndexFunc(candidates[key], func(old *schema.Clause) bool { return v.budget.Spend(1) && v.sameClause(old, c) })
		if i < 0 {
			rest[after] = append(rest[after], c)
			continue
		}
		// The order of the candidates does not matter, and lists mostly match from their start.
		shared[candidates[key][i]], candidates[key][i] = true, candidates[key][0]
		candidates[key] = candidates[key][1:]
	}
	rest[before] = slices.DeleteFunc(v.clauses[before], func(c *schema.Clause) bool { return shared[c] })
	return rest
}

func (c *Comparison) sameClause(a, b *schema.Clause) bool {
	if a.Kind != b.Kind || a.Name != b.Name || a.On != b.On || a.Types != b.Types || a.Count != b.Count || a.Exclusive != b.Exclusive {
		return false
	}
	switch a.Kind {
	case schema.Minimum, schema.Maximum, schema.MultipleOf:
		return schema.Compare(a.Number, b.Number) == 0
	case schema.InEnum:
		return len(a.Enum.Values) == len(b.Enum.Values) && !slices.ContainsFunc(a.Enum.Values, func(value schema.Value) bool { return !b.Enum.Has(value) })
	case schema.Note:
		return c.log.Identical(a.Node, b.Node)
	}
	return (a.Schema == nil || c.identical(a.Schema, b.Schema)) && slices.EqualFunc(a.Branches, b.Branches, c.identical)
}

// beyondSettled returns the clauses as a schema that says nothing about the
// properties which were compared by name.
func (v *visitor) beyondSettled(clauses []*schema.Clause) *schema.Schema {
	clauses = slices.Clone(clauses)
	for i, c := range clauses {
		if c.Kind == schema.OtherValues {
			narrowed := *c
			narrowed.Keys = v.unsettled(c.Keys)
			clauses[i] = &narrowed
		}
	}
	return schema.Of(clauses...)
}

func closesByEvaluation(c *schema.Clause) bool {
	return c.Name == "unevaluatedProperties" && c.Node.IsFalse()
}

// withoutOwnProperties keeps the properties that only one side declares out of
// the question of what is unevaluated. They are changes of their own.
func (v *visitor) withoutOwnProperties(s side, rejecting *schema.Clause) *schema.Schema {
	if !closesByEvaluation(rejecting) {
		return v.anything
	}
	var absent []*schema.Clause
	for c := range v.schemas[s].InPlace(false) {
		if isDeclaration(c) && !v.declares(s.other(), c.Name) {
			absent = append(absent, schema.Failing(schema.WithProperty(c.Name, v.anything)))
		}
	}
	return schema.Of(absent...)
}

func (v *visitor) unsettled(keys *schema.Schema) *schema.Schema {
	return schema.Of(schema.Meeting(keys), schema.Failing(schema.Of(schema.Among(v.settled...))))
}

func aspectOf(c *schema.Clause) string {
	switch keyword := keywordOf(c).Key(); {
	case c.Kind == schema.Required:
		return "required:" + c.Name
	case c.Kind == schema.Property:
		return "properties:" + c.Name
	case c.Kind == schema.IsType:
		return "type"
	case c.Kind == schema.InEnum:
		return "enum"
	case c.Kind == schema.OtherValues:
		return "additionalProperties"
	case c.Kind == schema.Conditional && c.Name != "":
		return "dependencies:" + c.Name
	case strings.HasPrefix(keyword, "exclusiveM"):
		return "m" + keyword[len("exclusiveM"):]
	case keyword == "minContains":
		return "contains"
	default:
		return cmp.Or(keyword, "schema")
	}
}

// applyPolicy looks for declared properties that came or went with the clauses:
// in a branch, in a condition's outcome, or with the type that held them.
func (v *visitor) applyPolicy(f *fact, clauses [2][]*schema.Clause) {
	if slices.ContainsFunc(clauses[before], closesByEvaluation) && slices.ContainsFunc(clauses[after], closesByEvaluation) {
		return
	}
	// A dropped enum was compared value by value. A dropped type takes along all that was declared for it.
	gone, types := schema.Of(slices.DeleteFunc(slices.Clone(clauses[before]), ofKind(schema.InEnum))...), schema.AnyType
	if f.aspect == "type" {
		gone, types = v.schemas[before], v.types[before]&^v.types[after]
	}
	if types != 0 && v.exceeds(gone, types, v.surroundings(after)) {
		f.policy = always(&declarationsRemoved)
	}
	isRestated := clauses[after] != nil && !f.only[before].possible() && !f.only[after].possible()
	if v.declaresNewProperty(clauses[after]) || isRestated && v.exceeds(schema.Of(clauses[after]...), v.types[before], v.surroundings(before)) {
		f.fallback = &propertyAdded
	}
}

func (v *visitor) declaresNewProperty(clauses []*schema.Clause) bool {
	for c := range schema.Of(clauses...).InPlace(false) {
		if isDeclaration(c) && !v.declares(before, c.Name) {
			return true
		}
	}
	return false
}
