namespace Umwelt;

/// <summary>An operation could not run. Findings are not exceptions: they are part of a result.</summary>
/// <param name="code">One of <see cref="ErrorCodes"/>.</param>
/// <param name="message">The place and the cause.</param>
/// <param name="innerException">The exception that led to this one.</param>
public sealed class UmweltException(string code, string message, Exception? innerException = null) : Exception(message, innerException)
{
    internal UmweltException(Failure failure) : this(failure.Code, failure.Message) => Location = failure.Location;

    /// <summary>One of <see cref="ErrorCodes"/>, or a code that a newer engine adds. It is stable; branch on it.</summary>
    public string Code { get; } = code;

    /// <summary>The place in the input, if there is one.</summary>
    public Location? Location { get; }
}
