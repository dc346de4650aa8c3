package openapi

import (
	"cmp"
	"slices"

	"umwelt/core/document"
	"umwelt/core/format/schema"
	"umwelt/core/format/schema/compare"
	"umwelt/core/format/schema/regular"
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

// asText adjusts a root for values that travel as text, where a number is also a
// string and one value is also a list of one.
func (x *exchange) asText(root *compare.Root, was, is parameter) {
	const scalars = schema.String | schema.Number | schema.Boolean
	sent, accepted, receiver, p := &root.Old, &root.New, x.new, is
	if root.Flow == compare.Output {
		sent, accepted, receiver, p = &root.New, &root.Old, x.old, was
	}
	if !was.value.Exists() {
		root.Old = schema.Of(schema.OfType(schema.String))
	}
	if !is.value.Exists() {
		root.New = schema.Of(schema.OfType(schema.String))
	}
	types := [2]schema.Types{root.Old.Types(), root.New.Types()}
	from := (*sent).Types() &^ schema.Null
	if from == 0 || from&^scalars != 0 {
		return
	}
	original := (*accepted).Types()
	if items := schema.Find((*accepted).Flat(), schema.ItemsFrom); original&^schema.Null == schema.Array && items != nil && receiver.layout(p, schema.Array) != "deepObject" &&
		!slices.ContainsFunc((*accepted).Flat(), func(c *schema.Clause) bool { return c.Kind == schema.MinSize && c.Count > 1 || c.Kind == schema.Item }) {
		*accepted = items.Schema
	}
	if (*accepted).Types()&^schema.Null == schema.String && from&schema.String == 0 {
		*sent = spelled(*sent)
	} else if (*accepted).Types() == original {
		return
	}
	rule := compare.Widened(compare.Input)
	if root.Flow == compare.Output {
		rule = compare.Narrowed(compare.Output)
	}
	x.RecordChange(rule, "Schema", x.Name(cmp.Or(x.old.Follow(was.value), was.node)), "type", "changed its type from "+types[0].String()+" to "+types[1].String()+", and travels as text",
		cmp.Or(was.value.Get("type"), was.value, was.node), cmp.Or(is.value.Get("type"), is.value, is.node), x.affects)
}

// spelled returns a schema for the texts of the numbers or booleans that s accepts, or for a few more.
func spelled(s *schema.Schema) *schema.Schema {
	text := func(c *schema.Clause) *schema.Schema {
		c.Node = s.Resolved().Node.Get("type") // so that it is reported as the change of type that it is
		return schema.Of(schema.OfType(schema.String), c)
	}
	if enum := schema.Find(s.Flat(), schema.InEnum); enum != nil || s.Types()&schema.Number == 0 {
		values := []schema.Value{true, false}
		if enum != nil {
			values = enum.Enum.Values
		}
		var texts []schema.Value
		for _, value := range values {
			texts = append(texts, string(schema.AppendJSON(nil, value)))
		}
		return text(schema.Among(texts...))
	}
	expression := `^-?[0-9]+$`
	if s.Types()&^(schema.Integer|schema.Null) != 0 {
		expression = `^(-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?|true|false)$`
	}
	return text(&schema.Clause{Kind: schema.Matches, On: schema.String, Name: expression, Pattern: regular.Compile(expression)})
}
