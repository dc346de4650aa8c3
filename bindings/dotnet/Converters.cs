using System.ComponentModel;
using System.Text;

namespace Umwelt;

/// <summary>An enumeration that can also hold a value that it does not list.</summary>
/// <typeparam name="TSelf">The enumeration.</typeparam>
public interface IChoice<TSelf> where TSelf : IChoice<TSelf>
{
    /// <summary>The name in JSON.</summary>
    string Value { get; }

    /// <summary>Takes a value by its name in JSON.</summary>
    static abstract TSelf From(string value);
}

/// <summary>Writes an enumeration as a string. It is public so that your own JSON contexts can hold results.</summary>
/// <typeparam name="T">The enumeration.</typeparam>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed class ChoiceConverter<T> : JsonConverter<T> where T : IChoice<T>
{
    /// <inheritdoc/>
    public override T Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) => T.From(reader.GetString() ?? "");

    /// <inheritdoc/>
    public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) => writer.WriteStringValue(value.Value);
}

/// <summary>Refuses half a surrogate pair, which the writer would silently replace.</summary>
internal sealed class WellFormedString : JsonConverter<string>
{
    private static readonly UTF8Encoding Strict = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    public override string? Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) => reader.GetString();

    public override string ReadAsPropertyName(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) => reader.GetString()!;

    public override void Write(Utf8JsonWriter writer, string value, JsonSerializerOptions options) => writer.WriteStringValue(Checked(value));

    public override void WriteAsPropertyName(Utf8JsonWriter writer, string value, JsonSerializerOptions options) => writer.WritePropertyName(Checked(value));

    private static string Checked(string value)
    {
        try
        {
            _ = Strict.GetByteCount(value);
            return value;
        }
        catch (EncoderFallbackException cause)
        {
            throw new UmweltException(ErrorCodes.InvalidRequest, $"a string has half a surrogate pair at index {cause.Index}, so it has no UTF-8 form", cause);
        }
    }
}
