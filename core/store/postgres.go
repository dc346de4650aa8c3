package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"umwelt/core/change"
)

// defaultSettings names everything that pgx would otherwise take from PG*
// variables, or from files in the home folder.
var defaultSettings = map[string]string{
	"host": "", "port": "5432", "dbname": "", "user": "", "password": "", "passfile": "", "connect_timeout": "10",
	"sslmode": "prefer", "sslrootcert": "", "sslcert": "", "sslkey": "", "sslpassword": "", "sslcertmode": "allow", "sslsni": "1", "sslnegotiation": "postgres",
	"target_session_attrs": "any", "channel_binding": "prefer", "require_auth": "", "min_protocol_version": "", "max_protocol_version": "",
}

// sessionSettings are passed on to the server.
var sessionSettings = []string{"application_name", "options", "search_path"}

func settingNames() []string {
	return append(slices.Sorted(maps.Keys(defaultSettings)), sessionSettings...)
}

// postgres is a store in the first schema of a database's search path.
type postgres struct {
	driver.Connector
	shown string
}

func newPostgres(location string) (*postgres, error) {
	settings, err := parseURL(location)
	if err != nil {
		return nil, err
	}
	if settings["user"] == "" {
		return nil, change.Errorf(change.InvalidRequest, nil, "the store's URL names no user; its form is %s", urlForm)
	}
	var keywords strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for name, fallback := range defaultSettings {
		fmt.Fprintf(&keywords, "%s='%s' ", name, quote.Replace(cmp.Or(settings[name], fallback)))
	}
	config, err := pgx.ParseConfig(keywords.String())
	if err != nil {
		cause := "a setting is invalid"
		if failure, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
			failure.ConnString = ""
			cause = strings.TrimPrefix(failure.Error(), "cannot parse ``: ")
		}
		return nil, change.Errorf(change.InvalidRequest, nil, "the store's URL cannot be used: %s", cause)
	}
	config.RuntimeParams = map[string]string{"application_name": "umwelt", "client_encoding": "UTF8"}
	for _, name := range sessionSettings {
		if settings[name] != "" {
			config.RuntimeParams[name] = settings[name]
		}
	}
	shown := fmt.Sprintf("postgres://%s@%s:%d/%s", config.User, config.Host, config.Port, config.Database)
	return &postgres{stdlib.GetConnector(*config, stdlib.OptionAfterConnect(prepareSession)), shown}, nil
}

// prepareSession overrides what a database's own defaults must not decide.
func prepareSession(ctx context.Context, connection *pgx.Conn) error {
	_, err := connection.Exec(ctx, fmt.Sprintf(`SET default_transaction_isolation = 'read committed'; SET lock_timeout = %d;
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`, patience.Milliseconds()))
	return err
}

func (p *postgres) name() string { return p.shown }

func (*postgres) exists() (bool, error) { return true, nil }

func (*postgres) create() error { return nil }

func (*postgres) convertsOnOpen() bool { return false }

// verify leaves the server's files to the server.
func (*postgres) verify(context.Context, *sql.DB) error { return nil }

func (*postgres) write(_ context.Context, write func() error) error { return write() }

func (*postgres) countTables() string {
	return `SELECT count(*) FROM pg_catalog.pg_class WHERE relname = 'umwelt_storage' AND pg_catalog.pg_table_is_visible(oid)`
}

func (*postgres) lockLayout(ctx context.Context, tx *sql.Tx) error {
	return execute(ctx, tx, fmt.Sprintf(`SELECT pg_advisory_xact_lock(%d)`, applicationID))
}

// beginConversion holds writers back until they can see the new version. Each of
// them locks its own table before it reads umwelt_storage, so this cannot deadlock with one.
func (*postgres) beginConversion(ctx context.Context, tx *sql.Tx, from, _ int) (string, error) {
	if from == 0 {
		return "", nil
	}
	return "", execute(ctx, tx, `LOCK TABLE umwelt_tenants, umwelt_scripts, umwelt_counters IN EXCLUSIVE MODE`)
}

func (p *postgres) explain(err error) error {
	failure, answered := errors.AsType[*pgconn.PgError](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	switch {
	case connecting && answered:
		return change.Errorf(Unavailable, nil, "%s refuses the connection: %s", p.shown, failure.Message)
	case connecting:
		cause := errors.Unwrap(err).Error() // one line for each address that was tried
		return change.Errorf(Unavailable, nil, "%s cannot be reached: %s", p.shown, cause[strings.LastIndexByte(cause, '\n')+1:])
	case errors.Is(err, sql.ErrNoRows):
		return damaged(p.shown, "it records no valid storage version")
	case !answered:
		return change.Errorf(Unavailable, nil, "%s: the connection was lost (%v); a change under way is stored entirely or not at all, so repeat the call", p.shown, err)
	}
	switch failure.Code {
	case "42P07": // duplicate_table
		return change.Errorf(Foreign, nil, "%s has tables that are not Umwelt's: %s", p.shown, failure.Message)
	case "42P01", "42703", "XX001", "XX002": // undefined_table, undefined_column, data_corrupted, index_corrupted
		return damaged(p.shown, failure.Message)
	case "25006", "42501", "53100", "58030": // read_only_sql_transaction, insufficient_privilege, disk_full, io_error
		return change.Errorf(change.IOFailure, nil, "%s: %s", p.shown, failure.Message)
	}
	return change.Errorf(Unavailable, nil, "%s: %s", p.shown, failure.Message)
}
