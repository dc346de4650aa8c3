package compare

import (
	"cmp"
	"slices"

	"umwelt/core/document"
	"umwelt/core/format/bundle"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

func tagProperty(discriminator document.Node) string {
	return cmp.Or(discriminator.Get("propertyName"), discriminator).Text() // Swagger has the name alone
}

// discriminator compares the tags that select a variant, and the variants that
// extend the schema without being its branches.
func (v *visitor) discriminator(f *fact, found [2]*schema.Clause) {
	var variants [2][]bundle.Variant
	var names [2]string
	for s, c := range found {
		// A variant inherits its base's discriminator, but does not stand for the others.
		if c != nil && ownerOf(c) == v.schemas[s].Node {
			variants[s], names[s] = v.variants(side(s), c), tagProperty(c.Node)
		}
	}
	if names[before] != names[after] {
		// A variant with nothing of its own cannot be told from its base.
		if found[before] == nil || found[after] == nil || tagProperty(found[before].Node) != tagProperty(found[after].Node) {
			v.tagPropertyChanged(f, names, variants)
		}
		return
	}
	gone, added := edit.PairOff(variants[before], variants[after], func(variant bundle.Variant) string { return variant.Tag }, func(was, is bundle.Variant) {
		if !hasBranches(ownerOf(found[after])) {
			v.link(edge{from: v.pair, subtype: true}, v.variantSchema(before, was), v.variantSchema(after, is))
		}
	})
	for s, unmatched := range [2][]bundle.Variant{gone, added} {
		for _, variant := range unmatched {
			v.state(v.tagFact(side(s), ownerOf(found[s]), variant, variants[side(s).other()]))
		}
	}
}

func hasBranches(owner document.Node) bool {
	return owner.Get("oneOf").Exists() || owner.Get("anyOf").Exists()
}

func (v *visitor) variantSchema(s side, variant bundle.Variant) *schema.Schema {
	return v.schemas[s].Reader().Schema(variant.Schema)
}

// variants lists a discriminator's variants. A variant that is not in the mapping
// but lists its own tags is selected by those, not by its name.
func (v *visitor) variants(s side, discriminator *schema.Clause) (all []bundle.Variant) {
	for _, variant := range v.schemas[s].Reader().Bundle().Variants(discriminator.Node) {
		own := listedValues(v.variantSchema(s, variant), tagProperty(discriminator.Node))
		if own == nil || variant.Place.Exists() {
			all = append(all, variant)
			continue
		}
		for _, value := range own.Values {
			variant.Tag, _ = value.(string)
			all = append(all, variant)
		}
	}
	slices.SortStableFunc(all, func(a, b bundle.Variant) int { return cmp.Compare(a.Tag, b.Tag) })
	return slices.CompactFunc(all, func(a, b bundle.Variant) bool { return a.Tag == b.Tag })
}

// listedValues returns the shortest enum that a schema has for a property, or nil.
func listedValues(s *schema.Schema, property string) (shortest *schema.Enum) {
	for _, c := range s.Flat() {
		if c.Kind == schema.Property && c.Name == property {
			if enum := schema.Find(c.Schema.Flat(), schema.InEnum); enum != nil && (shortest == nil || len(enum.Enum.Values) < len(shortest.Values)) {
				shortest = enum.Enum
			}
		}
	}
	return shortest
}

func (v *visitor) tagPropertyChanged(f *fact, names [2]string, variants [2][]bundle.Variant) {
	f.predicate = transition("discriminator", names[before] != "", names[after] != "", [2]string{edit.Quote(names[before]), edit.Quote(names[after])})
	f.policy = always(&discriminatorChanged)
	if names[before] == "" || names[after] == "" {
		s := after
		if names[after] == "" {
			s = before
		}
		// Where every variant lists its tag anyway, the discriminator is only a hint.
		if variants[s] != nil && !slices.ContainsFunc(variants[s], func(variant bundle.Variant) bool {
			own := listedValues(v.variantSchema(s, variant), names[s])
			return own == nil || !own.Has(variant.Tag)
		}) {
			return
		}
		// A sender may always say more, and a receiver may always ask for less.
		f.policy[map[side]Flow{before: Input, after: Output}[s]] = &variantAdded
	}
	v.state(f)
}

func (v *visitor) tagFact(s side, owner document.Node, variant bundle.Variant, others []bundle.Variant) *fact {
	name := v.log.Name(owner)
	f := &fact{
		kind: "Variant", id: name + "=" + variant.Tag, action: edit.Removed, policy: always(&discriminatorChanged),
		subject: "Discriminator value " + edit.Quote(variant.Tag) + " of " + edit.QuoteObject(name), predicate: "was removed",
	}
	f.nodes[s] = cmp.Or(variant.Place, variant.Schema)
	if s == after {
		f.action, f.predicate, f.policy = edit.Added, "was added", always(&variantAdded)
		// A new subtype still has all that its base has, but a new branch is a new kind of value.
		isKnown := slices.ContainsFunc(others, func(old bundle.Variant) bool { return v.log.Name(old.Schema) == v.log.Name(variant.Schema) })
		if hasBranches(owner) && !isKnown {
			f.policy[Output] = &outputWidened
		}
	}
	return f
}
