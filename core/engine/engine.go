// Package engine offers Umwelt's operations, as typed methods and over JSON.
//
// The command line and Go programs call the methods. The C library and
// `umwelt serve` call [Engine.Invoke] and [Engine.Call], which find the same
// methods in the table of operations. An engine takes concurrent calls, keeps no
// parsed file between them, and never prints, exits or reads the environment.
package engine

import (
	"bytes"
	"context"
	"sync"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/config"
	"umwelt/core/document"
)

// The versions that hello reports.
const (
	// Version is the version of the product and of its contract. Every package takes it from here.
	Version = "0.1.0"
	// Protocol is the version of the envelope.
	Protocol = 1
	// Storage is the version of the store's layout.
	Storage = 5
	// ABI is the version of the C functions.
	ABI = 1
)

// Closed is the error for a call on an engine that is not open.
var Closed = change.ErrorCode("INVALID_HANDLE", "The engine is NULL, closed, or was never opened.")

// Options configures an engine.
type Options struct {
	// Catalogs lists the folders or URLs that hold published releases.
	Catalogs []string `json:"catalogs,omitempty"`
	// Config is an umwelt.yaml, or a folder to look for one from. Its catalogs are used if no others are named.
	Config string `json:"config,omitzero"`
	// Access says how catalogs on the web are reached.
	Access catalog.Access `json:"access,omitzero"`
	// FetchRemote lets a $ref to an http or https URL be fetched. Without it, such a reference is an error.
	FetchRemote bool `json:"fetchRemote,omitzero"`
	// Store is where tenants are kept: the path of a .umw file, or a PostgreSQL URL.
	Store string `json:"store,omitzero"`
	// Limits bounds the input.
	Limits document.Limits `json:"limits,omitzero"`
}

// Engine runs operations.
type Engine struct {
	options Options
	tenants lazyRegistry

	mutex  sync.Mutex
	closed bool
	// running holds each call in progress, so that cancel and Close can end it.
	running  map[*call]struct{}
	finished sync.WaitGroup
}

type call struct {
	// id is the id in the envelope, if the call came in one.
	id     string
	cancel context.CancelFunc
}

// Open returns an engine. It touches neither the catalogs nor the store yet.
func Open(options Options) (*Engine, error) {
	if err := options.Limits.Validate(); err != nil {
		return nil, err
	}
	return &Engine{options: options, running: map[*call]struct{}{}}, nil
}

// OpenJSON is [Open] with the options as JSON. No text means the defaults.
func OpenJSON(text []byte) (*Engine, error) {
	var options Options
	if len(bytes.TrimSpace(text)) > 0 {
		if err := decode("options", text, &options); err != nil {
			return nil, err
		}
	}
	return Open(options)
}

// Close cancels the calls in progress and waits for them. Later calls fail.
func (e *Engine) Close() {
	e.mutex.Lock()
	e.closed = true
	for c := range e.running {
		c.cancel()
	}
	e.mutex.Unlock()
	e.finished.Wait()
	e.tenants.close()
}

// begin registers a call. The caller runs end when the call is over.
func (e *Engine) begin(ctx context.Context, id string) (_ context.Context, end func(), _ error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.closed {
		return nil, nil, change.Errorf(Closed, nil, "the engine is closed")
	}
	ctx, cancel := context.WithCancel(ctx)
	c := &call{id, cancel}
	e.running[c] = struct{}{}
	e.finished.Add(1)
	return ctx, func() {
		cancel()
		e.mutex.Lock()
		delete(e.running, c)
		e.mutex.Unlock()
		e.finished.Done()
	}, nil
}

// CatalogChoice lets a payload name its own catalogs.
type CatalogChoice struct {
	// Catalogs replaces the engine's catalogs for this call.
	Catalogs []string `json:"catalogs,omitempty"`
}

func (e *Engine) catalogs(choice CatalogChoice) (catalog.Set, error) {
	locations, err := e.CatalogLocations(choice)
	if err != nil {
		return nil, err
	}
	return e.options.Access.Open(locations, e.options.Limits)
}

// CatalogLocations returns the catalogs that a call uses: its own, or else the
// engine's, or else those of the engine's umwelt.yaml.
func (e *Engine) CatalogLocations(choice CatalogChoice) ([]string, error) {
	switch {
	case choice.Catalogs != nil:
		return choice.Catalogs, nil
	case len(e.options.Catalogs) > 0:
		return e.options.Catalogs, nil
	}
	settings, err := config.Load(context.Background(), e.options.Config, e.options.Limits)
	return settings.Catalogs, err
}
