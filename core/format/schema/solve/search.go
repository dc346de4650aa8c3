package solve

import (
	"iter"
	"maps"
	"math"
	"slices"

	"umwelt/core/format/schema"
)

// search looks for a value of one type.
type search struct {
	*Solver
	goal      []term
	valueType schema.Types
}

// explore takes on more terms. Facts are the plain clauses that hold or fail on
// this path, and choices the terms that can be met in several ways.
func (s *search) explore(facts, choices, more []term) Result {
	if !s.Budget.Enter() {
		return unknown
	}
	defer s.Budget.Leave()
	facts, choices, possible := s.expand(slices.Clip(facts), slices.Clip(choices), slices.Clone(more))
	if !s.Budget.Spend(len(facts)/4 + len(choices)) {
		return unknown
	}
	if !possible {
		return Result{}
	}
	candidate := s.build(facts)
	if candidate.Status == Empty {
		return candidate
	}
	unmet := s.unmet(choices, candidate)
	if unmet < 0 {
		return candidate
	}
	rest := slices.Delete(slices.Clone(choices), unmet, unmet+1)
	var best Result
	for option := range s.options(choices[unmet], facts) {
		if best.improve(s.explore(facts, rest, option)) || s.Budget.Left < 0 {
			break
		}
	}
	if s.Budget.Left < 0 {
		best.improve(unknown)
	}
	return best
}

// expand sorts terms into facts and choices. It fails on one that this type cannot meet.
func (s *search) expand(facts, choices, pending []term) (_, _ []term, possible bool) {
	for ; len(pending) > 0 && s.Budget.Left >= 0; pending = pending[1:] {
		t := pending[0]
		switch c := t.clause; {
		case t.schema != nil:
			clauses := t.schema.Flat()
			if s.Budget.Spend(1 + len(clauses)/8); t.negated && len(clauses) != 1 {
				choices = append(choices, t)
				continue
			}
			pending = slices.Grow(pending, len(clauses))
			for _, inner := range clauses {
				pending = append(pending, term{clause: inner, negated: t.negated, lenient: t.lenient})
			}
		case c.On&s.valueType == 0 || c.Kind == schema.Note || t.negated && t.lenient && s.isNewOptional(c):
			if t.negated {
				return nil, nil, false
			}
		case c.Kind == schema.IsType:
			if (c.Types&s.valueType == 0) != t.negated {
				return nil, nil, false
			}
		case c.Kind == schema.Not:
			pending = append(pending, term{schema: c.Schema, negated: !t.negated})
		case c.Kind == schema.AnyOf && t.negated:
			for _, branch := range c.Branches {
				pending = append(pending, t.inner(branch))
			}
		case c.Kind == schema.AnyOf, c.Kind == schema.OneOf, c.Kind == schema.Conditional:
			choices = append(choices, t)
		case c.Kind == schema.InEnum && t.negated && s.valueType&(schema.Array|schema.Object) != 0:
			for _, value := range c.Enum.Values {
				pending = append(pending, fails(spelledOut(value)))
			}
		default:
			facts = append(facts, t)
		}
	}
	return facts, choices, true
}

// spelledOut returns a schema for one value that says what each of its parts is.
func spelledOut(value schema.Value) *schema.Schema {
	clauses := []*schema.Clause{schema.OfType(schema.TypeOf(value))}
	switch v := value.(type) {
	case []schema.Value:
		clauses = append(clauses, &schema.Clause{Kind: schema.MinSize, On: schema.Array, Count: len(v)}, &schema.Clause{Kind: schema.MaxSize, On: schema.Array, Count: len(v)})
		for i, item := range v {
			clauses = append(clauses, &schema.Clause{Kind: schema.Item, On: schema.Array, Count: i, Schema: schema.Of(schema.Among(item))})
		}
	case map[string]schema.Value:
		clauses = append(clauses, &schema.Clause{Kind: schema.MaxSize, On: schema.Object, Count: len(v)})
		for _, name := range slices.Sorted(maps.Keys(v)) {
			clauses = append(clauses, schema.Meeting(schema.WithProperty(name, schema.Of(schema.Among(v[name])))))
		}
	}
	return schema.Of(clauses...)
}

// unmet returns the choice to split on, or -1 if the candidate meets them all.
// Those that add demands come first, because they shape the value.
func (s *search) unmet(choices []term, candidate Result) int {
	best, bestRank := -1, 0
	for i, choice := range choices {
		truth := schema.No
		if candidate.Status == Found {
			truth = choice.holds(candidate.Value, s.Budget)
		}
		rank := int(truth.Not())
		if rank > 0 && !choice.negated {
			return i
		}
		if rank > bestRank {
			best, bestRank = i, rank
		}
	}
	return best
}

