package document

import (
	"cmp"

	"umwelt/core/change"
)

// Limits bounds the input. A field that is zero or absent takes its default.
type Limits struct {
	// MaxFileBytes is the size of one file. The default is 256 MiB, or 32 MiB for one on the web, and the most is 1 GiB.
	MaxFileBytes int64 `json:"maxFileBytes,omitzero"`
	// MaxDepth is the nesting of objects and arrays. The default is 1,000, and the most is 10,000.
	MaxDepth int `json:"maxDepth,omitzero"`
	// MaxValues is the number of values in one file. The default is 16 million, and the most is 256 million.
	MaxValues int `json:"maxValues,omitzero"`
	// MaxAliasValues is the number of values that YAML aliases add to one file; 64 bytes of text count as a value. The default is 1 million, and the most is 16 million.
	MaxAliasValues int `json:"maxAliasValues,omitzero"`
}

// OrDefault fills in the defaults.
func (l Limits) OrDefault() Limits {
	return Limits{
		MaxFileBytes:   cmp.Or(l.MaxFileBytes, 256<<20),
		MaxDepth:       cmp.Or(l.MaxDepth, 1_000),
		MaxValues:      cmp.Or(l.MaxValues, 16_000_000),
		MaxAliasValues: cmp.Or(l.MaxAliasValues, 1_000_000),
	}
}

// Validate refuses limits that the tree's 32-bit offsets or the parsers cannot honour.
func (l Limits) Validate() error {
	for _, limit := range []struct {
		name        string
		value, most int64
	}{
		{"maxFileBytes", l.MaxFileBytes, 1 << 30},
		{"maxDepth", int64(l.MaxDepth), 10_000},
		{"maxValues", int64(l.MaxValues), 256_000_000},
		{"maxAliasValues", int64(l.MaxAliasValues), 16_000_000},
	} {
		if limit.value < 0 || limit.value > limit.most {
			return change.Errorf(change.InvalidRequest, nil, "limits.%s must be between 1 and %d, not %d", limit.name, limit.most, limit.value)
		}
	}
	return nil
}

// CheckSize refuses a file that is too large, so that a reader need not load it first.
func (l Limits) CheckSize(name string, size int64) error {
	if most := l.OrDefault().MaxFileBytes; size > most {
		return change.Errorf(change.LimitExceeded, &change.Location{File: name, Line: 1, Column: 1},
			"the file is larger than the limit of %d bytes (limits.maxFileBytes)", most)
	}
	return nil
}
