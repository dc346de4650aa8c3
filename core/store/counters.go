package store

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
)

// Series is a counter with one set of labels, as in `model="System",reason="newer_installed"`.
type Series struct{ Name, Labels string }

// Counts holds a number for each series.
type Counts map[Series]int64

// Sorted lists the series by name and labels.
func (c Counts) Sorted() []Series {
	return slices.SortedFunc(maps.Keys(c), func(a, b Series) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Labels, b.Labels))
	})
}

// Add adds to the store's counters, all at once or not at all.
func (s *Store) Add(ctx context.Context, counts Counts) error {
	return s.write(ctx, func() error {
		return s.transact(ctx, func(tx *sql.Tx) error {
			// One order for all processes rules out a deadlock.
			for _, series := range counts.Sorted() {
				_, err := tx.ExecContext(ctx, `INSERT INTO umwelt_counters (name, labels, total)
					SELECT $1, $2, $3 FROM umwelt_storage WHERE version = $4
					ON CONFLICT (name, labels) DO UPDATE SET total = umwelt_counters.total + excluded.total`,
					series.Name, series.Labels, counts[series], s.layout.version())
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// Counts returns the totals of all processes.
func (s *Store) Counts(ctx context.Context) (Counts, error) {
	counts := Counts{}
	_, err := s.read(ctx, func() error {
		if _, err := s.versionIn(ctx, s.db); err != nil {
			return err
		}
		rows, err := s.db.QueryContext(ctx, `SELECT name, labels, total FROM umwelt_counters`)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var series Series
			var total int64
			if err := rows.Scan(&series.Name, &series.Labels, &total); err != nil {
				return err
			}
			counts[series] = total
		}
		return rows.Err()
	})
	return counts, err
}
