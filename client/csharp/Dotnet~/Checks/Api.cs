using System;
using System.Linq;
using System.Reflection;

namespace Tidehost.Checks
{
    /// <summary>Prints a line for each public member of the package. Released.txt has those that must stay.</summary>
    internal static class Api
    {
        private const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

        public static void Print()
        {
            foreach (var type in typeof(Client).Assembly.GetExportedTypes())
            {
                var members = type.GetFields(Own).Where(field => !field.IsSpecialName).Select(Describe)
                    .Concat(type.GetMethods(Own).Concat<MethodBase>(type.GetConstructors()).Select(Describe));
                foreach (var member in members)
                {
                    var line = $"{(type.IsValueType ? "struct" : "class")} {type.Name}: {member}";
                    Console.WriteLine(System.Text.RegularExpressions.Regex.Replace(line, @"(\w+\.)+|`\d", ""));
                }
            }
        }

        private static string Describe(FieldInfo field) =>
            field.IsLiteral ? $"{field.Name} = {field.GetRawConstantValue()}" : $"{field.FieldType} {field.Name}";

        private static string Describe(MethodBase method)
        {
            var parameters = method.GetParameters().Select(one =>
                $"{(one.IsDefined(typeof(ParamArrayAttribute)) ? "params " : "")}{one.ParameterType} {one.Name}{(one.IsOptional ? "?" : "")}");
            return $"{(method.IsStatic ? "static " : "")}{(method as MethodInfo)?.ReturnType} {method.Name}({string.Join(", ", parameters)})";
        }
    }
}
