package tenant

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"umwelt/core/store"
	"umwelt/core/work"
)

const (
	// saveDelay is how long counts gather before they are added to the store.
	saveDelay = time.Second
	// savePatience bounds one attempt, and with it the wait when an engine closes.
	savePatience = 3 * time.Second
)

// counters is a set of counts that is safe for concurrent use.
type counters struct {
	mutex  sync.Mutex
	counts store.Counts
}

var processCounts counters

func (c *counters) add(series store.Series, count int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.counts == nil {
		c.counts = store.Counts{}
	}
	if c.counts[series] += count; c.counts[series] == 0 {
		delete(c.counts, series)
	}
}

func (c *counters) read() store.Counts {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return maps.Clone(c.counts)
}

// tally counts in memory and adds to the store's totals later, so that a skip
// takes no lock, and imports into different tenants share none. Counts are
// statistics: those that cannot be saved by the time it closes are dropped.
type tally struct {
	store        *store.Store
	own, unsaved counters
	scheduled    atomic.Bool
	// saving keeps the totals from being read while counts are on their way into them. It also guards closed.
	saving sync.Mutex
	closed bool
}

func (t *tally) add(counted []store.Series) {
	for _, series := range counted {
		processCounts.add(series, 1)
		t.own.add(series, 1)
		t.unsaved.add(series, 1)
	}
	if len(counted) > 0 && !t.scheduled.Swap(true) {
		time.AfterFunc(saveDelay, func() { t.save(false) })
	}
}

// save keeps what it fails to save for the next attempt.
func (t *tally) save(closing bool) {
	t.saving.Lock()
	defer t.saving.Unlock()
	t.scheduled.Store(false)
	batch := t.unsaved.read()
	if t.closed || len(batch) == 0 {
		return
	}
	t.closed = closing
	ctx, cancel := context.WithTimeout(context.Background(), savePatience)
	defer cancel()
	if work.Safely(func() error { return t.store.Add(ctx, batch) }) == nil {
		for series, count := range batch {
			t.unsaved.add(series, -count)
		}
	}
}

// all returns the store's totals, with what this engine has yet to add to them.
func (t *tally) all(ctx context.Context) (store.Counts, error) {
	t.saving.Lock()
	defer t.saving.Unlock()
	totals, err := t.store.Counts(ctx)
	for series, count := range t.unsaved.read() {
		totals[series] += count
	}
	return totals, err
}
