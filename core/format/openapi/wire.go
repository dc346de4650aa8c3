package openapi

import (
	"cmp"
	"slices"

	"umwelt/core/document"
	"umwelt/core/format/schema"
)

// layout says how a parameter's value is written, for values of the given
// types. Settings that give the same text have the same layout; plain text has "".
func (e *edition) layout(p parameter, types schema.Types) string {
	if p.mediaType != "" {
		return p.mediaType
	}
	style := cmp.Or(p.node.Get("style").Text(), "simple")
	if !p.node.Get("style").Exists() && (p.identity.in == "query" || p.identity.in == "cookie" || p.identity.in == "formData") {
		style = "form"
	}
	explode := p.node.Get("explode").IsTrue() || (style == "form" || style == "cookie") && !p.node.Get("explode").IsFalse()
	if e.swagger {
		separators := map[string]string{"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
		collection := p.node.Get("collectionFormat").Text()
		style, explode = cmp.Or(separators[collection], style), collection == "multi"
		for inner := p.node.Get("items"); inner.Get("type").Text() == "array"; inner = inner.Get("items") {
			style += " of " + cmp.Or(inner.Get("collectionFormat").Text(), "csv")
		}
	}
	switch {
	case types&(schema.Array|schema.Object) == 0 && style != "label" && style != "matrix":
		return ""
	case style == "matrix" && types&(schema.Array|schema.Object) == 0:
		return "matrix " + p.node.Get("name").Text()
	case style == "deepObject", types&(schema.Array|schema.Object) == 0, style == "simple" && types&schema.Object == 0, !explode:
		return style
	case style == "spaceDelimited" || style == "pipeDelimited":
		style = "form" // once exploded, there is nothing to delimit
	}
	return style + ", exploded"
}

// layoutKey returns the setting that changed.
func layoutKey(before, after document.Node) string {
	keys := []string{"style", "explode", "collectionFormat", "content"}
	return keys[max(slices.IndexFunc(keys, func(key string) bool { return !before.Get(key).Same(after.Get(key)) }), 0)]
}
