package schema

import (
	"context"
	"maps"
	"math/big"
	"slices"
	"unicode/utf8"
)

// Truth is the answer to whether a value meets a schema. It is Maybe where an
// opaque clause decides, or the budget ran out. And is min, and or is max.
type Truth uint8

// The answers.
const (
	No Truth = iota
	Maybe
	Yes
)

// Not negates an answer.
func (t Truth) Not() Truth { return Yes - t }

func truth(holds bool) Truth {
	if holds {
		return Yes
	}
	return No
}

// Budget bounds work by counting steps, so that results never depend on the clock.
type Budget struct {
	ctx context.Context
	// Left may be refilled. It is negative once it has run out.
	Left  int
	spent int
	depth int
}

// NewBudget returns a budget that also runs out when ctx ends.
func NewBudget(ctx context.Context, steps int) *Budget { return &Budget{ctx: ctx, Left: steps} }

// Spend reports whether there was enough left.
func (b *Budget) Spend(steps int) bool {
	const stepsBetweenChecks = 1 << 12
	before := b.spent
	b.Left -= steps
	if b.spent += steps; b.spent/stepsBetweenChecks != before/stepsBetweenChecks && b.ctx.Err() != nil {
		b.Left = -1
	}
	return b.Left >= 0
}

// Spent returns the steps taken so far.
func (b *Budget) Spent() int { return b.spent }

// Enter guards a recursion. If it returns true, the caller must call Leave.
func (b *Budget) Enter() bool {
	const deepest = 2000
	if b.depth == deepest {
		b.Left = -1
	}
	if !b.Spend(1) {
		return false
	}
	b.depth++
	return true
}

// Leave undoes Enter.
func (b *Budget) Leave() { b.depth-- }

// Accepts reports whether a value meets the schema.
func (s *Schema) Accepts(value Value, budget *Budget) Truth {
	if !budget.Enter() {
		return Maybe
	}
	defer budget.Leave()
	result, valueType, clauses := Yes, TypeOf(value), s.bearingOn(value)
	budget.Spend(len(clauses) / 8)
	for _, c := range clauses {
		if c.On&valueType != 0 {
			if result = min(result, c.test(value, budget)); result == No {
				break
			}
		}
	}
	return result
}

// Accepts reports whether a value meets the clause.
func (c *Clause) Accepts(value Value, budget *Budget) Truth {
	if c.On&TypeOf(value) == 0 {
		return Yes
	}
	return c.test(value, budget)
}

func (c *Clause) test(value Value, budget *Budget) Truth {
	switch c.Kind {
	case IsType:
		return truth(c.Types&TypeOf(value) != 0)
	case InEnum:
		return truth(c.Enum.Has(value))
	case Minimum:
		order := Compare(value.(*big.Rat), c.Number)
		return truth(order > 0 || order == 0 && !c.Exclusive)
	case Maximum:
		order := Compare(value.(*big.Rat), c.Number)
		return truth(order < 0 || order == 0 && !c.Exclusive)
	case MultipleOf:
		return truth(new(big.Rat).Quo(value.(*big.Rat), c.Number).IsInt())
	case MinSize:
		return truth(length(value) >= c.Count)
	case MaxSize:
		return truth(length(value) <= c.Count)
	case Matches:
		return truth(c.Pattern.Match(value.(string)))
	case Opaque:
		return Maybe
	case Required, Property, OtherValues, Names:
		return c.testObject(value.(map[string]Value), budget)
	case Item, ItemsFrom, Unique, Contains:
		return c.testArray(value.([]Value), budget)
	case All:
		return c.Schema.Accepts(value, budget)
	case Not:
		return c.Schema.Accepts(value, budget).Not()
	case AnyOf, OneOf:
		return c.testBranches(value, budget)
	case Conditional:
		condition := c.Branches[0].Accepts(value, budget)
		if condition != Maybe {
			return c.Branches[2-condition/Yes].Accepts(value, budget)
		}
		if then := c.Branches[1].Accepts(value, budget); then == c.Branches[2].Accepts(value, budget) {
			return then
		}
		return Maybe
	}
	return Yes
}

func length(value Value) int {
	switch v := value.(type) {
	case string:
		return utf8.RuneCountInString(v)
	case []Value:
		return len(v)
	}
	return len(value.(map[string]Value))
}

func (c *Clause) testObject(object map[string]Value, budget *Budget) Truth {
	member, present := object[c.Name]
	switch {
	case c.Kind == Required:
		return truth(present)
	case c.Kind == Property && present:
		return c.Schema.Accepts(member, budget)
	case c.Kind == Property:
		return Yes
	}
	// Every member is tested, so that the steps spent do not depend on map order.
	result := Yes
	for name, member := range object {
		if c.Kind == Names {
			result = min(result, c.Schema.Accepts(name, budget))
		} else if selected := c.Keys.Accepts(name, budget); selected != No {
			result = min(result, max(selected.Not(), c.Schema.Accepts(member, budget)))
		}
	}
	if budget.Left < 0 {
		return Maybe
	}
	return result
}

func (c *Clause) testArray(items []Value, budget *Budget) Truth {
	var counts [Yes + 1]int
	switch c.Kind {
	case Unique:
		return truth(len(Among(items...).Enum.Values) == len(items))
	case Item:
		items = items[min(c.Count, len(items)):min(c.Count+1, len(items))]
	case ItemsFrom:
		items = items[min(c.Count, len(items)):]
	}
	for _, item := range items {
		counts[c.Schema.Accepts(item, budget)]++
	}
	if c.Kind == Contains {
		return between(counts[Yes] >= c.Count, counts[Yes]+counts[Maybe] >= c.Count)
	}
	return between(counts[Yes] == len(items), counts[No] == 0)
}

func (c *Clause) testBranches(value Value, budget *Budget) Truth {
	var counts [Yes + 1]int
	for _, branch := range c.Branches {
		if counts[branch.Accepts(value, budget)]++; c.Kind == AnyOf && counts[Yes] > 0 {
			return Yes
		}
	}
	return between(counts[Yes] == 1 && counts[Maybe] == 0, counts[Yes] <= 1 && counts[Yes]+counts[Maybe] > 0)
}

func between(surely, possibly bool) Truth {
	if surely {
		return Yes
	}
	return min(Maybe, truth(possibly))
}

// propertyIndex splits a large schema's clauses, so that a small value is tested quickly.
type propertyIndex struct {
	byName map[string][]*Clause
	others []*Clause
}

// bearingOn returns the flat clauses, but may leave out those for properties that the value lacks.
func (s *Schema) bearingOn(value Value) []*Clause {
	const worthIndexing = 256
	flat := s.Flat()
	if len(flat) < worthIndexing {
		return flat
	}
	if s = s.Resolved(); s.index == nil {
		s.index = &propertyIndex{byName: map[string][]*Clause{}}
		for _, c := range flat {
			if c.Kind == Property {
				s.index.byName[c.Name] = append(s.index.byName[c.Name], c)
			} else {
				s.index.others = append(s.index.others, c)
			}
		}
	}
	clauses := slices.Clip(s.index.others)
	object, _ := value.(map[string]Value)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		clauses = append(clauses, s.index.byName[name]...)
	}
	return clauses
}
