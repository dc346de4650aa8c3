package version

import (
	"fmt"
	"slices"
)

// Level is the impact of a change. Levels are ordered, so max picks the worst.
type Level uint8

// The levels, from harmless to breaking.
const (
	None  Level = iota // the same data
	Patch              // other data with the same behaviour
	Minor              // a compatible addition
	Major              // a break, or a change that cannot be decided
)

var levelNames = []string{"none", "patch", "minor", "major"}

// Choices lists the names of the levels, lowest first.
func (Level) Choices() []string { return slices.Clone(levelNames) }

func (l Level) String() string { return levelNames[l] }

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's name.
func (l *Level) UnmarshalText(text []byte) error {
	i := slices.Index(levelNames, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not a level: use none, patch, minor or major", text)
	}
	*l = Level(i)
	return nil
}
