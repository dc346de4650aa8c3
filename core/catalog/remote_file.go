package catalog

import (
	"context"
	"net/url"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
)

// File returns a single file on the web, fetched with a catalog's retries and
// limits. No token goes with it: its address comes from a document, not from the user.
func (access Access) File(address *url.URL, limits document.Limits) (source.Source, error) {
	access.Tokens = nil
	top := *address
	top.Path, top.RawPath = "", ""
	files, err := openSite(top.String(), limits, access)
	return source.Source{Files: remoteFiles{files}, Path: strings.TrimPrefix(address.Path, "/"), Limits: limits}, err
}

// remoteFiles keeps a failure from being taken for a catalog's.
type remoteFiles struct{ *site }

func (f remoteFiles) Read(ctx context.Context, path string) ([]byte, error) {
	data, err := f.site.Read(ctx, path)
	if change.HasCode(err, Unreachable) {
		return nil, change.Errorf(change.IOFailure, nil, "%s", strings.Replace(err.Error(), "catalog ", "", 1))
	}
	return data, err
}
