package store

import (
	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/version"
)

// Model is an installed model. Its JSON is part of the storage layout, and
// starts with the name, by which [Record.Model] finds it.
type Model struct {
	Name    string          `json:"name"`
	Version version.Version `json:"version"`
	// Needs lists what the tenant must hold, as in System-[2.2.2].
	Needs []string `json:"needs,omitempty"`
	// Unmet lists the needs that the last re-validation found unmet. With none, the model is Available.
	Unmet []string `json:"unmet,omitempty"`
	// Pending lists the data migrations that the host has not confirmed, in their order.
	Pending []Migration `json:"pending,omitempty"`
	// Issued is the number of the last migration that fell due.
	Issued int `json:"issued,omitzero"`
}

// ID names the installed release.
func (m *Model) ID() version.ID { return version.ID{Name: m.Name, Version: m.Version} }

// Migration is a data migration that is due.
type Migration struct {
	// Number is never used twice for one model of one tenant.
	Number      int             `json:"number"`
	From        version.Version `json:"from"`
	To          version.Version `json:"to"`
	Path        string          `json:"path"`
	Description string          `json:"description,omitzero"`
	Breaking    bool            `json:"breaking,omitzero"`
	// Digest is the key of the script, which is stored once for all tenants. [Store.Save] sets it.
	Digest string `json:"digest,omitzero"`
	// Script is set on a new migration. For a stored one, ask [Store.Script].
	Script jsontext.Value `json:"-"`
}
