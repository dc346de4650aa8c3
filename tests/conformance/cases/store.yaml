options: {catalogs: [garden], store: conformance.umw}
calls:
  - name: a first import creates the store
    op: tenant.import
    payload: {tenant: größe, model: System-1.1.0, mode: embedded}
    result: {decision: imported, installed: 1.1.0, state: Available}
  - name: an older embedded model is skipped
    op: tenant.import
    payload: {tenant: größe, model: System-1.0.0, mode: embedded}
    result: {decision: skipped, installed: 1.1.0}
  - name: the store remembers
    op: tenant.status
    payload: {tenant: größe}
    result: {models: [{name: System, version: 1.1.0, state: Available}]}
