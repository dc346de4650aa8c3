package bundle

import (
	"net/url"
	"path"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
)

// Target returns the value that a reference's text leads to. If there is none,
// it returns the zero Node, and [Bundle.Err] says why.
func (b *Bundle) Target(ref document.Node) document.Node {
	target, err := b.lookUp(ref)
	b.fail(err)
	return target
}

// quietTarget is for a reference that may be no more than text in an example.
// It fetches nothing, and takes a missing target for no error.
func (b *Bundle) quietTarget(ref document.Node) document.Node {
	fetch := b.fetch
	b.fetch = nil
	found, _ := b.lookUp(ref)
	b.fetch = fetch
	return found
}

func (b *Bundle) lookUp(ref document.Node) (document.Node, error) {
	f := b.fileOf(ref)
	key := named{f.resource(ref), ref.Text()}
	if known := b.targets[key]; known != nil {
		return known.node, nil
	}
	address, fragment, _ := strings.Cut(key.text, "#")
	resource := key.resource
	if address != "" {
		var err error
		if resource, err = b.resourceAt(f, key.resource, address); err != nil {
			return document.Node{}, placeAt(ref, err)
		}
	}
	var target document.Node
	// Authors do not always escape a percent sign, so the text as it stands is tried too.
	decoded, _ := url.PathUnescape(fragment)
	for _, spelling := range []string{decoded, fragment} {
		if spelling == "" && fragment != "" || target.Exists() {
			continue
		}
		if target = resource.At(spelling); !target.Exists() {
			target = b.anchors[named{resource, spelling}]
		}
	}
	if !target.Exists() {
		return target, ref.Errorf(BadRef, "$ref %q leads nowhere: %s has no %q", document.Excerpt(key.text), resource.Document().Name(), document.Excerpt(fragment))
	}
	if b.referenced[target] == nil && PositionOf(target) != Keywords {
		b.unchecked = append(b.unchecked, target)
	}
	b.targets[key] = b.targetAt(target)
	return target, nil
}

func (b *Bundle) targetAt(n document.Node) *target {
	if b.referenced[n] == nil {
		b.referenced[n] = &target{node: n}
	}
	return b.referenced[n]
}

// placeAt puts an error that has no place of its own at the reference that caused it.
func placeAt(ref document.Node, err error) error {
	failure := change.AsError(err)
	if failure.Location != nil || failure.Code == change.Timeout || failure.Code == change.Cancelled {
		return err
	}
	if failure.Code == change.NotFound {
		failure.Code = BadRef
	}
	return ref.Errorf(failure.Code, "cannot follow $ref %q: %s", document.Excerpt(ref.Text()), failure.Message)
}

// resourceAt finds a schema by its $id, or else loads a file.
func (b *Bundle) resourceAt(f *file, from document.Node, address string) (document.Node, error) {
	relative, err := url.Parse(address)
	if err != nil {
		relative = &url.URL{Path: address}
	}
	absolute := f.base(from).ResolveReference(relative)
	if resource, known := b.identified[absolute.String()]; known {
		return resource, nil
	}
	if f.address == nil {
		// Schemas that share the folder of their $id are mostly kept side by side too.
		home := f.base(f.root).ResolveReference(&url.URL{Path: "./"}).String()
		neighbour, isNear := strings.CutPrefix(absolute.String(), home)
		isPath := relative.Scheme == "" && relative.Host == ""
		if isPath {
			neighbour = relative.Path
		}
		if isPath || isNear && absolute.Scheme != "file" {
			resource, err := b.neighbour(f, neighbour)
			if !change.HasCode(err, change.NotFound) || absolute.Scheme == "file" {
				return resource, err
			}
		}
	}
	return b.remote(absolute)
}

func (b *Bundle) neighbour(f *file, relative string) (document.Node, error) {
	located, err := f.source.Join(relative)
	if err != nil {
		return document.Node{}, err
	}
	return b.load(&file{source: located, path: path.Join(path.Dir(f.path), relative)})
}

func (b *Bundle) remote(address *url.URL) (document.Node, error) {
	switch {
	case address.Scheme == "file":
		return document.Node{}, change.Errorf(source.OutsideRoot, nil, "a file must be named by a relative path")
	case address.Scheme != "http" && address.Scheme != "https":
		return document.Node{}, change.Errorf(BadRef, nil, "no schema has that $id")
	case b.fetch == nil:
		return document.Node{}, change.Errorf(ForbiddenRef, nil, "%s is not among the local files, and remote references are fetched only with fetchRemote (--fetch-remote)", address.Redacted())
	}
	const mostFetched = 1000
	if len(b.files) > mostFetched {
		return document.Node{}, change.Errorf(change.LimitExceeded, nil, "no more is fetched once a contract has %d files", mostFetched)
	}
	located, err := b.fetch(address)
	if err != nil {
		return document.Node{}, err
	}
	return b.load(&file{source: located, path: address.Redacted(), address: address})
}

func (b *Bundle) load(f *file) (document.Node, error) {
	if loaded, known := b.byName[f.source.Name()]; known {
		return loaded.root, nil
	}
	doc, err := f.source.Parse(b.ctx)
	if err != nil {
		return document.Node{}, err
	}
	f.root = doc.Root()
	return f.root, b.add(f)
}
