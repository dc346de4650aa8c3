package compare

import (
	"slices"

	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// property is what both sides say about one name.
type property struct {
	name     string
	clauses  [2][]*schema.Clause
	required [2]*schema.Clause
}

// declaration returns the clause that declares the property on a side, or nil.
func (p *property) declaration(s side) *schema.Clause {
	if slices.ContainsFunc(p.clauses[s], func(c *schema.Clause) bool { return !isDeclaration(c) }) || p.clauses[s] == nil {
		return nil
	}
	return p.clauses[s][0]
}

func (p *property) hidden(s side) bool {
	return slices.ContainsFunc(p.clauses[s], func(c *schema.Clause) bool { return c.Hidden })
}

// properties pairs the declared properties by name, and the maps by their patterns.
func (v *visitor) properties() {
	if v.types[before]&v.types[after]&schema.Object == 0 {
		return
	}
	v.dropUnchangedProperties()
	var order []*property
	byName := make(map[string]*property, len(v.clauses[after]))
	var maps [2][]*schema.Clause
	for _, s := range []side{after, before} {
		for _, c := range v.clauses[s] {
			if c.Kind == schema.OtherValues {
				maps[s] = append(maps[s], c)
			}
			if c.Kind != schema.Property && c.Kind != schema.Required {
				continue
			}
			p := byName[c.Name]
			if p == nil {
				p = &property{name: c.Name}
				order, byName[c.Name] = append(order, p), p
			}
			if c.Kind == schema.Required {
				p.required[s] = c
			} else {
				p.clauses[s] = append(p.clauses[s], c)
			}
		}
	}
	guarded := v.isGuarded()
	done := make(map[string]schema.Kind, len(order))
	for _, p := range order {
		if upTo, isDone := v.property(p, maps, guarded); isDone {
			done[p.name], v.settled = upTo, append(v.settled, p.name)
		}
	}
	for _, s := range bothSides {
		v.take(s, func(c *schema.Clause) bool {
			upTo, isDone := done[c.Name]
			return isDone && (c.Kind == schema.Property || c.Kind == schema.Required && upTo == schema.Required)
		})
	}
	v.maps(maps, guarded)
}

// dropUnchangedProperties is a short cut for the usual object, which has no
// allOf and no map, and of whose many properties only a few changed.
func (v *visitor) dropUnchangedProperties() {
	for _, s := range bothSides {
		if !v.schemas[s].Written() || slices.ContainsFunc(v.schemas[s].Clauses(), ofKind(schema.All, schema.OtherValues)) {
			return
		}
	}
	name := func(c *schema.Clause) string { return c.Name }
	changed := map[string]bool{}
	for _, kind := range []schema.Kind{schema.Property, schema.Required} {
		var kept [2][]*schema.Clause
		gone, added := edit.PairOff(v.take(before, ofKind(kind)), v.take(after, ofKind(kind)), name, func(was, is *schema.Clause) {
			if changed[is.Name] || kind == schema.Property && (was.Hidden != is.Hidden || !v.identical(was.Schema, is.Schema)) {
				kept[before], kept[after] = append(kept[before], was), append(kept[after], is)
			}
		})
		for s, rest := range [2][]*schema.Clause{append(kept[before], gone...), append(kept[after], added...)} {
			v.clauses[s] = append(v.clauses[s], rest...)
			for _, c := range rest {
				changed[c.Name] = true
			}
		}
	}
}

// isGuarded reports whether the parts of a value depend on each other here.
func (v *visitor) isGuarded() bool {
	binds := ofKind(schema.InEnum, schema.MaxSize, schema.Names, schema.Contains, schema.Not, schema.AnyOf, schema.OneOf, schema.Conditional)
	return slices.ContainsFunc(v.schemas[before].Flat(), binds) || slices.ContainsFunc(v.schemas[after].Flat(), binds)
}

// property compares one name. If it has dealt with the name, it says whether
// that covers the Required clauses too, or only the Property ones.
func (v *visitor) property(p *property, maps [2][]*schema.Clause, guarded bool) (upTo schema.Kind, isDone bool) {
	oldDeclaration, newDeclaration := p.declaration(before), p.declaration(after)
	values := [2]*schema.Schema{v.governing(p, before, maps), v.governing(p, after, maps)}
	descend := func() {
		e := edge{from: v.pair, guarded: guarded, property: &p.name}
		for _, s := range bothSides {
			if p.clauses[s] != nil {
				e.sites[s] = p.clauses[s][0].Node
			}
		}
		if v.around[before] != nil && schema.Find(values[before].Flat(), schema.InEnum) != nil {
			e.around = v.around // it may be the tag by which one branch became several
		}
		v.link(e, values[before], values[after])
	}
	switch {
	case oldDeclaration != nil && newDeclaration != nil:
		descend()
		if (p.required[before] == nil) == (p.required[after] == nil) {
			return schema.Required, true
		}
		return schema.Property, true
	case oldDeclaration != nil && (p.clauses[after] != nil || !v.declares(after, p.name)):
		v.removedProperty(p, values[after])
		return schema.Required, true
	case newDeclaration != nil && (p.hidden(before) || p.clauses[before] == nil && !v.mentions(before, p)):
		v.addedProperty(p, values[before])
		if p.required[before] != nil || !values[before].Unconstrained() && values[before].Types() != 0 {
			descend()
		}
		if p.required[before] != nil {
			return schema.Property, true
		}
		return schema.Required, true
	case oldDeclaration == nil && newDeclaration == nil && (p.hidden(before) || p.hidden(after)):
		return schema.Required, true
	}
	return 0, false
}

// mentions reports whether a side speaks of a property under a branch or a condition.
func (v *visitor) mentions(s side, p *property) bool {
	if v.declares(s, p.name) {
		return true
	}
	if v.tested[s] == nil {
		v.tested[s] = map[string]bool{}
		for c := range v.schemas[s].InPlace(true) {
			if c.Kind == schema.Property {
				v.tested[s][c.Name] = true
			}
		}
	}
	return v.tested[s][p.name]
}

// governing returns what a side demands of a property's value.
func (v *visitor) governing(p *property, s side, maps [2][]*schema.Clause) *schema.Schema {
	if len(p.clauses[s]) == 1 && maps[s] == nil {
		return p.clauses[s][0].Schema
	}
	var parts []*schema.Schema
	for _, c := range p.clauses[s] {
		parts = append(parts, c.Schema)
	}
	for _, c := range maps[s] {
		switch v.accepts(c.Keys, p.name) {
		case schema.Yes:
			parts = append(parts, c.Schema)
		case schema.Maybe:
			escapes := &schema.Clause{Kind: schema.Opaque, On: schema.AnyType, Name: p.name + " outside " + c.Name, Node: c.Node}
			parts = append(parts, schema.Of(&schema.Clause{Kind: schema.AnyOf, On: schema.AnyType, Node: c.Node, Branches: []*schema.Schema{c.Schema, schema.Of(escapes)}}))
		}
	}
	return v.conjunction(parts)
}

func (v *visitor) propertyFact(p *property, s side, action, predicate string) *fact {
	declaration := p.declaration(s)
	f := &fact{kind: "Property", id: v.log.Name(declaration.Node), action: action, predicate: predicate}
	f.subject, f.nodes[s] = "Property "+edit.Quote(f.id), declaration.Node
	if other := s.other(); p.clauses[other] != nil {
		f.nodes[other] = p.clauses[other][0].Node
	}
	if required := p.required[s]; required != nil && p.required[s.other()] == nil {
		f.only[s.other()] = v.find(schema.Of(required), v.schemas[s.other()])
	}
	return f
}

func (v *visitor) removedProperty(p *property, now *schema.Schema) {
	f := v.propertyFact(p, before, edit.Removed, "was removed")
	f.policy, v.mayHave[after] = always(&propertyRemoved), true
	if p.hidden(after) {
		f.predicate = "is now " + [...]string{Input: "read-only", Output: "write-only"}[v.flow]
	} else if !now.Unconstrained() {
		f.only[before] = v.find(schema.Of(&schema.Clause{Kind: schema.Property, On: schema.Object, Name: p.name, Schema: now}), v.schemas[before])
	}
	v.state(f)
}

func (v *visitor) addedProperty(p *property, formerly *schema.Schema) {
	f := v.propertyFact(p, after, edit.Added, "was added")
	f.policy[Output], f.fallback = &propertyAdded, &propertyAdded
	v.mayHave[after] = v.mayHave[after] || !formerly.Unconstrained()
	if p.hidden(before) {
		f.predicate = "is no longer " + [...]string{Input: "read-only", Output: "write-only"}[v.flow]
	}
	if f.only[before].possible() && v.flow == Input {
		f.predicate += ", and is required"
	}
	v.state(f)
}
