package gate

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

func TestEveryCommandHasEveryOutput(t *testing.T) {
	p := newProject(t, nil)
	p.release("Pump-1.0.0", "", "A", "B")
	p.model("Pump-1.0.1", "", "A")
	for _, c := range []struct {
		arguments string
		exit      int
	}{{"gate Pump", 1}, {"publish Pump", 1}, {"classify Pump-1.0.0 Pump", 0}, {"resolve Pump-2.0", 1}, {"rules", 0}, {"gate Absent", 2}} {
		for _, output := range []string{"text", "json", "markdown", "sarif", "github"} {
			outcome := testenv.Run(t, p.command(append(strings.Fields(c.arguments), "--output", output)...))
			isJSON := output == "json" || output == "sarif"
			if outcome.Exit != c.exit || outcome.Stdout+outcome.Stderr == "" || json.Valid([]byte(outcome.Stdout)) != isJSON {
				t.Errorf("%s as %s: %+v", c.arguments, output, outcome)
			}
		}
	}
}

func TestAnnotationsPointIntoTheCheckout(t *testing.T) {
	p := newProject(t, nil)
	p.release("Pump-1.0.0", "", "A", "B")
	p.model("Pump-1.1.0", "", "A", "C")
	p.commit(nil)
	command := p.command("gate", ".", "--output", "github")
	command.Dir = p.path("Pump")
	contains(t, testenv.Run(t, command).Stdout,
		"::error file=Pump/ckModel.yaml,line=2,col=1,title=VERSION_TOO_LOW::OCTO-CK100: ",
		"::error file=Pump/ckModel.yaml,line=2,col=1,title=ck.",
		"::notice file=Pump/attributes/all.yaml,line=4,col=5,")
	p.model("Pump-2.0.0", "", "A")
	if output := p.run(0, "gate", "Pump", "--output", "sarif"); strings.Contains(output, `"error"`) {
		t.Errorf("a break that its version covers is an error:\n%s", output)
	}
}

func TestTheWorkflowsInTheDocsPassActionlint(t *testing.T) {
	actionlint := testenv.Program(t, "actionlint", "install it from conda-forge")
	workflows := regexp.MustCompile("(?s)```yaml\n(name:.*?)```").FindAllStringSubmatch(testenv.Read(t, testenv.Root("docs", "ci.md")), -1)
	if len(workflows) < 2 {
		t.Fatalf("found %d workflows", len(workflows))
	}
	for _, workflow := range workflows {
		command := exec.Command(actionlint, "-")
		command.Stdin = strings.NewReader(workflow[1])
		testenv.Must(t, command)
	}
}
