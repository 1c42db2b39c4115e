#if UNITY_2021_3_OR_NEWER
using UnityEngine;

namespace Tidehost
{
    // The native library outlives a script domain, and would keep a forgotten player or port.
    internal static class UnityLifetime
    {
#if UNITY_EDITOR
        [UnityEditor.InitializeOnLoadMethod]
#endif
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        internal static void Register()
        {
            // With domain reloads turned off this runs again in the same domain.
            Application.quitting -= Library.Shutdown;
            Application.quitting += Library.Shutdown;
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= Library.Shutdown;
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += Library.Shutdown;
#endif
        }
    }
}
#endif
