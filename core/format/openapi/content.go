package openapi

import (
	"cmp"
	"mime"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
	"umwelt/core/format/schema/compare"
)

// media is one form that a body can take.
type media struct {
	mediaType string
	// place is where the type is named, and node its media type object, which Swagger lacks.
	place, node document.Node
	value       document.Node
	// fields holds Swagger's form parameters, which stand for a schema.
	fields []parameter
}

func (m media) carrier() compare.Carrier {
	switch {
	case strings.HasSuffix(m.mediaType, "xml"):
		return compare.XML
	case m.mediaType == "application/x-www-form-urlencoded":
		return compare.Text
	}
	return compare.JSON
}

func (m media) isMultipart() bool { return strings.HasPrefix(m.mediaType, "multipart/") }

// body is a request's body.
type body struct {
	// entry is where the operation has it, and node its definition.
	entry, node document.Node
	required    bool
	content     []media
}

// normalMediaType drops what does not change a type's meaning.
func normalMediaType(written string) string {
	if !strings.Contains(written, ";") {
		return strings.ToLower(strings.TrimSpace(written))
	}
	base, parameters, err := mime.ParseMediaType(written)
	if err != nil {
		return written
	}
	if charset, declared := parameters["charset"]; declared {
		if parameters["charset"] = strings.ToLower(charset); parameters["charset"] == "utf-8" {
			delete(parameters, "charset")
		}
	}
	return mime.FormatMediaType(base, parameters)
}

// covering returns the most specific of the forms that a media type falls under, or nil.
func covering(content []media, mediaType string) *media {
	base, _, _ := strings.Cut(mediaType, ";")
	group, subtype, _ := strings.Cut(base, "/")
	_, suffix, _ := strings.Cut(subtype, "+")
	for _, candidate := range []string{mediaType, base, group + "/*+" + cmp.Or(suffix, subtype), group + "/*", "*/*"} {
		if i := slices.IndexFunc(content, func(m media) bool { return m.mediaType == candidate }); i >= 0 {
			return &content[i]
		}
	}
	return nil
}

func (e *edition) content(holder document.Node) (all []media) {
	for mediaType, entry := range holder.Get("content").Members() {
		node := e.Follow(entry)
		all = append(all, media{mediaType: normalMediaType(mediaType), place: entry, node: node, value: node.Get("schema")})
	}
	return all
}

// swaggerContent offers one form under each type in consumes or produces.
func (e *edition) swaggerContent(o operation, key, fallback string, form media) (all []media) {
	list := cmp.Or(o.node.Get(key), e.Root.Get(key))
	all = make([]media, 0, max(list.Len(), 1))
	for place := range list.Items() {
		form.mediaType, form.place = normalMediaType(place.Text()), place
		all = append(all, form)
	}
	if len(all) == 0 {
		form.mediaType, form.place = fallback, cmp.Or(form.value, o.node)
		all = append(all, form)
	}
	return all
}

func (e *edition) body(o operation, parameters []parameter) body {
	if !e.swagger {
		entry := o.node.Get("requestBody")
		node := e.Follow(entry)
		return body{entry, node, isRequired(node), e.content(node)}
	}
	var form body
	var fields []parameter
	fallback := "application/x-www-form-urlencoded"
	for _, p := range parameters {
		switch p.identity.in {
		case "body":
			return body{p.entry, p.node, p.required, e.swaggerContent(o, "consumes", "application/json", media{value: p.node.Get("schema")})}
		case "formData":
			fields, form = append(fields, p), body{entry: cmp.Or(form.entry, p.entry), node: cmp.Or(form.node, p.node), required: form.required || p.required}
			if p.node.Get("type").Text() == "file" {
				fallback = "multipart/form-data"
			}
		}
	}
	if fields != nil {
		form.content = e.swaggerContent(o, "consumes", fallback, media{fields: fields})
	}
	return form
}

