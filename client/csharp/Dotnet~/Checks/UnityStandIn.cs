// The few names of Unity's that the sample and the lifetime hook use, so that those can run.
// As in Unity, the old input throws where it is turned off, and the new one is a package.
#pragma warning disable
using System;

namespace UnityEngine
{
    public struct Vector3 { public float x, y; public Vector3(float x, float y, float z) => (this.x, this.y) = (x, y); }
    public class Transform { public Vector3 position; }
    public class MonoBehaviour { public bool enabled; public Transform transform = new Transform(); }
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
#if ENABLE_LEGACY_INPUT_MANAGER
        public static float GetAxisRaw(string name) => name == "Vertical" ? -1 : 0;
        public static bool GetButtonDown(string name) => false;
#else
        public static float GetAxisRaw(string name) => throw new InvalidOperationException();
        public static bool GetButtonDown(string name) => throw new InvalidOperationException();
#endif
    }
    public static class Gizmos
    {
        public static void DrawSphere(Vector3 centre, float radius) { }
        public static void DrawWireSphere(Vector3 centre, float radius) { }
    }
}

#if !ENABLE_LEGACY_INPUT_MANAGER
namespace UnityEngine.InputSystem.Controls
{
    public class ButtonControl { public bool isPressed, wasPressedThisFrame; }
    public class KeyControl : ButtonControl { }
}

namespace UnityEngine.InputSystem
{
    using Controls;
    public class Keyboard
    {
        public static Keyboard current = new Keyboard();
        public KeyControl leftArrowKey = new(), rightArrowKey = new(), upArrowKey = new(), spaceKey = new();
        public KeyControl downArrowKey = new() { isPressed = true };
    }
    // A machine can have no mouse.
    public class Mouse { public static Mouse current; public ButtonControl leftButton; }
}
#endif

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
