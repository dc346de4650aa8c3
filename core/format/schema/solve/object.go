package solve

import (
	"iter"
	"slices"

	"umwelt/core/format/schema"
)

// largestContainer is the most members or items that a witness may have.
const largestContainer = 2000

// object holds the facts about an object, by property.
type object struct {
	*search
	members map[string]*member
	// order lists the names in members.
	order []string
	// maps say what other properties hold, and names what all are called.
	maps  []*schema.Clause
	names []term
	// demands each need some property that fails a map or a rule on names.
	demands     []term
	least, most int
}

type member struct {
	terms               []term
	required, forbidden bool
	// placed is set once the terms include those of the maps that cover the name.
	placed bool
}

func (s *search) objectOf(facts []term) *object {
	o := &object{search: s, members: make(map[string]*member, len(facts))}
	o.least, o.most = sizes(facts)
	for _, fact := range facts {
		switch c := fact.clause; {
		case c.Kind == schema.Required:
			m := o.member(c.Name)
			m.required, m.forbidden = m.required || !fact.negated, m.forbidden || fact.negated
		case c.Kind == schema.Property:
			m := o.member(c.Name)
			m.terms, m.required = append(m.terms, fact.inner(c.Schema)), m.required || fact.negated
		case c.Kind != schema.OtherValues && c.Kind != schema.Names:
		case fact.negated:
			o.demands = append(o.demands, fact)
		case c.Kind == schema.Names:
			o.names = append(o.names, meets(c.Schema))
		default:
			o.maps = append(o.maps, c)
		}
	}
	return o
}

func (o *object) member(name string) *member {
	m := o.members[name]
	if m == nil {
		m = &member{}
		o.members[name], o.order = m, append(o.order, name)
	}
	return m
}

// valueOf finds a value for a property, which must meet the extra terms too.
func (o *object) valueOf(name string, extra ...term) Result {
	m := o.member(name)
	if m.forbidden || !o.fits(name, o.names) {
		return Result{}
	}
	if !m.placed {
		m.placed = true
		for _, c := range o.maps {
			if c.Keys.Accepts(name, o.Budget) == schema.Yes {
				m.terms = append(m.terms, meets(c.Schema))
			}
		}
	}
	return o.solve(append(slices.Clip(m.terms), extra...))
}

// rulesOut is a quick test that the object cannot fail a clause.
func (o *object) rulesOut(failure term) bool {
	m := o.members[failure.clause.Name]
	switch c := failure.clause; {
	case m == nil:
		return false
	case c.Kind == schema.Required:
		return m.required
	case c.Kind == schema.Property:
		return failure.lenient && o.isNewOptional(c) || o.valueOf(c.Name, failure.inner(c.Schema)).Status == Empty
	}
	return false
}

// build gives each demand a property, in every way until one works.
func (o *object) build() Result {
	if len(o.demands) == 0 {
		return o.fill()
	}
	demand := o.demands[0]
	o.demands = o.demands[1:]
	defer func() { o.demands = append([]term{demand}, o.demands...) }()
	key, value := demand.inner(demand.clause.Schema), []term(nil)
	if demand.clause.Kind == schema.OtherValues {
		key, value = meets(demand.clause.Keys), []term{key}
	}
	var best Result
	try := func(name string) bool {
		if o.valueOf(name, value...).Status == Empty {
			return false
		}
		m := o.members[name]
		before := *m
		m.terms, m.required = append(slices.Clip(m.terms), value...), true
		done := best.improve(o.build())
		*m = before
		return done
	}
	for name, status := range o.freshNames(key) {
		if status == Unknown {
			best.improve(unknown)
		} else if try(name) {
			return best
		}
	}
	for _, name := range slices.Clone(o.order) {
		if key.holds(name, o.Budget) != schema.No && try(name) {
			break
		}
	}
	return best
}

// freshNames yields an unused name for each set of maps that can cover one. The
// name is a member of the object only while it is being yielded, unless it
// becomes required.
func (o *object) freshNames(demands ...term) iter.Seq2[string, Status] {
	used := make([]schema.Value, len(o.order))
	for i, name := range o.order {
		used[i] = name
	}
	demands = slices.Concat(demands, o.names, []term{meets(schema.Of(schema.OfType(schema.String))), fails(schema.Of(schema.Among(used...)))})
	o.Budget.Spend(len(used) / 4)
	return func(yield func(string, Status) bool) { o.regions(demands, nil, o.maps, yield) }
}

// regions decides for each undecided map whether it covers the name.
func (o *object) regions(key, value []term, undecided []*schema.Clause, yield func(string, Status) bool) bool {
	name := o.solve(key)
	switch {
	case name.Status == Empty:
		return true
	case name.Status == Unknown:
		return yield("", Unknown)
	case len(undecided) > 0:
		c := undecided[0]
		return o.regions(append(slices.Clip(key), fails(c.Keys)), value, undecided[1:], yield) &&
			o.regions(append(slices.Clip(key), meets(c.Keys)), append(slices.Clip(value), meets(c.Schema)), undecided[1:], yield)
	}
	text := name.Value.(string)
	m := o.member(text)
	m.terms, m.placed = value, true
	more := yield(text, Found)
	if !m.required {
		delete(o.members, text)
		o.order = slices.DeleteFunc(o.order, func(other string) bool { return other == text })
	}
	return more
}

// fill builds the required properties, and as many more as the least size needs.
func (o *object) fill() Result {
	built := map[string]schema.Value{}
	result := found(built)
	// An unknown value still counts, so that a size that cannot be met is noticed.
	add := func(name string) bool {
		value := o.valueOf(name)
		if value.Status != Empty {
			built[name], result.Status = value.Value, min(result.Status, value.Status)
		}
		return value.Status != Empty
	}
	for _, name := range o.order {
		if o.members[name].required && !add(name) {
			return Result{}
		}
	}
	if max(len(built), o.least) > o.most {
		return Result{}
	}
	for _, name := range o.order {
		if len(built) < o.least && !o.members[name].required {
			add(name)
		}
	}
	declared := len(o.order)
	defer o.dropFrom(declared)
	for len(built) < o.least {
		if status := o.addFresh(add); status != Found || len(built) > largestContainer {
			return Result{Status: min(status, Unknown)}
		}
	}
	return result
}

func (o *object) addFresh(add func(name string) bool) (best Status) {
	for name, status := range o.freshNames() {
		if status == Found && add(name) {
			o.members[name].required = true
			return Found
		}
		if status == Unknown {
			best = Unknown
		}
	}
	return best
}

func (o *object) dropFrom(index int) {
	for _, name := range o.order[index:] {
		delete(o.members, name)
	}
	o.order = o.order[:index]
}
