package compare

import (
	"cmp"
	"slices"

	"umwelt/core/document"
	"umwelt/core/format/bundle"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// family is what a discriminator makes of a schema: the tags that its values
// carry, each with the schema that it selects. The zero family has no discriminator.
type family struct {
	discriminator document.Node
	reader        *schema.Reader
	variants      []bundle.Variant
	// isUnion is set if the variants are the schema's branches, and inherited if it is only one of them.
	isUnion, inherited bool
}

func (f family) property() string {
	return cmp.Or(f.discriminator.Get("propertyName"), f.discriminator).Text() // Swagger has the name alone
}

func (f family) owner() document.Node { return bundle.Whole(f.discriminator.Parent()) }

func (f family) schemaOf(variant bundle.Variant) *schema.Schema {
	return f.reader.Schema(variant.Schema)
}

func familyOf(s *schema.Schema) (f family) {
	flat := s.Flat()
	i := slices.IndexFunc(flat, func(c *schema.Clause) bool { return c.Kind == schema.Note && c.Name == "discriminator" })
	if i < 0 {
		return f
	}
	f.discriminator, f.reader = flat[i].Node, flat[i].Schema.Reader()
	f.isUnion = !flat[i].Schema.IsBase() && f.reader.Bundle().Branches(f.discriminator.Parent()) != nil
	kin := map[document.Node]bool{}
	if named := outermostNamed(s); !f.isUnion && !slices.Contains(named, f.owner()) && named != nil {
		f.inherited = true
		for _, n := range named {
			kin[n] = true
			for _, heir := range f.reader.Bundle().Heirs(n) {
				kin[heir] = true
			}
		}
	}
	for _, variant := range f.reader.Bundle().Variants(f.discriminator) {
		if !f.inherited || kin[variant.Schema] {
			f.variants = append(f.variants, f.spelledOut(variant)...)
		}
	}
	slices.SortStableFunc(f.variants, func(a, b bundle.Variant) int { return cmp.Compare(a.Tag, b.Tag) })
	f.variants = slices.CompactFunc(f.variants, func(a, b bundle.Variant) bool { return a.Tag == b.Tag })
	return f
}

// outermostNamed returns the named schemas that s is, or combines without a name of its own.
func outermostNamed(s *schema.Schema) (named []document.Node) {
	seen := map[*schema.Schema]bool{}
	for pending := []*schema.Schema{s}; len(pending) > 0; pending = pending[1:] {
		if bundle.IsNamed(pending[0].Node) {
			named = append(named, pending[0].Node)
			continue
		}
		for _, c := range pending[0].Clauses() {
			if c.Kind == schema.All && !seen[c.Schema] {
				pending, seen[c.Schema] = append(pending, c.Schema), true
			}
		}
	}
	return named
}

// spelledOut selects a variant that is not in the mapping by the tags that it lists, if any, and not by its name.
func (f family) spelledOut(variant bundle.Variant) (all []bundle.Variant) {
	own := listedValues(f.schemaOf(variant), f.property())
	if own == nil || variant.Place.Exists() || own.Has(variant.Tag) {
		return []bundle.Variant{variant}
	}
	for _, value := range own.Values {
		variant.Tag, _ = value.(string)
		all = append(all, variant)
	}
	return all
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

// discriminators compares the tags, and the variants that no branch leads to. It
// returns true if the variants are all there is to compare: one side lists them
// as branches, and the other has them extend it.
func (v *visitor) discriminators() bool {
	v.families = [2]family{familyOf(v.schemas[before]), familyOf(v.schemas[after])}
	was, is := v.families[before], v.families[after]
	if was.property() != is.property() {
		v.tagPropertyChanged()
		return false
	}
	gone, added := edit.PairOff(was.variants, is.variants, func(variant bundle.Variant) string { return variant.Tag }, func(old, now bundle.Variant) {
		isItself := old.Schema == v.places[before] || now.Schema == v.places[after]
		isSameBranch := was.isUnion && is.isUnion && v.log.Name(old.Schema) == v.log.Name(now.Schema) && v.isBranch(now)
		if !isItself && !isSameBranch {
			v.link(edge{from: v.pair, apart: true, sites: [2]document.Node{old.Place, now.Place}}, was.schemaOf(old), is.schemaOf(now))
		}
	})
	// A variant with nothing of its own cannot be told from its base.
	if was.inherited == is.inherited {
		for s, unmatched := range [2][]bundle.Variant{gone, added} {
			for _, variant := range unmatched {
				v.state(v.tagFact(side(s), variant))
			}
		}
	}
	return was.isUnion != is.isUnion && !was.inherited && !is.inherited && was.variants != nil && is.variants != nil
}

func (v *visitor) isBranch(variant bundle.Variant) bool {
	if v.branches == nil {
		v.branches = map[document.Node]bool{}
		for _, branch := range v.log.New.Branches(v.families[after].discriminator.Parent()) {
			v.branches[branch] = true
		}
	}
	return v.branches[variant.Schema]
}

func (v *visitor) tagPropertyChanged() {
	was, is := v.families[before], v.families[after]
	f := &fact{aspect: "discriminator", owner: cmp.Or(is.owner(), was.owner()), policy: always(&discriminatorChanged)}
	f.nodes = [2]document.Node{cmp.Or(was.discriminator, v.places[before]), cmp.Or(is.discriminator, v.places[after])}
	f.predicate = transition("discriminator", was.reader != nil, is.reader != nil, [2]string{edit.Quote(was.property()), edit.Quote(is.property())})
	if was.reader == nil || is.reader == nil {
		// A sender may always say more, and a receiver may always ask for less.
		only, harmless := is, Output
		if is.reader == nil {
			only, harmless = was, Input
		}
		f.policy[harmless] = &variantAdded
		// Where every variant lists its tag anyway, the discriminator is only a hint.
		if only.inherited || only.variants != nil && !slices.ContainsFunc(only.variants, func(variant bundle.Variant) bool {
			own := listedValues(only.schemaOf(variant), only.property())
			return own == nil || !own.Has(variant.Tag)
		}) {
			return
		}
	}
	v.state(f)
}

func (v *visitor) tagFact(s side, variant bundle.Variant) *fact {
	name := v.log.Name(v.families[s].owner())
	f := &fact{
		kind: "Variant", id: name + "=" + variant.Tag, action: edit.Removed, policy: always(&discriminatorChanged),
		subject: "Discriminator value " + edit.Quote(variant.Tag) + " of " + edit.QuoteObject(name), predicate: "was removed",
	}
	f.nodes[s] = cmp.Or(variant.Place, variant.Schema)
	if s == after {
		f.action, f.predicate, f.policy = edit.Added, "was added", always(&variantAdded)
		// A new subtype still has all that its base has, but a new branch is a new kind of value.
		isKnown := slices.ContainsFunc(v.families[before].variants, func(old bundle.Variant) bool { return v.log.Name(old.Schema) == v.log.Name(variant.Schema) })
		if v.families[before].isUnion && !isKnown {
			f.policy[Output] = &outputWidened
		}
	}
	return f
}
