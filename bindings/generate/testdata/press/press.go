// Package press has a type whose name others have too.
package press

// Verdict is what came out.
type Verdict struct {
	// Juice is in litres.
	Juice int `json:"juice"`
	// Pulp is what is left.
	Pulp any `json:"pulp"`
}
