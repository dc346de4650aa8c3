package ck

import (
	"strconv"
	"strings"
)

// ref is a reference to an element, reduced to what counts in a comparison:
// of the other model's version, that is only the major.
type ref struct {
	model string
	// major is 0 for a reference into the model that holds it.
	major   uint64
	own     bool
	element string
}

// parseRef reads Name-x.y.z/Element-N, Name@major/Element-N or Name/Element.
func (m *Model) parseRef(text string) (r ref, ok bool) {
	owner, element, ok := strings.Cut(text, "/")
	if !ok || owner == "" || element == "" {
		return ref{}, false
	}
	r = ref{model: owner, major: 1, element: versioned(element)}
	if split := max(strings.IndexByte(owner, '-'), strings.IndexByte(owner, '@')); split >= 0 {
		number, _, _ := strings.Cut(owner[split+1:], ".")
		major, err := strconv.ParseUint(number, 10, 64)
		if err != nil {
			return ref{}, false
		}
		r.model, r.major = owner[:split], major
	}
	if r.model == m.ID.Name {
		r.own, r.major = true, 0
	}
	return r, owner[0] != '$'
}

// ref reads a reference that the loader has checked. It is zero for "".
func (m *Model) ref(text string) ref {
	r, _ := m.parseRef(text)
	return r
}

// spell writes the reference as keys have it.
func (r ref) spell(rangeRetaining bool) string {
	switch {
	case r == ref{}:
		return ""
	case !r.own && rangeRetaining:
		return r.model + "@" + strconv.FormatUint(r.major, 10) + "/" + r.element
	case r.major > 1:
		return r.model + "-" + strconv.FormatUint(r.major, 10) + "/" + r.element
	}
	return r.model + "/" + r.element
}

// versioned adds the element version that an id may leave out.
func versioned(id string) string {
	if strings.IndexByte(id, '-') < 0 {
		return id + "-1"
	}
	return id
}
