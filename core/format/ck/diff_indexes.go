package ck

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/document"
)

// index is a type's index, which has no name but its definition.
type index struct {
	indexType string
	// on is the rest of the definition: the fields and the language.
	on string
	// fields is on as it is compared.
	fields string
	node   document.Node
}

func (x index) definition() string { return x.indexType + " on " + x.on }

func isUnique(indexType string) bool { return strings.HasPrefix(indexType, "Unique") }

// indexes compares the two sets of definitions. In language 2 case does not count,
// and where one index goes and one comes on the same fields, they are one index.
func (d *diff) indexes(p *pair) {
	oldList, newList := p.old.Get("indexes"), p.new.Get("indexes")
	if oldList.Same(newList) {
		return
	}
	byPaths := d.old.Language == 2 && d.new.Language == 2
	before, after := readIndexes(oldList, byPaths), readIndexes(newList, byPaths)
	gone, come := without(before, after), without(after, before)
	goneFrom, comeTo := byFields(gone), byFields(come)
	replaced := func(x index) bool { return byPaths && len(goneFrom[x.fields]) == 1 && len(comeTo[x.fields]) == 1 }
	subject := func(oldIndex, newIndex document.Node) *pair {
		return &pair{shape: indexShape, name: "index", old: oldIndex, new: newIndex, owner: p}
	}
	for _, x := range come {
		if !replaced(x) {
			d.state(fact{pair: subject(document.Node{}, x.node), action: added, detail: x.definition()})
			continue
		}
		previous := goneFrom[x.fields][0]
		d.state(fact{
			pair: subject(previous.node, x.node), action: modified, property: "indexType", from: previous.indexType, to: x.indexType,
			detail: previous.definition() + " -> " + x.definition(),
		})
	}
	for _, x := range gone {
		if !replaced(x) {
			d.state(fact{pair: subject(x.node, document.Node{}), action: removed, detail: x.definition()})
		}
	}
}

func compareIndexes(a, b index) int {
	return cmp.Or(strings.Compare(a.indexType, b.indexType), strings.Compare(a.fields, b.fields))
}

// without returns the indexes that are not among the sorted others.
func without(indexes, others []index) []index {
	return slices.DeleteFunc(slices.Clone(indexes), func(x index) bool {
		_, found := slices.BinarySearchFunc(others, x, compareIndexes)
		return found
	})
}

func byFields(indexes []index) map[string][]index {
	groups := map[string][]index{}
	for _, x := range indexes {
		groups[x.fields] = append(groups[x.fields], x)
	}
	return groups
}

// readIndexes returns the distinct indexes, sorted by definition.
func readIndexes(list document.Node, ignoreCase bool) []index {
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
		x := index{item.Get("indexType").Text(), on, on, item}
		if ignoreCase {
			x.fields = strings.ToLower(on)
		}
		all = append(all, x)
	}
	slices.SortStableFunc(all, compareIndexes)
	return slices.CompactFunc(all, func(a, b index) bool { return compareIndexes(a, b) == 0 })
}
