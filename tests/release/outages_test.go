package release

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.HandlerFunc) (host string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// listing answers the list of tags, and leaves manifests to another handler.
func listing(manifests http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/tags/list") {
			fmt.Fprint(w, `{"tags": ["v1.0.0"]}`)
		} else {
			manifests(w, r)
		}
	}
}

func TestAnOutageIsNeitherAPassNorAnAbsence(t *testing.T) {
	t.Parallel()
	for cause, handler := range map[string]http.HandlerFunc{
		"cannot be reached":       nil,
		"rate limit":              answering(429, ""),
		"rate limit is reached":   listing(answering(429, "")),
		"Service Unavailable":     answering(503, ""),
		"refused the login":       answering(403, `{"errors": [{"code": "DENIED", "message": "`+password+`"}]}`),
		"Not Found":               answering(404, "no such page"),
		"does not follow the OCI": answering(200, "<html>Sign in</html>"),
		"does not serve":          listing(answering(404, "")),
		"did not answer in time":  func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			host, patience := freeAddress(t), "20s"
			if handler != nil {
				host = serve(t, handler)
			}
			if strings.HasSuffix(cause, "in time") {
				patience = "300ms"
			}
			p := newProduct(t, nil)
			for _, stage := range []string{"--before-push", "--after-push"} {
				a := p.expect(2, "COULD_NOT_CHECK", "immutable", "v1.0.0", stage, "--image", host+"/acme/api", "--registry-timeout", patience)
				p.says(a, cause)
				equal(t, "the server's words are repeated", strings.Contains(fmt.Sprint(a), password), false)
			}
		})
	}
}

// front stands before a registry, as the large ones do: with tokens, and one tag a page.
type front struct {
	backend       *httputil.ReverseProxy
	tags          []string
	mutex         sync.Mutex
	paths         []string
	running, most int
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mutex.Lock()
	f.paths, f.running = append(f.paths, r.Method+" "+r.URL.Path), f.running+1
	f.most = max(f.most, f.running)
	f.mutex.Unlock()
	time.Sleep(10 * time.Millisecond) // so that requests overlap
	f.mutex.Lock()
	f.running--
	f.mutex.Unlock()
	switch name, secret, _ := r.BasicAuth(); {
	case r.URL.Path == "/token" && name == user && secret == password:
		fmt.Fprint(w, `{"token": "granted"}`)
	case r.Header.Get("Authorization") != "Bearer granted":
		w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+r.Host+`/token",service="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	case strings.HasSuffix(r.URL.Path, "/tags/list"):
		next := slices.Index(f.tags, r.URL.Query().Get("last")) + 1
		if next+1 < len(f.tags) {
			w.Header().Set("Link", fmt.Sprintf(`<%s?last=%s>; rel="next"`, r.URL.Path, f.tags[next]))
		}
		_ = json.NewEncoder(w).Encode(object{"tags": f.tags[next : next+1]})
	default:
		f.backend.ServeHTTP(w, r)
	}
}

func TestTokensPagesAndBoundedRequestsWithoutLayers(t *testing.T) {
	t.Parallel()
	r := startRegistry(t, false)
	r.pushAll("v1.0.0")
	r.pushAll("v1.1.0", "v1", "latest")
	f := &front{backend: httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: r.host}), tags: []string{"latest", "v1", "v1.0.0", "v1.1.0"}}
	host := serve(t, f.ServeHTTP)
	p := released(t, settingsFor(host), "v1.0.0")
	p.logIn(host, "wrong")
	p.expect(2, strings.Repeat("COULD_NOT_CHECK ", 6), "immutable", "v1.0.0")
	p.logIn(host, password)
	// Only the last page shows that the moving tags belong on v1.1.0.
	equal(t, "stage", p.expect(0, "", "immutable", "v1.0.0").Stage, "after-push")
	for _, path := range f.paths {
		if strings.Contains(path, "/blobs/") || !strings.HasPrefix(path, "GET") && !strings.HasPrefix(path, "HEAD") {
			t.Errorf("unwanted request: %s", path)
		}
	}
	if f.most < 2 || f.most > 8 {
		t.Errorf("%d requests at once, want 2 to 8", f.most)
	}
}

func TestALoginStaysWithItsRegistry(t *testing.T) {
	t.Parallel()
	reached := make(chan string, 100)
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		reached <- r.Header.Get("Authorization")
		w.Header().Set("WWW-Authenticate", `Basic realm="other"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	own := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, secret, _ := r.BasicAuth(); secret != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="own"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, "http://"+other+r.URL.Path, http.StatusTemporaryRedirect)
	})
	p := newProduct(t, nil)
	p.logIn(own, password)
	p.expect(2, "COULD_NOT_CHECK COULD_NOT_CHECK", "immutable", "v1.0.0", "--image", own+"/acme/api", "--image", other+"/acme/web")
	equal(t, "requests to the other server", len(reached), 2)
	for range len(reached) {
		equal(t, "Authorization", <-reached, "")
	}
}
