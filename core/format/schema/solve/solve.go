// Package solve finds a value that some schemas accept and others reject, or
// proves that there is none. One schema is within another exactly if no value is
// accepted by the first and rejected by the second.
//
// The search takes one type at a time. It builds a value from the clauses that
// must hold, and splits only on a choice that this value gets wrong. Empty is
// always a proof. A value that rests on an opaque clause is only a candidate.
package solve

import (
	"encoding/binary"
	"slices"

	"umwelt/core/format/schema"
)

// Status is how a search ended.
type Status uint8

// The outcomes, from no value to a value.
const (
	Empty Status = iota
	// Unknown means that there may be a value, but none was built.
	Unknown
	Found
)

// Result is the outcome of a search, with the value if one was found.
type Result struct {
	Status Status
	Value  schema.Value
}

func found(value schema.Value) Result { return Result{Found, value} }

var unknown = Result{Status: Unknown}

// IsTooLarge reports whether a value is past what a witness may be. Values share
// their parts, so one can double in size with each level at no cost until it is written out.
func IsTooLarge(value schema.Value) bool {
	const mostValues = 20_000
	return schema.Size(value, mostValues) == mostValues
}

// Solver remembers what it has worked out. It serves one goroutine.
type Solver struct {
	Budget *schema.Budget
	// identical is a shortcut: it may say that two schemas accept the same values.
	identical func(a, b *schema.Schema) bool
	goals     map[string]*memo
	// trail lists the goals without a value, in the order in which they ended.
	trail    []string
	mentions map[*schema.Schema]*mentions
	strings  map[string]Result
}

type memo struct {
	Result
	// A goal that is met again while it is open is assumed empty, since values are finite.
	open, assumed bool
}

// New returns a solver.
func New(budget *schema.Budget, identical func(a, b *schema.Schema) bool) *Solver {
	return &Solver{Budget: budget, identical: identical, goals: map[string]*memo{}, mentions: map[*schema.Schema]*mentions{}, strings: map[string]Result{}}
}

// Find looks for a value that meets all of accepting and fails rejecting, which
// may be nil. If lenient, it leaves out values that fail only because the newer
// contract declares an optional property of which the older one said nothing.
func (s *Solver) Find(accepting []*schema.Schema, rejecting *schema.Schema, lenient bool) Result {
	var terms []term
	for _, accepted := range accepting {
		terms = append(terms, term{schema: accepted})
	}
	if rejecting != nil {
		terms = append(terms, term{schema: rejecting, negated: true, lenient: lenient})
	}
	result := s.solve(terms)
	if s.Budget.Left < 0 {
		// With a new budget, these may yet be decided.
		s.forget(0, func(m *memo) bool { return m.Status == Unknown })
	}
	s.trail = s.trail[:0]
	return result
}

// term is a schema or a clause that a value must meet, or must fail.
type term struct {
	schema  *schema.Schema
	clause  *schema.Clause
	negated bool
	// lenient lets a new optional property pass. It is lost under "not" and "if",
	// where declaring a property is more than an addition.
	lenient bool
}

func meets(s *schema.Schema) term { return term{schema: s} }
func fails(s *schema.Schema) term { return term{schema: s, negated: true} }

// inner returns the same demand, made of a subschema.
func (t term) inner(s *schema.Schema) term {
	return term{schema: s, negated: t.negated, lenient: t.lenient}
}

func (t term) holds(value schema.Value, budget *schema.Budget) schema.Truth {
	var accepted schema.Truth
	if t.schema != nil {
		accepted = t.schema.Accepts(value, budget)
	} else {
		accepted = t.clause.Accepts(value, budget)
	}
	if t.negated {
		return accepted.Not()
	}
	return accepted
}

// solve finds a value for a goal: terms that are all schemas.
func (s *Solver) solve(goal []term) Result {
	if s.plainlyEmpty(goal) {
		return Result{}
	}
	key := keyOf(goal)
	if known := s.goals[key]; known != nil {
		known.assumed = known.open
		return known.Result
	}
	m, since := &memo{open: true}, len(s.trail)
	s.goals[key] = m
	result := s.eachType(goal)
	if IsTooLarge(result.Value) {
		result = unknown
	}
	if m.assumed && result.Status != Empty {
		s.forget(since, func(*memo) bool { return true })
	}
	if *m = (memo{Result: result}); result.Status != Found {
		s.trail = append(s.trail, key)
	}
	return result
}

func (s *Solver) forget(since int, stale func(*memo) bool) {
	for _, key := range s.trail[since:] {
		if m := s.goals[key]; m != nil && stale(m) {
			delete(s.goals, key)
		}
	}
	s.trail = s.trail[:since]
}

func (s *Solver) plainlyEmpty(goal []term) bool {
	for _, rejected := range goal {
		if rejected.negated && slices.ContainsFunc(goal, func(accepted term) bool {
			return !accepted.negated && s.identical(accepted.schema, rejected.schema)
		}) {
			return true
		}
	}
	return false
}

func keyOf(goal []term) string {
	ids := make([]uint64, 0, 8)
	for _, t := range goal {
		id := t.schema.Resolved().ID << 2
		if t.negated {
			id |= 1
		}
		if t.lenient {
			id |= 2
		}
		ids = append(ids, id)
	}
	slices.Sort(ids)
	key := make([]byte, 0, 64)
	for _, id := range slices.Compact(ids) {
		key = binary.AppendUvarint(key, id)
	}
	return string(key)
}

func (s *Solver) eachType(goal []term) Result {
	types := schema.AnyType
	for _, t := range goal {
		if !t.negated {
			types &= t.schema.Types()
		}
	}
	var best Result
	for valueType := schema.Types(1); valueType <= types; valueType <<= 1 {
		if types&valueType != 0 && best.improve((&search{s, goal, valueType}).explore(nil, nil, goal)) {
			break
		}
	}
	return best
}

// improve keeps the better of two results, and reports whether it has a value.
func (r *Result) improve(other Result) bool {
	if other.Status > r.Status {
		*r = other
	}
	return r.Status == Found
}