// options yields the ways to meet a choice.
func (s *search) options(choice term, facts []term) iter.Seq[[]term] {
	return func(yield func([]term) bool) {
		switch c := choice.clause; {
		case choice.schema != nil:
			s.failures(choice, facts, yield)
		case c.Kind == schema.Conditional:
			_ = yield([]term{meets(c.Branches[0]), choice.inner(c.Branches[1])}) && yield([]term{fails(c.Branches[0]), choice.inner(c.Branches[2])})
		case choice.negated:
			s.noneOrSeveral(choice, yield)
		default:
			for i, branch := range c.Branches {
				if branch.Types()&s.valueType == 0 {
					continue
				}
				option := []term{meets(branch)}
				if c.Kind == schema.OneOf {
					// Ruling out all the others is only worth it for a branch that can fit.
					if s.explore(facts, nil, option).Status == Empty {
						continue
					}
					option = append(option, fails(schema.Of(schema.Either(c.Branches[:i]...))), fails(schema.Of(schema.Either(c.Branches[i+1:]...))))
				}
				if !yield(option) {
					return
				}
			}
		}
	}
}

// noneOrSeveral yields the ways to fail a oneOf.
func (s *search) noneOrSeveral(choice term, yield func([]term) bool) {
	branches := choice.clause.Branches
	if !yield([]term{choice.inner(schema.Of(schema.Either(branches...)))}) {
		return
	}
	for i, branch := range branches[:len(branches)-1] {
		if !yield([]term{meets(branch), meets(schema.Of(schema.Either(branches[i+1:]...)))}) {
			return
		}
	}
}

// failures yields the ways to fail a schema: one for each of its clauses, less
// those that the facts plainly rule out.
func (s *search) failures(choice term, facts []term, yield func([]term) bool) {
	if slices.ContainsFunc(s.goal, func(t term) bool { return !t.negated && s.identical(t.schema, choice.schema) }) {
		return
	}
	var object *object
	if s.valueType == schema.Object {
		object = s.objectOf(facts)
	}
	for _, c := range choice.schema.Flat() {
		failure := term{clause: c, negated: true, lenient: choice.lenient}
		if c.On&s.valueType == 0 || c.Kind == schema.Note || object != nil && object.rulesOut(failure) {
			continue
		}
		if !yield([]term{failure}) {
			return
		}
	}
}

// build makes a value from plain clauses.
func (s *search) build(facts []term) Result {
	for _, held := range facts {
		if held.clause.Kind == schema.Opaque && !held.negated && slices.ContainsFunc(facts, func(failed term) bool {
			return failed.clause.Kind == schema.Opaque && failed.negated && held.clause.Implies(failed.clause)
		}) {
			return Result{}
		}
	}
	for _, fact := range facts {
		if fact.clause.Kind == schema.InEnum && !fact.negated {
			return s.firstOf(fact.clause.Enum.Values, facts)
		}
	}
	switch s.valueType {
	case schema.Null:
		return s.firstOf([]schema.Value{nil}, facts)
	case schema.Boolean:
		return s.firstOf([]schema.Value{true, false}, facts)
	case schema.String:
		return s.buildString(facts)
	case schema.Array:
		return s.buildArray(facts)
	case schema.Object:
		return s.objectOf(facts).build()
	}
	return s.buildNumber(facts)
}

func (s *search) firstOf(values []schema.Value, facts []term) Result {
	for _, value := range values {
		if schema.TypeOf(value) == s.valueType && s.fits(value, facts) {
			return found(value)
		}
	}
	return Result{}
}

func (s *search) fits(value schema.Value, facts []term) bool {
	s.Budget.Spend(1)
	return !slices.ContainsFunc(facts, func(fact term) bool { return fact.holds(value, s.Budget) == schema.No })
}

// sizes returns the least and the greatest size that the facts allow.
func sizes(facts []term) (least, most int) {
	most = math.MaxInt
	for _, fact := range facts {
		switch c := fact.clause; {
		case c.Kind == schema.MinSize && fact.negated:
			most = min(most, c.Count-1)
		case c.Kind == schema.MinSize:
			least = max(least, c.Count)
		case c.Kind == schema.MaxSize && fact.negated:
			least = max(least, c.Count+1)
		case c.Kind == schema.MaxSize:
			most = min(most, c.Count)
		}
	}
	return least, most
}
