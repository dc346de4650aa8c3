package compare

import "slices"

// reach holds the operations that lead to a pair.
type reach struct {
	operations []int32
	// rank and done are for finding the rings of pairs, which all have the same operations.
	rank int
	done bool
}

// reacher works out operations with Tarjan's algorithm, so that each edge is followed once.
type reacher struct {
	// limit is the most operations that anything will list.
	limit   int
	visited int
	stack   []*pair
}

func (r *reacher) through(e *edge) []int32 {
	if e.root != nil {
		return e.root.Operations
	}
	return r.operations(e.from)
}

func (r *reacher) operations(p *pair) []int32 {
	if p.reach.rank == 0 {
		r.visit(p)
	}
	return p.reach.operations
}

// visit returns the lowest rank that the pair leads back to.
func (r *reacher) visit(p *pair) (lowest int) {
	r.visited++
	p.reach.rank, lowest = r.visited, r.visited
	start := len(r.stack)
	r.stack = append(r.stack, p)
	for _, e := range p.parents {
		switch parent := e.from; {
		case e.root != nil || parent.reach.done:
		case parent.reach.rank == 0:
			lowest = min(lowest, r.visit(parent))
		default:
			lowest = min(lowest, parent.reach.rank)
		}
	}
	if lowest < p.reach.rank {
		return lowest
	}
	ring := r.stack[start:]
	var sets [][]int32
	for _, member := range ring {
		for _, e := range member.parents {
			if e.root != nil || e.from.reach.done {
				sets = append(sets, r.through(e))
			}
		}
	}
	operations := r.union(sets)
	for _, member := range ring {
		member.reach.operations, member.reach.done = operations, true
	}
	r.stack = r.stack[:start]
	return lowest
}

// union merges sorted sets, and shares the result where they are all one set.
func (r *reacher) union(sets [][]int32) []int32 {
	seen := map[*int32]bool{}
	sets = slices.DeleteFunc(sets, func(set []int32) bool {
		repeated := len(set) == 0 || seen[&set[0]]
		if !repeated {
			seen[&set[0]] = true
		}
		return repeated
	})
	if len(sets) == 1 {
		return sets[0]
	}
	all := slices.Concat(sets...)
	slices.Sort(all)
	all = slices.Compact(all)
	return slices.Clone(all[:min(len(all), r.limit)])
}
