using System.Collections.Concurrent;

namespace Umwelt;

/// <summary>
/// The threads on which asynchronous calls wait for the engine. On the thread pool, a few slow calls
/// would starve everything else, even the timers that are meant to cancel them.
/// </summary>
internal static class Waiters
{
    private const int MostThreads = 64;

    private static readonly SemaphoreSlim Turns = new(MostThreads);
    private static readonly BlockingCollection<Action> Work = [];

    // The number of threads, and of calls that have a turn.
    private static int threads, calls;

    internal static async Task<T> Run<T>(Func<T> call, CancellationToken token)
    {
        await Turns.WaitAsync(token).ConfigureAwait(false);
        try
        {
            if (Interlocked.Increment(ref calls) > Volatile.Read(ref threads))
            {
                new Thread(Serve) { IsBackground = true, Name = "Umwelt" }.UnsafeStart();
                Interlocked.Increment(ref threads);
            }
            var outcome = new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);
            Work.Add(() => Complete(outcome, call), CancellationToken.None);
            return await outcome.Task.ConfigureAwait(false);
        }
        finally
        {
            Interlocked.Decrement(ref calls);
            Turns.Release();
        }
    }

    private static void Serve()
    {
        while (true)
        {
            Work.Take()();
        }
    }

    private static void Complete<T>(TaskCompletionSource<T> outcome, Func<T> call)
    {
        try
        {
            outcome.SetResult(call());
        }
        catch (Exception failure)
        {
            outcome.SetException(failure);
        }
    }
}
