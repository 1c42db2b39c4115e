using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading;

namespace Tidehost.Checks
{
    /// <summary>Times a poll at 60 frames a second, on the land behind the first gate.</summary>
    internal static class PollTime
    {
        private const int Frames = 300;

        public static void Print(string invite)
        {
            using var client = Client.Join(invite, "C#", Secret.Create());
            var (times, frame, garbage) = (new List<double>(Frames), client.Poll(), 0L);
            for (; frame.Me.Land == 0; Thread.Sleep(16))
            {
                client.Walk(new Vec2(1, 0));
                Support.Check(client.Poll().State != ConnectionState.Ended, frame.Reason);
            }
            for (; times.Count < Frames; Thread.Sleep(16))
            {
                var (allocated, start) = (GC.GetAllocatedBytesForCurrentThread(), Stopwatch.GetTimestamp());
                client.Poll();
                times.Add((Stopwatch.GetTimestamp() - start) * 1e6 / Stopwatch.Frequency);
                garbage += GC.GetAllocatedBytesForCurrentThread() - allocated;
            }
            times.Sort();
            var runtime = Type.GetType("Mono.Runtime") == null ? ".NET" : "Mono";
            Console.WriteLine(
                $"| {frame.Allies.Length + 1} | {frame.Enemies.Length} | {frame.Objects.Length} | C# on {runtime} "
                + $"| {times[Frames / 2]:F0} | {times[Frames * 99 / 100]:F0} | {garbage / Frames} |");
        }
    }
}
