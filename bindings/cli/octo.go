package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/config"
	"umwelt/core/document"
	"umwelt/core/engine"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/report"
	"umwelt/core/source"
)

// octo-ckc's exit codes, as a shell sees them.
const (
	octoUsage        = 255
	octoModelError   = 253
	octoParseError   = 252
	octoCompileError = 251
	octoFinding      = 250
	octoOtherError   = 157
)

// octoCommand translates one command of octo-ckc.
type octoCommand struct {
	name    string
	options []octoOption
	// run returns the exit code. With an error, 0 leaves the code to the kind of error.
	run func(*octoCall) (int, error)
}

// octoCommands is filled by each command's own file.
var octoCommands = map[string]octoCommand{}

func registerOcto(command octoCommand) bool { //nolint:unparam // a result lets a package-level variable call it
	command.options = append(command.options,
		octoOption{"v", "verbose", oneValue}, octoOption{"lcr", "localCatalogRoot", oneValue}, octoOption{"lce", "localCatalogEnabled", oneValue})
	octoCommands[strings.ToLower(command.name)] = command
	return true
}

func isOctoForm(arguments []string) bool {
	return len(arguments) > 0 && (arguments[0] == "-c" || arguments[0] == "--command")
}

// octoCall is one use of the -c form.
type octoCall struct {
	*app
	octoArguments
	// published holds the shared catalogs, and local the folder of local builds, or "" if that is switched off.
	published []string
	local     string
}

func (a *app) runOcto(arguments []string) int {
	a.output = "text"
	command, known := octoCommands[strings.ToLower(append(arguments, "")[1])]
	if !known {
		var forms []string
		for _, name := range slices.Sorted(maps.Keys(octoCommands)) {
			forms = append(forms, octoCommands[name].usage())
		}
		fmt.Fprintf(os.Stderr, "umwelt: -c needs one of these commands:\n  %s\n", strings.Join(forms, "\n  "))
		return octoUsage
	}
	code, err := command.start(a, arguments[2:])
	if err == nil {
		return code
	}
	failure, fromEngine := errors.AsType[*change.Error](err)
	if !fromEngine {
		fmt.Fprintf(os.Stderr, "umwelt: %s\nThe form is: %s\n", report.Printable(err.Error()), command.usage())
		return octoUsage
	}
	a.complain(err)
	return cmp.Or(code, map[change.Code]int{
		document.SyntaxError: octoParseError, document.DuplicateKey: octoParseError, document.Empty: octoParseError,
		change.InvalidDocument: octoParseError, change.InvalidVersion: octoParseError, change.InvalidRange: octoParseError,
		ck.NotCompiled: octoCompileError, change.NotFound: octoModelError, format.Unknown: octoModelError, change.InvalidRequest: octoUsage,
	}[failure.Code], octoOtherError)
}

func (command octoCommand) start(a *app, arguments []string) (_ int, err error) {
	c := &octoCall{app: a}
	if c.octoArguments, err = command.parse(arguments); err != nil {
		return 0, err
	}
	if err := cmp.Or(c.findLocalCatalog(), c.findPublishedCatalogs()); err != nil {
		return 0, err
	}
	a.options.Access.Refresh = c.has("refresh")
	return command.run(c)
}

func (c *octoCall) findLocalCatalog() error {
	switch enabled := strings.ToLower(c.value("localCatalogEnabled")); enabled {
	case "false":
		return nil
	case "", "true":
	default:
		return fmt.Errorf("-lce is %q, but must be true or false", enabled)
	}
	if home, err := os.UserHomeDir(); err == nil {
		c.local = filepath.Join(home, ".octo", "local-catalog")
	}
	c.local = cmp.Or(c.value("localCatalogRoot"), c.local)
	return nil
}

// findPublishedCatalogs falls back on octo-ckc's own catalogs, as only this form does.
func (c *octoCall) findPublishedCatalogs() error {
	e, err := c.open()
	if err != nil {
		return err
	}
	defer e.Close()
	if c.published, err = e.CatalogLocations(engine.CatalogChoice{}); err != nil || len(c.published) > 0 {
		return err
	}
	if paths := slices.Concat(c.octoArguments["path"], c.octoArguments["file"]); len(paths) > 0 {
		settings, err := config.Load(context.Background(), config.Find(paths[0]), c.options.Limits)
		if c.published = settings.Catalogs; err != nil || len(c.published) > 0 {
			return err
		}
	}
	c.published = []string{"https://meshmakers.github.io/construction-kit-libraries-build/", "https://meshmakers.github.io/"}
	return nil
}

// catalogNamed finds a catalog by octo-ckc's name for it, or by its location.
func (c *octoCall) catalogNamed(name string) (string, error) {
	switch strings.ToLower(name) {
	case "":
		return "", nil
	case "localfilesystemcatalog":
		if c.local == "" {
			return "", errors.New("the local catalog is switched off")
		}
		return c.local, nil
	case "privategithubcatalog":
		return c.published[0], nil
	case "publicgithubcatalog":
		return c.published[len(c.published)-1], nil
	}
	if catalog.IsURL(name) || exists(name) {
		return name, nil
	}
	return "", fmt.Errorf("there is no catalog %q: use LocalFileSystemCatalog, PrivateGitHubCatalog, PublicGitHubCatalog, a folder or a URL", name)
}

// everyCatalog is for operations that do not tell local builds from releases.
func (c *octoCall) everyCatalog() engine.CatalogChoice {
	choice := engine.CatalogChoice{Catalogs: slices.Clone(c.published)}
	if c.local != "" && exists(filepath.Join(c.local, "ck-models")) {
		choice.Catalogs = append(choice.Catalogs, c.local)
	}
	return choice
}

// writeFile writes an output that the user named, and creates its folder.
func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return source.FileError(path, err)
	}
	file, err := source.Folder(filepath.Dir(path), document.Limits{}).Join(filepath.Base(path))
	if err != nil {
		return err
	}
	return file.Write(content)
}
