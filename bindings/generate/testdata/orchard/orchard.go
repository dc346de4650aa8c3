// Package orchard has every kind of type that an operation may use.
package orchard

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"umwelt/bindings/generate/testdata/press"
	"umwelt/core/engine"
	"umwelt/core/version"
)

// Mode is how to pick.
type Mode string

// Choices has names that are awkward in C#.
func (Mode) Choices() []string { return []string{"by-hand", "value", "2x"} }

// Request asks for fruit.
type Request struct {
	engine.Deadline
	*Basket
	// Mode is how to pick.
	Mode Mode `json:"mode"`
	// Ripe is true, false or left out.
	Ripe *bool `json:"ripe,omitzero"`
	// Rows holds lists of lists.
	Rows [][]int `json:"rows,omitempty"`
}

// Basket is embedded by pointer.
type Basket struct {
	// Size is in litres, and < 10 */ if "small".
	Size float64 `json:"size"`
}

// Verdict clashes with two other packages' types.
type Verdict struct {
	press.Verdict
	// Juice hides the embedded field.
	Juice string `json:"juice"`
	// Pressed is another package's type of this name.
	Pressed []press.Verdict `json:"pressed"`
	// Same is named like its type.
	Same *Verdict `json:"orchardVerdict"`
	// ByVersion has keys that are text.
	ByVersion map[version.Version][]Mode `json:"byVersion"`
	// When is a time.
	When time.Time `json:"when"`
	// Raw is any JSON.
	Raw jsontext.Value `json:"raw,omitzero"`
	// Bytes is base64.
	Bytes []byte `json:"bytes"`
	// Nameless is a struct without a name.
	Nameless struct {
		// Count is large.
		Count uint64 `json:"count,string"`
	} `json:"name-less"`
	// Copy has another type's fields.
	Copy Copy `json:"copy"`
	// Page is generic.
	Page Page[press.Verdict] `json:"page"`

	Ignored func() `json:"-"`
}

// Copy borrows its fields.
type Copy press.Verdict

// Page holds some.
type Page[T any] struct {
	// Items are they.
	Items []T `json:"items"`
}

// Undocumented lacks a comment.
type Undocumented struct {
	engine.Deadline
	Bare string `json:"bare"`
}