func (x *exchange) body(was, is body) {
	switch name := x.is.name; {
	case was.content == nil && is.content == nil:
	case is.content == nil:
		x.RecordRemoval(&contentRemoved, "RequestBody", name, was.entry, x.affects)
	case was.content == nil && is.required && x.request == compare.Input:
		x.Record(edit.Edit{
			Rule: &madeRequired, Kind: "RequestBody", ID: name, Action: edit.Added, New: is.entry, Affects: x.affects,
			Message: edit.Sentence("RequestBody", name, "was added, and is required"),
		})
	case was.content == nil:
		x.RecordAddition(&contentAdded, "RequestBody", name, is.entry, x.affects)
	default:
		if is.node != is.entry {
			name = x.Name(is.node)
		}
		// Swagger has no flag for a whole form; its required fields say it, and are compared as such.
		isForm := was.content[0].fields != nil || is.content[0].fields != nil
		if !isForm || x.old.swagger != x.new.swagger && !x.old.requiresField(was, x.request) && !x.new.requiresField(is, x.request) {
			x.requirement("RequestBody", name, was.required, is.required, was.node, is.node, x.request)
		}
		// Whoever receives a request cannot ask for one of its types.
		x.content(was.content, is.content, x.request, "in the request of "+x.is.name, [...]*change.Rule{&contentAdded, compare.Widened(compare.Output)}[x.request])
	}
}

func (e *edition) requiresField(b body, flow compare.Flow) bool {
	return schema.Find(e.schemaOf(b.content[0], flow).Flat(), schema.Required) != nil
}

// content compares the forms of a body. What the sender may use, the receiver must cover.
func (x *exchange) content(before, after []media, flow compare.Flow, context string, onAddition *change.Rule) {
	var previous [2]document.Node
	gone, added := edit.PairOff(before, after, func(m media) string { return m.mediaType }, func(was, is media) {
		// Swagger offers one schema under all its types.
		if values := [2]document.Node{was.value, is.value}; values != previous || !is.value.Exists() || is.carrier() != compare.JSON || is.isMultipart() || is.node.Len() > 1 || was.node.Len() > 1 {
			x.media(was, is, flow, context)
			if is.carrier() == compare.JSON {
				previous = values
			}
		}
	})
	replaced := map[string]bool{}
	replace := func(rule *change.Rule, was, is media) {
		replaced[was.mediaType], replaced[is.mediaType] = true, true
		x.RecordChange(rule, "MediaType", x.Name(was.place), "type", "is now "+is.mediaType, was.place, is.place, x.affects)
	}
	for _, is := range added {
		if wider := covering(before, is.mediaType); wider != nil {
			if x.media(*wider, is, flow, context); covering(after, wider.mediaType) == nil {
				replace(compare.Narrowed(flow), *wider, is)
			}
		}
	}
	for _, was := range gone {
		if wider := covering(after, was.mediaType); wider != nil {
			x.media(was, *wider, flow, context)
			replace(compare.Widened(flow), was, *wider)
		} else if !replaced[was.mediaType] {
			x.RecordRemoval(&contentRemoved, "MediaType", x.Name(was.place), was.place, x.affects)
		}
	}
	for _, is := range added {
		if !replaced[is.mediaType] {
			x.RecordAddition(onAddition, "MediaType", x.Name(is.place), is.place, x.affects)
		}
	}
}

func (x *exchange) media(was, is media, flow compare.Flow, context string) {
	root := compare.Root{
		Old: x.old.schemaOf(was, flow), New: x.new.schemaOf(is, flow), Flow: flow, Operations: x.affects, Context: context,
		Places: [2]document.Node{was.place, is.place}, Carrier: is.carrier(),
	}
	x.schemas.Add(root)
	if before, after := was.node.Get("itemSchema"), is.node.Get("itemSchema"); before.Exists() || after.Exists() {
		items := root
		items.Old, items.New, items.Context = x.old.readers[flow].Schema(before), x.new.readers[flow].Schema(after), "as an item "+context
		x.schemas.Add(items)
	}
	if root.Carrier == compare.Text || is.isMultipart() {
		x.encodings(was, is, root)
	}
}

func (e *edition) schemaOf(m media, flow compare.Flow) *schema.Schema {
	reader := e.readers[flow]
	if m.fields == nil {
		// Raw bytes are spelt as a binary string up to 3.0, and as no schema from 3.1 on.
		if value := e.Follow(m.value); (value.Get("format").Text() == "binary" || value.Get("type").Text() == "file") && len(reader.Schema(value).Flat()) == 1 {
			return reader.Schema(document.Node{})
		}
		return reader.Schema(m.value)
	}
	var properties []schema.Field
	for _, field := range m.fields {
		properties = append(properties, schema.Field{Name: field.name, Node: field.node, Required: field.required})
	}
	return reader.Form(properties)
}
