package resolve

import (
	"fmt"
	"slices"
	"strings"
)

// InOrder puts each item behind those that it needs, and otherwise keeps the
// order. What is needed comes along, listed or not. Each cycle is given in the
// direction of need, and no two share an item.
func InOrder[T comparable](items []T, needs func(T) []T) (ordered []T, cycles [][]T) {
	const done = -1
	var path []T
	positions := make(map[T]int, len(items))
	// inCycle is the last position on the path that belongs to a cycle which has been noted.
	inCycle := -1
	var visit func(T)
	visit = func(item T) {
		if start, seen := positions[item]; seen {
			if start > inCycle {
				cycles, inCycle = append(cycles, slices.Clone(path[start:])), len(path)-1
			}
			return
		}
		positions[item], path = len(path), append(path, item)
		for _, needed := range needs(item) {
			visit(needed)
		}
		positions[item], path = done, path[:len(path)-1]
		ordered, inCycle = append(ordered, item), min(inCycle, len(path)-1)
	}
	for _, item := range items {
		visit(item)
	}
	return ordered, cycles
}

// Circle words a cycle: "A → B → A".
func Circle[T any](cycle []T) string {
	words := make([]string, len(cycle)+1)
	for i := range words {
		words[i] = fmt.Sprint(cycle[i%len(cycle)])
	}
	return strings.Join(words, " → ")
}
