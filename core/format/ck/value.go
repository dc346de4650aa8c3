package ck

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/document"
)

// value returns a field as the text that is compared and reported. It applies
// the field's default, and is "" for an absent value or an empty list.
func (m *Model) value(f *field, n document.Node, rangeRetaining bool) string {
	switch {
	case f.key == "metaData":
		return metaDataText(n)
	case f.key == "writeAccess":
		return writeAccessText(n)
	case f.list:
		var items []string
		for item := range n.Items() {
			items = append(items, m.scalar(f, item, rangeRetaining))
		}
		return listText(items)
	}
	return m.scalar(f, n, rangeRetaining)
}

func (m *Model) scalar(f *field, n document.Node, rangeRetaining bool) string {
	switch {
	case n.Kind() <= document.Null && f.key == "derivable":
		return m.defaultDerivable()
	case n.Kind() <= document.Null:
		return f.fallback
	case f.holds == flagValue:
		return strconv.FormatBool(n.IsTrue())
	case f.holds == integerValue:
		number, _ := strconv.ParseInt(n.Text(), 10, 64) // it has been checked
		return strconv.FormatInt(number, 10)
	case f.holds == elementIDValue:
		return versioned(n.Text())
	case f.holds == refValue:
		return m.ref(n.Text()).spell(rangeRetaining)
	}
	return n.Text()
}

func (m *Model) defaultDerivable() string {
	if m.Language == 1 {
		return "Any"
	}
	return "Model"
}

// listText quotes only where a list would otherwise read like another one.
func listText(items []string) string {
	if len(items) == 0 {
		return ""
	}
	shown := make([]string, len(items))
	for i, item := range items {
		if shown[i] = item; item == "" || strings.ContainsAny(item, `,"`) {
			shown[i] = strconv.Quote(item)
		}
	}
	return "[" + strings.Join(shown, ", ") + "]"
}

// sortedSet returns the distinct items of a list whose order has no meaning.
func sortedSet(list document.Node) []string {
	var items []string
	for item := range list.Items() {
		items = append(items, item.Text())
	}
	slices.Sort(items)
	return slices.Compact(items)
}

func metaDataText(list document.Node) string {
	var entries []string
	for entry := range list.Items() {
		line := entry.Get("key").Text() + "=" + entry.Get("value").Text()
		if about := entry.Get("description").Text(); about != "" {
			line += " (" + about + ")"
		}
		entries = append(entries, line)
	}
	slices.Sort(entries)
	return strings.Join(entries, "; ")
}

func writeAccessText(block document.Node) string {
	var parts []string
	for _, key := range []string{"principals", "channels"} {
		if items := sortedSet(block.Get(key)); items != nil {
			parts = append(parts, key+" "+listText(items))
		}
	}
	return strings.Join(parts, ", ")
}

func effectiveOwnership(attribute document.Node) string {
	return cmp.Or(attribute.Get("ownership").Text(), impliedOwnership(attribute))
}

// impliedOwnership is the ownership of an attribute definition that states none.
func impliedOwnership(attribute document.Node) string {
	if attribute.Get("isRuntimeState").IsTrue() {
		return "RuntimeState"
	}
	return "SeedOwned"
}
