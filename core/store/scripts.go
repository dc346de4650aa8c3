package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

func digestOf(script []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(script)) }

// keyScripts gives each new script its digest, and returns the migrations that have one.
func keyScripts(models []*Model) (fresh []Migration) {
	for _, model := range models {
		for i, migration := range model.Pending {
			if migration.Script != nil {
				model.Pending[i].Digest = digestOf(migration.Script)
				fresh = append(fresh, model.Pending[i])
			}
		}
	}
	return fresh
}

func (s *Store) saveScripts(ctx context.Context, migrations []Migration) error {
	for _, m := range migrations {
		_, err := s.db.ExecContext(ctx, `INSERT INTO umwelt_scripts (digest, script)
			SELECT $1, $2 FROM umwelt_storage WHERE version = $3 ON CONFLICT DO NOTHING`, m.Digest, string(m.Script), s.layout.version())
		if err != nil {
			return err
		}
	}
	return nil
}

// Script returns a migration's script, or nil if its model carried none.
func (s *Store) Script(ctx context.Context, m Migration) (jsontext.Value, error) {
	if m.Script != nil || m.Digest == "" {
		return m.Script, nil
	}
	var script []byte
	_, err := s.read(ctx, func() error {
		err := s.db.QueryRowContext(ctx, `SELECT script FROM umwelt_scripts WHERE digest = $1`, m.Digest).Scan(&script)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		return err
	})
	if err == nil && digestOf(script) != m.Digest {
		err = damaged(s.Name(), "the migration script "+m.Path+" is missing or changed")
	}
	return script, err
}
