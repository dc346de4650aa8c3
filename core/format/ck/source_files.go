package ck

import (
	"context"
	"path"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
	"umwelt/core/work"
)

const (
	migrationsFolder = "migrations"
	metaName         = "migration-meta.yaml"
	// parallelReads is enough to keep a few cores busy while other reads wait for the disk.
	parallelReads = 4
)

// folderOf returns the folder of a source model that holds a list of definitions.
func folderOf(list *field) string {
	if list.shape == roleShape {
		return "associations"
	}
	return list.key
}

// elementFileShape describes a file in any of the folders of definitions.
func elementFileShape() *shape {
	s := &shape{label: "file", fields: []field{schemaKey}}
	for _, f := range modelShape.fields {
		if f.holdsDefinitions() {
			s.fields = append(s.fields, f)
		}
	}
	return s
}

// sourceFile is a file below the model's folder.
type sourceFile struct {
	path string
	// list is what the file's folder is meant for.
	list *field
	root document.Node
	err  error
}

func isYAML(name string) bool {
	extension := path.Ext(name)
	return strings.EqualFold(extension, ".yaml") || strings.EqualFold(extension, ".yml")
}

// readFiles reads whatever looks like a part of the model. Were it to skip the
// files that octo-ckc skips, a change in one of them would pass unseen.
func (r *sourceReader) readFiles(ctx context.Context) error {
	names, err := r.folder.List(ctx)
	if err != nil {
		return err
	}
	fileShape := elementFileShape()
	var files []sourceFile
	for _, name := range names {
		stem := strings.TrimSuffix(name, "/")
		if isYAML(name) {
			stem = strings.TrimSuffix(name, path.Ext(name))
		}
		i := slices.IndexFunc(fileShape.fields, func(f field) bool {
			return f.shape != nil && (strings.EqualFold(stem, f.key) || strings.EqualFold(stem, folderOf(&f)))
		})
		switch {
		case i >= 0 && isYAML(name):
			files = append(files, sourceFile{path: name, list: &fileShape.fields[i]})
		case i >= 0:
			files, err = r.findFiles(ctx, files, stem, &fileShape.fields[i])
		case strings.EqualFold(stem, migrationsFolder) && !isYAML(name):
			err = r.readMigrations(ctx, stem)
		}
		if err != nil {
			return err
		}
	}
	if err := r.parseAll(ctx, files); err != nil {
		return err
	}
	for _, file := range files {
		r.takeElements(fileShape, file)
	}
	return nil
}

func (r *sourceReader) list(ctx context.Context, folder string) ([]string, error) {
	located, err := r.folder.Join(folder)
	if err != nil {
		return nil, err
	}
	return located.List(ctx)
}

func (r *sourceReader) findFiles(ctx context.Context, files []sourceFile, folder string, list *field) ([]sourceFile, error) {
	names, err := r.list(ctx, folder)
	for _, name := range names {
		switch inside := path.Join(folder, name); {
		case name[0] == '.': // editors and archivers leave such files
		case strings.HasSuffix(name, "/"):
			if files, err = r.findFiles(ctx, files, inside, list); err != nil {
				return nil, err
			}
		case isYAML(name) || strings.EqualFold(path.Ext(name), ".json"):
			files = append(files, sourceFile{path: inside, list: list})
		default:
			// Following such links could go round in circles.
			if _, err := r.list(ctx, inside); err == nil || change.HasCode(err, source.OutsideRoot) {
				r.add(change.SeverityError, misplacedFile, r.start(inside), "a linked subfolder is not read; move its files into "+folderOf(list)+"/")
			}
		}
	}
	return files, err
}

// parseAll leaves the faults of a file's content with that file, and returns any other error.
func (r *sourceReader) parseAll(ctx context.Context, files []sourceFile) error {
	return work.Each(len(files), parallelReads, func(i int) error {
		file := &files[i]
		located, err := r.folder.Join(file.path)
		if err != nil {
			return err
		}
		doc, err := located.Parse(ctx)
		if err == nil {
			file.root = doc.Root()
			return ctx.Err()
		}
		if slices.Contains([]change.Code{document.SyntaxError, document.DuplicateKey, document.Empty, change.NotFound}, change.AsError(err).Code) {
			file.err, err = err, nil
		}
		return err
	})
}

