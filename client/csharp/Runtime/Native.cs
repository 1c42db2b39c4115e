#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tidehost
{
    // Only blittable values cross, and nothing calls back, so IL2CPP has nothing to marshal.
    internal static unsafe partial class Native
    {
        public static string Read(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        /// <summary>Null stays null, which the library takes for "none" or refuses by name.</summary>
        public static byte[]? Utf8(string? text)
        {
            if (text != null && text.Contains('\0', StringComparison.Ordinal))
            {
                throw new TidehostException(Result.Invalid, "text cannot hold a NUL");
            }
            return text == null ? null : Encoding.UTF8.GetBytes(text + '\0');
        }

        public static void Check(Result result)
        {
            if (result != Result.Ok)
            {
                throw new TidehostException(result, Read(tidehost_last_error()));
            }
        }

        /// <summary>False for a refusal that is part of play. Any other failure throws.</summary>
        public static bool Try(Result result, Result refusal = Result.NotNow)
        {
            if (result == refusal)
            {
                return false;
            }
            Check(result);
            return true;
        }

        public static ReadOnlySpan<T> List<T>(T* first, uint count)
            where T : unmanaged => new ReadOnlySpan<T>(first, (int)count);

        public static TCopy[] Each<T, TCopy>(T* first, uint count, Func<T, TCopy> copy)
            where T : unmanaged
        {
            var copies = count == 0 ? Array.Empty<TCopy>() : new TCopy[count];
            for (var at = 0; at < copies.Length; at++)
            {
                copies[at] = copy(first[at]);
            }
            return copies;
        }
    }
}
