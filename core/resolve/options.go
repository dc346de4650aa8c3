package resolve

import (
	"context"
	"maps"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// problem is what the searches for one fix share.
type problem struct {
	*rehearsal
	// fresh is the tenant before any blueprint. The rehearsal's own has the bases applied.
	fresh Versions
	// asked holds the ranges of the manifest and of the seed data.
	asked  []version.Requirement
	budget int
	// users holds, for each model, the needs that the tenant's models have of it.
	users map[string][]use
	// cycle is the first that stood in the way.
	cycle []version.ID
}

type use struct {
	by string
	version.Range
}

// option is a version that a model may end up with.
type option struct {
	version version.Version
	// floor is the lowest floor that leads to the version.
	floor version.Version
	// inPlace is set if the tenant or its services bring the version. Only the needs that are met now count then.
	inPlace bool
	// assumed is set if it is not published. It has its needs from the start.
	assumed bool
	needs   []ck.Dependency
	loaded  bool
	// hopeless is set once it is known to fail whatever else is chosen.
	hopeless bool
}

// optionsOf lists a model's options, the lowest first and the unpublished last. It reads no published model.
func (s *search) optionsOf(ctx context.Context, name string) ([]*option, error) {
	if options, known := s.options[name]; known {
		return options, nil
	}
	releases, err := s.published(ctx, name)
	if err != nil {
		return nil, err
	}
	options := s.atHand(name, releases)
	if !s.isSpared(name) {
		for _, release := range releases {
			if options == nil || options[len(options)-1].version.Less(release.Version) {
				options = append(options, &option{version: release.Version, floor: release.Version})
			}
		}
		if s.mayPublish(name) {
			options, err = s.addRebuilds(ctx, options, releases)
		}
	}
	s.options[name] = options
	return options, err
}

// atHand lists the version that the tenant holds, and a higher one that the services ship.
func (s *search) atHand(name string, releases []catalog.Release) (options []*option) {
	held, isHeld := s.tenant[name]
	if !isHeld {
		return nil
	}
	first, wasHeld := s.fresh[name]
	shipped, isShipped := s.services[name]
	if !isShipped || held != shipped || held == first {
		options = append(options, &option{version: held, floor: held, inPlace: wasHeld && held == first})
	}
	if isShipped && first.Less(shipped) && !shipped.Less(held) {
		redirect := &option{version: shipped, floor: shipped, inPlace: true}
		if i := slices.IndexFunc(releases, func(r catalog.Release) bool { return first.Less(r.Version) }); i >= 0 && releases[i].Version.Less(shipped) {
			redirect.floor = releases[i].Version
		}
		options = append(options, redirect)
	}
	return options
}

// isSpared reports whether a model stays at a version that is at hand.
func (s *search) isSpared(name string) bool {
	if _, isShipped := s.services[name]; !isShipped || !s.spareServices {
		return false
	}
	highest := s.highestAtHand(name)
	return !slices.ContainsFunc(s.limits[name], func(l limit) bool { return l.by == "" && l.Below(highest) })
}

func (s *search) highestAtHand(name string) version.Version {
	options := s.atHand(name, nil)
	return options[len(options)-1].version
}

// load reads an option's needs, and reports whether that worked.
func (s *search) load(ctx context.Context, name string, o *option) (bool, error) {
	if o.loaded || o.assumed {
		return true, ctx.Err()
	}
	model, err := s.readable(ctx, version.ID{Name: name, Version: o.version})
	if model != nil {
		o.needs = model.Needs()
	}
	if o.inPlace {
		o.needs = slices.DeleteFunc(slices.Clone(o.needs), func(need ck.Dependency) bool { return !s.tenant.Meets(need.Requirement) })
	}
	o.loaded = err == nil && (model != nil || o.inPlace)
	return o.loaded, err
}

// strandedBy lists the tenant's models that cannot stay as they are beside a version.
func (p *problem) strandedBy(ctx context.Context, id version.ID) (stranded []string, _ error) {
	held, isHeld := p.tenant[id.Name]
	if !isHeld || held == id.Version {
		return nil, nil
	}
	if p.users == nil {
		p.users = map[string][]use{}
		if err := p.eachHeld(ctx, func(m *model) {
			for _, need := range m.Needs() {
				p.users[need.Name] = append(p.users[need.Name], use{m.ID.Name, need.Range})
			}
		}); err != nil {
			return nil, err
		}
	}
	for _, u := range p.users[id.Name] {
		if u.Contains(held) && !u.Contains(id.Version) {
			stranded = append(stranded, u.by)
		}
	}
	return stranded, nil
}

// addRebuilds adds the next release of each major line, as it would be if only its pins moved.
func (s *search) addRebuilds(ctx context.Context, options []*option, releases []catalog.Release) ([]*option, error) {
	for _, release := range catalog.NewestOfEachMajor(releases) {
		model, err := s.readable(ctx, release.ID)
		if err != nil {
			return nil, err
		}
		if model == nil || model.RangeRetaining() {
			continue
		}
		rebuilt, level := &option{assumed: true}, version.Minor
		for _, pin := range model.Pins {
			need := MajorOf(version.ID{Name: pin.Name, Version: pin.Floor})
			if held, isHeld := s.tenant[pin.Name]; isHeld && (s.isSpared(pin.Name) || need.Range.Above(held)) {
				need = MajorOf(version.ID{Name: pin.Name, Version: s.highestAtHand(pin.Name)})
			}
			if rebuilt.needs = append(rebuilt.needs, need); need.Floor.Major() != pin.Floor.Major() {
				level = version.Major
			}
		}
		if rebuilt.version, err = s.catalogs.Next(ctx, release.ID, level); err != nil {
			return nil, err
		}
		held, isHeld := s.tenant[release.Name]
		isNew := level == version.Minor || release.ID == releases[len(releases)-1].ID
		if rebuilt.floor = rebuilt.version; isNew && (!isHeld || held.Less(rebuilt.version)) {
			options = append(options, rebuilt)
		}
	}
	return options, nil
}

// firstRelease is the option for limits that start above all that a major line has.
func (s *search) firstRelease(name string, options []*option) []*option {
	if len(s.limits[name]) == 0 || s.isSpared(name) {
		return nil
	}
	floor := slices.MaxFunc(s.limits[name], func(a, b limit) int { return a.Floor().Compare(b.Floor()) }).Floor()
	overtaken := func(o *option) bool {
		return !o.assumed && !o.version.Less(floor) && (o.inPlace || o.version.Major() == floor.Major())
	}
	if slices.ContainsFunc(options, overtaken) || slices.ContainsFunc(s.limits[name], func(l limit) bool { return !l.Contains(floor) }) {
		return nil
	}
	return []*option{{version: floor, floor: floor, assumed: true}}
}

// assumed lists the models whose chosen version is not published, each behind those that it needs.
func (s *search) assumed() []string {
	return slices.DeleteFunc(slices.Clone(s.order), func(name string) bool { return !s.chosen[name].assumed })
}

// eachHeld visits the tenant's models that a catalog has, by name.
func (run *rehearsal) eachHeld(ctx context.Context, visit func(*model)) error {
	for _, name := range slices.Sorted(maps.Keys(run.tenant)) {
		model, err := run.readable(ctx, version.ID{Name: name, Version: run.tenant[name]})
		if err != nil {
			return err
		}
		if model != nil {
			visit(model)
		}
	}
	return nil
}
