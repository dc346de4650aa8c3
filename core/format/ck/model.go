package ck

import (
	"slices"
	"sync"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/version"
)

// Model is a compiled model that has been checked. It is safe for concurrent use.
type Model struct {
	Header
	Language int
	// MinEngineVersion is zero if every engine can read the model.
	MinEngineVersion version.Version

	root document.Node
	// usedSurface is set for each declared dependency of a range-retaining model.
	usedSurface map[string][]string
	// origins is set if the model was compiled from source. It holds the source of each value, by its order.
	origins []document.Node

	indexOnce sync.Once
	index     map[ElementID]document.Node

	dependenciesOnce sync.Once
	dependencies     map[string]dependencyOn

	exposedOnce sync.Once
	exposed     map[document.Node]bool

	requiredOnce sync.Once
	required     map[document.Node]bool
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
	m := &Model{Header: header, root: root}
	if err := m.check(modelShape, root); err != nil {
		return nil, err
	}
	if m.Language, err = readLanguage(root); err != nil {
		return nil, err
	}
	if engine := root.Get("minEngineVersion"); engine.Text() != "" {
		if m.MinEngineVersion, err = version.Parse(engine.Text()); err != nil {
			return nil, engine.Errorf(change.InvalidVersion, "%v", err)
		}
	}
	if m.RangeRetaining() {
		m.usedSurface = map[string][]string{}
		for _, declared := range m.Ranges {
			m.usedSurface[declared.Name] = sortedSet(declared.Place.Parent().Get("usedSurface"))
		}
	}
	return m, nil
}

func readLanguage(root document.Node) (int, error) {
	switch language := root.Get("ckLanguage"); language.Text() {
	case "", "1":
		return 1, nil
	case "2":
		return 2, nil
	default:
		return 0, language.Errorf(format.Unknown, "ckLanguage %s is not supported: it must be 1 or 2", document.Excerpt(language.Text()))
	}
}

// origin returns the value that the author wrote, which for a compiled file is the value itself.
func (m *Model) origin(n document.Node) document.Node {
	if m.origins != nil && n.Document() == m.root.Document() {
		return m.origins[n.Order()]
	}
	return n
}

func (m *Model) locate(n document.Node) *change.Location { return m.origin(n).Location() }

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
		m.index = map[ElementID]document.Node{}
		for e := range m.Elements() {
			m.index[e.ElementID] = e.node
		}
	})
	return m.index[ElementID{string(k), id}]
}
