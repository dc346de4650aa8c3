version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    misspell:
      mode: restricted
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|os\.(Exit|Stdout|Stderr|Getenv|LookupEnv|Environ)|log\..*|signal\.Notify.*)$
          msg: core and capi never print, exit, take signals or read the environment
    depguard:
      # Imports point one way: each layer lists what it may not reach.
      rules:
        foundations:
          files: ["**/core/{version,change,document,work,source,git,report}/**", "!$test"]
          deny:
            - pkg: umwelt/core/format
            - pkg: umwelt/core/catalog
            - pkg: umwelt/core/resolve
            - pkg: umwelt/core/store
        middle:
          files: ["**/core/{version,change,document,work,source,git,report,format,catalog,resolve,store}/**", "!$test"]
          deny:
            - pkg: umwelt/core/gate
            - pkg: umwelt/core/cascade
            - pkg: umwelt/core/tenant
            - pkg: umwelt/core/release
        below-engine:
          files: ["**/core/**", "!**/core/engine/**", "!$test"]
          deny:
            - pkg: umwelt/core/engine
        no-format:
          files: ["**/core/{gate,catalog}/**", "!$test"]
          deny:
            - pkg: umwelt/core/format/
              desc: the gate and the catalogs know no format
        product:
          files: ["**/core/**", "**/capi/**", "**/bindings/cli/**", "!$test"]
          deny:
            - pkg: umwelt/tests
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: (^(bindings|tests)/|_test\.go$)
formatters:
  enable: [gofmt]
