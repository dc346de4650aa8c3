package engine

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/ckgate"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/version"
)

var _ = declare("compile", "Compiles a CK source model to the JSON that a catalog stores.", (*Engine).Compile)

// CompileRequest names a source model.
type CompileRequest struct {
	Deadline
	CatalogChoice
	// Source is the model's folder, or its ckModel.yaml.
	Source Source `json:"source"`
	// RangeRetention keeps the declared ranges (true) or freezes exact pins (false). The default is what the model's baseline does, and exact pins if it has none.
	RangeRetention *bool `json:"rangeRetention,omitzero"`
	// Files asks for the text of the files that hold the compiled model.
	Files bool `json:"files,omitzero"`
}

// CompileResult is a compiled model, or the reasons why there is none.
type CompileResult struct {
	// Passed is true if no finding is an error.
	Passed bool `json:"passed"`
	// ID is the model's id, such as Basic-2.0.2.
	ID version.ID `json:"id"`
	// Model is the compiled model. It is absent if the source does not compile.
	Model jsontext.Value `json:"model,omitzero"`
	// JSON is the file that a catalog stores. It is present if files were asked for.
	JSON *CompiledFile `json:"json,omitzero"`
	// YAML is the file that a build writes. It is present if files were asked for.
	YAML *CompiledFile `json:"yaml,omitzero"`
	// Findings lists every fault, in the order of the source's files and lines.
	Findings []change.Finding `json:"findings"`
}

// CompiledFile is a compiled model as a file.
type CompiledFile struct {
	// Name is the usual name of the file.
	Name string `json:"name"`
	// Text is its content.
	Text string `json:"text"`
}

// Compile compiles a CK source model. It writes nothing.
func (e *Engine) Compile(ctx context.Context, r CompileRequest) (CompileResult, error) {
	return perform(ctx, e, r, func(ctx context.Context) (CompileResult, error) { return e.compile(ctx, r) })
}

func (e *Engine) compile(ctx context.Context, r CompileRequest) (result CompileResult, _ error) {
	opened, err := e.open(ctx, "source", r.Source, r.CatalogChoice)
	if err != nil {
		return result, err
	}
	source, err := ck.ReadSource(ctx, opened)
	if err != nil {
		return result, err
	}
	catalogs, err := e.catalogs(r.CatalogChoice)
	if err != nil && (len(source.Ranges) > 0 || !change.HasCode(err, catalog.NoCatalog)) {
		return result, err
	}
	mode, err := chooseMode(ctx, catalogs, source.ID, r.RangeRetention)
	if err != nil {
		return result, err
	}
	compiled, err := resolve.New(catalogs).Build(ctx, source, mode)
	result = CompileResult{Passed: compiled.Model != nil, ID: source.ID, Findings: compiled.Findings}
	if compiled.Model == nil {
		return result, err
	}
	if result.Model = compiled.Model.JSON(); r.Files {
		var yaml []byte
		yaml, err = compiled.Model.YAML(ctx)
		result.JSON = &CompiledFile{compiled.Model.JSONName(), string(result.Model)}
		result.YAML = &CompiledFile{compiled.Model.YAMLName(), string(yaml)}
	}
	return result, err
}

// chooseMode does as it is asked, or else as the model's baseline does.
func chooseMode(ctx context.Context, catalogs catalog.Set, id version.ID, retain *bool) (ck.Mode, error) {
	switch {
	case retain == nil:
		return ckgate.BaselineMode(ctx, catalogs, id)
	case *retain:
		return ck.RetainRanges, nil
	}
	return ck.ExactPins, nil
}

// loadSourceModel reads the model whose ckModel.yaml is given. It is compiled when it is compared.
func (e *Engine) loadSourceModel(ctx context.Context, manifest mainFile, choice CatalogChoice) (format.Contract, error) {
	source, err := ck.ReadSourceFrom(ctx, manifest.Source, manifest.root)
	if err != nil {
		return nil, err
	}
	catalogs, err := e.catalogs(choice)
	if change.HasCode(err, catalog.NoCatalog) {
		return &ck.Pending{Source: source, NoCatalog: change.AsError(err)}, nil
	}
	return &ck.Pending{Source: source, Compile: func(ctx context.Context, mode ck.Mode) (ck.Compilation, error) {
		return resolve.New(catalogs).Build(ctx, source, mode)
	}}, err
}
