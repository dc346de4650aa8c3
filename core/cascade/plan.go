package cascade

import (
	"context"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/version"
)

// NotPlanned is the finding for what a plan must leave behind.
var NotPlanned = change.FindingCode("NOT_PLANNED", "A model or a blueprint cannot follow the candidate by a rebuild or by raised floors.")

// Plan is what must be published for the candidate to be usable, and how it reaches tenants.
type Plan struct {
	// Models lists the releases to build and publish, in order. The candidate comes first, unless it is published already.
	Models []Rebuild `json:"models"`
	// Blueprints lists the blueprints whose floors must move once those are published.
	Blueprints []BlueprintMove `json:"blueprints"`
	// Tenants lists the steps that upgrade a live tenant safely, in order.
	Tenants []string `json:"tenants"`
}

// Rebuild is one release to build and publish.
type Rebuild struct {
	// ID is the new release, with the lowest version that the gate will accept.
	ID version.ID `json:"id"`
	// From is the release that it follows. A first publication has none.
	From version.Version `json:"from,omitzero"`
	// Level is the bump that it needs at least.
	Level version.Level `json:"level"`
	// Against lists the versions that it is compiled against.
	Against []version.ID `json:"against"`
	// Edit says what to change in its source first. It is absent if recompiling is enough.
	Edit string `json:"edit,omitzero"`
}

// planner works out where each line ends up.
type planner struct {
	*run
	// settled holds the versions that the candidate decides: its own, and its pins.
	settled map[line]version.Version
	moves   map[line]*Rebuild
	// stuck holds the lines that would need a major which is taken.
	stuck map[line]bool
}

func (r *run) plan(ctx context.Context) (plan Plan, err error) {
	first := r.firstStep()
	p := planner{run: r, settled: map[line]version.Version{r.origin(): first.ID.Version}}
	var dependents []line
	for _, t := range r.trials {
		dependents = append(dependents, lineOf(t.ID))
	}
	// First those that the candidate moves. Recompiling them takes the newest of
	// everything else that they need, so then all of that must fit together too.
	moved, err := p.rebuild(ctx, dependents, false)
	if err != nil {
		return plan, err
	}
	for _, pin := range r.Model.Pins {
		if !r.Model.RangeRetaining() {
			p.settled[neededLine(pin)] = pin.Floor
		}
	}
	p.noteStuck(dependents)
	involved, _ := resolve.InOrder(moved, p.needs) // a cycle has been reported
	if moved, err = p.rebuild(ctx, involved, true); err != nil {
		return plan, err
	}
	if !r.Gated.Rebuilt() {
		plan.Models = append(plan.Models, first)
	}
	for _, l := range moved {
		plan.Models = append(plan.Models, *p.moves[l])
	}
	p.moves[p.origin()] = &first
	plan.Blueprints, err = p.blueprints(ctx, plan.Models)
	plan.Tenants = tenantSteps(first.ID, plan)
	return plan, err
}

func (r *run) firstStep() Rebuild {
	step := Rebuild{ID: r.nextID(), From: r.Gated.Baseline, Level: r.Gated.Level}
	for _, pin := range r.Model.Pins {
		step.Against = append(step.Against, version.ID{Name: pin.Name, Version: pin.Floor})
	}
	if step.ID != r.Model.ID {
		step.Edit = "raise the declared version, " + r.Model.ID.Version.String()
	}
	return step
}

// needs lists the published lines behind a line that are free to move.
func (p *planner) needs(l line) (needed []line) {
	for _, need := range p.newest[l].Needs() {
		other := neededLine(need)
		if _, isSettled := p.settled[other]; !isSettled && other.name != p.origin().name && p.newest[other].Header != nil {
			needed = append(needed, other)
		}
	}
	return needed
}

