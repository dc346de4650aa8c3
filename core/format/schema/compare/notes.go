package compare

import (
	"cmp"
	"slices"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// notes compares the keywords that accept every value but still change behaviour.
func (v *visitor) notes() {
	taken := [2][]*schema.Clause{v.take(before, ofKind(schema.Note)), v.take(after, ofKind(schema.Note))}
	if taken[before] == nil && taken[after] == nil {
		return
	}
	for _, keyword := range []string{"default", "deprecated", "xml"} {
		var found [2]*schema.Clause
		f := &fact{aspect: keyword, nodes: v.places}
		var values [2]string
		for _, s := range bothSides {
			// The outermost one wins.
			if i := slices.IndexFunc(taken[s], func(c *schema.Clause) bool { return c.Name == keyword }); i >= 0 {
				found[s] = taken[s][i]
				f.nodes[s], f.owner, values[s] = found[s].Node, ownerOf(found[s]), valueText(found[s])
			}
		}
		had, has := found[before] != nil, found[after] != nil
		f.predicate = transition(keyword, had, has, values)
		switch {
		case !had && !has:
			continue
		case had && has && v.sameValue(f.nodes[before], f.nodes[after]), keyword == "xml" && (v.carrier != XML || xmlShape(found[before]) == xmlShape(found[after])):
			continue
		case keyword == "xml":
			f.policy = always(&xmlChanged)
		case keyword == "deprecated":
			f.policy, f.predicate = always(&deprecationChanged), edit.NowOrNoLonger(has, "deprecated")
		case had && (has || f.nodes[before].Kind() != document.Null):
			f.policy = [2]*change.Rule{&defaultChanged, &defaultNoted}
		default:
			f.policy = always(&defaultNoted)
		}
		v.state(f)
	}
}

// sameValue overlooks quotes, as in true and "true", where text has none or OpenAPI's YAML has lost them.
func (v *visitor) sameValue(a, b document.Node) bool {
	return a.Same(b) || a.Text() != "" && a.Text() == b.Text() && v.log.Old.DialectOf(a).IsOpenAPI()
}

// xmlShape returns the settings of an xml keyword, which may be nil, without those that only spell out a default.
func xmlShape(c *schema.Clause) (shape [6]string) {
	if c == nil {
		return shape
	}
	for i, key := range [...]string{"name", "namespace", "prefix", "attribute", "wrapped", "nodeType"} {
		if setting := c.Node.Get(key); !setting.IsFalse() && (key != "name" || setting.Text() != c.Node.Parent().Key()) {
			shape[i] = setting.Text()
		}
	}
	return shape
}

// Deprecation records that something other than a schema gained or lost its deprecated mark.
func (c *Comparison) Deprecation(kind, name string, oldObject, newObject document.Node, affects []int32) {
	was, is := oldObject.Get("deprecated"), newObject.Get("deprecated")
	if was.IsTrue() != is.IsTrue() {
		c.log.RecordChange(&deprecationChanged, kind, name, "deprecated", edit.NowOrNoLonger(is.IsTrue(), "deprecated"), cmp.Or(was, oldObject), cmp.Or(is, newObject), affects)
	}
}
