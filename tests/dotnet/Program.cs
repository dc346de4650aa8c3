// The .NET side of the tests and benchmarks. dotnet_test.go says how each mode is run.
try
{
    await (args switch
    {
        ["behaviour"] => Behaviour.Run(),
        ["conformance", var options] => Conformance.Run(options),
        ["soak", var seconds, var catalog] => Soak.Run(TimeSpan.FromSeconds(double.Parse(seconds)), catalog),
        ["memory"] => Memory.Run(),
        ["time", var form, var operation, var payload, var count, var options] => Timing.Run(form, operation, payload, int.Parse(count), options),
        _ => throw new ArgumentException("no such mode"),
    });
    return 0;
}
catch (UmweltException failure)
{
    Console.Error.WriteLine($"{failure.Code}: {failure}");
    return 1;
}

static class Checks
{
    public static readonly ClassifyRequest Pair = new() { Old = new() { Path = "old.json" }, New = new() { Path = "new.json" } };
    public static readonly ClassifyRequest FromGit = Pair with { Old = new() { Git = new() { Rev = "HEAD", Path = "old.json" } } };
    public static readonly ClassifyRequest Missing = Pair with { Old = new() { Path = "missing.json" } };

    public static void Check(bool holds, [System.Runtime.CompilerServices.CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds) throw new InvalidOperationException($"failed: {what}");
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T expected) { return expected; }
        throw new InvalidOperationException($"no {typeof(T).Name}");
    }

    public static T Throws<T>(Task task) where T : Exception => Throws<T>(() => task.WaitAsync(TimeSpan.FromSeconds(30)).GetAwaiter().GetResult());
}
