package resolve

import (
	"context"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// Meets reports whether the tenant holds what one of a model's needs asks for.
// It is the test that imports and rehearsals apply.
func (tenant Versions) Meets(need version.Requirement) bool {
	held, isHeld := tenant[need.Name]
	return isHeld && need.Range.Contains(held)
}

// Highest returns the header of the highest published version that meets a requirement, or nil.
func (r *Resolver) Highest(ctx context.Context, wanted version.Requirement) (*ck.Header, error) {
	found, err := r.highest(ctx, wanted)
	if found == nil {
		return nil, err
	}
	return &found.Header, nil
}

// Published returns the header of a release. It is an error if no catalog has it.
func (r *Resolver) Published(ctx context.Context, id version.ID) (*ck.Header, error) {
	// Listing a catalog costs several times as much as reading one model.
	for _, place := range r.catalogs.UsualPlaces(id) {
		found, err := new(Resolver).read(ctx, place) // a miss is not to be remembered
		if err == nil {
			return &found.Header, nil
		} else if !change.HasCode(err, catalog.Unreachable) { // which is what a missing file gives
			break
		}
	}
	header, err := r.Highest(ctx, id.Pin())
	if header == nil && err == nil {
		releases, _ := r.published(ctx, id.Name) // answered just now
		err = change.Errorf(change.NotFound, nil, "%s is not published: %s", id, r.catalogs.Describe(ctx, id.Name, releases))
	}
	return header, err
}
