package ck

import "slices"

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

	schemaKey   = text("$schema")
	description = text("description")
	memberName  = text("name").identity().like(&nameForm)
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
		schemaKey.apart(),
		text("dependencies").many().apart(),
		elements("dependencyRanges", rangeShape).apart(),
		opaque("compatibility").apart(),
		text("minEngineVersion").apart(),
		opaque("migrations").apart(),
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
		flag("isCollectionRoot").computed(),
		elementID("typeId"),
		refTo(kindType, "derivedFromCkTypeId"),
		flag("isFinal"),
		flag("isAbstract"),
		elements("indexes", indexShape).apart(),
		elements("associations", associationShape).withExtras(),
		flag("enableChangeStreamPreAndPostImages"),
		description,
		text("displayNameRule"),
		text("displayDescriptionRule"),
		text("ownerAttributePath"),
		refTo(kindInterface, "implements").each(kindTypeInterface, "implemented interface").v2(),
		elements("methods", methodShape(kindTypeMethod, "method")).v2(),
		visibility,
		derivable,
		object("writeAccess", choice("principals", "Interactive", "Client").many(), text("channels").many().like(&channelForm)).v2(),
		elements("attributes", assignmentShape(kindTypeAttribute, "type attribute")),
	}}
	indexShape = &shape{kindTypeIndex, "index", []field{
		choice("indexType", "None", "Ascending", "Text", "Unique", "UniqueNotDeleted").required(),
		text("language"),
		object("fields", integer("weight").like(&countForm), text("attributePaths").many().required().like(&pathForm)).many(),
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
		flag("securitySensitive").onlyIfSet().v2(),
	}}

	recordShape = &shape{kindRecord, "record", []field{
		elementID("recordId"),
		refTo(kindRecord, "derivedFromCkRecordId"),
		flag("isFinal"),
		flag("isAbstract"),
		description,
		text("recordKey"),
		flag("enableChangeStreamPreAndPostImages").unused(),
		visibility,
		derivable,
		elements("attributes", assignmentShape(kindRecordAttribute, "record attribute")),
	}}

	enumShape = &shape{kindEnum, "enum", []field{
		elementID("enumId"),
		flag("useFlags"),
		flag("isExtensible"),
		elements("values", &shape{kindEnumValue, "enum value", []field{
			integer("key").required().like(&countForm), memberName, description, flag("isExtension"),
		}}),
		description,
		visibility,
	}}

	roleShape = &shape{kindRole, "association role", []field{
		elementID("id"),
		text("inboundName").required().like(&nameForm),
		text("outboundName").required().like(&nameForm),
		choice("inboundMultiplicity", multiplicityOrder...).required(),
		choice("outboundMultiplicity", multiplicityOrder...).required(),
		description,
		visibility,
		elements("attributes", assignmentShape(kindRoleAttribute, "association role attribute")),
	}}

	interfaceShape = &shape{kindInterface, "interface", []field{
		elementID("interfaceId").like(&interfaceIDForm),
		description,
		elements("attributes", &shape{kindInterfaceAttribute, "interface member", []field{
			refTo(kindAttribute, "id").required(), memberName, isOptional,
		}}),
		refTo(kindInterface, "extends").each(kindInterfaceExtends, "extended interface"),
		elements("associations", interfaceAssociationShape).apart(),
		elements("methods", methodShape(kindInterfaceMethod, "interface method")),
		flag("deprecated").onlyIfSet(),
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
		text("name").identity().like(&parameterForm),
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
		memberName,
		text("autoCompleteValues").many(),
		text("autoIncrementReference"),
		isOptional,
		ownership,
		choice("access", accessOrder...).or("ReadWrite").v2(),
	}}
}

func methodShape(k kind, label string) *shape {
	return &shape{k, label, []field{
		elementID("methodId").like(&methodIDForm),
		choice("kind", "Instance", "Static").or("Instance"),
		description,
		elements("parameters", parameterShape),
		object("result", choice("valueType", methodValueTypes...).required(), valueRecord, valueEnum, flag("sensitive").onlyIfSet()).apart(),
		elements("errors", &shape{kindMethodError, "method error", []field{text("code").identity().like(&errorCodeForm), description}}),
		object("authorization",
			text("roles").many().apart(),
			flag("allowSelf").apart(),
			text("scopes").many().apart(),
			choice("dataAccess", "Read", "Write").or("Write"),
		).apart(),
		object("execution",
			integer("timeoutSeconds").or("15").like(&timeoutForm),
			flag("idempotent"),
			choice("handler", "service", "pipeline").or("service"),
			choice("mode", "sync", "async").or("sync"),
		).apart(),
		visibility,
		flag("replacesGenericCreate").onlyIfSet(),
	}}
}

// The files of a source model that hold no elements.
var (
	compatibility = object("compatibility",
		object("acknowledge", text("change"), text("reason")).many(),
	).v2()
	manifestShape = &shape{label: "manifest", fields: []field{
		schemaKey, text("modelId").required(), opaque("dependencies"), description, choice("ckLanguage", "1", "2"), compatibility,
	}}

	migrationMeta = object("meta",
		schemaKey,
		text("ckModelId").required(),
		object("migrations",
			text("fromVersion").required().like(&versionForm),
			text("toVersion").required().like(&versionForm),
			text("scriptPath").required(),
			description,
			flag("breaking"),
		).many().required(),
	)
	// A script's body is opaque. It is described only as far as a catalog adds defaults to it.
	migrationScripts = object("scripts",
		schemaKey,
		text("sourceVersion").required(),
		text("targetVersion").required(),
		description,
		object("preConditions", opaque("type"), migrationTarget).many().withExtras(),
		object("steps",
			text("stepId").required(),
			description,
			choice("action", "Transform", "Update", "Delete", "Add").required(),
			migrationTarget,
			opaque("data"),
			object("transform", opaque("type"), opaque("newCkTypeId"), opaque("targetAttribute"), opaque("sourceAttribute")).withExtras(),
			opaque("onConflict"),
			flag("continueOnError"),
		).many().required().withExtras(),
		object("postValidations",
			opaque("validationId"), description, opaque("type"), migrationTarget, opaque("severity"),
		).many().withExtras(),
	).many().withExtras()
	migrationTarget = object("target", opaque("ckTypeId"), opaque("filter"), flag("blueprintSourceOnly")).withExtras()
)
