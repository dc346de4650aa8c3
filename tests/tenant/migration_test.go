//go:build linux

package tenant

import (
	"strings"
	"testing"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/tenant"
	"umwelt/tests/stores"
)

func (h host) confirm(ids ...string) error {
	_, err := h.TenantConfirm(h.t.Context(), engine.TenantConfirmRequest{Tenant: "acme", Migrations: ids})
	return err
}

func TestAMigrationIsOfferedUntilItIsConfirmed(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		h := open(t, location)
		h.put(compiled("M-1.0.0", nil, "0.9.0>1.0.0"), "")
		h.holds("M-1.0.0")
		two := compiled("M-2.0.0", nil, "1.1.0>2.0.0", "0.9.0>1.0.0", "1.0.0>1.1.0")
		equal(t, outcome(h.put(two, "")), "imported: info imported M, debug reloadCache, info migrationDue M/1, info migrationDue M/2, debug tenantUpdated")

		h = open(t, location)
		again := h.embed("M-2.0.0")
		equal(t, outcome(again), "unchanged: debug unchanged M, info migrationDue M/1, info migrationDue M/2")
		equal(t, string(again.Events[2].Migration.Script), `{"sourceVersion":"1.1.0","targetVersion":"2.0.0"}`)
		if skip := h.embed("M-1.0.0"); len(skip.Events) != 1 {
			t.Errorf("a skip runs no migration: %s", outcome(skip))
		}

		fails(t, h.confirm("M/1", "M/3"), change.NotFound, "never had a migration M/3")
		fails(t, h.confirm("M"), change.InvalidRequest, "such as System/1")
		h.holds("M-2.0.0 +M/1 +M/2")
		check(t, h.confirm("M/1"))
		check(t, h.confirm("M/1"))
		h.put(compiled("M-3.0.0", nil, "2.0.0>3.0.0"), "")
		h.holds("M-3.0.0 +M/2 +M/3")

		// A downgrade sets them aside, and loses none.
		h.put(compiled("M-1.1.0", nil), tenant.Explicit)
		h.holds("M-1.1.0")
		h.put(two, "")
		h.holds("M-2.0.0 +M/2")
		h.put(compiled("M-3.1.0", nil), "")
		h.holds("M-3.1.0 +M/2 +M/3")
		check(t, h.confirm("M/2", "M/3"))
		equal(t, outcome(h.embed("M-3.1.0")), "unchanged: debug unchanged M")

		// A late confirmation of the first run does not count for the second.
		h.put(compiled("M-1.1.0", nil), tenant.Explicit)
		h.put(two, "")
		check(t, h.confirm("M/2"))
		h.holds("M-2.0.0 +M/4")
	})
}

func TestAMigrationWaitsWhileItsModelFails(t *testing.T) {
	h := open(t, stores.File(t))
	h.put(compiled("M-1.0.0", nil), "")
	two := compiled("M-2.0.0", []string{"Base-1.0.0"}, "1.0.0>2.0.0")
	for range 2 {
		if got := outcome(h.put(two, "")); strings.Contains(got, "migrationDue") {
			t.Errorf("got %s", got)
		}
	}
	equal(t, outcome(h.put(compiled("Base-1.0.0", nil), "")),
		"imported: info imported Base, info recovered M, debug reloadCache, info migrationDue M/1, debug tenantUpdated")
}

func TestWhichMigrationsAreDue(t *testing.T) {
	for _, c := range []struct{ name, held, hops, want string }{
		{"a gap before the first hop", "1.0.0", "1.0.3>2.0.0", "1.0.3>2.0.0"},
		{"a version inside a hop", "1.0.5", "1.0.3>2.0.0", "1.0.3>2.0.0"},
		{"none beyond the model", "1.0.0", "2.0.0>3.0.0", ""},
		{"numbers, not text", "1.0.0", "1.9.0>1.10.0 1.0.0>1.9.0", "1.0.0>1.9.0 1.9.0>1.10.0"},
		{"a short cut is not run as well", "1.0.0", "1.0.0>2.0.0 1.0.0>1.1.0 1.1.0>2.0.0", "1.0.0>1.1.0 1.1.0>2.0.0"},
		{"the nearest start", "1.2.0", "1.0.0>2.0.0 1.1.0>2.0.0 1.3.0>2.0.0", "1.1.0>2.0.0"},
		{"two scripts for one hop", "1.0.0", "1.0.0>2.0.0 1.0.0>2.0.0", "1.0.0>2.0.0 1.0.0>2.0.0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := open(t, stores.File(t))
			h.put(compiled("M-"+c.held, nil), "")
			var due []string
			for _, event := range h.put(compiled("M-2.0.0", nil, strings.Fields(c.hops)...), "").Events {
				if event.Migration != nil {
					due = append(due, event.Migration.ScriptPath)
				}
			}
			equal(t, strings.Join(due, " "), c.want)
		})
	}
}
