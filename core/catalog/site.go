package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
)

// Access says how catalogs on the web are reached.
type Access struct {
	// Tokens holds a bearer token by catalog URL. Each one is sent only to that URL's scheme, host and port.
	Tokens map[string]string `json:"tokens,omitempty"`
	// Cache is the folder that keeps what was fetched, for conditional requests and for work offline. The default is no cache.
	Cache string `json:"cache,omitzero"`
	// Refresh fetches everything anew, and never falls back on the cache.
	Refresh bool `json:"refresh,omitzero"`
	// Offline reads only the cache.
	Offline bool `json:"offline,omitzero"`
	// PatienceMs is how long a server may stay silent, in milliseconds. The default is 10,000.
	PatienceMs int64 `json:"patienceMs,omitzero"`
	// CacheSuffices lets the cache answer for a server that fails, not only for one that is out of reach.
	CacheSuffices bool `json:"-"`
}

const (
	mostRequestsAtOnce = 8
	mostAttempts       = 3
	// usualAnswerLimit is lower than that of a file, because several answers arrive at once.
	usualAnswerLimit = 32 << 20
	// mostRemembered bounds the bytes kept so that one operation asks for no file twice.
	mostRemembered = 32 << 20
)

// connections is shared by all catalogs, so that an engine's calls reuse them.
var connections = sync.OnceValue(func() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = mostRequestsAtOnce
	return transport
})

// site is the files of a catalog on the web. Each one is checked with the server
// once; the cache answers alone only if no connection can be made.
type site struct {
	base *url.URL
	// shown is the URL without credentials or query.
	shown  string
	token  string
	access Access
	limits document.Limits
	slots  chan struct{}

	// offline holds the reason once the server is out of reach.
	offline        atomic.Pointer[error]
	remembered     sync.Map
	rememberedSize atomic.Int64
}

func openSite(location string, limits document.Limits, access Access) (*site, error) {
	base, err := url.Parse(location)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		// The location is left out, because it may hold a password.
		return nil, change.Errorf(change.InvalidRequest, nil, "a catalog's URL is malformed: it must look like https://host/path")
	}
	limits.MaxFileBytes = cmp.Or(limits.MaxFileBytes, usualAnswerLimit)
	s := &site{
		base: base, shown: base.Scheme + "://" + base.Host + strings.TrimSuffix(base.EscapedPath(), "/"),
		access: access, limits: limits, slots: make(chan struct{}, mostRequestsAtOnce),
	}
	// Of several tokens for the origin, the one with the longest fitting path wins.
	best := ""
	for owner, token := range access.Tokens {
		u, err := url.Parse(owner)
		if err == nil && Origin(u) == Origin(base) && owner > best && strings.HasPrefix(base.Path+"/", strings.TrimSuffix(u.Path, "/")+"/") {
			best, s.token = owner, strings.TrimSpace(token)
		}
	}
	if access.Offline {
		s.offline.Store(new(errors.New("working offline was asked for")))
	}
	return s, nil
}

// Origin returns a URL's scheme, host and port in one spelling.
func Origin(u *url.URL) string {
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), port)
}

func (s *site) Name(path string) string {
	switch {
	case path != ".":
		return s.shown + "/" + path
	case s.offline.Load() != nil && s.rememberedSize.Load() > 0:
		return s.shown + " (cached copy)"
	}
	return s.shown
}

// List finds nothing: on the web, only the indexes tell what there is.
func (s *site) List(context.Context, string) ([]string, error) { return nil, nil }

func (s *site) Read(ctx context.Context, path string) ([]byte, error) {
	known, isKnown := s.remembered.Load(path)
	file, _ := known.(*reply)
	if !isKnown {
		var err error
		if file, err = s.fetch(ctx, path); err != nil {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			return nil, change.Errorf(Unreachable, nil, "cannot read catalog %s: %s: %v", s.shown, path, err)
		}
		if s.rememberedSize.Add(int64(len(file.body))) <= mostRemembered {
			s.remembered.Store(path, file)
		}
	}
	if file.missing {
		return nil, change.Errorf(change.NotFound, nil, "%s: the server has no such file", s.Name(path))
	}
	return file.body, nil
}

