package resolve

import (
	"context"
	"slices"
	"strings"

	"umwelt/core/change"
)

// ServiceManaged reports whether services ship the model: System and System.*.
func ServiceManaged(name string) bool { return name == "System" || strings.HasPrefix(name, "System.") }

// NewestServices returns the newest release of each service-managed model, and
// a note that says so.
func (r *Resolver) NewestServices(ctx context.Context) (Versions, change.Finding, error) {
	names, err := r.catalogs.Names(ctx)
	if err != nil {
		return nil, change.Finding{}, err
	}
	services := Versions{}
	listed := []string{"none"}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !ServiceManaged(name) }) {
		releases, err := r.published(ctx, name)
		if err != nil {
			return nil, change.Finding{}, err
		}
		if len(releases) > 0 {
			newest := releases[len(releases)-1].ID
			listed = append(listed[:len(services)], spoken(newest))
			services[name] = newest.Version
		}
	}
	return services, change.Notef(AssumedServices, nil, "no service versions were given, so the tenant holds the catalog's newest: %s", strings.Join(listed, ", ")), nil
}

// Services returns the given versions or, for nil, the newest with their note.
func (r *Resolver) Services(ctx context.Context, given Versions) (Versions, []change.Finding, error) {
	if given != nil {
		return given, nil, nil
	}
	services, note, err := r.NewestServices(ctx)
	return services, []change.Finding{note}, err
}
