//go:build linux

package tenant

import (
	"os"
	"strings"
	"testing"
	"time"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/store"
	"umwelt/core/tenant"
	"umwelt/tests/stores"
	"umwelt/tests/testenv"
)

func smallCatalog(t *testing.T) string {
	return testenv.Catalog(t, "System-1.9.0", "System-2.5.0", "System-2.6.0", "System-2.10.0", "System-3.0.0",
		"Bot-1.0.0 System-2.5.0", "Bot-1.1.0 System-2.6.0", "Ranged-1.0.0 System-2.5.0 System-[2.5,3.0)", "Leaf-1.0.0 Bot-1.0.0")
}

func TestTheGuardsFourDecisions(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		h := open(t, location, smallCatalog(t))
		h.holds("")
		// The log of skips belongs to the process, and knows no schemas.
		name := t.TempDir()
		for _, step := range [][2]string{
			{"System-2.6.0", "imported: info imported System" + announced},
			{"System-2.10.0", "imported: info imported System" + announced},
			{"System-2.10.0", "unchanged: debug unchanged System"},
			{"System-2.6.0", "skipped newer_installed: info skipped System"},
			{"System-2.6.0", "skipped newer_installed: debug skipped System"},
			{"System-1.9.0", "skipped newer_major_installed: warning skipped System"},
			{"System-1.9.0", "skipped newer_major_installed: debug skipped System"},
		} {
			another := open(t, location, smallCatalog(t))
			equal(t, outcome(must(another.TenantImport(t.Context(), engine.TenantImportRequest{Tenant: name, Model: step[0]}))), step[1])
			another.Close()
		}
		h.holds("")
		equal(t, h.counters(tenant.EngineScope), "")
		equal(t, h.counters(""), `octo_ck_embedded_import_skipped_total{model="System",reason="newer_installed"} 2; `+
			`octo_ck_embedded_import_skipped_total{model="System",reason="newer_major_installed"} 2`)
	})
}

func TestAnExplicitImportDowngradesUntilTheServiceReturns(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		h := open(t, location, smallCatalog(t))
		h.embed("System-2.6.0")
		result := h.explicit("System-2.5.0")
		equal(t, outcome(result), "imported: warning downgraded System"+announced)
		equal(t, result.Events[0].Message, "tenant acme: Explicit downgrade of CK model System from 2.6.0 to 2.5.0")
		equal(t, outcome(h.explicit("System-2.5.0")), "unchanged: debug unchanged System")
		h.embed("System-2.6.0")
		h.holds("System-2.6.0")
		const want = `octo_ck_explicit_import_downgraded_total{model="System"} 1`
		equal(t, h.counters(tenant.EngineScope), want)
		equal(t, h.counters(tenant.StoreScope), want)
		other := open(t, location)
		for deadline := time.Now().Add(20 * time.Second); other.counters("") != want; time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the count of a running engine never reached the store")
			}
		}
		equal(t, h.counters(tenant.StoreScope), want)
	})
}

func TestAnExplicitImportTakesAnOverwrittenRelease(t *testing.T) {
	h := open(t, stores.File(t))
	h.put(compiled("Bot-1.0.0", []string{"System-9.0.0"}), tenant.Embedded)
	h.put(compiled("Bot-1.0.0", nil), tenant.Embedded)
	h.holds("Bot-1.0.0!")
	equal(t, outcome(h.put(compiled("Bot-1.0.0", nil), tenant.Explicit)), "imported: info imported Bot, info recovered Bot"+announced)
}

func TestRevalidation(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		h := open(t, location, smallCatalog(t))
		equal(t, outcome(h.embed("Bot-1.0.0")), "imported: info imported Bot, warning resolveFailed Bot"+announced)
		equal(t, must(h.status()).Models[0].Unmet[0].Message, "exact pin System-2.5.0: not installed")
		equal(t, outcome(h.embed("System-2.5.0")), "imported: info imported System, info recovered Bot"+announced)
		h.embed("Ranged-1.0.0", "Leaf-1.0.0")

		// From here on the catalog has none of the installed models.
		h.Close()
		h = open(t, location, testenv.Catalog(t, "System-2.6.0", "System-3.0.0", "System-2.5.0"))
		result := h.embed("System-2.6.0")
		equal(t, outcome(result), "imported: info imported System, warning resolveFailed Bot, warning resolveFailed Leaf"+announced)
		equal(t, result.Events[1].Message, "tenant acme: Bot-1.0.0 is ResolveFailed: exact pin System-2.5.0: installed System-2.6.0")
		equal(t, result.Events[2].Message, "tenant acme: Leaf-1.0.0 is ResolveFailed: exact pin Bot-1.0.0: installed Bot-1.0.0 is ResolveFailed")
		h.holds("Bot-1.0.0! Leaf-1.0.0! Ranged-1.0.0 System-2.6.0")
		equal(t, outcome(h.embed("Bot-1.0.0")), "unchanged: debug unchanged Bot")
		equal(t, outcome(h.embed("System-3.0.0")), "imported: info imported System, warning resolveFailed Ranged"+announced)
		status := must(h.status())
		equal(t, status.Models[0].Unmet[0].Message, "exact pin System-2.5.0: installed System-3.0.0")
		equal(t, status.Models[2].Unmet[0].Message, "range System-[2.5,3.0): installed System-3.0.0")
		h.explicit("System-2.5.0")
		h.holds("Bot-1.0.0 Leaf-1.0.0 Ranged-1.0.0 System-2.5.0")
		equal(t, h.counters(tenant.EngineScope), `octo_ck_explicit_import_downgraded_total{model="System"} 1; `+
			`octo_ck_model_revalidated_total{result="recovered"} 3; octo_ck_model_revalidated_total{result="still_failed"} 4`)
	})
}

