namespace Umwelt;

/// <summary>
/// Passes a token's cancellation on to a call until it is disposed. Check the token once after
/// creating the watch: it does nothing about a token that was already cancelled.
/// </summary>
internal sealed class CancellationWatch : IDisposable
{
    private readonly CancellationTokenRegistration registration;
    private volatile bool running;

    internal CancellationWatch(Func<bool> tryCancel, CancellationToken token)
    {
        registration = token.Register(() =>
        {
            // A cancel can overtake its call on the way to the engine.
            while (running && !tryCancel())
            {
                Thread.Sleep(1);
            }
        });
        Interlocked.Exchange(ref running, true);
    }

    public void Dispose()
    {
        running = false;
        registration.Dispose();
    }
}
