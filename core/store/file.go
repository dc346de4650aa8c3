package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"umwelt/core/change"
	"umwelt/core/source"
)

// An ordinary POSIX lock is dropped when anything in the host closes the file.
// The choice has to precede the process's first lock, and only Linux offers it.
var _, _ = sqlite.OFDLocking(true)

// What SQLite's header says about a store.
const (
	headerSize          = 100
	headerMagic         = "SQLite format 3\x00"
	userVersionOffset   = 60
	applicationIDOffset = 68
	applicationID       = 0x554d5754 // "UMWT"
)

// file is a .umw file. It has a rollback journal and no write-ahead log, so that
// the one file holds every commit, and a read-only folder can still be read.
type file struct {
	driver.Connector
	given, path string
	// known is the newest storage version that the engine knows.
	known   int
	writing turnstile
}

func newFile(given string, known int) (*file, error) {
	path, err := filepath.Abs(given)
	if err != nil {
		return nil, source.FileError(given, err)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: url.Values{
		"mode": {"rw"}, "_txlock": {"immediate"}, "_error_rc": {"1"},
		// EXTRA also syncs the journal's removal, which is the commit. The cache grows up to 32 MiB, or some 20,000 tenants.
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", patience.Milliseconds()), "synchronous(EXTRA)", "fullfsync(1)", "cache_size(-32768)", "trusted_schema(0)"},
	}.Encode()}
	connector, err := sqlite.NewConnector(address.String())
	return &file{connector, given, path, known, newTurnstile()}, err
}

func (f *file) name() string { return f.given }

func (*file) convertsOnOpen() bool { return true }

func (*file) countTables() string { return `SELECT count(*) FROM sqlite_schema` }

// lockLayout has nothing to do: a transaction begins with the file's write lock.
func (*file) lockLayout(context.Context, *sql.Tx) error { return nil }

func (f *file) write(ctx context.Context, write func() error) error {
	return f.writing.pass(ctx, write)
}

// exists reads the header without SQLite, which would replay another program's journal on opening.
func (f *file) exists() (bool, error) {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, source.FileError(f.given, err)
	case !info.Mode().IsRegular():
		return false, change.Errorf(Foreign, nil, "%s is not a file; name one such as tenants.umw", f.given)
	}
	opened, err := os.Open(f.path)
	if err != nil {
		return false, source.FileError(f.given, err)
	}
	defer opened.Close()
	header, err := io.ReadAll(io.LimitReader(opened, headerSize))
	switch {
	case err != nil:
		return false, source.FileError(f.given, err)
	case len(header) == 0: // as it is before its first commit
		return false, nil
	}
	return true, f.checkHeader(header)
}

func (f *file) checkHeader(header []byte) error {
	switch {
	case !strings.HasPrefix(string(header), headerMagic):
		return change.Errorf(Foreign, nil, "%s is not an Umwelt store, or its header is damaged; it was left as it is", f.given)
	case len(header) < headerSize:
		return damaged(f.given, "it ends within its header")
	case binary.BigEndian.Uint32(header[applicationIDOffset:]) != applicationID:
		return change.Errorf(Foreign, nil, "%s is another program's SQLite database; it was left as it is", f.given)
	}
	switch found := int(binary.BigEndian.Uint32(header[userVersionOffset:])); {
	case found > f.known:
		return newer(f.given, found, f.known)
	case found < firstVersion:
		return damaged(f.given, fmt.Sprintf("there never was a storage version %d", found))
	}
	return nil
}

func (f *file) create() error {
	created, err := os.OpenFile(f.path, os.O_RDWR|os.O_CREATE, 0o666)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return change.Errorf(change.NotFound, nil, "cannot create %s: its folder does not exist", f.given)
	case err != nil:
		return change.Errorf(change.IOFailure, nil, "cannot write %s: %v", f.given, errors.Unwrap(err))
	}
	return created.Close()
}

func (f *file) beginConversion(ctx context.Context, tx *sql.Tx, from, to int) (backup string, err error) {
	if from > 0 {
		if backup, err = backUp(f.path, from); err != nil {
			return "", change.Errorf(change.IOFailure, nil, "%s has storage version %d and was not converted, because it cannot be backed up: %v", f.given, from, err)
		}
	}
	return backup, execute(ctx, tx, fmt.Sprintf(`PRAGMA application_id = %d`, applicationID), fmt.Sprintf(`PRAGMA user_version = %d`, to))
}

func (f *file) verify(ctx context.Context, db *sql.DB) error {
	var verdict string
	if err := db.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return damaged(f.given, verdict[strings.LastIndexByte(verdict, '\n')+1:])
}

func (f *file) explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok { // a value of the wrong type, or a missing row
		return damaged(f.given, err.Error())
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_BUSY:
		return change.Errorf(Unavailable, nil, "%s: another process has kept it locked for %s", f.given, patience)
	case sqlite3.SQLITE_FULL:
		return change.Errorf(change.IOFailure, nil, "cannot write %s: the disk is full; the store is as it was", f.given)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return change.Errorf(change.IOFailure, nil, "cannot write %s: the file or its folder is read-only, or was moved (%v)", f.given, err)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR:
		return damaged(f.given, err.Error())
	}
	return change.Errorf(change.IOFailure, nil, "%s: %v; check the disk, its free space and any limit on file size", f.given, err)
}
