package schema

import (
	"slices"
	"strconv"

	"umwelt/core/document"
	"umwelt/core/format/bundle"
)

// route is one way for the subschemas of a schema to apply to a value.
type route struct {
	// guards must hold for the value to take this route.
	guards []*Clause
	// applied are the schema objects that then evaluate its properties and items.
	applied []*Schema
}

const mostRoutes = 256

// unevaluated restates unevaluatedProperties and unevaluatedItems without
// annotations: on some route, what that route leaves over meets the keyword.
func (w *reading) unevaluated() {
	properties, items := w.node.Get("unevaluatedProperties"), w.node.Get("unevaluatedItems")
	if !properties.Exists() && !items.Exists() {
		return
	}
	// Finding the routes reads the subschemas, which may have to find theirs.
	var routes []route
	ok := w.nesting < mostRoutes
	if w.nesting++; ok {
		routes, ok = routesThrough(&Schema{Node: w.node, clauses: w.clauses}, map[*Schema]bool{})
	}
	w.nesting--
	for _, keyword := range []document.Node{properties, items} {
		on, leftOver := Object, w.leftOverProperties
		if keyword == items {
			on, leftOver = Array, w.leftOverItems
		}
		switch {
		case !keyword.Exists() || keyword.IsTrue():
		case !ok:
			// Its name is unique, so no comparison takes it for unchanged.
			w.add(keyword, Clause{Kind: Opaque, On: on, Name: keyword.Key() + " " + strconv.FormatUint(issuedIDs.Add(1), 10)})
		case len(routes) == 1 && routes[0].guards == nil:
			if c := leftOver(routes[0].applied, keyword); c != nil {
				w.add(keyword, *c)
			}
		default:
			var branches []*Schema
			for _, r := range routes {
				if c := leftOver(r.applied, keyword); c != nil {
					r.guards = append(slices.Clip(r.guards), c)
				}
				branches = append(branches, Of(r.guards...))
			}
			w.add(keyword, Clause{Kind: AnyOf, On: on, Branches: branches, Name: keyword.Key()})
		}
	}
}

// routesThrough fails if there are too many routes, or the subschemas apply in a ring.
func routesThrough(s *Schema, active map[*Schema]bool) (routes []route, ok bool) {
	if active[s] || len(active) > mostRoutes {
		return nil, false
	}
	active[s] = true
	defer delete(active, s)
	routes = []route{{applied: []*Schema{s}}}
	for _, c := range s.Clauses() {
		for _, fork := range forksOf(c) {
			var options []route
			for _, way := range fork {
				inner, ok := routesThrough(way.schema, active)
				if !ok {
					return nil, false
				}
				options = append(options, product([]route{{guards: way.guards}}, inner)...)
			}
			if len(options) > 1 && !slices.ContainsFunc(options, route.evaluates) {
				continue
			}
			if routes = product(routes, options); len(routes) > mostRoutes || len(routes[0].applied) > 16*mostRoutes {
				return nil, false
			}
		}
	}
	return routes, true
}

// way is a subschema that applies if its guards hold.
type way struct {
	guards []*Clause
	schema *Schema
}

// forksOf lists the choices that a clause makes; one way is taken at each. Taking
// fewer subschemas than really apply only leaves more over, so none needs negating.
func forksOf(c *Clause) [][]way {
	guarded := func(s *Schema) way { return way{[]*Clause{Meeting(s)}, s} }
	var forks [][]way
	switch {
	case c.Kind == All:
		forks = append(forks, []way{{schema: c.Schema}})
	case c.Kind == AnyOf && c.Name == "":
		for _, branch := range c.Branches {
			forks = append(forks, []way{guarded(branch), {schema: Of()}})
		}
	case c.Kind == OneOf:
		forks = append(forks, nil)
		for _, branch := range c.Branches {
			forks[0] = append(forks[0], guarded(branch))
		}
	case c.Kind == Conditional:
		condition := Of(OfType(c.On), Meeting(c.Branches[0]))
		forks = append(forks, []way{
			{[]*Clause{Meeting(condition)}, Of(Meeting(condition), Meeting(c.Branches[1]))},
			{[]*Clause{Failing(condition)}, c.Branches[2]},
		})
	}
	return forks
}

func product(left, right []route) []route {
	var routes []route
	for _, a := range left {
		for _, b := range right {
			routes = append(routes, route{slices.Concat(a.guards, b.guards), slices.Concat(a.applied, b.applied)})
		}
	}
	return routes
}

func (r route) evaluates() bool {
	return slices.ContainsFunc(r.applied, func(s *Schema) bool {
		for key := range s.Node.Members() {
			switch key {
			case "properties", "patternProperties", "additionalProperties", "unevaluatedProperties", "prefixItems", "items", "contains", "unevaluatedItems":
				return true
			}
		}
		return false
	})
}

func (w *reading) leftOverProperties(applied []*Schema, keyword document.Node) *Clause {
	var declarers []document.Node
	for _, s := range applied {
		if s.Node.Get("additionalProperties").Exists() || s.Node != w.node && s.Node.Get("unevaluatedProperties").Exists() {
			return nil
		}
		declarers = append(declarers, s.Node)
	}
	return w.undeclaredIn(declarers, keyword)
}

func (w *reading) leftOverItems(applied []*Schema, keyword document.Node) *Clause {
	from, accepted := 0, []*Schema{w.child(keyword)}
	for _, s := range applied {
		tuple, rest := w.tuple(s.Node), s.Node.Get("items")
		if rest == tuple && rest.Exists() {
			rest = s.Node.Get("additionalItems")
		}
		if rest.Exists() || s.Node != w.node && s.Node.Get("unevaluatedItems").Exists() {
			return nil
		}
		from = max(from, tuple.Len())
		if contained := s.Node.Get("contains"); contained.Exists() && w.dialect.Knows(bundle.Draft2020) {
			accepted = append(accepted, w.child(contained))
		}
	}
	c := &Clause{Kind: ItemsFrom, On: Array, Count: from, Schema: accepted[0], Node: keyword, Newer: w.newer}
	if len(accepted) > 1 {
		c.Schema = Of(Either(accepted...))
	}
	return c
}
