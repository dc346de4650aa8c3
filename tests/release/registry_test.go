package release

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/opencontainers/go-digest"

	"umwelt/tests/testenv"
)

const (
	user, password = "releaser", "s3cret-login"
	// passwordHash is the bcrypt of password.
	passwordHash = "$2a$04$nknD0pgCRjypadfYZkViNuWMzUVpmBo60kOO1XhtPrQhDMJk/3LH."
)

var (
	sixImages     = []string{"api", "worker", "web", "gateway", "migrate", "guacd"}
	bothPlatforms = []string{"linux/amd64", "linux/arm64"}
)

// registry is a docker-registry on loopback, which ends with its test.
type registry struct {
	t    *testing.T
	host string
}

func startRegistry(t *testing.T, withLogin bool) registry {
	program := testenv.Program(t, "docker-registry", "apt-get install docker-registry")
	r, folder := registry{t, freeAddress(t)}, t.TempDir()
	settings := fmt.Sprintf("version: 0.1\nlog: {level: error, accesslog: {disabled: true}}\nstorage: {inmemory: {}, delete: {enabled: true}}\nhttp: {addr: %q}\n", r.host)
	if withLogin {
		settings += fmt.Sprintf("auth: {htpasswd: {realm: test, path: %q}}\n", filepath.Join(folder, "htpasswd"))
	}
	testenv.Write(t, folder, files{"config.yml": settings, "htpasswd": user + ":" + passwordHash + "\n"})
	ctx, stop := context.WithCancel(context.Background())
	server := exec.CommandContext(ctx, program, "serve", filepath.Join(folder, "config.yml"))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stop()
		_ = server.Wait() // it was killed
	})
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if connection, err := net.Dial("tcp", r.host); err == nil {
			connection.Close()
			return r
		}
	}
	t.Fatal("docker-registry did not start")
	return r
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func (r registry) name(image string) string { return r.host + "/acme/" + image }

func (r registry) send(method, address, mediaType string, body []byte) http.Header {
	r.t.Helper()
	if !strings.HasPrefix(address, "http") {
		address = "http://" + r.host + "/v2/acme/" + address
	}
	request, _ := http.NewRequest(method, address, bytes.NewReader(body))
	request.Header.Set("Content-Type", mediaType)
	request.SetBasicAuth(user, password)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode >= 300 {
		r.t.Fatalf("%s %s: %s", method, address, response.Status)
	}
	return response.Header
}

type object = map[string]any

func describe(mediaType string, body []byte) object {
	return object{"mediaType": mediaType, "digest": digest.FromBytes(body), "size": len(body)}
}

func (r registry) pushBlob(image, mediaType, content string) object {
	upload := r.send(http.MethodPost, image+"/blobs/uploads/", "", nil).Get("Location")
	r.send(http.MethodPut, upload+"&digest="+digest.FromString(content).String(), "application/octet-stream", []byte(content))
	return describe(mediaType, []byte(content))
}

// manifest is pushed content that can be given more tags.
type manifest struct {
	mediaType string
	body      []byte
}

func (m manifest) digest() string { return digest.FromBytes(m.body).String() }

func newManifest(mediaType string, members object) manifest {
	members["schemaVersion"], members["mediaType"] = 2, mediaType
	body, _ := json.Marshal(members)
	return manifest{mediaType, body}
}

func (r registry) tag(image string, m manifest, tags ...string) manifest {
	for _, tag := range tags {
		r.send(http.MethodPut, image+"/manifests/"+tag, m.mediaType, m.body)
	}
	return m
}

func platformOf(text string) object {
	system, architecture, _ := strings.Cut(text, "/")
	return object{"os": system, "architecture": architecture}
}

func (r registry) pushSingle(image, build, platform string) manifest {
	config, _ := json.Marshal(platformOf(platform))
	m := newManifest("application/vnd.oci.image.manifest.v1+json", object{
		"config": r.pushBlob(image, "application/vnd.oci.image.config.v1+json", string(config)),
		"layers": []object{r.pushBlob(image, "application/vnd.oci.image.layer.v1.tar", build+platform)},
	})
	return r.tag(image, m, m.digest())
}

func (r registry) push(image, build string, platforms []string, tags ...string) manifest {
	var entries []object
	for _, platform := range platforms {
		single := r.pushSingle(image, build, platform)
		entry := describe(single.mediaType, single.body)
		entry["platform"] = platformOf(platform)
		entries = append(entries, entry)
	}
	return r.tag(image, newManifest("application/vnd.oci.image.index.v1+json", object{"manifests": entries}), tags...)
}

// pushAll pushes the six images, built from the first tag.
func (r registry) pushAll(tags ...string) map[string]manifest {
	pushed := map[string]manifest{}
	for _, image := range sixImages {
		pushed[image] = r.push(image, tags[0], bothPlatforms, tags...)
	}
	return pushed
}

// settingsFor is an umwelt.yaml with the six images at a host.
func settingsFor(host string) files {
	return files{"umwelt.yaml": "release:\n  images: [" + host + "/acme/" + strings.Join(sixImages, ", "+host+"/acme/") + "]\n"}
}

func (p *product) dockerConfig(text string) {
	p.env = append(p.env, "DOCKER_CONFIG="+testenv.Folder(p.T, files{"config.json": text}))
}

func (p *product) logIn(host, secret string) {
	p.dockerConfig(fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(user+":"+secret))))
}
