package main

import (
	"cmp"
	"path/filepath"
	"slices"

	"umwelt/core/change"
	"umwelt/core/ckgate"
	"umwelt/core/engine"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
	"umwelt/core/report"
	"umwelt/core/resolve"
)

var _ = registerOcto(octoCommand{"ValidateVersion", []octoOption{
	{"p", "path", requiredValues}, {"cn", "catalogName", oneValue}, {"o", "output", oneValue}, {"rf", "refresh", noValue},
	{"cl", "changelog", noValue}, {"rmm", "requireMigrationForMajor", noValue}, {"ap", "apply", noValue},
}, func(c *octoCall) (int, error) {
	baselineCatalog, err := c.catalogNamed(c.value("catalogName"))
	if err != nil {
		return 0, err
	}
	result, err := call(c.app, (*engine.Engine).Gate, engine.GateRequest{
		CatalogChoice: engine.CatalogChoice{Catalogs: c.published}, LocalCatalog: c.local, BaselineCatalog: baselineCatalog,
		Paths: c.octoArguments["path"], Format: format.CK,
		Apply: c.has("apply"), Changelog: c.has("changelog"), RequireMigration: c.has("requireMigrationForMajor"),
	})
	if err != nil {
		return octoFinding, err
	}
	r := gate.Report(result.Packages)
	r.Title = "Construction Kit SemVer Validation Report"
	if c.has("output") {
		if err := writeFile(c.value("output"), report.Markdown(r)); err != nil {
			return 0, err
		}
	}
	if !result.Passed {
		return octoFinding, cmp.Or(c.print(r), write([]byte("\nResult: ERROR\n")))
	}
	return 0, cmp.Or(c.print(r), write([]byte("\nResult: VALID\n")))
}})

var _ = registerOcto(octoCommand{"Compile", []octoOption{
	{"p", "path", requiredValue}, {"o", "outputPath", requiredValue}, {"c", "cache", oneValue}, {"cr", "compileResult", noValue},
	{"rr", "rangeRetention", noValue},
}, func(c *octoCall) (int, error) {
	request := engine.CompileRequest{CatalogChoice: c.everyCatalog(), Source: engine.Source{Path: c.value("path")}, Files: true}
	if c.has("rangeRetention") {
		request.RangeRetention = new(true)
	}
	result, err := call(c.app, (*engine.Engine).Compile, request)
	if err != nil {
		return 0, err
	}
	if !result.Passed {
		r, _ := presentCompile(result, "")
		return octoExit(result.Findings, map[change.Code]int{ck.InvalidSource: octoParseError, resolve.NoMatch: octoFinding}, octoCompileError), c.print(r)
	}
	path := filepath.Join(c.value("outputPath"), result.YAML.Name)
	if err := writeFile(path, []byte(result.YAML.Text)); err != nil {
		return 0, err
	}
	if c.has("compileResult") {
		return 0, write([]byte(path + "\n"))
	}
	r, _ := presentCompile(result, path)
	return 0, c.print(r)
}})

var _ = registerOcto(octoCommand{"Publish", []octoOption{
	{"f", "file", requiredValue}, {"c", "catalog", oneValue}, {"r", "replace", noValue}, {"cbm", "confirm-base-model", noValue},
}, func(c *octoCall) (int, error) {
	target, err := c.catalogNamed(cmp.Or(c.value("catalog"), "LocalFileSystemCatalog"))
	if err != nil {
		return 0, err
	}
	local := target == c.local
	result, err := call(c.app, (*engine.Engine).Publish, engine.PublishRequest{
		CatalogChoice: engine.CatalogChoice{Catalogs: c.published}, Source: engine.Source{Path: c.value("file")},
		To: target, Local: local, Replace: local && c.has("replace"), ConfirmBaseModel: c.has("confirm-base-model"),
	})
	if err != nil {
		return 0, err
	}
	special := map[change.Code]int{resolve.NoMatch: octoCompileError, resolve.Conflict: octoCompileError, gate.NotChecked: octoParseError}
	if local {
		special[ckgate.OtherContent] = octoOtherError
	}
	return octoExit(result.Findings, special, octoFinding), c.print(presentPublish(result))
}})

// octoExit returns the exit code of the first error that has one of its own.
func octoExit(findings []change.Finding, special map[change.Code]int, otherwise int) int {
	if change.Passed(findings) {
		return 0
	}
	if i := slices.IndexFunc(findings, func(f change.Finding) bool { return f.Severity == change.SeverityError && special[f.Code] != 0 }); i >= 0 {
		return special[findings[i].Code]
	}
	return otherwise
}
