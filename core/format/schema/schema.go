// Package schema is what a JSON Schema means, whatever its dialect: a list of
// clauses that a value must all meet.
//
// A schema is read from its document only when its clauses are asked for, so
// the parts of a contract that did not change cost nothing. Schemas serve one
// goroutine.
package schema

import (
	"iter"
	"math/big"
	"sync/atomic"

	"umwelt/core/document"
	"umwelt/core/format/schema/regular"
)

// Schema is a conjunction of clauses.
type Schema struct {
	// Node is where the schema is written. It is zero for one that was put together here.
	Node document.Node
	// ID tells schemas apart. Its order means nothing.
	ID uint64

	reader *Reader
	scope  *scope
	unread bool
	// asBase leaves out the branches.
	asBase bool

	clauses, flat []*Clause
	resolved      *Schema
	index         *propertyIndex
	// types has a spare bit set once it is known.
	types Types
}

var issuedIDs atomic.Uint64

// Of returns a schema that is made of the clauses. With none, it accepts every value.
func Of(clauses ...*Clause) *Schema { return &Schema{ID: issuedIDs.Add(1), clauses: clauses} }

// Kind is the sort of demand that a clause makes.
type Kind uint8

// The kinds of clause. The comments name the fields that each one uses.
const (
	IsType      Kind = iota // Types
	InEnum                  // Enum
	Minimum                 // Number, Exclusive
	Maximum                 // Number, Exclusive
	MultipleOf              // Number
	MinSize                 // Count: of letters, items or properties, as On says
	MaxSize                 // Count
	Matches                 // Pattern, Name
	Opaque                  // Name: a test that cannot be run here, such as a format
	Required                // Name
	Property                // Name, Schema: the property, if present, meets the schema
	OtherValues             // Keys, Schema, Name: so does each property whose name meets Keys
	Names                   // Schema: each property's name meets it
	Item                    // Count, Schema: the item at that index, if present, meets the schema
	ItemsFrom               // Count, Schema: so does each item from that index on
	Unique                  // no two items are equal
	Contains                // Count, Schema: at least that many items meet it
	All                     // Schema: a $ref or a member of allOf
	AnyOf                   // Branches
	OneOf                   // Branches
	Not                     // Schema
	Conditional             // Branches: if, then and else
	Note                    // no demand, but behaviour: Node is a default, a discriminator or the like, and Schema its owner
)

// Clause is one demand on a value.
type Clause struct {
	Kind Kind
	// On holds the types that the clause speaks of. Values of other types meet it.
	On        Types
	Types     Types
	Exclusive bool
	// Hidden marks a property that is readOnly in input, or writeOnly in output.
	Hidden bool
	// Newer marks a clause from the newer of the two contracts.
	Newer bool
	Count int
	Name  string
	// Node is the keyword, or the entry within it, that the clause stems from.
	Node         document.Node
	Schema, Keys *Schema
	Branches     []*Schema
	Number       *big.Rat
	Enum         *Enum
	Pattern      *regular.Pattern
}

// OfType returns a clause that admits only the types.
func OfType(types Types) *Clause { return &Clause{Kind: IsType, On: AnyType, Types: types} }

// Meeting returns a clause that holds where the schema does.
func Meeting(s *Schema) *Clause { return &Clause{Kind: All, On: AnyType, Schema: s} }

// Failing returns a clause that holds where the schema does not.
func Failing(s *Schema) *Clause { return &Clause{Kind: Not, On: AnyType, Schema: s} }

// Either returns a clause that holds where any of the schemas does.
func Either(branches ...*Schema) *Clause {
	return &Clause{Kind: AnyOf, On: AnyType, Branches: branches}
}

// Among returns a clause that admits only the values.
func Among(values ...Value) *Clause {
	enum := &Enum{}
	for _, value := range values {
		enum.add(value, document.Node{})
	}
	return &Clause{Kind: InEnum, On: AnyType, Enum: enum}
}

// Clauses returns the schema's own clauses.
func (s *Schema) Clauses() []*Clause {
	if s.unread {
		s.unread = false
		s.clauses = s.reader.read(s)
	}
	return s.clauses
}

