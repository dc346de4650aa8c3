package rehearse

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/resolve"
	"umwelt/tests/testenv"
)

func smallCatalog(t *testing.T) string {
	folder := testenv.Catalog(t, "Basic-1.0.0", "Basic-1.1.0", "App-1.0.0 Basic-1.0.0", "App-1.1.0 Basic-1.1.0", "Addon-1.0.0 Basic-1.1.0", "Extra-1.0.0")
	for id, rest := range map[string]string{
		"Ground-1.0.0": "ckModelDependencies: ['Basic-[1.0,2.0)']",
		"Ground-1.1.0": "ckModelDependencies: ['Basic-[1.1,2.0)']",
		"Floor-1.0.0":  "blueprintDependencies: ['Ground-[1.0,)']\nckModelDependencies: ['App-[1.1,2.0)']",
		"Shaky-1.0.0":  "ckModelDependencies: ['App-[1.0,2.0)']",
		"Egg-1.0.0":    "blueprintDependencies: ['Hen-[1.0,)']",
		"Hen-1.0.0":    "blueprintDependencies: ['Egg-[1.0,)']",
		"Torn-1.0.0":   "ckModelDependencies: [",
	} {
		testenv.Write(t, folder, blueprint(id, rest))
	}
	return folder
}

func TestBasesAndSeeds(t *testing.T) {
	e := open(t, smallCatalog(t))
	for _, c := range []struct {
		name, manifest, seed string
		// want has the versions, each finding's code and line, and the fix.
		want []string
	}{
		{name: "bases come first, each at its highest", manifest: "blueprintDependencies: ['Floor-[1.0,)']\nckModelDependencies: [Addon]",
			want: []string{"map[Addon:1.0.0 App:1.1.0 Basic:1.1.0]", "RANGE_FORM 3"}},
		{name: "a fix behind a base stands alone", manifest: "blueprintDependencies: ['Ground-[1.0,)']\nckModelDependencies: ['App-[1.0,2.0)']",
			want: []string{"map[App:1.0.0 Basic:1.1.0]", "UNMET_DEPENDENCY 3", "[Basic-[1.1.0,2.0) App-[1.1.0,2.0)] []"}},
		{name: "a failing base must be published anew", manifest: "blueprintDependencies: ['Shaky-[1.0,)']",
			want: []string{"map[App:1.0.0]", "UNMET_DEPENDENCY 2", "NO_FIX 1"}},
		{name: "an unpublished base", manifest: "\nblueprintDependencies: ['Ground-[2.0,)']", want: []string{"map[]", "NO_MATCHING_VERSION 3"}},
		{name: "two versions of a base", manifest: "blueprintDependencies: ['Ground-[1.1,)', 'Ground-[1.0,1.1)']", want: []string{"map[Basic:1.1.0]", "VERSION_CONFLICT 2"}},
		{name: "a cycle of bases", manifest: "blueprintDependencies: ['Egg-[1.0,)']", want: []string{"map[]", "DEPENDENCY_CYCLE 1"}},
		{name: "an unreadable base hides nothing", manifest: "blueprintDependencies: ['Torn-[1.0,)']\nckModelDependencies: ['App-[1.0,)']",
			want: []string{"map[App:1.0.0]", "RELEASE_UNREADABLE 3", "UNMET_DEPENDENCY 3"}},
		{name: "a seed that lags", manifest: "ckModelDependencies: ['Basic-[1.1,2.0)']", seed: "['Basic-[1.0,2.0)']",
			want: []string{"map[Basic:1.1.0]", "SEED_LAGS 1", "[Basic-[1.1,2.0)] [Basic-[1.1.0,2.0)]"}},
		{name: "a seed that is pinned below", manifest: "ckModelDependencies: ['Basic-[1.1,2.0)']", seed: "['Basic-[1.0]']",
			want: []string{"map[Basic:1.1.0]", "SEED_UNMET 1", "[Basic-[1.1,2.0)] [Basic-[1.1,2.0)]"}},
		{name: "a seed that is ahead", manifest: "ckModelDependencies: ['Basic-[1.0,2.0)']", seed: "['Basic-[1.1,2.0)', Extra]",
			want: []string{"map[Basic:1.0.0]", "SEED_UNMET 1", "SEED_UNMET 1", "[Basic-[1.1.0,2.0) Extra-[1.0.0,2.0)] []"}},
		{name: "seed data that is missing or outside", manifest: "seedDataPaths: [gone.yaml, ../x.yaml]", want: []string{"map[]", "SEED_UNREADABLE 2", "SEED_UNREADABLE 2"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := map[string]string{"blueprint.yaml": "blueprintId: Mine-1.0.0\n" + c.manifest}
			if c.seed != "" {
				files["blueprint.yaml"] += "\nseedDataPath: seed/a.yaml"
				files["seed/a.yaml"] = "dependencies: " + c.seed
			}
			result := must(e.Resolve(t.Context(), engine.ResolveRequest{Source: &engine.Source{Files: files}, Services: map[string]string{}}))
			got := []string{fmt.Sprint(result.Versions)}
			for _, f := range result.Findings {
				got = append(got, fmt.Sprint(f.Code, " ", f.Location.Line))
			}
			if result.Fix != nil {
				var seeds []string
				for _, move := range result.Fix.Seeds {
					seeds = append(seeds, move.To)
				}
				got = append(got, fmt.Sprint(result.Fix.Dependencies, " ", seeds))
			}
			equal(t, got, c.want...)
		})
	}
}

