package immutable

import (
	"context"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/release"
	"umwelt/core/source"
	"umwelt/core/version"
)

// DefaultRecord is the name of the record, beside umwelt.yaml.
const DefaultRecord = "umwelt-releases.json"

// record holds what each released version was.
type record map[version.Version]*entry

type entry struct {
	Commit string `json:"commit"`
	// Images holds digests by the images' full names.
	Images map[string]string `json:"images,omitempty"`

	place document.Node
}

// readRecord returns nil if there is no such file.
func readRecord(ctx context.Context, file source.Source) (record, error) {
	doc, err := file.Parse(ctx)
	if change.HasCode(err, change.NotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	releases := doc.Root().Get("releases")
	if releases.Kind() != document.Object || doc.Root().Len() != 1 {
		return nil, doc.Root().Errorf(change.InvalidDocument, `this is no record of releases, which holds only {"releases": {…}}`)
	}
	r := make(record, releases.Len())
	for name, n := range releases.Members() {
		v, err := release.ParseExact(name)
		if err != nil || r[v] != nil {
			return nil, n.Errorf(change.InvalidDocument, "%q is not an exact version, or is recorded twice", document.Excerpt(name))
		}
		if r[v], err = readEntry(n); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func readEntry(n document.Node) (*entry, error) {
	e := &entry{Commit: n.Get("commit").Text(), place: n}
	if id, err := hex.DecodeString(e.Commit); err != nil || len(id) != 20 && len(id) != 32 {
		return nil, n.Errorf(change.InvalidDocument, "a release needs the full id of its commit")
	}
	for key, member := range n.Members() {
		if key != "commit" && (key != "images" || member.Kind() != document.Object) {
			return nil, member.Errorf(change.InvalidDocument, "a release holds only its commit and an object of images")
		}
	}
	for name, digest := range n.Get("images").Members() {
		image, valid := release.ParseImage(name + "@" + digest.Text())
		if !valid || image.Tag != "" {
			return nil, digest.Errorf(change.InvalidDocument, "this must be an image's name and its digest, such as sha256:…")
		}
		e.add(image, image.Digest)
	}
	return e, nil
}

// add never replaces a digest, and reports whether it was new.
func (e *entry) add(image release.Image, digest string) bool {
	if e.Images == nil {
		e.Images = map[string]string{}
	}
	isNew := e.Images[image.FullName()] == ""
	if isNew {
		e.Images[image.FullName()] = digest
	}
	return isNew
}

// digest returns "" for what is not recorded.
func (r record) digest(v version.Version, image release.Image) string {
	if r[v] == nil {
		return ""
	}
	return r[v].Images[image.FullName()]
}

func (r record) versions() []version.Version {
	all := slices.AppendSeq(make([]version.Version, 0, len(r)), maps.Keys(r))
	slices.SortFunc(all, version.Version.Compare)
	return all
}

// imageNames lists every recorded image.
func (r record) imageNames() []string {
	names := map[string]string{}
	for _, e := range r {
		maps.Copy(names, e.Images)
	}
	return slices.Sorted(maps.Keys(names))
}

// encode writes the releases in their order, so that a new one adds lines and changes none.
func (r record) encode() ([]byte, error) {
	var members []string
	for _, v := range r.versions() {
		text, err := json.Marshal(r[v], json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		members = append(members, `"`+release.ExactTag(v)+`":`+string(text))
	}
	whole := jsontext.Value(`{"releases":{` + strings.Join(members, ",") + "}}")
	err := whole.Indent(jsontext.WithIndent("  "))
	return append(whole, '\n'), err
}
