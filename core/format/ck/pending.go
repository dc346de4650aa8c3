package ck

import (
	"context"
	"slices"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/version"
	"umwelt/core/work"
)

// Pending is a source model as one side of a comparison. It is compiled once the
// other side is known, and retains its ranges if that side does.
type Pending struct {
	Source *Source
	// Compile compiles the source against the catalogs.
	Compile func(context.Context, Mode) (Compilation, error)
	// NoCatalog is set instead of Compile, and says why there are no catalogs.
	NoCatalog *change.Error
}

// Version returns the version in the model's id.
func (p *Pending) Version() version.Version { return p.Source.ID.Version }

// VersionPlace returns the model's id, which ends in its version.
func (p *Pending) VersionPlace() document.Node { return p.Source.Place }

// ChangesTo lists the changes from p to another version of the same model.
func (p *Pending) ChangesTo(ctx context.Context, newer format.Contract) ([]change.Change, error) {
	return compareSources(ctx, p, newer)
}

// compareSources compares two sides of which at least one is pending.
func compareSources(ctx context.Context, older, newer format.Contract) ([]change.Change, error) {
	if err := checkSameModel(older.VersionPlace(), newer.VersionPlace()); err != nil {
		return nil, err
	}
	before, after, err := work.Both([2]format.Contract{older, newer}, [2]format.Contract{newer, older}, func(sides [2]format.Contract) (*Model, error) {
		pending, isPending := sides[0].(*Pending)
		if !isPending {
			return sides[0].(*Model), nil
		}
		compiled, err := pending.compileBeside(ctx, sides[1])
		if err != nil {
			return nil, err
		}
		return compiled.Model, compiled.Err()
	})
	if err != nil {
		return nil, err
	}
	return before.ChangesTo(ctx, after)
}

func (p *Pending) compileBeside(ctx context.Context, other format.Contract) (Compilation, error) {
	mode := ExactPins
	if compiled, isCompiled := other.(*Model); isCompiled {
		mode = compiled.Mode()
	}
	otherSource, bothSources := other.(*Pending)
	switch {
	case p.NoCatalog == nil:
		return p.Compile(ctx, mode)
	case len(p.Source.Ranges) == 0:
		return p.Source.Compile(ctx, Resolved{}, mode)
	case p.Source.lacksRanges, bothSources && (otherSource.Source.lacksRanges || sameRanges(p.Source.Ranges, otherSource.Source.Ranges)):
		// The same ranges resolve alike in any catalog, so it does not matter to what.
		return p.Source.Compile(ctx, Resolved{unknown: true}, mode)
	}
	return Compilation{}, p.Source.content.root.Get("dependencies").Errorf(p.NoCatalog.Code,
		"the verdict depends on the versions that these ranges resolve to, but %s", p.NoCatalog.Message)
}

func sameRanges(some, others []Dependency) bool {
	return slices.EqualFunc(SortedByName(some), SortedByName(others), func(a, b Dependency) bool {
		return a.Name == b.Name && a.Range.Lower == b.Range.Lower && a.Range.Upper == b.Range.Upper
	})
}
