using System.Collections.Generic;
using System.Linq;
using static Tidehost.Checks.Support;

namespace Tidehost.Checks
{
    /// <summary>A turn-based encounter, in which every blow of the player's lands.</summary>
    internal static class Turns
    {
        public static void Run(ListenHost host, Client ana)
        {
            var me = ana.Poll().Me.Id;
            Check(ana.Poll().Encounter == null && !ana.Declare(Tactic.Guard) && !ana.AskForecast(), "no encounter here");
            Until(ana, _ => host.TryOrder("place", ("player", me), ("land", "fort"), ("pos", new Vec2(5, 5))));
            var board = Until(ana, frame => frame.Encounter?.Phase == EncounterPhase.Declaring).Encounter;
            Check(board.Zones[1] is { Name: "bridge", IsChokepoint: true } && board.Zones[0].Links.Single() == 1, "the zones");
            Check(board.Find(Library.FirstFoe) is { Name: "rat", Pack: "zombie", IsFoe: true, Hp: 20, Zone: 0 }, "the foe");
            Check(board.Find(me).Pools.Single() is { Name: "ki", Amount: 3 } && board.Turn.End > board.Turn.Start, "the player");

            ana.AskForecast(Library.FirstFoe);
            var forecast = Until(ana, frame => !frame.Forecasts.IsEmpty).Forecasts[0];
            Check(forecast.Attacker.Damage == 12 && forecast.Defender.Hp == 20 && forecast.Guard >= 50, "the forecast");
            ana.AskForecast(Library.FirstFoe + 1);
            Check(Until(ana, frame => !frame.Forecasts.IsEmpty).Forecasts[0].Refusal == Refusal.BadTarget, "no forecast");
            ana.Declare(Tactic.Disengage(0));
            var answer = Until(ana, frame => !frame.Answers.IsEmpty).Answers[0];
            Check(answer is { Refusal: Refusal.BadZone, Reason: "that is not a neighbouring zone" }, "a refusal");
            Throws(Result.Invalid, () => ana.Declare(default));

            var beats = new List<Beat>();
            foreach (var tactic in new[] { Tactic.Brace, Tactic.Attack(Library.FirstFoe) })
            {
                var round = ana.Poll().Encounter.Round;
                Check(ana.Declare(tactic), "a declaration");
                Until(ana, frame =>
                {
                    beats.AddRange(frame.Beats.ToArray());
                    return frame.Encounter.Round > round || frame.Encounter.Phase == EncounterPhase.Won;
                });
            }
            Check(beats.Any(beat => beat.Who == me && beat is { Kind: BeatKind.Braced, Round: 1 }), "the brace");
            Check(beats.Any(beat => beat is { Kind: BeatKind.Gained, Condition: Condition.Guarded }), "its state");
            Check(beats.Any(beat => beat.Who == me && beat is { Target: Library.FirstFoe, Succeeded: true, Damage: > 0 }), "a blow");
        }
    }
}
