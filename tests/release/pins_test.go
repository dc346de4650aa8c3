package release

import (
	"strings"
	"testing"
)

// The pins are read from files alone: no registry is asked about these images.

func TestWhatCountsAsPinned(t *testing.T) {
	t.Parallel()
	digest := manifest{}.digest()
	for want, images := range map[string][]string{
		"":                 {"acme/api:v1.4.2", "acme/api:1.5.0-rc1", "redis:7.2.4-alpine", "postgres:16.4", "acme/api@" + digest, "acme/api:latest@" + digest, "localhost:5000/api:v1.0.0"},
		"IMAGE_NOT_PINNED": {"acme/api", "acme/api:latest", "acme/api:v1", "acme/api:v1.4", "postgres:16", "redis:7.2-alpine3.19.1", "localhost:5000/api", "acme/api:main", "acme/api:${UMWELT_TEST_UNSET}"},
		"IMAGE_MALFORMED":  {"acme/api@sha256:abc", "Acme/API:v1.0.0", "acme/api:"},
	} {
		for _, image := range images {
			p := newProduct(t, files{"compose.yaml": "services:\n  a:\n    image: '" + image + "'\n"})
			if a := p.expect(min(len(want), 1), want, "pins", "compose.yaml"); want != "" && len(a.Findings) > 0 {
				equal(t, image, a.Findings[0].Location.Line, 3)
			}
		}
	}
}

// These are the images that Compose runs. Unlike Compose, the check needs only the variables that they use.
func TestComposesOwnRules(t *testing.T) {
	t.Parallel()
	const base = "services:\n  a: {image: 'a:1.0.0', build: .}\n  b: {image: 'b:1.0.0'}\n"
	for _, c := range []struct {
		name, arguments, env string
		files                files
		want                 string
	}{
		{name: "defaults", want: "a:1.0.0 b:2.0.0 c:3.0.0 d:4.0.0-x e:5.0.0", files: files{".env": "EMPTY=\nSET=4.0.0\n", "compose.yaml": `services:
  a: {image: "a:${NONE:-1.0.0}"}
  b: {image: "b:${EMPTY:-2.0.0}"}
  c: {image: "c:${EMPTY-no}${NONE-${NONE2:-3.0.0}}"}
  d: {image: "d:$SET${SET:+-x}${EMPTY:+no}"}
  e: {image: "e:5.0.0", environment: {PASSWORD: "${NONE:?}"}}`}},
		{name: "the shell wins, and .env is the project's", arguments: "p/compose.yaml", env: "A=9.0.0", want: "a:9.0.0 b:9.0.0-2", files: files{
			".env": "B=1.0.0", "p/.env": "\uFEFF# note\r\nexport A = '1.0.0' # note\r\nN=1\r\nN: 2 # note\r\nB=\"${A}-$N\"\r\n", "p/compose.yaml": "services: {a: {image: 'a:$A'}, b: {image: 'b:$B'}}"}},
		{name: "--env-file", arguments: "compose.yaml --env-file one --env-file two", want: "a:2.0.0", files: files{
			".env": "B=-no", "one": "A=1.0.0", "two": "A=2.0.0", "compose.yaml": "services: {a: {image: 'a:$A$B'}}"}},
		{name: "anchors", want: "a:1.0.0 b:2.0.0", files: files{"compose.yaml": "x-a: &a {image: 'a:1.0.0'}\nservices:\n  a: {<<: *a}\n  b: {<<: *a, image: 'b:2.0.0'}"}},
		{name: "a folder's override", arguments: ".", want: "a:2.0.0 b:1.0.0", files: files{
			"compose.yaml": base, "docker-compose.override.yml": "services: {a: {image: 'a:2.0.0'}, b: {restart: always}}"}},
		{name: "no override beside a named file", arguments: "compose.yaml", want: "a:1.0.0 b:1.0.0", files: files{
			"compose.yaml": base, "compose.override.yaml": "services: {a: {image: a}}"}},
		{name: "a later file pins", arguments: "compose.yaml prod.yml", want: "a:2.0.0", files: files{
			"compose.yaml": "services: {a: {image: a}}", "prod.yml": "services: {a: {image: 'a:2.0.0'}}"}},
		{name: "!reset and !override", arguments: "compose.yaml prod.yml", want: "c:1.0.0", files: files{
			"compose.yaml": base + "  c: {image: 'c:1.0.0'}\n  d: {image: d}", "prod.yml": "services:\n  a: {image: !reset null}\n  b: !reset null\n  d: !override {build: .}"}},
		{name: "extends and include", want: "i:1.0.0-own over:1.0.0 e:1.0.0 e:1.0.0", files: files{
			".env": "A=1.0.0", "inc/.env": "A=2.0.0\nB=own", "inc/c.yaml": "services: {i: {image: 'i:$A-$B'}, o: {image: o}}", "ext/c.yaml": "services: {x: {image: 'e:$A'}}",
			"compose.yaml": "include: [inc/c.yaml]\nservices:\n  o: {image: 'over:1.0.0'}\n  e: {extends: {file: ext/c.yaml, service: x}}\n  f: {extends: e}"}},
		{name: "COMPOSE_FILE", want: "a:2.0.0", files: files{".env": "COMPOSE_FILE=prod.yml", "compose.yaml": base, "prod.yml": "services: {a: {image: 'a:2.0.0'}}"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProduct(t, c.files)
			p.env = append(p.env, strings.Fields(c.env)...)
			var got []string
			images, _ := p.expect(0, "", append([]string{"pins"}, strings.Fields(c.arguments)...)...).Images.([]any)
			for _, image := range images {
				got = append(got, image.(object)["reference"].(string))
			}
			equal(t, "images", strings.Join(got, " "), c.want)
		})
	}
}

