package release

import (
	"os/exec"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

func TestTagsOfAVersion(t *testing.T) {
	t.Parallel()
	p := newProduct(t, nil)
	for _, c := range [][3]string{
		{"v1.0.0", "", "v1.0.0 v1 latest"},
		{"1.4.2", "1.4.1,v1.3.0", "v1.4.2 v1 latest"},
		{"v1.4.3", "1.4.2 2.0.0", "v1.4.3 v1"},
		{"v1.3.9", "1.4.0", "v1.3.9"},
		{"v1.10.0", "1.9.0\nlatest\nv1", "v1.10.0 v1 latest"},
		{"v1.4.2", "1.4.2,2.0.0-rc1,1.5.0-rc1", "v1.4.2 v1 latest"},
		{"v2.0.0-rc1", "1.4.2", "v2.0.0-rc1"},
		{"refs/tags/v0.3.0", "0.2.0", "v0.3.0 v0 latest"},
		{"1.0.0+build-7", "", "v1.0.0 v1 latest"},
	} {
		equal(t, c[0]+" after "+c[1], strings.Join(strings.Fields(p.run("tags", c[0], "--existing", c[1]).Stdout), " "), c[2])
	}
	for _, text := range []string{"1.4", "v1", "latest", "01.2.3", "1.2.3\nx=y"} {
		p.expect(2, "INVALID_VERSION", "tags", text, "--existing", "")
	}
	p.expect(2, "INVALID_VERSION", "tags", "1.0.0", "--existing", "2.O.0")
	p.expect(2, "INVALID_REQUEST", "tags", "1.0.0", "--existing", "", "--image", "acme/api:v1")
	p.says(p.expect(2, "CATALOG_UNREACHABLE", "tags", "1.0.0"), "--existing")
	p.says(p.expect(0, "", "tags", "1.0.0-rc10", "--existing", "1.0.0-rc2"), "sorts before")
}

func TestTagsFromGitForActionsAndBuildx(t *testing.T) {
	t.Parallel()
	p := released(t, files{"umwelt.yaml": "release: {images: [acme/api, acme/web]}"}, "v1.4.2", "v2.0.0", "tool/v9.0.0")
	equal(t, "outputs", p.run("tags", "v1.4.3", "-o", "github").Stdout, `version=1.4.3
prerelease=false
tags=acme/api:v1.4.3,acme/api:v1,acme/web:v1.4.3,acme/web:v1
tags-api=acme/api:v1.4.3,acme/api:v1
tags-web=acme/web:v1.4.3,acme/web:v1
`)
	equal(t, "buildx", p.run("tags", "v2.0.1", "--image", "acme/api", "--buildx").Stdout, "--tag acme/api:v2.0.1 --tag acme/api:v2 --tag acme/api:latest\n")
	equal(t, "buildx for two", p.run("tags", "v2.0.1", "--buildx").Exit, 2)
	equal(t, "prefix", p.run("tags", "tool/v3.0.0", "--tag-prefix", "tool/", "--image", "t").Stdout, "t:v3.0.0\nt:v3\n")
	equal(t, "a failure's outputs", p.run("tags", "main", "-o", "github").Stdout, "")

	p.commit(nil)
	shallow := newProduct(t, nil)
	shallow.git("clone", "-q", "--depth", "1", "file://"+p.folder, ".")
	shallow.expect(2, "CATALOG_UNREACHABLE", "tags", "v1.4.3")
}

func TestGitTagsNeverChange(t *testing.T) {
	t.Parallel()
	p := released(t, files{"a": "1"})
	p.git("tag", "-a", "-m", "annotated", "v1.0.0")
	p.says(p.expect(2, "NOT_FOUND", "immutable"), "--record")
	p.expect(1, "GIT_TAG_MISSING", "immutable", "v1.1.0", "--record")
	p.expect(0, "", "immutable", "--record")
	record := "{\n  \"releases\": {\n    \"v1.0.0\": {\n      \"commit\": \"" + p.git("rev-parse", "HEAD") + "\"\n    }\n  }\n}\n"
	equal(t, "the record", testenv.Read(t, p.folder, "umwelt-releases.json"), record)
	p.commit(nil)
	p.expect(0, "", "immutable", "v1.0.0", "--before-push")

	p.commit(files{"a": "2"}, "v1.1.0")
	p.says(p.expect(0, "", "immutable"), "lacks v1.1.0")
	p.expect(1, "VERSION_EXISTS", "immutable", "v1.0.0")
	p.git("tag", "-f", "v1.0.0")
	equal(t, "line", p.expect(1, "GIT_TAG_MOVED", "immutable").Findings[0].Location.Line, 3)
	p.expect(1, "GIT_TAG_MOVED", "immutable", "--record")
	equal(t, "the record", testenv.Read(t, p.folder, "umwelt-releases.json"), record)

	shallow := newProduct(t, nil)
	shallow.git("clone", "-q", "--depth", "1", "file://"+p.folder, ".")
	shallow.expect(2, "COULD_NOT_CHECK", "immutable")
	p.git("tag", "-d", "v1.0.0")
	p.expect(1, "GIT_TAG_MISSING", "immutable")

	for _, damaged := range []string{`{}`, `{"releases": {"v1": {}}}`, strings.Replace(record, `"commit": "`, `"commit": "--`, 1), strings.Replace(record, `"commit"`, `"imges": {}, "commit"`, 1)} {
		p.write(files{"umwelt-releases.json": damaged})
		p.expect(2, "INVALID_DOCUMENT", "immutable", "--record")
		equal(t, "a damaged record", testenv.Read(t, p.folder, "umwelt-releases.json"), damaged)
	}
}

func TestTheWorkflowInTheDocsPassesActionlint(t *testing.T) {
	t.Parallel()
	command := exec.Command(testenv.Program(t, "actionlint", "install it from conda-forge"), "-")
	_, rest, _ := strings.Cut(testenv.Read(t, testenv.Root("docs", "releases.md")), "```yaml\nname:")
	workflow, _, _ := strings.Cut(rest, "```")
	command.Stdin = strings.NewReader("name:" + workflow)
	testenv.Must(t, command)
}
