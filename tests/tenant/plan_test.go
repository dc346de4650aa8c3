//go:build linux

package tenant

import (
	"testing"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/tenant"
	"umwelt/tests/stores"
	"umwelt/tests/testenv"
)

var dryRun, force = tenant.Caution{DryRun: true}, tenant.Caution{Force: true}

func (h host) fixAll(request engine.TenantFixAllRequest) string {
	request.Tenant = "acme"
	result := must(h.TenantFixAll(h.t.Context(), request))
	if !result.Applied && result.Events != nil {
		h.t.Errorf("nothing was done, but there are events: %s", events(result.Events))
	}
	return plan(result.Plan, result.Findings)
}

func (h host) apply(request engine.TenantApplyRequest, floors ...string) string {
	request.Tenant, request.Dependencies = "acme", floors
	result := must(h.TenantApply(h.t.Context(), request))
	return plan(result.Plan, result.Findings)
}

func TestFixAll(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		h := open(t, location, testenv.Catalog(t, "System-1.0.0", "System-1.1.0", "System-1.2.0", "System-2.0.0", "Units-1.0.0", "Units-1.1.0",
			"App-1.0.0 System-1.0.0", "App-1.1.0 System-1.1.0 Units-1.0.0", "App-2.0.0 System-2.0.0"))
		h.embed("System-1.0.0", "App-1.0.0")
		equal(t, h.fixAll(engine.TenantFixAllRequest{}),
			"not applied, System-1.2.0, Units-1.0.0, App-1.1.0, error BREAKS_INSTALLED, info MAJOR_HELD_BACK, info MAJOR_HELD_BACK")
		shipped := engine.TenantFixAllRequest{Services: map[string]string{"System": "1.1.0"}, Caution: dryRun}
		equal(t, h.fixAll(shipped), "not applied, System-1.1.0, Units-1.0.0, App-1.1.0, info MAJOR_HELD_BACK")
		_, err := h.TenantFixAll(t.Context(), engine.TenantFixAllRequest{Tenant: "acme", Services: map[string]string{"Sytem": "1.1.0"}, Caution: force})
		fails(t, err, change.NotFound, `Sytem, which is neither installed nor published; the nearest known one is "System"`)
		h.holds("App-1.0.0 System-1.0.0")

		shipped.Tenant, shipped.DryRun = "acme", false
		equal(t, events(must(h.TenantFixAll(t.Context(), shipped)).Events), "info imported System, info imported Units, info imported App"+announced)
		h.holds("App-1.1.0 System-1.1.0 Units-1.0.0")
		equal(t, h.fixAll(engine.TenantFixAllRequest{AllowMajor: true}), "applied, System-2.0.0, App-2.0.0, Units-1.1.0")
		equal(t, h.fixAll(engine.TenantFixAllRequest{}), "applied")
		equal(t, h.counters(""), "")
	})
}

func TestFixAllInstallsWhatIsMissingAndLowersNothing(t *testing.T) {
	h := open(t, stores.File(t), testenv.Catalog(t, "Base-1.0.0", "Base-1.1.0", "Base-1.2.0", "A-1.0.0 Base-[1.0,2.0)", "B-1.0.0 Base-1.1.0", "C-1.0.0 Base-1.0.0", "Own-1.0.0"))
	h.embed("A-1.0.0", "B-1.0.0")
	h.put(compiled("Own-1.5.0", []string{"Gone-1.0.0"}), "")
	equal(t, h.fixAll(engine.TenantFixAllRequest{}), "applied, Base-1.1.0, error RESOLVE_FAILED")
	h.embed("C-1.0.0")
	equal(t, h.fixAll(engine.TenantFixAllRequest{Services: map[string]string{"Base": "1.0.0"}}), "applied, error RESOLVE_FAILED, error RESOLVE_FAILED")
	h.holds("A-1.0.0 B-1.0.0 Base-1.1.0 C-1.0.0! Own-1.5.0!")
}

func TestApply(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		h := open(t, location, smallCatalog(t))
		shipped := engine.TenantApplyRequest{Services: map[string]string{"System": "2.5.0", "Ranged": "1.0.0"}}
		equal(t, h.apply(engine.TenantApplyRequest{Caution: force}, "Bot-[1.0,2.0)"), "not applied, error UNMET_DEPENDENCY")
		equal(t, h.apply(shipped, "Bot-[1.0,2.0)", "Nothing-[1.0,2.0)"), "not applied, error NO_MATCHING_VERSION")
		h.holds("")
		equal(t, h.apply(shipped, "Bot-[1.0,2.0)"), "applied, System-2.5.0, Bot-1.0.0")
		equal(t, h.apply(shipped, "System-[1.9,3.0)", "Bot-[1.0,2.0)"), "applied")
		equal(t, h.apply(shipped, "System-[1.9,2.0)"), "not applied, error ABOVE_CEILING")
		equal(t, h.apply(engine.TenantApplyRequest{}, "System-[2.6,3.0)"), "not applied, System-2.6.0, error BREAKS_INSTALLED")
		equal(t, h.apply(engine.TenantApplyRequest{Caution: dryRun}, "System-[2.6,3.0)", "Bot-[1.1,2.0)"), "not applied, System-2.6.0, Bot-1.1.0")
		equal(t, h.apply(engine.TenantApplyRequest{Caution: force}, "Bot-[1.0,2.0)", "System-[2.6,3.0)"), "not applied, System-2.6.0, warning BREAKS_INSTALLED, error UNMET_DEPENDENCY")
		h.holds("Bot-1.0.0 System-2.5.0")
		equal(t, h.apply(engine.TenantApplyRequest{Caution: force}, "System-[2.6,3.0)"), "applied, System-2.6.0, warning BREAKS_INSTALLED")
		h.holds("Bot-1.0.0! System-2.6.0")
		equal(t, h.apply(engine.TenantApplyRequest{}, "Leaf-[1.0,2.0)"), "not applied, Leaf-1.0.0, error UNMET_DEPENDENCY")

		_, err := h.TenantApply(t.Context(), engine.TenantApplyRequest{Tenant: "acme", Source: &engine.Source{Release: "Bot-1.1.0"}})
		fails(t, err, change.InvalidRequest, "not a blueprint")
	})
}

func TestApplyProtectsAModelThatNoCatalogHas(t *testing.T) {
	h := open(t, stores.File(t), smallCatalog(t))
	h.embed("System-2.5.0")
	h.put(compiled("Own-1.0.0", []string{"System-2.5.0"}), "")
	equal(t, h.apply(engine.TenantApplyRequest{}, "System-[2.6,3.0)"), "not applied, System-2.6.0, error BREAKS_INSTALLED")
}
