package api

import (
	"strings"
	"testing"

	"umwelt/core/engine"
	"umwelt/core/format"
	"umwelt/core/version"
)

// How two schemas relate, by their values and by the policy.
const (
	same     = "patch patch patch patch"
	narrower = "major minor minor major" // the second accepts less
	shifted  = "major major major major"
	// declares is for a second schema that declares more: going back removes it.
	declares = "minor minor major major"
)

// keywordCases are model-labelled. Each has two schemas, and four levels: from
// the first to the second as input and as output, then back as input and as output.
var keywordCases = [][3]string{
	// Types and null
	{`{type: number}`, `{type: integer}`, narrower},
	{`{type: [string, "null"]}`, `{type: string}`, narrower},
	{`{}`, `{type: object}`, narrower},
	{`true`, `false`, narrower},
	{`{type: string}`, `{type: boolean}`, shifted},
	{`{type: [integer, number]}`, `{type: number}`, same},
	{`{type: number, multipleOf: 1}`, `{type: integer}`, same},
	{`{type: boolean}`, `{enum: [true, false]}`, same},
	{`{type: "null"}`, `{const: null}`, same},
	{`{not: {}}`, `false`, same},
	// Numbers
	{`{maximum: 10}`, `{exclusiveMaximum: 10}`, narrower},
	{`{minimum: 0.1}`, `{minimum: 0.10000000000000000001}`, narrower},
	{`{maximum: 9007199254740993}`, `{maximum: 9007199254740992}`, narrower},
	{`{type: integer, maximum: 9.5}`, `{type: integer, exclusiveMaximum: 10}`, same},
	{`{type: integer, minimum: 1, multipleOf: 5}`, `{type: integer, minimum: 5, multipleOf: 5}`, same},
	{`{multipleOf: 0.01}`, `{multipleOf: 0.1}`, narrower},
	{`{multipleOf: 2}`, `{multipleOf: 3}`, shifted},
	{`{allOf: [{multipleOf: 4}, {multipleOf: 6}]}`, `{multipleOf: 12}`, same},
	{`{type: string, minimum: 3}`, `{type: string}`, same},
	{`{type: integer, minimum: 1, maximum: 3}`, `{enum: [1, 2, 3]}`, same},
	{`{$schema: "http://json-schema.org/draft-04/schema#", minimum: 1, exclusiveMinimum: true}`, `{exclusiveMinimum: 1}`, same},
	// Strings
	{`{maxLength: 5}`, `{maxLength: 4}`, narrower},
	{`{type: string}`, `{type: string, minLength: 0}`, same},
	{`{pattern: "^a"}`, `{pattern: "^ab"}`, narrower},
	{`{pattern: '^\d+$'}`, `{pattern: "^[0-9][0-9]*$"}`, same},
	{`{pattern: "^(a|b)*$"}`, `{pattern: "^(a*b*)*$"}`, same},
	{`{pattern: "^[a-z]{2,4}$"}`, `{pattern: "^[a-z]+$", minLength: 2, maxLength: 4}`, same},
	{`{pattern: "abc"}`, `{pattern: "^abc$"}`, narrower},
	{`{pattern: "^[a-m]+$"}`, `{pattern: "^[g-z]+$"}`, shifted},
	{`{pattern: '^\u00e9$'}`, `{pattern: "^é$"}`, same},
	{`{pattern: '^(?=.*\d).{8,}$'}`, `{pattern: '^(?=.*\d)(?!admin).{8,}$'}`, narrower},
	{`{pattern: '^(a)\1$'}`, `{pattern: '^(b)\1$'}`, shifted},
	{`{pattern: '^(a)\1$'}`, `{pattern: '^(a)\1$', title: twice}`, same},
	{`{enum: [ab, ac]}`, `{enum: [ab, ac], pattern: "^a"}`, same},
	{`{type: string}`, `{type: string, format: email}`, narrower},
	{`{format: uri-reference}`, `{format: uri}`, narrower},
	{`{format: date}`, `{format: date-time}`, shifted},
	{`{type: string}`, `{type: string, contentMediaType: text/html}`, same},
	// Enums
	{`{enum: [a]}`, `{enum: [a, b]}`, declares},
	{`{const: a}`, `{enum: [a]}`, same},
	{`{const: a}`, `{const: b}`, shifted},
	{`{type: string}`, `{type: string, enum: [a]}`, narrower},
	{`{enum: [a, null]}`, `{enum: [a]}`, narrower},
	{`{type: string, enum: [a, 1]}`, `{enum: [a]}`, same},
	{`{enum: [{a: 1}]}`, `{type: object, required: [a], maxProperties: 1, additionalProperties: {const: 1}}`, same},
	{`{oneOf: [{const: a, title: A}]}`, `{oneOf: [{const: a, title: A}, {const: b, title: B}]}`, declares},
	{`{anyOf: [{type: integer}, {const: a}]}`, `{anyOf: [{type: integer}, {const: a}, {const: b}]}`, declares},
	{`{anyOf: [{enum: [a, b]}, {type: integer}]}`, `{anyOf: [{const: a}, {type: integer}, {const: b}]}`, same},
	{`{anyOf: [{enum: [a]}, {type: "null"}]}`, `{enum: [a, null]}`, same},
	{`{not: {enum: [a]}}`, `{not: {enum: [a, b]}}`, narrower},
	{`{if: {enum: [a]}, then: false}`, `{if: {enum: [a, b]}, then: false}`, narrower},
	{`{oneOf: [{enum: [1]}, {type: string}]}`, `{oneOf: [{enum: [1, a]}, {type: string}]}`, "major minor minor major"},
	// Objects
	{`{type: object}`, `{type: object, properties: {a: {type: string}}}`, declares},
	{`{additionalProperties: false}`, `{properties: {a: {}}, additionalProperties: false}`, declares},
	{`{type: object}`, `{type: object, properties: {a: {}}, required: [a]}`, "major minor major major"},
	{`{properties: {a: {}}}`, `{properties: {a: {}}, required: [a]}`, narrower},
	{`{required: [a]}`, `{required: [a], properties: {a: {type: string}}}`, "major minor major major"},
	{`{type: object}`, `{type: object, properties: {a: false}}`, narrower},
	{`{additionalProperties: {type: integer}}`, `{properties: {a: {type: string}}, additionalProperties: {type: integer}}`, shifted},
	{`{additionalProperties: {type: integer}}`, `{properties: {a: {type: integer}}, additionalProperties: {type: integer}}`, declares},
	{`{patternProperties: {"^x": {type: integer}}}`, `{properties: {x1: {minimum: 0}}, patternProperties: {"^x": {type: integer}}}`, "major minor major major"},
	{`{type: object}`, `{type: object, additionalProperties: false}`, narrower},
	{`{type: object}`, `{type: object, additionalProperties: {}}`, same},
	{`{patternProperties: {"^x": {type: number}}}`, `{patternProperties: {"^x": {type: integer}}}`, narrower},
	{`{patternProperties: {"^x-": {}}, additionalProperties: false}`, `{patternProperties: {"^x-a": {}}, additionalProperties: false}`, narrower},
	{`{patternProperties: {"": {type: string}}}`, `{additionalProperties: {type: string}}`, same},
	{`{propertyNames: {maxLength: 3}}`, `{propertyNames: {maxLength: 2}}`, narrower},
	{`{propertyNames: {pattern: "^x"}}`, `{patternProperties: {"^x": {}}, additionalProperties: false}`, same},
	{`{minProperties: 1}`, `{minProperties: 2}`, narrower},
	{`{required: [a]}`, `{required: [a], minProperties: 1}`, same},
	{`{properties: {a: {}}, additionalProperties: false}`, `{properties: {a: {}}, additionalProperties: false, maxProperties: 1}`, same},
	{`{properties: {a: {}, b: {}}, additionalProperties: false}`, `{allOf: [{properties: {a: {}}, additionalProperties: false}, {properties: {b: {}}}]}`, narrower},
	{`{properties: {a: {default: 1}}}`, `{properties: {a: {default: 2}}}`, "major patch major patch"},
	{`{properties: {a: {}}}`, `{properties: {a: {default: 2}}}`, "patch patch major patch"},
	{`{type: string, default: null}`, `{type: string}`, same},
	{`{not: false, default: 1}`, `{not: false, default: "1"}`, "major patch major patch"},
	{`{propertyNames: {enum: [a]}}`, `{propertyNames: {enum: [a, b]}}`, declares},
	{`{additionalProperties: {properties: {a: {}}}}`, `{patternProperties: {"": {properties: {a: {}, b: {}}}}}`, declares},
	{`{additionalProperties: {properties: {a: {}}}}`, `{additionalProperties: false}`, "major major minor major"},
	{`{properties: {a: {}}}`, `{properties: {a: {deprecated: true}}}`, "minor minor minor minor"},
	// Arrays
	{`{items: {type: number}}`, `{items: {type: integer}}`, narrower},
	{`{type: array}`, `{type: array, uniqueItems: true}`, narrower},
	{`{maxItems: 1}`, `{maxItems: 1, uniqueItems: true}`, same},
	{`{items: false}`, `{maxItems: 0}`, same},
	{`{prefixItems: [{type: string}], items: false}`, `{prefixItems: [{type: string}], maxItems: 1}`, same},
	{`{prefixItems: [{type: string}]}`, `{prefixItems: [{type: string}, {type: integer}]}`, narrower},
	{`{prefixItems: [{type: string}, {type: integer}]}`, `{prefixItems: [{type: integer}, {type: string}]}`, shifted},
	{`{prefixItems: [{type: string}], items: {type: string}}`, `{items: {type: string}}`, same},
	{`{items: [{type: string}], additionalItems: {type: integer}}`, `{prefixItems: [{type: string}], items: {type: integer}}`, same},
	{`{contains: {type: number}}`, `{contains: {type: integer}}`, narrower},
	{`{contains: {const: 1}}`, `{contains: {const: 1}, minContains: 2}`, narrower},
	{`{contains: {const: 1}, maxContains: 2}`, `{contains: {const: 1}, maxContains: 1}`, narrower},
	{`{contains: true}`, `{minItems: 1}`, same},
	{`{type: [array, string], items: {properties: {a: {}}}}`, `{type: string}`, "major major minor major"},
	// Combinations
	{`{anyOf: [{type: string}, {type: integer}, {type: boolean}]}`, `{anyOf: [{type: integer}, {type: string}]}`, narrower},
	{`{anyOf: [{type: string}, {type: integer}]}`, `{oneOf: [{type: string}, {type: integer}]}`, same},
	{`{anyOf: [{type: number}, {type: integer}]}`, `{oneOf: [{type: number}, {type: integer}]}`, narrower},
	{`{anyOf: [{type: number}, {type: integer, maximum: 5}]}`, `{anyOf: [{type: number}, {type: integer, maximum: 3}]}`, same},
	{`{type: integer, anyOf: [{type: integer, maximum: 10}, {type: integer, minimum: 11}]}`, `{type: integer}`, same},
	{`{oneOf: [{type: string}, {type: integer}]}`, `{oneOf: [{type: string}, {type: integer}, {type: number}]}`, shifted},
	{`{anyOf: [{required: [a]}, {required: [b]}]}`, `{oneOf: [{required: [a]}, {required: [b]}]}`, narrower},
	{`{type: object, properties: {a: {type: string}}, anyOf: [{required: [a]}, {required: [b]}]}`,
		`{anyOf: [{type: object, properties: {a: {type: string}}, required: [a]}, {type: object, properties: {a: {type: string}}, required: [b]}]}`, same},
	{`{type: object, required: [k], properties: {k: {enum: [a, b]}}}`,
		`{oneOf: [{type: object, required: [k], properties: {k: {const: a}}}, {type: object, required: [k], properties: {k: {const: b}}}]}`, same},
	{`{anyOf: [{type: "null"}, {type: object}]}`, `{anyOf: [{type: "null"}, {type: object, properties: {a: {type: string}}}]}`, declares},
	{`{not: {not: {type: string}}}`, `{type: string}`, same},
	{`{not: {anyOf: [{type: string}, {type: integer}]}}`, `{allOf: [{not: {type: string}}, {not: {type: integer}}]}`, same},
	{`{not: {required: [a, b]}}`, `{not: {required: [a]}}`, narrower},
	{`{anyOf: [{enum: [a]}, {type: string}]}`, `{anyOf: [{enum: [a, b]}, {type: string}]}`, declares},
	{`{anyOf: [{anyOf: [{properties: {a: {}}, type: object}, {properties: {b: {}}, type: object}]}, {type: "null"}]}`,
		`{anyOf: [{properties: {a: {}}, type: object}, {properties: {b: {}}, type: object}, {type: "null"}]}`, same},
	// Conditions
	{`{if: {required: [k]}, then: {properties: {x: {properties: {y: {}}}}}}`, `{if: {required: [k], title: K}, then: {properties: {x: {properties: {y: {}, z: {}}}}}}`, declares},
	{`{if: {required: [a]}, then: {required: [b]}}`, `{if: {required: [a]}, then: {required: [b, c]}}`, narrower},
	{`{type: object, if: {required: [a]}, then: {required: [b]}}`, `{type: object, dependentRequired: {a: [b]}}`, same},
	{`{if: {required: [a]}, then: {required: [b]}}`, `{anyOf: [{not: {required: [a]}}, {required: [b]}]}`, same},
	{`{if: {required: [a]}, then: {properties: {b: {}}}}`, `{if: {required: [a]}, then: {properties: {b: {}, c: {type: string}}}}`, declares},
	{`{if: {type: string}, else: {properties: {b: {type: number}}}}`, `{if: {type: string}, else: {properties: {b: {type: integer}}}}`, narrower},
	{`{type: object}`, `{type: object, if: {properties: {k: {const: a}}}, else: {required: [x]}}`, narrower},
	{`{then: false}`, `{}`, same},
	{`{dependencies: {a: [b]}}`, `{dependentRequired: {a: [b]}}`, same},
	{`{dependentSchemas: {a: {minProperties: 2}}}`, `{dependentSchemas: {a: {minProperties: 3}}}`, narrower},
	{`{allOf: [{properties: {a: {}}}], unevaluatedProperties: false}`, `{properties: {a: {}}, additionalProperties: false}`, same},
	{`{allOf: [{properties: {a: {}}}]}`, `{allOf: [{properties: {a: {}}}], unevaluatedProperties: false}`, narrower},
	{`{allOf: [{properties: {a: {}}}], unevaluatedProperties: false}`, `{allOf: [{properties: {a: {}, b: {}}}], unevaluatedProperties: false}`, declares},
	{`{oneOf: [{required: [a], properties: {a: {}}}, {required: [b], properties: {b: {}}}], unevaluatedProperties: false}`,
		`{oneOf: [{required: [a], properties: {a: {}, c: {}}}, {required: [b], properties: {b: {}}}], unevaluatedProperties: false}`, declares},
	{`{prefixItems: [{}], unevaluatedItems: false}`, `{maxItems: 1}`, same},
	// References and dialects
	{`{properties: {next: {$ref: "#"}, n: {type: number}}}`, `{properties: {next: {$ref: "#"}, n: {type: integer}}}`, narrower},
	{`{properties: {next: {$ref: "#"}}}`, `{properties: {next: {properties: {next: {$ref: "#"}}}}}`, same},
	{`{not: {items: {$ref: "#"}}}`, `{not: {items: {$ref: "#/$defs/x"}}, $defs: {x: {not: {items: {$ref: "#"}}}}}`, same},
	{`{$ref: "#a", $defs: {x: {$anchor: a, type: number}}}`, `{$id: "https://example.com/r", $ref: "x", $defs: {x: {$id: "x", type: integer}}}`, narrower},
	{`{$schema: "http://json-schema.org/draft-07/schema#", $ref: "#/definitions/a", maximum: 1, definitions: {a: {type: number}}}`,
		`{$schema: "https://json-schema.org/draft/2019-09/schema", $ref: "#/definitions/a", maximum: 1, definitions: {a: {type: number}}}`, narrower},
	{`{$schema: "http://json-schema.org/draft-04/schema#", type: integer, const: 1}`, `{type: integer}`, same},
	{`{$ref: l, $defs: {t: {$dynamicAnchor: t, type: number}, l: {$id: l, items: {$dynamicRef: "#t"}, $defs: {t: {$dynamicAnchor: t}}}}}`,
		`{$ref: l, $defs: {t: {$dynamicAnchor: t, type: integer}, l: {$id: l, items: {$dynamicRef: "#t"}, $defs: {t: {$dynamicAnchor: t}}}}}`, narrower},
	{`{$defs: {a: {type: number}}}`, `{$defs: {a: {type: integer}}}`, narrower},
	{`{$defs: {a: {}}}`, `{$defs: {a: {}, b: {}}}`, declares},
	{`{type: string, $defs: {unused: {type: number}}}`, `{type: string}`, same},
	{`{minimum: five}`, `{minimum: six}`, shifted},
}

