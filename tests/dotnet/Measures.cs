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
    public static async Task Run(string form, string operation, string payload, int count)
    {
        using var engine = UmweltEngine.Open();
        var call = (operation, form) switch
        {
            ("hello", "sync") => Blocking(() => engine.Hello()),
            ("hello", _) => () => engine.HelloAsync(),
            _ => Classify(engine, form, JsonSerializer.Deserialize(payload, UmweltJson.Default.ClassifyRequest)!),
        };
        var clock = Stopwatch.StartNew();
        while (clock.Elapsed.TotalSeconds < 3) await call();
        clock.Restart();
        for (var i = 0; i < count; i++) await call();
        Console.WriteLine($"{clock.Elapsed.TotalSeconds / count:F9}");
    }

    static Func<Task> Classify(UmweltEngine engine, string form, ClassifyRequest request) =>
        form == "sync" ? Blocking(() => engine.Classify(request)) : () => engine.ClassifyAsync(request);

    static Func<Task> Blocking(Action call) => () => { call(); return Task.CompletedTask; };
}
