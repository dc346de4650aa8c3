package openapi

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/schema"
	"umwelt/core/format/schema/compare"
)

// encodings compares how each field of a form is written.
func (x *exchange) encodings(was, is media, root compare.Root) {
	for _, key := range []string{"itemEncoding", "prefixEncoding"} {
		if before, after := was.node.Get(key), is.node.Get(key); !x.Identical(before, after) {
			x.RecordChange(&layoutChanged, "MediaType", x.Name(is.place), key, "changed its "+key, cmp.Or(before, was.place), cmp.Or(after, is.place), x.affects)
		}
	}
	if x.old.swagger == x.new.swagger && was.fields == nil && x.Identical(was.node.Get("encoding"), is.node.Get("encoding")) {
		return
	}
	oldTypes := map[string]schema.Types{}
	for _, c := range root.Old.Flat() {
		if c.Kind == schema.Property {
			oldTypes[c.Name] = c.Schema.Types()
		}
	}
	for _, c := range root.New.Flat() {
		if c.Kind != schema.Property || oldTypes[c.Name] == 0 {
			continue
		}
		before, after := was.field(c.Name), is.field(c.Name)
		name, shared := x.Name(is.place)+" "+c.Name, oldTypes[c.Name]&c.Schema.Types()
		oldPlace, newPlace := cmp.Or(before.node, was.place), cmp.Or(after.node, is.place)
		if from, to := x.old.layout(before, shared), x.new.layout(after, shared); from != to {
			x.RecordChange(&layoutChanged, "Field", name, "style", "is now sent as "+to+" instead of "+from, oldPlace, newPlace, x.affects)
		}
		x.partTypes(name, before.node.Get("contentType"), after.node.Get("contentType"), [2]document.Node{oldPlace, newPlace}, root.Flow)
		x.parameters(x.old.headers(before.node), x.new.headers(after.node), root.Flow)
	}
}

func (m media) field(name string) parameter {
	if i := slices.IndexFunc(m.fields, func(p parameter) bool { return p.name == name }); i >= 0 {
		return m.fields[i]
	}
	return parameter{identity: whereabouts{in: "formData"}, node: m.node.Get("encoding").Get(name)}
}

// partTypes compares the lists of media types that one part of a form may have. No list allows any.
func (x *exchange) partTypes(name string, before, after document.Node, places [2]document.Node, flow compare.Flow) {
	listed := func(list document.Node) (all []media) {
		for mediaType := range strings.SplitSeq(cmp.Or(list.Text(), "*/*"), ",") {
			all = append(all, media{mediaType: normalMediaType(mediaType)})
		}
		return all
	}
	exceeds := func(a, b document.Node) bool {
		return slices.ContainsFunc(listed(a), func(m media) bool { return covering(listed(b), m.mediaType) == nil })
	}
	record := func(rule *change.Rule) {
		x.RecordChange(rule, "Field", name, "contentType", "changed its contentType from "+cmp.Or(before.Text(), "any")+" to "+cmp.Or(after.Text(), "any"),
			cmp.Or(before, places[0]), cmp.Or(after, places[1]), x.affects)
	}
	if exceeds(before, after) {
		record(compare.Narrowed(flow))
	}
	if exceeds(after, before) {
		record(compare.Widened(flow))
	}
}
