package ck_test

import (
	"fmt"
	"strings"
	"testing"

	"umwelt/core/format/ck"
)

const (
	anAttribute = "attributes {id: A, valueType: Int}\n"
	aSecret     = "attributes {id: S, valueType: Secret}\n"
	aRole       = "associations {id: R, inboundName: I, outboundName: O, inboundMultiplicity: N, outboundMultiplicity: N}\n"
	named       = anAttribute + "interfaces {interfaceId: I-1, attributes: [{id: '@A', name: A}]}\n"
	callable    = "interfaces {interfaceId: I-1, methods: [{methodId: Do-1, parameters: [{name: p, valueType: Int}]}]}\n"
	internal    = "visibility: Internal"
)

// messageCases lists every finding of each source: its place and number, and then part of its text.
var messageCases = []struct {
	name   string
	source files
	want   string
}{
	{"unknown key", model(manifest, `types {typeId: T, BASE, isfinal: true}`),
		`types/a.yaml:2 27 unknown key "isfinal" in type 'T'; the nearest known one is "isFinal"`},
	{"a mistyped key is one fault", model(manifest, "attributes {id: A, valuetype: Int}\ntypes {typeID: T, BASE}\ntypes {typeId: U, derivedFromCkTypeId: '@T'}"),
		`attributes/a.yaml:2 27 the nearest known one is "valueType"
		types/a.yaml:2 27 the nearest known one is "typeId"`},
	{"unknown key of the manifest", model(manifest+"types: []", ""), `ckModel.yaml:4 27 unknown key "types"`},
	{"computed key", model(manifest, `types {typeId: T, BASE, isCollectionRoot: true}`), `types/a.yaml:2 27 worked out by the compiler`},
	{"extra key of an association", model(manifest, aRole+`types {typeId: T, BASE, associations: [{id: '@R', targetCkTypeId: '@T', targetAttributes: []}]}`),
		`types/a.yaml:2 warning 27 "targetAttributes" of type association '${this}/R' is dropped`},
	{"malformed values", model(manifest, `
		attributes {id: A, valueType: string}
		attributes {id: b, valueType: Int}
		attributes {id: C, valueType: Int, isRuntimeState: yes}
		attributes {id: D, valueType: Int, defaultValues: 1}
		attributes {id: E}
		attributes {id: F, valueType: RecordArray}
		attributes {id: G, valueType: Enum}
		attributes text
		enums {enumId: E, values: [{key: -1, name: V}]}
		enums {enumId: F, values: [{key: 0, name: A_b}]}
		interfaces {interfaceId: I}
		interfaces {interfaceId: J-1, associations: [{id: '@R'}]}
		interfaces {interfaceId: K-1, methods: [{methodId: A.B-1}]}
		interfaces {interfaceId: L-1, methods: [{methodId: A-1, execution: {timeoutSeconds: 301}}]}
		interfaces {interfaceId: M-1, methods: [{methodId: A-1, parameters: [{name: P, valueType: Int}]}]}
		interfaces {interfaceId: N-1, methods: [{methodId: A-1, errors: [{code: oops}]}]}
		types {typeId: T, derivedFromCkTypeId: Entity}
		types {typeId: U, BASE, writeAccess: {principals: []}}`),
		`attributes/a.yaml:2 27 valueType is "string", but must be one of String, Boolean
		attributes/a.yaml:3 27 id is "b", but must be an id that starts with a capital
		attributes/a.yaml:4 27 must be true or false, not a string
		attributes/a.yaml:5 27 defaultValues must be a list, not a number
		attributes/a.yaml:6 27 attribute 'E' has no valueType
		attributes/a.yaml:7 27 needs a valueCkRecordId
		attributes/a.yaml:8 27 needs a valueCkEnumId
		attributes/a.yaml:9 27 this attribute must be an object, not a string
		enums/a.yaml:2 27 from 0 to
		enums/a.yaml:3 27 letters and digits
		interfaces/a.yaml:2 27 ends in its version
		interfaces/a.yaml:3 27 exactly one of
		interfaces/a.yaml:4 27 without dots
		interfaces/a.yaml:5 27 from 1 to 300
		interfaces/a.yaml:6 27 start in lower case
		interfaces/a.yaml:7 27 such as NOT_FOUND
		types/a.yaml:2 27 a reference such as
		types/a.yaml:3 27 neither list may be empty`},
	{"a broken file hides no other fault, and causes none", with(model(manifest, `types {typeId: T, attributes: [{id: '@A', name: A}]}`), "attributes/a.yaml", "attributes:\n- id: A\n  id: B"),
		`attributes/a.yaml:3 INVALID_SOURCE duplicate key "id"
		types/a.yaml:2 9 has no derivedFromCkTypeId`},
	{"empty file", with(model(manifest, ""), "types/a.yaml", "# nothing"), `types/a.yaml:1 warning MISPLACED_SOURCE the file is empty`},
	{"keys of language 2", model("modelId: M\ncompatibility: {}", "enums {enumId: E, visibility: Public}\ninterfaces {interfaceId: I-1}"),
		`ckModel.yaml:2 90 compatibility needs ckLanguage: 2
		enums/a.yaml:2 90 visibility needs
		interfaces/a.yaml:1 90 interfaces needs`},
	{"acknowledgements", model(manifest+"compatibility:\n acknowledge:\n - {change: a, reason: b}\n - {change: a, reason: c}\n - {change: b}\n - {change: ' ', reason: b}\n - {change: 'c*', reason: b}\n - {change: d, reason: \"a\\nb\"}", ""),
		`ckModel.yaml:7 130 already acknowledged on line 6
		ckModel.yaml:8 130 no reason
		ckModel.yaml:9 130 no change
		ckModel.yaml:10 130 no wildcard
		ckModel.yaml:11 130 one line`},

	{"faulty dependencies", model("modelId: M\ndependencies:\n- System-[2,3)\n- M\n- Old\n- Old\n- Gone", `types {typeId: T, derivedFromCkTypeId: '${Gone}/T'}`),
		`ckModel.yaml:3 27 needs two or three numbers
		ckModel.yaml:4 27 cannot depend on itself
		ckModel.yaml:6 DUPLICATE_ELEMENT already on line 5
		ckModel.yaml:7 NO_MATCHING_VERSION has nothing named Gone`},
	{"dependency on a dependent", model("modelId: M\ndependencies: [User]", ""), `ckModel.yaml:2 62 needs M itself`},
	{"two versions of one model", model("modelId: M\ndependencies:\n- Old\n- System-2.5", ""), `ckModel.yaml:3 66 Old 1.0.0 needs System 2.5.0, but System 2.5 resolves to 2.6.0`},
	{"a dependency brings System in", model("modelId: M\ndependencies: [Old]", `types {typeId: T, BASE}`), ""},
	{"System is never implied", model("modelId: M", `types {typeId: T, BASE}`), `types/a.yaml:2 62 System is not among the dependencies`},
	{"unknown references", model(manifest, `
		types {typeId: T, derivedFromCkTypeId: '${Sytem}/Entity'}
		types {typeId: U, derivedFromCkTypeId: '${System}/Entiti'}
		types {typeId: V, derivedFromCkTypeId: System/Entity}
		types {typeId: W, BASE, attributes: [{id: '@T', name: T}]}`),
		`types/a.yaml:2 62 the nearest known one is "System"
		types/a.yaml:3 UNKNOWN_REFERENCE System-2.6.0 has no type 'Entiti-1'; the nearest known one is "Entity-1"
		types/a.yaml:4 62 this names System-1.0.0, but the model is compiled with System-2.6.0
		types/a.yaml:5 UNKNOWN_REFERENCE M-1.0.0 has no attribute 'T-1'`},
	{"missing scripts", with(model(manifest, ""), "migrations/migration-meta.yaml", "ckModelId: M\nmigrations:\n- {fromVersion: 1, toVersion: 2, scriptPath: a.yaml}\n- {fromVersion: 1, toVersion: 2, scriptPath: ../../a.yaml}"),
		`migrations/migration-meta.yaml:3 64 migrations/a.yaml does not exist
		migrations/migration-meta.yaml:4 64 outside the model's folder`},
	{"script without a meta", with(model(manifest, ""), "migrations/a.yaml", "{}"), `migrations/a.yaml:1 warning MISPLACED_SOURCE has no migration-meta.yaml`},

	{"duplicate definitions", model(manifest, strings.Repeat(anAttribute+aRole+"types {typeId: T, BASE}\nrecords {recordId: R}\nenums {enumId: E}\ninterfaces {interfaceId: I-1}\n", 2)),
		`associations/a.yaml:3 7 duplicate association role 'R-1': it is already on line 2
		attributes/a.yaml:3 6 'A-1'
		enums/a.yaml:3 45 'E-1'
		interfaces/a.yaml:3 92 'I-1'
		records/a.yaml:3 33 'R-1'
		types/a.yaml:3 8 'T-1'`},
	{"duplicate in another file", with(model(manifest, `enums {enumId: E}`), "enums/b.yaml", "enums: [{enumId: E-1}]"), `enums/b.yaml:1 45 already at enums/a.yaml:2`},
	{"duplicate members", model(manifest, anAttribute+`enums {enumId: E, values: [{key: 0, name: A}, {key: 0, name: B}]}
		types {typeId: T, BASE, attributes: [{id: '@A', name: A}, {id: '@A', name: A}]}
		types {typeId: U, BASE, attributes: [{id: '@A', name: A}, {id: '@A', name: B}]}
		types {typeId: V, BASE, methods: [{methodId: Do-1}, {methodId: Do-1}]}`),
		`enums/a.yaml:2 DUPLICATE_ELEMENT duplicate key 0
		types/a.yaml:2 DUPLICATE_ELEMENT duplicate type attribute 'A'
		types/a.yaml:3 DUPLICATE_ELEMENT already assigns the attribute M/A-1, as 'A'
		types/a.yaml:4 100 duplicate method 'Do-1'`},
	{"inherited members", model(manifest, anAttribute+`types {typeId: B, BASE, methods: [{methodId: Do-1}]}
		types {typeId: T, derivedFromCkTypeId: '@B', attributes: [{id: '${System}/Name', name: Label}]}
		types {typeId: U, derivedFromCkTypeId: '@B', attributes: [{id: '@A', name: Name}]}
		types {typeId: V, derivedFromCkTypeId: '@B', methods: [{methodId: Do-1}, {methodId: Do-2}]}`),
		`types/a.yaml:3 12 already inherits the attribute System/Name-1 from type System/Entity-1
		types/a.yaml:4 13 an attribute named 'Name'
		types/a.yaml:5 100 cannot override it`},
	{"bases", model(manifest, `
		interfaces {interfaceId: I-1, extends: ['@I-1']}
		records {recordId: R, derivedFromCkRecordId: '@S'}
		records {recordId: S, derivedFromCkRecordId: '@R'}
		types {typeId: T, derivedFromCkTypeId: '${System}/Sealed'}
		types {typeId: U, derivedFromCkTypeId: '${System}/Closed'}`),
		`interfaces/a.yaml:2 INVALID_BASE inherits from itself
		records/a.yaml:2 INVALID_BASE inherits from itself
		records/a.yaml:3 INVALID_BASE inherits from itself
		types/a.yaml:2 21 type System/Sealed-1 is final
		types/a.yaml:3 113 has derivable: Model`},
	{"lineage past its limit", model(manifest, chain(ck.MaxLineage)), `records/a.yaml:102 INVALID_BASE the limit of 99`},

	{"secrets", model(manifest, aSecret+`attributes {id: D, valueType: Secret, defaultValues: [x]}
		attributes {id: Box, valueType: Record, valueCkRecordId: '@R'}
		records {recordId: R, attributes: [{id: '@S', name: S}]}
		records {recordId: S, recordKey: K, attributes: [{id: '@S', name: S}]}
		records {recordId: T, recordKey: S, attributes: [{id: '@S', name: S}]}
		records {recordId: U, recordKey: K, attributes: [{id: '@S', name: S}, {id: '${System}/Name', name: K, isOptional: true}]}
		records {recordId: V, recordKey: K, attributes: [{id: '${System}/Enabled', name: K}]}
		types {typeId: T, BASE, attributes: [{id: '@Box', name: Box}], indexes: [{indexType: Text, fields: [{attributePaths: [box.S]}]}]}`),
		`attributes/a.yaml:3 70 cannot have a default
		records/a.yaml:2 76 needs a recordKey
		records/a.yaml:3 77 no attribute named 'K'
		records/a.yaml:4 77 must be a required attribute
		records/a.yaml:5 77 must be a required attribute
		records/a.yaml:6 warning 77 must be a required attribute
		types/a.yaml:2 73 'box.S' is a Secret`},
	{"secret on an older System", model("modelId: M\ndependencies: [System-2.4]", aSecret), `attributes/a.yaml:2 75 from 2.5 up`},
	{"secret on an undeclared System", model("modelId: M\ndependencies: [Old]", aSecret), `attributes/a.yaml:2 75 from 2.5 up`},

	{"interface attributes", model(manifest, named+`interfaces {interfaceId: J-1, extends: ['@I-1']}
		types {typeId: T, BASE, implements: ['@J-1']}
		types {typeId: U, BASE, implements: ['@I-1'], attributes: [{id: '@A', name: A, isOptional: true}]}
		types {typeId: V, BASE, implements: ['@I-1'], attributes: [{id: '@A', name: B}]}
		types {typeId: W, BASE, implements: ['@I-1'], attributes: [{id: '@A', name: A, access: Hidden}]}
		types {typeId: X, BASE, attributes: [{id: '@A', name: A}]}
		types {typeId: Y, derivedFromCkTypeId: '@X', implements: ['@I-1']}`),
		`types/a.yaml:2 96 must assign the attribute M/A-1 as 'A', which interface M/I-1 declares
		types/a.yaml:3 97 is optional
		types/a.yaml:4 98 names it 'A'
		types/a.yaml:5 99 is Hidden`},
	{"optional member of a base's interface", model(manifest, anAttribute+`interfaces {interfaceId: I-1, attributes: [{id: '@A', name: A, isOptional: true}]}
		types {typeId: B, BASE, implements: ['@I-1']}
		types {typeId: T, derivedFromCkTypeId: '@B', attributes: [{id: '@A', name: A, access: Hidden}]}`), `types/a.yaml:3 99 is Hidden`},
	{"interface associations", model(manifest, aRole+`interfaces {interfaceId: I-1, associations: [{id: '@R', targetCkTypeId: '@T'}]}
		interfaces {interfaceId: J-1, associations: [{id: '@R', targetCkInterfaceId: '@I-1'}]}
		interfaces {interfaceId: K-1, associations: [{id: '@R', targetCkTypeId: '@T', multiplicity: One}]}
		types {typeId: T, BASE, implements: ['@I-1']}
		types {typeId: U, BASE, implements: ['@I-1'], associations: [{id: '@R', targetCkTypeId: '@U'}]}
		types {typeId: V, BASE, implements: ['@K-1'], associations: [{id: '@R', targetCkTypeId: '@T'}]}
		types {typeId: Sub, derivedFromCkTypeId: '@T'}
		types {typeId: W, BASE, implements: ['@I-1', '@J-1'], associations: [{id: '@R', targetCkTypeId: '@Sub'}]}`),
		`types/a.yaml:2 121 needs an association with the role M/R-1 to type M/T-1
		types/a.yaml:3 121 to type M/T-1
		types/a.yaml:4 121 at most One outbound`},
	{"redeclared methods", model(manifest, callable+`interfaces {interfaceId: J-1, extends: ['@I-1'], methods: [{methodId: Do-1}]}
		types {typeId: T, BASE, implements: ['@I-1'], methods: [{methodId: Do-1, parameters: [{name: p, valueType: Int, sensitive: true}]}]}
		types {typeId: U, BASE, implements: ['@I-1'], methods: [{methodId: Do-1, kind: Static, parameters: [{name: p, valueType: Int}], result: {valueType: Int}, errors: [{code: E}]}]}
		types {typeId: V, BASE, implements: ['@I-1'], methods: [{methodId: Do-1, description: d, parameters: [{name: p, valueType: Int, description: d}], authorization: {roles: [A]}, execution: {mode: async}}]}
		types {typeId: W, BASE, implements: ['@I-1']}`),
		`interfaces/a.yaml:3 122 the parameter "p" is absent here and Int there
		types/a.yaml:2 122 the parameter "p" is Int (sensitive) here and Int there
		types/a.yaml:3 122 the error E is declared here and absent there; the kind is Static here and Instance there; the result is Int here`},

	{"internal element of another model", model(manifest, `records {recordId: R, `+internal+`, attributes: [{id: '${System}/Hidden', name: H}]}`), `records/a.yaml:2 112 attribute System/Hidden-1 is internal`},
	{"public elements that reach internal ones", model(manifest, internals+`attributes {id: B, valueType: Enum, valueCkEnumId: '@E'}
		attributes {id: C, valueType: Record, valueCkRecordId: '@R'}
		associations {id: S, inboundName: I, outboundName: O, inboundMultiplicity: N, outboundMultiplicity: N, attributes: [{id: '@A', name: A}]}
		interfaces {interfaceId: J-1, extends: ['@I-1']}
		interfaces {interfaceId: K-1, attributes: [{id: '@A', name: A}]}
		interfaces {interfaceId: L-1, methods: [{methodId: Do-1, `+internal+`}]}
		records {recordId: S, derivedFromCkRecordId: '@R'}
		types {typeId: U, derivedFromCkTypeId: '@T'}
		types {typeId: V, BASE, implements: ['@I-1']}
		types {typeId: W, BASE, associations: [{id: '@R', targetCkTypeId: '@T'}]}
		types {typeId: X, BASE, methods: [{methodId: Do-1, parameters: [{name: p, valueType: Enum, valueCkEnumId: '@E'}]}]}`),
		`associations/a.yaml:3 129 inconsistent visibility: the public association role M/S-1 refers to the internal attribute M/A-1
		attributes/a.yaml:3 129 internal enum
		attributes/a.yaml:4 129 internal record
		interfaces/a.yaml:3 129 internal interface
		interfaces/a.yaml:4 129 internal attribute
		interfaces/a.yaml:5 129 internal method 'Do-1'
		records/a.yaml:3 129 internal record
		types/a.yaml:3 129 internal type
		types/a.yaml:4 129 internal interface
		types/a.yaml:5 129 internal association role
		types/a.yaml:5 129 internal type
		types/a.yaml:6 129 internal enum`},
	{"public method redeclared as internal", model(manifest, callable+`types {typeId: T, BASE, implements: ['@I-1'], methods: [{methodId: Do-1, `+internal+`, parameters: [{name: p, valueType: Int}]}]}`),
		`types/a.yaml:2 129 the method 'Do-1' is internal in type M/T-1`},
	{"what internal elements may reach", model(manifest, internals+`types {typeId: U, derivedFromCkTypeId: '@T', `+internal+`, attributes: [{id: '@A', name: A}, {id: '${System}/Enabled', name: E}]}
		types {typeId: V, BASE, methods: [{methodId: Do-1, `+internal+`, result: {valueType: Enum, valueCkEnumId: '@E'}}]}`), ""},
}

