package lockstep

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/release"
)

// element is an XML element that holds text.
type element struct {
	// path is in lower case, because MSBuild ignores case.
	path, text  string
	conditional bool
	at          *change.Location
}

const property = "/project/propertygroup/"

// readXML knows MSBuild projects, .nuspec and pom.xml.
func (f File) readXML(ctx context.Context) (found []Declaration, _ error) {
	elements, err := f.elements(ctx)
	if err != nil {
		return nil, err
	}
	paths := []string{"/project/version", "/package/metadata/version"}
	if f.Place != "" {
		paths = []string{strings.ToLower(f.Place)}
	}
	for _, e := range elements {
		if slices.Contains(paths, e.path) {
			found = append(found, declare(e.text, e.at))
		}
	}
	if found != nil || f.Place != "" {
		return found, nil
	}
	shared, err := f.above(ctx, "Directory.Build.props")
	if err != nil || len(shared) == 0 || f.Name() == shared[0].Name() {
		return msbuildVersions(elements), err
	}
	inherited, err := shared[0].elements(ctx)
	return msbuildVersions(append(inherited, elements...)), err
}

// msbuildVersions evaluates properties in order. Conditions are not evaluated, so
// a version under one must agree too, and a suffix under one is left out.
func msbuildVersions(elements []element) (found []Declaration) {
	values, settings := map[string]string{}, map[string][]element{}
	for _, e := range elements {
		name, isProperty := strings.CutPrefix(e.path, property)
		if !isProperty || e.conditional && name == "versionsuffix" {
			continue
		}
		if e.text = expandProperties(e.text, values); !e.conditional {
			settings[name] = nil
		}
		values[name], settings[name] = e.text, append(settings[name], e)
	}
	versions := settings["version"]
	if versions == nil {
		versions = settings["versionprefix"]
		for i := range versions {
			versions[i].text = strings.TrimSuffix(versions[i].text+"-"+values["versionsuffix"], "-")
		}
	}
	for _, e := range append(versions, settings["packageversion"]...) {
		found = append(found, declare(e.text, e.at))
	}
	return found
}

// expandProperties fills in $(Name). What grows too long to be a version is cut short.
func expandProperties(text string, values map[string]string) string {
	const longest = 256
	var out strings.Builder
	for out.Len() < longest {
		before, rest, _ := strings.Cut(text, "$(")
		name, after, closed := strings.Cut(rest, ")")
		value, known := values[strings.ToLower(name)]
		if !closed || !known {
			return out.String() + text[:min(len(text), longest)]
		}
		out.WriteString(before[:min(len(before), longest)] + value)
		text = after
	}
	return out.String()[:longest]
}

func (f File) elements(ctx context.Context) (all []element, _ error) {
	const deepest = 8 // no version lies deeper
	text, err := release.ReadText(ctx, f.Source)
	if err != nil {
		return nil, err
	}
	text = strings.ToValidUTF8(text, "?") // a version is ASCII in every encoding that a file may declare
	decoder, cursor := xml.NewDecoder(strings.NewReader(text)), release.NewCursor(f.Name(), text)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open, content := []element{{}}, []byte(nil)
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all, ctx.Err()
		} else if err != nil {
			return nil, change.Errorf(document.SyntaxError, cursor.At(start), "%v", err)
		}
		switch top := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			e := element{conditional: top.conditional || slices.ContainsFunc(token.Attr, func(a xml.Attr) bool { return a.Name.Local == "Condition" })}
			if len(open) <= deepest {
				e.path, e.at = top.path+"/"+strings.ToLower(document.Excerpt(token.Name.Local)), cursor.At(start)
			}
			open, content = append(open, e), content[:0]
		case xml.CharData:
			content = append(content, token...)
		case xml.EndElement:
			top.text = strings.TrimSpace(string(content))
			all, open, content = append(all, top), open[:len(open)-1], content[:0]
		}
	}
}
