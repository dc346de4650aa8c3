package version

import (
	"errors"
	"fmt"
	"strings"
)

// Range is an interval of versions in bracket notation:
//
//	1.2              1.2.0 or higher
//	[1.2]            exactly 1.2.0
//	[1.2,2.0)        a square bracket includes its bound, a round one excludes it
//	[1.2,)  (,2.0]   one side open
//
// Each bound has two or three numbers. The zero Range admits every version.
type Range struct {
	Lower, Upper Bound
	text         string
}

// Bound is one end of a range. It is open if its Version is zero.
type Bound struct {
	Version   Version
	Exclusive bool
}

// Open reports whether the range is unlimited on this side.
func (b Bound) Open() bool { return b.Version.IsZero() }

// Exactly returns the range that admits only v.
func Exactly(v Version) Range {
	return Range{Lower: Bound{Version: v}, Upper: Bound{Version: v}, text: "[" + v.String() + "]"}
}

// ParseRange reads a range. Blanks around it and around its bounds are ignored.
func ParseRange(text string) (Range, error) {
	r, err := parseRange(strings.TrimSpace(text))
	if err != nil {
		return Range{}, fmt.Errorf("%q is not a range such as [1.2,2.0): %w", text, err)
	}
	return r, nil
}

func parseRange(text string) (r Range, err error) {
	r.text = text
	if !strings.ContainsAny(text, "[](),") {
		r.Lower.Version, err = parseBound(text)
		return r, err
	}
	first, last := text[0], text[len(text)-1]
	if first != '[' && first != '(' || last != ']' && last != ')' {
		return r, errors.New("it must start and end with a bracket")
	}
	r.Lower.Exclusive, r.Upper.Exclusive = first == '(', last == ')'
	lower, upper, twoBounds := strings.Cut(text[1:len(text)-1], ",")
	if !twoBounds {
		if r.Lower.Exclusive || r.Upper.Exclusive {
			return r, errors.New("a single version needs square brackets")
		}
		upper = lower
	}
	if strings.Contains(upper, ",") {
		return r, errors.New("it has more than two bounds")
	}
	if lower = strings.TrimSpace(lower); lower != "" {
		if r.Lower.Version, err = parseBound(lower); err != nil {
			return r, err
		}
	}
	if upper = strings.TrimSpace(upper); upper != "" {
		if r.Upper.Version, err = parseBound(upper); err != nil {
			return r, err
		}
	}
	switch {
	case r.Lower.Open() && r.Upper.Open():
		return r, errors.New("it has no bound")
	case !r.Lower.Open() && r.Above(r.Lower.Version) && r.Lower.Version != r.Upper.Version:
		return r, errors.New("its lower bound is above its upper bound")
	}
	return r, nil
}

func parseBound(text string) (Version, error) {
	v, parts := parseNumbers(text)
	if parts < 2 {
		return Version{}, fmt.Errorf("the bound %q needs two or three numbers", text)
	}
	return v, nil
}

// Contains reports whether the range admits v.
func (r Range) Contains(v Version) bool { return !r.Below(v) && !r.Above(v) }

// Below reports whether v is too low for the range.
func (r Range) Below(v Version) bool {
	return !r.Lower.Open() && (v.Less(r.Lower.Version) || r.Lower.Exclusive && v == r.Lower.Version)
}

// Above reports whether v is too high for the range.
func (r Range) Above(v Version) bool {
	return !r.Upper.Open() && (r.Upper.Version.Less(v) || r.Upper.Exclusive && v == r.Upper.Version)
}

// Floor returns the lowest release that is not below the range.
func (r Range) Floor() Version {
	switch {
	case r.Lower.Open():
		return New(0, 0, 0)
	case r.Lower.Exclusive:
		return r.Lower.Version.Minimum(Patch)
	}
	return r.Lower.Version
}

// Exact returns the one version that the range admits, if it is a pin.
func (r Range) Exact() (Version, bool) {
	v := r.Lower.Version
	return v, !r.Lower.Open() && v == r.Upper.Version && r.Contains(v)
}

// From returns the range with its lower bound moved to floor.
func (r Range) From(floor Version) Range {
	if floor == r.Lower.Version && !r.Lower.Exclusive {
		return r
	}
	r.Lower = Bound{Version: floor}
	if _, upper, twoBounds := strings.Cut(r.text, ","); twoBounds {
		r.text = "[" + floor.String() + "," + upper
	} else if r.Upper.Open() {
		r.text = "[" + floor.String() + ",)"
	} else {
		r.text = "[" + floor.String() + "," + r.Upper.Version.String() + "]"
	}
	return r
}

// String returns the range as it was typed.
func (r Range) String() string { return r.text }
