# Umwelt's own release. docs/versioning.md says how it is checked.
contracts:
  - docs/contract/umwelt.contract.json
release:
  lockstep:
    - 'core/engine/engine.go#^\s*Version = "(.+)"'
    - docs/contract/umwelt.contract.json
