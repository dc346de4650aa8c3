package gate

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// site serves the project's catalog, and records each request with its answer.
type site struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []string
	// intercept returns true if it has answered.
	intercept func(http.ResponseWriter, *http.Request) bool
}

func (p *project) site() *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		intercept := s.intercept
		s.mutex.Unlock()
		if intercept != nil && intercept(w, r) {
			return
		}
		content, err := os.ReadFile(p.path("catalog" + r.URL.Path))
		status, etag := http.StatusOK, fmt.Sprintf(`"%x"`, sha256.Sum256(content))
		if err != nil {
			status = http.StatusNotFound
		} else if r.Header.Get("If-None-Match") == etag {
			status = http.StatusNotModified
		}
		s.mutex.Lock()
		s.requests = append(s.requests, fmt.Sprint(status, " ", strings.TrimPrefix(r.URL.Path, "/ck-models/")))
		s.mutex.Unlock()
		w.Header().Set("ETag", etag)
		w.WriteHeader(status)
		_, _ = w.Write(content)
	}))
	p.Cleanup(s.Close)
	return s
}

func (s *site) on(intercept func(http.ResponseWriter, *http.Request) bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.intercept = intercept
}

// taken returns the requests since it was last called.
func (s *site) taken() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer func() { s.requests = nil }()
	return strings.Join(slices.Sorted(slices.Values(s.requests)), "\n")
}

// onTheWeb publishes some history, and leaves Pump ready for its next minor.
func onTheWeb(t *testing.T) (*project, *site) {
	p := newProject(t, nil)
	for _, id := range []string{"Base-1.0.0", "Base-1.1.0", "Apart-1.0.0"} {
		p.release(id, "", "A")
	}
	const needsBase = "dependencies: [Base-1.0]"
	p.release("Pump-1.0.0", needsBase, "A")
	p.release("Pump-1.1.0", needsBase, "A", "B")
	p.model("Pump-1.2.0", needsBase, "A", "B", "C")
	s := p.site()
	p.set("UMWELT_CATALOGS=" + s.URL)
	return p, s
}

const nextMinor = "1.1.0 minor 1.2.0"

func TestTheGateAsksOnlyForWhatItNeeds(t *testing.T) {
	p, s := onTheWeb(t)
	const needed = `200 v2/b/Base/1/catalog.json
200 v2/b/Base/1/ck-base-1.1.0.json
200 v2/b/Base/catalog.json
200 v2/catalog.json
200 v2/p/Pump/1/catalog.json
200 v2/p/Pump/1/ck-pump-1.1.0.json
200 v2/p/Pump/catalog.json
404 v2/p/Pump/withdrawn.json
404 v3/catalog.json`
	for _, step := range []struct{ flag, want string }{
		{"--apply", needed}, {"--apply", strings.ReplaceAll(needed, "200", "304")}, {"--refresh", needed},
	} {
		p.gate(0, nextMinor, "Pump", step.flag)
		if got := s.taken(); got != step.want {
			t.Errorf("with %s the requests were\n%s", step.flag, got)
		}
	}
	// The cache never hides a new release.
	p.run(0, "publish", "Pump", "--to", "catalog")
	p.gate(0, "1.2.0 none 1.2.0", "Pump")
}

func TestABrokenServerIsNeverAFirstPublication(t *testing.T) {
	p, s := onTheWeb(t)
	faults := map[string]func(http.ResponseWriter, *http.Request){
		"stalls": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"stalls in the body": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "{")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
		"answers 500":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
		"answers 403":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"lacks it":      http.NotFound,
		"sends a page":  func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Please sign in</html>") },
		"sends nothing": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") },
	}
	p.gate(0, nextMinor, "Pump") // a warm cache makes no difference
	for name, fault := range faults {
		for _, file := range []string{"v2/catalog.json", "Pump/catalog.json", "Pump/1/catalog.json", "ck-pump-1.1.0.json", "Base/catalog.json"} {
			if name == "sends nothing" && file == "ck-pump-1.1.0.json" || name == "sends a page" && file == "ck-pump-1.1.0.json" {
				continue // an unreadable model, not an unreachable one
			}
			s.on(func(w http.ResponseWriter, r *http.Request) bool {
				if strings.HasSuffix(r.URL.Path, file) {
					fault(w, r)
				}
				return strings.HasSuffix(r.URL.Path, file)
			})
			patience := map[bool]string{true: "150ms", false: "10s"}[strings.HasPrefix(name, "stalls")]
			if v := p.gate(2, "*", "Pump", "--catalog-timeout", patience); !strings.HasSuffix(v.String(), " CK102") || v.says("first publication") {
				t.Errorf("the server %s at %s: %s %v", name, file, v, v.Findings)
			}
		}
	}
}

