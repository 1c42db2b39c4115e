using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Tidehost.Checks
{
    /// <summary>Prints C that compiles only if this runtime lays out every type as the header does.</summary>
    internal static class Layouts
    {
        private static readonly Dictionary<string, string> Renamed = new()
        {
            ["PlacementCause"] = "Cause",
            ["SessionEvent"] = "Event",
            ["Rectangle"] = "Rect",
            ["ConnectionState"] = "State",
        };

        public static void Print()
        {
            Console.WriteLine("#include \"tidehost.h\"");
            var types = typeof(Client).Assembly.GetTypes()
                .Where(type => type.IsValueType && !type.Name.Contains('<', StringComparison.Ordinal)).ToList();
            Require(types.Any(type => type.Name == "Frame") ? "1" : "0");
            foreach (var type in types)
            {
                var name = "Tidehost" + Renamed.GetValueOrDefault(type.Name, type.Name);
                Require($"sizeof({name}) == {SizeOf(type)}");
                if (type.IsEnum)
                {
                    foreach (var value in Enum.GetValues(type))
                    {
                        Require($"{Snake(name + value).ToUpperInvariant()} == {(int)value}");
                    }
                    continue;
                }
                // A type that had to be marshalled would have another size there.
                Require($"sizeof({name}) == {Marshal.SizeOf(type)}");
                foreach (var field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
                {
                    var member = $"(({name} *)0)->{Snake(field.Name)}";
                    var isReal = field.FieldType == typeof(float) || field.FieldType == typeof(double);
                    Require($"offsetof({name}, {Snake(field.Name)}) == {Marshal.OffsetOf(type, field.Name)}");
                    Require($"sizeof({member}) == {SizeOf(field.FieldType)}");
                    Require($"_Generic({member}, float: 1, double: 1, default: 0) == {(isReal ? 1 : 0)}");
                }
            }
        }

        public static unsafe int SizeInMemory<T>()
            where T : unmanaged => sizeof(T);

        private static int SizeOf(Type type) => type.IsPointer
            ? IntPtr.Size
            : (int)typeof(Layouts).GetMethod(nameof(SizeInMemory)).MakeGenericMethod(type).Invoke(null, null);

        private static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

        private static void Require(string holds) => Console.WriteLine($"_Static_assert({holds}, \"{holds}\");");
    }
}
