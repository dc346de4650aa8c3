package engine

import (
	"context"
	"slices"

	"umwelt/core/cascade"
	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/ckgate"
	"umwelt/core/config"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
	"umwelt/core/work"
)

var _ = declare("cascade", "Tries a CK model's next version against every model that depends on it, and plans what must follow.", (*Engine).Cascade)

// CascadeRequest names the candidate.
type CascadeRequest struct {
	Deadline
	CatalogChoice
	// Source is a source model or a compiled one.
	Source Source `json:"source"`
	// LocalCatalog is the folder of earlier local builds, which may hold dependents and the baseline.
	LocalCatalog string `json:"localCatalog,omitzero"`
	// BaselineCatalog is the one catalog in which the baseline is looked up. It may be the local one.
	BaselineCatalog string `json:"baselineCatalog,omitzero"`
	// SkipPublishedIn is a catalog. If it has the candidate with the same content, nothing is checked.
	SkipPublishedIn string `json:"skipPublishedIn,omitzero"`
	// RangeRetention says whether the candidate keeps its ranges. The default is to follow its baseline.
	RangeRetention *bool `json:"rangeRetention,omitzero"`
	// Progress is told how many of the catalog's models have been read.
	Progress work.Progress `json:"-"`
}

// CascadeResult holds a verdict for each dependent.
type CascadeResult struct {
	// Passed is true if no dependent breaks and no finding is an error.
	Passed bool `json:"passed"`
	// Skipped is true if the candidate is published already in skipPublishedIn.
	Skipped bool `json:"skipped,omitzero"`
	// Candidate is the gate's verdict on the candidate. A version that is too low does not fail the cascade.
	Candidate gate.Package `json:"candidate"`
	// Dependents has the breaks first, then NeedsRepin, Compatible and NotInRange, each by name and version.
	Dependents []cascade.Dependent `json:"dependents"`
	// Plan says what to publish, and how to upgrade tenants.
	Plan cascade.Plan `json:"plan"`
	// Findings holds the candidate's own faults, and the models that cannot be read.
	Findings []change.Finding `json:"findings"`
}

// Cascade tries a candidate against its dependents. It writes nothing.
func (e *Engine) Cascade(ctx context.Context, r CascadeRequest) (CascadeResult, error) {
	return perform(ctx, e, r, func(ctx context.Context) (result CascadeResult, _ error) {
		candidate, catalogs, err := e.examineCandidate(ctx, r)
		if err != nil {
			return result, err
		}
		result.Candidate, result.Findings = candidate.Gated, candidate.Findings()
		if !change.Passed(result.Findings) {
			return result, nil
		}
		if result.Skipped, err = e.isPublishedIn(ctx, r.SkipPublishedIn, candidate.Model); err != nil || result.Skipped {
			result.Passed = true
			return result, err
		}
		outcome, err := cascade.Run(ctx, candidate, catalogs, r.Progress)
		result.Dependents, result.Plan, result.Findings = outcome.Dependents, outcome.Plan, append(result.Findings, outcome.Findings...)
		result.Passed = change.Passed(result.Findings) && !slices.ContainsFunc(result.Dependents, func(d cascade.Dependent) bool { return d.Verdict == cascade.Breaks })
		return result, err
	})
}

// examineCandidate puts the candidate through the gate, and returns the catalogs that may hold its dependents.
func (e *Engine) examineCandidate(ctx context.Context, r CascadeRequest) (c cascade.Candidate, _ catalog.Set, _ error) {
	opened, err := e.open(ctx, "source", r.Source, r.CatalogChoice)
	if err != nil {
		return c, nil, err
	}
	file, err := parseMain(ctx, opened)
	if err != nil {
		return c, nil, err
	}
	if !ck.Format.Recognises(file.root) {
		return c, nil, file.root.Errorf(format.Unknown, "this is no CK model: it has no modelId")
	}
	run := &gateRun{Engine: e, models: ckgate.NewRun(), request: GateRequest{
		CatalogChoice: r.CatalogChoice, LocalCatalog: r.LocalCatalog, BaselineCatalog: r.BaselineCatalog, RangeRetention: r.RangeRetention,
	}}
	subject, err := run.model(file, config.File{}, config.Contract{})
	if err != nil {
		return c, nil, err
	}
	model := subject.(*ckgate.Model)
	c.Gated, err = gate.Check(ctx, model, gate.Options{})
	c.Baseline, c.Model = model.Compared()
	return c, model.Catalogs(), err
}

func (e *Engine) isPublishedIn(ctx context.Context, location string, candidate *ck.Model) (bool, error) {
	if location == "" {
		return false, nil
	}
	file, err := e.openRelease(ctx, candidate.ID.String(), CatalogChoice{[]string{location}})
	if change.HasCode(err, change.NotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	doc, err := file.Parse(ctx)
	if err != nil {
		return false, err
	}
	published, err := ck.Load(doc.Root())
	if err != nil {
		return false, err
	}
	return candidate.SameContent(ctx, published)
}
