package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"umwelt/core/change"
)

// firstVersion is the storage version of the first release.
const firstVersion = 5

// layout holds the statements that lead to each storage version from the one before.
type layout [][]string

// released only ever grows at its end: an entry that has shipped is never edited.
// Every version keeps umwelt_storage as it is, so that any engine can read it.
var released = layout{
	{ // 5
		`CREATE TABLE umwelt_storage (version INTEGER NOT NULL)`,
		`INSERT INTO umwelt_storage (version) VALUES (5)`,
		`CREATE TABLE umwelt_tenants (
			name     TEXT   NOT NULL PRIMARY KEY,
			revision BIGINT NOT NULL,
			checksum BIGINT NOT NULL,
			models   TEXT   NOT NULL)`,
		`CREATE TABLE umwelt_scripts (
			digest TEXT NOT NULL PRIMARY KEY,
			script TEXT NOT NULL)`,
		`CREATE TABLE umwelt_counters (
			name   TEXT   NOT NULL,
			labels TEXT   NOT NULL,
			total  BIGINT NOT NULL,
			PRIMARY KEY (name, labels))`,
	},
}

func (l layout) version() int { return firstVersion + len(l) - 1 }

// Conversion says what [Store.Migrate] did.
type Conversion struct {
	// From is the storage version that was found, or 0 if there was no store.
	From int `json:"from"`
	// To is the storage version now.
	To int `json:"to"`
	// Backup is the copy that was made of a file before it was converted.
	Backup string `json:"backup,omitzero"`
}

// Migrate creates the store, or converts it to this engine's storage version.
func (s *Store) Migrate(ctx context.Context) (Conversion, error) {
	found, err := s.storedVersion(ctx)
	done := Conversion{From: found, To: found}
	switch {
	case err != nil:
	case found == s.layout.version():
		err = s.backend.verify(ctx, s.db)
	default:
		done, err = s.convert(ctx)
	}
	return done, s.failed(ctx, err)
}

// storedVersion returns 0 if there is no store yet, and refuses a newer one.
func (s *Store) storedVersion(ctx context.Context) (int, error) {
	if exists, err := s.backend.exists(); !exists || err != nil {
		return 0, err
	}
	return s.versionIn(ctx, s.db)
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, arguments ...any) *sql.Row
}

func (s *Store) versionIn(ctx context.Context, q querier) (int, error) {
	var tables, found int
	if err := q.QueryRowContext(ctx, s.backend.countTables()).Scan(&tables); err != nil || tables == 0 {
		return 0, err
	}
	switch err := q.QueryRowContext(ctx, `SELECT version FROM umwelt_storage`).Scan(&found); {
	case errors.Is(err, sql.ErrNoRows), err == nil && found < firstVersion:
		return 0, damaged(s.Name(), "it records no valid storage version")
	case err == nil && found > s.layout.version():
		return 0, s.wrongVersion(found)
	default:
		return found, err
	}
}

// convert brings the store to this engine's layout, in one transaction.
func (s *Store) convert(ctx context.Context) (done Conversion, err error) {
	if err := s.backend.create(); err != nil {
		return done, err
	}
	if err := s.backend.verify(ctx, s.db); err != nil {
		return done, err
	}
	done.To = s.layout.version()
	err = s.transact(ctx, func(tx *sql.Tx) (err error) {
		if err := s.backend.lockLayout(ctx, tx); err != nil {
			return err
		}
		// Another process may have been first.
		if done.From, err = s.versionIn(ctx, tx); err != nil || done.From == done.To {
			return err
		}
		if done.Backup, err = s.backend.beginConversion(ctx, tx, done.From, done.To); err != nil {
			return err
		}
		for _, step := range s.layout[max(0, done.From-firstVersion+1):] {
			if err := execute(ctx, tx, step...); err != nil {
				return err
			}
		}
		return execute(ctx, tx, fmt.Sprintf(`UPDATE umwelt_storage SET version = %d`, done.To))
	})
	return done, err
}

func execute(ctx context.Context, tx *sql.Tx, statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) wrongVersion(found int) error {
	switch known := s.layout.version(); {
	case found > known:
		return newer(s.Name(), found, known)
	case found == 0:
		return change.Errorf(NeedsMigration, nil, "%s holds no store yet; create it with `umwelt tenant migrate`", s.Name())
	default:
		return change.Errorf(NeedsMigration, nil, "%s has storage version %d, and this engine needs %d; back it up, then run `umwelt tenant migrate`", s.Name(), found, known)
	}
}

func newer(store string, found, known int) error {
	return change.Errorf(Newer, nil, "%s has storage version %d, but this engine knows only %d; upgrade Umwelt to open it", store, found, known)
}
