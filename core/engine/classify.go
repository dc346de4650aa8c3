package engine

import (
	"cmp"
	"context"

	"umwelt/core/change"
	"umwelt/core/format"
	"umwelt/core/version"
)

var _ = declare("classify", "Lists the changes between two versions of a contract, and the version that they require.", (*Engine).Classify)

// ClassifyRequest names two versions of a contract.
type ClassifyRequest struct {
	Deadline
	CatalogChoice
	// Old is the earlier version.
	Old Source `json:"old"`
	// New is the later version.
	New Source `json:"new"`
	// Format overrides the format that is recognised from the content.
	Format format.Name `json:"format,omitzero"`
	// Direction says whether a plain JSON Schema describes input, output or both. The default is input.
	Direction format.Direction `json:"direction,omitzero"`
	// Version is the version of old. The default is the one that old declares.
	Version string `json:"version,omitzero"`
}

// ClassifyResult is the verdict on a pair of contracts.
type ClassifyResult struct {
	// Format is the format that both were read in.
	Format format.Name `json:"format"`
	// Baseline is the version of old, if it is known.
	Baseline version.Version `json:"baseline,omitzero"`
	change.Verdict
}

// Classify lists the changes between two versions of a contract.
func (e *Engine) Classify(ctx context.Context, r ClassifyRequest) (ClassifyResult, error) {
	return perform(ctx, e, r, func(ctx context.Context) (ClassifyResult, error) { return e.classify(ctx, r) })
}

func (e *Engine) classify(ctx context.Context, r ClassifyRequest) (result ClassifyResult, err error) {
	if err := cmp.Or(checkChoice("format", r.Format), checkChoice("direction", r.Direction)); err != nil {
		return result, err
	}
	if r.Version != "" {
		if result.Baseline, err = version.Parse(r.Version); err != nil {
			return result, change.Errorf(change.InvalidVersion, nil, "%v", err)
		}
	}
	how := reading{catalogs: r.CatalogChoice, format: r.Format, options: format.Options{Direction: r.Direction}}
	before, after, err := e.loadPair(ctx, r.Old, r.New, how)
	if err != nil {
		return result, err
	}
	changes, err := before.ChangesTo(ctx, after.Contract)
	if err != nil {
		return result, err
	}
	result.Format = before.format.Name
	result.Baseline = cmp.Or(result.Baseline, before.Version())
	result.Verdict = change.Judge(changes, result.Baseline)
	return result, nil
}