func TestEachKeywordInBothDirections(t *testing.T) {
	t.Parallel()
	for _, c := range keywordCases {
		var got, details []string
		for _, pair := range [][2]string{{c[0], c[1]}, {c[1], c[0]}} {
			for _, direction := range []format.Direction{format.Input, format.Output} {
				result := classify(t, engine.ClassifyRequest{Old: text(pair[0]), New: text(pair[1]), Direction: direction})
				got, details = append(got, result.Level.String()), append(details, listing(result))
			}
		}
		if strings.Join(got, " ") != c[2] {
			t.Errorf("%s and %s: got %v, want %s\n%s", c[0], c[1], got, c[2], strings.Join(details, "\n"))
		}
	}
}

func TestTheSameDataIsNoChange(t *testing.T) {
	for _, c := range [][2]string{
		{`{type: [string, integer], required: [a, b], enum: [1, x]}`, `{"enum": ["x", 1.0], "required": ["b", "a"], "type": ["integer", "string"]}`},
		{`{oneOf: [{type: string}, {required: [a, b]}], allOf: [{minimum: 1}, {maximum: 2}]}`, `{allOf: [{maximum: 2}, {minimum: 1}], oneOf: [{required: [b, a]}, {type: string}]}`},
		{`{type: string, version: 1.0.0, $id: "https://example.com/v1.0/a.json"}`, `{type: string, version: 2.0.0, $id: "https://example.com/v2.0/a.json"}`},
	} {
		if result := classify(t, engine.ClassifyRequest{Old: text(c[0]), New: text(c[1]), Direction: format.Both}); result.Level != version.None {
			t.Errorf("%s and %s: %s", c[0], c[1], listing(result))
		}
	}
}

func TestWitnessesAreWholeSmallInstances(t *testing.T) {
	for _, c := range [][3]string{
		{`{required: [id], properties: {id: {type: string, format: uuid}, tags: {items: {maxLength: 3}}}}`,
			`{required: [id], properties: {id: {type: string, format: uuid}, tags: {items: {maxLength: 2}}}}`, `{"id":"00000000-0000-4000-8000-000000000000","tags":["aaa"]}`},
		{`{pattern: "^[a-z]+-[0-9]+$"}`, `{pattern: "^[a-z]+-[1-9][0-9]*$"}`, `"a-0"`},
		{`{type: number, maximum: 0.3}`, `{type: number, maximum: 0.25}`, `0.3`},
		{`{pattern: '^(a)\1$'}`, `{pattern: '^(b)\1$'}`, ``},
	} {
		got := classify(t, engine.ClassifyRequest{Old: text(c[0]), New: text(c[1])}).Changes[0]
		if got.Unproven != (c[2] == "") || !got.Unproven && string(got.Witness.Value) != c[2] {
			t.Errorf("%s to %s: got %+v, want %s", c[0], c[1], got.Witness, c[2])
		}
	}
}
