package api

import (
	"slices"
	"strings"
	"testing"

	"umwelt/core/engine"
	"umwelt/core/format"
)

// Each helper wraps a fragment in a whole description.
func description(rest string) string {
	return `{openapi: 3.0.3, info: {title: T, version: 1.0.0}, ` + rest + `}`
}
func get(operation string) string   { return description(`paths: {/a: {get: {` + operation + `}}}`) }
func parameters(list string) string { return get(`parameters: [` + list + `]`) }
func responses(list string) string  { return get(`responses: {` + list + `}`) }
func request(content string) string { return get(`requestBody: {content: {` + content + `}}`) }
func asVersion(number, document string) string {
	return strings.Replace(document, "openapi: 3.0.3", number, 1)
}
func swagger(rest string) string { return asVersion(`swagger: "2.0"`, description(rest)) }

// both sends and returns the schema Pet.
func both(schemas string) string {
	content := `content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}`
	return description(`paths: {/a: {put: {requestBody: {` + content + `}}, get: {responses: {200: {` + content + `}}}}}, components: {schemas: {` + schemas + `}}`)
}

func secured(requirements, schemes string) string {
	return description(`paths: {/a: {get: {security: ` + requirements + `}}}, components: {securitySchemes: {` + schemes + `}}`)
}

const (
	key      = `key: {type: apiKey, in: header, name: X-Key}`
	oauth    = `oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {}}}}`
	catOrDog = `Cat: {type: object, properties: {lives: {type: integer}}}, Dog: {type: object, properties: {tricks: {type: integer}}}`
	cat      = `{$ref: "#/components/schemas/Cat"}`
	dog      = `{$ref: "#/components/schemas/Dog"}`
	pet      = `{$ref: "#/components/schemas/Pet"}`
	animal   = `{$ref: "#/components/schemas/Animal"}`
	tagged   = `discriminator: {propertyName: kind}`
	restated = "patch"
)

// animals is a base with a discriminator and its two subtypes, as springdoc writes them.
func animals(catTag string) string {
	return `Animal: {discriminator: {propertyName: k, mapping: {` + catTag + `: Cat}}}, Cat: {allOf: [` + animal + `, {properties: {lives: {}}}]}, Dog: {allOf: [` + animal + `, {}]}`
}

