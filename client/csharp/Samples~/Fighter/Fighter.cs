using UnityEngine;
#if !ENABLE_LEGACY_INPUT_MANAGER
using UnityEngine.InputSystem;
#endif

namespace Tidehost.Samples
{
    /// <summary>
    /// Put this on an empty object, turn gizmos on and press play. The arrow keys walk, the space
    /// bar dashes and a click strikes. With no invite it hosts, and logs the invite for friends.
    /// </summary>
    public sealed class Fighter : MonoBehaviour
    {
        [SerializeField]
        private string invite = "";

        private ListenHost host;
        private Client client;
        private Frame frame;

        private static Vector3 World(Vec2 pos) => new Vector3(pos.X, pos.Y, 0);

        // With both kinds of input turned on this reads the old one, which needs no package.
#if ENABLE_LEGACY_INPUT_MANAGER
        private static Vec2 Heading => new Vec2(Input.GetAxisRaw("Horizontal"), Input.GetAxisRaw("Vertical"));

        private static bool WantsDash => Input.GetButtonDown("Jump");

        private static bool WantsStrike => Input.GetButtonDown("Fire1");
#else
        private static Vec2 Heading => Keyboard.current is Keyboard keys
            ? new Vec2(
                Axis(keys.leftArrowKey.isPressed, keys.rightArrowKey.isPressed),
                Axis(keys.downArrowKey.isPressed, keys.upArrowKey.isPressed))
            : default;

        private static bool WantsDash => Keyboard.current?.spaceKey.wasPressedThisFrame == true;

        private static bool WantsStrike => Mouse.current?.leftButton.wasPressedThisFrame == true;

        private static float Axis(bool less, bool more) => (more ? 1 : 0) - (less ? 1 : 0);
#endif

        private void OnEnable()
        {
            var folder = System.IO.Path.Combine(Application.persistentDataPath, "tidehost");
            host = invite.Length == 0 ? ListenHost.Start(folder) : null;
            Debug.Log(host?.Invite ?? "Joining");
            client = Client.Join(host?.LocalInvite ?? invite, "Fighter", Secret.Load(folder));
        }

        private void Update()
        {
            var heading = Heading;
            client.Walk(heading);
            if (WantsDash)
            {
                client.Dash(heading);
            }
            if (WantsStrike)
            {
                client.Strike(heading);
            }

            frame = client.Poll();
            transform.position = World(frame.Me.Pos);
            foreach (var happened in frame.Events)
            {
                if (happened.Kind == EventKind.EnemyHit)
                {
                    Debug.Log($"Enemy {happened.Enemy} took {happened.Amount}");
                }
            }
            if (frame.State == ConnectionState.Ended)
            {
                Debug.Log(frame.Reason);
                enabled = false;
            }
        }

        private void OnDrawGizmos()
        {
            if (frame?.Rules == null)
            {
                return;
            }
            Gizmos.DrawSphere(World(frame.Me.Pos), frame.Rules.Player.Radius);
            foreach (var enemy in frame.Enemies)
            {
                Gizmos.DrawWireSphere(World(enemy.Pos), frame.Rules.KindOf(enemy).Radius);
                Gizmos.DrawWireSphere(World(enemy.Area.Origin), enemy.Area.Radius);
            }
        }

        private void OnDisable()
        {
            client?.Dispose();
            host?.Dispose();
        }
    }
}
