package resolve

import (
	"context"

	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/source"
)

// Write puts the fix into the manifest and the seed data, and returns the files
// that it changed. If one of them cannot be edited in place, it writes none.
func (f *Fix) Write(ctx context.Context) (written []string, _ error) {
	var files []source.Source
	var contents [][]byte
	edit := func(file source.Source, root document.Node, key string, before, after []ck.Dependency) error {
		items, changed := listItems(before, after)
		if !changed {
			return nil
		}
		data, err := file.Files.Read(ctx, file.Path)
		if err == nil {
			data, err = document.RewriteList(ctx, data, file.Limits, root, key, items)
		}
		files, contents = append(files, file), append(contents, data)
		return err
	}
	if err := edit(f.before.File, f.before.Place.Parent(), ck.BlueprintModelsKey, f.before.Models, f.after.Models); err != nil {
		return nil, err
	}
	for i, seed := range f.before.Seeds {
		if len(seed.Ranges) == 0 {
			continue
		}
		list := seed.Ranges[0].Place.Parent()
		if err := edit(seed.File, list.Parent(), list.Key(), seed.Ranges, f.after.Seeds[i].Ranges); err != nil {
			return nil, err
		}
	}
	// The manifest goes first: seed data that lags still installs, and another run finishes the job.
	for i, file := range files {
		if err := file.Write(contents[i]); err != nil {
			return written, err
		}
		written = append(written, file.Name())
	}
	return written, nil
}

// listItems leaves an entry whose range is the same as it was typed.
func listItems(before, after []ck.Dependency) (items []document.ListItem, changed bool) {
	for i, d := range after {
		item := document.ListItem{Was: d.Place, Text: d.String()}
		if d.Place.Exists() && before[d.Place.Index()].Range == d.Range {
			item.Text = d.Place.Text()
		}
		changed = changed || item.Text != d.Place.Text() || d.Place.Index() != i
		items = append(items, item)
	}
	return items, changed
}
