package ck

import (
	"slices"
	"strings"

	"umwelt/core/document"
)

// index is a type's index, which has no name but its definition.
type index struct {
	indexType string
	// on is the rest of the definition: the fields and the language.
	on   string
	node document.Node
}

func (x index) definition() string { return x.indexType + " on " + x.on }

func isUnique(indexType string) bool { return strings.HasPrefix(indexType, "Unique") }

// indexes compares the two sets of definitions. In language 2, case does not
// count, and an index that alone covers its fields on both sides is one index.
func (d *diff) indexes(p *pair) {
	oldList, newList := p.old.Get("indexes"), p.new.Get("indexes")
	if oldList.Same(newList) {
		return
	}
	before, after := readIndexes(oldList), readIndexes(newList)
	name := index.definition
	if d.old.Language == 2 && d.new.Language == 2 {
		oldCounts, newCounts := countByFields(before), countByFields(after)
		name = func(x index) string {
			on := strings.ToLower(x.on)
			if oldCounts[on] == 1 && newCounts[on] == 1 {
				return on
			}
			return x.indexType + " on " + on
		}
	}
	unmatched := map[string]index{}
	for _, x := range before {
		unmatched[name(x)] = x
	}
	for _, x := range after {
		previous, found := unmatched[name(x)]
		delete(unmatched, name(x))
		subject := &pair{shape: indexShape, name: "index", old: previous.node, new: x.node, owner: p}
		if !found {
			d.state(fact{pair: subject, action: added, detail: x.definition()})
		} else if previous.indexType != x.indexType {
			d.state(fact{
				pair: subject, action: modified, property: "indexType", from: previous.indexType, to: x.indexType,
				detail: previous.definition() + " -> " + x.definition(),
			})
		}
	}
	for _, x := range before {
		if _, left := unmatched[name(x)]; left {
			d.state(fact{pair: &pair{shape: indexShape, name: "index", old: x.node, owner: p}, action: removed, detail: x.definition()})
		}
	}
}

func countByFields(indexes []index) map[string]int {
	counts := map[string]int{}
	for _, x := range indexes {
		counts[strings.ToLower(x.on)]++
	}
	return counts
}

// readIndexes returns the distinct indexes, sorted by definition.
func readIndexes(list document.Node) []index {
	var all []index
	for item := range list.Items() {
		var fields []string
		for entry := range item.Get("fields").Items() {
			var paths []string
			for attributePath := range entry.Get("attributePaths").Items() {
				paths = append(paths, attributePath.Text())
			}
			written := strings.Join(paths, "+")
			if weight := entry.Get("weight").Text(); weight != "" {
				written += "(weight " + weight + ")"
			}
			fields = append(fields, written)
		}
		on := strings.Join(fields, "; ")
		if language := item.Get("language").Text(); language != "" {
			on += ", language " + language
		}
		all = append(all, index{item.Get("indexType").Text(), on, item})
	}
	slices.SortStableFunc(all, func(a, b index) int { return strings.Compare(a.definition(), b.definition()) })
	return slices.CompactFunc(all, func(a, b index) bool { return a.definition() == b.definition() })
}