const internals = `attributes {id: A, valueType: Int, visibility: Internal}
	associations {id: R, inboundName: I, outboundName: O, inboundMultiplicity: N, outboundMultiplicity: N, visibility: Internal}
	enums {enumId: E, visibility: Internal}
	interfaces {interfaceId: I-1, visibility: Internal}
	records {recordId: R, visibility: Internal}
	types {typeId: T, BASE, visibility: Internal}
`

func chain(length int) string {
	entries := []string{"records {recordId: R0}"}
	for i := range length {
		entries = append(entries, fmt.Sprintf("records {recordId: R%d, derivedFromCkRecordId: '@R%d'}", i+1, i))
	}
	return strings.Join(entries, "\n")
}

func TestCompilerMessages(t *testing.T) {
	catalog := systems(t)
	for _, c := range messageCases {
		t.Run(c.name, func(t *testing.T) {
			got, want := findingLines(build(t, inMemory(c.source), catalog, ck.ExactPins).Findings), split(c.want)
			for i := range min(len(got), len(want)) {
				fields := 3 + strings.Count(want[i], " warning ")
				parts := strings.SplitAfterN(want[i], " ", fields)
				if head := strings.Join(parts[:fields-1], ""); strings.HasPrefix(got[i], head) && strings.Contains(got[i][len(head):], parts[fields-1]) {
					got[i] = want[i]
				}
			}
			wantLines(t, got, want)
		})
	}
}
