package release

import (
	"strings"
	"testing"
)

func TestEveryKindOfFileCarriesTheVersion(t *testing.T) {
	t.Parallel()
	project := func(properties string) string {
		return "\uFEFF<?xml version=\"1.0\" encoding=\"utf-16\"?>\r\n<Project><PropertyGroup>" + properties + "</PropertyGroup>" +
			"<ItemGroup><PackageReference><Version>9.0.0</Version></PackageReference></ItemGroup></Project>"
	}
	// The first file is checked, and the version is on line 2 of one of them.
	for argument, content := range map[string]files{
		"openapi.yaml":           {"openapi.yaml": "openapi: 3.1.0\ninfo: {version: @}"},
		"package.json":           {"package.json": "{\"dependencies\": {\"version\": \"9.0.0\"},\n\"version\": \"@\"}"},
		"C#/App.csproj":          {"C#/App.csproj": project("<!-- <Version>9.0.0</Version> --><Version> @ </Version>")},
		"Prefix.csproj":          {"Prefix.csproj": project("<VersionPrefix>@</VersionPrefix><VersionSuffix Condition=\"x\">dev</VersionSuffix>")},
		"Named.fsproj":           {"Named.fsproj": project("<Version>9.0.0</Version><Base>@</Base><Version>$(base)</Version>")},
		"src/Inherits.csproj":    {"src/Inherits.csproj": project(""), "Directory.Build.props": project("<Version>@</Version>")},
		"pom.xml":                {"pom.xml": "<project><parent><version>9.0.0</version></parent>\n<version>@</version></project>"},
		"ci/pom.xml":             {"ci/pom.xml": "<project>\n<version>${revision}${sha1}</version><properties><revision>@</revision><sha1/></properties></project>"},
		"Four.csproj":            {"Four.csproj": project("<Version>@.0</Version>")},
		"Cargo.toml":             {"Cargo.toml": "[package]\nversion = '@' # now\n[dependencies.a]\nversion = \"9.0.0\""},
		"a/Cargo.toml":           {"a/Cargo.toml": "[package]\nversion.workspace = true", "Cargo.toml": "[workspace.package]\nversion = \"@\""},
		"b/Cargo.toml":           {"b/Cargo.toml": "[package]\nversion = { workspace = true }", "Cargo.toml": "[workspace]\npackage.version = \"@\""},
		"pyproject.toml":         {"pyproject.toml": "[project]\nversion = \"@\""},
		"Chart.yaml#/appVersion": {"Chart.yaml": "version: 9.0.0\nappVersion: v@"},
		`v.go#Version = "(.+)"`:  {"v.go": "package v\nconst Version = \"@\""},
	} {
		t.Run(argument, func(t *testing.T) {
			for name, text := range content {
				content[name] = strings.ReplaceAll(text, "@", "1.4.2")
			}
			p := released(t, content)
			p.expect(0, "", "lockstep", "v1.4.2", argument)
			if a := p.expect(1, "VERSION_MISMATCH", "lockstep", "v1.4.2-rc1", argument); len(a.Findings) == 1 {
				equal(t, "line", a.Findings[0].Location.Line, 2)
			}
		})
	}
}

func TestLockstepWithoutAVersion(t *testing.T) {
	t.Parallel()
	p := newProduct(t, files{"VERSION": "1.9.0\r\n", "a.yaml": "version: 1.10", "b.json": `{"version": "1.10.0"}`})
	p.expect(0, "", "lockstep", "a.yaml", "b.json")
	p.says(p.expect(1, "VERSION_MISMATCH", "lockstep", "VERSION", "a.yaml", "b.json"), "VERSION has the version 1.9.0, but a.yaml has 1.10.0")
	p.commit(nil, "v1.9.0")
	p.expect(1, "VERSION_MISMATCH VERSION_MISMATCH", "lockstep", "VERSION", "a.yaml", "b.json")
}

func TestVersionsUnderAChoice(t *testing.T) {
	t.Parallel()
	group := func(v string) string { return "<PropertyGroup><Version>" + v + "</Version></PropertyGroup>" }
	p := newProduct(t, files{"a.csproj": "<Project>" + group("1.4.0") + "<Choose><When Condition='x'>" + group("1.3.0") + "</When><Otherwise>" + group("1.2.0") + "</Otherwise></Choose></Project>"})
	p.expect(1, "VERSION_MISMATCH VERSION_MISMATCH", "lockstep", "1.4.0", "a.csproj")
}

func TestPythonsPrereleases(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{{"1.4.0rc1", "1.4.0-rc1", ""}, {"1.4.0rc1", "1.4.0-rc.1", ""}, {"1.4.0b2", "1.4.0-beta.2", ""}, {"1.4.0.dev3", "1.4.0-dev.3", ""},
		{"1.4.0rc1", "1.4.0-rc2", "VERSION_MISMATCH"}, {"1.4.0rc1", "1.4.0", "VERSION_MISMATCH"}} {
		p := newProduct(t, files{"pyproject.toml": "[project]\nversion = '" + c[0] + "'", "VERSION": c[1]})
		p.expect(min(len(c[2]), 1), c[2], "lockstep", c[1], "pyproject.toml")
		p.expect(min(len(c[2]), 1), c[2], "lockstep", "pyproject.toml", "VERSION")
	}
}

func TestLockstepOnBadFiles(t *testing.T) {
	t.Parallel()
	p := newProduct(t, files{"none.json": "{}", "bad.toml": "a = 1\n[package\n", "bad.csproj": "<Project>\n<a></b>", "odd.csproj": "<Project><PropertyGroup><Version>$(X)</Version></PropertyGroup></Project>", ".env": "KEY=hunter2"})
	p.expect(1, "VERSION_MISSING VERSION_MISSING", "lockstep", "1.0.0", "none.json", "odd.csproj")
	p.says(p.expect(2, "SYNTAX_ERROR", "lockstep", "bad.toml"), "bad.toml:2:")
	p.says(p.expect(2, "SYNTAX_ERROR", "lockstep", "bad.csproj"), "bad.csproj:2:")
	p.expect(2, "NOT_FOUND", "lockstep", "1.0.0", "absent.json")
	p.expect(2, "INVALID_REQUEST", "lockstep", "1.0.0")
	p.expect(2, "INVALID_REQUEST", "lockstep", ".env#no group")
	p.hides("hunter2", "lockstep", ".env#KEY=(.*)")
}
