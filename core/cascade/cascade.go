// Package cascade tries a model's next version against all that depends on it,
// and plans what must follow. It writes nothing.
//
// It proves that what the dependents refer to, inherit or are built from still
// binds. It says nothing of behaviour, such as defaults and indexes, or of stored data.
package cascade

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
	"umwelt/core/resolve"
	"umwelt/core/version"
	"umwelt/core/work"
)

// BreaksOnceRaised is the finding for a break that a stale version would hide.
var BreaksOnceRaised = change.FindingCode("BREAKS_ONCE_RAISED", "A dependent is out of range only because the candidate's version is stale, and no longer binds.")

// Verdict says what a candidate means for one dependent.
type Verdict string

// The verdicts, in the order of reports.
const (
	Breaks     Verdict = "Breaks"
	NeedsRepin Verdict = "NeedsRepin"
	Compatible Verdict = "Compatible"
	NotInRange Verdict = "NotInRange"
)

// Choices lists the verdicts.
func (Verdict) Choices() []string {
	return []string{"Breaks", "NeedsRepin", "Compatible", "NotInRange"}
}

// Dependent is the newest release of one major of a model that depends on the candidate.
type Dependent struct {
	// ID is the release, such as Basic.Energy-1.3.0.
	ID version.ID `json:"id"`
	// Verdict is what the candidate means for it.
	Verdict Verdict `json:"verdict"`
	// Reasons says why; for a break, which elements no longer bind.
	Reasons []string `json:"reasons"`
	// RangeRetaining is true if it keeps ranges instead of exact pins.
	RangeRetaining bool `json:"rangeRetaining"`
	// Bump is the level that a repin needs.
	Bump version.Level `json:"bump,omitzero"`
	// Location is the first reference that no longer binds.
	Location *change.Location `json:"location,omitzero"`

	// needs holds the lines that it depends on.
	needs []line
}

// Candidate is the version under test, as the gate has examined it.
type Candidate struct {
	Model *ck.Model
	// Baseline is nil for a first publication.
	Baseline *ck.Model
	Gated    gate.Package
}

// Findings returns the gate's. Only those that leave nothing to try stay errors.
func (c Candidate) Findings() []change.Finding {
	findings := slices.Clone(c.Gated.Findings)
	for i, f := range findings {
		if c.Model != nil && !c.Gated.Undecided() && f.Severity == change.SeverityError {
			findings[i].Severity = change.SeverityWarning
		}
		if f.Code == gate.FirstRelease {
			findings[i].Message += ", so changes and collisions go undetected"
		}
	}
	return findings
}

// Outcome is what a candidate means for a catalog.
type Outcome struct {
	Dependents []Dependent
	Plan       Plan
	Findings   []change.Finding
}

// line names one major of a model.
type line struct {
	name  string
	major uint64
}

func lineOf(id version.ID) line { return line{id.Name, id.Version.Major()} }

func neededLine(d ck.Dependency) line { return line{d.Name, d.Floor.Major()} }

// run is one cascade.
type run struct {
	Candidate
	catalogs catalog.Set
	resolver *resolve.Resolver
	newest   map[line]resolve.Line
	// highestMajors holds the highest major of each name.
	highestMajors map[string]uint64
	// trials holds the dependents, each behind those that it needs.
	trials   []*trial
	byLine   map[line]*trial
	findings []change.Finding
}

// trial is one dependent on its way to a verdict.
type trial struct {
	Dependent
	line resolve.Line
	// model is nil if it cannot be read, or if its verdict does not depend on its elements.
	model *ck.Model
	links []ck.Reference
	// aside is set if it never meets the candidate as declared, but the plan moves it there.
	aside bool
	// mends says what would then no longer bind.
	mends     []string
	withdrawn []version.Version
	fault     error
}

// Run judges every dependent of the candidate in the catalogs.
func Run(ctx context.Context, candidate Candidate, catalogs catalog.Set, progress work.Progress) (Outcome, error) {
	r := &run{Candidate: candidate, catalogs: catalogs, resolver: resolve.New(catalogs)}
	lines, unreadable, err := r.resolver.Lines(ctx, progress)
	if err != nil {
		return Outcome{}, err
	}
	r.findings = unreadable
	r.arrange(lines)
	err = work.Each(len(r.trials), catalogs.Readers(runtime.GOMAXPROCS(0)), func(i int) error { return r.prepare(ctx, r.trials[i]) })
	if err == nil {
		err = r.bind(ctx)
	}
	if err != nil {
		return Outcome{}, err
	}
	dependents := r.conclude()
	plan, err := r.plan(ctx)
	return Outcome{dependents, plan, r.findings}, err
}

// arrange finds the dependents, and their order.
func (r *run) arrange(lines []resolve.Line) {
	r.newest, r.highestMajors, r.byLine = map[line]resolve.Line{}, map[string]uint64{}, map[line]*trial{}
	for _, l := range lines {
		r.newest[lineOf(l.ID)], r.highestMajors[l.ID.Name] = l, l.ID.Version.Major()
	}
	for _, l := range resolve.DependentsOf(lines, r.Model.ID.Name) {
		t := &trial{Dependent: Dependent{ID: l.ID, RangeRetaining: l.RangeRetaining()}, line: l}
		for _, need := range slices.Concat(l.Pins, l.Ranges) {
			t.needs = append(t.needs, neededLine(need))
		}
		r.trials, r.byLine[lineOf(l.ID)] = append(r.trials, t), t
	}
	var cycles [][]*trial
	r.trials, cycles = resolve.InOrder(r.trials, func(t *trial) (needed []*trial) {
		for _, need := range t.needs {
			if other := r.byLine[need]; other != nil {
				needed = append(needed, other)
			}
		}
		return needed
	})
	for _, cycle := range cycles {
		r.findings = append(r.findings, change.Failf(resolve.Cycle, cycle[0].line.Place.Location(),
			"these models depend on each other in a cycle, so none can be rebuilt first: %s", resolve.Circle(cycle)))
	}
}

