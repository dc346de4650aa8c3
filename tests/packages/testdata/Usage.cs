using Umwelt;

using var engine = UmweltEngine.Open();
var pair = new ClassifyRequest { Old = new() { Path = "old.json" }, New = new() { Path = "new.json" } };
var result = await engine.ClassifyAsync(pair, CancellationToken.None);
try
{
    engine.Classify(pair with { Old = new() { Path = "absent" } });
}
catch (UmweltException e)
{
    Console.WriteLine($"{result.Level} {engine.Classify(pair).Changes[0].Level} {e.Code} {engine.Hello().Engine}");
}
