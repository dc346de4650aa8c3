package resolve

import (
	"context"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// checkNeeds explains, link by link, why a floor cannot be installed now. Listed holds the floors of its blueprint.
func (run *rehearsal) checkNeeds(floor ck.Dependency, m *ck.Header, listed map[string]ck.Dependency) {
	for _, finding := range unmet(floor, m, run.tenant) {
		finding.Causes = []change.Cause{{Message: wanted(floor) + " installs its floor, " + m.ID.Version.String(), Location: floor.Place.Location()}}
		for _, need := range m.Needs() {
			if !run.tenant.Meets(need.Requirement) {
				finding.Causes = append(finding.Causes, whyNeeded(m, need), run.whyLacking(need, listed))
			}
		}
		run.Findings = append(run.Findings, finding)
	}
}

func whyNeeded(m *ck.Header, need ck.Dependency) change.Cause {
	verb := " pins "
	if m.RangeRetaining() {
		verb = " needs "
	}
	return change.Cause{Message: spoken(m.ID) + verb + wanted(need), Location: need.Place.Location()}
}

func (run *rehearsal) whyLacking(need ck.Dependency, listed map[string]ck.Dependency) change.Cause {
	later, isListed := listed[need.Name]
	held, isHeld := run.tenant[need.Name]
	if !isListed || isHeld && !later.Range.Below(held) {
		return run.whyHeld(need.Name)
	}
	message := wanted(later) + " has not been installed by then"
	if !need.Range.Contains(later.Floor) {
		message += ", and its floor is " + later.Floor.String()
	}
	return change.Cause{Message: message, Location: later.Place.Location()}
}

// whyHeld says how the tenant came by its version of a model.
func (run *rehearsal) whyHeld(name string) change.Cause {
	held, isHeld := run.tenant[name]
	switch floor, installed := run.installers[name]; {
	case installed:
		return change.Cause{Message: wanted(floor) + " installs " + held.String(), Location: floor.Place.Location()}
	case !isHeld:
		return change.Cause{Message: "no floor installs " + name + ", and nothing is installed that is not listed"}
	case run.services[name] == held:
		return change.Cause{Message: "the services ship " + spoken(version.ID{Name: name, Version: held})}
	}
	return change.Cause{Message: "the tenant already holds " + spoken(version.ID{Name: name, Version: held})}
}

func cycleOf(cycle []version.ID, at document.Node) change.Finding {
	return change.Failf(Cycle, at.Location(), "these models depend on each other in a cycle, so none can be installed first: %s", Circle(cycle))
}

// Fatal reports whether an error must end the whole operation, and not only the look at one release.
func Fatal(err error) bool {
	return err != nil && slices.Contains([]change.Code{change.Timeout, change.Cancelled, change.Internal}, change.AsError(err).Code)
}

// Unreadable returns the finding for a release that cannot be read.
func Unreadable(release string, err error) change.Finding {
	failure := change.AsError(err)
	return change.Failf(NotReadable, failure.Location, "%s cannot be read: %s", release, failure.Cause())
}

// readable returns a published model, or nil. One that is malformed is reported, once.
func (run *rehearsal) readable(ctx context.Context, id version.ID) (*model, error) {
	model, err := run.highest(ctx, id.Pin())
	if err != nil {
		return nil, run.skip(id, err)
	}
	return model, nil
}

// skip turns a fault of one release into a finding, and returns any other error.
func (run *rehearsal) skip(id version.ID, err error) error {
	if Fatal(err) || change.HasCode(err, catalog.Unreachable) {
		return err
	}
	if !run.unreadable[id] {
		run.unreadable[id], run.Findings = true, append(run.Findings, Unreadable(id.String(), err))
	}
	return nil
}
