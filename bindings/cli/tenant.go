package main

import (
	"math"

	"github.com/spf13/cobra"

	"umwelt/core/engine"
	"umwelt/core/tenant"
)

var _ = register(func(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "tenant",
		Short: "Import models into tenants, behind the downgrade guard",
		Long: `Keep track of the CK models that each tenant holds, in a .umw file or in
PostgreSQL. Imports are guarded against downgrades, and every change re-validates
the tenant.`,
		Example: `  umwelt tenant import System-2.2.2 --tenant acme --store tenants.umw --catalog ./catalog
  umwelt tenant status --tenant acme --store tenants.umw`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.tenantImport(), a.tenantApply(), a.tenantFixAll(), a.tenantStatus(), a.tenantConfirm(), a.tenantMetrics(), a.tenantMigrate())
	hidePasswords(command)
	cobra.OnInitialize(a.readStore)
	return command
})

func addTenant(command *cobra.Command, name *string) *cobra.Command {
	command.Flags().StringVarP(name, "tenant", "t", "", "the tenant's `name`")
	_ = command.MarkFlagRequired("tenant") // the flag was just added
	return command
}

func addPlanFlags(command *cobra.Command, caution *tenant.Caution, services *map[string]string) {
	flags := command.Flags()
	flags.BoolVar(&caution.DryRun, "dry-run", false, "show what would happen, and change nothing")
	flags.BoolVar(&caution.Force, "force", false, "go ahead although an installed model turns ResolveFailed")
	flags.StringToStringVar(services, "services", nil, "a model that the services ship, as `Name=1.2.3`; repeatable")
}

func (a *app) tenantImport() *cobra.Command {
	request := engine.TenantImportRequest{Mode: tenant.Embedded}
	command := &cobra.Command{
		Use:   "import MODEL",
		Short: "Import a model, and re-validate the tenant",
		Long: `Import a model: an exact id from the catalogs, or a compiled file. An embedded
import never downgrades; an explicit one may. Its dependencies are not installed
for it: until the tenant holds them it is ResolveFailed, and the exit code is 1.`,
		Example: `  umwelt tenant import System-2.2.2 --tenant acme --store tenants.umw --catalog ./catalog
  umwelt tenant import System-2.2.0 --mode explicit --tenant acme --store tenants.umw --catalog ./catalog`,
		Args: needs(1, 1),
		RunE: func(_ *cobra.Command, arguments []string) error {
			if namesFile(arguments[0]) {
				request.Source = new(sourceOf(arguments[0]))
			} else {
				request.Model = arguments[0]
			}
			return run(a, (*engine.Engine).TenantImport, request, presentImport)
		},
	}
	addChoice(command, command.Flags(), &request.Mode, "mode", request.Mode.Choices(), "who asks for the import")
	return addTenant(command, &request.Tenant)
}

func (a *app) tenantApply() *cobra.Command {
	var request engine.TenantApplyRequest
	command := &cobra.Command{
		Use:   "apply BLUEPRINT | RANGE...",
		Short: "Install a blueprint's models",
		Long: `Rehearse a blueprint on the tenant as "umwelt resolve" does, and install its models
if that passes. The tenant must hold the service-managed models that they need,
unless --services names the versions to install.`,
		Example: `  umwelt tenant apply blueprint.yaml --tenant acme --store tenants.umw --catalog ./catalog --dry-run`,
		Args:    needs(1, math.MaxInt),
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Source, request.Dependencies = sourceOrRanges(arguments)
			return run(a, (*engine.Engine).TenantApply, request, presentApply)
		},
	}
	addPlanFlags(command, &request.Caution, &request.Services)
	return addTenant(command, &request.Tenant)
}

func (a *app) tenantFixAll() *cobra.Command {
	var request engine.TenantFixAllRequest
	command := &cobra.Command{
		Use:   "fix-all",
		Short: "Upgrade all of a tenant's models",
		Long: `Take each model to the newest release of its major, dependencies first, and install
what is missing. If that would turn a model ResolveFailed, nothing is changed.`,
		Example: `  umwelt tenant fix-all --tenant acme --store tenants.umw --catalog ./catalog --dry-run`,
		Args:    needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return run(a, (*engine.Engine).TenantFixAll, request, presentFixAll)
		},
	}
	addPlanFlags(command, &request.Caution, &request.Services)
	command.Flags().BoolVar(&request.AllowMajor, "allow-major", false, "let models move to a newer major")
	return addTenant(command, &request.Tenant)
}

func (a *app) tenantStatus() *cobra.Command {
	var request engine.TenantStatusRequest
	return addTenant(&cobra.Command{
		Use:     "status",
		Short:   "List a tenant's models and pending migrations",
		Long:    `List a tenant's models and pending migrations. The exit code is 1 if a model is ResolveFailed.`,
		Example: `  umwelt tenant status --tenant acme --store tenants.umw`,
		Args:    needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return run(a, (*engine.Engine).TenantStatus, request, presentStatus)
		},
	}, &request.Tenant)
}

func (a *app) tenantConfirm() *cobra.Command {
	var request engine.TenantConfirmRequest
	return addTenant(&cobra.Command{
		Use:     "confirm MIGRATION...",
		Short:   "Record that data migrations have run",
		Example: `  umwelt tenant confirm System/1 --tenant acme --store tenants.umw`,
		Args:    needs(1, math.MaxInt),
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Migrations = arguments
			return run(a, (*engine.Engine).TenantConfirm, request, presentConfirm)
		},
	}, &request.Tenant)
}

func (a *app) tenantMetrics() *cobra.Command {
	return &cobra.Command{
		Use:     "metrics",
		Short:   "Print the store's counters as Prometheus text",
		Example: `  umwelt tenant metrics --store tenants.umw`,
		Args:    needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			request := engine.MetricsRequest{Scope: tenant.StoreScope}
			if a.output != "text" {
				return run(a, (*engine.Engine).Metrics, request, presentMetrics)
			}
			result, err := call(a, (*engine.Engine).Metrics, request)
			if err != nil {
				return err
			}
			return write([]byte(result.Prometheus))
		},
	}
}

func (a *app) tenantMigrate() *cobra.Command {
	return &cobra.Command{
		Use:   "migrate",
		Short: "Create the store, or convert it to this release's storage version",
		Long: `Create the store, or convert it to this release's storage version. A PostgreSQL
database changes its tables only through this command; back it up first. A .umw
file needs no such step.`,
		Example: `  umwelt tenant migrate --store postgres://umwelt@db.example.com/tenants`,
		Args:    needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return run(a, (*engine.Engine).TenantMigrate, engine.TenantMigrateRequest{}, presentMigrate)
		},
	}
}
