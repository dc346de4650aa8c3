package gate

import (
	"testing"

	"umwelt/tests/testenv"
)

func TestValidateVersion(t *testing.T) {
	p := newProject(t, nil)
	p.release("Base-2.5.0", "", "A", "B")
	p.release("Top-1.0.0", "dependencies: ['Base-[2.0,3.0)']", "T")
	contains(t, p.run(0, "-c", "validateversion", "-p", "Top", "Base"), "Result: VALID")
	p.model("Base-2.5.0", "", "A")
	contains(t, p.run(250, "-c", "ValidateVersion", "--path", "Base", "-o", "out/report.md", "-cn", "PublicGitHubCatalog", "-rf"), "OCTO-CK100", "Result: ERROR")
	contains(t, p.read("out/report.md"), "# Construction Kit SemVer Validation Report\n", "## Base — ERROR", "### Changes (1)", "- **MAJOR** ", "### Errors")
	contains(t, p.run(0, "-c", "ValidateVersion", "-p", "Base", "-cn", "LocalFileSystemCatalog"), "first publication")
	contains(t, p.run(0, "-c", "ValidateVersion", "-p", "Base", "-p", "Top", "-ap", "-cl", "-lce", "false"), "2.5.0 → 3.0.0", "not reconciled automatically")
	contains(t, p.read("Base/CHANGELOG.md"), "## 3.0.0 - ")
	contains(t, p.run(250, "-c", "ValidateVersion", "-p", "Base", "-rmm"), "OCTO-CK104")
	p.run(250, "-c", "ValidateVersion", "-p", "Absent")
	p.set("UMWELT_CATALOGS=" + p.path("gone"))
	contains(t, p.run(250, "-c", "ValidateVersion", "-p", "Base"), "OCTO-CK102")
}

func TestCompileAndPublish(t *testing.T) {
	p := newProject(t, nil)
	p.model("Base-2.0.0", "", "A", "B")
	p.model("Top-1.0.0", "dependencies: ['Base-[2.0,3.0)']", "T")
	p.run(250, "-c", "Compile", "-p", "Top", "-o", "out")
	if path := p.run(0, "-c", "Compile", "-p", "Base", "-o", "out", "-c", "cache", "-cr"); path != "out/ck-base-2.yaml\n" {
		t.Errorf("-cr printed %q", path)
	}
	p.run(0, "-c", "Publish", "-f", "out/ck-base-2.yaml")
	contains(t, testenv.Read(t, p.home, ".octo/local-catalog", testenv.ModelFile("Base", "2.0.0")), `"id": "A-1"`)
	p.run(250, "-c", "Compile", "-p", "Top", "-o", "out", "-lce", "false")
	p.run(0, "-c", "Compile", "-p", "Top", "-o", "out")
	p.run(251, "-c", "Publish", "-f", "out/ck-top.yaml", "-c", "PublicGitHubCatalog")
	p.run(0, "-c", "Publish", "-f", "out/ck-base-2.yaml", "-c", "PublicGitHubCatalog")
	contains(t, p.run(0, "publish", "Base"), "UNCHANGED")

	p.model("Base-2.0.0", "", "A")
	p.run(0, "-c", "Compile", "-p", "Base", "-o", "out")
	p.run(157, "-c", "Publish", "-f", "out/ck-base-2.yaml")
	p.run(0, "-c", "Publish", "-f", "out/ck-base-2.yaml", "-r")
	contains(t, p.run(250, "-c", "Publish", "-f", "out/ck-base-2.yaml", "-c", "PublicGitHubCatalog", "-r"), "OCTO-CK205")

	p.model("Base-2.0.0", "", "A", "A")
	p.run(251, "-c", "Compile", "-p", "Base", "-o", "out")
	p.write(map[string]string{"Base/ckModel.yaml": "modelId: [", "bad.json": "{"})
	p.run(252, "-c", "Compile", "-p", "Base", "-o", "out")
	p.run(252, "-c", "Publish", "-f", "bad.json")
	p.run(253, "-c", "Compile", "-p", "Absent", "-o", "out")
}

func TestOctoUsage(t *testing.T) {
	p := newProject(t, nil)
	for _, arguments := range [][]string{
		{}, {"Frobnicate"}, {"Compile", "-p", "x"}, {"ValidateVersion", "-p"}, {"ValidateVersion", "-p", "x", "-zz"},
		{"ValidateVersion", "-p", "x", "-ap", "y"}, {"ValidateVersion", "-p", "x", "-lce", "maybe"}, {"Publish", "-f", "x", "-c", "Nowhere"},
	} {
		contains(t, p.run(255, append([]string{"-c"}, arguments...)...), "umwelt -c ")
	}
}
