package engine

import (
	"context"
	"path"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/format/contract"
	"umwelt/core/format/jsonschema"
	"umwelt/core/format/openapi"
	"umwelt/core/source"
)

// formats are asked in this order whether they recognise a document.
var formats = []*format.Format{&ck.Format, &openapi.Format, &contract.Format, &jsonschema.Format}

func formatNamed(name format.Name) *format.Format {
	return formats[slices.IndexFunc(formats, func(f *format.Format) bool { return f.Name == name })]
}

// recognise returns the format of a document, or nil.
func recognise(root document.Node) *format.Format {
	for _, f := range formats {
		if f.Recognises(root) {
			return f
		}
	}
	return nil
}

// mainFile is the parsed file that a contract starts from.
type mainFile struct {
	source.Source
	root document.Node
}

// manifests name the main file of a folder outright.
var manifests = []string{"ckModel.yaml", "blueprint.yaml"}

// parseMain parses a file, or finds the one main file at the top of a folder.
func parseMain(ctx context.Context, s source.Source) (mainFile, error) {
	if !s.Folder {
		doc, err := s.Parse(ctx)
		if err != nil {
			return mainFile{}, err
		}
		return mainFile{s, doc.Root()}, nil
	}
	names, err := s.List(ctx)
	if err != nil {
		return mainFile{}, err
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
	})
	if i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(manifests, name) }); i >= 0 {
		names = names[i : i+1]
	}
	var candidates []mainFile
	for _, name := range names {
		file, err := s.Join(name)
		if err != nil {
			return mainFile{}, err
		}
		parsed, err := parseMain(ctx, file)
		if err != nil {
			return mainFile{}, err
		}
		if len(names) == 1 || recognise(parsed.root) != nil {
			candidates = append(candidates, parsed)
		}
	}
	// The parts of an OpenAPI description or a contract look like schemas.
	if owners := slices.DeleteFunc(slices.Clone(candidates), func(f mainFile) bool { return recognise(f.root) == &jsonschema.Format }); len(owners) > 0 {
		candidates = owners
	}
	if len(candidates) != 1 {
		return mainFile{}, change.Errorf(format.Unknown, nil, "%s has %d contracts at its top, not one; name the main file", s.Name(), len(candidates))
	}
	return candidates[0], nil
}
