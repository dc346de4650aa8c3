package bundle

import (
	"net/url"
	"strings"

	"umwelt/core/document"
	"umwelt/core/source"
)

type file struct {
	source source.Source
	root   document.Node
	// path leads here from the main file; for a fetched file it is the URL.
	path string
	// address is set for a fetched file.
	address *url.URL
	dialect Dialect
	// links holds, in document order, each member that makes its object depend
	// on another place: a reference or a discriminator.
	links []link
	// bases and dialects hold the schemas that declare an $id or a $schema.
	bases    map[document.Node]*url.URL
	dialects map[document.Node]Dialect
	// dynamic holds the dynamic anchors of each resource.
	dynamic map[document.Node][]document.Node
}

// link is a member, by its place in document order. Its target is nil unless it is a $ref that was followed.
type link struct {
	order  int
	target *target
}

// target is a value that references lead to.
type target struct {
	node document.Node
	// twins holds what is known of it, as the old side of a [Pair].
	twins []*twin
}

// add finds a file's references and identifiers in one pass over its tree.
func (b *Bundle) add(f *file) error {
	f.dialect = b.dialect
	f.bases, f.dialects, f.dynamic = map[document.Node]*url.URL{}, map[document.Node]Dialect{}, map[document.Node][]document.Node{}
	b.files, b.unchecked = append(b.files, f), append(b.unchecked, f.root)
	b.byDoc[f.root.Document()], b.byName[f.source.Name()], b.roots[f.path] = f, f, f.root
	hasIdentifiers := b.dialect > OpenAPI30
	var declaring []document.Node
	for n := range f.root.Descendants() {
		switch key := n.Key(); key {
		case "$ref", "$dynamicRef", "$recursiveRef":
			if n.Kind() == document.String {
				f.links = append(f.links, link{order: n.Order()})
			}
		case "discriminator":
			if b.dialect.IsOpenAPI() && PositionOf(n.Parent()) != Names {
				f.links = append(f.links, link{order: n.Order()})
			}
		case "$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor":
			if hasIdentifiers && (n.Kind() == document.String || n.IsTrue()) && PositionOf(n.Parent()) == Keywords {
				declaring = append(declaring, n.Parent())
			}
		}
	}
	return b.declareAll(f, declaring)
}

func (b *Bundle) declareAll(f *file, schemas []document.Node) error {
	done := map[document.Node]bool{}
	var declare func(n document.Node) error
	// An outer schema's $id may stand after the inner schemas that it is the base of.
	declare = func(n document.Node) error {
		if !n.Exists() || done[n] {
			return nil
		}
		done[n] = true
		if err := declare(n.Parent()); err != nil {
			return err
		}
		if n == b.Root && !b.rootIsSchema || PositionOf(n) != Keywords {
			return nil
		}
		return b.declare(f, n)
	}
	for _, schema := range schemas {
		if err := declare(schema); err != nil {
			return err
		}
	}
	return nil
}

// declare records a schema's dialect, identifier and anchors.
func (b *Bundle) declare(f *file, schema document.Node) error {
	if declaration := schema.Get("$schema"); declaration.Kind() == document.String {
		dialect, err := ParseDialect(declaration)
		if err != nil {
			return err
		}
		if f.dialects[schema] = dialect; schema == f.root {
			f.dialect = dialect
			delete(f.dialects, schema)
		}
	}
	dialect := b.DialectOf(schema)
	id := schema.Get(dialect.idKeyword())
	if id.Kind() == document.String && (dialect.ReadsBesideRef() || !schema.Get("$ref").Exists() || schema == f.root) {
		address, anchor, _ := strings.Cut(id.Text(), "#")
		if relative, err := url.Parse(address); err == nil && address != "" {
			absolute := f.base(f.resource(schema)).ResolveReference(relative)
			f.bases[schema], b.identified[absolute.String()], b.hasIDs = absolute, schema, true
		}
		if anchor != "" {
			b.anchors[named{f.resource(schema), anchor}] = schema
		}
	}
	resource := f.resource(schema)
	for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
		if anchor := schema.Get(keyword).Text(); anchor != "" {
			b.anchors[named{resource, anchor}] = schema
		}
	}
	if DynamicAnchor(schema) != "" {
		f.dynamic[resource] = append(f.dynamic[resource], schema)
	}
	return nil
}

func (b *Bundle) fileOf(n document.Node) *file {
	if n.Document() == b.Root.Document() {
		return b.files[0]
	}
	return b.byDoc[n.Document()]
}

// resource returns the nearest schema around a value that has an $id, or else the file's top.
func (f *file) resource(n document.Node) document.Node {
	for ; len(f.bases) > 0 && n.Exists(); n = n.Parent() {
		if f.bases[n] != nil {
			return n
		}
	}
	return f.root
}

func (f *file) base(resource document.Node) *url.URL {
	if declared := f.bases[resource]; declared != nil {
		return declared
	}
	if f.address != nil {
		return f.address
	}
	return &url.URL{Scheme: "file", Path: "/" + f.path}
}

// DynamicAnchor returns the name under which an outer schema can take this
// one's place, or "". Draft 2019-09 has only one such name.
func DynamicAnchor(schema document.Node) string {
	if schema.Get("$recursiveAnchor").IsTrue() {
		return "#"
	}
	return schema.Get("$dynamicAnchor").Text()
}

// DynamicAnchors lists the schemas with a dynamic anchor in the resource around a value.
func (b *Bundle) DynamicAnchors(n document.Node) []document.Node {
	f := b.fileOf(n)
	if len(f.dynamic) == 0 {
		return nil
	}
	return f.dynamic[f.resource(n)]
}