func TestARestartHealsAModelThatIsMarkedResolveFailed(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		h := open(t, location, smallCatalog(t))
		h.embed("System-2.5.0", "Bot-1.0.0")
		s := must(store.Open(location))
		defer s.Close()
		record := must(s.Load(t.Context(), "acme"))
		held := must(record.Models())
		held[0].Unmet = held[0].Needs
		must(s.Save(t.Context(), record, held))
		h.holds("Bot-1.0.0! System-2.5.0")
		equal(t, outcome(open(t, location).embed("Bot-1.0.0")), "unchanged: debug unchanged Bot, info recovered Bot"+announced)
		h.holds("Bot-1.0.0 System-2.5.0")
	})
}

func TestModelsThatNeedEachOther(t *testing.T) {
	h := open(t, stores.File(t), testenv.Catalog(t, "A-1.0.0 B-1.0.0", "B-1.0.0 A-1.0.0", "B-1.1.0 A-1.0.0"))
	h.embed("A-1.0.0", "B-1.0.0")
	h.holds("A-1.0.0 B-1.0.0")
	h.embed("B-1.1.0")
	h.holds("A-1.0.0! B-1.1.0!")
}

func TestTheCommonCallNeedsNoCatalogAndNoWriteLock(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		open(t, location, smallCatalog(t)).embed("System-2.6.0")
		db := must(stores.Direct(location))
		defer db.Close()
		writer := must(db.Begin())
		must(writer.Exec(`UPDATE umwelt_tenants SET revision = revision`))
		h := open(t, location, "no such catalog")
		request := engine.TenantImportRequest{Tenant: "acme", Deadline: engine.Deadline{TimeoutMs: 10_000}}
		for model, want := range map[string]tenant.Decision{"System-2.6.0": tenant.Unchanged, "System-2.5.0": tenant.Skipped} {
			request.Model = model
			equal(t, string(must(h.TenantImport(t.Context(), request)).Decision), string(want))
		}
		request.Model, request.Source, request.TimeoutMs = "", compiled("System-3.0.0", nil), 200
		_, err := h.TenantImport(t.Context(), request)
		fails(t, err, change.Timeout, "ran out of time")
		if request.Tenant, request.TimeoutMs = "other", 10_000; store.IsURL(location) {
			equal(t, string(must(h.TenantImport(t.Context(), request)).Decision), "imported") // one lock per tenant
		}
		check(t, writer.Rollback())
		h.put(compiled("System-3.0.0", nil), tenant.Embedded)
		h.holds("System-3.0.0")
	})
}

func TestTenantsAreApartAndTheirNamesStayText(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		h := open(t, location, smallCatalog(t))
		for _, name := range []string{"acme", "Acme", "'); DROP TABLE umwelt_tenants; --", "Müller & Söhne", "1", "01", "%s$1", "../x"} {
			request := engine.TenantImportRequest{Tenant: name, Model: "System-2.5.0"}
			equal(t, must(h.TenantImport(t.Context(), request)).Events[0].Message, "tenant "+name+": imported System-2.5.0")
			equal(t, string(must(h.TenantImport(t.Context(), request)).Decision), "unchanged")
		}
	})
}

func TestBadRequestsAndReadsCreateNothing(t *testing.T) {
	location := stores.File(t)
	h := open(t, location, smallCatalog(t))
	for _, c := range []struct {
		request engine.TenantImportRequest
		code    change.Code
		cause   string
	}{
		{engine.TenantImportRequest{Model: "System-2.5.0"}, change.InvalidRequest, "name is missing"},
		{engine.TenantImportRequest{Tenant: "a\x00", Model: "System-2.5.0"}, change.InvalidRequest, "control character"},
		{engine.TenantImportRequest{Tenant: "a ", Model: "System-2.5.0"}, change.InvalidRequest, "blank"},
		{engine.TenantImportRequest{Tenant: strings.Repeat("a", 256), Model: "System-2.5.0"}, change.LimitExceeded, "255 bytes"},
		{engine.TenantImportRequest{Tenant: "a"}, change.InvalidRequest, "a model or a source"},
		{engine.TenantImportRequest{Tenant: "a", Model: "System"}, change.InvalidVersion, "no version"},
		{engine.TenantImportRequest{Tenant: "a", Model: "System-[2.5,3.0)"}, change.InvalidVersion, "exact id"},
		{engine.TenantImportRequest{Tenant: "a", Model: "System-2.5.1"}, change.NotFound, "2.5.0"},
		{engine.TenantImportRequest{Tenant: "a", Model: "System-2.5.0", Mode: "forced"}, change.InvalidRequest, "embedded, explicit"},
		{engine.TenantImportRequest{Tenant: "a", Model: "System-2.5.0", Source: compiled("System-2.6.0", nil)}, change.InvalidRequest, "holds System-2.6.0"},
		{engine.TenantImportRequest{Tenant: "a", Source: &engine.Source{Path: testenv.Root("docs", "examples", "garden-source")}}, change.InvalidRequest, "compiled"},
	} {
		_, err := h.TenantImport(t.Context(), c.request)
		fails(t, err, c.code, c.cause)
	}
	equal(t, string(must(h.status()).Findings[0].Code), "STORE_NOT_CREATED")
	equal(t, h.counters(""), "")
	must(h.TenantFixAll(t.Context(), engine.TenantFixAllRequest{Tenant: "a"}))
	must(h.TenantApply(t.Context(), engine.TenantApplyRequest{Tenant: "a", Dependencies: []string{"System-2.5.0"}, Caution: tenant.Caution{DryRun: true}}))
	h.Close()
	if _, err := os.Stat(location); err == nil {
		t.Error("the store was created")
	}
	_, err := open(t, "").status()
	fails(t, err, store.NoStore, "--store")
}
