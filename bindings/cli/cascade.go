package main

import (
	"github.com/spf13/cobra"

	"umwelt/core/cascade"
	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/report"
)

var _ = register(func(a *app) *cobra.Command {
	var request engine.CascadeRequest
	command := &cobra.Command{
		Use:   "cascade PATH",
		Short: "Try a CK model's next version against every model that depends on it",
		Long: `Try a CK model's next version against every model in the catalogs that depends
on it, and plan what must be rebuilt. Nothing is published or written.

PATH is a source model or a compiled one. The exit code is 1 if a dependent breaks
or cannot be read. With --output markdown, the dependents are also drawn as a graph.`,
		Example: `  umwelt cascade src/ConstructionKit --catalog ./catalog
  umwelt cascade src/ConstructionKit --catalog ./catalog --output markdown > cascade.md`,
		Args: needs(1, 1),
	}
	retention := addRangeRetention(command)
	flags := command.Flags()
	flags.StringVar(&request.LocalCatalog, "local-catalog", "", "the `folder` of earlier local builds")
	flags.StringVar(&request.BaselineCatalog, "baseline-catalog", "", "look the baseline up in this one `catalog`")
	flags.StringVar(&request.SkipPublishedIn, "skip-published-in", "", "check nothing if this `catalog` has the candidate with the same content")
	command.RunE = func(_ *cobra.Command, arguments []string) error {
		request.Source, request.RangeRetention, request.Progress = sourceOf(arguments[0]), retention(), progress("reading models")
		return run(a, (*engine.Engine).Cascade, request, func(result engine.CascadeResult) (report.Report, bool) {
			if !result.Passed && result.Candidate.Undecided() {
				a.exitCode = exitCouldNotRun
			}
			return presentCascade(result), result.Passed
		})
	}
	return command
})

var _ = registerOcto(octoCommand{"ValidateCascade", []octoOption{
	{"p", "path", requiredValue}, {"cn", "catalogName", oneValue}, {"o", "output", oneValue}, {"rf", "refresh", noValue}, {"sp", "skipPublishedIn", oneValue},
}, func(c *octoCall) (_ int, err error) {
	request := engine.CascadeRequest{CatalogChoice: engine.CatalogChoice{Catalogs: c.published}, Source: engine.Source{Path: c.value("path")}, LocalCatalog: c.local}
	if request.BaselineCatalog, err = c.catalogNamed(c.value("catalogName")); err != nil {
		return 0, err
	}
	if request.SkipPublishedIn, err = c.catalogNamed(c.value("skipPublishedIn")); err != nil {
		return 0, err
	}
	result, err := call(c.app, (*engine.Engine).Cascade, request)
	if change.HasCode(err, catalog.Unreachable) {
		return octoFinding, err
	} else if err != nil {
		return 0, err
	}
	r := presentCascade(result)
	if c.has("output") {
		if err := writeFile(c.value("output"), report.Markdown(r)); err != nil {
			return 0, err
		}
	}
	if result.Passed {
		return 0, c.print(r)
	}
	return octoFinding, c.print(r)
}})

func presentCascade(result engine.CascadeResult) report.Report {
	r := cascade.Report(result.Passed, result.Candidate, cascade.Outcome{Dependents: result.Dependents, Plan: result.Plan, Findings: result.Findings})
	if result.Skipped {
		r.Summary = "the candidate is published already with the same content, so nothing was checked"
	}
	return r
}
