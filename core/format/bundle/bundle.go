// Package bundle loads a document together with the files that its references reach.
//
// Loading checks every $ref outside examples and extensions: one that dangles,
// leaves the source's root, is remote without permission or only leads round a
// ring is an error at its place. A Bundle serves one goroutine at a time.
package bundle

import (
	"cmp"
	"context"
	"net/url"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
)

// The errors of following references.
var (
	BadRef       = change.ErrorCode("BAD_REF", "A $ref leads nowhere, or only round a ring of other references.")
	ForbiddenRef = change.ErrorCode("REMOTE_REF", "A $ref leads to another host, and fetching was not asked for.")
)

// Fetcher returns the file at a URL. A nil one forbids remote references.
type Fetcher func(address *url.URL) (source.Source, error)

// Bundle is a main document and the files that it refers to.
type Bundle struct {
	Root document.Node

	ctx     context.Context
	fetch   Fetcher
	dialect Dialect
	// rootIsSchema is false for a document that only contains schemas.
	rootIsSchema bool
	hasIDs       bool

	files  []*file
	byDoc  map[*document.Document]*file
	byName map[string]*file
	roots  map[string]document.Node
	// identified holds the schemas that have an $id, by their absolute address.
	identified map[string]document.Node
	anchors    map[named]document.Node
	targets    map[named]*target
	ends       map[document.Node]document.Node
	variants   map[document.Node][]Variant
	// unchecked holds the files, and the parts of examples or extensions, that references have led to.
	unchecked  []document.Node
	heirs      map[document.Node][]document.Node
	referenced map[document.Node]*target
	err        error
}

// named is an anchor or a reference, within the resource that it is relative to.
type named struct {
	resource document.Node
	text     string
}

// Load reads what a main file refers to. The dialect is that of schemas which do not name their own.
func Load(ctx context.Context, main source.Source, root document.Node, dialect Dialect, rootIsSchema bool, fetch Fetcher) (*Bundle, error) {
	b := &Bundle{
		Root: root, ctx: ctx, fetch: fetch, dialect: dialect, rootIsSchema: rootIsSchema,
		byDoc: map[*document.Document]*file{}, byName: map[string]*file{}, roots: map[string]document.Node{},
		identified: map[string]document.Node{}, anchors: map[named]document.Node{}, targets: map[named]*target{},
		ends: map[document.Node]document.Node{}, variants: map[document.Node][]Variant{}, referenced: map[document.Node]*target{},
	}
	if err := b.add(&file{source: main, root: root}); err != nil {
		return nil, err
	}
	for ; len(b.unchecked) > 0 && b.err == nil; b.unchecked = b.unchecked[1:] {
		b.check(b.unchecked[0])
		b.fail(ctx.Err())
	}
	return b, b.err
}

// check follows the references in a value that is known to be more than data.
func (b *Bundle) check(top document.Node) {
	f, links := b.fileOf(top), b.linksIn(top)
	for i := range links {
		l, member := &links[i], top.Document().Node(links[i].order)
		if l.target != nil || member.Key() == "discriminator" {
			continue
		}
		if l.target = b.targets[named{f.resource(member), member.Text()}]; l.target == nil && positionWithin(top, member.Parent()) != Data {
			l.target = b.referenced[b.Target(member)]
			b.Follow(b.Target(member))
		}
	}
}

// Reject makes [Bundle.Err] report a value that cannot be read as what it should be.
func (b *Bundle) Reject(n document.Node, expected string) {
	b.fail(n.Errorf(change.InvalidDocument, "%s must be %s, not %s", n.Key(), expected, n.Kind()))
}

// Err returns the first reference that could not be followed. One that Load
// passed over, in an extension say, fails only when something follows it.
func (b *Bundle) Err() error { return b.err }

func (b *Bundle) fail(err error) { b.err = cmp.Or(b.err, err) }

// Follow returns the value at the end of a chain of references, which is the
// value itself if it has no $ref.
func (b *Bundle) Follow(n document.Node) document.Node {
	var chain []document.Node
	for ref := n.Get("$ref"); ref.Kind() == document.String; ref = n.Get("$ref") {
		next := b.Target(ref)
		if chain == nil && !next.Get("$ref").Exists() {
			return next
		}
		end, seen := b.ends[n]
		if seen && end == n {
			b.fail(ref.Errorf(BadRef, "$ref %q leads round a ring of references, and never to a value", ref.Text()))
			end = document.Node{}
		}
		if seen {
			n = end
			break
		}
		b.ends[n] = n // marks it as part of this chain
		chain = append(chain, n)
		n = next
	}
	for _, link := range chain {
		b.ends[link] = n
	}
	return n
}

// Referenced reports whether some reference leads to the value.
func (b *Bundle) Referenced(n document.Node) bool { return b.referenced[n] != nil }

// Files returns the top of each file by its path from the main file, which has
// the path "". The caller must not change the map.
func (b *Bundle) Files() map[string]document.Node { return b.roots }

// Path returns the path from the main file to the file that holds a value of this bundle.
func (b *Bundle) Path(n document.Node) (path string, isOwn bool) {
	f, isOwn := b.byDoc[n.Document()]
	if !isOwn {
		return "", false
	}
	return f.path, true
}
