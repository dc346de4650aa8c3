package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"umwelt/core/engine"
	"umwelt/core/format/ck"
	"umwelt/core/report"
)

var _ = register(func(a *app) *cobra.Command {
	var target string
	command := &cobra.Command{
		Use:   "compile PATH",
		Short: "Compile a CK source model, and report every fault at its file and line",
		Long: `Compile a CK source model to the JSON that a catalog stores, and report every
fault at its file and line.

PATH is the model's folder, its ckModel.yaml, or REV:PATH in git. A model with
dependencies needs a catalog. Nothing is written unless --write is given.`,
		Example: `  umwelt compile src/ConstructionKit --catalog ./catalog
  umwelt compile src/ConstructionKit --catalog ./catalog --write model.json
  umwelt compile src/ConstructionKit --catalog ./catalog --range-retention --output json`,
		Args: needs(1, 1),
	}
	retention := addRangeRetention(command)
	command.Flags().StringVar(&target, "write", "", "write the model to this `path`: a .json file, a .yaml file, or a folder for the JSON")
	command.RunE = func(_ *cobra.Command, arguments []string) error {
		compile := func(e *engine.Engine, ctx context.Context, request engine.CompileRequest) (engine.CompileResult, error) {
			result, err := e.Compile(ctx, request)
			if result.JSON != nil {
				target, err = writeCompiled(target, result)
				result.JSON, result.YAML = nil, nil
			}
			return result, err
		}
		request := engine.CompileRequest{Source: sourceOf(arguments[0]), RangeRetention: retention(), Files: target != ""}
		return run(a, compile, request, func(result engine.CompileResult) (report.Report, bool) { return presentCompile(result, target) })
	}
	return command
})

// addRangeRetention adds the flag, and returns a way to read it. It reads as nil if it was not given.
func addRangeRetention(command *cobra.Command) func() *bool {
	const name = "range-retention"
	retain := command.Flags().Bool(name, false, "keep the declared ranges instead of exact pins (default: as the model's baseline does)")
	return func() *bool {
		if command.Flags().Changed(name) {
			return retain
		}
		return nil
	}
}

// writeCompiled returns the file that it wrote.
func writeCompiled(target string, result engine.CompileResult) (string, error) {
	file := result.JSON
	switch strings.ToLower(filepath.Ext(target)) {
	case ".json":
	case ".yaml", ".yml":
		file = result.YAML
	default:
		target = filepath.Join(target, file.Name)
	}
	if strings.EqualFold(filepath.Base(target), ck.ManifestName) {
		return target, fmt.Errorf("--write cannot name a %s, which is a source file", ck.ManifestName)
	}
	return target, writeFile(target, []byte(file.Text))
}

func presentCompile(result engine.CompileResult, written string) (report.Report, bool) {
	summary := result.ID.String() + " compiles"
	if !result.Passed {
		summary = result.ID.String() + " does not compile"
	} else if written != "" {
		summary += ", and is written to " + written
	}
	r := report.Check(result.Passed, summary)
	r.Sections = []report.Section{report.Findings("Findings", result.Findings)}
	return r, result.Passed
}
