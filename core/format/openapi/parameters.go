package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
	"umwelt/core/format/schema/compare"
)

// parameter is a value outside the body: in the path, the query, a header or a cookie.
type parameter struct {
	// identity says where it travels.
	identity whereabouts
	name     string
	// node is its definition, and entry the place in the list that names it.
	node, entry document.Node
	required    bool
	// requiredInGroup is set for a member that must come along with any other of its optional object.
	requiredInGroup bool
	// value is where its schema is written.
	value document.Node
	// mediaType is set if its value is a document of that type.
	mediaType string
}

// whereabouts has a header's name in lower case, and a path parameter's position for its name.
type whereabouts struct{ in, name string }

func (p parameter) label() string { return p.identity.in + " " + p.name }

// declared returns an operation's parameters, with those of its path item that it
// does not replace. The next call reuses the list.
func (e *edition) declared(o operation) []parameter {
	_, placeholders := template(o.path)
	own, shared := e.Follow(o.node.Get("parameters")), e.Follow(o.shared("parameters"))
	all, taken := e.scratch[:0], make(map[whereabouts]bool, 8)
	add := func(p parameter) {
		if !taken[p.identity] {
			all, taken[p.identity] = append(all, p), true
		}
	}
	for _, list := range []document.Node{own, shared} {
		if list.Kind() > document.Null && list.Kind() != document.Array {
			e.Reject(list, "a list")
		}
		for entry := range list.Items() {
			p := e.parameter(entry)
			if p.identity.in == "path" {
				position := slices.Index(placeholders, p.name)
				if p.identity.name, p.required = strconv.Itoa(position), true; position < 0 {
					continue
				}
			}
			add(p)
		}
	}
	// A placeholder takes any text, declared or not.
	for position, name := range placeholders {
		add(parameter{identity: whereabouts{"path", strconv.Itoa(position)}, name: name, node: o.node, entry: o.node, required: true})
	}
	e.scratch = all
	return all
}

func (e *edition) parameter(entry document.Node) parameter {
	node := e.Follow(entry)
	return e.parameterAt(entry, node, node.Get("in").Text(), node.Get("name").Text())
}

func (e *edition) parameterAt(entry, node document.Node, in, name string) parameter {
	p := parameter{identity: whereabouts{in, name}, name: name, node: node, entry: entry, required: isRequired(node), value: node.Get("schema")}
	switch in {
	case "header":
		p.identity.name = strings.ToLower(name)
	case "body", "querystring":
		p.identity.name = ""
	}
	for mediaType, content := range node.Get("content").Members() {
		p.mediaType, p.value = normalMediaType(mediaType), e.Follow(content).Get("schema")
	}
	if e.swagger && !p.value.Exists() {
		p.value = node
	}
	return p
}

// isRequired forgives quotes around true.
func isRequired(n document.Node) bool { return strings.EqualFold(n.Get("required").Text(), "true") }

// belongsToBody is also true of the headers that OpenAPI 3 leaves to the media types.
func (x *exchange) belongsToBody(p parameter) bool {
	in, name := p.identity.in, p.identity.name
	return in == "body" || in == "formData" || in == "header" && (name == "accept" || name == "content-type") && (!x.old.swagger || !x.new.swagger)
}

func (x *exchange) parameters(before, after []parameter, flow compare.Flow) {
	identity := func(p parameter) whereabouts { return p.identity }
	paired := func(was, is parameter) { x.parameter(was, is, flow) }
	before, after = x.regroup(before, after)
	before, after = edit.PairOff(before, after, identity, paired)
	for _, was := range before {
		x.RecordRemoval(&parameterRemoved, kindOf(was), x.nameIn(was), was.entry, x.affects)
	}
	for _, is := range after {
		if !is.required && !is.requiredInGroup || flow == compare.Output {
			x.RecordAddition(&parameterAdded, kindOf(is), x.nameIn(is), is.entry, x.affects)
			continue
		}
		x.Record(edit.Edit{
			Rule: &madeRequired, Kind: kindOf(is), ID: x.nameIn(is), Action: edit.Added, New: is.entry, Affects: x.affects,
			Message: edit.Sentence(kindOf(is), x.nameIn(is), "was added, and is required"),
		})
	}
}

