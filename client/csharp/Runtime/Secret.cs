#nullable enable
using System;

namespace Tidehost
{
    /// <summary>What makes someone the same player each time, on every host. Show it to nobody.</summary>
    public sealed unsafe class Secret
    {
        private Secret(Native.Secret value) => Value = value;

        internal Native.Secret Value { get; }

        /// <summary>The secret that is kept in a folder, after making one if there is none.</summary>
        public static Secret Load(string folder)
        {
            Native.Secret secret;
            fixed (byte* path = Native.Utf8(folder))
            {
                Native.Check(Native.tidehost_load_secret(path, &secret));
            }
            return new Secret(secret);
        }

        /// <summary>A new player's, for a game that stores it in a save of its own.</summary>
        public static Secret Create()
        {
            Native.Secret secret;
            Native.Check(Native.tidehost_new_secret(&secret));
            return new Secret(secret);
        }

        /// <summary>The secret that <see cref="ToBytes"/> gave these bytes for.</summary>
        public static Secret FromBytes(ReadOnlySpan<byte> bytes)
        {
            Native.Secret secret;
            if (bytes.Length != sizeof(Native.Secret))
            {
                throw new ArgumentException($"a secret has {sizeof(Native.Secret)} bytes", nameof(bytes));
            }
            bytes.CopyTo(new Span<byte>(&secret, bytes.Length));
            return new Secret(secret);
        }

        /// <summary>The bytes to store.</summary>
        public byte[] ToBytes()
        {
            var secret = Value;
            return new ReadOnlySpan<byte>(&secret, sizeof(Native.Secret)).ToArray();
        }
    }
}
