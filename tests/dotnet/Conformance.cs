using System.Reflection;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;

// Answers envelopes through the typed methods, so that whatever the types lose shows.
static class Conformance
{
    static readonly JsonSerializerOptions Exact = new(UmweltJson.Default.Options) { UnmappedMemberHandling = JsonUnmappedMemberHandling.Disallow };

    public static async Task Run(string options)
    {
        using var engine = UmweltEngine.Open(JsonSerializer.Deserialize<EngineOptions>(options, Exact));
        while (Console.ReadLine() is { } line)
        {
            var request = JsonElement.Parse(line);
            var answer = new JsonObject();
            try
            {
                answer["result"] = await Call(engine, request.GetProperty("op").GetString()!, request.GetProperty("payload"));
            }
            catch (UmweltException e)
            {
                answer["error"] = JsonSerializer.SerializeToNode(new Failure { Code = e.Code, Message = e.Message, Location = e.Location }, Exact);
            }
            Console.WriteLine(answer.ToJsonString());
        }
    }

    static async Task<JsonNode?> Call(UmweltEngine engine, string operation, JsonElement payload)
    {
        var method = typeof(UmweltEngine).GetMethod(operation.Replace(".", "") + "Async", BindingFlags.Public | BindingFlags.Instance | BindingFlags.IgnoreCase);
        object? request;
        try
        {
            request = payload.Deserialize(method?.GetParameters()[0].ParameterType ?? throw new JsonException("no such method"), Exact);
        }
        catch (JsonException cause)
        {
            engine.Call(operation, payload);
            throw new InvalidOperationException($"the engine takes a payload of {operation} that the types cannot express", cause);
        }
        var call = (Task)method.Invoke(engine, [request, CancellationToken.None])!;
        await call;
        var result = call.GetType().GetProperty("Result")!;
        return JsonSerializer.SerializeToNode(result.GetValue(call), result.PropertyType, Exact);
    }
}
