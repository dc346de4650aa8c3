// Prints the resident bytes after a warm-up, and again 200,000 calls later.
static class Memory
{
    public static async Task Run()
    {
        using var engine = UmweltEngine.Open();
        using var source = new CancellationTokenSource();
        foreach (var calls in new[] { 60_000, 200_000 })
        {
            for (var done = 0; done < calls; done += 50)
            {
                await engine.ClassifyAsync(Pair, source.Token);
                Throws<UmweltException>(() => engine.Classify(Missing));
                for (var i = 0; i < 48; i++) engine.Hello(null, source.Token);
            }
            GC.Collect(2, GCCollectionMode.Aggressive, blocking: true, compacting: true);
            Console.WriteLine(Environment.WorkingSet);
        }
    }
}

// Prints the seconds that one typed call takes, once the JIT has settled.
static class Timing
{
    public static async Task Run(string form, string operation, string payload, int count, string options)
    {
        using var engine = UmweltEngine.Open(JsonSerializer.Deserialize<EngineOptions>(options, UmweltJson.Default.Options));
        var call = (operation, form) switch
        {
            ("hello", "sync") => Blocking(() => engine.Hello()),
            ("hello", _) => () => engine.HelloAsync(),
            ("classify", _) => Classify(engine, form, JsonSerializer.Deserialize(payload, UmweltJson.Default.ClassifyRequest)!),
            _ => ByName(engine, operation, payload),
        };
        var clock = Stopwatch.StartNew();
        while (clock.Elapsed.TotalSeconds < 3) await call();
        clock.Restart();
        for (var i = 0; i < count; i++) await call();
        Console.WriteLine($"{clock.Elapsed.TotalSeconds / count:F9}");
    }

    static Func<Task> Classify(UmweltEngine engine, string form, ClassifyRequest request) =>
        form == "sync" ? Blocking(() => engine.Classify(request)) : () => engine.ClassifyAsync(request);

    static Func<Task> ByName(UmweltEngine engine, string operation, string payload)
    {
        var method = typeof(UmweltEngine).GetMethods().First(m => m.Name.Equals(operation.Replace(".", ""), StringComparison.OrdinalIgnoreCase));
        var request = JsonSerializer.Deserialize(payload, method.GetParameters()[0].ParameterType, UmweltJson.Default.Options);
        return Blocking(() => method.Invoke(engine, [request, CancellationToken.None]));
    }

    static Func<Task> Blocking(Action call) => () => { call(); return Task.CompletedTask; };
}
