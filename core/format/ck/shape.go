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
)

func text(key string) field      { return field{key: key} }
func flag(key string) field      { return field{key: key, holds: flagValue, fallback: "false"} }
func integer(key string) field   { return field{key: key, holds: integerValue} }
func elementID(key string) field { return field{key: key, holds: elementIDValue}.identity() }

func choice(key string, choices ...string) field { return field{key: key, choices: choices} }
func refTo(target kind, key string) field        { return field{key: key, holds: refValue, target: target} }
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

func (s *shape) field(key string) *field { return &s.fields[s.position(key)] }

// Orders in which a later value is the stricter or the looser one.
var (
	accessOrder       = []string{"ReadWrite", "ReadOnly", "MethodOnly", "Hidden"}
	multiplicityOrder = []string{"One", "ZeroOrOne", "N"}
)

var (
	methodValueTypes = []string{
		"String", "Boolean", "DateTime", "DateTimeOffset", "TimeSpan", "Int", "Int64", "Double",
		"StringArray", "IntArray", "Enum", "Record",
	}
	attributeValueTypes = append(slices.Clone(methodValueTypes), "RecordArray", "Binary", "BinaryLinked", "GeospatialPoint", "Secret")

	description = text("description")
	isOptional  = flag("isOptional")
	visibility  = choice("visibility", "Public", "Internal").or("Public").v2()
	derivable   = choice("derivable", "Any", "Model").v2() // its default depends on the language
	ownership   = choice("ownership", "SeedOwned", "TenantOwned", "RuntimeState", "Secret")
	valueRecord = refTo(kindRecord, "valueCkRecordId")
	valueEnum   = refTo(kindEnum, "valueCkEnumId")
)

