package catalog

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"umwelt/core/source"
)

// reply is what a server said about one file.
type reply struct {
	missing        bool
	etag, modified string
	body           []byte
}

func newReply(header http.Header, body []byte) *reply {
	r := &reply{etag: header.Get("ETag"), body: body}
	// A file written in this very second can change again under the same date.
	modified, err := http.ParseTime(header.Get("Last-Modified"))
	if now, _ := http.ParseTime(header.Get("Date")); err == nil && modified.Before(now) {
		r.modified = header.Get("Last-Modified")
	}
	return r
}

// makeConditional asks for the file only if it differs from r, which may be nil.
func (r *reply) makeConditional(request *http.Request) {
	switch {
	case r == nil:
	case r.etag != "":
		request.Header.Set("If-None-Match", r.etag)
	case r.modified != "":
		request.Header.Set("If-Modified-Since", r.modified)
	}
}

// A cache entry is this line and then the body. The last field is the body's length.
const entryHeader = "umwelt-cache-1 %t %q %q %d\n"

func (r *reply) encode() []byte {
	return append(fmt.Appendf(nil, entryHeader, r.missing, r.etag, r.modified, len(r.body)), r.body...)
}

func (s *site) entryName(path string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(s.Name(path)+"?"+s.base.RawQuery)))
}

// loadCached returns nil if there is no sound entry.
func (s *site) loadCached(path string) *reply {
	if s.access.Cache == "" || s.access.Refresh {
		return nil
	}
	entry, _ := os.ReadFile(filepath.Join(s.access.Cache, s.entryName(path))) // no entry has no header
	var r reply
	var length int
	if _, err := fmt.Fscanf(bytes.NewReader(entry), entryHeader, &r.missing, &r.etag, &r.modified, &length); err != nil {
		return nil
	}
	if _, r.body, _ = bytes.Cut(entry, []byte{'\n'}); len(r.body) != length {
		return nil
	}
	return &r
}

// storeCached fails silently: a cache that cannot be written costs only time.
func (s *site) storeCached(path string, fresh, cached *reply) {
	if s.access.Cache == "" || fresh == cached || cached != nil && bytes.Equal(fresh.encode(), cached.encode()) {
		return
	}
	// Private catalogs stay private.
	if os.MkdirAll(s.access.Cache, 0o700) == nil {
		if entry, err := source.Folder(s.access.Cache, s.limits).Join(s.entryName(path)); err == nil {
			_ = entry.Write(fresh.encode())
		}
	}
}
