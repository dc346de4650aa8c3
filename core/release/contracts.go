package release

import (
	"context"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/gate"
	"umwelt/core/source"
	"umwelt/core/version"
)

const contractKey = "Contract:"

var contractRemoved = change.Rule{ID: "release.contract-removed", Level: version.Major,
	What: "A contract of the last release is deleted.",
	Why:  "Everything that it promised is withdrawn.",
	Fix:  "Keep it. If it was moved, list it with its formerPath."}

// Rules lists the rules for a product as a whole.
func Rules() []change.Rule { return []change.Rule{contractRemoved} }

// WaivesContract tells the waivers for [Contracts] from those for the variables.
func WaivesContract(waiver gate.Statement) bool { return strings.HasPrefix(waiver.Key, contractKey) }

// Contracts puts the list of a product's contracts before the gate.
type Contracts struct {
	// Settings is umwelt.yaml, rooted at the top of the repository.
	Settings source.Source
	// Listed has the paths of today's contracts from there, and Former the paths that they are said to have had.
	Listed, Former []string
	History        History
	Version        version.Version
	Waivers        []gate.Statement
}

// Conclude has nothing to add.
func (Contracts) Conclude(*gate.Package) {}

// Examine finds the contracts that the baseline listed, and that are listed no more.
func (c Contracts) Examine(ctx context.Context) (gate.Evidence, error) {
	e := gate.Evidence{Name: "list of contracts", File: c.Settings, Declared: c.Version, Waivers: c.Waivers, Compared: true}
	baselines, err := c.History.Baselines(ctx, c.Version)
	for _, baseline := range baselines {
		if err == nil && len(e.Changes) == 0 {
			err = c.compare(ctx, &e, baseline)
		}
	}
	return e, err
}

func (c Contracts) compare(ctx context.Context, e *gate.Evidence, baseline Shipped) error {
	e.Baseline.Version, e.Baseline.From, e.Findings = baseline.Version, "tag "+baseline.Name, nil
	dropped, err := c.dropped(ctx, baseline)
	for _, file := range dropped {
		switch exists, err := Exists(ctx, c.Settings.Files, file); {
		case err != nil:
			return err
		case exists:
			e.Findings = append(e.Findings, change.Warnf(gate.BaselineChoice, TopOf(c.Settings.Name()), "%s was a contract of %s, and is no longer listed, so its changes are unchecked", file, baseline.Name))
		default:
			removal := contractRemoved.Change(contractKey+file+"#Removed", "The contract "+file+" was removed.")
			removal.Old = TopOf(c.History.Repository.Tagged(baseline.Tag, file).Name())
			e.Changes = append(e.Changes, removal)
		}
	}
	return err
}

func (c Contracts) dropped(ctx context.Context, baseline Shipped) (dropped []string, _ error) {
	repository := c.History.Repository
	then, err := ListedAt(ctx, repository, baseline.Tag, c.Settings)
	if err != nil {
		return nil, err
	}
	for _, file := range then.Contracts {
		if slices.Contains(c.Listed, file) || slices.Contains(c.Former, file) {
			continue
		}
		if existed, err := repository.Has(ctx, baseline.Tag, file); err != nil {
			return nil, err
		} else if existed {
			dropped = append(dropped, file)
		}
	}
	for _, file := range c.Listed {
		if len(dropped) == 0 || slices.Contains(then.Contracts, file) {
			continue
		}
		former, err := repository.FormerPath(ctx, baseline.Tag, file)
		if err != nil {
			return nil, err
		}
		dropped = slices.DeleteFunc(dropped, func(old string) bool { return old == former || Overlap(old, file) })
	}
	return dropped, nil
}

// Overlap reports whether two paths are the same, or one is a folder that holds the other.
func Overlap(a, b string) bool {
	return a == "." || b == "." || strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}
