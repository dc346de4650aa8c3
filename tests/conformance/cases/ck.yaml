options: {catalogs: [garden]}
calls:
  - name: a break between releases
    op: classify
    payload: {old: {release: Garden-1.1.0}, new: {release: Garden-2.0.0}}
    result:
      format: ck
      level: major
      minimumVersion: 2.0.0
      changes:
        - {rule: ck.assignment-made-required, level: major, new: {line: 18, column: 11, pointer: /types/0/attributes/1/isOptional}}
        - {rule: ck.enum-value-added, level: minor, old: null}
  - name: additions between files, from a given version
    op: classify
    payload:
      old: {path: garden/ck-models/v2/g/Garden/1/ck-garden-1.0.0.json}
      new: {path: garden/ck-models/v2/g/Garden/1/ck-garden-1.1.0.json}
      version: 0.4.2
    result: {level: minor, minimumVersion: 0.5.0}
  - name: no change is an empty list
    op: classify
    payload: {old: {release: Garden-1.0.0}, new: {release: Garden-1.0.0}, format: ck}
    result: {level: none, changes: []}
  - name: text of every kind survives
    op: classify
    payload:
      old: {text: "\uFEFFmodelId: A-1.0.0\r\ndescription: eins\r\n", name: "größe <\"𝄞\"> \\ \u2028.yaml"}
      new: {files: {"日本/a.json": '{"modelId": "A-1.0.1", "description": "\u0000 & zwei"}'}, name: "日本/a.json"}
    result:
      level: patch
      changes: [{old: {file: "größe <\"𝄞\"> \\ \u2028.yaml", line: 2}, new: {file: 日本/a.json}}]
  - name: an error has its place
    op: classify
    payload: {old: {text: "{\n]", name: a.json}, new: {release: Garden-1.0.0}}
    error: {location: {file: a.json, line: 2}}
  - name: an empty text is still a source
    op: classify
    payload: {old: {text: ""}, new: {release: Garden-1.0.0}}
    error: {}
  - name: a missing file
    op: classify
    payload: {old: {path: absent.json}, new: {release: Garden-1.0.0}}
    error: {code: NOT_FOUND}
  - name: an empty list of catalogs overrides the engine's
    op: classify
    payload: {old: {release: Garden-1.0.0}, new: {release: Garden-1.0.0}, catalogs: []}
    error: {code: NO_CATALOG}
  - name: an unknown value of an enumeration
    op: resolve
    payload: {context: deploy, dependencies: []}
    error: {code: INVALID_REQUEST}
  - name: the highest match
    op: resolve
    payload: {dependencies: ["Garden-[1.0,2.0)"]}
    result: {passed: true, context: compile, versions: {Garden: 1.1.0, System: 1.1.0}, findings: []}
  - name: a conflict is a result
    op: resolve
    payload: {dependencies: ["Garden-[3.0,4.0)"]}
    result: {passed: false, findings: [{code: NO_MATCHING_VERSION, severity: error}]}
  - name: an import into an empty tenant
    op: resolve
    payload: {context: import, dependencies: [Garden-1.0.0], installed: {}}
    result: {context: import}
