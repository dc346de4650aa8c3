package schema

import (
	"slices"
	"strings"

	"umwelt/core/document"
	"umwelt/core/format/bundle"
	"umwelt/core/format/schema/regular"
)

// Reader reads the schemas of one bundle, as one side of a conversation sees them.
type Reader struct {
	bundle *bundle.Bundle
	// hiddenBy is the keyword that takes a property off this side, or "".
	hiddenBy string
	newer    bool

	shared   map[scoped]*Schema
	scopes   map[scope]*scope
	patterns map[string]*regular.Pattern
	// nesting counts the schemas whose reading waits for that of another.
	nesting int
}

type scoped struct {
	node  document.Node
	scope *scope
}

// scope lists the dynamic anchors that are in force. For each name, the outermost one stays.
type scope struct {
	outer  *scope
	anchor document.Node
}

// NewReader returns a reader. HiddenBy is "readOnly" for requests, "writeOnly" for responses, and else "".
func NewReader(b *bundle.Bundle, hiddenBy string, newer bool) *Reader {
	return &Reader{b, hiddenBy, newer, map[scoped]*Schema{}, map[scope]*scope{}, map[string]*regular.Pattern{}, 0}
}

// Schema returns the schema written at n. An absent one accepts every value.
func (r *Reader) Schema(n document.Node) *Schema { return r.target(n, nil) }

// Field is a property that is declared outside any schema, as a Swagger form's are.
type Field struct {
	Name string
	// Node is the property's schema.
	Node     document.Node
	Required bool
}

// Form returns the schema of objects with the given properties.
func (r *Reader) Form(fields []Field) *Schema {
	clauses := []*Clause{OfType(Object)}
	for _, f := range fields {
		clauses = append(clauses, &Clause{Kind: Property, On: Object, Name: f.Name, Node: f.Node, Newer: r.newer, Schema: r.Schema(f.Node)})
		if f.Required {
			clauses = append(clauses, &Clause{Kind: Required, On: Object, Name: f.Name, Node: f.Node, Newer: r.newer})
		}
	}
	return Of(clauses...)
}

// Bundle returns the bundle that the reader reads.
func (r *Reader) Bundle() *bundle.Bundle { return r.bundle }

// target returns the one Schema for a place that several references may lead to.
func (r *Reader) target(n document.Node, in *scope) *Schema {
	s, known := r.shared[scoped{n, in}]
	if !known {
		s = new(r.inline(n, in))
		r.shared[scoped{n, in}] = s
	}
	return s
}

func (r *Reader) inline(n document.Node, in *scope) Schema {
	return Schema{Node: n, ID: issuedIDs.Add(1), reader: r, scope: in, unread: n.Exists()}
}

func (in *scope) find(name string) document.Node {
	for ; in != nil; in = in.outer {
		if bundle.DynamicAnchor(in.anchor) == name {
			return in.anchor
		}
	}
	return document.Node{}
}

func (r *Reader) enter(n document.Node, in *scope) *scope {
	for _, anchor := range r.bundle.DynamicAnchors(n) {
		if in.find(bundle.DynamicAnchor(anchor)).Exists() {
			continue
		}
		inner := scope{in, anchor}
		if r.scopes[inner] == nil {
			r.scopes[inner] = &inner
		}
		in = r.scopes[inner]
	}
	return in
}

// reading is the work on one schema object.
type reading struct {
	*Reader
	schema  *Schema
	node    document.Node
	scope   *scope
	dialect bundle.Dialect
	clauses []*Clause
	// spare is room for clauses that was allocated in one piece.
	spare     []Clause
	hasHidden bool
}

func (r *Reader) read(s *Schema) []*Clause {
	n := s.Node
	w := &reading{Reader: r, schema: s, node: n, scope: r.enter(n, s.scope), dialect: r.bundle.DialectOf(n)}
	switch {
	case n.IsFalse():
		w.add(n, Clause{Kind: IsType, On: AnyType})
	case n.Kind() > document.Bool && n.Kind() != document.Object:
		w.malformed(n, AnyType)
	}
	onlyRef := !w.dialect.ReadsBesideRef() && n.Get("$ref").Kind() == document.String
	for key, keyword := range n.Members() {
		if s.asBase && (key == "oneOf" || key == "anyOf") {
			continue
		}
		if !onlyRef || key == "$ref" || w.dialect.IsOpenAPI() && key == "deprecated" {
			w.keyword(key, keyword)
		}
	}
	w.dropHiddenRequirements()
	if !onlyRef && w.dialect.Knows(bundle.Draft2019) {
		w.unevaluated()
	}
	if w.dialect <= bundle.OpenAPI30 && (n.Get("nullable").IsTrue() || n.Get("x-nullable").IsTrue()) {
		// Authors mean this even beside an enum or an allOf, where the letter of OpenAPI 3.0.3 gives it no effect.
		for _, c := range w.clauses {
			c.On &^= Null
		}
	}
	// Cheap tests come first, and the order of the keywords does not count.
	slices.SortStableFunc(w.clauses, func(a, b *Clause) int { return int(a.Kind) - int(b.Kind) })
	return w.clauses
}

func (w *reading) add(n document.Node, c Clause) {
	c.Node, c.Newer = n, w.newer
	if len(w.spare) == 0 {
		w.reserve(1)
	}
	w.spare[0] = c
	w.clauses, w.spare = append(w.clauses, &w.spare[0]), w.spare[1:]
}

func (w *reading) reserve(count int) {
	w.clauses, w.spare = slices.Grow(w.clauses, count), make([]Clause, count)
}

