// Package config reads umwelt.yaml, where a repository keeps its catalogs, its
// contracts, and what their authors have waived or declared.
//
// The file is read strictly: an unknown key is an error, because a mistyped one
// would switch a check off.
package config

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/source"
	"umwelt/core/version"
)

// File is one umwelt.yaml. Its paths are ready to open. The zero File stands for none.
type File struct {
	// Root is the parsed file, for the sections that other packages read.
	Root      document.Node
	Catalogs  []string
	TagPrefix string
	Contracts []Contract
	Release   Release

	positions map[string]int
}

// Contract holds the settings of one contract.
type Contract struct {
	Path string
	// FormerPath is where earlier releases had the contract.
	FormerPath string
	TagPrefix  string
	Format     format.Name
	Direction  format.Direction
	Waivers    []Statement
	Changes    []Statement
}

// Statement is a waiver or a declared change. It holds for one release: the one after Since.
type Statement struct {
	Since version.Version
	// Key is the change that a waiver is for.
	Key    string
	Level  version.Level
	Reason string
	Place  document.Node
}

var fileNames = []string{"umwelt.yaml", "umwelt.yml"}

// Find returns the nearest umwelt.yaml at or above a folder, or "". It looks no
// higher than the top of the repository or, outside one, the working directory.
func Find(folder string) string {
	absolute, _ := filepath.Abs(folder) // on failure only the folder itself is tried
	top, inRepository := source.Repository(absolute)
	if !inRepository {
		top, _ = os.Getwd()
	}
	for {
		for _, name := range fileNames {
			if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
				return filepath.Join(folder, name)
			}
		}
		if below, err := filepath.Rel(top, absolute); err != nil || below == "." || !filepath.IsLocal(below) {
			return ""
		}
		folder, absolute = filepath.Join(folder, ".."), filepath.Dir(absolute)
	}
}

// Load reads the file at a path or, for a folder, the one that [Find] finds.
func Load(ctx context.Context, path string, limits document.Limits) (File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = Find(path)
	}
	if path == "" {
		return File{}, nil
	}
	file, err := source.Disk(path, limits)
	if err != nil {
		return File{}, err
	}
	doc, err := file.Parse(ctx)
	if change.HasCode(err, document.Empty) {
		return File{}, nil
	} else if err != nil {
		return File{}, err
	}
	r := reader{folder: filepath.Dir(path)}
	f := r.file(doc.Root())
	return f, r.err
}

// For returns the entry for a path or, with no Path, the file's defaults.
func (f File) For(path string) Contract {
	if len(f.Contracts) == 0 {
		return Contract{TagPrefix: f.TagPrefix}
	}
	if i, listed := f.positions[identity(path)]; listed {
		return f.Contracts[i]
	}
	return Contract{TagPrefix: f.TagPrefix}
}

// identity is the same for every way to spell a path.
func identity(path string) string {
	path, _ = filepath.Abs(path)             // on failure nothing matches
	target, _ := filepath.EvalSymlinks(path) // nothing for a missing file
	return cmp.Or(target, path)
}

func (r *reader) file(root document.Node) File {
	r.object(root, "catalogs", "tagPrefix", "contracts", "release", "$schema")
	f := File{Root: root, TagPrefix: r.text(root.Get("tagPrefix")), Release: r.release(root.Get("release"))}
	for _, entry := range r.list(root.Get("catalogs")) {
		location := r.required(entry, entry, "a folder or a URL")
		if !catalog.IsURL(location) && !filepath.IsAbs(location) {
			location = filepath.Join(r.folder, location)
		}
		f.Catalogs = append(f.Catalogs, location)
	}
	f.positions = map[string]int{}
	for _, entry := range r.list(root.Get("contracts")) {
		contract := r.contract(entry, f.TagPrefix)
		id := identity(contract.Path)
		if _, listed := f.positions[id]; listed {
			r.fail(entry, "%s is listed twice", contract.Path)
		}
		f.positions[id] = len(f.Contracts)
		f.Contracts = append(f.Contracts, contract)
	}
	return f
}

func (r *reader) contract(entry document.Node, tagPrefix string) Contract {
	c := Contract{TagPrefix: tagPrefix}
	if entry.Kind() == document.String {
		c.Path = r.path(entry)
		return c
	}
	r.object(entry, "path", "formerPath", "tagPrefix", "format", "direction", "waivers", "changes")
	r.required(entry, entry.Get("path"), "a path")
	c.Path, c.FormerPath = r.path(entry.Get("path")), r.path(entry.Get("formerPath"))
	if own := entry.Get("tagPrefix"); own.Exists() {
		c.TagPrefix = r.text(own)
	}
	c.Format = format.Name(r.choice(entry.Get("format"), c.Format.Choices()))
	c.Direction = format.Direction(r.choice(entry.Get("direction"), c.Direction.Choices()))
	c.Waivers, c.Changes = r.statements(entry)
	return c
}

func (r *reader) statements(entry document.Node) (waivers, changes []Statement) {
	levels := version.None.Choices()
	for _, waiver := range r.list(entry.Get("waivers")) {
		r.object(waiver, "since", "change", "level", "reason")
		s := r.statement(waiver, levels[version.Patch:version.Major])
		s.Key = r.required(waiver, waiver.Get("change"), "the key of a change")
		waivers = append(waivers, s)
	}
	for _, declared := range r.list(entry.Get("changes")) {
		r.object(declared, "since", "level", "reason")
		r.required(declared, declared.Get("level"), "a level")
		changes = append(changes, r.statement(declared, levels[version.Patch:]))
	}
	return waivers, changes
}

func (r *reader) statement(entry document.Node, levels []string) Statement {
	s := Statement{Place: entry, Reason: r.required(entry, entry.Get("reason"), "a reason")}
	_ = s.Level.UnmarshalText([]byte(cmp.Or(r.choice(entry.Get("level"), levels), "patch"))) // choice has checked it
	since := r.required(entry, entry.Get("since"), "since, the release that the change follows")
	if err := s.Since.UnmarshalText([]byte(since)); err != nil {
		r.fail(entry.Get("since"), "%v", err)
	}
	return s
}
