package schema

import (
	"slices"
	"strings"

	"umwelt/core/document"
	"umwelt/core/format/bundle"
)

func (w *reading) objectKeyword(key string, n document.Node) {
	switch {
	case key == "required" && n.Kind() == document.Bool: // draft 3's flag, or a Swagger parameter's
	case key == "required" && n.Kind() == document.Array:
		w.reserve(n.Len())
		for name := range n.Items() {
			w.add(name, Clause{Kind: Required, On: Object, Name: name.Text()})
		}
	case key == "propertyNames":
		w.add(n, Clause{Kind: Names, On: Object, Schema: w.child(n)})
	case key == "additionalProperties":
		if c := w.undeclaredIn([]document.Node{w.node}, n); c != nil {
			w.add(n, *c)
		}
	case key == "required" || n.Kind() != document.Object:
		w.malformed(n, Object)
	case key == "properties":
		w.reserve(n.Len())
		children := make([]Schema, 0, n.Len())
		for name, declared := range n.Members() {
			c := Clause{Kind: Property, On: Object, Name: name, Hidden: w.hidden(declared, 0)}
			children = append(children, w.inline(declared, w.scope))
			if c.Schema = &children[len(children)-1]; c.Hidden {
				c.Schema, w.hasHidden = Of(), true
			}
			w.add(declared, c)
		}
	default:
		for expression, declared := range n.Members() {
			w.add(declared, Clause{Kind: OtherValues, On: Object, Name: "/" + expression, Keys: Of(w.pattern(declared, expression)...), Schema: w.child(declared)})
		}
	}
}

// undeclaredIn returns the clause that applies the schema at n to the properties
// which none of the declarers covers, or nil if it demands nothing.
func (w *reading) undeclaredIn(declarers []document.Node, n document.Node) *Clause {
	if n.IsTrue() || n.Kind() == document.Object && n.Len() == 0 {
		return nil
	}
	var names []Value
	var expressions []string
	var undeclared []*Clause
	for _, declarer := range declarers {
		for name := range declarer.Get("properties").Members() {
			names = append(names, name)
		}
		for expression, declared := range declarer.Get("patternProperties").Members() {
			expressions = append(expressions, expression)
			undeclared = append(undeclared, Failing(Of(w.pattern(declared, expression)...)))
		}
	}
	slices.Sort(expressions)
	return &Clause{
		Kind: OtherValues, On: Object, Node: n, Newer: w.newer, Name: "*" + strings.Join(expressions, "\n"),
		Keys: Of(append(undeclared, Failing(Of(Among(names...))))...), Schema: w.child(n),
	}
}

// deepestLook bounds the searches for readOnly and writeOnly through references.
const deepestLook = 4

// hidden reports whether a property's schema takes it off this side.
func (w *reading) hidden(property document.Node, depth int) bool {
	if w.hiddenBy == "" || depth > deepestLook {
		return false
	}
	for key, keyword := range property.Members() {
		switch key {
		case w.hiddenBy:
			return keyword.IsTrue()
		case "$ref":
			if keyword.Kind() == document.String && w.hidden(w.bundle.Target(keyword), depth+1) {
				return true
			}
		case "allOf":
			for member := range keyword.Items() {
				if w.hidden(member, depth+1) {
					return true
				}
			}
		}
	}
	return false
}

// dropHiddenRequirements makes a property that this side does not see optional.
func (w *reading) dropHiddenRequirements() {
	if w.hiddenBy != "" && (w.hasHidden || Find(w.clauses, All) != nil || isCombined(w.node)) {
		w.clauses = slices.DeleteFunc(w.clauses, func(c *Clause) bool { return c.Kind == Required && w.hiddenNearby(c.Name) })
	}
}

func isCombined(n document.Node) bool {
	return slices.Contains([]string{"allOf", "anyOf", "oneOf"}, n.Parent().Key())
}

// hiddenNearby looks for a required property's declaration in this schema and
// those that it is combined with.
func (w *reading) hiddenNearby(name string) bool {
	var hiddenIn func(n document.Node, depth int) bool
	hiddenIn = func(n document.Node, depth int) bool {
		if declared := n.Get("properties").Get(name); declared.Exists() || depth > deepestLook {
			return w.hidden(declared, 0)
		}
		for member := range n.Get("allOf").Items() {
			if hiddenIn(member, depth+1) {
				return true
			}
		}
		ref := n.Get("$ref")
		return ref.Kind() == document.String && hiddenIn(w.bundle.Target(ref), depth+1)
	}
	if isCombined(w.node) && !w.node.Get("properties").Get(name).Exists() {
		return hiddenIn(w.node, 0) || hiddenIn(w.node.Parent().Parent(), 0)
	}
	return hiddenIn(w.node, 0)
}

func (w *reading) dependentKeyword(n document.Node) {
	for name, dependent := range n.Members() {
		then := w.child(dependent)
		if dependent.Kind() == document.Array {
			var required []*Clause
			for other := range dependent.Items() {
				required = append(required, &Clause{Kind: Required, On: Object, Name: other.Text(), Node: other, Newer: w.newer})
			}
			then = Of(required...)
		}
		present := Of(&Clause{Kind: Required, On: Object, Name: name, Node: dependent, Newer: w.newer})
		w.add(dependent, Clause{Kind: Conditional, On: Object, Name: name, Branches: []*Schema{present, then, Of()}})
	}
}

// tuple returns the list of positional item schemas in an object, under either of its names.
func (w *reading) tuple(n document.Node) document.Node {
	if items := n.Get("items"); items.Kind() == document.Array {
		return items
	}
	if w.dialect.Knows(bundle.Draft2020) {
		return n.Get("prefixItems")
	}
	return document.Node{}
}

func (w *reading) arrayKeyword(key string, n document.Node) {
	tuple := w.tuple(w.node)
	switch {
	case key == "uniqueItems":
		if n.IsTrue() {
			w.add(n, Clause{Kind: Unique, On: Array})
		}
	case key == "contains":
		w.containsKeyword(n)
	case n == tuple:
		for item := range n.Items() {
			w.add(item, Clause{Kind: Item, On: Array, Count: item.Index(), Schema: w.child(item)})
		}
	case key == "items" || key == "additionalItems" && tuple.Key() == "items":
		w.add(n, Clause{Kind: ItemsFrom, On: Array, Count: tuple.Len(), Schema: w.child(n)})
	}
}

func (w *reading) containsKeyword(n document.Node) {
	wanted, least, place := w.child(n), 1, n
	if w.dialect.Knows(bundle.Draft2019) {
		if declared, ok := count(w.node.Get("minContains")); ok {
			least, place = declared, w.node.Get("minContains")
		}
		if most, ok := count(w.node.Get("maxContains")); ok {
			tooMany := Of(&Clause{Kind: Contains, On: Array, Count: most + 1, Schema: wanted})
			w.add(w.node.Get("maxContains"), Clause{Kind: Not, On: Array, Schema: tooMany})
		}
	}
	if least > 0 {
		w.add(place, Clause{Kind: Contains, On: Array, Count: least, Schema: wanted})
	}
}
