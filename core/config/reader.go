package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
)

// reader checks values as it reads them, and keeps the first fault.
type reader struct {
	folder string
	err    error
}

func (r *reader) fail(at document.Node, format string, args ...any) {
	if r.err == nil {
		r.err = at.Errorf(change.InvalidDocument, format, args...)
	}
}

func (r *reader) object(n document.Node, keys ...string) {
	if n.Kind() != document.Object {
		r.fail(n, "this must be an object with keys such as %s, not %s", keys[0], n.Kind())
	}
	for key, member := range n.Members() {
		if !slices.Contains(keys, key) {
			r.fail(member, "unknown key %q%s", document.Excerpt(key), change.Suggest(key, keys))
		}
	}
}

func (r *reader) list(n document.Node) []document.Node {
	if n.Kind() > document.Null && n.Kind() != document.Array {
		r.fail(n, "%s must be a list, not %s", n.Key(), n.Kind())
	}
	return slices.Collect(n.Items())
}

func (r *reader) text(n document.Node) string {
	if n.Kind() >= document.Array {
		r.fail(n, "%s must be text, not %s", cmp.Or(n.Key(), "this"), n.Kind())
	}
	return strings.TrimSpace(n.Text())
}

func (r *reader) required(owner, n document.Node, what string) string {
	text := r.text(n)
	if text == "" {
		r.fail(owner, "this entry needs %s", what)
	}
	return text
}

func (r *reader) choice(n document.Node, choices []string) string {
	text := r.text(n)
	if text != "" && !slices.Contains(choices, text) {
		r.fail(n, "%s is %q, but must be one of %s", n.Key(), document.Excerpt(text), strings.Join(choices, ", "))
	}
	return text
}

// path returns "" for an absent value.
func (r *reader) path(n document.Node) string {
	if !n.Exists() {
		return ""
	}
	return r.below(n, r.text(n))
}

// below returns a path that n holds, which must not leave the file's folder.
func (r *reader) below(n document.Node, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if !filepath.IsLocal(path) {
		r.fail(n, "%q must be a relative path below the folder of this file", document.Excerpt(path))
	}
	return filepath.Join(r.folder, path)
}
