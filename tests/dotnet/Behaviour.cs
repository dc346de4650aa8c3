// Here git is stuck, so a call from git runs until it is cancelled.
static class Behaviour
{
    public static async Task Run()
    {
        using var engine = UmweltEngine.Open();
        await TypedResults(engine);
        Errors(engine);
        ToleratesANewerEngine();
        CancelsARunningCall(engine);
        CancelRacesWithTheStart(engine);
        DisposeCancelsAndRefuses();
        await StuckCallsLeaveThePoolFree(engine);
    }

    static async Task TypedResults(UmweltEngine engine)
    {
        foreach (var result in new[] { engine.Classify(Pair), await engine.ClassifyAsync(Pair) })
        {
            Check(result.Level == Level.Major && result.MinimumVersion == "2.0.0" && result.Changes[0].Old?.File == "old.json");
        }
        var named = Pair with { Old = new() { Text = File.ReadAllText("old.json"), Name = "größe \"𝄞\".json" } };
        Check(engine.Classify(named).Changes[0].Old?.File == named.Old.Name);
        Check((await engine.CallAsync("hello", JsonElement.Parse("{}"))).GetProperty("abi").GetInt32() == (await engine.HelloAsync()).Abi);
    }

    static void Errors(UmweltEngine engine)
    {
        Check(Throws<UmweltException>(engine.ClassifyAsync(Missing)).Code == ErrorCodes.NotFound);
        Check(Throws<UmweltException>(() => engine.Classify(Pair with { Old = new() { Text = "{\n]" } })).Location?.Line == 2);
        Check(Throws<UmweltException>(() => engine.Classify(Pair with { Old = new() { Text = "\ud800" } })).Code == ErrorCodes.InvalidRequest);
        Check(Throws<UmweltException>(() => engine.Classify(Pair with { Old = new() { Files = new Dictionary<string, string> { ["\ud800"] = "" } } })).Code == ErrorCodes.InvalidRequest);
        Check(Throws<UmweltException>(() => engine.Classify(FromGit with { TimeoutMs = 20 })).Code == ErrorCodes.Timeout);
        Check(Throws<UmweltException>(() => UmweltEngine.Open(new() { Limits = new() { MaxDepth = -1 } })).Message.Contains("maxDepth"));
        Throws<ArgumentNullException>(() => engine.Classify(null!));
    }

    static void ToleratesANewerEngine()
    {
        var result = JsonSerializer.Deserialize("""{"format":"protobuf","level":"epic","changes":[],"novelty":{"a":[1]}}""", UmweltJson.Default.ClassifyResult)!;
        Check(result.Level.Value == "epic" && result.Level != Level.Major && result.Format == "protobuf");
    }

    static Task Started(Func<Task> start)
    {
        File.Delete("started");
        var call = start();
        Check(SpinWait.SpinUntil(() => File.Exists("started"), TimeSpan.FromSeconds(30)));
        return call;
    }

    static void CancelsARunningCall(UmweltEngine engine)
    {
        foreach (var blocking in new[] { false, true })
        {
            using var source = new CancellationTokenSource();
            var call = Started(() => blocking ? Task.Run(() => engine.Classify(FromGit, source.Token)) : engine.ClassifyAsync(FromGit, source.Token));
            source.Cancel();
            var cancelled = Throws<OperationCanceledException>(call);
            Check(cancelled.CancellationToken == source.Token && cancelled.InnerException is UmweltException { Code: ErrorCodes.Cancelled });
            Throws<OperationCanceledException>(() => engine.Hello(null, source.Token));
        }
    }

    static void CancelRacesWithTheStart(UmweltEngine engine)
    {
        // The longer an envelope takes to read, the more surely the cancel overtakes it.
        var padded = FromGit with { New = new() { Text = new string(' ', 1 << 20) + File.ReadAllText("new.json") } };
        for (var round = 0; round < 200; round++)
        {
            using var source = new CancellationTokenSource();
            var call = engine.ClassifyAsync(padded, source.Token);
            for (var delay = Stopwatch.StartNew(); delay.Elapsed.TotalMicroseconds < round * 5;) { }
            source.Cancel();
            Throws<OperationCanceledException>(call);
        }
    }

    static async Task StuckCallsLeaveThePoolFree(UmweltEngine engine)
    {
        ThreadPool.GetMinThreads(out var workers, out var ports);
        Check(ThreadPool.SetMaxThreads(workers, ports));
        using var source = new CancellationTokenSource();
        var calls = Enumerable.Range(0, 100).Select(_ => engine.ClassifyAsync(FromGit, source.Token)).ToList();
        await Task.Delay(100).ContinueWith(_ => source.Cancel());
        await Task.WhenAll(calls).ContinueWith(_ => Check(calls.TrueForAll(call => call.IsCanceled)));
    }

    static void DisposeCancelsAndRefuses()
    {
        var engine = UmweltEngine.Open();
        var call = Started(() => engine.ClassifyAsync(FromGit));
        engine.Dispose();
        engine.Dispose();
        Check(Throws<UmweltException>(call).Code == ErrorCodes.Cancelled);
        Throws<ObjectDisposedException>(() => engine.Hello());
        Throws<ObjectDisposedException>(engine.ClassifyAsync(Pair));
    }
}
