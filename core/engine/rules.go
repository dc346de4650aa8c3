package engine

import (
	"context"
	"slices"

	"umwelt/core/change"
	"umwelt/core/format"
)

var _ = declare("rules", "Lists the rules that give changes their levels.", (*Engine).Rules)

// RulesRequest selects rules. With no field set, it selects all.
type RulesRequest struct {
	Deadline
	// ID selects one rule.
	ID string `json:"id,omitzero"`
	// Format selects the rules of one format.
	Format format.Name `json:"format,omitzero"`
}

// RulesResult holds the selected rules.
type RulesResult struct {
	// Rules are in the order of their tables.
	Rules []change.Rule `json:"rules"`
}

// Rules lists the rules that give changes their levels.
func (e *Engine) Rules(ctx context.Context, r RulesRequest) (RulesResult, error) {
	return perform(ctx, e, r, func(context.Context) (result RulesResult, _ error) {
		if err := checkChoice("format", r.Format); err != nil {
			return result, err
		}
		var known []string
		for _, f := range append(slices.Clone(formats), &variableRules) {
			for _, rule := range f.Rules() {
				// Formats share the rules for schemas.
				if r.Format != "" && r.Format != f.Name || slices.Contains(known, rule.ID) {
					continue
				}
				if known = append(known, rule.ID); r.ID == "" || r.ID == rule.ID {
					result.Rules = append(result.Rules, rule)
				}
			}
		}
		if result.Rules == nil {
			return result, change.Errorf(change.NotFound, nil, "there is no rule %q%s", r.ID, change.Suggest(r.ID, known))
		}
		return result, nil
	})
}
