#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Tidehost
{
    /// <summary>
    /// What a meta table, a property, a message or an order holds. It never changes. A key that is not
    /// there gives <see cref="None"/>, so <c>meta["sounds"]["hit"].Text ?? "thud"</c> is safe.
    /// </summary>
    public sealed unsafe class Value
    {
        /// <summary>No value.</summary>
        public static readonly Value None = new Value(ValueKind.None);

        private readonly string[] keys = Array.Empty<string>();
        private readonly Value[] items = Array.Empty<Value>();

        internal Value(in Native.Value native)
        {
            Kind = native.Kind;
            Flag = Kind == ValueKind.Flag ? native.Flag != 0 : (bool?)null;
            Number = Kind == ValueKind.Number ? native.Number : (double?)null;
            Text = Kind == ValueKind.Text ? Native.Read(native.Text) : null;
            items = Native.Each(native.Items, native.ItemCount, item => new Value(item));
            keys = Native.Each(native.Items, Kind == ValueKind.Table ? native.ItemCount : 0, item => Native.Read(item.Key));
        }

        private Value(ValueKind kind, bool? flag = null, double? number = null, string? text = null) =>
            (Kind, Flag, Number, Text) = (kind, flag, number, text);

        private Value(ValueKind kind, IEnumerable<string> keys, IEnumerable<Value?> items) =>
            (Kind, this.keys, this.items) = (kind, keys.ToArray(), items.Select(item => item ?? None).ToArray());

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }

        /// <summary>Null unless it is a flag.</summary>
        public bool? Flag { get; }

        /// <summary>Null unless it is a number.</summary>
        public double? Number { get; }

        /// <summary>Null unless it is a text.</summary>
        public string? Text { get; }

        /// <summary>A list's or a table's items.</summary>
        public IReadOnlyList<Value> Items => items;

        /// <summary>A table's keys, in the order of its items.</summary>
        public IReadOnlyList<string> Keys => keys;

        /// <summary>A table's item, or <see cref="None"/>.</summary>
        public Value this[string key] => this[Array.IndexOf(keys, key)];

        /// <summary>A list's item, or <see cref="None"/>.</summary>
        public Value this[int index] => index >= 0 && index < items.Length ? items[index] : None;

        /// <summary>A flag.</summary>
        public static implicit operator Value(bool flag) => new Value(ValueKind.Flag, flag: flag);

        /// <summary>A number, which is also how an id is given.</summary>
        public static implicit operator Value(double number) => new Value(ValueKind.Number, number: number);

        /// <summary>A text. Null is no value.</summary>
        public static implicit operator Value(string? text) => text == null ? None : new Value(ValueKind.Text, text: text);

        /// <summary>A place, as the list of x and y.</summary>
        public static implicit operator Value(Vec2 pos) => List(pos.X, pos.Y);

        /// <summary>A list.</summary>
        public static Value List(params Value[] items) => new Value(ValueKind.List, Array.Empty<string>(), items);

        /// <summary>A table.</summary>
        public static Value Table(params (string Key, Value Value)[] fields) =>
            new Value(ValueKind.Table, fields.Select(field => field.Key), fields.Select(field => field.Value));

        /// <summary>The value as it would be shown to a player. No value gives an empty text.</summary>
        public override string ToString() => Kind switch
        {
            ValueKind.Flag => Flag == true ? "true" : "false",
            ValueKind.List => $"[{string.Join<Value>(", ", items)}]",
            ValueKind.Table => $"{{{string.Join(", ", keys.Zip(items, (key, item) => $"{key} = {item}"))}}}",
            _ => Text ?? Number?.ToString(CultureInfo.InvariantCulture) ?? "",
        };

        internal Native.Value ToNative(Pins pins, string? key) => new Native.Value
        {
            Key = pins.Pin(key),
            Kind = Kind,
            Flag = Convert.ToByte(Flag == true),
            Number = Number ?? 0,
            Text = pins.Pin(Text),
            Items = pins.Hold(items.Select((item, at) => item.ToNative(pins, keys.ElementAtOrDefault(at))).ToArray()),
            ItemCount = (uint)items.Length,
        };
    }
}
