// Imports each model with an engine of its own, and prints what a listener to the meter sees.
using System.Diagnostics.Metrics;
using Umwelt;

using var listener = new MeterListener();
listener.InstrumentPublished = (instrument, _) =>
{
    if (instrument.Meter.Name == "Meshmakers.Octo.MongoDb") listener.EnableMeasurementEvents(instrument);
};
listener.SetMeasurementEventCallback<long>((instrument, value, tags, _) =>
    Console.WriteLine($"{instrument.Name}{{{string.Join(",", tags.ToArray().Select(tag => $"{tag.Key}=\"{tag.Value}\""))}}} {value}"));
listener.Start();

foreach (var model in args[2..])
{
    using var engine = UmweltEngine.Open(new() { Store = args[0], Catalogs = [args[1]] });
    var mode = model.EndsWith('!') ? TenantImportMode.Explicit : TenantImportMode.Embedded;
    await engine.TenantImportAsync(new() { Tenant = "acme", Model = model.TrimEnd('!'), Mode = mode });
}
listener.RecordObservableInstruments();
