package release

import (
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

func rulesOf(a answer) string {
	var all []string
	for _, c := range a.Changes {
		all = append(all, c.Level+" "+strings.TrimPrefix(c.Rule, "variables."))
	}
	return strings.Join(all, ", ")
}

func TestChangesToVariables(t *testing.T) {
	t.Parallel()
	composed := func(value string) string { return "services:\n  a:\n    environment:\n      - " + value + "\n" }
	for _, c := range [][3]string{
		{"A=1\nB=2", "\uFEFF# notes\r\nexport B='2' # two\r\n\r\nA=\"1\"\r\n", ""},
		{"A=1", "\xff\xfeA\x00=\x001\x00", ""},
		{"A=1\nB=2", "A=1\rB=2\r", ""},
		{"A=1", "", "major removed"},
		{"AB=1", "# AB=1", "major removed"},
		{"A=1", "A=1\nB=2", "minor optional-added"},
		{"", "# AB=2\n# NOTE=this is prose", "minor optional-added"},
		{"", "# Optional: a proxy\nB=", "minor optional-added"},
		{"", "B=", "major required-added"},
		{"", "B= # fill this in", "major required-added"},
		{"", "B=example # required", "major required-added"},
		{"", "B=\t# your key", "major required-added"},
		{"A=1\t# one", "A=1\t# other", ""},
		{"", "B=${B:?must set}", "major required-added"},
		{"", "B=${B}", "major required-added"},
		{"", "URL=http://${HOST:?}", "major required-added, minor optional-added"},
		{"A=1", "A=${A:-1}", ""},
		{"", "DEBUG\nS3BUCKET=\napiKey=", "major required-added, major required-added, major required-added"},
		{"services: {}\nsecrets: {s: {environment: A}}", "services: {}\nsecrets: {s: {environment: B}}", "major removed, major required-added"},
		{"services: {a: {build: {args: [A]}}}", "services: {}", "major removed"},
		{"A=1", "A=", "major now-required"},
		{"A=1", "A=2", "major default-changed"},
		{"A=", "A=2", "minor now-optional"},
		{"V=v1.4.2", "V=v1.5.0", ""},
		{"V=1.4.1", "V=1.5.0", "major default-changed"},
		{composed("X=${A:-1}"), composed("Y=$${B} ${A:-1}"), ""},
		{composed("X=${A:-1}"), composed("X=${B:-${A:-1}}"), "minor optional-added"},
		{composed("X=${A:-1}"), composed("X=${B:-1}"), "major removed, minor optional-added"},
		{composed("X=${A:-1}"), composed("X=${A:-2}"), "major default-changed"},
		{composed("X=${A:-1}"), composed("X=${A-1}"), "major default-changed"},
		{composed("X=${A:-1}"), composed("X=${A:?set it}"), "major now-required"},
		{composed("X=${A}"), composed("X=${A:?}"), "major now-required"},
		{composed("X=${A}"), composed("X=${A:-1}"), "major default-changed"},
		{composed("X=${A:?}"), composed("X=${A:-1}"), "minor now-optional"},
		{composed("X=${A:?one}"), composed("X=${A:?other}"), ""},
		{composed("X=1"), composed("X=$A"), "major required-added"},
		{composed("A"), composed("X=1"), "major removed"},
		{composed("X=${I:-acme/api:v1.4.2}"), composed("X=${I:-acme/api:v1.4.3}"), ""},
	} {
		p := newProduct(t, files{"old": c[0], "new": c[1]})
		equal(t, c[0]+" to "+c[1], rulesOf(p.expect(0, "", "variables", "--old", "old", "new", "--baseline", "1.4.2")), c[2])
	}
}

func TestVariablesSinceTheLastRelease(t *testing.T) {
	t.Parallel()
	p := released(t, files{".env.example": "PORT=80\nOLD=1\n"}, "v1.0.0")
	p.write(files{".env.example": "PORT=8080\nOLD=1\n"})
	a := p.expect(0, "", "variables")
	equal(t, "minimum", a.MinimumVersion, "2.0.0")
	equal(t, "message", a.Changes[0].Message, "PORT has another default: 8080 instead of 80.")
	p.expect(1, "VERSION_TOO_LOW", "variables", "v1.1.0")
	p.expect(0, "", "variables", "v2.0.0", ".env.example")
	p.commit(files{"other": "1"}, "v1.1.0")
	p.write(files{"other": "2"})
	p.expect(1, "VERSION_TOO_LOW", "variables")
	p.write(files{"umwelt.yaml": "release:\n  waivers: [{since: 1.0.0, change: '" + a.Changes[0].Key + "', reason: Port 80 never worked.}]"})
	p.expect(0, "", "check")

	p.remove("umwelt.yaml")
	p.git("mv", ".env.example", "sample.env")
	p.commit(files{"sample.env": "PORT=8080\nOLD=1\nNEW=1\n"})
	equal(t, "a renamed file", rulesOf(p.expect(0, "", "variables", "sample.env")), "minor optional-added")
	if listed := testenv.Must(t, testenv.Umwelt(t, p.folder, "rules")); !strings.Contains(listed, "variables.removed") {
		t.Error("umwelt rules lacks the rules of the variables")
	}
}

func TestVariablesShowNoSecret(t *testing.T) {
	t.Parallel()
	p := released(t, files{
		".env.example": "DB_PASSWORD=hunter2\nGREETING=hunter2\nURL=postgres://me:hunter2@db\nADMIN_PIN=4711\nGONE=hunter2\n",
		"compose.yaml": "services: {a: {environment: ['A=${A:-hunter2}', 'B=${B:-hunter2}']}}",
		"umwelt.yaml":  "release: {variables: [.env.example, compose.yaml]}",
	}, "v1.0.0")
	p.write(files{
		".env.example": "DB_PASSWORD=hunter3\nGREETING=hunter3\nURL=postgres://me:hunter3@db\nADMIN_PIN=4712\nNEW=hunter3\n",
		"compose.yaml": "services: {a: {environment: ['A=${A:-hunter3}', 'B=${B:?hunter3}']}}",
	})
	equal(t, "changes", len(p.expect(0, "", "variables").Changes), 8)
	p.hides("hunter", "variables")
	p.hides("471", "variables")
	p.hides("hunter", "check", "v1.0.1")
	for _, broken := range []files{{"compose.yaml": "services: {a: {command: 'hunter${'}}"}, {".env.example": "KEY=\"hunter"}, {".env.example": "KEY=abc\nhunterAbc==\n", "compose.yaml": "services: {}"}} {
		p.write(broken)
		equal(t, "minimum", p.expect(2, "NOT_CHECKED", "check", "v1.0.1").MinimumVersion, "")
		p.hides("hunter", "variables")
	}
}

func TestAnExampleDecidesWhereComposeOnlyHandsOn(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"A= # Required: get one", "A", "major required-added"},
		{"A=", "A", "major required-added"},
		{"A= # Required", "'A=${A:-}'", "major required-added"},
		{"A=", "'A=${A:-}'", "minor optional-added"},
		{"A= # Required", "'A=${A:-1}'", "minor optional-added"},
		{"A=1", "A", "minor optional-added"},
	} {
		p := released(t, files{"umwelt.yaml": "release: {compose: compose.yaml}", "compose.yaml": "services: {}"}, "v1.0.0")
		p.write(files{".env.example": c[0], "compose.yaml": "services: {a: {environment: [" + c[1] + "]}}"})
		equal(t, c[0]+" with "+c[1], rulesOf(p.expect(0, "", "variables")), c[2])
	}
}

func TestALineOfASecretIsNoName(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"JBSWY3DPEHPK3PXP", "c2VjcmV0cGFzcw=", "JBSWY3DP====", "deadbeef", "ab_Cd-Ef", "aGVsbG8="} {
		p := newProduct(t, files{"old": "", "new": "KEY=MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" + line})
		p.says(p.expect(2, "SYNTAX_ERROR", "variables", "--old", "old", "new"), "new:2:")
		p.hides(strings.Trim(line, "="), "variables", "--old", "old", "new")
	}
}
