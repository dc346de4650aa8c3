using System.Runtime.InteropServices;

namespace Umwelt;

/// <summary>The functions of umwelt.h.</summary>
internal static unsafe partial class Native
{
    // On Windows, "umwelt" would find this assembly.
    private const string Library = "libumwelt";

    static Native() => NativeLibrary.SetDllImportResolver(typeof(Native).Assembly, (_, _, _) =>
        Environment.GetEnvironmentVariable("UMWELT_LIBRARY") is { Length: > 0 } file ? NativeLibrary.Load(file) : 0);

    /// <summary>Loads the library, and refuses one that this binding cannot call.</summary>
    internal static void CheckAbi()
    {
        uint found;
        try
        {
            found = AbiVersion();
        }
        catch (Exception cause) when (cause is DllNotFoundException or BadImageFormatException or EntryPointNotFoundException)
        {
            throw new UmweltException(ErrorCodes.LibraryUnavailable, $"cannot load {Library} for {RuntimeInformation.RuntimeIdentifier}: {cause.Message}", cause);
        }
        if (found != UmweltEngine.Abi)
        {
            throw new UmweltException(ErrorCodes.AbiMismatch, $"{Library} has ABI version {found}, but this binding needs {UmweltEngine.Abi}");
        }
    }

    [LibraryImport(Library, EntryPoint = "umwelt_abi_version")]
    private static partial uint AbiVersion();

    [LibraryImport(Library, EntryPoint = "umwelt_open")]
    internal static partial int Open(ReadOnlySpan<byte> options, nuint length, out EngineHandle engine, out Answer error);

    [LibraryImport(Library, EntryPoint = "umwelt_close")]
    private static partial void Close(nint engine);

    [LibraryImport(Library, EntryPoint = "umwelt_call")]
    internal static partial int Call(EngineHandle engine, ReadOnlySpan<byte> envelope, nuint length, out Answer answer);

    [LibraryImport(Library, EntryPoint = "umwelt_buffer_free")]
    private static partial void Free(in Answer answer);

    /// <summary>An umwelt_buffer.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct Answer : IDisposable
    {
        private readonly byte* data;
        private readonly nuint length;

        internal ReadOnlySpan<byte> Json => data is null
            ? throw new UmweltException(ErrorCodes.Internal, "there was no memory for the answer")
            : new(data, checked((int)length));

        public void Dispose() => Free(this);
    }

    /// <summary>An umwelt_engine, which is an id that is never reused.</summary>
    internal sealed class EngineHandle() : SafeHandle(0, ownsHandle: true)
    {
        public override bool IsInvalid => handle == 0;

        /// <summary>Closes the engine at once. Dispose alone would let the running calls go on.</summary>
        internal void CancelAndDispose()
        {
            Dispose();
            ReleaseHandle();
        }

        protected override bool ReleaseHandle()
        {
            Native.Close(handle);
            return true;
        }
    }
}
