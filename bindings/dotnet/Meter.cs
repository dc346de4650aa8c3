using System.Diagnostics.Metrics;

namespace Umwelt;

public sealed partial class UmweltEngine
{
    /// <summary>
    /// The name of the <see cref="Meter"/> with the counters of the downgrade guard and of re-validation.
    /// They cover every engine of this process, disposed ones included.
    /// </summary>
    public const string MeterName = "Meshmakers.Octo.MongoDb";

    // The native library does the counting. This engine, which has no store, is opened when a listener first asks.
    private static readonly Lazy<UmweltEngine> CounterReader = new(() => Open(), LazyThreadSafetyMode.PublicationOnly);
    private static readonly Meter TenantMeter = new(MeterName);

    static UmweltEngine()
    {
        Publish("octo_ck_embedded_import_skipped_total", "Embedded imports that were skipped to keep a newer version.");
        Publish("octo_ck_explicit_import_downgraded_total", "Explicit imports that lowered a version.");
        Publish("octo_ck_model_revalidated_total", "Re-validations of ResolveFailed models, by their result.");
    }

    private static void Publish(string name, string description) =>
        TenantMeter.CreateObservableCounter(name, () => Observe(name), description: description);

    private static IEnumerable<Measurement<long>> Observe(string name) =>
        from counter in CounterReader.Value.Metrics(new() { Scope = TenantMetricsScope.Process }).Counters
        where counter.Name == name
        select new Measurement<long>(counter.Value, counter.Labels.Select(label => KeyValuePair.Create(label.Key, (object?)label.Value)));
}
