package gate

import (
	"html"
	"os"
	"os/exec"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

func TestDotnetBuildIsAGate(t *testing.T) {
	dotnet := testenv.Program(t, "dotnet", "install the .NET SDK")
	p := newProject(t, nil)
	p.release("Pump-1.0.0", language2, "A", "B")
	// The folder's name would break a command line that held it.
	const app = "it's $HOME & more"
	if err := os.MkdirAll(p.path(app), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(p.path("Pump"), p.path(app+"/ConstructionKit")); err != nil {
		t.Fatal(err)
	}
	p.write(map[string]string{
		app + "/nuget.config": `<configuration><packageSources><clear /></packageSources></configuration>`,
		app + "/app.csproj": `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <UmweltTool>` + html.EscapeString(testenv.Built(t, "bin", "umwelt")) + `</UmweltTool>
  </PropertyGroup>
  <Import Project="` + html.EscapeString(testenv.Root("bindings", "dotnet", "msbuild", "Umwelt.targets")) + `" />
</Project>`,
	})
	build := func(exit int, arguments ...string) string {
		t.Helper()
		command := exec.Command(dotnet, append([]string{"build", "--disable-build-servers", "-tl:off"}, arguments...)...)
		command.Dir = p.path(app)
		command.Env = append(append(os.Environ(), p.environment...), "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=0",
			"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "TF_BUILD=")
		outcome := testenv.Run(t, command)
		if outcome.Exit != exit {
			t.Fatalf("dotnet build exited with %d:\n%s%s", outcome.Exit, outcome.Stdout, outcome.Stderr)
		}
		return outcome.Stdout
	}
	p.replace(app+"/ConstructionKit/attributes/all.yaml", "B\n    valueType: String", "B\n    valueType: Int")
	contains(t, build(1), "/ConstructionKit/attributes/all.yaml(5,5): error OCTO-CK200: ", "at least 2.0.0", "Pump 1.0.0: baseline 1.0.0", "required level MAJOR")
	p.replace(app+"/ConstructionKit/ckModel.yaml", "Pump-1.0.0", "Pump-2.0.0")
	contains(t, build(0, "--no-restore"), "Pump 2.0.0: baseline 1.0.0")

	gateAlone := []string{"--no-restore", "-t:UmweltCkGate", "-p:UmweltCatalogs=gone"}
	if output := build(0, gateAlone...); !strings.Contains(output, "OCTO-CK202") || strings.Contains(output, "warning OCTO") {
		t.Errorf("a local build must only mention the outage:\n%s", output)
	}
	contains(t, build(1, append(gateAlone, "-p:ContinuousIntegrationBuild=true")...), "error OCTO-CK202")
	build(0, append(gateAlone, "-p:TF_BUILD=True", "-p:OctoCkCompatibilityBaseline=Local")...)
}
