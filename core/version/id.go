package version

import (
	"fmt"
	"strings"
)

// ID names one release, as in Basic-2.0.2. It splits at the first hyphen.
type ID struct {
	Name    string
	Version Version
}

// ParseID reads an id. A bare name means version 1.0.0.
func ParseID(text string) (ID, error) {
	name, number, err := splitID(text)
	if err != nil {
		return ID{}, err
	}
	v, err := ParseRelease(number)
	if err != nil {
		return ID{}, fmt.Errorf("%q is not an exact id such as Basic-2.0.2: %w", text, err)
	}
	return ID{name, v}, nil
}

func (id ID) String() string { return id.Name + "-" + id.Version.String() }

// MarshalText writes the id as Name-x.y.z.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads what [ParseID] reads.
func (id *ID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseID(string(text))
	return err
}

// Requirement asks for some version of a name, as in Basic-[2.0,3.0).
type Requirement struct {
	Name  string
	Range Range
}

// ParseRequirement reads a name and a range. A bare name means 1.0.0 or higher.
func ParseRequirement(text string) (Requirement, error) {
	name, bounds, err := splitID(text)
	if err != nil {
		return Requirement{}, err
	}
	r, err := ParseRange(bounds)
	if err != nil {
		return Requirement{}, fmt.Errorf("%s: %w", name, err)
	}
	return Requirement{name, r}, nil
}

// Pin returns the requirement that only this release meets.
func (id ID) Pin() Requirement { return Requirement{id.Name, Exactly(id.Version)} }

func (r Requirement) String() string { return r.Name + "-" + r.Range.String() }

func splitID(text string) (name, rest string, err error) {
	name, rest, hyphenated := strings.Cut(strings.TrimSpace(text), "-")
	if !hyphenated {
		rest = "1.0.0"
	}
	if !ValidName(name) {
		return "", "", fmt.Errorf("%q does not start with a name of letters, digits and dots, followed by a hyphen", text)
	}
	return name, rest, nil
}

// ValidName reports whether name is letters, digits and dots. A name is also a
// folder in a catalog, so it cannot start with a dot.
func ValidName(name string) bool {
	return name != "" && name[0] != '.' && !strings.ContainsFunc(name, func(c rune) bool {
		return c != '.' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')
	})
}
