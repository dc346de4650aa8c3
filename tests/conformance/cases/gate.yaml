options: {catalogs: [gate/catalog]}
calls:
  - name: the gate judges a source model against its baseline
    op: gate
    payload: {paths: [gate/Meter]}
    result: {packages: [{name: Meter, baseline: 1.0.0}]}