// malformed keeps a keyword that makes no sense, so that a change to it is not overlooked.
func (w *reading) malformed(keyword document.Node, on Types) {
	if keyword.Kind() != document.Null {
		w.add(keyword, Clause{Kind: Opaque, On: on, Name: keyword.Key() + " " + string(keyword.AppendJSON(nil))})
	}
}

func (w *reading) child(n document.Node) *Schema { return new(w.inline(n, w.scope)) }

// introduced holds the draft that brought a keyword, if it is later than draft 4.
var introduced = map[string]bundle.Dialect{
	"const": bundle.Draft6, "contains": bundle.Draft6, "propertyNames": bundle.Draft6, "if": bundle.Draft7,
	"dependentRequired": bundle.Draft2019, "dependentSchemas": bundle.Draft2019, "$recursiveRef": bundle.Draft2019,
	"prefixItems": bundle.Draft2020, "$dynamicRef": bundle.Draft2020,
}

func (w *reading) keyword(key string, n document.Node) {
	if !w.dialect.IsOpenAPI() && !w.dialect.Knows(introduced[key]) {
		return
	}
	switch key {
	case "type":
		w.typeKeyword(n)
	case "enum", "const":
		w.enumKeyword(n)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		w.numberKeyword(key, n)
	case "minLength", "maxLength":
		w.sizeKeyword(n, String)
	case "minItems", "maxItems":
		w.sizeKeyword(n, Array)
	case "minProperties", "maxProperties":
		w.sizeKeyword(n, Object)
	case "pattern":
		w.clauses = append(w.clauses, w.pattern(n, n.Text())...)
	case "format", "contentEncoding":
		w.formatKeyword(n)
	case "required", "properties", "patternProperties", "additionalProperties", "propertyNames":
		w.objectKeyword(key, n)
	case "prefixItems", "items", "additionalItems", "uniqueItems", "contains":
		w.arrayKeyword(key, n)
	case "dependencies", "dependentRequired", "dependentSchemas":
		w.dependentKeyword(n)
	case "$ref", "$dynamicRef", "$recursiveRef":
		w.refKeyword(n)
	case "allOf", "anyOf", "oneOf":
		w.listKeyword(n)
	case "not":
		w.add(n, *Failing(w.child(n)))
	case "if":
		w.add(n, Clause{Kind: Conditional, On: AnyType, Branches: []*Schema{w.child(n), w.child(w.node.Get("then")), w.child(w.node.Get("else"))}})
	case "default", "deprecated", "discriminator", "xml":
		if key == "default" || n.IsTrue() || n.Kind() != document.Bool && w.dialect.IsOpenAPI() {
			w.add(n, Clause{Kind: Note, On: AnyType, Name: key, Schema: w.schema})
		}
	}
}

func (w *reading) refKeyword(n document.Node) {
	if n.Kind() != document.String {
		w.malformed(n, AnyType)
		return
	}
	target := w.bundle.Target(n)
	if name := bundle.DynamicAnchor(target); n.Key() != "$ref" && name != "" && strings.HasSuffix(n.Text(), "#"+strings.TrimPrefix(name, "#")) {
		if outermost := w.scope.find(name); outermost.Exists() {
			target = outermost
		}
	}
	inner := w.target(target, w.scope)
	// A variant that extends the union which lists it takes that union's own keywords, not its branches again.
	if whole := bundle.Whole(w.node); whole != w.node && target.Get("discriminator").Exists() && slices.Contains(w.bundle.Branches(target), whole) {
		inner = w.child(target)
		inner.asBase = true
	}
	w.add(n, *Meeting(inner))
}

// isTagged reports whether a schema has a discriminator, of its own or from a base.
func (w *reading) isTagged(n document.Node, depth int) bool {
	if n = w.bundle.Follow(n); n.Get("discriminator").Exists() || depth > deepestLook {
		return depth <= deepestLook
	}
	return slices.ContainsFunc(slices.Collect(n.Get("allOf").Items()), func(member document.Node) bool { return w.isTagged(member, depth+1) })
}

func (w *reading) listKeyword(list document.Node) {
	if list.Kind() != document.Array {
		w.malformed(list, AnyType)
		return
	}
	var branches []*Schema
	for item := range list.Items() {
		branches = append(branches, w.child(item))
	}
	switch {
	case list.Key() == "allOf" || len(branches) == 1:
		for _, branch := range branches {
			w.add(list, *Meeting(branch))
		}
	case len(branches) == 0 || w.documentedEnum(list, branches):
	case list.Key() == "anyOf" || w.dialect.IsOpenAPI() && (w.node.Get("discriminator").Exists() ||
		!slices.ContainsFunc(branches, func(branch *Schema) bool { return !w.isTagged(branch.Node, 0) })):
		// A discriminator picks the branch, so others that also fit do no harm.
		w.add(list, *Either(branches...))
	default:
		w.add(list, Clause{Kind: OneOf, On: AnyType, Branches: branches})
	}
}

// documentedEnum reads a list of distinct constants as the enum that it is.
func (w *reading) documentedEnum(list document.Node, branches []*Schema) bool {
	enum := &Enum{}
	for _, branch := range branches {
		if !branch.Node.Get("const").Exists() && !branch.Node.Get("enum").Exists() {
			return false
		}
		clauses := branch.Clauses()
		values := Find(clauses, InEnum)
		if values == nil || slices.ContainsFunc(clauses, func(c *Clause) bool { return c.On != AnyType || c != values && c.Kind != IsType && c.Kind != Note }) {
			return false
		}
		for _, value := range values.Enum.Values {
			if enum.Has(value) || TypeOf(value)&branch.Types() == 0 {
				return false
			}
			enum.add(value, values.Enum.Place(value))
		}
	}
	w.add(list, Clause{Kind: InEnum, On: AnyType, Enum: enum})
	return true
}