func TestOneVersionOfTheProduct(t *testing.T) {
	t.Parallel()
	p := newProduct(t, files{"compose.yaml": `services:
  worker: {image: "acme/worker:v1.4.1"}
  api: {image: "docker.io/acme/api:v1.4.2"}
  web: {image: "acme/web:v1.4.2"}
  db: {image: "postgres:16"}
  metrics: {image: "prom/prometheus:v2.50.0"}
  node: {image: "prom/node-exporter:${UMWELT_TEST_UNSET:?}"}`})
	p.says(p.expect(2, "IMAGE_NOT_PINNED COULD_NOT_CHECK IMAGE_VERSIONS_DIFFER", "pins"), "worker runs acme/worker:v1.4.1")
	p.expect(1, "IMAGE_VERSIONS_DIFFER", "pins", "--image", "acme/*")
	p.expect(0, "", "pins", "--image", "acme/api,index.docker.io/acme/web")
	p.expect(1, "NO_IMAGE_CHECKED", "pins", "--image", "acne/api")
	a := p.expect(0, "", "pins", "--image", "acme/api,acme/wroker,acne/*")
	for _, text := range []string{"no service runs acme/wroker", "no service runs acne/*", "the image of db is not pinned"} {
		p.says(a, text)
	}

	const others = "services: {a: {image: 'postgres:16.4'}, b: {image: 'redis:7.2.4'}, c: {image: 'mongo:7.0.1'}, d: {image: 'mongo-express:1.0.2'}"
	newProduct(t, files{"compose.yaml": others + "}"}).expect(0, "", "pins")
	newProduct(t, files{"compose.yaml": others + ", e: {image: 'shop-api:v1.0.0'}, f: {image: 'shop-worker:v1.0.1'}}"}).expect(1, "IMAGE_VERSIONS_DIFFER", "pins")

	p = newProduct(t, files{"a/compose.yaml": "services: {s: {image: s}}", "b/compose.yaml": "services: {s: {image: 's:1.0.0'}}"})
	p.expect(1, "IMAGE_NOT_PINNED", "pins", "a/compose.yaml", "b/compose.yaml")
	p.expect(0, "", "pins", "a/compose.yaml", "b/compose.yaml", "--merge")
}

func TestBadComposeFiles(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"services: {a: {extends: a}}", "", "INVALID_DOCUMENT"},
		{"services: {a: {extends: b}}", "", "INVALID_DOCUMENT"},
		{"services: [a]", "", "INVALID_DOCUMENT"},
		{"include: [compose.yaml]", "", "LIMIT_EXCEEDED"},
		{"include: [../other.yaml]", "", "OUTSIDE_ROOT"},
		{"services: {a: {image: '${A'}}", "", "COULD_NOT_CHECK"},
		{"services: {a: {image: '" + strings.Repeat("${A:-", 10_000) + "'}}", "", "COULD_NOT_CHECK"},
		{"services: {}", "X=12345678\n" + strings.Repeat("X=$X$X\n", 60), "INVALID_DOCUMENT"},
		{"services: {}", "A=\"never closed", "SYNTAX_ERROR"},
	} {
		newProduct(t, files{"compose.yaml": c[0], ".env": c[1]}).expect(2, c[2], "pins")
	}
}

func TestPinsShowNoSecret(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{"services: {a: {image: 'a:$TAG'}}", "API_TOKEN=hunter2\nTAG=$API_TOKEN"},
		{"services: {a: {image: 'me:hunter2@host/a:1.0.0'}}", ""},
		{"services: {a: {image: 'a:${TAG:?hunter2}'}}", ""},
		{"services: {a: {environment: {P: *hunter2}}}", ""},
		{"services: {}", "P='hunter2"},
		{"services: {}", "P hunter2!"},
		{"services: {}", "P=hunter2${"},
	} {
		newProduct(t, files{"compose.yaml": c[0], ".env": c[1]}).hides("hunter2", "pins")
	}
}
