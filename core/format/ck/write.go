package ck

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/document"
)

const compiledSchema = "https://schemas.meshmakers.cloud/construction-kit-compiled.schema.json"

// content is a model's values, whether they lie in one compiled file or in many source files.
type content struct {
	// root is the manifest, or the compiled model.
	root document.Node
	// definitions holds the top-level elements, by the key of their list.
	definitions map[string][]document.Node
	meta        document.Node
	scripts     []document.Node
}

func (m *Model) content() content {
	migrations := m.root.Get("migrations")
	c := content{m.root, map[string][]document.Node{}, migrations.Get("meta"), slices.Collect(migrations.Get("scripts").Items())}
	for _, f := range modelShape.fields {
		if f.holdsDefinitions() {
			c.definitions[f.key] = slices.Collect(m.root.Get(f.key).Items())
		}
	}
	return c
}

// writer writes a model as compact JSON, in the order of the shapes.
type writer struct {
	jsonWriter
	// spell returns the text of a single value, which may be absent, and whether to write it.
	spell func(f *field, object, value document.Node) (string, bool)
	// rejected holds values to leave out.
	rejected map[document.Node]bool
	// essential leaves out what a republished model may differ in.
	essential bool
}

// spell returns a value as a catalog has it.
func (m *Model) spell(f *field, _, value document.Node) (string, bool) {
	switch {
	case f.holds == flagValue:
		return strconv.FormatBool(value.IsTrue()), value.IsTrue() || !f.sparse
	case !value.Exists():
		return "", false
	case f.holds == refValue:
		owner, id, _ := strings.Cut(value.Text(), "/")
		return owner + "/" + versioned(id), true
	}
	return m.scalar(f, value, false), true
}

// model takes the id and the dependencies from m, and the rest from c.
func (w *writer) model(m *Model, c content) {
	w.open("", '{', c.root)
	for i := range modelShape.fields {
		switch f := &modelShape.fields[i]; f.key {
		case "$schema":
			w.text(f.key, compiledSchema, c.root)
		case "dependencies":
			w.pins(m.Pins, cmp.Or(c.root.Get(f.key), c.root))
		case "dependencyRanges":
			w.ranges(m, c.root.Get("dependencies"))
		case "compatibility":
			if block := c.root.Get(f.key); block.Get("acknowledge").Len() > 0 && !w.essential {
				w.value(f.key, &compatibility, c.root, block)
			}
		case "minEngineVersion":
			if !m.MinEngineVersion.IsZero() {
				w.text(f.key, m.MinEngineVersion.String(), c.root)
			}
		case "migrations":
			w.migrations(c)
		case "modelId":
			w.text(f.key, m.ID.String(), m.Place)
		case "description", "ckLanguage":
			w.field(f, c.root, c.root.Get(f.key))
		default:
			if definitions := c.definitions[f.key]; len(definitions) > 0 || !f.language2 {
				w.list(f, c.root, c.root, sortedByID(f.shape, definitions))
			}
		}
	}
	w.close('}')
}

// sortedByID sorts by name and then by element version, so that X-2 comes before X-10.
func sortedByID(s *shape, definitions []document.Node) []document.Node {
	type entry struct {
		name, number string
		node         document.Node
	}
	key := s.idKey()
	entries := make([]entry, len(definitions))
	for i, node := range definitions {
		name, number, _ := strings.Cut(node.Get(key).Text(), "-")
		entries[i] = entry{name, cmp.Or(number, "1"), node}
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(strings.Compare(a.name, b.name), len(a.number)-len(b.number), strings.Compare(a.number, b.number))
	})
	sorted := make([]document.Node, len(entries))
	for i, e := range entries {
		sorted[i] = e.node
	}
	return sorted
}

func (w *writer) pins(pins []Dependency, origin document.Node) {
	w.open("dependencies", '[', origin)
	for _, pin := range pins {
		w.text("", pin.Name+"-"+pin.Floor.String(), pin.Place)
	}
	w.close(']')
}

func (w *writer) ranges(m *Model, origin document.Node) {
	if !m.RangeRetaining() {
		return
	}
	w.open("dependencyRanges", '[', origin)
	for _, declared := range m.Ranges {
		w.open("", '{', declared.Place)
		w.text("range", declared.String(), declared.Place)
		w.text("floor", declared.Floor.String(), declared.Place)
		w.open("usedSurface", '[', declared.Place)
		for _, entry := range m.usedSurface[declared.Name] {
			w.text("", entry, declared.Place)
		}
		w.close(']')
		w.text("usedSurfaceHash", surfaceHash(m.usedSurface[declared.Name]), declared.Place)
		w.close('}')
	}
	w.close(']')
}

func (w *writer) migrations(c content) {
	if c.meta.Exists() {
		w.open("migrations", '{', c.meta)
		w.value(migrationMeta.key, &migrationMeta, c.root, c.meta)
		w.list(&migrationScripts, c.root, c.meta, c.scripts)
		w.close('}')
	}
}

func (w *writer) field(f *field, object, member document.Node) {
	switch {
	case f.dropped || w.rejected[member]:
	case member.Kind() <= document.Null:
		if !f.list && f.holds != objectValue {
			w.scalar(f.key, f, object, document.Node{})
		}
	case f.list && member.Kind() == document.Array:
		if member.Len() > 0 || !w.essential {
			w.list(f, object, member, slices.Collect(member.Items()))
		}
	default:
		w.value(f.key, f, object, member)
	}
}

func (w *writer) list(f *field, object, origin document.Node, items []document.Node) {
	w.open(f.key, '[', origin)
	for _, item := range items {
		w.value("", f, object, item)
	}
	w.close(']')
}

// value writes a member, or with no key an item. What does not fit its shape is
// copied: the loader does not check the parts that are never compared.
func (w *writer) value(key string, f *field, object, value document.Node) {
	switch {
	case w.rejected[value]:
	case f.holds == objectValue && value.Kind() == document.Object:
		w.object(key, f, value)
	case f.holds == objectValue || f.holds == anyValue || f.fault(value) != "":
		w.copy(key, value)
	default:
		w.scalar(key, f, object, value)
	}
}

func (w *writer) object(key string, f *field, object document.Node) {
	var members values
	f.shape.gather(object, &members)
	w.open(key, '{', object)
	for i := range f.shape.fields {
		w.field(&f.shape.fields[i], object, members[i])
	}
	if f.open && !f.holdsElements() {
		for extra, member := range object.Members() {
			if f.shape.position(extra) < 0 {
				w.copy(extra, member)
			}
		}
	}
	w.close('}')
}

func (w *writer) scalar(key string, f *field, object, value document.Node) {
	switch text, written := w.spell(f, object, value); {
	case !written:
	case f.holds == flagValue || f.holds == integerValue:
		w.literal(key, text, cmp.Or(value, object))
	default:
		w.text(key, text, cmp.Or(value, object))
	}
}
