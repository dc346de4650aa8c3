package engine

import (
	"context"

	"umwelt/core/format/ck"
)

// loadSourceModel loads the model whose ckModel.yaml is given.
func (e *Engine) loadSourceModel(_ context.Context, manifest mainFile, _ CatalogChoice) (*ck.Model, error) {
	return ck.Load(manifest.root)
}
