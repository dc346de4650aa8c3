//go:build linux

package tenant

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"umwelt/core/engine"
	"umwelt/tests/stores"
	"umwelt/tests/testenv"
)

func TestANewerSystemFailsSystemBotUntilItIsRebuilt(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		h := open(t, location, testenv.Data(t, "ck", "catalog"))
		h.embed("System-2.0.9", "System.Bot-3.1.0")
		h.holds("System-2.0.9 System.Bot-3.1.0")
		equal(t, h.embed("System-2.2.2").Events[1].Message, "tenant acme: System.Bot-3.1.0 is ResolveFailed: exact pin System-2.0.9: installed System-2.2.2")
		h.embed("System-2.0.9", "System.Bot-3.1.0") // the old service restarts
		h.holds("System-2.2.2 System.Bot-3.1.0!")
		equal(t, outcome(h.embed("System.Bot-3.1.1")), "imported: info imported System.Bot, info recovered System.Bot"+announced)
		h.holds("System-2.2.2 System.Bot-3.1.1")
	})
}

func TestFixAllAfterOnlyTheDependencyWasPublished(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		published, catalog := testenv.Data(t, "ck", "catalog"), t.TempDir()
		publish := func(ids ...string) {
			for _, id := range ids {
				name, version, _ := strings.Cut(id, "-")
				file := testenv.ModelFile(name, version)
				testenv.Write(t, catalog, map[string]string{file: testenv.Read(t, published, file)})
			}
		}
		start := []string{"System-2.2.2", "Basic-2.0.2", "Basic.Energy-1.2.0", "EnergyCommunity-4.0.0"}
		publish(append(start, "Basic.Energy-1.3.0")...)
		h := open(t, location, catalog)
		h.embed(start...)
		equal(t, h.fixAll(engine.TenantFixAllRequest{}), "not applied, Basic.Energy-1.3.0, error BREAKS_INSTALLED")
		h.holds("Basic-2.0.2 Basic.Energy-1.2.0 EnergyCommunity-4.0.0 System-2.2.2")
		equal(t, h.fixAll(engine.TenantFixAllRequest{Caution: force}), "applied, Basic.Energy-1.3.0, warning BREAKS_INSTALLED")
		h.holds("Basic-2.0.2 Basic.Energy-1.3.0 EnergyCommunity-4.0.0! System-2.2.2")
		publish("EnergyCommunity-4.1.0")
		equal(t, h.fixAll(engine.TenantFixAllRequest{}), "applied, EnergyCommunity-4.1.0")
		h.holds("Basic-2.0.2 Basic.Energy-1.3.0 EnergyCommunity-4.1.0 System-2.2.2")
	})
}

func TestRealMigrationsComeWithTheirScripts(t *testing.T) {
	h := open(t, stores.File(t), testenv.Data(t, "ck", "catalog"))
	h.embed("System-1.0.3", "System-2.2.2")
	due := h.embed("System-2.2.2").Events[1].Migration
	if due.ScriptPath != "1.0.3-to-2.0.0.yaml" || !due.Breaking || !strings.Contains(string(due.Script), `"stepId":"migrate-query-to-simple-rt-query"`) {
		t.Errorf("got %+v", due)
	}
}

func TestRealBlueprintsInstallWhatTheirRehearsalSays(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		var expected struct {
			Services               map[string]string
			Blueprints, FloorLists []struct {
				ID           string
				Dependencies []string
				FreshTenant  struct {
					OK     bool
					Tenant map[string]string
				}
			}
		}
		check(t, json.Unmarshal([]byte(testenv.Read(t, testenv.Data(t, "ck", "expected", "resolve.json"))), &expected))
		catalog := testenv.Data(t, "ck", "catalog")
		h := open(t, location, catalog)
		for i, c := range slices.Concat(expected.Blueprints, expected.FloorLists) {
			request := engine.TenantApplyRequest{Tenant: fmt.Sprint(i), Services: expected.Services, Dependencies: c.Dependencies}
			if c.ID != "" {
				request.Dependencies, request.Source = nil, &engine.Source{Path: must(filepath.Glob(filepath.Join(catalog, "blueprints/v1/*/*/*", c.ID, "blueprint.yaml")))[0]}
			}
			result := must(h.TenantApply(t.Context(), request))
			status := must(h.TenantStatus(t.Context(), engine.TenantStatusRequest{Tenant: request.Tenant}))
			if ok := c.FreshTenant.OK; result.Passed != ok || result.Applied != ok || !status.Passed || !ok && status.Models != nil {
				t.Errorf("%s%v: %v, leaving %s", c.ID, c.Dependencies, result.Findings, models(status.Models))
			}
			for name, version := range c.FreshTenant.Tenant {
				if c.FreshTenant.OK && !slices.Contains(strings.Fields(models(status.Models)), name+"-"+version) {
					t.Errorf("%s%v: %s lacks %s %s", c.ID, c.Dependencies, models(status.Models), name, version)
				}
			}
		}
	})
}
