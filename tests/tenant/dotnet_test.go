//go:build linux

package tenant

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"umwelt/core/tenant"
	"umwelt/tests/hosts"
	"umwelt/tests/stores"
	"umwelt/tests/testenv"
)

func TestTheDotnetMeterHasTheCounters(t *testing.T) {
	dotnet := testenv.Program(t, "dotnet", "install the .NET 10 SDK")
	testenv.Built(t, "lib", "libumwelt.so")
	built := t.TempDir()
	testenv.Must(t, exec.Command(dotnet, "build", "testdata/meter", "-v", "quiet", "--disable-build-servers", "--artifacts-path", built))
	program := hosts.Host{dotnet, filepath.Join(built, "bin", "Meter", "debug", "Meter.dll")}
	stores.Each(t, func(t *testing.T, location string) {
		seen := testenv.Must(t, program.In(t, nil, location, smallCatalog(t), "System-2.6.0", "Bot-1.0.0", "System-2.5.0", "System-2.5.0", "System-2.5.0!"))
		const want = `octo_ck_embedded_import_skipped_total{model="System",reason="newer_installed"} 2; ` +
			`octo_ck_explicit_import_downgraded_total{model="System"} 1; octo_ck_model_revalidated_total{result="recovered"} 1`
		equal(t, strings.ReplaceAll(strings.TrimSpace(seen), "\n", "; "), want)
		equal(t, open(t, location).counters(tenant.StoreScope), want)
	})
}
