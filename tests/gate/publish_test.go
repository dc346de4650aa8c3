package gate

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"umwelt/core/catalog"
	"umwelt/core/document"
)

// versions reads a catalog's releases, and checks that each one is whole.
func versions(t testing.TB, location, name string) string {
	t.Helper()
	set, _ := catalog.Open([]string{location}, document.Limits{})
	releases, err := set.Releases(context.Background(), name)
	var all []string
	for _, release := range releases {
		if all = append(all, release.Version.String()); err == nil {
			_, err = release.Parse(context.Background())
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(all, " ")
}

// serve offers the project's catalog on loopback, where only the indexes tell what it holds.
func (p *project) serve() string {
	server := httptest.NewServer(http.FileServer(http.Dir(p.path("catalog"))))
	p.Cleanup(server.Close)
	return server.URL
}

func TestPublishKeepsTheIndexes(t *testing.T) {
	p := newProject(t, nil)
	for _, id := range []string{"Pump-1.4.0", "Pump-1.10.0", "Pump-10.0.0", "Pump-2.0.0", "Axle-1.0.0"} {
		p.release(id, "description: Moves water", "A")
	}
	p.replace("catalog/ck-models/v2/p/Pump/1/catalog.json", `"modelId"`, `"theirs": {"kept": true}, "modelId"`)
	p.release("Pump-1.11.0", "description: Moves water", "A")
	p.release("Pump-1.12.0", "description: Moves water\n"+language2, "A")
	if got := versions(t, p.serve(), "Pump"); got != "1.4.0 1.10.0 1.11.0 1.12.0 2.0.0 10.0.0" {
		t.Errorf("the indexes list %s", got)
	}
	var index struct {
		Version, LatestVersion, Description string
		MajorVersion                        int
		Theirs                              struct{ Kept bool }
		Versions                            []struct{ Version, FileName string }
	}
	if err := json.Unmarshal([]byte(p.read("catalog/ck-models/v2/p/Pump/1/catalog.json")), &index); err != nil {
		t.Fatal(err)
	}
	const want = "{1.0 1.11.0 Moves water 1 {true} [{1.10.0 ck-pump-1.10.0.json} {1.11.0 ck-pump-1.11.0.json} {1.4.0 ck-pump-1.4.0.json}]}"
	if got := fmt.Sprint(index); got != want {
		t.Errorf("the index is %s", got)
	}
	contains(t, p.read("catalog/ck-models/v3/p/Pump/1/catalog.json"), "1.12.0")
}

func TestAReleaseNeverChanges(t *testing.T) {
	p := newProject(t, nil)
	p.release("Pump-1.0.0", "", "A", "B")
	p.release("Pump-1.1.0", "", "A", "B", "C")
	p.model("Pump-1.0.0", "", "B", "A")
	p.writesNothing(func() { contains(t, p.run(0, "publish", "Pump"), "UNCHANGED") })
	p.model("Pump-1.0.0", "description: other", "A", "B")
	p.writesNothing(func() {
		if refusal := p.run(1, "publish", "Pump"); !strings.Contains(refusal, "OCTO-CK205") || strings.Contains(refusal, "minimum version") {
			t.Error(refusal)
		}
		p.run(2, "publish", "Pump", "--replace")
	})
	p.model("Pump-1.0.1", "", "A", "B")
	p.writesNothing(func() {
		contains(t, p.run(1, "publish", "Pump"), "OCTO-CK101")
		contains(t, p.run(2, "publish", "Pump", "--catalog", "mistyped"), "OCTO-CK102")
	})
}

func TestABaseModelNeedsConfirming(t *testing.T) {
	p := newProject(t, nil)
	p.release("Base-1.0.0", "", "A")
	p.release("Middle-1.0.0", "dependencies: [Base-1.0]", "M")
	p.release("Top-1.0.0", "dependencies: [Middle-1.0]", "T")
	p.release("Apart-1.0.0", language2, "A")
	p.model("Base-1.1.0", language2, "A")
	p.writesNothing(func() {
		contains(t, p.run(1, "publish", "Base"), "compiled: Middle-1.0.0, Top-1.0.0.", "--confirm-base-model")
	})
	p.model("Middle-1.1.0", "dependencies: ['Base-[1.0,2.0)']", "M")
	contains(t, p.run(1, "publish", "Middle", "--range-retention"), "compiled: Top-1.0.0.")
	p.run(0, "publish", "Base", "--confirm-base-model")
	p.release("Base-1.2.0", language2, "A")
}

func TestPublishersSideBySide(t *testing.T) {
	p := newProject(t, nil)
	var rivals, others []*exec.Cmd
	for i := range 6 {
		p.model(fmt.Sprintf("Own%d-1.0.0", i), "", "A")
		p.write(map[string]string{fmt.Sprintf("rival%d/ckModel.yaml", i): fmt.Sprintf("modelId: Pump-1.0.0\ndescription: rival%d\n", i)})
		rivals, others = append(rivals, p.command("publish", fmt.Sprint("rival", i))), append(others, p.command("publish", fmt.Sprint("Own", i)))
	}
	for _, command := range slices.Concat(rivals, others) {
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
	}
	var winners []string
	for i := range rivals {
		if rivals[i].Wait() == nil {
			winners = append(winners, fmt.Sprint("rival", i))
		}
		if err := others[i].Wait(); err != nil {
			t.Error(err)
		}
		contains(t, p.read("catalog/ck-models/v2/catalog.json"), fmt.Sprintf(`"Own%d"`, i))
	}
	if len(winners) != 1 {
		t.Fatalf("the winners are %q", winners)
	}
	contains(t, p.read("catalog/ck-models/v2/p/Pump/1/ck-pump-1.0.0.json"), winners[0])
}

func TestAKilledPublisherLeavesBeforeOrAfter(t *testing.T) {
	p := newProject(t, nil)
	p.release("Pump-1.0.0", "", "A")
	web, before, interrupted := p.serve(), "1.0.0", 0
	for major := 2; major < 30; major++ {
		p.model(fmt.Sprintf("Pump-%d.0.0", major), "", "A")
		command := p.command("publish", "Pump")
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		// The new major's folder is the first thing that a publisher writes.
		for start := time.Now(); time.Since(start) < 10*time.Second; {
			if _, err := os.Stat(p.path(fmt.Sprint("catalog/ck-models/v2/p/Pump/", major))); err == nil {
				break
			}
		}
		time.Sleep(time.Duration(major%7) * 150 * time.Microsecond)
		_ = command.Process.Kill()
		if command.Wait() != nil {
			interrupted++
		}
		after := fmt.Sprintf("%s %d.0.0", before, major)
		for _, location := range []string{p.path("catalog"), web} {
			if got := versions(t, location, "Pump"); got != before && got != after {
				t.Fatalf("after a kill, %s has %s", location, got)
			}
		}
		p.run(0, "publish", "Pump")
		if before = after; versions(t, web, "Pump") != after {
			t.Fatal("publishing again did not complete the indexes")
		}
	}
	if interrupted == 0 {
		t.Error("no publisher was killed at work")
	}
}
