// Package audit checks a whole history: every release in a catalog, or every
// release tag of a contract.
//
// Each file is parsed once, and each worker holds two releases at a time. Of the
// others, only a few numbers for each pin are kept.
package audit

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
	"umwelt/core/report"
	"umwelt/core/resolve"
	"umwelt/core/work"
)

// Finding is something wrong with a history.
type Finding struct {
	change.Finding
	// Release is what the finding is about, as Name-x.y.z. A fault of a whole index has none.
	Release string `json:"release,omitzero"`
}

// Counts says how much was checked.
type Counts struct {
	// Releases counts the releases of models and contracts.
	Releases int `json:"releases"`
	// Compared counts the releases that were compared with the one before.
	Compared int `json:"compared"`
	// Blueprints counts the releases of blueprints.
	Blueprints int `json:"blueprints"`
}

// Outcome is what an audit found.
type Outcome struct {
	Findings []Finding
	Checked  Counts
}

// Add appends another part of an audit.
func (o *Outcome) Add(other Outcome) {
	o.Findings = append(o.Findings, other.Findings...)
	o.Checked = Counts{o.Checked.Releases + other.Checked.Releases, o.Checked.Compared + other.Checked.Compared, o.Checked.Blueprints + other.Checked.Blueprints}
}

// Passed reports whether no finding is an error.
func (o *Outcome) Passed() bool {
	return !slices.ContainsFunc(o.Findings, func(f Finding) bool { return f.Severity == change.SeverityError })
}

func (o *Outcome) addFaults(faults []catalog.Fault) {
	for _, fault := range faults {
		finding := Finding{Finding: fault.Finding}
		if fault.Release.Name != "" {
			finding.Release = fault.Release.String()
		}
		o.Findings = append(o.Findings, finding)
	}
}

// skip records that a release cannot be read. It returns an error that must end the audit.
func (o *Outcome) skip(release catalog.Release, err error) error {
	if resolve.Fatal(err) {
		return err
	}
	o.Findings = append(o.Findings, Finding{resolve.Unreadable(release.String(), err), release.String()})
	return nil
}

// Catalogs audits every model and blueprint. Services may be nil for the catalogs' newest.
func Catalogs(ctx context.Context, catalogs catalog.Set, services resolve.Versions, progress work.Progress) (all Outcome, _ error) {
	survey, err := catalogs.Survey(ctx)
	if err != nil {
		return all, err
	}
	all.addFaults(survey.Faults)
	// So little stays alive that the collector would run every few dozen files. A block that is never touched spaces the runs out.
	defer runtime.KeepAlive(make([]byte, min(len(survey.Names), 128)<<17))
	graph := newPinGraph(survey.Names)
	parts := make([]Outcome, len(survey.Names))
	step := progress.Counting(len(parts))
	err = work.Each(len(parts), catalogs.Readers(runtime.GOMAXPROCS(0)), func(i int) error {
		defer step()
		if err := ctx.Err(); err != nil {
			return err
		}
		return survey.Visit(ctx, survey.Names[i], func(releases []catalog.Release, faults []catalog.Fault) error {
			parts[i].addFaults(faults)
			return parts[i].auditModel(ctx, releases, graph)
		})
	})
	if err == nil {
		err = graph.check(ctx, parts)
	}
	if err != nil {
		return all, err
	}
	for _, part := range parts {
		all.Add(part)
	}
	err = all.auditBlueprints(ctx, catalogs, services)
	return all, err
}

func (o *Outcome) auditModel(ctx context.Context, releases []catalog.Release, graph *pinGraph) error {
	var previous edition
	for _, release := range releases {
		model, err := readModel(ctx, release, graph)
		current := edition{Release: release, err: err}
		if err == nil {
			current.contract, current.place = model, model.Place
		}
		if err := o.follow(ctx, previous, current, nil); err != nil {
			return err
		}
		previous = current
	}
	return ctx.Err()
}

// readModel notes the release in the graph, with its pins if it can be read.
func readModel(ctx context.Context, release catalog.Release, graph *pinGraph) (model *ck.Model, _ error) {
	var header ck.Header
	defer func() { graph.add(release, &header) }()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	doc, err := release.Parse(ctx)
	if err != nil {
		return nil, err
	}
	if model, err = ck.Load(doc.Root()); err == nil {
		err = release.Check(model.ID, model.Place)
	}
	if err == nil {
		header = model.Header
	}
	return model, err
}

// Report words an audit, with a section for each kind of fault.
func Report(o Outcome) report.Report {
	type kind struct {
		title, noun string
		codes       []change.Code
	}
	kinds := []kind{
		{"Numbered too low", "numbered too low", []change.Code{gate.TooLow}},
		{"Contradictory pins", "with contradictory pins", []change.Code{resolve.Conflict, resolve.Cycle}},
		{"Missing pins", "with missing pins", []change.Code{resolve.NoMatch}},
		{"Blueprints that cannot be installed", "not installable", []change.Code{NotInstallable}},
		{"Unreadable releases", "unreadable", []change.Code{resolve.NotReadable}},
		{"Indexes", "index faults", []change.Code{catalog.BrokenIndex}},
		{title: "Notes"},
	}
	groups := make([][]change.Finding, len(kinds))
	for _, f := range o.Findings {
		i := slices.IndexFunc(kinds, func(k kind) bool { return k.codes == nil || slices.Contains(k.codes, f.Code) })
		groups[i] = append(groups[i], f.Finding)
	}
	var sections []report.Section
	var faults []string
	for i, k := range kinds {
		sections = append(sections, report.Findings(fmt.Sprintf("%s (%d)", k.title, len(groups[i])), groups[i]))
		if !change.Passed(groups[i]) && k.noun != "" {
			faults = append(faults, fmt.Sprintf("%d %s", len(groups[i]), k.noun))
		}
	}
	summary := report.Count(o.Checked.Releases, "release")
	if o.Checked.Blueprints > 0 {
		summary += " and " + report.Count(o.Checked.Blueprints, "blueprint")
	}
	if summary += " checked"; faults != nil {
		summary += ": " + strings.Join(faults, ", ")
	}
	r := report.Check(o.Passed(), summary)
	r.Sections = sections
	return r
}
