//go:build linux

// Package tenant tests the tenant operations, with one suite on both stores.
package tenant

import (
	"fmt"
	"strings"
	"testing"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/tenant"
	"umwelt/tests/stores"
)

func TestMain(m *testing.M) { stores.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func fails(t *testing.T, err error, code change.Code, cause string) {
	t.Helper()
	if !change.HasCode(err, code) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), stores.Password) {
		t.Errorf("got %v, want %s with %q", err, code, cause)
	}
}

// host is an engine that works on the tenant acme.
type host struct {
	*engine.Engine
	t *testing.T
}

func open(t *testing.T, location string, catalogs ...string) host {
	e := must(engine.Open(engine.Options{Store: location, Catalogs: catalogs}))
	t.Cleanup(e.Close)
	return host{e, t}
}

func (h host) try(model string, mode tenant.ImportMode) (engine.TenantImportResult, error) {
	return h.TenantImport(h.t.Context(), engine.TenantImportRequest{Tenant: "acme", Model: model, Mode: mode})
}

// embed imports models in turn, and returns the last result.
func (h host) embed(models ...string) (result engine.TenantImportResult) {
	h.t.Helper()
	for _, model := range models {
		var err error
		result, err = h.try(model, tenant.Embedded)
		check(h.t, err)
	}
	return result
}

func (h host) explicit(model string) engine.TenantImportResult {
	return must(h.try(model, tenant.Explicit))
}

func (h host) status() (engine.TenantStatusResult, error) {
	return h.TenantStatus(h.t.Context(), engine.TenantStatusRequest{Tenant: "acme"})
}

func (h host) holds(want string) {
	h.t.Helper()
	status, err := h.status()
	check(h.t, err)
	equal(h.t, models(status.Models), want)
}

func (h host) counters(scope tenant.MetricsScope) string {
	var lines []string
	for line := range strings.Lines(must(h.Metrics(h.t.Context(), engine.MetricsRequest{Scope: scope})).Prometheus) {
		if !strings.HasPrefix(line, "#") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return strings.Join(lines, "; ")
}

// models reads like "Bot-1.0.0! System-2.0.0 +System/1": ! is ResolveFailed, and + a pending migration.
func models(installed []tenant.InstalledModel) string {
	var words []string
	for _, m := range installed {
		words = append(words, m.Name+"-"+m.Version.String()+map[tenant.ModelState]string{tenant.ResolveFailed: "!"}[m.State])
		for _, migration := range m.Migrations {
			words = append(words, "+"+migration.ID)
		}
	}
	return strings.Join(words, " ")
}

func events(all []tenant.Event) string {
	var words []string
	for _, e := range all {
		if e.Migration != nil {
			e.Model = e.Migration.ID
		}
		words = append(words, strings.TrimSpace(fmt.Sprintf("%s %s %s", e.Level, e.Kind, e.Model)))
	}
	return strings.Join(words, ", ")
}

func outcome(r engine.TenantImportResult) string {
	return strings.TrimSpace(fmt.Sprintf("%s %s", r.Decision, r.Reason)) + ": " + events(r.Events)
}

func plan(p tenant.Plan, findings []change.Finding) string {
	words := []string{map[bool]string{true: "applied", false: "not applied"}[p.Applied]}
	for _, step := range p.Steps {
		words = append(words, step.Name+"-"+step.To.String())
	}
	for _, f := range findings {
		words = append(words, fmt.Sprintf("%s %s", f.Severity, f.Code))
	}
	return strings.Join(words, ", ")
}

// compiled returns a compiled model with pins, and with a migration for each hop such as 1.0.0>1.1.0.
func compiled(id string, pins []string, hops ...string) *engine.Source {
	var entries, scripts []any
	for _, hop := range hops {
		from, to, _ := strings.Cut(hop, ">")
		entries = append(entries, map[string]any{"fromVersion": from, "toVersion": to, "scriptPath": hop})
		scripts = append(scripts, map[string]any{"sourceVersion": from, "targetVersion": to})
	}
	model := map[string]any{"modelId": id, "dependencies": pins, "types": []any{}, "migrations": map[string]any{"meta": map[string]any{"migrations": entries}, "scripts": scripts}}
	return &engine.Source{Text: new(string(must(engine.Encode(model))))}
}

func (h host) put(source *engine.Source, mode tenant.ImportMode) engine.TenantImportResult {
	return must(h.TenantImport(h.t.Context(), engine.TenantImportRequest{Tenant: "acme", Source: source, Mode: mode}))
}

const announced = ", debug reloadCache, debug tenantUpdated"