// start returns the place of a file as a whole.
func (r *sourceReader) start(file string) *change.Location {
	return &change.Location{File: r.folder.Files.Name(path.Join(r.folder.Path, file)), Line: 1, Column: 1}
}

func (r *sourceReader) takeElements(fileShape *shape, file sourceFile) {
	home := folderOf(file.list)
	switch {
	case path.Dir(file.path) != home || !isYAML(file.path):
		r.warnf(misplacedFile, r.start(file.path), "this file is no part of the model: only %s/*.yaml is read", home)
		return
	case change.HasCode(file.err, document.Empty):
		r.warnf(misplacedFile, r.start(file.path), "the file is empty, so it adds nothing to the model")
		return
	case file.err != nil:
		r.addError(unparsable, file.err, r.start(file.path))
		r.lacksElements = true
		return
	}
	if path.Ext(file.path) != ".yaml" {
		r.warnf(misplacedFile, r.start(file.path), "this file is compiled, but octo-ckc would skip it: it reads only %s/*.yaml", home)
	}
	r.lacksElements = !r.checkObject(fileShape, file.root, false) || r.lacksElements
	for key, list := range file.root.Members() {
		i := fileShape.position(key)
		if i < 0 || r.rejected[list] {
			r.lacksElements = true
			continue
		}
		if f := &fileShape.fields[i]; f != file.list && list.Len() > 0 {
			r.warnf(misplacedKey, list.Location(), "these %s are ignored in %s/; move them to %s/", key, home, folderOf(f))
			continue
		}
		for item := range list.Items() {
			r.lacksElements = r.lacksElements || r.rejected[item]
			r.content.definitions[key] = append(r.content.definitions[key], item)
		}
	}
}

func (r *sourceReader) readMigrations(ctx context.Context, folder string) error {
	names, err := r.list(ctx, folder)
	i := slices.IndexFunc(names, func(name string) bool {
		return strings.EqualFold(name, metaName) || strings.EqualFold(name, "migration-meta.yml")
	})
	if i < 0 {
		if script := slices.IndexFunc(names, isYAML); script >= 0 {
			r.warnf(misplacedFile, r.start(path.Join(folder, names[script])), "no migration script is read, because %s/ has no %s", folder, metaName)
		}
		return err
	}
	meta := []sourceFile{{path: path.Join(folder, names[i])}}
	if err := r.parseAll(ctx, meta); err != nil {
		return err
	}
	if !meta[0].root.Exists() {
		r.addError(unparsable, meta[0].err, r.start(meta[0].path))
		return nil
	}
	if expected := path.Join(migrationsFolder, metaName); meta[0].path != expected {
		r.warnf(misplacedFile, r.start(meta[0].path), "this file is compiled, but octo-ckc would skip it: it reads only %s", expected)
	}
	r.content.meta = meta[0].root
	r.checkObject(migrationMeta.shape, r.content.meta, false)
	return r.readScripts(ctx, folder)
}

func (r *sourceReader) readScripts(ctx context.Context, folder string) error {
	var scripts []sourceFile
	var places []document.Node
	for entry := range r.content.meta.Get("migrations").Items() {
		place := entry.Get("scriptPath")
		script := path.Join(folder, strings.ReplaceAll(place.Text(), `\`, "/"))
		switch {
		case place.Text() == "":
		case path.IsAbs(place.Text()) || strings.HasPrefix(script+"/", "../"):
			r.failf(missingScript, place, "the migration script %s lies outside the model's folder", document.Excerpt(place.Text()))
		default:
			scripts, places = append(scripts, sourceFile{path: script}), append(places, place)
		}
	}
	if err := r.parseAll(ctx, scripts); err != nil {
		return err
	}
	for i, script := range scripts {
		switch {
		case change.HasCode(script.err, change.NotFound):
			r.failf(missingScript, places[i], "the migration script %s does not exist", script.path)
		case script.err != nil:
			r.addError(unparsable, script.err, places[i].Location())
		default:
			r.checkObject(migrationScripts.shape, script.root, true)
			r.content.scripts = append(r.content.scripts, script.root)
		}
	}
	return nil
}
