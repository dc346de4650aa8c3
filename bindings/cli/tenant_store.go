package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"umwelt/core/store"
)

func (a *app) readStore() {
	a.options.Store = store.WithDefaults(cmp.Or(a.options.Store, os.Getenv("UMWELT_STORE")), postgresDefaults())
}

// hidePasswords keeps a URL that was typed in the wrong place out of the error
// messages of a command and of those below it.
func hidePasswords(command *cobra.Command) {
	misplaced := errors.New("an argument looks like a connection string, and is not repeated here; the store is named with --store")
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if store.MayHoldPassword(err.Error()) {
			return misplaced
		}
		return err
	})
	for _, each := range append(command.Commands(), command) {
		each.Args = cobra.MatchAll(func(c *cobra.Command, arguments []string) error {
			if name, _ := c.Flags().GetString("tenant"); slices.ContainsFunc(append(arguments, name), store.IsURL) {
				return misplaced
			}
			return nil
		}, each.Args)
	}
}

// postgresDefaults reads what psql would, because the engine reads no variable itself.
func postgresDefaults() map[string]string {
	defaults := map[string]string{"user": cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))}
	if home, err := os.UserHomeDir(); err == nil {
		defaults["passfile"] = filepath.Join(home, ".pgpass")
	}
	for setting, variable := range map[string]string{
		"host": "PGHOST", "port": "PGPORT", "dbname": "PGDATABASE", "user": "PGUSER", "password": "PGPASSWORD", "passfile": "PGPASSFILE",
		"sslmode": "PGSSLMODE", "sslrootcert": "PGSSLROOTCERT", "sslcert": "PGSSLCERT", "sslkey": "PGSSLKEY",
		"channel_binding": "PGCHANNELBINDING", "require_auth": "PGREQUIREAUTH", "target_session_attrs": "PGTARGETSESSIONATTRS",
		"connect_timeout": "PGCONNECT_TIMEOUT", "application_name": "PGAPPNAME", "options": "PGOPTIONS",
	} {
		defaults[setting] = cmp.Or(os.Getenv(variable), defaults[setting])
	}
	return defaults
}