// openAPICases are model-labelled: old, new, and every change above patch.
var openAPICases = [][3]string{
	// Operations
	{get(``), description(`paths: {/a: {post: {}}}`), "major openapi.operation-removed Operation:GET /a#Removed; minor openapi.operation-added Operation:POST /a#Added"},
	{get(``), get(`deprecated: true`), "minor schema.deprecation-changed Operation:GET /a#Modified:deprecated"},
	{get(`operationId: a, tags: [x]`), get(`operationId: b, tags: [y], x-internal: true`), restated},
	{get(``), description(`paths: {/a: {$ref: "#/x-items/a"}}, x-items: {a: {get: {}}}`), restated},
	{description(`paths: {/a: {additionalOperations: {COPY: {}}, query: {}}}`), description(`paths: {/a: {query: {}}}`), "major openapi.operation-removed Operation:COPY /a#Removed"},
	// Parameters
	{parameters(``), parameters(`{name: q, in: query}`), "minor openapi.parameter-added Parameter:GET /a query q#Added"},
	{parameters(``), parameters(`{name: q, in: query, required: true}`), "major openapi.input-required Parameter:GET /a query q#Added"},
	{parameters(`{name: q, in: query}`), parameters(`{name: q, in: cookie}`),
		"major openapi.parameter-removed Parameter:GET /a query q#Removed; minor openapi.parameter-added Parameter:GET /a cookie q#Added"},
	{parameters(`{name: q, in: query, required: true}`), parameters(`{name: q, in: query}`), "minor openapi.requirement-eased Parameter:GET /a query q#Modified:required"},
	{parameters(`{name: X-Id, in: header}`), parameters(`{name: x-id, in: header}`), restated},
	{parameters(`{name: q, in: query, schema: {type: integer}}`), parameters(`{name: q, in: query, explode: false, schema: {type: integer}}`), restated},
	{parameters(`{name: q, in: query, schema: {type: array}}`), parameters(`{name: q, in: query, style: form, explode: true, schema: {type: array}}`), restated},
	{parameters(`{name: q, in: query, explode: false, schema: {type: array}}`), parameters(`{name: q, in: query, style: pipeDelimited, schema: {type: array}}`),
		"major openapi.serialization-changed Parameter:GET /a query q#Modified:style"},
	{parameters(`{name: q, in: query, schema: {type: object}}`), parameters(`{name: q, in: query, content: {application/json: {schema: {type: object}}}}`),
		"major openapi.serialization-changed Parameter:GET /a query q#Modified:style"},
	{parameters(`{name: q, in: query, allowEmptyValue: true}`), parameters(`{name: q, in: query}`), "major schema.input-narrowed Parameter:GET /a query q#Modified:allowEmptyValue"},
	{parameters(`{name: q, in: query, schema: {type: integer}}`), parameters(`{name: q, in: query, schema: {type: string}}`), "minor schema.input-widened Schema:GET /a query q#Modified:type"},
	{parameters(`{name: q, in: query, schema: {type: string}}`), parameters(`{name: q, in: query, schema: {type: integer}}`), "major schema.input-narrowed Schema:GET /a query q#Modified:type"},
	{parameters(`{name: q, in: query, schema: {type: integer}}`), parameters(`{name: q, in: query, schema: {type: string, format: uuid}}`),
		"major schema.input-narrowed Schema:GET /a query q#Modified:format; minor schema.input-widened Schema:GET /a query q#Modified:type"},
	{parameters(`{name: q, in: query, schema: {type: string}}`), parameters(`{name: q, in: query, schema: {type: array, items: {type: string}}}`),
		"minor schema.input-widened Schema:GET /a query q#Modified:type"},
	{parameters(`{name: q, in: query, schema: {type: integer, default: 10}}`), parameters(`{name: q, in: query, schema: {type: integer, default: 20}}`),
		"major schema.default-changed Schema:GET /a query q#Modified:default"},
	{parameters(`{name: q, in: query, schema: {}}`), parameters(`{name: q, in: query, schema: {default: 10}}`), restated},
	{parameters(`{name: q, in: query, schema: {type: array, items: {type: integer}}}`), parameters(`{name: q, in: query, schema: {type: array, items: {type: string}}}`),
		"minor schema.input-widened Schema:GET /a query q[]#Modified:type"},
	{parameters(`{name: q, in: query, schema: {enum: ["1"]}}`), parameters(`{name: q, in: query, schema: {enum: [1]}}`), restated},
	{parameters(`{name: x, in: query, schema: {}}`), parameters(`{name: g, in: query, schema: {type: object, required: [x], properties: {x: {}}}}`),
		"major openapi.input-required Parameter:GET /a query g x#Modified:required"},
	{parameters(`{name: f, in: query, schema: {type: object, properties: {x: {}}}}`), parameters(`{name: g, in: query, schema: {type: object, properties: {x: {}}, additionalProperties: false}}`),
		"major schema.input-narrowed Schema:GET /a query g#Modified:additionalProperties"},
	// Bodies
	{get(``), get(`requestBody: {content: {text/plain: {}}}`), "minor openapi.content-added RequestBody:GET /a#Added"},
	{get(``), get(`requestBody: {required: true, content: {text/plain: {}}}`), "major openapi.input-required RequestBody:GET /a#Added"},
	{request(`text/plain: {}`), get(``), "major openapi.content-removed RequestBody:GET /a#Removed"},
	{request(`text/plain: {}, text/csv: {}`), request(`TEXT/plain: {}`), "major openapi.content-removed MediaType:GET /a request text/csv#Removed"},
	{request(`image/*: {}`), request(`image/png: {}`), "major schema.input-narrowed MediaType:GET /a request image/*#Modified:type"},
	{responses(`200: {content: {"*/*": {}}}`), responses(`200: {content: {application/json: {}}}`), "minor schema.output-narrowed MediaType:GET /a response 200 */*#Modified:type"},
	{responses(`200: {content: {image/png: {}}}`), responses(`200: {content: {image/*: {}}}`), "major schema.output-widened MediaType:GET /a response 200 image/png#Modified:type"},
	{request(`image/png: {schema: {type: string, format: binary}}`), asVersion("openapi: 3.1.0", request(`image/png: {}`)), restated},
	{request(`multipart/form-data: {schema: {properties: {f: {}}}, encoding: {f: {contentType: "image/png, image/gif"}}}`),
		request(`multipart/form-data: {schema: {properties: {f: {}}}, encoding: {f: {contentType: image/png}}}`),
		"major schema.input-narrowed Field:GET /a request multipart/form-data f#Modified:contentType"},
	{responses(`200: {content: {application/jsonl: {itemSchema: {type: integer}}}}`), responses(`200: {content: {application/jsonl: {itemSchema: {type: number}}}}`),
		"major schema.output-widened Schema:GET /a response 200 application/jsonl itemSchema#Modified:type"},
	{request(`application/xml: {schema: {xml: {name: a}}}`), request(`application/xml: {schema: {xml: {name: b}}}`), "major schema.xml-changed Schema:GET /a request application/xml#Modified:xml"},
	{request(`application/json: {schema: {xml: {name: a}}}`), request(`application/json: {schema: {xml: {name: b}}}`), restated},
	{request(`multipart/form-data: {schema: {properties: {f: {type: string}}}}`), request(`multipart/form-data: {schema: {properties: {f: {type: string, format: binary}}}}`),
		"major openapi.serialization-changed Field:GET /a request multipart/form-data f#Modified:file"},
	{request(`multipart/form-data: {schema: {properties: {f: {type: object}}}}`),
		request(`multipart/form-data: {schema: {properties: {f: {type: object}}}, encoding: {f: {contentType: application/json}}}`), restated},
	// Responses
	{responses(`default: {content: {a/b: {schema: {type: object}}}}`), responses(`default: {content: {a/b: {schema: {type: object}}}}, 404: {content: {a/b: {schema: {type: string}}}}`),
		"major schema.output-widened Schema:GET /a response 404 a/b#Modified:type; minor openapi.status-added Response:GET /a 404#Added"},
	{responses(`200: {}, 404: {}`), responses(`200: {}, default: {}`), "major openapi.status-removed Response:GET /a 404#Removed; minor openapi.status-added Response:GET /a default#Added"},
	{responses(`200: {}`), responses(`200: {}, 202: {}`), "major openapi.success-status-added Response:GET /a 202#Added"},
	{responses(`404: {}`), responses(`4XX: {}`), "minor openapi.status-added Response:GET /a 4XX#Added; minor openapi.status-regrouped Response:GET /a 404#Removed"},
	{responses(`200: {headers: {ETag: {}}}`), responses(`200: {}`), "major openapi.parameter-removed Header:GET /a response 200 header ETag#Removed"},
	{responses(`200: {}`), responses(`200: {headers: {ETag: {required: true}}}`), "minor openapi.parameter-added Header:GET /a response 200 header ETag#Added"},
	{responses(`200: {headers: {ETag: {required: true}}}`), responses(`200: {headers: {ETag: {}}}`), "major openapi.output-optional Header:GET /a response 200 header ETag#Modified:required"},
	{responses(`200: {content: {text/plain: {}}}`), responses(`200: {}`), "major openapi.content-removed ResponseBody:GET /a response 200#Removed"},
	// Security and servers
	{secured(`[]`, key), secured(`[{key: []}]`, key), "major openapi.security-tightened Security:GET /a#Modified:requirements"},
	{secured(`[{key: []}]`, key), secured(`[{key: []}, {}]`, key), "minor openapi.security-loosened Security:GET /a#Modified:requirements"},
	{secured(`[{key: []}, {oauth: []}]`, key+","+oauth), secured(`[{key: [], oauth: []}]`, key+","+oauth), "major openapi.security-tightened Security:GET /a#Modified:requirements"},
	{secured(`[{oauth: [a]}]`, oauth), secured(`[{oauth: [a, b]}]`, oauth), "major openapi.security-tightened Security:GET /a#Modified:requirements"},
	{secured(`[{oauth: []}]`, oauth), secured(`[{oauth: []}]`, strings.Replace(oauth, "/token", "/t", 1)), "major openapi.security-tightened SecurityScheme:oauth#Modified:credentials"},
	{secured(`[{key: []}]`, key), secured(`[{token: []}]`, `token: {type: apiKey, in: header, name: x-key}`), restated},
	{get(`servers: [{url: "https://a.example"}]`), get(`servers: [{url: "https://A.example:443/"}, {url: "https://b.example"}]`), "minor openapi.server-added Server:GET /a https://b.example#Added"},
	{get(`servers: [{url: "https://{r}.example", variables: {r: {default: eu, enum: [eu, us]}}}]`), get(`servers: [{url: "https://eu.example"}]`),
		"major openapi.server-removed Server:GET /a https://us.example#Removed"},
	{get(`servers: [{url: "/{v}", variables: {v: {default: v1}}}]`), get(`servers: [{url: "/{v}", variables: {v: {default: v2}}}]`), "major openapi.server-removed Server:GET /a /v1#Modified:url"},
	{description(`paths: {"/{from}/{to}": {get: {}}}`), description(`paths: {"/{to}/{from}": {get: {}}}`),
		"major openapi.parameter-removed Parameter:GET /{to}/{from} path from#Modified:position; major openapi.parameter-removed Parameter:GET /{to}/{from} path to#Modified:position"},
	{description(`servers: [{url: /api}], paths: {/a: {get: {}}}`), description(`paths: {/api/a: {get: {}}}`), restated},
	{description(`servers: [{url: /v1}], paths: {/a: {get: {}}, /b: {get: {servers: [{url: /x}]}}}`), description(`paths: {/v1/a: {get: {}}, /v1/b: {get: {servers: [{url: /x}]}}}`),
		"major openapi.operation-removed Operation:GET /b#Removed; minor openapi.operation-added Operation:GET /v1/b#Added"},
	// Callbacks and webhooks swap the two sides
	{description(`webhooks: {w: {post: {responses: {200: {content: {a/b: {schema: {maximum: 2}}}}}}}}`), description(`webhooks: {w: {post: {responses: {200: {content: {a/b: {schema: {maximum: 1}}}}}}}}`),
		"major schema.input-narrowed Schema:POST webhook w response 200 a/b#Modified:maximum"},
	{get(`callbacks: {c: {"{$url}": {post: {}}}}`), get(`callbacks: {d: {"{$url}": {post: {parameters: [{name: X, in: header, required: true}]}}}}`),
		"minor openapi.parameter-added Parameter:GET /a callback d {$url} POST header X#Added"},
	{get(`callbacks: {c: {"{$url}": {post: {}}}}`), get(``), "major openapi.operation-removed Operation:POST callback c of GET /a#Removed"},
	// Schemas
	{both(`Pet: {properties: {a: {}}}`), both(`Pet: {properties: {a: {readOnly: true}}}`), "major schema.property-removed Property:Pet.a#Removed"},
	{both(`Pet: {properties: {a: {}}}`), both(`Pet: {properties: {a: {writeOnly: true}}}`), "major schema.property-removed Property:Pet.a#Removed"},
	{both(`Pet: {properties: {a: {readOnly: true, maximum: 2}}}`), both(`Pet: {required: [a], properties: {a: {readOnly: true, maximum: 1}}}`),
		"minor schema.output-narrowed Property:Pet.a#Modified:required; minor schema.output-narrowed Schema:Pet.a#Modified:maximum"},
	{both(`Pet: {type: integer, format: int32}`), both(`Pet: {type: integer, format: int64}`), "major schema.output-widened Schema:Pet#Modified:format"},
	{both(`Pet: {type: integer, minimum: 0, maximum: 9}`), both(`Pet: {type: integer, minimum: 0, maximum: 9, format: int32}`), restated},
	{both(`Pet: {allOf: [` + cat + `]}, ` + catOrDog), both(`Pet: {nullable: true, allOf: [` + cat + `]}, ` + catOrDog), "major schema.output-widened Schema:Pet#Modified:type"},
	{both(`Pet: {nullable: true, allOf: [` + cat + `]}, ` + catOrDog), asVersion("openapi: 3.1.0", both(`Pet: {oneOf: [{type: "null"}, `+cat+`]}, `+catOrDog)), restated},
	{both(`Pet: {type: string, nullable: true}`), asVersion("openapi: 3.1.0", both(`Pet: {type: string, nullable: true}`)), "major schema.input-narrowed Schema:Pet#Modified:type"},
	{both(`Pet: {properties: {friend: ` + cat + `}}, ` + catOrDog), both(`Pet: {properties: {friend: ` + dog + `}}, ` + catOrDog), "major schema.property-removed Schema:Pet.friend#Modified:$ref"},
	{both(`Pet: {oneOf: [` + cat + `, ` + dog + `], ` + tagged + `}, ` + catOrDog),
		strings.ReplaceAll(both(`Pet: {oneOf: [`+cat+`, `+dog+`], `+tagged+`}, `+catOrDog), "Dog", "Hound"),
		"major schema.discriminator-changed Variant:Pet=Dog#Removed; major schema.output-widened Variant:Pet=Hound#Added"},
	{both(`Pet: {` + tagged + `}, Cat: {allOf: [` + pet + `, {properties: {lives: {}}}]}`), both(`Pet: {` + tagged + `}, Cat: {allOf: [` + pet + `]}, Dog: {allOf: [` + pet + `]}`),
		"major schema.property-removed Property:Cat.lives#Removed; minor schema.variant-added Variant:Pet=Dog#Added"},
	{both(`Pet: {oneOf: [{type: string}, ` + cat + `]}, ` + catOrDog), both(`Pet: {type: string}, ` + catOrDog), "major schema.alternative-removed Alternative:Pet(Cat)#Removed"},
	{description(`components: {schemas: {A: {}, B: {}}}`), description(`components: {schemas: {A: {}, C: {}}}`),
		"major schema.definition-removed Definition:B#Removed; minor schema.definition-added Definition:C#Added"},
	{both(`Pet: {enum: [a]}`), both(`Pet: {enum: [a, b]}`), `minor schema.enum-value-added EnumValue:Pet="b"#Added`},
	{both(`Pet: {oneOf: [` + cat + `, ` + dog + `], discriminator: {propertyName: k, mapping: {a: Cat, b: Dog, c: Cat}}}, ` + catOrDog),
		both(`Pet: {oneOf: [` + cat + `, ` + dog + `], discriminator: {propertyName: k, mapping: {a: Cat, b: Dog, c: Dog}}}, ` + catOrDog),
		"major schema.property-removed Schema:Pet discriminator mapping c#Modified:$ref"},
	{both(`Pet: {oneOf: [` + cat + `, ` + dog + `]}, ` + animals("cat")), both(`Pet: {oneOf: [` + cat + `, ` + dog + `]}, ` + animals("kitty")),
		"major schema.discriminator-changed Variant:Animal=cat#Removed; minor schema.variant-added Variant:Animal=kitty#Added"},
	{both(`Pet: {type: object, allOf: [` + animal + `]}, ` + animals("cat")), both(`Pet: {type: object, allOf: [` + animal + `]}, ` + animals("cat") + `, Lion: {allOf: [` + pet + `]}`),
		"minor schema.variant-added Variant:Animal=Lion#Added"},
	{both(`Pet: {oneOf: [` + cat + `, ` + dog + `], ` + tagged + `}, Cat: {allOf: [` + pet + `], title: A}, Dog: {allOf: [` + pet + `]}`),
		both(`Pet: {oneOf: [` + cat + `, ` + dog + `], ` + tagged + `}, Cat: {allOf: [` + pet + `], title: B}, Dog: {allOf: [` + pet + `]}`), restated},
	// Across versions
	{swagger(`host: a.example, basePath: /v1, schemes: [https], paths: {/a: {get: {parameters: [{name: q, in: query, type: array, items: {type: string}, collectionFormat: multi}]}}}`),
		description(`servers: [{url: "https://a.example/v1"}], paths: {/a: {get: {parameters: [{name: q, in: query, schema: {type: array, items: {type: string}}}]}}}`), restated},
	{swagger(`paths: {/a: {get: {parameters: [{name: q, in: query, type: array}]}}}`), parameters(`{name: q, in: query, schema: {type: array}}`),
		"major openapi.serialization-changed Parameter:GET /a query q#Modified:style"},
	{swagger(`paths: {/a: {get: {parameters: [{name: f, in: formData, type: file, required: true}]}}}`),
		request(`multipart/form-data: {schema: {type: object, required: [f], properties: {f: {type: string, format: binary}}}}`), restated},
	{swagger(`paths: {/a: {get: {parameters: [{name: f, in: formData, type: string}]}}}`), swagger(`paths: {/a: {get: {parameters: [{name: f, in: formData, type: string, required: true}]}}}`),
		"major schema.input-narrowed Property:GET /a f#Modified:required"},
	{swagger(`paths: {/a: {get: {security: [{b: []}]}}}, securityDefinitions: {b: {type: basic}}`), secured(`[{b: []}]`, `b: {type: http, scheme: Basic}`), restated},
	{swagger(`produces: [a/b, c/d], paths: {/a: {get: {responses: {200: {schema: {}}}}}}`), swagger(`produces: [a/b], paths: {/a: {get: {responses: {200: {schema: {}}}}}}`),
		"major openapi.content-removed MediaType:produces c/d#Removed"},
}