// rebuild returns those of the ordered lines that must move. With everyNewest, a
// pin that merely has a newer release counts too.
func (p *planner) rebuild(ctx context.Context, ordered []line, everyNewest bool) (moved []line, err error) {
	p.moves, p.stuck = map[line]*Rebuild{}, map[line]bool{}
	for _, l := range ordered {
		step := p.step(l, everyNewest)
		if step.Level == version.Major && p.highestMajors[l.name] > l.major {
			p.stuck[l] = true
		}
		if step.Level == version.None || p.stuck[l] {
			continue
		}
		if t := p.byLine[l]; t != nil {
			step.ID.Version = catalog.Usable(step.From.Minimum(step.Level), t.withdrawn)
		} else if step.ID.Version, err = p.catalogs.Next(ctx, step.ID, step.Level); err != nil {
			return nil, err
		}
		p.moves[l], moved = &step, append(moved, l)
	}
	return moved, nil
}

func (p *planner) step(l line, everyNewest bool) Rebuild {
	header := p.newest[l]
	step := Rebuild{ID: header.ID, From: header.ID.Version, Against: make([]version.ID, 0, len(header.Pins))}
	var widened []string
	for _, need := range header.Needs() {
		target := p.target(need, everyNewest)
		step.Against = append(step.Against, target)
		p.stuck[l] = p.stuck[l] || p.stuck[neededLine(need)]
		switch {
		case target.Version.Major() != need.Floor.Major():
			step.Level, widened = version.Major, append(widened, resolve.MajorOf(target).String())
		case !header.RangeRetaining() && target.Version != need.Floor:
			step.Level = max(step.Level, version.Minor)
		case need.Range.Above(target.Version):
			step.Level, widened = max(step.Level, version.Minor), append(widened, resolve.MajorOf(target).String())
		}
	}
	var edits []string
	if widened != nil {
		edits = append(edits, "change its ranges to admit "+strings.Join(widened, ", "))
	}
	if t := p.byLine[l]; t != nil && (t.Verdict == Breaks || t.mends != nil) {
		step.Level, edits = max(step.Level, version.Minor), append(edits, "mend what no longer binds, which may take a major")
	}
	step.Edit = strings.Join(edits, ", and ")
	return step
}

// target returns the version that a dependency ends up with.
func (p *planner) target(need ck.Dependency, everyNewest bool) version.ID {
	l, target := neededLine(need), version.ID{Name: need.Name, Version: need.Floor}
	if v, isSettled := p.settled[l]; isSettled {
		target.Version = v
	} else if step := p.moves[l]; step != nil {
		target = step.ID
	} else if newest := p.newest[l]; everyNewest && newest.Header != nil {
		target = newest.ID
	}
	return target
}

func (p *planner) noteStuck(lines []line) {
	for _, l := range lines {
		if p.stuck[l] {
			p.findings = append(p.findings, change.Notef(NotPlanned, nil,
				"%s stays on %s %d, because following would take a new major of a line that is not the newest", p.newest[l].ID, p.origin().name, p.origin().major))
		}
	}
}

func tenantSteps(candidate version.ID, plan Plan) []string {
	if len(plan.Models) == 0 {
		return nil
	}
	ids := []string{candidate.String()}
	shipped := resolve.ServiceManaged(candidate.Name)
	for _, step := range plan.Models {
		ids, shipped = append(ids, step.ID.String()), shipped || resolve.ServiceManaged(step.ID.Name)
	}
	steps := []string{"Publish every model of the plan before any tenant gets " + candidate.String() + "; a dependent that is not rebuilt by then turns ResolveFailed."}
	if shipped {
		steps = append(steps, "Release the services that embed the System models together, because each imports its own at start-up.")
	}
	steps = append(steps,
		"On each tenant, run RefreshCatalogs.",
		"Run FixAll, or import in this order, of each model that the tenant holds, the one release of the major that it is to have: "+strings.Join(slices.Compact(ids), ", ")+".",
		"Run ClearCache.")
	if len(plan.Blueprints) > 0 {
		steps = append(steps, "Apply the blueprints with the new floors only after that.")
	}
	return steps
}
