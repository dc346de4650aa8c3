package resolve

import (
	"context"
	"errors"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// Missing is a release that must be published before any floors can work.
type Missing struct {
	// ID is the release, with the lowest version that it can have.
	ID version.ID `json:"id"`
	// Against lists the versions that it must be compiled against, if it is a rebuild.
	Against []version.ID `json:"against"`
}

// explainNoFix finds releases whose publication would help, none of which could be left out.
func (p *problem) explainNoFix(ctx context.Context, m *Manifest, floors []ck.Dependency) ([]Missing, error) {
	if len(p.unreadable) > 0 {
		return nil, nil // the answer may be in one of those
	}
	if p.cycle != nil {
		p.Findings = append(p.Findings, cycleOf(p.cycle, highestFloors(floors)[p.cycle[0].Name].Place))
	}
	const none = "no floors within these ranges work"
	best := &search{problem: p, spareServices: true, mayPublish: func(string) bool { return true }}
	if solved, err := best.run(ctx); err != nil {
		return nil, err
	} else if !solved {
		p.advise(change.Warnf(NoFix, m.Place.Location(), none+", and no rebuild would help; change the ranges, or the sources of the models"))
		return nil, nil
	}
	for _, spared := range best.assumed() {
		others := slices.DeleteFunc(best.assumed(), func(name string) bool { return name == spared })
		s := &search{problem: p, spareServices: true, mayPublish: func(name string) bool { return slices.Contains(others, name) }}
		if solved, err := s.run(ctx); solved {
			best = s
		} else if err != nil && !errors.Is(err, errOutOfBudget) {
			return nil, err
		}
	}
	missing, advice := best.missing()
	if missing != nil {
		finding := change.Warnf(NoFix, m.Place.Location(), none+" until a release is added: publish %s", strings.Join(advice, "; then "))
		finding.Causes = []change.Cause{{Message: "then these floors work: " + listed(best.floors(floors), ck.Dependency.String)}}
		p.advise(finding)
	}
	return missing, nil
}

// advise adds a finding. If the only fault is a range that nothing can meet, the advice continues that finding instead.
func (p *problem) advise(advice change.Finding) {
	if len(p.Findings) != 1 || !slices.Contains([]change.Code{NoMatch, AboveCeiling}, p.Findings[0].Code) {
		p.Findings = append(p.Findings, advice)
		return
	}
	p.Findings[0].Causes = slices.Concat(p.Findings[0].Causes, []change.Cause{{Message: advice.Message}}, advice.Causes)
}

func (s *search) missing() (all []Missing, advice []string) {
	for _, name := range s.assumed() {
		missing := Missing{ID: version.ID{Name: name, Version: s.chosen[name].version}}
		for _, need := range s.chosen[name].needs {
			missing.Against = append(missing.Against, version.ID{Name: need.Name, Version: s.chosen[need.Name].version})
		}
		words := spoken(missing.ID)
		if missing.Against != nil {
			words += ", rebuilt against " + listed(missing.Against, spoken)
		}
		all, advice = append(all, missing), append(advice, words)
	}
	return all, advice
}

func listed[T any](items []T, word func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return strings.Join(words, ", ")
}
