package ckgate_test

import (
	"testing"

	"umwelt/core/catalog"
	"umwelt/core/ckgate"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/version"
	"umwelt/tests/testenv"
)

func TestBaselineMode(t *testing.T) {
	folder := testenv.Catalog(t, "M-1.0.0 System-1.0.0", "M-2.0.0 System-1.0.0", "M-2.1.0 System-[1.0,2.0)", "M-4.0.0 System-1.0.0")
	catalogs, _ := catalog.Open([]string{folder}, document.Limits{})
	for text, want := range map[string]ck.Mode{
		"M-0.1": ck.ExactPins, "M-1.1": ck.ExactPins, "M-2.2": ck.RetainRanges, "m-2.2": ck.RetainRanges, "M-3.0": ck.RetainRanges, "M-4.1": ck.ExactPins, "N-1.0": ck.ExactPins,
	} {
		id, _ := version.ParseID(text)
		if got, err := ckgate.BaselineMode(t.Context(), catalogs, id); got != want || err != nil {
			t.Errorf("%s: got mode %d and %v, want %d", id, got, err, want)
		}
	}
}
