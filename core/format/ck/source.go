package ck

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/source"
	"umwelt/core/version"
)

// ManifestName is the file at the top of a source model.
const ManifestName = "ckModel.yaml"

// Source is a source model whose files have been read and checked one by one.
// It is safe for concurrent use.
type Source struct {
	ID version.ID
	// Place is the modelId in the manifest.
	Place    document.Node
	Language int
	// Ranges lists the well-formed declared dependencies, as they were typed.
	Ranges []Dependency
	// Findings lists what is wrong without a look at the dependencies. Compiling reports these too.
	Findings []change.Finding

	content content
	// rejected holds the values that a finding is about, which the compiler leaves out.
	rejected map[document.Node]bool
	// lacksElements and lacksRanges keep one fault from being reported again at each reference to what it lost.
	lacksElements, lacksRanges bool
}

// IsSourceManifest reports whether a document is a ckModel.yaml, not a compiled model.
func IsSourceManifest(root document.Node) bool {
	name := root.Document().Name()
	return isManifestName(name[strings.LastIndexAny(name, ":/"+string(filepath.Separator))+1:]) ||
		strings.HasSuffix(root.Get("$schema").Text(), "construction-kit-meta.schema.json")
}

func isManifestName(name string) bool {
	return strings.EqualFold(name, ManifestName) || strings.EqualFold(name, "ckModel.yml")
}

// ReadManifest reads a source model's id and declared ranges, and none of its other files.
func ReadManifest(root document.Node) (version.ID, []Dependency, error) {
	id, _, err := readID(root, "modelId")
	if err != nil {
		return id, nil, err
	}
	ranges, err := ReadRanges(root.Get("dependencies"))
	return id, ranges, err
}

// ReadSource reads the source model in a folder, or the one whose manifest is given.
// It fails only if there is no model to speak of: every other fault is a finding.
func ReadSource(ctx context.Context, s source.Source) (*Source, error) {
	if s.Folder {
		names, err := s.List(ctx)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(names, isManifestName)
		if i < 0 {
			return nil, change.Errorf(change.NotFound, nil, "%s has no %s, so it is not a source model", s.Name(), ManifestName)
		}
		if s, err = s.Join(names[i]); err != nil {
			return nil, err
		}
	}
	doc, err := s.Parse(ctx)
	if err != nil {
		return nil, err
	}
	return ReadSourceFrom(ctx, s, doc.Root())
}

// ReadSourceFrom is [ReadSource] for a manifest that has been parsed.
func ReadSourceFrom(ctx context.Context, file source.Source, manifest document.Node) (*Source, error) {
	// Anything else would pass for a model with no elements.
	if !isManifestName(path.Base(file.Path)) || file.IsText() {
		return nil, manifest.Errorf(format.Unknown, "a source model is a folder with a %s and its element files; give that folder, not this one file", ManifestName)
	}
	folder, err := file.Join(".")
	if err != nil {
		return nil, err
	}
	folder.Folder = true
	s := &Source{content: content{root: manifest, definitions: map[string][]document.Node{}}, rejected: map[document.Node]bool{}}
	if s.ID, s.Place, err = readID(manifest, "modelId"); err != nil {
		return nil, err
	}
	if s.Language, err = readLanguage(manifest); err != nil {
		return nil, err
	}
	r := sourceReader{Source: s, folder: folder}
	r.checkManifest(manifest)
	if err := r.readFiles(ctx); err != nil {
		return nil, err
	}
	s.Findings = r.sorted()
	return s, nil
}

// Acknowledgements lists the changes that the manifest confirms.
func (s *Source) Acknowledgements() []Acknowledgement {
	return readAcknowledgements(s.content.root, func(n document.Node) document.Node { return n })
}

// MigrationTargets lists the versions that the migration meta has a script for.
func (s *Source) MigrationTargets() []version.Version { return migrationTargets(s.content.meta) }

// sourceReader fills in a Source.
type sourceReader struct {
	*Source
	findings
	folder source.Source
}

func (r *sourceReader) checkManifest(manifest document.Node) {
	r.checkObject(manifestShape, manifest, false)
	checkAcknowledgements(r.Acknowledgements(), &r.findings)
	list := manifest.Get("dependencies")
	if kind := list.Kind(); kind > document.Null && kind != document.Array {
		r.failf(schemaViolation, list, "dependencies must be a list, not %s", kind)
		r.lacksRanges = true
	}
	first := map[string]document.Node{}
	for entry := range list.Items() {
		declared, err := readDependency(entry, ParseRange)
		switch {
		case err != nil:
			r.addError(schemaViolation, err, nil)
			r.lacksRanges = true
		case declared.Name == r.ID.Name:
			r.failf(schemaViolation, entry, "%s cannot depend on itself", r.ID.Name)
		case first[declared.Name].Exists():
			r.failf(repeatedMember, entry, "duplicate dependency on %s: it is already %s", declared.Name, where(first[declared.Name], entry))
		default:
			first[declared.Name] = entry
			r.Ranges = append(r.Ranges, declared)
		}
	}
}
