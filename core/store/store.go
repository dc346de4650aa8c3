// Package store keeps tenants in a .umw file (SQLite) or in PostgreSQL, with the
// same SQL for both.
//
// A tenant is one row, so a change to it is one statement: it is there entirely
// or not at all, and it is on disk when [Store.Save] returns. The row's lock is the
// tenant's lock, and is never held while a client thinks. Reading takes no write
// lock and creates nothing. A store that is foreign, damaged or newer is not written to.
package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"sync/atomic"
	"time"

	"umwelt/core/change"
)

// The errors of a store.
var (
	NoStore        = change.ErrorCode("NO_STORE", "The operation needs a store, and none was named.")
	Newer          = change.ErrorCode("UNSUPPORTED_FILE_VERSION", "The store has a newer storage version than this engine knows.")
	NeedsMigration = change.ErrorCode("STORE_NEEDS_MIGRATION", "The PostgreSQL database has no store yet, or one of an older storage version.")
	Foreign        = change.ErrorCode("NOT_A_STORE", "The file or the tables belong to something other than Umwelt.")
	Damaged        = change.ErrorCode("STORE_DAMAGED", "The store's content is not what was written.")
	Unavailable    = change.ErrorCode("STORE_UNAVAILABLE", "The database cannot be reached, refuses the login, or stayed locked.")
)

const (
	// patience is how long a statement waits for another process's lock.
	patience = 30 * time.Second
	// connections bounds the pool, since many services share one database.
	connections = 4
)

// backend is all that differs between a file and a server.
type backend interface {
	driver.Connector
	// name is the store's location, without any secret.
	name() string
	// exists reports whether there is anything to connect to. It refuses what must not be opened.
	exists() (bool, error)
	// create makes sure that there is something to connect to.
	create() error
	// convertsOnOpen is false where the layout changes only on request.
	convertsOnOpen() bool
	// countTables is a query that yields 0 only if no store has been created.
	countTables() string
	// lockLayout keeps other conversions out until the transaction ends.
	lockLayout(context.Context, *sql.Tx) error
	// beginConversion prepares for a change of layout, and returns the backup that it made, if any.
	beginConversion(ctx context.Context, tx *sql.Tx, from, to int) (backup string, _ error)
	// verify looks for damage anywhere in the store.
	verify(context.Context, *sql.DB) error
	// write runs f, which writes. Where the store takes one writer at a time, writers queue here.
	write(ctx context.Context, f func() error) error
	// explain words a driver's error.
	explain(error) error
}

// Store is safe for concurrent use, and beside other processes.
type Store struct {
	backend backend
	db      *sql.DB
	layout  layout
	// opening lets one call at a time do the checks that the two flags record.
	opening          turnstile
	opened, verified atomic.Bool
	// load is prepared before opened is first set.
	load *sql.Stmt
}

// Open returns the store at the path of a file, or at a PostgreSQL URL. It touches neither yet.
func Open(location string) (*Store, error) { return open(location, released) }

func open(location string, l layout) (*Store, error) {
	b, err := backendAt(location, l.version())
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(b)
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &Store{backend: b, db: db, layout: l, opening: newTurnstile()}, nil
}

// Name is the store's location, without any password.
func (s *Store) Name() string { return s.backend.name() }

// Close ends the store's connections.
func (s *Store) Close() { _ = s.db.Close() } // everything is committed already

// read runs f, unless there is no store yet. It tries once more on new
// connections, because the server may have restarted or the layout changed.
func (s *Store) read(ctx context.Context, f func() error) (exists bool, err error) {
	for retry := s.opened.Load(); ; retry = false {
		if exists, err = s.ready(ctx, false); exists && err == nil {
			err = f()
		}
		if err = s.failed(ctx, err); err == nil || !retry || ctx.Err() != nil {
			return exists, err
		}
	}
}

// write runs f on a store that exists and is sound. It does not try again: a
// commit whose answer was lost may have happened.
func (s *Store) write(ctx context.Context, f func() error) error {
	_, err := s.ready(ctx, true)
	if err == nil {
		err = s.verify(ctx)
	}
	if err == nil {
		err = s.backend.write(ctx, f)
	}
	return s.failed(ctx, err)
}

// failed words an error, and has the next call start afresh.
func (s *Store) failed(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.opened.Store(false)
	s.verified.Store(false)
	s.db.SetMaxIdleConns(0)
	s.db.SetMaxIdleConns(connections)
	if coded, ok := errors.AsType[*change.Error](err); ok {
		return coded
	}
	return s.backend.explain(err)
}

// ready makes sure that the store has this engine's layout, if it exists or is to be created.
func (s *Store) ready(ctx context.Context, create bool) (exists bool, _ error) {
	if s.opened.Load() {
		return true, nil
	}
	err := s.opening.pass(ctx, func() error {
		found, err := s.storedVersion(ctx)
		switch {
		case err != nil:
			return err
		case found == s.layout.version():
		case !s.backend.convertsOnOpen():
			return s.wrongVersion(found)
		case found == 0 && !create:
			return nil
		default:
			if _, err := s.convert(ctx); err != nil {
				return err
			}
		}
		if s.load == nil {
			s.load, err = s.db.PrepareContext(ctx, loadTenant)
		}
		exists = err == nil
		s.opened.Store(exists)
		return err
	})
	return exists, err
}

// verify looks for damage once, since writing into a damaged file can destroy what was still good.
func (s *Store) verify(ctx context.Context) error {
	if s.verified.Load() {
		return nil
	}
	return s.opening.pass(ctx, func() (err error) {
		if !s.verified.Load() {
			err = s.backend.verify(ctx, s.db)
			s.verified.Store(err == nil)
		}
		return err
	})
}

// transact runs f in a transaction that may write.
func (s *Store) transact(ctx context.Context, f func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after a commit, or with the connection
	if err := f(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// turnstile is a lock that a cancelled call stops waiting for.
type turnstile chan struct{}

func newTurnstile() turnstile { return make(turnstile, 1) }

func (t turnstile) pass(ctx context.Context, f func() error) error {
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
		return f()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func damaged(store, cause string) error {
	return change.Errorf(Damaged, nil, "%s is damaged: %s; nothing was written, so restore it from a backup", store, cause)
}
