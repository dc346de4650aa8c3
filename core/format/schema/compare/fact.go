package compare

import (
	"cmp"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// fact is one difference within a pair, before the flow has judged it.
type fact struct {
	// kind, id and action make the key. By default it is a change to an aspect of the schema at owner.
	kind, id, action string
	aspect           string
	owner            document.Node
	// subject and predicate make the message.
	subject, predicate string
	nodes              [2]document.Node
	// only holds, for each side, a value that this side alone accepts.
	only [2]proof
	// policy is the rule for a fact that does not depend on values, by flow.
	// Where it is nil, the values decide.
	policy [2]*change.Rule
	// fallback is the rule if the values show nothing worse.
	fallback *change.Rule
}

func always(rule *change.Rule) [2]*change.Rule { return [2]*change.Rule{rule, rule} }

func (v *visitor) state(f *fact) { v.facts = append(v.facts, f) }

// name fills in the key and the subject.
func (c *Comparison) name(p *pair, f *fact) {
	if f.kind == "" {
		f.kind, f.id, f.action = "Schema", c.log.Name(cmp.Or(f.owner, p.places[after], p.places[before])), edit.Modified(f.aspect)
	}
	if f.subject == "" {
		f.subject = edit.Quote(f.id)
	}
}

// keywordOf returns the keyword that a clause stems from, which may be a list or a map around it.
func keywordOf(c *schema.Clause) document.Node {
	switch {
	case c.Kind == schema.Required, c.Kind == schema.Property, c.Kind == schema.Item,
		c.Kind == schema.OtherValues && c.Name[0] == '/', c.Kind == schema.Conditional && c.On == schema.Object:
		return c.Node.Parent()
	}
	return c.Node
}

// isFalse reports whether the clause is the schema false, which has no keyword.
func isFalse(c *schema.Clause) bool { return c.Kind == schema.IsType && c.Node.IsFalse() }

// ownerOf returns the schema that a clause is written in.
func ownerOf(c *schema.Clause) document.Node {
	if isFalse(c) {
		return c.Node
	}
	return keywordOf(c).Parent()
}
