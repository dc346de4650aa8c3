package solve

import (
	"slices"

	"umwelt/core/format/schema"
)

// array holds the facts about an array.
type array struct {
	*search
	facts []term
	// placed holds the terms that demands have put on single items.
	placed map[int][]term
	// prefix is the index from which all items are alike.
	prefix      int
	least, most int
	// limits each allow fewer than Count items to meet their schema.
	limits           []*schema.Clause
	unique, repeated bool
}

// demand needs some item, from an index on, to meet a term.
type demand struct {
	term
	from int
	// another makes it an item after the one that the previous demand took.
	another bool
}

func (s *search) buildArray(facts []term) Result {
	const mostContained = 64
	a := &array{search: s, facts: facts, placed: map[int][]term{}}
	a.least, a.most = sizes(facts)
	var demands []demand
	for _, fact := range facts {
		switch c := fact.clause; {
		case c.Kind == schema.Item:
			if a.prefix = max(a.prefix, c.Count+1); fact.negated {
				a.least = max(a.least, c.Count+1)
			}
		case c.Kind == schema.ItemsFrom:
			if a.prefix = max(a.prefix, c.Count); fact.negated {
				demands = append(demands, demand{term: fact.inner(c.Schema), from: c.Count})
			}
		case c.Kind == schema.Unique:
			a.unique, a.repeated = a.unique || !fact.negated, a.repeated || fact.negated
		case c.Kind == schema.Contains && fact.negated:
			a.limits = append(a.limits, c)
		case c.Kind == schema.Contains:
			a.least = max(a.least, c.Count)
			for i := range min(c.Count, mostContained) {
				demands = append(demands, demand{term: meets(c.Schema), another: i > 0})
			}
		}
	}
	if a.least > a.most || a.unique && a.repeated {
		return Result{}
	}
	result := a.place(demands, 0, 0)
	// Filling takes short cuts where limits and repeats meet.
	if result.Status == Found && (a.limits != nil || a.repeated || len(demands) >= mostContained) && !s.fits(result.Value, facts) {
		return unknown
	}
	return result
}

func (a *array) termsAt(index int) []term {
	terms := slices.Clone(a.placed[index])
	a.Budget.Spend(len(a.facts) / 8)
	for _, fact := range a.facts {
		switch c := fact.clause; {
		case c.Kind == schema.Item && c.Count == index, c.Kind == schema.ItemsFrom && c.Count <= index && !fact.negated:
			terms = append(terms, fact.inner(c.Schema))
		case c.Kind == schema.Contains && fact.negated && c.Count == 1:
			terms = append(terms, fails(c.Schema))
		}
	}
	return terms
}

// place gives each demand an item, in every way until one works. Length is the
// number of items that earlier demands need, and previous is past the last one taken.
func (a *array) place(demands []demand, length, previous int) Result {
	if len(demands) == 0 {
		return a.finish(length)
	}
	d := demands[0]
	if d.another {
		d.from = previous
	}
	var best Result
	for index := d.from; index <= max(a.prefix, length) && index < a.most; index++ {
		if !a.Budget.Spend(1) {
			return unknown
		}
		before := a.placed[index]
		a.placed[index] = append(slices.Clip(before), d.term)
		done := a.solve(a.termsAt(index)).Status != Empty && best.improve(a.place(demands[1:], max(length, index+1), index+1))
		if a.placed[index] = before; done {
			break
		}
	}
	return best
}

// finish picks the two equal items, if the array needs them.
func (a *array) finish(length int) Result {
	if !a.repeated {
		return a.fill(max(length, a.least), -1, -1)
	}
	var best Result
	for second := 1; second < min(max(a.prefix, length)+2, a.most); second++ {
		for first := range second {
			if !a.Budget.Spend(1) {
				return unknown
			}
			if best.improve(a.fill(max(length, a.least, second+1), first, second)) {
				return best
			}
		}
	}
	return best
}

// fill builds the items; the one at second repeats the one at first.
func (a *array) fill(length, first, second int) Result {
	items := []schema.Value{}
	status := Found
	counts, forced := make([]int, len(a.limits)), make([]int, len(a.limits))
	for index := range length {
		if index > largestContainer || !a.Budget.Spend(1) {
			return unknown
		}
		if index == second {
			items = append(items, items[first])
			continue
		}
		terms := a.termsAt(index)
		if index == first {
			terms = append(terms, a.termsAt(second)...)
		}
		if a.solve(terms).Status == Empty {
			return Result{}
		}
		terms, exceeded := a.limit(terms, counts, forced)
		if exceeded != nil {
			return *exceeded
		}
		if a.unique && status == Found {
			terms = append(terms, fails(schema.Of(schema.Among(items...))))
		}
		item := a.solve(terms)
		if item.Status == Empty {
			// Running out of distinct values is a proof only if all items are alike.
			if a.prefix == 0 && a.limits == nil && len(a.placed) == 0 {
				return Result{}
			}
			return unknown
		}
		items, status = append(items, item.Value), min(status, item.Status)
	}
	return Result{status, items}
}

// limit keeps an item out of each limited schema where it can. Counts tallies
// where it could not, and forced where no other choice could have either.
func (a *array) limit(own []term, counts, forced []int) (terms []term, exceeded *Result) {
	terms = own
	for i, c := range a.limits {
		if outside := append(slices.Clip(terms), fails(c.Schema)); a.solve(outside).Status != Empty {
			terms = outside
			continue
		}
		if counts[i]++; a.solve(append(slices.Clip(own), fails(c.Schema))).Status == Empty {
			forced[i]++
		}
		if forced[i] >= c.Count {
			return nil, &Result{}
		}
		if counts[i] >= c.Count {
			exceeded = &unknown
		}
	}
	return terms, exceeded
}
