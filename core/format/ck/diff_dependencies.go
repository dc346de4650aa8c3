package ck

import "strconv"

func (d *diff) dependencies(root *pair) {
	d.eachDependency(root, dependencyShape, d.old.Pins, d.new.Pins, func(p *pair, before, after Dependency) {
		d.property(p, "version", before.Floor.String(), after.Floor.String())
	})
	d.propertyAt(root, "rangeRetention", strconv.FormatBool(d.old.RangeRetaining()), strconv.FormatBool(d.new.RangeRetaining()),
		root.old.Get("dependencyRanges"), root.new.Get("dependencyRanges"))
	if d.old.RangeRetaining() && d.new.RangeRetaining() {
		d.eachDependency(root, rangeShape, d.old.Ranges, d.new.Ranges, func(p *pair, before, after Dependency) {
			d.property(p, "range", before.Range.String(), after.Range.String())
			d.propertyAt(p, "floor", before.Floor.String(), after.Floor.String(), p.old.Parent().Get("floor"), p.new.Parent().Get("floor"))
		})
	}
}

// eachDependency states the added and removed dependencies, and compares the others.
func (d *diff) eachDependency(root *pair, s *shape, before, after []Dependency, compare func(p *pair, before, after Dependency)) {
	matches := d.pairUp(root, s, dependencyElements(before), dependencyElements(after))
	for i, dependency := range after {
		if j := matches[i]; j >= 0 {
			compare(&pair{shape: s, name: dependency.Name, old: before[j].Place, new: dependency.Place, owner: root}, before[j], dependency)
		}
	}
}

func dependencyElements(dependencies []Dependency) []element {
	all := make([]element, len(dependencies))
	for i, dependency := range dependencies {
		all[i] = element{dependency.Name, dependency.Place}
	}
	return all
}

// dependencyOn is what a model says about another. Either part may be zero.
type dependencyOn struct{ pin, retained Dependency }

func (m *Model) declared(name string) dependencyOn {
	m.dependenciesOnce.Do(func() {
		m.dependencies = make(map[string]dependencyOn, len(m.Pins))
		for _, pin := range m.Pins {
			m.dependencies[pin.Name] = dependencyOn{pin: pin}
		}
		for _, retained := range m.Ranges {
			m.dependencies[retained.Name] = dependencyOn{m.dependencies[retained.Name].pin, retained}
		}
	})
	return m.dependencies[name]
}
