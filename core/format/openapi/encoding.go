package openapi

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/edit"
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
	if x.old.swagger == x.new.swagger && was.fields == nil && !is.isMultipart() && x.Identical(was.node.Get("encoding"), is.node.Get("encoding")) {
		return
	}
	oldFields := map[string]*schema.Schema{}
	for _, c := range root.Old.Flat() {
		if c.Kind == schema.Property {
			oldFields[c.Name] = c.Schema
		}
	}
	for _, c := range root.New.Flat() {
		if c.Kind != schema.Property || oldFields[c.Name] == nil {
			continue
		}
		before, after := was.field(c.Name), is.field(c.Name)
		name, shared := x.Name(is.place)+" "+c.Name, oldFields[c.Name].Types()&c.Schema.Types()
		oldPlace, newPlace := cmp.Or(before.node, was.place), cmp.Or(after.node, is.place)
		if from, to := x.old.layout(before, shared), x.new.layout(after, shared); from != to {
			x.RecordChange(&layoutChanged, "Field", name, "style", "is now sent as "+to+" instead of "+from, oldPlace, newPlace, x.affects)
		}
		if x.old.swagger == x.new.swagger && before.node.Exists() && after.node.Exists() {
			x.leniencies("Field", name, before.node, after.node, root.Flow)
		}
		switch types := [2]string{partType(before, oldFields[c.Name]), partType(after, c.Schema)}; {
		case before.node.Get("contentType").Exists() || after.node.Get("contentType").Exists():
			x.partTypes(name, types, [2]document.Node{oldPlace, newPlace}, root.Flow)
		case is.isMultipart() && types[0] != types[1] && oldFields[c.Name].Types() == c.Schema.Types():
			x.RecordChange(&layoutChanged, "Field", name, "file", edit.NowOrNoLonger(types[1] != "text/plain", "a file"), oldFields[c.Name].Node, c.Node, x.affects)
		}
		x.parameters(x.old.headers(before.node), x.new.headers(after.node), root.Flow)
	}
}

func (m media) field(name string) parameter {
	if i := slices.IndexFunc(m.fields, func(p parameter) bool { return p.name == name }); i >= 0 {
		return m.fields[i]
	}
	return parameter{identity: whereabouts{in: "formData"}, node: m.node.Get("encoding").Get(name)}
}

// partType returns the media types that one part of a form may have. A file may have any.
func partType(field parameter, value *schema.Schema) string {
	if declared := field.node.Get("contentType").Text(); declared != "" {
		return declared
	}
	if items := schema.Find(value.Flat(), schema.ItemsFrom); items != nil {
		value = items.Schema
	}
	written := value.Resolved().Node
	switch types := value.Types() &^ schema.Null; {
	case types == schema.Object:
		return "application/json"
	case types&(schema.Object|schema.Array) != 0, written.Get("format").Text() == "binary", written.Get("type").Text() == "file", written.Get("contentMediaType").Exists():
		return "*/*"
	}
	return "text/plain"
}

// partTypes compares two lists of media types.
func (x *exchange) partTypes(name string, lists [2]string, places [2]document.Node, flow compare.Flow) {
	listed := func(list string) (all []media) {
		for mediaType := range strings.SplitSeq(strings.ReplaceAll(list, "application/octet-stream", "*/*"), ",") {
			all = append(all, media{mediaType: normalMediaType(mediaType)})
		}
		return all
	}
	for i, rule := range []*change.Rule{compare.Narrowed(flow), compare.Widened(flow)} {
		if slices.ContainsFunc(listed(lists[i]), func(m media) bool { return covering(listed(lists[1-i]), m.mediaType) == nil }) {
			x.RecordChange(rule, "Field", name, "contentType", "changed its media type from "+lists[0]+" to "+lists[1], places[0], places[1], x.affects)
		}
	}
}
