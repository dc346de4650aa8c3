package gate

import (
	"net/http"
	"os"
	"strings"
	"testing"
)

// Each test here is a way in which a wrong version could pass, or a file be harmed.

func TestAShortTagIsAReleaseUnlessItsCommitHasALongerOne(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("1.4.0", "a", "b"), "v1.4")
	p.commit(openAPI("1.4.1", "a"), "v1.4.1-rc1", "v1.4.1", "v1")
	p.gate(1, "1.4.0 major 2.0.0 VERSION_TOO_LOW", api)
}

func TestACloneWithOnlyItsOwnTagIsUnreachable(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("1.0.1", "a"), "v1.0.1")
	p.git("config", "remote.origin.tagOpt", "--no-tags")
	contains(t, p.run(2, "gate", api), "git fetch --tags")
}

func TestANewLinkIsComparedWithItsTarget(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("1.0.0", "a", "b"), "v1.0.0")
	p.write(openAPI("1.0.1", "a"))
	p.link(api, "current.yaml")
	p.gate(1, "1.0.0 major 2.0.0 VERSION_TOO_LOW", "current.yaml")
}

func (p *project) link(target, name string) {
	if err := os.Symlink(target, p.path(name)); err != nil {
		p.Fatal(err)
	}
}

func TestTheChangelogIsNeverGitsOwnFile(t *testing.T) {
	p := newProject(t, nil)
	p.commit(openAPI("1.0.0", "a"))
	p.link("../.git/config", "api/CHANGELOG.md")
	p.writesNothing(func() { contains(t, p.run(2, "gate", api, "--changelog"), "git's own folder") })
}

func TestTheChangelogKeepsReleasesInOtherStyles(t *testing.T) {
	p := newProject(t, nil)
	p.release("M-1.0.1", "", "A")
	p.model("M-1.1.0", "", "A", "B")
	for _, older := range []string{"### [1.0.1](https://example.com)\n\nfix\n", "1.0.0\n-----\n\nfirst\n", "  ## 0.9.0\n\nearly\n", "<!--\n## 0.1.0\n-->\n"} {
		p.write(map[string]string{"M/CHANGELOG.md": "# Changelog\n\n## 1.1.0\n\ndraft\n\n" + older})
		p.run(0, "gate", "M", "--changelog")
		if got := p.read("M/CHANGELOG.md"); !strings.HasSuffix(got, "\n\n"+older) || strings.Contains(got, "draft") {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestALocalBuildUsesTheCacheWhenTheServerFails(t *testing.T) {
	p := newProject(t, nil)
	p.release("M-1.0.0", language2, "A", "B")
	s := p.site()
	p.set("UMWELT_CATALOGS=" + s.URL)
	p.run(0, "gate", "M", "--build", "local")
	p.model("M-1.0.1", language2, "A")
	s.on(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusInternalServerError)
		return true
	})
	contains(t, p.run(1, "gate", "M", "--build", "local"), "OCTO-CK200")
}

func TestALocalBuildHidesNoBreakFromTheReport(t *testing.T) {
	p := newProject(t, nil)
	p.release("M-1.0.0", "", "A", "B")
	p.model("M-2.0.0", "", "A")
	p.run(0, "publish", "M", "--to-local", "local")
	p.model("M-2.0.1", "", "A")
	p.gate(1, "1.0.0 major 2.0.0 CK104", "M", "--local-catalog", "local", "--require-migration")
}

func TestAPublishedCatalogTakesNoLocalBuilds(t *testing.T) {
	p := newProject(t, nil)
	p.release("M-1.0.0", "", "A", "B")
	p.model("M-1.0.0", "", "A")
	p.writesNothing(func() { p.run(2, "publish", "M", "--to-local", "./catalog", "--replace") })
	contains(t, p.run(2, "gate", "M", "--catalog", "catalog/ck-models/v2/m/M/1"), "not the top of a catalog")
}

func TestPublishHonoursDeclaredChanges(t *testing.T) {
	p := newProject(t, nil)
	p.release("M-1.0.0", "", "A")
	p.model("M-1.0.1", "", "A")
	declared := "contracts:\n  - path: M\n    changes: [{since: 1.0.0, level: major, reason: A is now in metres}]\n"
	p.write(map[string]string{"ci.yaml": declared, "out/m.yaml": "modelId: M-1.0.1\nattributes: [{id: A, valueType: String}]"})
	for _, model := range []string{"M", "out/m.yaml"} {
		contains(t, p.run(1, "publish", model, "--config", "ci.yaml"), "2.0.0")
	}
	p.write(map[string]string{"umwelt.yaml": strings.Replace(declared, "path: M", "path: N", 1)})
	contains(t, p.run(2, "gate", "M"), "umwelt.yaml:3", "does not exist")
}

func TestACompiledModelMustBind(t *testing.T) {
	p := newProject(t, map[string]string{
		"m.yaml": "modelId: M-1.0.0\ntypes: [{typeId: T, derivedFromCkTypeId: M-1.0.0/Gone-1}]", "catalog/ck-models/v2/.umwelt-killed.tmp": "",
	})
	contains(t, p.run(1, "publish", "m.yaml"), "m.yaml:2", "M/Gone-1")
	p.release("M-1.0.0", "", "A")
	if _, err := os.Stat(p.path("catalog/ck-models/v2/.umwelt-killed.tmp")); err == nil {
		t.Error("a killed publisher's file is still there")
	}
}
