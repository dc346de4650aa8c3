package engine

import (
	"context"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/ckgate"
	"umwelt/core/gate"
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
	if err := c.gateVariables(ctx); err != nil {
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
		if tagged.Root.Get("openapi").Exists() || tagged.Root.Get("swagger").Exists() {
			c.documents = append(c.documents, lockstep.File{Source: tagged.File, Root: tagged.Root})
		}
	}
	verdict, err := gate.Check(ctx, subject, gate.Options{})
	if c.result.Packages = append(c.result.Packages, verdict); isOwn || verdict.Format == "" {
		c.own = append(c.own, verdict)
	}
	return err
}

func (c *releaseCheck) gateVariables(ctx context.Context) error {
	if len(c.settings.Release.Variables) == 0 && !c.has(".env.example") {
		return nil
	}
	verdict, err := c.variablesOfRelease(ctx, ReleaseVariablesRequest{})
	if err != nil {
		return c.gateContract(ctx, c.unreadable(c.request.Config, err))
	}
	c.result.Packages, c.own = append(c.result.Packages, verdict), append(c.own, verdict)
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
