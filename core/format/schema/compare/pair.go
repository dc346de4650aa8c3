package compare

import (
	"cmp"
	"encoding/binary"
	"slices"

	"umwelt/core/document"
	"umwelt/core/format/schema"
	"umwelt/core/format/schema/solve"
)

// side is one of the two versions.
type side uint8

const (
	before side = iota
	after
)

var bothSides = [2]side{before, after}

func (s side) other() side { return after - s }

type pairKey struct {
	schemas [2]*schema.Schema
	flow    Flow
	carrier Carrier
	// around holds the unions that the two are branches of, where a property or
	// a value may have moved to another branch.
	around [2]*schema.Schema
}

// pair is the same place in both versions.
type pair struct {
	pairKey
	// places is where the two are written, or else what holds them.
	places [2]document.Node
	// The first parent is on the shortest way to a root, which is root.
	parents []*edge
	root    *Root
	facts   []*fact
	// guarded is set if, on the shortest way here, the surroundings may make a difference void.
	guarded bool
	// swapped is set if the two are different schemas, and a reference moved from one to the other.
	swapped  bool
	children []*pair
	// mayHave marks a side that may have values of its own here, though no fact shows one.
	mayHave [2]bool
	// has is set for a side that has values of its own, here or further down.
	has   [2]bool
	reach reach
}

// edge says how a value of one pair sits in a value of another.
type edge struct {
	from *pair
	// root is set instead of a step at the top of a body, a parameter or a document.
	root *Root
	// wrap returns the schema of parent values that hold a value of s.
	// It is for items and maps; with neither it nor property, the value is the parent's value itself.
	wrap func(s *schema.Schema) *schema.Schema
	// property is set where the value is that property of the parent's value.
	property *string
	// apart leads to values of which the parent's keywords say nothing: a discriminator's variant, or a value as text.
	apart bool
	// guarded is set if other keywords of the parent bear on the value.
	guarded bool
	around  [2]*schema.Schema
	// sites holds the two references that the edge follows.
	sites [2]document.Node
}

// link connects a parent to the pair of two schemas, which is nil if they are identical.
func (c *Comparison) link(e edge, oldSchema, newSchema *schema.Schema) *pair {
	if c.identical(oldSchema, newSchema) {
		return nil
	}
	key := pairKey{[2]*schema.Schema{oldSchema.Resolved(), newSchema.Resolved()}, e.from.flow, e.from.carrier, e.around}
	e.sites = [2]document.Node{cmp.Or(e.sites[before], oldSchema.Node), cmp.Or(e.sites[after], newSchema.Node)}
	p := c.pairs[key]
	if p == nil {
		p = &pair{pairKey: key, root: e.from.root, guarded: e.guarded || e.from.guarded}
		for _, s := range bothSides {
			p.places[s] = cmp.Or(key.schemas[s].Node, e.sites[s], e.from.places[s])
		}
		p.swapped = c.isSwap([2]*schema.Schema{oldSchema, newSchema}, p, e.from)
		c.pairs[key], c.queue = p, append(c.queue, p)
	}
	p.parents = append(p.parents, &e)
	if e.from.swapped && p.swapped {
		e.from.children = append(e.from.children, p)
	}
	return p
}

// conjunction returns the one schema that stands for meeting all the parts.
func (c *Comparison) conjunction(parts []*schema.Schema) *schema.Schema {
	if len(parts) == 1 {
		return parts[0]
	}
	var key []byte
	var clauses []*schema.Clause
	var distinct []*schema.Schema
	for _, part := range parts {
		if len(part.Resolved().Clauses()) > 0 && !slices.ContainsFunc(distinct, func(s *schema.Schema) bool { return s.Resolved() == part.Resolved() }) {
			key, clauses, distinct = binary.AppendUvarint(key, part.Resolved().ID), append(clauses, schema.Meeting(part)), append(distinct, part)
		}
	}
	switch len(distinct) {
	case 0:
		return c.anything
	case 1:
		return distinct[0]
	}
	if c.conjunctions[string(key)] == nil {
		c.conjunctions[string(key)] = schema.Of(clauses...)
	}
	return c.conjunctions[string(key)]
}

// visit compares one pair.
func (c *Comparison) visit(p *pair) {
	v := &visitor{Comparison: c, pair: p}
	if c.refill().Left <= 0 || len(c.queue) > mostPairs {
		v.state(&fact{aspect: "schema", predicate: "changed", nodes: p.places, only: [2]proof{exhausted, exhausted}})
		return
	}
	if v.wrappers() {
		return
	}
	for _, s := range bothSides {
		v.clauses[s], v.types[s] = slices.Clone(p.schemas[s].Flat()), p.schemas[s].Types()
		c.budget.Spend(10 + 2*len(v.clauses[s]))
	}
	v.notes()
	if v.asText() || v.discriminators() || v.choices() {
		return
	}
	// What only one side's types speak of is part of the change of type.
	for _, s := range bothSides {
		v.take(s, func(c *schema.Clause) bool {
			return c.On&v.types[before]&v.types[after] == 0 && !ofKind(schema.IsType, schema.InEnum)(c)
		})
	}
	v.enums()
	v.properties()
	v.propertyNames()
	v.items()
	v.keywords()
}

var exhausted = proof{solve.Result{Status: solve.Unknown}, true}

// visitor is the work on one pair. Each step takes the clauses that it has dealt with.
type visitor struct {
	*Comparison
	*pair
	clauses [2][]*schema.Clause
	types   [2]schema.Types
	// settled holds the properties that have been compared by name.
	settled  []schema.Value
	families [2]family
	// branches caches the schemas that the new side's discriminator has beside it.
	branches map[document.Node]bool
	// tested caches the properties that each side names anywhere, conditions included.
	tested [2]map[string]bool
}

// take removes and returns the clauses of one side that match.
func (v *visitor) take(s side, matches func(*schema.Clause) bool) (taken []*schema.Clause) {
	v.clauses[s] = slices.DeleteFunc(v.clauses[s], func(c *schema.Clause) bool {
		if matches(c) {
			if taken == nil {
				taken = make([]*schema.Clause, 0, len(v.clauses[s]))
			}
			taken = append(taken, c)
			return true
		}
		return false
	})
	return taken
}

func ofKind(kinds ...schema.Kind) func(*schema.Clause) bool {
	return func(c *schema.Clause) bool { return slices.Contains(kinds, c.Kind) }
}

// wrapped returns the one reference in a schema that only adds notes or null to it, and else nil.
func wrapped(s *schema.Schema) *schema.Clause {
	clauses := s.Clauses()
	isMore := func(c *schema.Clause) bool { return c.Kind != schema.Note || c.Name == "discriminator" }
	if len(clauses) == 0 || clauses[0].Kind != schema.All || slices.ContainsFunc(clauses[1:], isMore) {
		return nil
	}
	return clauses[0]
}

// wrappers handles two schemas that only add notes, or null, to one reference
// each. Going on to the targets lets all their users share one pair.
func (v *visitor) wrappers() bool {
	var targets [2]*schema.Clause
	for _, s := range bothSides {
		if targets[s] = wrapped(v.schemas[s]); targets[s] == nil {
			return false
		}
		v.clauses[s] = slices.Clone(v.schemas[s].Clauses()[1:])
	}
	if targets[before].On != targets[after].On || !slices.EqualFunc(v.clauses[before], v.clauses[after], func(a, b *schema.Clause) bool { return a.Name == b.Name }) {
		return false
	}
	v.notes()
	v.link(edge{from: v.pair, around: v.around, guarded: targets[before].On != schema.AnyType}, targets[before].Schema, targets[after].Schema)
	return true
}
