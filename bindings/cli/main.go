// Command umwelt is the command line. Each command builds an engine request from
// its arguments, and prints the result.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/report"
)

// The exit codes.
const (
	exitHolds       = 0
	exitFindings    = 1
	exitCouldNotRun = 2
)

// commands is filled by each command's own file.
var commands []func(*app) *cobra.Command

func register(command func(*app) *cobra.Command) bool { //nolint:unparam // a result lets a package-level variable call it
	commands = append(commands, command)
	return true
}

func main() {
	deferGarbageCollection()
	a := &app{}
	if isOctoForm(os.Args[1:]) {
		os.Exit(a.runOcto(os.Args[1:]))
	}
	if err := a.root().Execute(); err != nil {
		a.complain(err)
		os.Exit(exitCouldNotRun)
	}
	os.Exit(a.exitCode)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "umwelt",
		Short: "Umwelt makes version numbers trustworthy",
		Long: `Umwelt classifies the changes to a contract and the version that they require,
and resolves ranges to the versions that will really be installed.

For those who come from octo-ckc, "umwelt -c COMMAND" takes its options.

Exit codes: 0 it holds, 1 there are findings, 2 it could not run.`,
		Example: `  umwelt classify old.json new.json
  umwelt gate api/openapi.yaml
  umwelt resolve 'Basic-[2.0,3.0)' --catalog ./catalog`,
		Version:       engine.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.addFlags(root)
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	return root
}

// complain explains why a command could not run.
func (a *app) complain(err error) {
	failure, fromEngine := errors.AsType[*change.Error](err)
	if !fromEngine {
		failure = &change.Error{Code: change.InvalidRequest, Message: err.Error()}
	}
	// A tool that reads the output gets the failure in its own form. It is on standard error too.
	switch a.output {
	case "", "text":
	case "json":
		_ = a.printJSON(failure)
	default:
		_ = a.print(report.Failure(failure))
	}
	if fromEngine {
		fmt.Fprintf(os.Stderr, "umwelt: %s [%s]\n", report.Printable(failure.Message), failure.Code)
	} else {
		fmt.Fprintf(os.Stderr, "umwelt: %s\nRun 'umwelt --help' for usage.\n", strings.TrimSpace(failure.Message))
	}
}
