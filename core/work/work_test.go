package work

import (
	"context"
	"fmt"
	"testing"

	"umwelt/core/change"
)

func TestAPanicOnAnyGoroutineBecomesAnError(t *testing.T) {
	err := Each(64, 8, func(i int) error {
		var missing map[int]int
		missing[i] = i //nolint:staticcheck // the panic under test
		return nil
	})
	if !change.HasCode(err, change.Internal) {
		t.Errorf("got %v", err)
	}
}

func TestTheLowestIndexDecidesTheError(t *testing.T) {
	for range 100 {
		if err := Each(8, 8, func(i int) error { return fmt.Errorf("%d", i) }); err.Error() != "0" {
			t.Fatalf("got %v", err)
		}
	}
}

func TestAbandonableStopsWaiting(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Abandonable(ctx, func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 0, nil
	})
	if !change.HasCode(err, change.Cancelled) {
		t.Errorf("got %v", err)
	}
}
