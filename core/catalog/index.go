package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/document"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Index lists all files of the publication's name, which completes the work of a
// publisher that was killed. It leaves an index alone that lacks nothing.
func (w *Writer) Index(ctx context.Context, p Publication) error {
	shelf := w.tree.shelf(w.top, p.Name)
	defer shelf.held.Close()
	files, err := shelf.files(ctx)
	folder, releases := shelf.folder, shelf.addUnlisted(nil, files)
	if err != nil || releases == nil {
		return err
	}
	now := time.Now().UTC().Format("2006-01-02T15:04:05.0000000Z")
	var lines []object
	for releases = inOrder(releases); len(releases) > 0; {
		major := releases[0].Version.Major()
		var entries []object
		var latest version.Version
		for ; len(releases) > 0 && releases[0].Version.Major() == major; releases = releases[1:] {
			file := releases[0].File.Path
			latest = releases[0].Version
			entries = append(entries, object{{"version", latest}, {"fileName", path.Base(file)}, {"filePath", file}, {"publishedAt", now}})
		}
		header := object{{"modelId", p.Name}, {"majorVersion", major}, {"latestVersion", latest}}
		if latest == p.Version {
			header = append(header, member{"description", nullIfEmpty(p.Description)})
		}
		file := path.Join(folder, strconv.FormatUint(major, 10), indexFile)
		if err := w.extend(ctx, file, header, "versions", entries, now); err != nil {
			return err
		}
		lines = append(lines, object{{"majorVersion", major}, {"catalogPath", file}})
	}
	file := path.Join(folder, indexFile)
	if err := w.extend(ctx, file, object{{"modelId", p.Name}}, "majorVersions", lines, now); err != nil {
		return err
	}
	return w.extend(ctx, path.Join(w.top, indexFile), nil, "models", []object{{{"modelName", p.Name}, {"catalogPath", file}}}, now)
}

// Indexed reports whether [Writer.Index] would find nothing to do. It needs no lock.
func Indexed(ctx context.Context, folder, top string, p Publication, limits document.Limits) bool {
	refuse := func(source.Source, []byte) error { return fs.ErrNotExist }
	return (&Writer{tree: &tree{root: source.Folder(folder, limits)}, top: top, writeIndex: refuse}).Index(ctx, p) == nil
}

func nullIfEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// extend adds the entries that an index lacks, and keeps all that it has. An
// entry's first member identifies it.
func (w *Writer) extend(ctx context.Context, file string, header object, list string, wanted []object, now string) error {
	old, err := readIndex(ctx, w.tree.root, file, list, false)
	if err != nil {
		return err
	}
	key := wanted[0][0].name
	entries := map[string]any{}
	for entry := range old.Get(list).Items() {
		entries[entry.Get(key).Text()] = jsontext.Value(entry.AppendJSON(nil))
	}
	held := len(entries)
	for _, entry := range wanted {
		if id := fmt.Sprint(entry[0].value); entries[id] == nil {
			entries[id] = entry
		}
	}
	if len(entries) == held {
		return nil
	}
	index := object{{"version", "1.0"}}
	for name, value := range old.Members() {
		index.set(member{name, jsontext.Value(value.AppendJSON(nil))})
	}
	for _, m := range append(header, member{list, sortedEntries(entries, key)}, member{"updatedAt", now}) {
		index.set(m)
	}
	content, err := json.Marshal(index, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	located, err := w.tree.root.Join(file)
	if err != nil {
		return err
	}
	return w.writeIndex(located, content)
}

// sortedEntries orders majors as numbers, and everything else as text.
func sortedEntries(entries map[string]any, key string) (sorted []any) {
	ids := slices.Sorted(maps.Keys(entries))
	if key == "majorVersion" {
		slices.SortStableFunc(ids, func(a, b string) int { return len(a) - len(b) })
	}
	for _, id := range ids {
		sorted = append(sorted, entries[id])
	}
	return sorted
}

// object is a JSON object that keeps its members' order.
type object []member

type member struct {
	name  string
	value any
}

func (o *object) set(m member) {
	if i := slices.IndexFunc(*o, func(held member) bool { return held.name == m.name }); i >= 0 {
		(*o)[i] = m
	} else {
		*o = append(*o, m)
	}
}

func (o object) MarshalJSONTo(out *jsontext.Encoder) error {
	err := out.WriteToken(jsontext.BeginObject)
	for _, m := range o {
		err = cmp.Or(err, out.WriteToken(jsontext.String(m.name)), json.MarshalEncode(out, m.value))
	}
	return cmp.Or(err, out.WriteToken(jsontext.EndObject))
}
