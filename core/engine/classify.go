package engine

import (
	"cmp"
	"context"
	"strings"

	"umwelt/core/change"
	"umwelt/core/format"
	"umwelt/core/version"
	"umwelt/core/work"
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

// side is one of the two contracts, on its way from source to model.
type side struct {
	field    string
	source   Source
	file     mainFile
	format   *format.Format
	contract format.Contract
}

func (e *Engine) classify(ctx context.Context, r ClassifyRequest) (result ClassifyResult, err error) {
	if err := checkChoice("format", r.Format); err != nil {
		return result, err
	}
	if r.Version != "" {
		if result.Baseline, err = version.Parse(r.Version); err != nil {
			return result, change.Errorf(change.InvalidVersion, nil, "%v", err)
		}
	}
	before, after, err := work.Both(side{field: "old", source: r.Old}, side{field: "new", source: r.New}, func(s side) (side, error) {
		err := e.load(ctx, &s, r)
		return s, err
	})
	if err != nil {
		return result, err
	}
	if before.format != after.format {
		return result, after.file.root.Errorf(format.Incomparable, "this is in the format %s, but %s is in the format %s",
			after.format.Name, before.file.Name(), before.format.Name)
	}
	changes, err := before.contract.ChangesTo(ctx, after.contract)
	if err != nil {
		return result, err
	}
	result.Format = before.format.Name
	result.Baseline = cmp.Or(result.Baseline, before.contract.Version())
	result.Verdict = change.Judge(changes, result.Baseline)
	return result, nil
}

func (e *Engine) load(ctx context.Context, s *side, r ClassifyRequest) error {
	opened, err := e.open(ctx, s.field, s.source, r.CatalogChoice)
	if err != nil {
		return err
	}
	if s.file, err = parseMain(ctx, opened); err != nil {
		return err
	}
	if r.Format != "" {
		s.format = formatNamed(r.Format)
	} else if s.format = recognise(s.file.root); s.format == nil {
		return s.file.root.Errorf(format.Unknown, "the content is in none of the known formats (%s)", strings.Join(r.Format.Choices(), ", "))
	}
	s.contract, err = s.format.Load(ctx, s.file.Source, s.file.root, format.Options{})
	return err
}
