package store

import (
	"context"
	"database/sql"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// Each statement checks the storage version, since another process can convert the store at any time.
const (
	loadTenant = `SELECT version, coalesce(revision, 0), coalesce(checksum, 0), coalesce(models, '')
		FROM umwelt_storage LEFT JOIN umwelt_tenants ON name = $1`
	insertTenant = `INSERT INTO umwelt_tenants (name, revision, checksum, models)
		SELECT $1, $2, $3, $4 FROM umwelt_storage WHERE version = $5 ON CONFLICT DO NOTHING`
	updateTenant = `UPDATE umwelt_tenants SET revision = $2, checksum = $3, models = $4
		WHERE name = $1 AND revision + 1 = $2 AND (SELECT version FROM umwelt_storage) = $5`
)

// Record is a tenant as it was at one moment.
type Record struct {
	Tenant string
	// NoStore is set if the store's file has not been created yet.
	NoStore bool
	// revision counts the tenant's changes, and is 0 before the first.
	revision int64
	// models is a JSON array with one model on each line.
	models string
	store  string
}

// Load reads a tenant. One that was never written has no models.
func (s *Store) Load(ctx context.Context, tenant string) (Record, error) {
	r := Record{Tenant: tenant, store: s.Name()}
	exists, err := s.read(ctx, func() error {
		var found int
		var checksum int64
		switch err := s.load.QueryRowContext(ctx, tenant).Scan(&found, &r.revision, &checksum, &r.models); {
		case err != nil:
			return err
		case found != s.layout.version():
			return s.wrongVersion(found)
		case r.revision == 0 && r.models == "":
			// A damaged index can hide a tenant.
			return s.verify(ctx)
		case checksum != r.checksum():
			return r.damaged("does not match its checksum")
		}
		return nil
	})
	r.NoStore = !exists
	return r, err
}

// checksum catches changed bytes inside a row, which the databases themselves do not notice.
func (r Record) checksum() int64 {
	return int64(crc32.ChecksumIEEE([]byte(r.Tenant + "\n" + strconv.FormatInt(r.revision, 10) + "\n" + r.models)))
}

func (r Record) damaged(cause string) error {
	return damaged(r.store, fmt.Sprintf("the tenant %q %s", r.Tenant, cause))
}

// Model returns one model, or nil, and decodes none of the others.
func (r Record) Model(name string) (*Model, error) {
	start := strings.Index(r.models, "\n{\"name\":\""+name+"\"")
	if start < 0 {
		return nil, nil
	}
	line, _, _ := strings.Cut(r.models[start+1:], "\n")
	var model Model
	return &model, r.decode(strings.TrimSuffix(line, ","), &model)
}

// Models returns all models, in the order in which they were saved.
func (r Record) Models() (models []*Model, err error) {
	if r.models != "" {
		err = r.decode(r.models, &models)
	}
	return models, err
}

func (r Record) decode(text string, into any) error {
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return r.damaged("cannot be read: " + err.Error())
	}
	return nil
}

// Save replaces a tenant's models. Under the tenant's lock it checks that the
// tenant is still as it was read. If not, nothing is saved, and the caller has to
// load it and decide again.
func (s *Store) Save(ctx context.Context, read Record, models []*Model) (saved bool, err error) {
	scripts := keyScripts(models)
	next := Record{Tenant: read.Tenant, revision: read.revision + 1}
	if next.models, err = encode(models); err != nil {
		return false, err
	}
	statement := updateTenant
	if read.revision == 0 {
		statement = insertTenant
	}
	err = s.write(ctx, func() error {
		// Scripts go first, so that no tenant ever names one that is missing.
		if err := s.saveScripts(ctx, scripts); err != nil {
			return err
		}
		saved, err = changedRow(s.db.ExecContext(ctx, statement, next.Tenant, next.revision, next.checksum(), next.models, s.layout.version()))
		return err
	})
	return saved, err
}

func changedRow(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

func encode(models []*Model) (string, error) {
	lines := make([]string, len(models))
	for i, model := range models {
		line, err := json.Marshal(model)
		if err != nil {
			return "", err
		}
		lines[i] = string(line)
	}
	return "[\n" + strings.Join(lines, ",\n") + "\n]", nil
}