func TestRetriesAreBounded(t *testing.T) {
	p, s := onTheWeb(t)
	for failures, exit := range map[int]int{2: 0, 3: 2} {
		left := make(chan bool, failures)
		for range failures {
			left <- true
		}
		close(left)
		s.on(func(w http.ResponseWriter, r *http.Request) bool {
			failing := strings.HasSuffix(r.URL.Path, "Pump/catalog.json") && <-left
			if failing {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			return failing
		})
		p.gate(exit, "*", "Pump")
	}
}

func TestTheCacheWorksOffline(t *testing.T) {
	p, s := onTheWeb(t)
	p.gate(2, "none CK102", "Pump", "--offline")
	p.gate(0, nextMinor, "Pump")
	s.taken()
	if p.gate(0, nextMinor+" (CK102)", "Pump", "--offline"); s.taken() != "" {
		t.Error("--offline made a request")
	}
	s.Close()
	contains(t, p.gate(0, nextMinor+" (CK102)", "Pump").BaselineFrom, "(cached copy)")
	p.gate(2, "none CK102", "Pump", "--refresh")
	contains(t, p.run(2, "publish", "Pump", "--to", "catalog"), "OCTO-CK102")
	// A copy cannot tell that a major, or a model, is still unpublished.
	p.model("Pump-2.0.0", "", "A")
	p.model("New-1.0.0", "", "A")
	p.gate(2, "none CK102; none CK102", "Pump", "New")
}

func TestAnOutageIsAWarningBesideABaselineOfTheSameMajor(t *testing.T) {
	p, s := onTheWeb(t)
	s.Close()
	p.gate(0, nextMinor+" (CK102)", "Pump", "--catalog", s.URL, "--catalog", "catalog")
	p.replace("Pump/ckModel.yaml", "1.2.0", "2.0.0")
	p.gate(2, "none CK102", "Pump", "--catalog", s.URL, "--catalog", "catalog")
}

func TestATokenStaysWithItsCatalog(t *testing.T) {
	const token = "s3cr3t="
	p, private := onTheWeb(t)
	other := p.site()
	other.on(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(fmt.Sprint(r.Header), token) {
			t.Errorf("another server got %v", r.Header)
		}
		return false
	})
	private.on(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") == "Bearer "+token {
			http.Redirect(w, r, other.URL+r.URL.Path, http.StatusFound)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return true
	})
	output := p.run(2, "gate", "Pump", "--catalog", strings.Replace(private.URL, "://", "://user:"+token+"@", 1)+"?key="+token)
	contains(t, output, "401", "UMWELT_CATALOG_TOKEN")

	p.set("UMWELT_CATALOG_TOKEN=" + token)
	output += p.run(0, "gate", "Pump") + p.run(2, "gate", "Pump", "--catalog", private.URL, "--catalog", other.URL)
	p.write(map[string]string{"umwelt.yaml": "catalogs: ['" + other.URL + "']"})
	p.set("UMWELT_CATALOGS=")
	output += p.run(0, "gate", "Pump")
	p.set("UMWELT_CATALOG_TOKEN=" + private.URL + "=" + token)
	output += p.run(0, "gate", "Pump", "--catalog", private.URL, "--catalog", other.URL)
	if strings.Contains(output, token) {
		t.Errorf("the token was printed:\n%s", output)
	}
}
