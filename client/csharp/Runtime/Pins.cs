#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Tidehost
{
    /// <summary>Keeps a call's arguments in place for as long as it lasts.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        private readonly List<GCHandle> pins = new List<GCHandle>();

        public byte* Pin(string? text) => text == null ? null : Hold(Native.Utf8(text)!);

        public byte** Pin(string[] texts) => (byte**)Hold(texts.Select(text => (IntPtr)Pin(text)).ToArray());

        public Native.Amount* Pin((string Material, uint Amount)[] amounts) =>
            Hold(amounts.Select(one => new Native.Amount { Material = Pin(one.Material), Count = one.Amount }).ToArray());

        public T* Hold<T>(T[] items)
            where T : unmanaged
        {
            var pin = GCHandle.Alloc(items, GCHandleType.Pinned);
            pins.Add(pin);
            return (T*)pin.AddrOfPinnedObject();
        }

        public void Dispose() => pins.ForEach(pin => pin.Free());
    }
}
