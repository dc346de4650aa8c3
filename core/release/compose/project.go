package compose

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/source"
)

// The files that Compose looks for in a folder, in the order of its preference.
var (
	defaultNames  = []string{"compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"}
	overrideNames = []string{"compose.override.yml", "compose.override.yaml", "docker-compose.override.yml", "docker-compose.override.yaml"}
)

// Project is what one `docker compose` command reads.
type Project struct {
	// Files are merged in order, as with -f. The first may be a folder, for the files that Compose finds there.
	Files []source.Source
	// EnvFiles replace the .env beside the first file, as with --env-file.
	EnvFiles []source.Source
	// Environment is the shell's, and wins over the files.
	Environment map[string]string
}

// StartsProject reports whether a path is a folder or has one of Compose's default names.
func StartsProject(s source.Source) bool {
	return s.Folder || slices.Contains(defaultNames, path.Base(s.Path))
}

// UnusedOverride returns the override file that Compose would add if the
// project's one file were not named, or "".
func (p Project) UnusedOverride(ctx context.Context) string {
	if len(p.Files) > 1 || p.Files[0].Folder || !StartsProject(p.Files[0]) {
		return ""
	}
	if found, _ := firstBeside(ctx, p.Files[0], overrideNames...); found != nil { // one that cannot be listed is not worth a hint
		return found[0].Name()
	}
	return ""
}

// Services returns the services after interpolation, extends, include and merging.
func (p Project) Services(ctx context.Context) ([]Service, error) {
	shell := func(name string) (Value, bool) {
		text, set := p.Environment[name]
		return Value{Text: text}, set
	}
	lookup, err := environmentOf(ctx, shell, p.Files[0], p.EnvFiles)
	if err != nil {
		return nil, err
	}
	files := p.Files
	if files[0].Folder {
		if files, err = discover(ctx, files[0], lookup); err != nil {
			return nil, err
		}
		files = append(files, p.Files[1:]...)
	}
	l := &loader{read: map[string]File{}}
	merged := &services{byName: map[string]*Service{}}
	if err := l.mergeAll(ctx, merged, files, lookup); err != nil {
		return nil, err
	}
	return merged.list(), nil
}

// FilesIn returns the files that Compose finds in a folder, whatever the shell has set.
func FilesIn(ctx context.Context, folder source.Source) ([]source.Source, error) {
	lookup, err := environmentOf(ctx, func(string) (Value, bool) { return Value{}, false }, folder, nil)
	if err != nil {
		return nil, err
	}
	return discover(ctx, folder, lookup)
}

// environmentOf reads the named .env files, or else the one of the folder that home is or is in.
func environmentOf(ctx context.Context, outer Lookup, home source.Source, named []source.Source) (_ Lookup, err error) {
	if len(named) == 0 {
		if named, err = firstBeside(ctx, home, ".env"); err != nil {
			return nil, err
		}
	}
	return withDotenv(ctx, outer, named)
}

// discover finds the files of a plain `docker compose up` in a folder.
func discover(ctx context.Context, folder source.Source, lookup Lookup) (files []source.Source, err error) {
	if listed, _ := lookup("COMPOSE_FILE"); listed.Text != "" && !listed.Secret {
		separator, _ := lookup("COMPOSE_PATH_SEPARATOR")
		for name := range strings.SplitSeq(listed.Text, cmp.Or(separator.Text, string(os.PathListSeparator))) {
			file, err := folder.Join(name)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
		return files, nil
	}
	if files, err = firstBeside(ctx, folder, defaultNames...); err != nil || files == nil {
		return nil, cmp.Or(err, change.Errorf(change.NotFound, nil, "%s holds no %s; name the Compose files", folder.Name(), defaultNames[0]))
	}
	overrides, err := firstBeside(ctx, folder, overrideNames...)
	return append(files, overrides...), err
}

// firstBeside returns the first of the names that exists in a folder or beside a file, or nothing.
func firstBeside(ctx context.Context, home source.Source, names ...string) ([]source.Source, error) {
	if home.IsText() {
		return nil, nil
	}
	folder, err := home.Join(".")
	if err != nil {
		return nil, err
	}
	present, err := folder.List(ctx)
	for _, name := range names {
		if slices.Contains(present, name) {
			file, err := home.Join(name)
			return []source.Source{file}, err
		}
	}
	return nil, err
}
