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
	properties := mavenProperties(elements)
	for _, e := range elements {
		if slices.Contains(paths, e.path) {
			found = append(found, e.declare(expandProperties(e.text, "${", "}", properties)))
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

// declare drops a fourth number that is 0, as NuGet does.
func (e element) declare(text string) Declaration {
	numbers := text[:strings.IndexAny(text+"-", "-+")]
	if strings.Count(numbers, ".") == 3 {
		text = strings.TrimSuffix(numbers, ".0") + text[len(numbers):]
	}
	return declare(text, e.at)
}

func mavenProperties(elements []element) map[string]string {
	values := map[string]string{}
	for _, e := range elements {
		if name, isProperty := strings.CutPrefix(e.path, "/project/properties/"); isProperty {
			values[name] = expandProperties(e.text, "${", "}", values)
		}
	}
	return values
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
		if e.text = expandProperties(e.text, "$(", ")", values); !e.conditional {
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
		found = append(found, e.declare(e.text))
	}
	return found
}

// expandProperties fills in $(Name) or ${name}. What grows too long to be a version is cut short.
func expandProperties(text, opening, closing string, values map[string]string) string {
	const longest = 256
	var out strings.Builder
	for out.Len() < longest {
		before, rest, _ := strings.Cut(text, opening)
		name, after, closed := strings.Cut(rest, closing)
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
			switch name := strings.ToLower(document.Excerpt(token.Name.Local)); {
			case top.path == "/project" && slices.Contains([]string{"choose", "when", "otherwise"}, name):
				e.path, e.at, e.conditional = top.path, top.at, true // it only puts a condition on what it holds
			case len(open) == 1 || top.path != "" && strings.Count(top.path, "/") < deepest:
				e.path, e.at = top.path+"/"+name, cursor.At(start)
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