func TestAMisspeltKeyIsNoEmptyList(t *testing.T) {
	text := "blueprintId: Mine-1.0.0\nckModelDependancies: ['App-[1.0,)']"
	_, err := open(t, smallCatalog(t)).Resolve(t.Context(), engine.ResolveRequest{Source: &engine.Source{Text: &text}})
	if !change.HasCode(err, change.InvalidDocument) || !strings.Contains(err.Error(), `nearest known one is "ckModelDependencies"`) {
		t.Error(err)
	}
}

func TestAModelThatFailsAlreadyIsNamed(t *testing.T) {
	result := must(open(t, smallCatalog(t)).Resolve(t.Context(), engine.ResolveRequest{
		Context: resolve.Blueprint, Dependencies: []string{"App-[1.0,2.0)"}, Services: map[string]string{}, Installed: map[string]string{"App": "1.0.0", "Basic": "1.1.0"},
	}))
	if len(result.Findings) != 1 || result.Findings[0].Code != resolve.FailsAlready {
		t.Error(result.Findings)
	}
}

func TestApplyKeepsCommentsAndLayout(t *testing.T) {
	catalog := smallCatalog(t)
	folder := testenv.Folder(t, map[string]string{
		"my blueprint/blueprint.yaml": "\uFEFFblueprintId: Mine-1.0.0\r\n# in order\r\nckModelDependencies:\r\n- App-[1.0,2.0)   # the app\r\n# new\r\n- \"Addon\"\r\nseedDataPaths: [a.yaml, b.yaml]\r\n",
		"my blueprint/a.yaml":         "dependencies: [ 'App-[1.0,2.0)', Basic ] # both\nentities:\n  - {name: 'App-[1.0,2.0)'}\n",
		"my blueprint/b.yaml":         "dependencies: [Addon]\n",
	})
	if outcome := umwelt(t, folder, "resolve", "my blueprint", "--catalog", catalog, "--apply"); outcome.Exit != 0 {
		t.Fatal(outcome)
	}
	equal(t, []string{testenv.Read(t, folder, "my blueprint/blueprint.yaml"), testenv.Read(t, folder, "my blueprint/a.yaml"), testenv.Read(t, folder, "my blueprint/b.yaml")},
		"\uFEFFblueprintId: Mine-1.0.0\r\n# in order\r\nckModelDependencies:\r\n- Basic-[1.1.0,2.0)\r\n- App-[1.1.0,2.0)   # the app\r\n# new\r\n- \"Addon\"\r\nseedDataPaths: [a.yaml, b.yaml]\r\n",
		"dependencies: [ 'App-[1.1.0,2.0)', \"Basic-[1.1.0,)\" ] # both\nentities:\n  - {name: 'App-[1.0,2.0)'}\n", "dependencies: [Addon]\n")
	before := snapshot(folder)
	umwelt(t, folder, "resolve", "my blueprint", "--catalog", catalog, "--apply")
	equal(t, snapshot(folder), before...)
}

func TestApplyWritesNothingIfOneFileCannotBeEdited(t *testing.T) {
	folder := testenv.Folder(t, map[string]string{
		"blueprint.yaml": "blueprintId: Mine-1.0.0\nckModelDependencies: [App, Addon]\nseedDataPath: a.yaml\n",
		"a.yaml":         "dependencies: &both [App]\nentities: *both\n",
	})
	before := snapshot(folder)
	if outcome := umwelt(t, folder, "resolve", "blueprint.yaml", "--catalog", smallCatalog(t), "--apply"); outcome.Exit != 2 || !strings.Contains(outcome.Stderr, "a.yaml:1:1") {
		t.Error(outcome)
	}
	equal(t, snapshot(folder), before...)
}

func TestTenantApplyInstallsTheBasesToo(t *testing.T) {
	e := must(engine.Open(engine.Options{Catalogs: []string{smallCatalog(t)}, Store: filepath.Join(t.TempDir(), "a.umw")}))
	defer e.Close()
	result := must(e.TenantApply(t.Context(), engine.TenantApplyRequest{Tenant: "acme", Source: &engine.Source{Release: "Floor-1.0.0"}}))
	if !result.Applied || len(result.Steps) != 2 || fmt.Sprint(result.Versions) != "map[App:1.1.0 Basic:1.1.0]" {
		t.Errorf("%+v", result)
	}
}

func TestRealBlueprintsByTheirIDs(t *testing.T) {
	folder, expected := realCatalog(t)
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer server.Close()
	for _, location := range []string{folder, server.URL} {
		var failed []string
		for _, b := range expected.Blueprints {
			result := must(open(t, location).Resolve(t.Context(), engine.ResolveRequest{Dependencies: []string{b.ID}, Services: expected.Services}))
			lags := slices.ContainsFunc(result.Findings, func(f change.Finding) bool { return f.Code == resolve.SeedLags })
			if result.Passed != b.FreshTenant.OK || result.Passed && fmt.Sprint(result.Versions) != fmt.Sprint(b.FreshTenant.Tenant) ||
				result.Fix != nil || lags != (len(b.Seed.DifferentRange) > 0) {
				t.Errorf("%s: %+v", b.ID, result)
			}
			if !result.Passed {
				failed = append(failed, fmt.Sprint(b.ID, " ", result.MustPublish))
			}
		}
		const rebuild = " [{Meshmakers.Accounting-1.19.0 [Basic-2.0.3 Basic.Accounting-1.6.0 System-2.2.2]}]"
		equal(t, failed, "MeshmakersAccounting.Tesla-1.0.0"+rebuild, "MeshmakersAccounting-1.0.0"+rebuild)
	}
}
