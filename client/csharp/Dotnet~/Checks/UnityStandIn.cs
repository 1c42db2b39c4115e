// The few names of Unity's that the sample and the lifetime hook use, so that those are compiled.
#pragma warning disable
using System;

namespace UnityEngine
{
    public struct Vector3 { public Vector3(float x, float y, float z) { } }
    public class Transform { public Vector3 position; }
    public class MonoBehaviour { public bool enabled; public Transform transform; }
    public class SerializeField : Attribute { }
    public enum RuntimeInitializeLoadType { SubsystemRegistration }
    public class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType type) { }
    }
    public static class Application { public static string persistentDataPath; public static event Action quitting; }
    public static class Debug { public static void Log(object message) { } }
    public static class Input
    {
        public static float GetAxisRaw(string name) => 0;
        public static bool GetButtonDown(string name) => false;
    }
    public static class Gizmos
    {
        public static void DrawSphere(Vector3 centre, float radius) { }
        public static void DrawWireSphere(Vector3 centre, float radius) { }
    }
}

namespace UnityEditor
{
    public class InitializeOnLoadMethodAttribute : Attribute { }
    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();
        public static event AssemblyReloadCallback beforeAssemblyReload;
        public static void Raise() => beforeAssemblyReload();
    }
}
