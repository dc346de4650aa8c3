options: {catalogs: [garden]}
calls:
  - name: a blueprint that fails gets its fix
    op: resolve
    payload: {source: {path: glasshouse/blueprint.yaml}, services: {System: 1.1.0}}
    result:
      passed: false
      findings: [{code: UNMET_DEPENDENCY, location: {line: 3}}]
      fix:
        dependencies: ["Garden-[2.0,3.0)", "Greenhouse-[1.0.1,2.0)"]
        reordered: true
        seeds: [{from: "Greenhouse-[1.0,2.0)", to: "Greenhouse-[1.0.1,2.0)"}]
  - name: the fix passes when it is given back
    op: resolve
    payload: {context: blueprint, dependencies: ["Garden-[2.0,3.0)", "Greenhouse-[1.0.1,2.0)"], services: {System: 1.1.0}}
    result: {passed: true, versions: {Garden: 2.0.0, Greenhouse: 1.0.1}, findings: [], fix: null}
  - name: the search has a budget
    op: resolve
    payload: {source: {path: glasshouse}, services: {System: 1.1.0}, fixBudget: 1}
    result: {passed: false, fix: null, findings: [{code: UNMET_DEPENDENCY}, {code: FIX_BUDGET_EXHAUSTED}]}
  - name: apply writes both files
    op: resolve
    payload: {source: {path: glasshouse}, services: {System: 1.1.0}, apply: true}
    result: {passed: true, findings: [], written: [glasshouse/blueprint.yaml, glasshouse/seed.yaml]}
  - name: apply never writes to a release
    op: resolve
    payload: {source: {release: Allotment-1.0.0}, apply: true}
    error: {code: INVALID_REQUEST}
  - name: a published blueprint
    op: resolve
    payload: {source: {release: Allotment-1.0.0}}
    result: {passed: true, context: blueprint, versions: {Garden: 2.0.0}, findings: [{code: SERVICES_ASSUMED}]}
  - name: what must be published
    op: resolve
    payload: {context: blueprint, dependencies: ["Garden-[2.2,3.0)"]}
    result: {passed: false, fix: null, mustPublish: [{id: Garden-2.2.0, against: []}]}
  - name: every verdict of a cascade
    op: cascade
    payload: {source: {path: garden-source}}
    result:
      passed: false
      dependents:
        - {id: Irrigation-2.0.0, verdict: Breaks}
        - {id: Greenhouse-1.0.1, verdict: NeedsRepin, bump: minor}
        - {id: Harvest-1.0.0, verdict: Compatible, rangeRetaining: true}
        - {id: Irrigation-1.0.0, verdict: NotInRange}
      plan:
        models: [{id: Garden-2.1.0}, {id: Greenhouse-1.1.0, against: [Garden-2.1.0, System-1.1.0]}, {id: Irrigation-2.1.0}]
        blueprints: [{id: Allotment-1.0.0, dependencies: ["Garden-[2.1.0,3.0)"]}]
  - name: a cascade needs a model
    op: cascade
    payload: {source: {path: glasshouse}}
    error: {code: UNKNOWN_FORMAT}
  - name: an audit
    op: audit
    payload: {services: {System: 1.1.0}}
    result:
      passed: false
      checked: {releases: 10, compared: 5, blueprints: 1}
      findings:
        - {code: BROKEN_INDEX, severity: warning}
        - {code: BROKEN_INDEX, severity: warning}
        - {code: VERSION_TOO_LOW, release: Greenhouse-1.0.1}
        - {code: BROKEN_INDEX, severity: warning}
  - name: an audit of nothing is no pass
    op: audit
    payload: {catalogs: [absent]}
    error: {code: CATALOG_UNREACHABLE}