// The fields of each shape are in the order that a catalog writes them.
var (
	modelShape = &shape{kindModel, "model", []field{
		text("dependencies").many().apart(),
		elements("dependencyRanges", rangeShape).apart(),
		elements("types", typeShape),
		elements("associationRoles", roleShape),
		elements("attributes", attributeShape),
		elements("records", recordShape),
		elements("enums", enumShape),
		elements("interfaces", interfaceShape).v2(),
		text("modelId").required().apart(),
		description,
		integer("ckLanguage").or("1"),
	}}
	dependencyShape = &shape{kind: kindDependency, label: "dependency"}
	rangeShape      = &shape{kindDependencyRange, "dependency range", []field{
		text("range").required(), text("floor"), text("usedSurface").many(), text("usedSurfaceHash"),
	}}

	typeShape = &shape{kindType, "type", []field{
		flag("isCollectionRoot"),
		elementID("typeId"),
		refTo(kindType, "derivedFromCkTypeId"),
		flag("isFinal"),
		flag("isAbstract"),
		elements("indexes", indexShape).apart(),
		elements("associations", associationShape),
		flag("enableChangeStreamPreAndPostImages"),
		description,
		text("displayNameRule"),
		text("displayDescriptionRule"),
		text("ownerAttributePath"),
		refTo(kindInterface, "implements").each(kindTypeInterface, "implemented interface").v2(),
		elements("methods", methodShape(kindTypeMethod, "method")).v2(),
		visibility,
		derivable,
		object("writeAccess", choice("principals", "Interactive", "Client").many(), text("channels").many()).v2(),
		elements("attributes", assignmentShape(kindTypeAttribute, "type attribute")),
	}}
	indexShape = &shape{kindTypeIndex, "index", []field{
		choice("indexType", "None", "Ascending", "Text", "Unique", "UniqueNotDeleted").required(),
		text("language"),
		object("fields", integer("weight"), text("attributePaths").many().required()).many(),
	}}
	associationShape = &shape{kindTypeAssociation, "type association", []field{
		refTo(kindRole, "id").identity(),
		refTo(kindType, "targetCkTypeId").identity(),
		refTo(kindAttribute, "targetCkAttributeIds").many(),
		refTo(kindInterface, "targetCkInterfaceId").v2(),
	}}

	attributeShape = &shape{kindAttribute, "attribute", []field{
		elementID("id"),
		choice("valueType", attributeValueTypes...).required(),
		valueRecord,
		valueEnum,
		text("defaultValues").many(),
		ownership.apart(),
		flag("isRuntimeState"),
		description,
		object("metaData", text("key").required(), text("value"), description).many(),
		visibility,
		flag("securitySensitive").v2(),
	}}

	recordShape = &shape{kindRecord, "record", []field{
		elementID("recordId"),
		refTo(kindRecord, "derivedFromCkRecordId"),
		flag("isFinal"),
		flag("isAbstract"),
		description,
		text("recordKey"),
		visibility,
		derivable,
		elements("attributes", assignmentShape(kindRecordAttribute, "record attribute")),
	}}

	enumShape = &shape{kindEnum, "enum", []field{
		elementID("enumId"),
		flag("useFlags"),
		flag("isExtensible"),
		elements("values", &shape{kindEnumValue, "enum value", []field{
			integer("key").required(), text("name").identity(), description, flag("isExtension"),
		}}),
		description,
		visibility,
	}}

	roleShape = &shape{kindRole, "association role", []field{
		elementID("id"),
		text("inboundName").required(),
		text("outboundName").required(),
		choice("inboundMultiplicity", multiplicityOrder...).required(),
		choice("outboundMultiplicity", multiplicityOrder...).required(),
		description,
		visibility,
		elements("attributes", assignmentShape(kindRoleAttribute, "association role attribute")),
	}}

	interfaceShape = &shape{kindInterface, "interface", []field{
		elementID("interfaceId"),
		description,
		elements("attributes", &shape{kindInterfaceAttribute, "interface member", []field{
			refTo(kindAttribute, "id").required(), text("name").identity(), isOptional,
		}}),
		refTo(kindInterface, "extends").each(kindInterfaceExtends, "extended interface"),
		elements("associations", interfaceAssociationShape).apart(),
		elements("methods", methodShape(kindInterfaceMethod, "interface method")),
		flag("deprecated"),
		visibility,
	}}
	interfaceAssociationShape = &shape{kindInterfaceAssociation, "interface association", []field{
		refTo(kindRole, "id").required().apart(),
		refTo(kindType, "targetCkTypeId").apart(),
		refTo(kindInterface, "targetCkInterfaceId").apart(),
		choice("multiplicity", multiplicityOrder...),
		isOptional,
	}}

	parameterShape = &shape{kindParameter, "method parameter", []field{
		text("name").identity(),
		choice("valueType", methodValueTypes...).required(),
		valueRecord,
		valueEnum,
		isOptional,
		flag("sensitive"),
		description,
	}}
)

func assignmentShape(k kind, label string) *shape {
	return &shape{k, label, []field{
		refTo(kindAttribute, "id").required(),
		text("name").identity(),
		text("autoCompleteValues").many(),
		text("autoIncrementReference"),
		isOptional,
		ownership,
		choice("access", accessOrder...).or("ReadWrite").v2(),
	}}
}

func methodShape(k kind, label string) *shape {
	return &shape{k, label, []field{
		elementID("methodId"),
		choice("kind", "Instance", "Static").or("Instance"),
		description,
		elements("parameters", parameterShape),
		object("result", choice("valueType", methodValueTypes...).required(), valueRecord, valueEnum, flag("sensitive")).apart(),
		elements("errors", &shape{kindMethodError, "method error", []field{text("code").identity(), description}}),
		object("authorization",
			text("roles").many().apart(),
			flag("allowSelf").apart(),
			text("scopes").many().apart(),
			choice("dataAccess", "Read", "Write").or("Write"),
		).apart(),
		object("execution",
			integer("timeoutSeconds").or("15"),
			flag("idempotent"),
			choice("handler", "service", "pipeline").or("service"),
			choice("mode", "sync", "async").or("sync"),
		).apart(),
		visibility,
		flag("replacesGenericCreate"),
	}}
}
