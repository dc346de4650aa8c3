package main

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"umwelt/core/engine"
	"umwelt/core/report"
)

var _ = register(func(a *app) *cobra.Command {
	var request engine.ResolveRequest
	var retention func() *bool
	command := &cobra.Command{
		Use:   "resolve RANGE... | FILE | BLUEPRINT-ID",
		Short: "Show the versions that dependencies will install, and whether they fit together",
		Long: `Show the versions that a list of dependencies will install, and whether they fit
together. The context decides what each one resolves to:

  compile     the highest published match, and everything that it pins
  import      exactly the pinned versions
  blueprint   each floor in turn, unless the tenant or its services hold a later version

FILE is a source model, a compiled model or a blueprint, and implies its context.
A published blueprint is named by its id. If a blueprint would fail, the lowest
floors that work are shown, or else what must be published.`,
		Example: `  umwelt resolve 'Basic-[2.0,3.0)' --catalog ./catalog
  umwelt resolve Basic-2.0.2 --context import --installed System=2.2.2 --catalog ./catalog
  umwelt resolve blueprint.yaml --catalog ./catalog --apply
  umwelt resolve Starter-1.0.0 --catalog ./catalog`,
		Args: needs(1, math.MaxInt),
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Source, request.Dependencies = sourceOrRanges(arguments)
			request.RangeRetention = retention()
			return run(a, (*engine.Engine).Resolve, request, presentResolve)
		},
	}
	retention = addRangeRetention(command)
	flags := command.Flags()
	addChoice(command, flags, &request.Context, "context", request.Context.Choices(), "where the ranges are resolved")
	flags.StringToStringVar(&request.Installed, "installed", nil, "a model that the tenant holds, as `Name=1.2.3`; repeatable")
	addServices(command, &request.Services)
	flags.BoolVar(&request.Apply, "apply", false, "write the fix into the blueprint and its seed data")
	flags.IntVar(&request.FixBudget, "fix-budget", 0, "how many `versions` the search for a fix may try (default 200000)")
	return command
})

func addServices(command *cobra.Command, services *map[string]string) {
	command.Flags().StringToStringVar(services, "services", nil, "a model that the services ship, as `Name=1.2.3`; repeatable (default: the catalog's newest)")
}

func sourceOrRanges(arguments []string) (*engine.Source, []string) {
	if len(arguments) == 1 && namesFile(arguments[0]) {
		return new(sourceOf(arguments[0])), nil
	}
	return nil, arguments
}

func namesFile(argument string) bool {
	return exists(argument) || strings.ContainsAny(argument, `/\:`) || slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(argument))
}

func presentResolve(result engine.ResolveResult) (report.Report, bool) {
	summary := "the " + string(result.Context) + " resolves to " + report.Count(len(result.Versions), "model")
	if !result.Passed {
		summary = "the " + string(result.Context) + " would fail"
	}
	versions := report.Section{Title: "Versions"}
	for _, name := range slices.Sorted(maps.Keys(result.Versions)) {
		versions.Rows = append(versions.Rows, []string{name, result.Versions[name].String()})
	}
	r := report.Check(result.Passed, summary)
	r.Sections = []report.Section{report.Findings("Findings", result.Findings), versions}
	switch {
	case result.Written != nil:
		r.Sections = append(r.Sections, result.Fix.Section("Fix, written to "+strings.Join(result.Written, " and ")))
	case result.Fix != nil:
		r.Sections = append(r.Sections, result.Fix.Section("Fix: the lowest floors that work, in this order"))
	}
	return r, result.Passed
}
