package ck

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"umwelt/core/document"
	"umwelt/core/format"
)

// Model is a compiled model that has been checked. It is safe for concurrent use.
type Model struct {
	Header
	Language int
	root     document.Node

	indexOnce sync.Once
	index     map[elementKey]document.Node

	exposedOnce sync.Once
	exposed     map[document.Node]bool
}

type elementKey struct {
	kind kind
	id   string
}

// Load checks a compiled model, in the catalog's JSON or the compiler's YAML.
func Load(root document.Node) (*Model, error) {
	if IsSourceManifest(root) {
		return nil, root.Errorf(format.Unknown, "this is the manifest of a source model, whose elements are in other files; give the compiled model")
	}
	header, err := ReadHeader(root)
	if err != nil {
		return nil, err
	}
	m := &Model{Header: header, Language: 1, root: root}
	if err := m.check(modelShape, root); err != nil {
		return nil, err
	}
	switch language := root.Get("ckLanguage"); language.Text() {
	case "", "1":
	case "2":
		m.Language = 2
	default:
		return nil, language.Errorf(format.Unknown, "ckLanguage %s is not supported: it must be 1 or 2", language.Text())
	}
	return m, nil
}

// IsSourceManifest reports whether a document is a ckModel.yaml, not a compiled model.
func IsSourceManifest(root document.Node) bool {
	name := path.Base(strings.ReplaceAll(filepath.ToSlash(root.Document().Name()), ":", "/"))
	return name == "ckModel.yaml" || strings.HasSuffix(root.Get("$schema").Text(), "construction-kit-meta.schema.json")
}

// element is one entry of a list of elements, under the name that pairs it.
type element struct {
	name string
	node document.Node
}

func (m *Model) appendElements(all []element, s *shape, list document.Node, rangeRetaining bool) []element {
	var buffer [2]*field
	identity := buffer[:0]
	for i := range s.fields {
		if s.fields[i].identifies {
			identity = append(identity, &s.fields[i])
		}
	}
	all = slices.Grow(all, list.Len())
	for item := range list.Items() {
		var name string
		switch len(identity) {
		case 0:
			name = m.ref(item.Text()).spell(rangeRetaining)
		case 1:
			name = m.scalar(identity[0], item.Get(identity[0].key), rangeRetaining)
		default:
			name = m.scalar(identity[0], item.Get(identity[0].key), rangeRetaining) + " -> " +
				m.scalar(identity[1], item.Get(identity[1].key), rangeRetaining)
		}
		all = append(all, element{name, item})
	}
	return all
}

// definition returns the element that a reference names, if this model defines it.
func (m *Model) definition(k kind, reference document.Node) document.Node {
	if r := m.ref(reference.Text()); r.own {
		return m.element(k, r.element)
	}
	return document.Node{}
}

func (m *Model) element(k kind, id string) document.Node {
	m.indexOnce.Do(func() {
		m.index = map[elementKey]document.Node{}
		m.eachDefinition(func(s *shape, e element) { m.index[elementKey{s.kind, e.name}] = e.node })
	})
	return m.index[elementKey{k, id}]
}

// eachDefinition visits the model's top-level elements.
func (m *Model) eachDefinition(visit func(*shape, element)) {
	for _, f := range modelShape.fields {
		if f.holds == objectValue && !f.custom {
			for _, e := range m.appendElements(nil, f.shape, m.root.Get(f.key), false) {
				visit(f.shape, e)
			}
		}
	}
}
