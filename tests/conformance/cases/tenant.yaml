options: {catalogs: [garden], store: tenants.umw}
calls:
  - name: a new tenant is empty
    op: tenant.status
    payload: &acme {tenant: acme}
    result: {passed: true, models: []}
  - name: a blueprint installs its floor, and the services' model that it needs
    op: tenant.apply
    payload: {tenant: acme, dependencies: ["Garden-[1.0,2.0)"], services: {System: 1.0.0}}
    result: {passed: true, applied: true, steps: [{name: System, to: 1.0.0}, {name: Garden, to: 1.0.0}]}
  - name: a newer System fails the exact pin
    op: tenant.import
    payload: &newer {tenant: acme, model: System-1.1.0, mode: embedded}
    result: {decision: imported, events: [{kind: imported}, {kind: resolveFailed, level: warning, model: Garden}, {kind: reloadCache}, {kind: tenantUpdated}]}
  - name: the same version is nothing to do
    op: tenant.import
    payload: *newer
    result: {decision: unchanged, events: [{level: debug}]}
  - name: an older one is skipped
    op: tenant.import
    payload: &older {tenant: acme, model: System-1.0.0}
    result: {decision: skipped, reason: newer_installed, installed: 1.1.0, events: [{level: info}]}
  - name: and logged only once
    op: tenant.import
    payload: *older
    result: {decision: skipped, events: [{level: debug}]}
  - name: the status shows the unmet pin
    op: tenant.status
    payload: *acme
    result:
      passed: false
      models:
        - {name: Garden, version: 1.0.0, state: ResolveFailed, unmet: [{message: "exact pin System-1.0.0: installed System-1.1.0"}]}
        - {name: System, version: 1.1.0, state: Available}
  - name: fix-all installs the rebuilt model
    op: tenant.fixAll
    payload: *acme
    result: {passed: true, applied: true, steps: [{name: Garden, from: 1.0.0, to: 1.1.0}], findings: [{code: MAJOR_HELD_BACK}]}
  - name: an upgrade hands over its migration script
    op: tenant.import
    payload:
      tenant: acme
      source:
        text: |
          modelId: Garden-1.2.0
          dependencies: [System-1.1.0]
          types: []
          migrations:
            meta: {migrations: [{fromVersion: 1.1.0, toVersion: 1.2.0, scriptPath: beds.yaml}]}
            scripts: [{sourceVersion: 1.1.0, targetVersion: 1.2.0, steps: [{stepId: Größe, action: Update}]}]
    result:
      events: [{kind: imported}, {kind: reloadCache}, {migration: {id: Garden/1, script: {steps: [{stepId: Größe}]}}}, {kind: tenantUpdated}]
  - name: it is confirmed
    op: tenant.confirm
    payload: {tenant: acme, migrations: [Garden/1]}
    result: {models: [{name: Garden, migrations: null}, {name: System}]}
  - name: an explicit import downgrades
    op: tenant.import
    payload: {tenant: acme, model: Garden-1.1.0, mode: explicit}
    result: {decision: imported, events: [{kind: downgraded, level: warning}, {kind: reloadCache}, {kind: tenantUpdated}]}
  - name: the counters have the policy's names and labels
    op: metrics
    payload: {}
    result:
      counters:
        - {name: octo_ck_embedded_import_skipped_total, labels: {model: System, reason: newer_installed}, value: 2}
        - {name: octo_ck_explicit_import_downgraded_total, labels: {model: Garden}, value: 1}
        - {name: octo_ck_model_revalidated_total, labels: {result: recovered}, value: 1}
  - name: the store has storage version 5
    op: tenant.migrate
    payload: {}
    result: {from: 5, to: 5}
  - name: an unpublished model is an error
    op: tenant.import
    payload: {tenant: acme, model: System-9.0.0}
    error: {code: NOT_FOUND}
