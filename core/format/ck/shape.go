package ck

import "slices"

// kind names a sort of element in change keys.
type kind string

const (
	kindModel                kind = "Model"
	kindDependency           kind = "Dependency"
	kindDependencyRange      kind = "DependencyRange"
	kindType                 kind = "Type"
	kindTypeAttribute        kind = "TypeAttribute"
	kindTypeAssociation      kind = "TypeAssociation"
	kindTypeIndex            kind = "TypeIndex"
	kindTypeInterface        kind = "TypeInterface"
	kindTypeMethod           kind = "TypeMethod"
	kindAttribute            kind = "Attribute"
	kindEnum                 kind = "Enum"
	kindEnumValue            kind = "EnumValue"
	kindRecord               kind = "Record"
	kindRecordAttribute      kind = "RecordAttribute"
	kindRole                 kind = "AssociationRole"
	kindRoleAttribute        kind = "AssociationRoleAttribute"
	kindInterface            kind = "Interface"
	kindInterfaceAttribute   kind = "InterfaceAttribute"
	kindInterfaceExtends     kind = "InterfaceExtends"
	kindInterfaceAssociation kind = "InterfaceAssociation"
	kindInterfaceMethod      kind = "InterfaceMethod"
	kindParameter            kind = "MethodParameter"
	kindMethodError          kind = "MethodError"
)

// shape describes an object of a model. One with a kind is an element, and has changes of its own.
type shape struct {
	kind   kind
	label  string
	fields []field
}

// maxFields lets an object's fields be gathered on the stack.
const maxFields = 20

// field describes one key of an object.
type field struct {
	key    string
	holds  valueType
	list   bool
	needed bool
	// identifies marks the fields that pair an element with its other version.
	identifies bool
	// custom marks a field that the general comparison leaves alone.
	custom    bool
	language2 bool
	// derived marks a field that the compiler writes, and a source may not have.
	derived bool
	// dropped marks a field that a source may have, and the compiler does not write.
	dropped bool
	// sparse marks a flag that a catalog leaves out when it is false.
	sparse bool
	// open marks an object that may have keys which its shape does not list.
	open bool
	// form is how a source must spell the value. Published files are not held to it.
	form *form
	// fallback is the value of an absent field.
	fallback string
	choices  []string
	// shape describes an object, or names the kind of a reference that counts as an element.
	shape *shape
	// target is the kind of element that a reference names.
	target kind
}

type valueType uint8

const (
	textValue valueType = iota
	flagValue
	integerValue
	elementIDValue
	refValue
	objectValue
	anyValue
)

func text(key string) field    { return field{key: key} }
func flag(key string) field    { return field{key: key, holds: flagValue, fallback: "false"} }
func integer(key string) field { return field{key: key, holds: integerValue} }
func opaque(key string) field  { return field{key: key, holds: anyValue} }
func elementID(key string) field {
	return field{key: key, holds: elementIDValue, form: &elementIDForm}.identity()
}

func choice(key string, choices ...string) field { return field{key: key, choices: choices} }
func refTo(target kind, key string) field {
	return field{key: key, holds: refValue, target: target, form: &refForm}
}
func object(key string, fields ...field) field {
	return field{key: key, holds: objectValue, shape: &shape{label: key, fields: fields}}
}
func elements(key string, of *shape) field {
	return field{key: key, holds: objectValue, list: true, shape: of}
}

func (f field) many() field           { f.list = true; return f }
func (f field) required() field       { f.needed = true; return f }
func (f field) identity() field       { f.identifies = true; return f.required() }
func (f field) apart() field          { f.custom = true; return f }
func (f field) v2() field             { f.language2 = true; return f }
func (f field) or(value string) field { f.fallback = value; return f }
func (f field) like(m *form) field    { f.form = m; return f }
func (f field) computed() field       { f.derived = true; return f }
func (f field) unused() field         { f.dropped = true; return f.apart() }
func (f field) onlyIfSet() field      { f.sparse = true; return f }
func (f field) withExtras() field     { f.open = true; return f }
func (f field) each(k kind, label string) field {
	f.shape = &shape{kind: k, label: label}
	return f.many()
}

// position returns the index of the field with the key, or -1.
func (s *shape) position(key string) int {
	for i := range s.fields {
		if s.fields[i].key == key {
			return i
		}
	}
	return -1
}

// field returns the field with the key, or nil.
func (s *shape) field(key string) *field {
	if i := s.position(key); i >= 0 {
		return &s.fields[i]
	}
	return nil
}

// holdsElements reports whether the field is a list of elements.
func (f *field) holdsElements() bool { return f.shape != nil && f.shape.kind != "" }

// holdsDefinitions reports whether a field of modelShape is a list of top-level elements.
func (f *field) holdsDefinitions() bool { return f.holds == objectValue && !f.custom }

// idKey returns the key of a definition's id.
func (s *shape) idKey() string {
	return s.fields[slices.IndexFunc(s.fields, func(f field) bool { return f.identifies })].key
}

// keys lists the keys that a source may use.
func (s *shape) keys() []string {
	var keys []string
	for _, f := range s.fields {
		if !f.derived {
			keys = append(keys, f.key)
		}
	}
	return keys
}

// definitionList returns the field of a model that holds the definitions of a kind.
func definitionList(k kind) *field {
	return &modelShape.fields[slices.IndexFunc(modelShape.fields, func(f field) bool { return f.shape != nil && f.shape.kind == k })]
}
