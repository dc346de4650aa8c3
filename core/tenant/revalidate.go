package tenant

import (
	"slices"
	"strings"

	"umwelt/core/store"
	"umwelt/core/version"
)

// revalidate works out each model's state from the needs that were stored with
// it. It returns the models that were not ResolveFailed before, and now are.
func (d *draft) revalidate() (broken []*store.Model, _ error) {
	failed, err := d.failing()
	if err != nil {
		return nil, err
	}
	for _, m := range d.sorted() {
		hadFailed, fails := m.Unmet != nil, failed[m.Name] != nil
		if !slices.Equal(m.Unmet, failed[m.Name]) {
			m.Unmet, d.changed = failed[m.Name], true
		}
		switch {
		case hadFailed && fails:
			d.count(revalidated, "still_failed")
		case hadFailed:
			d.count(revalidated, "recovered")
			d.log(ModelRecovered, Info, m.ID(), "%s is Available again; restore its collections and indexes", m.ID())
			d.offer(m)
		case fails:
			broken = append(broken, m)
		}
		if fails && (!hadFailed || d.installed[m.Name]) {
			d.log(ModelFailed, Warning, m.ID(), "%s is ResolveFailed: %s", m.ID(), d.causes(m))
		}
		d.updated = d.updated || hadFailed != fails
	}
	return broken, nil
}

// failing returns the unmet needs of each model that has any. A need is also
// unmet if it is for a model that fails.
func (d *draft) failing() (map[string][]string, error) {
	held := d.versions()
	unmet := map[string][]string{}
	type dependent struct{ name, need string }
	dependents := map[string][]dependent{}
	var failed []string
	fail := func(model, need string) {
		if unmet[model] == nil {
			failed = append(failed, model)
		}
		unmet[model] = append(unmet[model], need)
	}
	for name, m := range d.models {
		for _, need := range m.Needs {
			wanted, err := version.ParseRequirement(need)
			if err != nil {
				return nil, err
			}
			if held.Meets(wanted) {
				dependents[wanted.Name] = append(dependents[wanted.Name], dependent{name, need})
			} else {
				fail(name, need)
			}
		}
	}
	for i := 0; i < len(failed); i++ {
		for _, follower := range dependents[failed[i]] {
			fail(follower.name, follower.need)
		}
	}
	for _, needs := range unmet {
		slices.Sort(needs)
	}
	return unmet, nil
}

// UnmetDependency is a reason why a model is ResolveFailed.
type UnmetDependency struct {
	// Name is the model that is needed.
	Name string `json:"name"`
	// Range is what is needed of it. An exact pin reads [2.5.0].
	Range string `json:"range"`
	// Installed is the version that the tenant holds, if any.
	Installed version.Version `json:"installed,omitzero"`
	// Message reads like "exact pin System-2.5.0: installed System-2.6.0".
	Message string `json:"message"`
}

func (d *draft) unmet(m *store.Model) (all []UnmetDependency) {
	for _, need := range m.Unmet {
		wanted, _ := version.ParseRequirement(need) // it was parsed to find it unmet
		u := UnmetDependency{Name: wanted.Name, Range: wanted.Range.String(), Message: "range " + need}
		if pinned, exact := wanted.Range.Exact(); exact {
			u.Message = "exact pin " + version.ID{Name: wanted.Name, Version: pinned}.String()
		}
		switch held := d.models[wanted.Name]; {
		case held == nil:
			u.Message += ": not installed"
		case wanted.Range.Contains(held.Version):
			u.Installed, u.Message = held.Version, u.Message+": installed "+held.ID().String()+" is ResolveFailed"
		default:
			u.Installed, u.Message = held.Version, u.Message+": installed "+held.ID().String()
		}
		all = append(all, u)
	}
	return all
}

func (d *draft) causes(m *store.Model) string {
	var causes []string
	for _, u := range d.unmet(m) {
		causes = append(causes, u.Message)
	}
	return strings.Join(causes, "; ")
}
