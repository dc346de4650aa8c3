// Package variables treats a deployment's configuration variables as a contract.
//
// They are read from files like .env.example and from the ${…} of Compose files.
// A default is shown only if neither its name nor its form could be a secret's.
package variables

import (
	"context"
	"path"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/release/compose"
	"umwelt/core/source"
)

// need says how much a deployment must do about a variable.
type need uint8

const (
	optional  need = iota
	expected       // no default
	mustExist      // ${NAME?}
	mustFill       // ${NAME:?}
)

// use is what the files of one kind say about a variable.
type use struct {
	need     need
	defaults map[fallback]bool
	// commented is set if an example only shows the variable in a comment.
	commented bool
	// insisted is set if an example says in so many words that it is required.
	insisted bool
	// interpolated is set if Compose does more than hand the variable on.
	interpolated bool
	place        func() *change.Location
}

// fallback is a default as it is written.
type fallback struct {
	text string
	// onlyIfUnset marks ${NAME-default}, which an empty value overrides.
	onlyIfUnset bool
}

// Set is the variables of one version of a deployment.
type Set struct{ composed, listed map[string]*use }

// Load reads the files. One named .yaml, .yml or .json, or with services in it, is a Compose file.
func Load(ctx context.Context, files []source.Source) (Set, error) {
	s := Set{map[string]*use{}, map[string]*use{}}
	for _, file := range files {
		if file.Folder {
			return s, change.Errorf(change.InvalidRequest, nil, "%s is a folder; name a file such as .env.example or compose.yaml", file.Name())
		}
		if err := s.read(ctx, file); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s Set) read(ctx context.Context, file source.Source) error {
	data, err := file.Files.Read(ctx, file.Path)
	if err != nil {
		return err
	}
	file = source.Text(file.Name(), string(data), file.Limits) // a pipe can be read only once
	parsed, err := compose.ReadFile(ctx, file)
	named := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(file.Path)))
	switch {
	case !named && (err != nil || !parsed.Root.Get("services").Exists()):
		return s.readExample(ctx, file)
	case err != nil:
		return err
	}
	return s.readCompose(parsed.Root)
}

func (s Set) readCompose(root document.Node) error {
	for n := range root.Descendants() {
		if n.Kind() == document.String && strings.Contains(n.Text(), "$") {
			template, err := compose.ParseTemplate(n.Text())
			if err != nil {
				return n.Errorf(change.InvalidDocument, "%v", err)
			}
			s.noteTemplate(template, n, expected)
		}
	}
	for _, service := range root.Get("services").Members() {
		s.notePassed(service.Get("environment"))
		s.notePassed(service.Get("build").Get("args"))
	}
	for _, section := range []string{"secrets", "configs"} {
		for _, entry := range root.Get(section).Members() {
			if name := entry.Get("environment"); name.Text() != "" && !strings.Contains(name.Text(), "$") {
				s.note(name.Text(), name, expected)
			}
		}
	}
	return nil
}

// notePassed finds the variables that a service takes from the shell by their names alone.
func (s Set) notePassed(environment document.Node) {
	for name, value := range environment.Members() {
		if value.Kind() == document.Null {
			s.note(name, value, optional)
		}
	}
	for item := range environment.Items() {
		if name := item.Text(); name != "" && !strings.ContainsAny(name, "=$: ") {
			s.note(name, item, optional)
		}
	}
}

// noteTemplate is given the need of a plain ${NAME}, which is optional where it is only a fallback.
func (s Set) noteTemplate(template compose.Template, at document.Node, plain need) {
	for _, part := range template {
		if part.Name == "" {
			continue
		}
		switch part.Operator {
		case "":
			s.note(part.Name, at, plain).defaults[fallback{}] = true
		case "-", ":-":
			s.note(part.Name, at, optional).defaults[fallback{part.Text, part.Operator == "-" && part.Text != ""}] = true
		case "?":
			s.note(part.Name, at, mustExist)
		case ":?":
			s.note(part.Name, at, mustFill)
		default:
			s.note(part.Name, at, optional)
		}
		s.composed[part.Name].interpolated = true
		s.noteTemplate(part.Argument, at, optional)
	}
}

// note keeps the place of the most demanding use.
func (s Set) note(name string, at document.Node, n need) *use {
	u := s.composed[name]
	if u == nil {
		u = &use{defaults: map[fallback]bool{}}
		s.composed[name] = u
	}
	if u.place == nil || n > u.need {
		u.need, u.place = n, at.Location
	}
	return u
}
