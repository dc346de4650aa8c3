package openapi

import (
	"slices"

	"umwelt/core/format/schema"
	"umwelt/core/format/schema/compare"
)

// isGroup reports whether a parameter is an object whose members are sent as
// query parameters of their own. Its name then never travels.
func (e *edition) isGroup(p parameter) bool {
	if p.identity.in != "query" || e.swagger || !p.value.Get("$ref").Exists() && !p.value.Get("properties").Exists() && !p.value.Get("allOf").Exists() {
		return false
	}
	object := e.readers[compare.Input].Schema(p.value)
	return object.Types()&^schema.Null == schema.Object && e.layout(p, schema.Object) == "form, exploded" && schema.Find(object.Flat(), schema.Property) != nil
}

// regroup makes groups pair up whatever their names, or else their members with single parameters.
func (x *exchange) regroup(before, after []parameter) (_, _ []parameter) {
	was, is := slices.IndexFunc(before, x.old.isGroup), slices.IndexFunc(after, x.new.isGroup)
	if was < 0 && is < 0 {
		return before, after
	}
	// Only the objects themselves show a rule that spans their members.
	if was >= 0 && is >= 0 && (!x.old.isPlain(before[was]) || !x.new.isPlain(after[is])) {
		after[is].identity = before[was].identity
		return before, after
	}
	return x.old.ungroup(before), x.new.ungroup(after)
}

func (e *edition) isPlain(group parameter) bool {
	return !slices.ContainsFunc(e.readers[compare.Input].Schema(group.value).Flat(), func(c *schema.Clause) bool {
		return !slices.Contains([]schema.Kind{schema.IsType, schema.Property, schema.Required, schema.Note}, c.Kind)
	})
}

// ungroup replaces each plain group by its members.
func (e *edition) ungroup(parameters []parameter) (all []parameter) {
	for _, p := range parameters {
		if !e.isGroup(p) || !e.isPlain(p) {
			all = append(all, p)
			continue
		}
		clauses := e.readers[compare.Input].Schema(p.value).Flat()
		required := map[string]bool{}
		for _, c := range clauses {
			required[c.Name] = required[c.Name] || c.Kind == schema.Required
		}
		for _, c := range clauses {
			if c.Kind == schema.Property {
				all = append(all, parameter{
					identity: whereabouts{"query", c.Name}, name: c.Name, node: c.Node, entry: c.Node, value: c.Node,
					required: required[c.Name] && p.required, requiredInGroup: required[c.Name],
				})
			}
		}
	}
	return all
}
