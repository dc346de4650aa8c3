package resolve

import (
	"context"
	"errors"
	"maps"
	"slices"

	"umwelt/core/format/ck"
	"umwelt/core/version"
)

var errOutOfBudget = errors.New("the search has used its budget")

// search looks for one version of each model that a blueprint involves, such that all fit.
//
// It tries each model's versions from the lowest up, so no other solution is
// lower than the first. At a dead end it goes back to the latest choice that had
// a part in it, and never retries the choices in between.
type search struct {
	*problem
	// spareServices keeps the services' models where they are, unless the blueprint itself asks for more.
	spareServices bool
	// mayPublish says whether a release of a model that does not exist yet may be assumed.
	mayPublish func(name string) bool

	chosen map[string]*option
	limits map[string][]limit
	// pinned and open hold the models that need a choice. A pin leaves none, so those go first.
	pinned, open []demanded
	options      map[string][]*option
	// order lists the chosen models, each behind those that it needs.
	order []string
}

// limit is a range that a model must be in.
type limit struct {
	version.Range
	// by is the model whose choice imposes it, or "" for the blueprint.
	by string
}

// demanded is a model that needs a choice, because of the choice for another.
type demanded struct{ name, by string }

// cursor is how much of pinned and of open has been dealt with.
type cursor struct{ pinned, open int }

// blame holds the models whose choices lead to a dead end.
type blame map[string]bool

// run reports whether there is a solution.
func (s *search) run(ctx context.Context) (bool, error) {
	s.chosen, s.limits, s.options = map[string]*option{}, map[string][]limit{}, map[string][]*option{}
	for _, d := range s.asked {
		s.limits[d.Name] = append(s.limits[d.Name], limit{Range: d.Range})
		s.open = append(s.open, demanded{name: d.Name})
	}
	blamed, err := s.solve(ctx, cursor{})
	return err == nil && blamed == nil, err
}

func (s *search) next(at *cursor) (d demanded, found bool) {
	for !found || s.chosen[d.name] != nil {
		switch found = true; {
		case at.pinned < len(s.pinned):
			d, at.pinned = s.pinned[at.pinned], at.pinned+1
		case at.open < len(s.open):
			d, at.open = s.open[at.open], at.open+1
		default:
			return d, false
		}
	}
	return d, true
}

// solve makes the remaining choices. It returns nil if that worked.
func (s *search) solve(ctx context.Context, at cursor) (blame, error) {
	d, found := s.next(&at)
	if !found {
		return s.arrange(), nil
	}
	blamed := blame{d.by: true}
	options, err := s.remaining(ctx, d.name, blamed)
	if err != nil {
		return nil, err
	}
	for _, o := range options {
		failure, err := s.try(ctx, d.name, o, at)
		if err != nil || !failure[d.name] {
			return failure, err
		}
		delete(failure, d.name)
		delete(failure, "")
		o.hopeless = len(failure) == 0
		maps.Copy(blamed, failure)
	}
	return blamed, nil
}

// remaining lists a model's options within its limits, and blames those who exclude the others.
func (s *search) remaining(ctx context.Context, name string, blamed blame) ([]*option, error) {
	options, err := s.optionsOf(ctx, name)
	var left []*option
	for _, o := range options {
		if o.hopeless {
			continue
		}
		if i := slices.IndexFunc(s.limits[name], func(l limit) bool { return !l.Contains(o.version) }); i >= 0 {
			blamed[s.limits[name][i].by] = true
		} else {
			left = append(left, o)
		}
	}
	if left == nil && err == nil && s.mayPublish(name) {
		left = s.firstRelease(name, options)
	}
	return left, err
}

// try makes one choice and all that follow. It undoes them if they fail.
func (s *search) try(ctx context.Context, name string, o *option, at cursor) (blame, error) {
	if s.budget--; s.budget < 0 {
		return nil, errOutOfBudget
	}
	if usable, err := s.load(ctx, name, o); !usable {
		return blame{name: true}, err
	}
	before := cursor{len(s.pinned), len(s.open)}
	s.chosen[name] = o
	for _, need := range o.needs {
		s.limits[need.Name] = append(s.limits[need.Name], limit{need.Range, name})
	}
	failure, err := s.follow(ctx, name, o)
	if failure == nil && err == nil {
		failure, err = s.solve(ctx, at)
	}
	if failure != nil {
		for _, need := range o.needs {
			s.limits[need.Name] = s.limits[need.Name][:len(s.limits[need.Name])-1]
		}
		delete(s.chosen, name)
		s.pinned, s.open = s.pinned[:before.pinned], s.open[:before.open]
	}
	return failure, err
}

// follow queues the models that a choice involves, unless one of them is plainly left with no version.
func (s *search) follow(ctx context.Context, name string, o *option) (blame, error) {
	for _, need := range o.needs {
		if other := s.chosen[need.Name]; other != nil && !need.Range.Contains(other.version) {
			return blame{name: true, need.Name: true}, nil
		} else if other != nil || o.inPlace {
			continue
		}
		blamed := blame{name: true}
		if left, err := s.remaining(ctx, need.Name, blamed); left == nil || err != nil {
			return blamed, err
		}
		if _, exact := need.Range.Exact(); exact {
			s.pinned = append(s.pinned, demanded{need.Name, name})
		} else {
			s.open = append(s.open, demanded{need.Name, name})
		}
	}
	stranded, err := s.strandedBy(ctx, version.ID{Name: name, Version: o.version})
	for _, other := range stranded {
		s.open = append(s.open, demanded{other, name})
	}
	return nil, err
}

// arrange finds the order of the installs. There is none if they need each other in a cycle.
func (s *search) arrange() blame {
	var names []string
	for _, d := range slices.Concat(s.open, s.pinned) {
		names = append(names, d.name)
	}
	var cycles [][]string
	s.order, cycles = InOrder(names, func(name string) (first []string) {
		for _, need := range s.chosen[name].needs {
			if !s.chosen[name].inPlace && !s.fresh.Meets(need.Requirement) {
				first = append(first, need.Name)
			}
		}
		return first
	})
	if cycles == nil {
		return nil
	}
	blamed := blame{}
	var cycle []version.ID
	for _, name := range cycles[0] {
		blamed[name], cycle = true, append(cycle, version.ID{Name: name, Version: s.chosen[name].version})
	}
	if s.cycle == nil {
		s.cycle = cycle
	}
	return blamed
}

// floors turns the solution into a list. An entry that was declared keeps its place in the file.
func (s *search) floors(declared []ck.Dependency) []ck.Dependency {
	entries := map[string][]ck.Dependency{}
	for _, d := range declared {
		entries[d.Name] = append(entries[d.Name], d)
	}
	var floors []ck.Dependency
	for _, name := range s.order {
		o, own := s.chosen[name], entries[name]
		held, isHeld := s.fresh[name]
		if own == nil && (!isHeld || held != o.version) {
			floors = append(floors, From(MajorOf(version.ID{Name: name, Version: o.version}), o.floor))
		}
		for _, d := range own {
			// A floor stays if the tenant has its way already, or if the services' version stands in for it.
			if stays := isHeld && held == o.version || o.inPlace && d.Range.Below(held); !stays {
				d = From(d, o.floor)
			}
			floors = append(floors, d)
		}
	}
	return floors
}
