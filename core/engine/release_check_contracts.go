package engine

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/ckgate"
	"umwelt/core/document"
	"umwelt/core/gate"
	"umwelt/core/release"
	"umwelt/core/release/lockstep"
	"umwelt/core/source"
)

// checkContracts gates the contracts and the variables, and then holds the files' versions against the release.
func (c *releaseCheck) checkContracts(ctx context.Context) (findings []change.Finding, _ error) {
	c.request.CatalogChoice = c.payload.CatalogChoice
	var subjects []gate.Subject
	for _, contract := range c.settings.Contracts {
		subject, err := c.subject(ctx, contract.Path)
		if err != nil {
			subject = c.unreadable(contract.Path, err)
		}
		subjects = append(subjects, subject)
	}
	for _, subject := range ckgate.InDependencyOrder(subjects) {
		if err := c.gateContract(ctx, subject); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(c.gateList(ctx), c.gateVariables(ctx)); err != nil {
		return nil, err
	}
	for _, p := range c.result.Packages {
		findings = append(findings, p.Findings...)
	}
	more, err := c.checkLockstep(ctx)
	return append(findings, more...), err
}

func (c *releaseCheck) unreadable(name string, err error) gate.Subject {
	return gate.Unreadable{File: source.Text(name, "", c.options.Limits), Err: err}
}

// gateContract gives a contract that shares the product's tags the product's
// version. A CK model, and a contract with tags of its own, keep theirs.
func (c *releaseCheck) gateContract(ctx context.Context, subject gate.Subject) error {
	tagged, isTagged := subject.(*gate.Tagged)
	isOwn := isTagged && tagged.Settings.TagPrefix == c.settings.TagPrefix
	if isOwn {
		tagged.Version = c.version
		tagged.Tags = func() (*catalog.Tags, error) {
			history, err := c.history(ctx, c.home)
			return history.Tags, err
		}
		if isOpenAPI(tagged.Root) {
			c.documents = append(c.documents, lockstep.File{Source: tagged.File, Root: tagged.Root})
		}
	}
	verdict, err := gate.Check(ctx, subject, gate.Options{})
	if c.result.Packages = append(c.result.Packages, verdict); isOwn || verdict.Format == "" {
		c.own = append(c.own, verdict)
	}
	return err
}

func isOpenAPI(root document.Node) bool {
	return root.Get("openapi").Exists() || root.Get("swagger").Exists()
}

// openAPIDocuments returns the contracts that carry the product's version, before any is gated.
func (c *releaseCheck) openAPIDocuments(ctx context.Context) (documents []lockstep.File, _ error) {
	for _, contract := range c.settings.Contracts {
		file, err := c.file(contract.Path, false)
		if err != nil {
			return nil, err
		}
		if file.Folder || contract.TagPrefix != c.settings.TagPrefix {
			continue
		}
		doc, err := file.Parse(ctx)
		if err != nil {
			return nil, err
		}
		if isOpenAPI(doc.Root()) {
			documents = append(documents, lockstep.File{Source: file, Root: doc.Root()})
		}
	}
	return documents, nil
}

// gateList adds a verdict only if a contract has left the list.
func (c *releaseCheck) gateList(ctx context.Context) error {
	list, err := c.list(ctx)
	if err != nil {
		return c.gateContract(ctx, c.unreadable(c.request.Config, err))
	}
	verdict, err := gate.Check(ctx, list, gate.Options{})
	if len(verdict.Changes) > 0 || slices.ContainsFunc(verdict.Findings, func(f change.Finding) bool { return f.Code != gate.Downgrade && f.Code != gate.NeedlessMajor }) {
		c.result.Packages, c.own = append(c.result.Packages, verdict), append(c.own, verdict)
	}
	return err
}

func (c *releaseCheck) list(ctx context.Context) (list release.Contracts, err error) {
	list.Version = c.version
	list.Waivers = slices.DeleteFunc(slices.Clone(c.settings.Release.Statements.Waivers), func(w gate.Statement) bool { return !release.WaivesContract(w) })
	if list.Settings, err = c.settingsFile(); err != nil {
		return list, err
	}
	fromTop := func(file string) string {
		below, _ := filepath.Rel(c.home, file) // the settings have joined the two
		return path.Join(path.Dir(list.Settings.Path), filepath.ToSlash(below))
	}
	for _, contract := range c.settings.Contracts {
		list.Listed, list.Former = append(list.Listed, fromTop(contract.Path)), append(list.Former, fromTop(cmp.Or(contract.FormerPath, contract.Path)))
	}
	list.History, err = c.history(ctx, c.home)
	return list, err
}

func (c *releaseCheck) gateVariables(ctx context.Context) error {
	verdict, err := c.variablesOfRelease(ctx, ReleaseVariablesRequest{})
	switch {
	case errors.Is(err, errNoVariables):
	case err != nil:
		return c.gateContract(ctx, c.unreadable(c.request.Config, err))
	default:
		c.result.Packages, c.own = append(c.result.Packages, verdict), append(c.own, verdict)
	}
	return nil
}

func (c *releaseCheck) checkLockstep(ctx context.Context) ([]change.Finding, error) {
	if len(c.settings.Release.Lockstep)+len(c.documents) == 0 {
		return nil, nil
	}
	var result lockstep.Result
	files, err := c.lockstepFiles(nil)
	if err == nil {
		result, err = lockstep.Check(ctx, append(c.documents, files...), c.version)
	}
	return keep(ctx, "the files' versions", &c.result.Lockstep, result, err)
}
