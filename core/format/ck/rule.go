package ck

import (
	"slices"

	"umwelt/core/change"
	"umwelt/core/version"
)

// rule is a row of the rule table.
type rule struct {
	change.Rule
	on   selector
	when condition
	// behavioural changes get a section of their own in reports.
	behavioural bool
	// acknowledged changes must be confirmed by the publisher.
	acknowledged bool
	// uncapped changes keep their level on an internal element.
	uncapped bool
}

// selector picks facts by what happened to what. No kinds means every kind.
type selector struct {
	actions    []action
	kinds      []kind
	properties []string
}

func additionOf(kinds ...kind) selector { return selector{actions: []action{added}, kinds: kinds} }
func removalOf(kinds ...kind) selector  { return selector{actions: []action{removed}, kinds: kinds} }
func anyChangeOf(kinds ...kind) selector {
	return selector{actions: []action{added, removed, modified}, kinds: kinds}
}
func changeOf(properties ...string) selector {
	return selector{actions: []action{modified}, properties: properties}
}
func (s selector) in(kinds ...kind) selector { s.kinds = kinds; return s }

func (r *rule) covers(f *fact) bool {
	return slices.Contains(r.on.actions, f.action) &&
		(r.on.properties == nil || slices.Contains(r.on.properties, f.property)) &&
		(r.on.kinds == nil || slices.Contains(r.on.kinds, f.shape.kind)) &&
		(r.when == nil || r.when(f))
}

func major(id, what, why, fix string) change.Rule {
	return change.Rule{ID: "ck." + id, Level: version.Major, What: what, Why: why, Fix: fix}
}

func minor(id, what, why string) change.Rule {
	return change.Rule{ID: "ck." + id, Level: version.Minor, What: what, Why: why}
}

func patch(id, what, why string) change.Rule {
	return change.Rule{ID: "ck." + id, Level: version.Patch, What: what, Why: why}
}

// Rules lists the rule table, in the order in which its rows are tried.
func Rules() []change.Rule {
	var table []change.Rule
	for _, r := range rules {
		table = append(table, r.Rule)
	}
	return append(table, undecided.Rule, internalOnly.Rule)
}
