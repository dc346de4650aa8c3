package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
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
	output   report.Output
	timeout  time.Duration
	patience time.Duration
	exitCode int
}

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVar(&a.options.Catalogs, "catalog", nil, "a `folder or URL` of published releases; repeatable (default $UMWELT_CATALOGS, comma-separated, or umwelt.yaml)")
	flags.BoolVar(&a.options.Access.Refresh, "refresh", false, "fetch catalogs on the web anew, and never fall back on the cache")
	flags.BoolVar(&a.options.Access.Offline, "offline", false, "read catalogs on the web from the cache alone")
	flags.DurationVar(&a.patience, "catalog-timeout", 10*time.Second, "how long a catalog's server may stay silent, as a `duration`")
	flags.StringVar(&a.options.Config, "config", "", "the umwelt.yaml `file` to use (default: the nearest)")
	flags.BoolVar(&a.options.FetchRemote, "fetch-remote", false, "follow a $ref to an http or https URL")
	flags.DurationVar(&a.timeout, "timeout", 0, "give up after this `duration`, such as 30s")
	flags.StringVar(&a.options.Store, "store", "", "a .umw `file or postgres:// URL` that holds the tenants (default $UMWELT_STORE)")
	flags.Int64Var(&a.options.Limits.MaxFileBytes, "max-file-bytes", 0, "the largest file to read, in `bytes` (default 256 MiB, or 32 MiB on the web)")
	a.output = "text"
	addChoice(root, flags, &a.output, "output,o", slices.Insert(a.output.Choices(), 1, "json"), "how to print the result")
}

func (a *app) open() (*engine.Engine, error) {
	if err := a.readEnvironment(); err != nil {
		return nil, err
	}
	options := a.options
	options.Config = cmp.Or(options.Config, ".")
	options.Access.PatienceMs = a.patience.Milliseconds()
	return engine.Open(options)
}

// call performs an operation.
func call[Request, Result any](a *app, operation func(*engine.Engine, context.Context, Request) (Result, error), request Request) (none Result, _ error) {
	e, err := a.open()
	if err != nil {
		return none, err
	}
	defer e.Close()
	ctx := context.Background()
	if a.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, a.timeout)
		defer cancel()
	}
	return operation(e, ctx, request)
}

// run performs an operation and prints its result. Present words the result,
// and says whether it holds.
func run[Request, Result any](
	a *app, operation func(*engine.Engine, context.Context, Request) (Result, error), request Request,
	present func(Result) (r report.Report, holds bool),
) error {
	result, err := call(a, operation, request)
	if err != nil {
		return err
	}
	presented, holds := present(result)
	if !holds {
		a.exitCode = max(a.exitCode, exitFindings)
	}
	if a.output == "json" {
		return a.printJSON(result)
	}
	return a.print(presented)
}

func (a *app) print(r report.Report) error {
	return write(a.output.Write(r, report.Setting{Colour: wantsColour(), Version: engine.Version, FromTop: fromTop}))
}

// checkout returns the working directory and the top of its repository, or else that directory again.
var checkout = sync.OnceValues(func() (here, top string) {
	here, _ = os.Getwd() // on failure paths stay as they are
	if top, found := source.Repository(here); found {
		return here, top
	}
	return here, here
})

// fromTop leaves a name alone that is no file of the checkout.
func fromTop(file string) string {
	here, top := checkout()
	absolute := file
	if !filepath.IsAbs(file) {
		absolute = filepath.Join(here, file)
	}
	if relative, err := filepath.Rel(top, absolute); err == nil && filepath.IsLocal(relative) && exists(absolute) {
		return filepath.ToSlash(relative)
	}
	return file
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
