package tenant

import (
	"fmt"

	"umwelt/core/version"
)

// EventKind says what happened, or what the host has to do.
type EventKind string

// The kinds of event. The host acts on the last three, and logs the others.
const (
	ModelImported   EventKind = "imported"
	ModelUnchanged  EventKind = "unchanged"
	ModelSkipped    EventKind = "skipped"
	ModelDowngraded EventKind = "downgraded"
	ModelFailed     EventKind = "resolveFailed"
	ModelRecovered  EventKind = "recovered"
	ReloadCache     EventKind = "reloadCache"
	MigrationDue    EventKind = "migrationDue"
	TenantUpdated   EventKind = "tenantUpdated"
)

// Choices lists the kinds.
func (EventKind) Choices() []string {
	return []string{"imported", "unchanged", "skipped", "downgraded", "resolveFailed", "recovered", "reloadCache", "migrationDue", "tenantUpdated"}
}

// EventLevel is the level at which to log an event.
type EventLevel string

// The levels.
const (
	Debug   EventLevel = "debug"
	Info    EventLevel = "info"
	Warning EventLevel = "warning"
)

// Choices lists the levels.
func (EventLevel) Choices() []string { return []string{"debug", "info", "warning"} }

// Event is a line for the host's log, and sometimes a task for the host.
type Event struct {
	// Kind says what happened, or what the host has to do.
	Kind EventKind `json:"kind"`
	// Level is the level at which to log the message.
	Level EventLevel `json:"level"`
	// Model is the name of the model concerned, if there is one.
	Model string `json:"model,omitzero"`
	// Version is the version of that model which the tenant now holds.
	Version version.Version `json:"version,omitzero"`
	// Message is the log line, and names the tenant.
	Message string `json:"message"`
	// Migration is the migration that is due.
	Migration *PendingMigration `json:"migration,omitzero"`
}

// log adds an event about a model, or about the tenant if the id is zero.
func (d *draft) log(kind EventKind, level EventLevel, about version.ID, format string, args ...any) *Event {
	message := "tenant " + d.record.Tenant + ": " + fmt.Sprintf(format, args...)
	d.events = append(d.events, Event{Kind: kind, Level: level, Model: about.Name, Version: about.Version, Message: message})
	return &d.events[len(d.events)-1]
}
