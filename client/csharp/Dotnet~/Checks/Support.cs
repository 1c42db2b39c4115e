using System;
using System.Linq;
using System.Threading;

namespace Tidehost.Checks
{
    /// <summary>What the checks share.</summary>
    internal static class Support
    {
        public const string Loopback = "127.0.0.1:0";

        public static void Check(bool holds, string what)
        {
            if (!holds)
            {
                throw new InvalidOperationException(what);
            }
        }

        public static Client Join(ListenHost host, string name, Secret secret)
        {
            var client = Client.Join(host.LocalInvite, name, secret);
            Until(client, frame => frame.State == ConnectionState.Playing);
            return client;
        }

        public static Frame Until(Client client, Func<Frame, bool> holds)
        {
            for (var polls = 0; ; polls++, Thread.Sleep(2))
            {
                var frame = client.Poll();
                if (holds(frame))
                {
                    return frame;
                }
                Check(polls < 9999, $"waited in vain, and is {frame.State} {frame.Reason}");
            }
        }

        public static SessionEvent Next(Client client, EventKind kind) =>
            Until(client, frame => frame.Events.ToArray().Any(one => one.Kind == kind)).Events.ToArray().First(one => one.Kind == kind);

        public static void Throws(Result expected, Action call)
        {
            try
            {
                call();
            }
            catch (TidehostException error) when (error.Result == expected && error.Message.Length > 0)
            {
                return;
            }
            throw new InvalidOperationException($"nothing threw {expected}");
        }
    }
}
