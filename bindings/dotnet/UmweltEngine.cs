using System.Globalization;
using System.Text.Json.Serialization.Metadata;

namespace Umwelt;

/// <summary>
/// Runs Umwelt's operations in this process. An engine takes any number of calls at once, so one is
/// enough for a service.
/// </summary>
/// <example>
/// <code>
/// using var engine = UmweltEngine.Open();
/// var result = engine.Classify(new() { Old = new() { Path = "old.json" }, New = new() { Path = "new.json" } });
/// </code>
/// </example>
public sealed partial class UmweltEngine : IDisposable
{
    private readonly Native.EngineHandle handle;
    private long lastId;

    private UmweltEngine(Native.EngineHandle handle) => this.handle = handle;

    /// <summary>Opens an engine. It touches neither the catalogs nor the store yet.</summary>
    /// <exception cref="UmweltException">The options are wrong, or the native library is missing or has another ABI version.</exception>
    public static UmweltEngine Open(EngineOptions? options = null)
    {
        Native.CheckAbi();
        var json = JsonSerializer.SerializeToUtf8Bytes(options ?? new(), UmweltJson.Default.EngineOptions);
        var status = Native.Open(json, (nuint)json.Length, out var handle, out var error);
        using (error)
        {
            return status == 0 ? new(handle) : throw new UmweltException(JsonSerializer.Deserialize(error.Json, UmweltJson.Default.Failure)!);
        }
    }

    /// <summary>Runs an operation by its name, without types.</summary>
    /// <exception cref="UmweltException">The operation could not run.</exception>
    public JsonElement Call(string operation, JsonElement payload, CancellationToken cancellationToken = default) =>
        Run(operation, payload, UmweltJson.Default.JsonElement, UmweltJson.Default.JsonElement, cancellationToken);

    /// <inheritdoc cref="Call"/>
    public Task<JsonElement> CallAsync(string operation, JsonElement payload, CancellationToken cancellationToken = default) =>
        RunAsync(operation, payload, UmweltJson.Default.JsonElement, UmweltJson.Default.JsonElement, cancellationToken);

    /// <summary>Cancels the running calls, and waits for them. Later calls throw <see cref="ObjectDisposedException"/>.</summary>
    public void Dispose() => handle.CancelAndDispose();

    private TResult Run<TRequest, TResult>(string operation, TRequest request, JsonTypeInfo<TRequest> requestType, JsonTypeInfo<TResult> resultType, CancellationToken token)
    {
        var id = Interlocked.Increment(ref lastId);
        return Exchange(id, Wire.Envelope(id, operation, request, requestType), resultType, token);
    }

    private async Task<TResult> RunAsync<TRequest, TResult>(string operation, TRequest request, JsonTypeInfo<TRequest> requestType, JsonTypeInfo<TResult> resultType, CancellationToken token)
    {
        // These do no work, so another thread would only add to their cost.
        if (operation is "hello" or "cancel")
        {
            return Run(operation, request, requestType, resultType, token);
        }
        var id = Interlocked.Increment(ref lastId);
        var envelope = Wire.Envelope(id, operation, request, requestType);
        return await Waiters.Run(() => Exchange(id, envelope, resultType, token), token).ConfigureAwait(false);
    }

    private T Exchange<T>(long id, ReadOnlyMemory<byte> envelope, JsonTypeInfo<T> resultType, CancellationToken token)
    {
        ObjectDisposedException.ThrowIf(handle.IsClosed, this);
        using var watch = token.CanBeCanceled ? new CancellationWatch(() => TryCancel(id), token) : null;
        token.ThrowIfCancellationRequested();
        Native.Call(handle, envelope.Span, (nuint)envelope.Length, out var answer);
        try
        {
            return Wire.Result(answer.Json, resultType);
        }
        catch (UmweltException cause) when (token.IsCancellationRequested)
        {
            throw new OperationCanceledException(cause.Message, cause, token);
        }
        finally
        {
            answer.Dispose();
        }
    }

    private bool TryCancel(long id)
    {
        try
        {
            return Cancel(new() { Id = id.ToString(CultureInfo.InvariantCulture) }).Cancelled;
        }
        catch (Exception closed) when (closed is UmweltException or ObjectDisposedException)
        {
            return true; // closing the engine has ended the call too
        }
    }
}