func (t *trial) String() string { return t.ID.String() }

// prepare does the part of a trial that needs no other.
func (r *run) prepare(ctx context.Context, t *trial) error {
	d, _, found := dependencyOn(t.line.Header, r.Model.ID.Name)
	admitted := r.admits(t)
	t.aside = t.Verdict == NotInRange && neededLine(d) == r.origin() || !found && r.origin() != lineOf(r.Model.ID)
	if t.withdrawn, t.fault = r.catalogs.Withdrawn(ctx, t.ID.Name); t.fault == nil && (admitted || t.aside) {
		if t.model, t.fault = t.line.Load(); t.model != nil {
			t.links = t.model.Links()
		}
	}
	return ctx.Err()
}

// dependencyOn returns a model's range for a name, or else its pin.
func dependencyOn(h *ck.Header, name string) (d ck.Dependency, isRange, found bool) {
	for i, list := range [][]ck.Dependency{h.Needs(), h.Pins} {
		if j := slices.IndexFunc(list, func(d ck.Dependency) bool { return d.Name == name }); j >= 0 {
			return list[j], i == 0 && h.RangeRetaining(), true
		}
	}
	return d, false, false
}

// admits gives the verdict on a dependent whose range or pin rules the candidate out.
func (r *run) admits(t *trial) bool {
	id := r.Model.ID
	d, isRange, found := dependencyOn(t.line.Header, id.Name)
	sameMajor := d.Floor.Major() == id.Version.Major()
	switch {
	case !found, d.Range.Contains(id.Version), !isRange && sameMajor && d.Floor.Less(id.Version):
		return true
	case isRange && sameMajor && d.Range.Below(id.Version):
		t.breaks(d.Place.Location(), fmt.Sprintf("%s needs %s from %s up, and %s is below that floor", t.ID, id.Name, d.Floor, id))
	case isRange:
		t.Verdict, t.Reasons = NotInRange, []string{fmt.Sprintf("its range %s does not cover %s", d, id.Version)}
	case sameMajor:
		t.Verdict, t.Reasons = NotInRange, []string{fmt.Sprintf("it pins %s %s, which is newer than %s", id.Name, d.Floor, id.Version)}
	default:
		t.Verdict, t.Reasons = NotInRange, []string{fmt.Sprintf("it pins %s %s, of another major than %s", id.Name, d.Floor, id.Version)}
	}
	return false
}

func (t *trial) breaks(at *change.Location, reason string) {
	if t.aside {
		t.mends = append(t.mends, reason)
		return
	}
	t.Verdict, t.Reasons, t.Location = Breaks, append(t.Reasons, reason), cmp.Or(t.Location, at)
}

// conclude gives the remaining verdicts. A dependent that cannot be read gets a finding instead.
func (r *run) conclude() (dependents []Dependent) {
	for _, t := range r.trials {
		if t.fault != nil {
			r.findings = append(r.findings, resolve.Unreadable(t.String(), t.fault))
			continue
		}
		if t.Verdict == "" {
			r.accept(t)
		}
		for _, mend := range t.mends {
			t.Reasons = append(t.Reasons, "it cannot follow as it is: "+mend)
		}
		if next := r.nextID(); t.mends != nil && r.origin() == lineOf(r.Model.ID) {
			r.findings = append(r.findings, change.Failf(BreaksOnceRaised, t.line.Place.Location(),
				"%s can be published only as %s or later, and %s does not bind with that", r.Model.ID, next.Version, t.ID))
		}
		dependents = append(dependents, t.Dependent)
	}
	ranks := Breaks.Choices()
	slices.SortFunc(dependents, func(a, b Dependent) int {
		return cmp.Or(slices.Index(ranks, string(a.Verdict))-slices.Index(ranks, string(b.Verdict)),
			cmp.Compare(a.ID.Name, b.ID.Name), a.ID.Version.Compare(b.ID.Version))
	})
	return dependents
}

// accept gives the verdict on a dependent in which everything binds.
func (r *run) accept(t *trial) {
	id := r.Model.ID
	d, _, found := dependencyOn(t.line.Header, id.Name)
	reason := "no references into the candidate"
	if slices.ContainsFunc(t.links, func(reference ck.Reference) bool { return reference.Model == id.Name }) {
		reason = "all references into the candidate bind"
	}
	t.Verdict = Compatible
	switch {
	case !found:
		reason = "it has no range or pin of " + id.Name + " itself"
	case t.RangeRetaining:
	case d.Floor == id.Version && r.nextID() == id:
		reason = "it already pins " + id.Name + " " + id.Version.String()
	default:
		t.Verdict, t.Bump = NeedsRepin, version.Minor
		reason += fmt.Sprintf(", but it pins %s %s and must be recompiled and republished", id.Name, d.Floor)
	}
	t.Reasons = []string{reason}
}

// origin is the line that the candidate continues, or leaves for a new major.
func (c Candidate) origin() line { return lineOf(cmp.Or(c.Baseline, c.Model).ID) }

// nextID is what the candidate can be published as: its declared version, or the minimum if that is too low.
func (c Candidate) nextID() version.ID {
	if minimum := c.Gated.MinimumVersion; !minimum.IsZero() && c.Model.ID.Version.Less(minimum) {
		return version.ID{Name: c.Model.ID.Name, Version: minimum}
	}
	return c.Model.ID
}
