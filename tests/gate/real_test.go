package gate

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

func TestPublishingARealReleaseAgainLeavesNoTrace(t *testing.T) {
	p := newProject(t, nil)
	if err := os.CopyFS(p.path("catalog"), os.DirFS(testenv.Data(t, "ck", "catalog"))); err != nil {
		t.Fatal(err)
	}
	p.writesNothing(func() {
		for _, name := range []string{"Basic", "System", "System.StreamData"} {
			contains(t, p.run(0, "publish", testenv.Data(t, "ck", "sources", name)), "UNCHANGED")
		}
	})
}

// Each source is raised above its newest release and published with a spare
// type, so that there is one whose removal leaves the rest compiling.
func TestTheRealSourcesFromBreakToRelease(t *testing.T) {
	sources, _ := filepath.Glob(filepath.Join(testenv.Data(t, "ck", "sources"), "*", "ckModel.yaml"))
	if len(sources) != 14 {
		t.Fatalf("found %d sources", len(sources))
	}
	for _, manifest := range sources {
		name := filepath.Base(filepath.Dir(manifest))
		t.Run(name, func(t *testing.T) {
			p := newProject(t, nil)
			for to, from := range map[string]string{name: filepath.Dir(manifest), "catalog": testenv.Data(t, "ck", "catalog")} {
				if err := os.CopyFS(p.path(to), os.DirFS(from)); err != nil {
					t.Fatal(err)
				}
			}
			p.write(map[string]string{name + "/types/spare.yaml": "types:\n  - typeId: Spare\n    derivedFromCkTypeId: ${System}/Entity\n"})
			if name == "System" {
				p.replace(name+"/types/spare.yaml", "${System}", "${this}")
			}
			id := regexp.MustCompile(`modelId: *"?(\S+?)"?\s`).FindStringSubmatch(p.read(name + "/ckModel.yaml"))[1]
			p.replace(name+"/ckModel.yaml", id, name+"-20.0.0")
			p.run(0, "publish", name)

			if err := os.Remove(p.path(name + "/types/spare.yaml")); err != nil {
				t.Fatal(err)
			}
			p.replace(name+"/ckModel.yaml", name+"-20.0.0", name+"-20.0.1")
			before := p.read(name + "/ckModel.yaml")
			p.writesNothing(func() {
				p.gate(1, "20.0.0 major 21.0.0 CK100", name)
				contains(t, p.run(1, "publish", name), "OCTO-CK100")
			})
			p.gate(0, "20.0.0 major 21.0.0 (CK104)", name, "--apply", "--changelog")
			if p.read(name+"/ckModel.yaml") != strings.Replace(before, "-20.0.1", "-21.0.0", 1) {
				t.Error("apply changed more than the version")
			}
			p.writesNothing(func() { p.gate(0, "20.0.0 major 21.0.0 (CK104)", name, "--apply", "--changelog") })
			contains(t, p.run(0, "publish", name), "PUBLISHED")
			p.writesNothing(func() {
				p.gate(0, "21.0.0 none 21.0.0", name, "--apply", "--changelog")
				contains(t, p.run(0, "publish", name), "UNCHANGED")
			})
		})
	}
}
