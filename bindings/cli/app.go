package main

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"umwelt/core/engine"
	"umwelt/core/report"
	"umwelt/core/source"
)

// app holds what all commands share.
type app struct {
	options  engine.Options
	output   string
	timeout  time.Duration
	exitCode int
}

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVar(&a.options.Catalogs, "catalog", nil, "a `folder` of published releases; repeatable (default $UMWELT_CATALOGS, comma-separated)")
	flags.DurationVar(&a.timeout, "timeout", 0, "give up after this `duration`, such as 30s")
	flags.Int64Var(&a.options.Limits.MaxFileBytes, "max-file-bytes", 0, "the largest file to read, in `bytes` (default 256 MiB)")
	a.output = "text"
	addChoice(root, flags, &a.output, "output,o", []string{"text", "json"}, "how to print the result")
}

func (a *app) open() (*engine.Engine, error) {
	if a.options.Catalogs == nil {
		for location := range strings.SplitSeq(os.Getenv("UMWELT_CATALOGS"), ",") {
			if location = strings.TrimSpace(location); location != "" {
				a.options.Catalogs = append(a.options.Catalogs, location)
			}
		}
	}
	return engine.Open(a.options)
}

// run performs an operation and prints its result. Present words the result,
// and says whether it holds.
func run[Request, Result any](
	a *app, operation func(*engine.Engine, context.Context, Request) (Result, error), request Request,
	present func(Result) (r report.Report, holds bool),
) error {
	e, err := a.open()
	if err != nil {
		return err
	}
	defer e.Close()
	ctx := context.Background()
	if a.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, a.timeout)
		defer cancel()
	}
	result, err := operation(e, ctx, request)
	if err != nil {
		return err
	}
	presented, holds := present(result)
	if !holds {
		a.exitCode = exitFindings
	}
	if a.output == "json" {
		return a.printJSON(result)
	}
	return write(report.Text(presented, wantsColour()))
}

func (a *app) printJSON(value any) error {
	text, err := engine.Encode(value, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return write(append(text, '\n'))
}

func write(text []byte) error {
	if _, err := os.Stdout.Write(text); err != nil {
		return source.FileError("standard output", err)
	}
	return nil
}

func wantsColour() bool {
	return term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