// abovePatch is [listing] without the patch changes, or "patch" if those are all.
func abovePatch(result engine.ClassifyResult) string {
	lines := slices.DeleteFunc(strings.Split(listing(result), "; "), func(line string) bool { return strings.HasPrefix(line, "patch") })
	if len(lines) == 0 {
		return restated
	}
	return strings.Join(lines, "; ")
}

func TestOpenAPI(t *testing.T) {
	t.Parallel()
	for _, c := range openAPICases {
		if got := abovePatch(classify(t, engine.ClassifyRequest{Old: text(c[0]), New: text(c[1])})); got != c[2] {
			t.Errorf("\nold  %s\nnew  %s\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
		if result := classify(t, engine.ClassifyRequest{Old: text(c[1]), New: text(strings.Replace(c[1], "1.0.0", "2.0.0", 1))}); result.Format != format.OpenAPI || len(result.Changes) > 0 {
			t.Errorf("%s differs from itself: %s", c[1], listing(result))
		}
	}
}

func TestOneEditIsOneChangeAtItsLine(t *testing.T) {
	const document = `openapi: 3.1.0
info: {title: T, version: 1.4.0}
paths:
  /pets:
    post: {requestBody: {content: {application/json: {schema: {$ref: "parts/pet.yaml"}}}}}
    get: {parameters: [&limit {name: limit, in: query, schema: {maximum: 50}}]}
  /owners:
    put: {requestBody: {content: {application/json: {schema: {properties: {pets: {items: {$ref: "parts/pet.yaml"}}}}}}}}
    get: {parameters: [*limit]}
`
	files := func(maximum, length string) engine.Source {
		return engine.Source{Files: map[string]string{
			"api.yaml":       strings.Replace(document, "50", maximum, 1),
			"parts/pet.yaml": "properties:\n  mother: {$ref: '#'}\n  name:\n    maxLength: " + length,
		}}
	}
	result := classify(t, engine.ClassifyRequest{Old: files("50", "9"), New: files("20", "8")})
	var got []string
	for _, c := range result.Changes {
		got = append(got, c.Level.String()+" "+c.New.String()+" "+strings.Join(c.Affects, ", ")+" "+string(c.Witness.Value))
	}
	want := []string{`major api.yaml:6:65 GET /pets, GET /owners 21`, `major parts/pet.yaml:4:5 POST /pets, PUT /owners {"name":"aaaaaaaaa"}`}
	if !slices.Equal(got, want) || result.MinimumVersion.String() != "2.0.0" {
		t.Errorf("got %q and %s", got, result.MinimumVersion)
	}
}

func TestAnEditBehindANameThatLooksLikeData(t *testing.T) {
	for _, name := range []string{"default", "example", "x-shared"} {
		files := func(valueType string) engine.Source {
			return engine.Source{Name: "api.yaml", Files: map[string]string{
				"api.yaml":   responses(`200: {$ref: "parts.yaml#/` + name + `"}`),
				"parts.yaml": name + ": {content: {a/b: {schema: {$ref: value.yaml}}}}", "value.yaml": "type: " + valueType,
			}}
		}
		if got := abovePatch(classify(t, engine.ClassifyRequest{Old: files("string"), New: files("integer")})); got != "major schema.output-widened Schema:value.yaml#Modified:type" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
