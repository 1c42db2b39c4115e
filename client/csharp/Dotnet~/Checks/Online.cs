using System;
using static Tidehost.Checks.Support;

namespace Tidehost.Checks
{
    /// <summary>For the lab, which has a relay of its own.</summary>
    internal static class Online
    {
        /// <summary>Hosts online, prints the invite, and ends once a friend has come and gone.</summary>
        public static void Host(string relay, string folder)
        {
            using var host = ListenHost.Start(folder);
            Throws(Result.Invalid, () => host.GoOnline("no url"));
            Check(host.GoOnline(relay), "the relay");
            using var client = Join(host, "Owner", Secret.Create());
            Check(!client.IsRelayed, "the host's own player");
            Console.WriteLine(host.Invite);
            Until(client, frame => !frame.Allies.IsEmpty);
            Until(client, frame => frame.Allies.IsEmpty);
        }
    }
}
