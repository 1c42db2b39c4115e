#nullable enable

namespace Tidehost
{
    /// <summary>The native library as a whole.</summary>
    public static class Library
    {
        /// <summary>In place of an id, where there is none.</summary>
        public const uint None = Native.NoneValue;

        /// <summary>The id of an encounter's first foe. The others count on from it.</summary>
        public const uint FirstFoe = Native.FirstFoeValue;

        /// <summary>Held while a frame is copied, so that no other thread frees it meanwhile.</summary>
        internal static readonly object FrameLock = new object();

        /// <summary>
        /// Closes every client and host that is still open, and waits for their threads. In Unity
        /// the package calls it before a domain reload, on leaving play mode and on quitting.
        /// </summary>
        public static void Shutdown()
        {
            lock (FrameLock)
            {
                Native.Check(Native.tidehost_shutdown());
            }
        }

        internal static void CheckVersion()
        {
            if (Native.tidehost_abi_version() != Native.AbiVersionValue)
            {
                throw new TidehostException(
                    Result.Failed,
                    "the native library is of another release; an editor keeps the old one until it restarts");
            }
        }
    }
}