func (s *site) fetch(ctx context.Context, path string) (*reply, error) {
	cached := s.loadCached(path)
	if s.offline.Load() == nil {
		fresh, connected, err := s.requestWithRetries(ctx, path, cached)
		if err == nil {
			s.storeCached(path, fresh, cached)
			return fresh, nil
		}
		if connected && (!s.access.CacheSuffices || cached == nil) {
			return nil, err
		}
		s.offline.Store(&err)
	}
	if cached == nil {
		return nil, fmt.Errorf("%w, and there is no cached copy to use", *s.offline.Load())
	}
	return cached, nil
}

// requestWithRetries also reports whether the last attempt got a connection.
func (s *site) requestWithRetries(ctx context.Context, path string, cached *reply) (*reply, bool, error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn:           func(string) { connected.Store(false) },
		TLSHandshakeStart: func() { connected.Store(true) },
		GotConn:           func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = 100 * time.Millisecond
	fresh, err := backoff.Retry(ctx, func() (*reply, error) { return s.request(ctx, path, cached) },
		backoff.WithBackOff(pauses), backoff.WithMaxTries(mostAttempts), backoff.WithMaxElapsedTime(s.patience()*3/2))
	return fresh, connected.Load(), err
}

func (s *site) patience() time.Duration {
	return time.Duration(min(cmp.Or(max(s.access.PatienceMs, 0), 10_000), 3_600_000)) * time.Millisecond
}

// request makes one attempt, which ends if the server falls silent or only trickles.
func (s *site) request(ctx context.Context, path string, cached *reply) (*reply, error) {
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(s.patience(), func() { cancel(fmt.Errorf("the server was silent for %s", s.patience())) })
	defer silence.Stop()

	address := *s.base
	address.Path, address.RawPath = strings.TrimSuffix(address.Path, "/")+"/"+path, ""
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, backoff.Permanent(withoutURL(err))
	}
	cached.makeConditional(request)
	const longestDownload = 30 // in units of patience
	response, err := (&http.Client{Transport: s, Timeout: longestDownload * s.patience()}).Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusNotModified && cached != nil:
		return cached, nil
	case status == http.StatusNotFound:
		return &reply{missing: true}, nil
	case status != http.StatusOK:
		return nil, s.refusal(status)
	}
	progress := func() { silence.Reset(s.patience()) }
	body, err := source.ReadAll("the answer", watchedReader{response.Body, progress}, response.ContentLength, s.limits)
	if change.HasCode(err, change.LimitExceeded) {
		err = backoff.Permanent(err)
	}
	return newReply(response.Header, body), err
}

// RoundTrip adds the token to each request for the catalog's own origin, so that
// no redirect can carry it elsewhere.
func (s *site) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "umwelt")
	if Origin(request.URL) != Origin(s.base) {
		request.Header.Del("Referer") // it holds the catalog's query
	} else if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	return connections().RoundTrip(request)
}

func (s *site) refusal(status int) error {
	err := fmt.Errorf("the server answered %d %s", status, http.StatusText(status))
	switch {
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		return err
	case s.token == "" && (status == http.StatusUnauthorized || status == http.StatusForbidden):
		err = fmt.Errorf("%w; give it a token, on the command line as UMWELT_CATALOG_TOKEN=%s=TOKEN", err, s.shown)
	}
	return backoff.Permanent(err)
}

// withoutURL drops the address from an error, because its query may be a secret.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

type watchedReader struct {
	io.Reader
	progress func()
}

func (r watchedReader) Read(p []byte) (int, error) {
	defer r.progress()
	return r.Reader.Read(p)
}
