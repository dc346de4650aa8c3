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
	// Place is the mapping's entry; it is zero where the tag is the schema's own name.
	Place document.Node
}

// Variants lists what a discriminator can select, by tag: its mapping, then the
// branches beside it or else the schemas that extend its owner through allOf.
func (b *Bundle) Variants(discriminator document.Node) []Variant {
	var variants []Variant
	mapped := map[document.Node]bool{}
	for tag, entry := range discriminator.Get("mapping").Members() {
		// Real mappings often have stale entries, which select nothing.
		target := b.Root.Get("components").Get("schemas").Get(entry.Text())
		if !target.Exists() {
			target, _ = b.lookUp(entry)
		}
		variants, mapped[target] = append(variants, Variant{tag, target, entry}), true
	}
	owner := discriminator.Parent()
	implicit := b.heirsOf(owner)
	if branches := cmp.Or(owner.Get("oneOf"), owner.Get("anyOf")); branches.Exists() {
		implicit = nil
		for branch := range branches.Items() {
			if ref := branch.Get("$ref"); ref.Kind() == document.String {
				implicit = append(implicit, b.Target(ref))
			}
		}
	}
	for _, schema := range implicit {
		if schema.Exists() && !mapped[schema] {
			name := path.Base(b.fileOf(schema).path)
			variants = append(variants, Variant{Tag: cmp.Or(schema.Key(), strings.TrimSuffix(name, path.Ext(name))), Schema: schema})
		}
	}
	slices.SortStableFunc(variants, func(a, b Variant) int { return strings.Compare(a.Tag, b.Tag) })
	return slices.CompactFunc(variants, func(a, b Variant) bool { return a.Tag == b.Tag })
}

// heirsOf lists the named schemas that have base in their allOf, directly or not.
func (b *Bundle) heirsOf(base document.Node) []document.Node {
	if b.heirs == nil {
		b.heirs = map[document.Node][]document.Node{}
		for _, schema := range cmp.Or(b.Root.Get("components").Get("schemas"), b.Root.Get("definitions")).Members() {
			for member := range b.Follow(schema).Get("allOf").Items() {
				if member.Get("$ref").Exists() {
					b.heirs[b.Follow(member)] = append(b.heirs[b.Follow(member)], b.Follow(schema))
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
