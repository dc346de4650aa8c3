package edit

import "slices"

// PairOff calls paired for the items that have the same identity, in their
// order, and returns the others. The zero identity matches nothing.
func PairOff[T any, K comparable](before, after []T, identity func(T) K, paired func(before, after T)) (oldRest, newRest []T) {
	var none K
	// Lists mostly keep their order, and then need no map.
	for len(before) > 0 && len(after) > 0 && identity(before[0]) != none && identity(before[0]) == identity(after[0]) {
		paired(before[0], after[0])
		before, after = before[1:], after[1:]
	}
	if len(before) == 0 || len(after) == 0 {
		return before, after
	}
	// first holds the earliest unpaired item of each identity, counted from 1, and next the one after an item.
	first, next := make(map[K]int, len(before)), make([]int, len(before))
	for i, item := range slices.Backward(before) {
		if id := identity(item); id != none {
			next[i], first[id] = first[id], i+1
		}
	}
	taken := make([]bool, len(before))
	for _, item := range after {
		id := identity(item)
		if i := first[id] - 1; i >= 0 {
			first[id], taken[i] = next[i], true
			paired(before[i], item)
		} else {
			newRest = append(newRest, item)
		}
	}
	for i, item := range before {
		if !taken[i] {
			oldRest = append(oldRest, item)
		}
	}
	return oldRest, newRest
}
