using System.Buffers;
using System.Text.Encodings.Web;
using System.Text.Json.Serialization.Metadata;

namespace Umwelt;

/// <summary>Writes and reads envelopes.</summary>
internal static class Wire
{
    /// <summary>A witness may be nested as deeply as a document.</summary>
    internal const int MaxDepth = 10_100;

    // The default encoder escapes for HTML, and would make a contract's text several times longer.
    private static readonly JsonWriterOptions Writing = new() { Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping, MaxDepth = MaxDepth };

    internal static ReadOnlyMemory<byte> Envelope<T>(long id, string operation, T payload, JsonTypeInfo<T> type)
    {
        ArgumentNullException.ThrowIfNull(payload, "request");
        var bytes = new ArrayBufferWriter<byte>(512);
        using var writer = new Utf8JsonWriter(bytes, Writing);
        writer.WriteStartObject();
        writer.WriteNumber("v"u8, UmweltEngine.Protocol);
        writer.WriteNumber("id"u8, id);
        writer.WriteString("op"u8, operation);
        writer.WritePropertyName("payload"u8);
        JsonSerializer.Serialize(writer, payload, type);
        writer.WriteEndObject();
        writer.Flush();
        return bytes.WrittenMemory;
    }

    /// <summary>Returns an envelope's result, or throws its error.</summary>
    internal static T Result<T>(ReadOnlySpan<byte> envelope, JsonTypeInfo<T> type)
    {
        var reader = new Utf8JsonReader(envelope, new JsonReaderOptions { MaxDepth = MaxDepth });
        reader.Read();
        while (reader.Read() && reader.TokenType == JsonTokenType.PropertyName)
        {
            if (reader.ValueTextEquals("result"u8))
            {
                return JsonSerializer.Deserialize(ref reader, type)!;
            }
            if (reader.ValueTextEquals("error"u8))
            {
                throw new UmweltException(JsonSerializer.Deserialize(ref reader, UmweltJson.Default.Failure)!);
            }
            reader.Skip();
        }
        throw new UmweltException(ErrorCodes.Internal, "the answer has neither a result nor an error");
    }
}
