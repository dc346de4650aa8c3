//go:build linux

package stores

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"umwelt/core/store"
)

// shared is the server of a package's tests, once one of them has needed it.
var shared *Postgres

var startShared = sync.OnceValue(func() (err error) {
	shared, err = NewPostgres()
	return err
})

// Main runs a package's tests, and then removes their server.
func Main(m *testing.M) {
	m.Run()
	if shared != nil {
		shared.Remove()
	}
}

func require(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, ErrNoPostgres) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}

// OwnServer starts a server that the test may stop.
func OwnServer(t testing.TB) *Postgres {
	t.Helper()
	server, err := NewPostgres()
	require(t, err)
	t.Cleanup(server.Remove)
	return server
}

// File returns the path of a store that does not exist yet.
func File(t testing.TB) string { return filepath.Join(t.TempDir(), "tenants.umw") }

// Schema returns the URL of an empty schema on the shared server.
func Schema(t testing.TB) string {
	t.Helper()
	require(t, startShared())
	location, err := shared.NewSchema()
	require(t, err)
	return location
}

// Migrated creates the store at a location, and returns the location.
func Migrated(t testing.TB, location string) string {
	t.Helper()
	s, err := store.Open(location)
	require(t, err)
	defer s.Close()
	_, err = s.Migrate(t.Context())
	require(t, err)
	return location
}

// Each runs a test on a new file and on a new database, both ready for a first import.
func Each(t *testing.T, test func(t *testing.T, location string)) {
	t.Run("file", func(t *testing.T) { test(t, File(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Migrated(t, Schema(t))) })
}

// Rounds returns the length of a long test: a fifth of it, unless UMWELT_FULL is set.
func Rounds(full int) int {
	if os.Getenv("UMWELT_FULL") != "" {
		return full
	}
	return full / 5
}
