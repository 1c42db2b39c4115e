using UnityEngine;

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

        private void OnEnable()
        {
            var folder = System.IO.Path.Combine(Application.persistentDataPath, "tidehost");
            host = invite.Length == 0 ? ListenHost.Start(folder) : null;
            Debug.Log(host?.Invite ?? "Joining");
            client = Client.Join(host?.LocalInvite ?? invite, "Fighter", Secret.Load(folder));
        }

        private void Update()
        {
            var heading = new Vec2(Input.GetAxisRaw("Horizontal"), Input.GetAxisRaw("Vertical"));
            client.Walk(heading);
            if (Input.GetButtonDown("Jump"))
            {
                client.Dash(heading);
            }
            if (Input.GetButtonDown("Fire1"))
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
                Gizmos.DrawWireSphere(World(enemy.Pos), frame.Rules.Kinds[(int)enemy.Kind].Radius);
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
