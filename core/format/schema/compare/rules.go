package compare

import (
	"umwelt/core/change"
	"umwelt/core/version"
)

var (
	inputNarrowed = change.Rule{
		ID: "schema.input-narrowed", Level: version.Major,
		What: "A request, a payload or a document may hold fewer values.",
		Why:  "Input that was valid is now rejected.",
		Fix:  "Keep accepting the old values until the next major.",
	}
	inputWidened = change.Rule{
		ID: "schema.input-widened", Level: version.Minor,
		What: "A request, a payload or a document may hold more values.",
		Why:  "All input that was valid still is.",
	}
	outputWidened = change.Rule{
		ID: "schema.output-widened", Level: version.Major,
		What: "A response, a result or a callback may hold more values.",
		Why:  "Clients may now receive something that could not arrive before.",
		Fix:  "Put the new values in a new property.",
	}
	outputNarrowed = change.Rule{
		ID: "schema.output-narrowed", Level: version.Minor,
		What: "A response, a result or a callback may hold fewer values.",
		Why:  "Clients already handle everything that can arrive.",
	}
	propertyRemoved = change.Rule{
		ID: "schema.property-removed", Level: version.Major,
		What: "A declared property was removed or renamed, or became readOnly in input or writeOnly in output.",
		Why:  "Clients send or read it, even if it was optional or deprecated.",
		Fix:  "Keep it beside its successor until the next major.",
	}
	propertyAdded = change.Rule{
		ID: "schema.property-added", Level: version.Minor,
		What: "An optional property was declared in input, or any property in output.",
		Why:  "Clients need not send it, and must ignore what they do not know.",
	}
	declarationsRemoved = change.Rule{
		ID: "schema.alternative-removed", Level: version.Major,
		What: "A type, a branch or a condition went or was rewritten, and took declared properties or enum values with it.",
		Why:  "Clients are written against what it declared.",
		Fix:  "Keep it as one more alternative until the next major.",
	}
	enumValueRemoved = change.Rule{
		ID: "schema.enum-value-removed", Level: version.Major,
		What: "A value of an enum or a const was removed or renamed.",
		Why:  "Clients send it, or branch on it.",
		Fix:  "Keep it until the next major.",
	}
	enumValueAdded = change.Rule{
		ID: "schema.enum-value-added", Level: version.Minor,
		What: "An enum in input gained a value.",
		Why:  "The other values keep their meaning.",
	}
	outputEnumValueAdded = change.Rule{
		ID: "schema.output-enum-value-added", Level: version.Minor,
		What: "An enum in output gained a value.",
		Why:  "The other values keep their meaning. Note that clients must cope with a value that they do not know.",
	}
	discriminatorChanged = change.Rule{
		ID: "schema.discriminator-changed", Level: version.Major,
		What: "A discriminator lost a value, has another property, is new in input, or is gone from output.",
		Why:  "The tag that picks a variant is no longer the one that clients use.",
		Fix:  "Keep the old values in the mapping; a renamed schema needs an entry under its old name.",
	}
	variantAdded = change.Rule{
		ID: "schema.variant-added", Level: version.Minor,
		What: "A discriminator gained a value, is new in output, or is gone from input.",
		Why:  "The tags that clients use still work.",
	}
	defaultChanged = change.Rule{
		ID: "schema.default-changed", Level: version.Major,
		What: "A default in input has another value, or is gone.",
		Why:  "Input that leaves it out may now mean something else.",
		Fix:  "Keep the default until the next major.",
	}
	defaultNoted = change.Rule{
		ID: "schema.default-noted", Level: version.Patch,
		What: "A default is now written down, or one in output changed.",
		Why:  "The same values are valid, and none is said to mean something else.",
	}
	xmlChanged = change.Rule{
		ID: "schema.xml-changed", Level: version.Major,
		What: "The xml keyword changed in a schema that travels as XML.",
		Why:  "Elements and attributes have other names on the wire.",
		Fix:  "Keep it until the next major.",
	}
	deprecationChanged = change.Rule{
		ID: "schema.deprecation-changed", Level: version.Minor,
		What: "An operation, a parameter or a schema was deprecated, or no longer is.",
		Why:  "It keeps working.",
	}
	definitionRemoved = change.Rule{
		ID: "schema.definition-removed", Level: version.Major,
		What: "A file that holds only definitions lost one.",
		Why:  "Other files refer to it by name.",
		Fix:  "Keep it, if only as a $ref to its successor.",
	}
	definitionAdded = change.Rule{
		ID: "schema.definition-added", Level: version.Minor,
		What: "A file that holds only definitions gained one.",
		Why:  "Nothing refers to it yet.",
	}
	undecided = change.Rule{
		ID: "schema.undecided", Level: version.Major,
		What: "Comparing two schemas took more than the budget allows.",
		Why:  "It is undecided, so major.",
		Fix:  "Simplify the schema, or waive the change after checking it yourself.",
	}
)

// Rules lists the rules for schemas.
func Rules() []change.Rule {
	return []change.Rule{
		inputNarrowed, inputWidened, outputWidened, outputNarrowed, propertyRemoved, propertyAdded,
		declarationsRemoved, enumValueRemoved, enumValueAdded, outputEnumValueAdded, discriminatorChanged, variantAdded,
		defaultChanged, defaultNoted, xmlChanged, deprecationChanged, definitionRemoved, definitionAdded,
		undecided,
	}
}

// Narrowed returns the rule for something that allows less than before.
func Narrowed(flow Flow) *change.Rule {
	return [...]*change.Rule{&inputNarrowed, &outputNarrowed}[flow]
}

// Widened returns the rule for something that allows more than before.
func Widened(flow Flow) *change.Rule { return [...]*change.Rule{&inputWidened, &outputWidened}[flow] }
