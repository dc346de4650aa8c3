package catalog

import (
	"fmt"
	"strings"

	"umwelt/core/version"
)

// UsualPlaces lists where the first catalog would keep a release, if it is a
// folder. A file that is there is published, and comes before any other
// catalog's, so whoever finds it needs no listing.
func (s Set) UsualPlaces(id version.ID) (places []Release) {
	if len(s) == 0 {
		return nil
	}
	first, isTree := s[0].(*tree)
	if !isTree || first.site != nil {
		return nil
	}
	for _, top := range models.tops {
		file := fmt.Sprintf("%s/%d/ck-%s-%s.json", nameFolder(top, id.Name), id.Version.Major(), strings.ToLower(id.Name), id.Version)
		if located, err := first.root.Join(file); err == nil {
			places = append(places, Release{ID: id, Catalog: first, File: located})
		}
	}
	return places
}
