package tenant

import (
	"context"
	"maps"
	"sync"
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

// tally counts in memory and adds to the store's totals later, so that a skip
// takes no lock, and imports into different tenants share none.
type tally struct {
	store *store.Store
	// saving keeps the totals from being read while counts are on their way into them.
	saving sync.Mutex

	mutex           sync.Mutex
	counts, unsaved store.Counts
	// timer is set while a save is scheduled.
	timer *time.Timer
}

func newTally(s *store.Store) *tally {
	return &tally{store: s, counts: store.Counts{}, unsaved: store.Counts{}}
}

func (t *tally) add(counted []store.Series) {
	if len(counted) == 0 {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, series := range counted {
		t.counts[series]++
		t.unsaved[series]++
	}
	if t.timer == nil {
		t.timer = time.AfterFunc(saveDelay, func() { _ = work.Safely(t.save) }) // what fails is kept for the next save
	}
}

func (t *tally) save() error {
	t.saving.Lock()
	defer t.saving.Unlock()
	t.mutex.Lock()
	if t.timer != nil {
		t.timer.Stop()
		t.timer = nil
	}
	batch := maps.Clone(t.unsaved)
	t.mutex.Unlock()
	if len(batch) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), savePatience)
	defer cancel()
	if err := t.store.Add(ctx, batch); err != nil {
		return err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for series, count := range batch {
		if t.unsaved[series] -= count; t.unsaved[series] == 0 {
			delete(t.unsaved, series)
		}
	}
	return nil
}

// close makes a last attempt to save. Counts are statistics, so a store that cannot be written loses them.
func (t *tally) close() {
	_ = work.Safely(t.save)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	clear(t.unsaved)
}

func (t *tally) own() store.Counts {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return maps.Clone(t.counts)
}

// all returns the store's totals, with what this engine has yet to add to them.
func (t *tally) all(ctx context.Context) (store.Counts, error) {
	t.saving.Lock()
	defer t.saving.Unlock()
	totals, err := t.store.Counts(ctx)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for series, count := range t.unsaved {
		totals[series] += count
	}
	return totals, err
}
