package compare

import (
	"cmp"
	"strings"

	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// describe places and words a fact about the given clauses.
func (v *visitor) describe(f *fact, clauses [2][]*schema.Clause) {
	var first *schema.Clause
	var values [2]string
	for _, s := range bothSides {
		if f.nodes[s] = v.places[s]; clauses[s] != nil {
			first = clauses[s][0]
			f.nodes[s], f.owner, values[s] = first.Node, ownerOf(first), valueText(first)
		}
	}
	switch {
	case first.Kind == schema.Required:
		f.kind, f.id, f.action = "Property", v.log.PropertyName(f.owner, first.Name), edit.Modified("required")
		f.subject, f.predicate = "Property "+edit.Quote(f.id), "is now required"
		if clauses[after] == nil {
			f.predicate = "is no longer required"
		}
	case first.Kind == schema.IsType:
		f.predicate = typeChange(v.types[before], v.types[after])
		if v.types[before]&^schema.Null == v.types[after]&^schema.Null {
			// The keyword may be in a schema that is shared, and only this use of it is nullable.
			f.owner = cmp.Or(v.places[after], f.owner)
			for _, s := range bothSides {
				f.nodes[s] = cmp.Or(v.places[s].Get("nullable"), v.places[s].Get("type"), v.places[s])
			}
		}
	case first.Kind == schema.OtherValues && first.Node.IsFalse() && clauses[before] == nil:
		f.predicate = "no longer allows undeclared properties"
	case first.Kind == schema.OtherValues && first.Node.IsFalse() && clauses[after] == nil:
		f.predicate = "now allows undeclared properties"
	default:
		f.predicate = transition(strings.Replace(f.aspect, ":", " ", 1), clauses[before] != nil, clauses[after] != nil, values)
	}
}

func typeChange(from, to schema.Types) string {
	switch {
	case to == 0:
		return "no longer accepts any value"
	case to == from|schema.Null && from != 0:
		return "may now be null"
	case from == to|schema.Null:
		return "can no longer be null"
	}
	return "changed its type from " + from.String() + " to " + to.String()
}

// transition words a keyword that came, went or changed. A value may be "".
func transition(keyword string, had, has bool, values [2]string) string {
	if values == [2]string{} {
		keyword = edit.Quote(keyword)
	}
	switch {
	case !had:
		return strings.TrimSpace("now has " + keyword + " " + values[after])
	case !has:
		return strings.TrimSpace("no longer has " + keyword + " " + values[before])
	case values[before] == values[after] || values[before] == "" || values[after] == "":
		return "changed its " + keyword
	}
	return "changed its " + keyword + " from " + values[before] + " to " + values[after]
}

func valueText(c *schema.Clause) string {
	switch {
	case c.Kind == schema.InEnum:
		return document.Excerpt(string(schema.AppendJSON(nil, c.Enum.Values[:min(len(c.Enum.Values), 40)])))
	case c.Exclusive:
		return c.Node.Text() + " (exclusive)"
	case c.Kind != schema.Note && c.Node.Kind() >= document.Array:
		return ""
	}
	return document.Excerpt(string(c.Node.AppendJSON(nil)))
}
