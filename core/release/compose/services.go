package compose

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
)

// Service is what a project says about the image of one service.
type Service struct {
	Name  string
	Place document.Node
	// Image is the value that counts after merging. A service that is only built has none.
	Image document.Node
	// Reference is Image with its variables filled in, unless Err says why that failed.
	Reference Value
	Err       error
}

// services keeps the order in which services are first met.
type services struct {
	order  []*Service
	byName map[string]*Service
}

func (s *services) list() (all []Service) {
	for _, service := range s.order {
		if s.byName[service.Name] == service {
			all = append(all, *service)
		}
	}
	return all
}

// put lays a service over the one of its name.
func (s *services) put(service Service, replace bool) {
	switch earlier := s.byName[service.Name]; {
	case earlier == nil:
		s.order, s.byName[service.Name] = append(s.order, &service), &service
	case replace || service.Image.Exists():
		*earlier = service
	}
}

// The bounds on extends and include, which also end a cycle.
const (
	longestChain = 100
	mostIncludes = 1000
)

type loader struct {
	read            map[string]File
	includes, depth int
}

func (l *loader) file(ctx context.Context, from source.Source) (f File, err error) {
	f, known := l.read[from.Name()]
	if !known {
		f, err = ReadFile(ctx, from)
		l.read[from.Name()] = f
	}
	return f, cmp.Or(err, ctx.Err())
}

func (l *loader) mergeAll(ctx context.Context, merged *services, files []source.Source, lookup Lookup) error {
	for _, from := range files {
		f, err := l.file(ctx, from)
		if err != nil {
			return err
		}
		if f.discards(f.Root.Get("services")) {
			clear(merged.byName)
		}
		for entry := range f.Root.Get("include").Items() {
			if err := l.include(ctx, merged, f, entry, lookup); err != nil {
				return err
			}
		}
		if err := l.merge(ctx, merged, f, lookup); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) merge(ctx context.Context, merged *services, f File, lookup Lookup) (err error) {
	for name, n := range f.Root.Get("services").Members() {
		if f.tag(n) == reset || f.tag(n.Parent()) == reset {
			delete(merged.byName, name)
			continue
		}
		if n.Kind() > document.Null && n.Kind() != document.Object {
			return n.Errorf(change.InvalidDocument, "a service must be an object, not %s", n.Kind())
		}
		service := Service{Name: name, Place: n}
		if service.Image, err = l.imageOf(ctx, f, n, lookup); err != nil {
			return err
		}
		service.Reference, service.Err = expand(service.Image.Text(), service.Image.Location(), lookup)
		merged.put(service, f.discards(n) || f.discards(n.Get("image")))
	}
	return nil
}

// imageOf follows extends to the first service that names an image.
func (l *loader) imageOf(ctx context.Context, f File, service document.Node, lookup Lookup) (none document.Node, _ error) {
	for range longestChain {
		image, extends := service.Get("image"), service.Get("extends")
		switch {
		case f.tag(image) == reset:
			return none, nil
		case image.Exists() || !extends.Exists():
			return image, nil
		}
		if other := extends.Get("file"); other.Exists() {
			files, err := locate(f, other, lookup)
			if err != nil || len(files) != 1 {
				return none, cmp.Or(err, other.Errorf(change.InvalidDocument, "extends needs one file"))
			}
			if f, err = l.file(ctx, files[0]); err != nil {
				return none, err
			}
		}
		name, err := expand(cmp.Or(extends.Get("service"), extends).Text(), extends.Location(), lookup)
		if service = f.Root.Get("services").Get(name.Text); err != nil || !service.Exists() {
			return none, cmp.Or(err, extends.Errorf(change.InvalidDocument, "the service that this extends is not in %s", f.Name()))
		}
	}
	return none, service.Errorf(change.InvalidDocument, "extends goes round in a circle, or through more than %d services", longestChain)
}

// include adds another project, whose own .env fills in what this one leaves unset.
func (l *loader) include(ctx context.Context, merged *services, f File, entry document.Node, lookup Lookup) error {
	l.includes, l.depth = l.includes+1, l.depth+1
	defer func() { l.depth-- }()
	if l.includes > mostIncludes || l.depth > longestChain {
		return entry.Errorf(change.LimitExceeded, "include goes round in a circle, or names more than %d projects", mostIncludes)
	}
	files, err := locate(f, cmp.Or(entry.Get("path"), entry), lookup)
	envFiles, envErr := locate(f, entry.Get("env_file"), lookup)
	folders, folderErr := locate(f, entry.Get("project_directory"), lookup)
	if err := cmp.Or(err, envErr, folderErr); err != nil || len(files) == 0 {
		return cmp.Or(err, entry.Errorf(change.InvalidDocument, "include needs a path"))
	}
	home := files[0]
	if len(folders) > 0 {
		home = folders[0]
		home.Folder = true
	}
	if lookup, err = environmentOf(ctx, lookup, home, envFiles); err != nil {
		return err
	}
	included := &services{byName: map[string]*Service{}}
	err = l.mergeAll(ctx, included, files, lookup)
	for _, service := range included.list() {
		merged.put(service, false)
	}
	return err
}

// locate returns the files that a path, or a list of paths, names.
func locate(f File, paths document.Node, lookup Lookup) (files []source.Source, _ error) {
	items := slices.Collect(paths.Items())
	if paths.Kind() == document.String {
		items = append(items, paths)
	}
	for _, item := range items {
		name, err := expand(item.Text(), item.Location(), lookup)
		if err != nil {
			return nil, err
		}
		if name.Secret || strings.Contains(name.Text, ":") {
			return nil, item.Errorf(change.InvalidDocument, "this is not a plain path, and only files of the repository are read")
		}
		file, err := f.Join(name.Text)
		if err != nil {
			return nil, item.Errorf(source.OutsideRoot, "%v", err)
		}
		files = append(files, file)
	}
	return files, nil
}
