package audit

import (
	"context"
	"fmt"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/gate"
	"umwelt/core/version"
)

// edition is a release, read. It has a contract or an error.
type edition struct {
	catalog.Release
	contract format.Contract
	format   format.Name
	place    document.Node
	err      error
}

func (e edition) changesTo(ctx context.Context, newer edition) ([]change.Change, error) {
	if e.format != newer.format {
		return nil, change.Errorf(format.Incomparable, nil, "it is in the format %s, but %s was in the format %s", newer.format, e.Version, e.format)
	}
	return e.contract.ChangesTo(ctx, newer.contract)
}

// follow checks a release's number against the changes since the one before. A
// release that follows an unreadable one is not compared. Waivers may be nil.
func (o *Outcome) follow(ctx context.Context, previous, current edition, waivers func() []gate.Statement) error {
	if o.Checked.Releases++; current.err != nil {
		return o.skip(current.Release, current.err)
	}
	if previous.contract == nil {
		return nil
	}
	if o.Checked.Compared++; current.Version.Covers(previous.Version) == version.Major {
		return nil
	}
	changes, err := previous.changesTo(ctx, current)
	if err != nil {
		o.Checked.Compared--
		return o.skip(current.Release, err)
	}
	evidence := gate.Evidence{
		File: current.File, Place: current.place, Declared: current.Version,
		Baseline: gate.Baseline{Release: previous.Release}, Compared: true, Changes: changes,
	}
	verdict := gate.Judge(evidence)
	if verdict.Fails(gate.TooLow) && waivers != nil {
		evidence.Waivers = waivers()
		verdict = gate.Judge(evidence)
	}
	if verdict.Fails(gate.TooLow) {
		o.Findings = append(o.Findings, Finding{numberedTooLow(current.ID, &verdict), current.String()})
	}
	return nil
}

func numberedTooLow(id version.ID, verdict *gate.Package) change.Finding {
	const mostShown = 3
	finding := change.Failf(gate.TooLow, verdict.Location, "%s is numbered too low: its changes since %s are %s, so it had to be at least %s",
		id, verdict.Baseline, verdict.Level, verdict.MinimumVersion)
	uncovered := verdict.Uncovered()
	for _, c := range uncovered[:min(mostShown, len(uncovered))] {
		finding.Causes = append(finding.Causes, change.Cause{Message: c.Level.String() + ": " + c.Message, Location: c.Place()})
	}
	if len(uncovered) > mostShown {
		finding.Causes = append(finding.Causes, change.Cause{Message: fmt.Sprintf("and %d more, which classify lists", len(uncovered)-mostShown)})
	}
	return finding
}
