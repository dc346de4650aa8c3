// Package lockstep checks that the files of a release carry one version.
package lockstep

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/release"
	"umwelt/core/report"
	"umwelt/core/source"
	"umwelt/core/version"
)

// The findings about versions.
var (
	Differs = change.FindingCode("VERSION_MISMATCH", "A file carries another version than the release.")
	Missing = change.FindingCode("VERSION_MISSING", "A listed file carries no version.")
)

// Result is the verdict on the files' versions.
type Result struct {
	release.Outcome
	// Version is the one that all must carry: the given one, or else the commit's tag, or else the most common.
	Version version.Version `json:"version,omitzero"`
	// Declarations lists what the files say.
	Declarations []Declaration `json:"declarations"`
}

// Declaration is one place that states a version.
type Declaration struct {
	// Version is absent if the text there is none.
	Version version.Version `json:"version,omitzero"`
	// Location is the place.
	Location *change.Location `json:"location"`

	python bool
}

func declare(text string, at *change.Location) Declaration {
	v, _ := version.Parse(strings.TrimSpace(text)) // other text is never shown: it may be anything
	return Declaration{Version: v, Location: at}
}

// Report words the result.
func (r Result) Report() report.Report {
	return r.Outcome.Report(report.Count(len(r.Declarations), "version") + " compared with " + cmp.Or(r.Version.String(), "one another"))
}

// File is a file that carries the version.
type File struct {
	source.Source
	// Place is a JSON Pointer, or a regular expression whose group is the version.
	// Without one, the kind of file decides.
	Place string
	// Root is the file's tree, if that has been parsed already.
	Root document.Node
}

// Check compares the files with a version or, if that is zero, with one another.
func Check(ctx context.Context, files []File, wanted version.Version) (Result, error) {
	r := Result{Version: wanted}
	var findings []change.Finding
	votes, seen := map[version.Version]int{}, map[change.Location]bool{}
	for _, file := range files {
		declarations, err := file.read(ctx)
		if err != nil {
			return Result{}, err
		}
		if len(declarations) == 0 {
			findings = append(findings, change.Failf(Missing, release.TopOf(file.Name()),
				"%s carries no version; add one, or say where it is, as in %[1]s#/version", file.Name()))
		}
		for _, d := range declarations {
			if d.Version.IsZero() {
				findings = append(findings, change.Failf(Missing, d.Location, "what %s has here is not a version such as 1.2.3", d.Location.File))
			} else if !seen[*d.Location] {
				r.Declarations, seen[*d.Location] = append(r.Declarations, d), true
			}
		}
	}
	respell(r.Declarations, wanted)
	for _, d := range r.Declarations {
		votes[d.Version]++
	}
	standard := "the release is"
	if wanted.IsZero() && len(r.Declarations) > 0 {
		usual := slices.MaxFunc(r.Declarations, func(a, b Declaration) int { return cmp.Compare(votes[a.Version], votes[b.Version]) })
		r.Version, standard = usual.Version, usual.Location.File+" has"
	}
	for _, d := range r.Declarations {
		if d.Version != r.Version {
			findings = append(findings, change.Failf(Differs, d.Location, "%s has the version %s, but %s %s", d.Location.File, d.Version, standard, r.Version))
		}
	}
	r.Outcome = release.Conclude(findings)
	return r, nil
}

func (f File) read(ctx context.Context) ([]Declaration, error) {
	extension := strings.ToLower(path.Ext(f.Path))
	switch {
	case f.Folder:
		return nil, change.Errorf(change.InvalidRequest, nil, "%s is a folder; name the files that carry the version", f.Name())
	case f.Place != "" && f.Place[0] != '/':
		return f.readPattern(ctx)
	case extension == ".toml":
		return f.readTOML(ctx)
	case strings.HasSuffix(extension, "proj") || slices.Contains([]string{".props", ".targets", ".nuspec", ".xml"}, extension):
		return f.readXML(ctx)
	case f.Root.Exists() || f.Place != "" || slices.Contains([]string{".json", ".yaml", ".yml"}, extension):
		return f.readTree(ctx)
	}
	text, err := release.ReadText(ctx, f.Source)
	if d := declare(text, release.TopOf(f.Name())); !d.Version.IsZero() {
		return []Declaration{d}, nil
	}
	return nil, err
}

func (f File) readTree(ctx context.Context) (found []Declaration, _ error) {
	root := f.Root
	if !root.Exists() {
		doc, err := f.Parse(ctx)
		if err != nil {
			return nil, err
		}
		root = doc.Root()
	}
	places := []document.Node{root.Get("version"), root.Get("packages").Get("").Get("version")} // the second is npm's lock file
	if f.Place != "" {
		places = []document.Node{root.At(f.Place)}
	} else if root.Get("openapi").Exists() || root.Get("swagger").Exists() {
		places = []document.Node{root.Get("info").Get("version")}
	}
	for _, n := range places {
		if n.Exists() {
			found = append(found, declare(n.Text(), n.Location()))
		}
	}
	return found, nil
}

// above returns the files of a name in the file's folder and in those above it, nearest first.
func (f File) above(ctx context.Context, name string) (files []File, _ error) {
	for up := ""; ; up += "../" {
		folder, err := f.Join(up + ".")
		if err != nil {
			return files, nil //nolint:nilerr // the root has been passed
		}
		names, err := folder.List(ctx)
		if err != nil {
			return nil, err
		}
		if folder.Folder = true; slices.Contains(names, name) {
			file, _ := folder.Join(name) // the name is a plain one
			files = append(files, File{Source: file})
		}
	}
}
