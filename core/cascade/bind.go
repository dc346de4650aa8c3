package cascade

import (
	"context"
	"fmt"
	"strings"

	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// effects is what the candidate does to the elements of one model, its own or a dependent's.
type effects struct {
	// broken holds the cause for each element that has a major change, or is built from one that has.
	broken map[ck.ElementID]*breakage
	// gained holds the members that an element has now, own or inherited, and did not have before.
	gained map[ck.ElementID][]ck.Member
}

func newEffects() effects {
	return effects{map[ck.ElementID]*breakage{}, map[ck.ElementID][]ck.Member{}}
}

// breakage is what went wrong with one element of the candidate.
type breakage struct {
	element ck.ElementID
	what    string
}

// binder checks the dependents' references against the candidate.
type binder struct {
	*run
	hierarchy *ck.Hierarchy
	effects   map[line]effects
}

// bind finds the breaks. It takes the dependents in order, because each may pass a break on to the next.
func (r *run) bind(ctx context.Context) (err error) {
	b := binder{run: r, effects: map[line]effects{}}
	if b.hierarchy, err = r.resolver.Hierarchy(ctx, r.Model); err != nil {
		return err
	}
	if b.effects[r.origin()], err = b.ownEffects(ctx); err != nil {
		return err
	}
	for _, t := range r.trials {
		if t.model != nil && ctx.Err() == nil {
			b.check(t)
		}
	}
	return ctx.Err()
}

func (b *binder) ownEffects(ctx context.Context) (effects, error) {
	own := newEffects()
	if b.Baseline == nil {
		return own, nil
	}
	var changed []ck.ElementID
	for _, c := range b.Gated.Changes {
		if id := b.Model.SubjectOf(c).Element; c.Level == version.Major && id.ID != "" {
			if own.broken[id] == nil {
				own.broken[id], changed = &breakage{element: id}, append(changed, id)
			}
			own.broken[id].what = strings.TrimSpace(own.broken[id].what + " " + c.Message)
		}
	}
	own.spread(changed, b.Model)
	before, err := b.resolver.Hierarchy(ctx, b.Baseline)
	if err != nil {
		return own, err
	}
	for e := range b.Model.Elements() {
		if old, existed := b.Baseline.Element(e.ElementID); existed && e.Kind != "Interface" {
			if gained := b.hierarchy.Gained(e, before, old); gained != nil {
				own.gained[e.ElementID] = gained
			}
		}
	}
	return own, nil
}

// spread marks all that a model builds from its broken elements.
func (e effects) spread(broken []ck.ElementID, m *ck.Model) {
	if len(broken) == 0 {
		return
	}
	builders := map[ck.ElementID][]ck.ElementID{}
	for reference := range m.References() {
		if reference.Model == m.ID.Name && reference.Builds() {
			builders[reference.To] = append(builders[reference.To], reference.From.ElementID)
		}
	}
	for ; len(broken) > 0; broken = broken[1:] {
		for _, builder := range builders[broken[0]] {
			if e.broken[builder] == nil {
				e.broken[builder], broken = e.broken[broken[0]], append(broken, builder)
			}
		}
	}
}

func (b *binder) check(t *trial) {
	own := newEffects()
	var broken []ck.ElementID
	var heirs []ck.Element
	told := map[string]bool{}
	for i := range t.links {
		reference := &t.links[i]
		if reference.Model == t.ID.Name {
			continue
		}
		from, target := reference.From.ElementID, line{reference.Model, reference.Major}
		if cause := b.causeOf(reference); cause != nil {
			if !told[reference.Text()] {
				told[reference.Text()] = true
				t.breaks(reference.Location(), b.explain(t, reference, cause))
			}
			if reference.Builds() && own.broken[from] == nil {
				own.broken[from], broken = cause, append(broken, from)
			}
		}
		if reference.Derives() && b.effects[target].gained[reference.To] != nil {
			own.gained[from], heirs = b.effects[target].gained[reference.To], append(heirs, reference.From)
		}
	}
	own.spread(broken, t.model)
	b.checkHeirs(t, own, heirs)
	b.checkUsedMembers(t)
	b.effects[lineOf(t.ID)] = own
}

// causeOf returns nil for a reference into another model that still binds.
func (b *binder) causeOf(reference *ck.Reference) *breakage {
	target := line{reference.Model, reference.Major}
	if target == b.origin() {
		switch e, found := b.Model.Element(reference.To); {
		case !found:
			return &breakage{reference.To, fmt.Sprintf("which %s does not define (%s removed or re-identified)", b.Model.ID, reference.To.Label())}
		case e.Internal():
			return &breakage{reference.To, "which is internal in " + b.Model.ID.String()}
		}
	}
	return b.effects[target].broken[reference.To]
}

func (b *binder) explain(t *trial, reference *ck.Reference, cause *breakage) string {
	reason := t.String() + " uses " + reference.Text() + ", "
	if reference.Model != b.Model.ID.Name || cause.element != reference.To {
		reason += "which inherits or is built from " + b.Model.ID.Name + "/" + cause.element.ID + ", "
	}
	if strings.HasPrefix(cause.what, "which ") {
		return reason + cause.what
	}
	return reason + "which has a major change in " + b.Model.ID.String() + ": " + cause.what
}

// checkHeirs finds the members that collide with what their element now inherits.
func (b *binder) checkHeirs(t *trial, own effects, heirs []ck.Element) {
	if len(heirs) == 0 {
		return
	}
	derived := map[ck.ElementID][]ck.Element{}
	for i := range t.links {
		if reference := &t.links[i]; reference.Model == t.ID.Name && reference.Derives() {
			derived[reference.To] = append(derived[reference.To], reference.From)
		}
	}
	for ; len(heirs) > 0; heirs = heirs[1:] {
		heir := heirs[0]
		for mine, inherited := range heir.Collisions(own.gained[heir.ElementID]) {
			t.breaks(mine.Location(), fmt.Sprintf("%s declares '%s' in %s, which collides with '%s' that it would inherit from %s with %s",
				t, mine.Name, heir, inherited.Name, inherited.Owner, b.Model.ID))
		}
		for _, next := range derived[heir.ElementID] {
			if own.gained[next.ElementID] == nil {
				own.gained[next.ElementID], heirs = own.gained[heir.ElementID], append(heirs, next)
			}
		}
	}
}

// checkUsedMembers checks the attributes that a range-retaining model's indexes and owner paths name.
func (b *binder) checkUsedMembers(t *trial) {
	for _, entry := range t.model.UsedSurface(b.Model.ID.Name) {
		id, name, isMember := ck.SurfaceMember(entry)
		if !isMember {
			continue
		}
		owner, found := b.Model.Element(id)
		if found {
			_, found = b.hierarchy.Attribute(owner, name)
		}
		if !found {
			t.breaks(t.line.Place.Location(), fmt.Sprintf("%s uses the member %s, which %s does not have", t, entry, b.Model.ID))
		}
	}
}