// Resolved returns the schema that a bare reference stands for, or else s.
func (s *Schema) Resolved() *Schema {
	var chain []*Schema
	for s.resolved == nil {
		s.resolved = s
		if clauses := s.Clauses(); len(clauses) == 1 && clauses[0].Kind == All && clauses[0].On == AnyType {
			chain, s = append(chain, s), clauses[0].Schema
		}
	}
	for _, link := range chain {
		link.resolved = s.resolved
	}
	return s.resolved
}

// Flat returns the clauses with every [All] replaced by the clauses of its schema.
func (s *Schema) Flat() []*Clause {
	s = s.Resolved()
	if s.flat != nil {
		return s.flat
	}
	s.flat = s.Clauses()
	if Find(s.flat, All) == nil {
		return s.flat
	}
	type part struct {
		schema *Schema
		on     Types
	}
	s.flat = []*Clause{}
	seen := map[part]bool{{s, AnyType}: true}
	for parts := []part{{s, AnyType}}; len(parts) > 0; parts = parts[1:] {
		for _, c := range parts[0].schema.Clauses() {
			switch on := c.On & parts[0].on; {
			case c.Kind == All:
				if next := (part{c.Schema.Resolved(), on}); !seen[next] {
					parts, seen[next] = append(parts, next), true
				}
			case on == c.On:
				s.flat = append(s.flat, c)
			case on != 0:
				narrowed := *c
				narrowed.On = on
				s.flat = append(s.flat, &narrowed)
			}
		}
	}
	return s.flat
}

// Find returns the first clause of a kind, or nil.
func Find(clauses []*Clause, kind Kind) *Clause {
	for _, c := range clauses {
		if c.Kind == kind {
			return c
		}
	}
	return nil
}

// Types returns the types that the schema's own type and enum keywords leave.
func (s *Schema) Types() Types {
	if s.types != 0 {
		return s.types & AnyType
	}
	types := AnyType
	for _, c := range s.Flat() {
		switch c.Kind {
		case IsType:
			types &= c.Types | ^c.On
		case InEnum:
			types &= c.Enum.types | ^c.On
		}
	}
	s.types = types | ^AnyType
	return types
}

// Unconstrained reports whether the schema plainly accepts every value.
func (s *Schema) Unconstrained() bool {
	for _, c := range s.Flat() {
		if c.Kind != Note {
			return false
		}
	}
	return true
}

// Newer reports whether the schema was read from the newer of the two contracts.
func (s *Schema) Newer() bool { return s.reader != nil && s.reader.newer }

// Written reports whether the schema means just what its Node says.
func (s *Schema) Written() bool { return s.reader != nil && s.scope == nil && !s.asBase }

// WithProperty returns the schema of objects that have a property which meets value.
func WithProperty(name string, value *Schema) *Schema {
	return Of(OfType(Object), &Clause{Kind: Required, On: Object, Name: name}, &Clause{Kind: Property, On: Object, Name: name, Schema: value})
}

// InPlace yields every clause that may apply to the value itself, under any
// branch. Those under "not" and "if" only test it, and come only if asked for.
func (s *Schema) InPlace(withTests bool) iter.Seq[*Clause] {
	return func(yield func(*Clause) bool) {
		seen := map[*Schema]bool{s.Resolved(): true}
		for pending := []*Schema{s}; len(pending) > 0; pending = pending[1:] {
			for _, c := range pending[0].Flat() {
				if !yield(c) {
					return
				}
				inner := c.Branches
				if c.Kind == Not && withTests {
					inner = []*Schema{c.Schema}
				} else if c.Kind == Conditional && !withTests {
					inner = inner[1:]
				}
				for _, next := range inner {
					if next = next.Resolved(); !seen[next] {
						pending, seen[next] = append(pending, next), true
					}
				}
			}
		}
	}
}

// Reader returns the reader that the schema came from, or nil.
func (s *Schema) Reader() *Reader { return s.reader }

// IsBase reports whether the schema is a union as its own variants extend it, without the branches.
func (s *Schema) IsBase() bool { return s.asBase }
