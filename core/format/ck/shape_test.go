package ck

import (
	"testing"

	"umwelt/core/version"
)

func TestFactWithoutRuleIsMajor(t *testing.T) {
	d := diff{old: &Model{}, new: &Model{}}
	d.state(fact{pair: &pair{shape: modelShape, name: "M"}, action: modified, property: "novelty", from: "a", to: "b"})
	if got := d.changes[0]; got.Rule != "ck.undecided" || got.Level != version.Major {
		t.Errorf("got %s %s", got.Level, got.Rule)
	}
}

func TestShapesFitOnTheStack(t *testing.T) {
	var check func(*shape)
	check = func(s *shape) {
		if len(s.fields) > maxFields {
			t.Errorf("%s has %d fields, and maxFields is %d", s.label, len(s.fields), maxFields)
		}
		for _, f := range s.fields {
			if f.shape != nil {
				check(f.shape)
			}
		}
	}
	for _, s := range []*shape{modelShape, manifestShape, migrationMeta.shape, migrationScripts.shape} {
		check(s)
	}
}
