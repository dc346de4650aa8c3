// Package registry reads tags and manifests from container registries. It never
// writes, and never fetches a layer.
//
// Only a registry's own word makes something "not there". Every other failure
// is an error, and none of them repeats what a server or a credential helper said.
package registry

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"oras.land/oras-go/v2/errdef"
	oci "oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"
	"oras.land/oras-go/v2/registry/remote/retry"

	"umwelt/core/change"
	"umwelt/core/release"
)

// Parallel is the most requests that a caller should have under way.
const Parallel = 8

// Access says how registries are reached.
type Access struct {
	// DockerConfig is the path of Docker's config.json, for its logins and credential helpers. Without it, access is anonymous.
	DockerConfig string `json:"dockerConfig,omitzero"`
	// PlainHTTP lists the registries, as HOST:PORT, that have no TLS. One on loopback need not be listed.
	PlainHTTP []string `json:"plainHttp,omitzero"`
	// PatienceMs is how long one request may take, with its retries. The default is 20 seconds.
	PatienceMs int64 `json:"patienceMs,omitzero"`
}

// Client holds the connections and tokens of one call.
type Client struct {
	access    Access
	transport *http.Transport
	auth      *auth.Client
}

// NewClient returns a client, which must be closed.
func NewClient(access Access) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = Parallel
	policy := &retry.GenericPolicy{Retryable: retry.DefaultPredicate, Backoff: retry.DefaultBackoff, MaxWait: 2 * time.Second, MaxRetry: 2}
	client := &http.Client{
		Transport: &retry.Transport{Base: transport, Policy: func() retry.Policy { return policy }},
		Timeout:   time.Duration(cmp.Or(max(access.PatienceMs, 0), 20_000)) * time.Millisecond,
	}
	header := http.Header{"User-Agent": {"umwelt"}}
	return &Client{access, transport, &auth.Client{Client: client, Header: header, Cache: auth.NewCache(), Credential: logins(access.DockerConfig)}}
}

// Close drops the connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

var errLogins = errors.New("the login could not be read from Docker's config.json or its credential helper")

// logins reads Docker's config when a registry first asks for a login, and asks a helper once for each.
func logins(config string) auth.CredentialFunc {
	if config == "" {
		return nil
	}
	open := sync.OnceValues(func() (*credentials.DynamicStore, error) {
		return credentials.NewStore(config, credentials.StoreOptions{})
	})
	var known sync.Map
	return func(ctx context.Context, host string) (auth.Credential, error) {
		once, _ := known.LoadOrStore(host, sync.OnceValues(func() (login auth.Credential, err error) {
			store, err := open()
			if err == nil {
				login, err = credentials.Credential(store)(ctx, host)
			}
			if err != nil {
				return login, errLogins // the cause may quote the password
			}
			return login, nil
		}))
		return once.(func() (auth.Credential, error))()
	}
}

// Repository is one image of a registry, with the tags that it had when it was opened.
type Repository struct {
	remote *remote.Repository
	// Tags is sorted. It is empty if the registry does not know the image.
	Tags []string
}

// Open lists an image's tags, through all pages.
func (c *Client) Open(ctx context.Context, image release.Image) (*Repository, error) {
	const mostPages = 10_000
	r := &Repository{remote: &remote.Repository{
		Client: c.auth, Reference: oci.Reference{Registry: image.Registry, Repository: image.Repository},
		PlainHTTP: slices.Contains(c.access.PlainHTTP, image.Registry), TagListMaxPages: mostPages,
	}}
	err := r.list(ctx)
	if errors.Is(err, http.ErrSchemeMismatch) && isLoopback(image.Registry) {
		r.remote.PlainHTTP = true
		err = r.list(ctx)
	}
	if err != nil && (len(r.Tags) > 0 || !isUnknownImage(err)) {
		return nil, explain(err)
	}
	slices.Sort(r.Tags)
	return r, nil
}

func (r *Repository) list(ctx context.Context) error {
	const mostTags = 1_000_000
	return r.remote.Tags(ctx, "", func(page []string) error {
		if r.Tags = append(r.Tags, page...); len(r.Tags) > mostTags {
			return errdef.ErrTooManyPages
		}
		return nil
	})
}

func isLoopback(registry string) bool {
	host := (&url.URL{Host: registry}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// isUnknownImage takes no bare 404 for an answer: that may come from a proxy, or from no registry at all.
func isUnknownImage(err error) bool {
	response, answered := errors.AsType[*errcode.ErrorResponse](err)
	return answered && response.StatusCode == http.StatusNotFound && strings.HasSuffix(response.URL.Path, "/tags/list") &&
		slices.ContainsFunc(response.Errors, func(e errcode.Error) bool { return e.Code == errcode.ErrorCodeNameUnknown || e.Code == "NOT_FOUND" })
}

// Digest returns what a tag points at, or "" if there is no such tag.
func (r *Repository) Digest(ctx context.Context, tag string) (string, error) {
	found, err := r.remote.Resolve(ctx, tag)
	if _, listed := slices.BinarySearch(r.Tags, tag); errors.Is(err, errdef.ErrNotFound) && !listed {
		return "", nil
	}
	return found.Digest.String(), explain(err)
}

func explain(err error) error {
	if err == nil {
		return nil
	}
	return change.Errorf(change.IOFailure, nil, "%s", causeOf(err))
}

func causeOf(err error) string {
	const refused = "the registry refused the login, or does not show this image to it; run `docker login`"
	if response, answered := errors.AsType[*errcode.ErrorResponse](err); answered {
		switch status := response.StatusCode; status {
		case http.StatusUnauthorized, http.StatusForbidden:
			return refused
		case http.StatusTooManyRequests:
			return "the registry's rate limit is reached; try again later"
		default:
			return "the registry answered " + cmp.Or(http.StatusText(status), "with an unknown status")
		}
	}
	// The address of a request is left out, because a redirect's may be signed.
	network, failed := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, errLogins):
		return errLogins.Error()
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return "the registry wants a login, and Docker has none for it; run `docker login`"
	case errors.Is(err, errdef.ErrNotFound):
		return "the registry lists a manifest that it does not serve"
	case errors.Is(err, errdef.ErrTooManyPages):
		return "the registry's list of tags does not end"
	case failed && network.Timeout():
		return "the registry did not answer in time"
	case failed:
		return "the registry cannot be reached: " + network.Err.Error()
	}
	return "the registry's answer does not follow the OCI distribution protocol"
}
