package bundle

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"umwelt/core/document"
)

// Variant is a schema that a discriminator selects by a tag.
type Variant struct {
	Tag    string
	Schema document.Node
	// Place is where the tag is given; it is zero where the tag is the schema's own name.
	Place document.Node
}

// AnyOtherTag is the tag of the variant in defaultMapping.
const AnyOtherTag = "(any other)"

// Variants lists what a discriminator can select, by tag: its mapping, then the
// branches beside it or else the schemas that extend its owner through allOf.
func (b *Bundle) Variants(discriminator document.Node) []Variant {
	if known, isKnown := b.variants[discriminator]; isKnown {
		return known
	}
	var variants []Variant
	mapped := map[document.Node]bool{}
	for tag, entry := range discriminator.Get("mapping").Members() {
		variants, mapped[b.mappedTo(entry)] = append(variants, Variant{tag, b.mappedTo(entry), entry}), true
	}
	if entry := discriminator.Get("defaultMapping"); entry.Exists() {
		variants = append(variants, Variant{AnyOtherTag, b.mappedTo(entry), entry})
	}
	implicit := b.Branches(discriminator.Parent())
	if implicit == nil {
		implicit = b.Heirs(Whole(discriminator.Parent()))
	}
	for _, schema := range implicit {
		if schema.Exists() && !mapped[schema] {
			file, own := path.Base(b.fileOf(schema).path), cmp.Or(schema.Get("x-discriminator-value"), schema.Get("x-ms-discriminator-value"))
			variants = append(variants, Variant{cmp.Or(own.Text(), schema.Key(), strings.TrimSuffix(file, path.Ext(file))), schema, own})
		}
	}
	slices.SortStableFunc(variants, func(a, b Variant) int { return strings.Compare(a.Tag, b.Tag) })
	b.variants[discriminator] = slices.CompactFunc(variants, func(a, b Variant) bool { return a.Tag == b.Tag })
	return b.variants[discriminator]
}

// mappedTo takes a stale entry, which real mappings often have, for one that selects nothing.
func (b *Bundle) mappedTo(entry document.Node) document.Node {
	if named := b.Root.Get("components").Get("schemas").Get(entry.Text()); named.Exists() {
		return named
	}
	return b.quietTarget(entry)
}

// Branches returns the schemas that the oneOf or anyOf in a schema refers to.
func (b *Bundle) Branches(schema document.Node) (targets []document.Node) {
	for branch := range cmp.Or(schema.Get("oneOf"), schema.Get("anyOf")).Items() {
		if ref := branch.Get("$ref"); ref.Kind() == document.String {
			targets = append(targets, b.Target(ref))
		}
	}
	return targets
}

// Whole returns the schema that a member of allOf is a part of, and any other schema itself.
func Whole(schema document.Node) document.Node {
	for schema.Parent().Kind() == document.Array && schema.Parent().Key() == "allOf" {
		schema = schema.Parent().Parent()
	}
	return schema
}

// IsNamed reports whether a schema is a component, a definition or a file, and not part of another schema.
func IsNamed(schema document.Node) bool {
	parent := schema.Parent()
	return schema.Exists() && (!parent.Parent().Exists() || slices.Contains([]string{"schemas", "definitions", "$defs"}, parent.Key()))
}

// Heirs lists the named schemas that have base in their allOf, directly or not.
func (b *Bundle) Heirs(base document.Node) []document.Node {
	if b.heirs == nil {
		b.heirs = map[document.Node][]document.Node{}
		for _, f := range b.files {
			for _, l := range f.links {
				member := f.root.Document().Node(l.order).Parent()
				if heir := Whole(member); l.target != nil && heir != member && IsNamed(heir) {
					b.heirs[b.Follow(member)] = append(b.heirs[b.Follow(member)], heir)
				}
			}
		}
	}
	seen := map[document.Node]bool{base: true}
	all := []document.Node{base}
	for i := 0; i < len(all); i++ {
		for _, heir := range b.heirs[all[i]] {
			if !seen[heir] {
				all, seen[heir] = append(all, heir), true
			}
		}
	}
	return all[1:]
}
