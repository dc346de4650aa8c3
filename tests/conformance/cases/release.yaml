calls:
  - name: the newest release takes both moving tags
    op: release.tags
    payload: {version: v1.4.2, existing: [1.4.1, 2.0.0-rc1]}
    result: {prerelease: false, tags: [v1.4.2, v1, latest]}
  - name: an empty list is no release yet, not a question to git
    op: release.tags
    payload: {version: 0.1.0, existing: []}
    result: {tags: [v0.1.0, v0, latest]}
  - name: a maintenance release, for each image
    op: release.tags
    payload: {version: 1.4.3, existing: [1.4.2, 2.0.0], images: [acme/api]}
    result: {tags: [v1.4.3, v1], images: [{name: acme/api, tags: ["acme/api:v1.4.3", "acme/api:v1"]}]}
  - name: a pre-release gets only its own
    op: release.tags
    payload: {version: v2.1.0-beta2, existing: [2.0.0]}
    result: {prerelease: true, tags: [v2.1.0-beta2]}
  - name: a release has three numbers
    op: release.tags
    payload: {version: v1.4, existing: []}
    error: {code: INVALID_VERSION}
  - name: pins
    op: release.pins
    payload: {files: [release/compose.yaml]}
    result:
      passed: false
      findings: [{code: IMAGE_NOT_PINNED, location: {line: 7, pointer: /services/db/image}}, {code: IMAGE_VERSIONS_DIFFER}]
  - name: the variables come from the payload
    op: release.pins
    payload: {files: [release/compose.yaml], images: ["acme/*"], environment: {ACME_VERSION: v1.4.1}}
    result: {passed: true, findings: [{code: PINS_NOTE, severity: warning, location: {pointer: /services/db/image}}], images: [{reference: "acme/api:v1.4.1", pinned: true}, {service: worker}]}
  - name: configuration variables
    op: release.variables
    payload: {old: {text: "A=1\nKEY=one"}, new: {text: "A=1\nKEY=two\nB=2"}, baseline: 1.4.2, version: 1.5.0}
    result:
      passed: false
      level: major
      minimumVersion: 2.0.0
      changes: [{key: "Variable:KEY#Modified:default", message: KEY has another default.}, {rule: variables.optional-added}]
  - name: lockstep
    op: release.lockstep
    payload: {version: v1.4.2, files: [release/package.json, release/Cargo.toml]}
    result: {passed: false, findings: [{code: VERSION_MISMATCH, location: {line: 3}}], declarations: [{version: 1.4.2}, {version: 1.4.1}]}
  - name: migrations need their history
    op: release.migrations
    payload: {folders: [release]}
    error: {code: CATALOG_UNREACHABLE}
  - name: tags that cannot be read are no pass
    op: release.immutable
    payload: {version: v1.4.2, stage: before-push}
    result: {passed: false, undecided: true, findings: [{code: COULD_NOT_CHECK}]}
  - name: a check needs its settings
    op: release.check
    payload: {version: v1.4.2}
    error: {code: INVALID_REQUEST}
