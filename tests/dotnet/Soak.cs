using System.Runtime.CompilerServices;

// Does everything at once that is known to kill a .NET process with Go in it.
static class Soak
{
    static readonly UmweltEngine Engine = UmweltEngine.Open(new() { Store = "soak.umw" });
    static volatile object? nothing = null;
    static volatile int zero = 0;

    public static async Task Run(TimeSpan length, string catalog)
    {
        Engine.Hello();
        (string Name, int Threads, Action Step)[] jobs =
        [
            ("calls", 8, Call), ("calls from git", 1, CallFromGit), ("imports over HTTP", 2, () => Import(catalog)),
            ("collections", 1, Collect), ("exceptions", 2, Fault), ("threads", 1, ChurnThreads), ("process bursts", 1, StartProcesses),
        ];
        var clock = Stopwatch.StartNew();
        var counts = await Task.WhenAll(jobs.Select(async job =>
        {
            var rounds = await Task.WhenAll(Enumerable.Range(0, job.Threads).Select(_ => Task.Factory.StartNew(() =>
            {
                var done = 0;
                for (; done == 0 || clock.Elapsed < length; done++) job.Step();
                return done;
            }, TaskCreationOptions.LongRunning)));
            return $"{rounds.Sum()} {job.Name}";
        }));
        Console.WriteLine(string.Join(", ", counts));
    }

    static void Call()
    {
        Check(Engine.Classify(Pair).Level == Level.Major);
        Check(Engine.Hello().Abi == 1);
        if (Random.Shared.Next(16) == 0) Fault();
    }

    static void CallFromGit() => Check(Engine.ClassifyAsync(FromGit).Result.Level == Level.Major);

    static void Import(string catalog) =>
        Check(Engine.TenantImport(new() { Catalogs = [catalog], Tenant = $"t{Guid.NewGuid():N}", Model = "Meter-1.0.0" }).Installed == "1.0.0");

    static void Collect()
    {
        UmweltEngine.Open(); // left for the finalizer
        GC.Collect(Random.Shared.Next(3), GCCollectionMode.Forced, blocking: true, compacting: true);
        Thread.Sleep(2);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Fault()
    {
        Throws<NullReferenceException>(() => nothing!.GetHashCode());
        Throws<DivideByZeroException>(() => zero = 1 / zero);
        Check(File.ReadAllText("/proc/thread-self/status").Contains("SigBlk:\t0000000000000000"));
    }

    static void ChurnThreads()
    {
        var threads = Enumerable.Range(0, 4).Select(_ => new Thread(() => { Call(); Fault(); }, 256 << 10)).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
    }

    static void StartProcesses()
    {
        foreach (var child in Enumerable.Range(0, 8).Select(_ => Process.Start("sh", ["-c", "exit 7"])).ToList())
        {
            using (child)
            {
                Check(child.WaitForExit(TimeSpan.FromSeconds(30)) && child.ExitCode == 7);
            }
        }
    }
}