func kindOf(p parameter) string {
	if p.identity.in == "header" && !p.node.Get("in").Exists() {
		return "Header"
	}
	return "Parameter"
}

// nameIn names a parameter after the list that it stands in, even if its definition is shared.
func (x *exchange) nameIn(p parameter) string {
	if list := p.entry.Parent(); list.Kind() == document.Array {
		return x.Name(list) + " " + p.label()
	}
	return x.Name(p.entry)
}

func (x *exchange) parameter(was, is parameter, flow compare.Flow) {
	if was.required == is.required && was.requiredInGroup == is.requiredInGroup && was.value.Exists() == is.value.Exists() && (was.identity.in != "path" || was.name == is.name) && x.Identical(was.node, is.node) {
		return
	}
	kind, name := kindOf(is), x.Name(is.node)
	if is.node == x.is.node {
		name += " " + is.label()
	}
	if is.identity.in == "path" && was.name != is.name && strings.Contains(x.is.path, "{"+was.name+"}") && strings.Contains(x.was.path, "{"+is.name+"}") {
		x.RecordChange(&parameterRemoved, kind, name, "position", "has taken the place of '"+was.name+"' in the path", was.node, is.node, x.affects)
	}
	at := func(key string) (before, after document.Node) {
		return cmp.Or(was.node.Get(key), was.node), cmp.Or(is.node.Get(key), is.node)
	}
	x.requirement(kind, name, was.required, is.required, was.node, is.node, flow)
	x.requirement(kind, name, was.required || was.requiredInGroup, is.required || is.requiredInGroup, was.node, is.node, flow)
	if was.value != was.node || is.value != is.node {
		x.schemas.Deprecation(kind, name, was.node, is.node, x.affects)
	}
	if is.identity.in == "query" {
		x.leniencies(kind, name, was.node, is.node, flow)
	}
	root := compare.Root{
		Old: x.old.valueOf(was, flow), New: x.new.valueOf(is, flow), Flow: flow, Operations: x.affects,
		Context: "in the " + is.label() + " of " + x.is.name, Places: [2]document.Node{was.node, is.node},
	}
	shared := root.Old.Types() & root.New.Types()
	if from, to := x.old.layout(was, shared), x.new.layout(is, shared); from != to {
		before, after := at(layoutKey(was.node, is.node))
		x.RecordChange(&layoutChanged, kind, name, "style", "is now sent as "+cmp.Or(to, "a bare value")+" instead of "+cmp.Or(from, "a bare value"), before, after, x.affects)
	}
	if was.mediaType == "" && is.mediaType == "" {
		root.Carrier = compare.Text
	}
	x.schemas.Add(root)
}

// valueOf takes a parameter without a schema for any text.
func (e *edition) valueOf(p parameter, flow compare.Flow) *schema.Schema {
	if !p.value.Exists() && p.mediaType == "" {
		return schema.Of(schema.OfType(schema.String))
	}
	return e.readers[flow].Schema(p.value)
}

// leniencies compares the flags that let more text through in a query or a form.
func (x *exchange) leniencies(kind, name string, was, is document.Node, flow compare.Flow) {
	for _, key := range []string{"allowEmptyValue", "allowReserved"} {
		if before, after := was.Get(key), is.Get(key); before.IsTrue() != after.IsTrue() {
			rule := compare.Narrowed(flow)
			if after.IsTrue() {
				rule = compare.Widened(flow)
			}
			x.RecordChange(rule, kind, name, key, "changed its "+key+" to "+strconv.FormatBool(after.IsTrue()), cmp.Or(before, was), cmp.Or(after, is), x.affects)
		}
	}
}

// requirement records that something became required or optional.
func (x *exchange) requirement(kind, name string, was, is bool, before, after document.Node, flow compare.Flow) {
	if was == is {
		return
	}
	rule := &requirementEased
	if is && flow == compare.Input {
		rule = &madeRequired
	} else if !is && flow == compare.Output {
		rule = &madeOptional
	}
	x.RecordChange(rule, kind, name, "required", edit.NowOrNoLonger(is, "required"), cmp.Or(before.Get("required"), before), cmp.Or(after.Get("required"), after), x.affects)
}
