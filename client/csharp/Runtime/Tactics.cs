#nullable enable
using System.Linq;

namespace Tidehost
{
    public readonly partial struct Tactic
    {
        private Tactic(TacticKind kind, uint target) => (Kind, Target) = (kind, target);

        /// <summary>Softens the next hit.</summary>
        public static Tactic Guard => new Tactic(TacticKind.Guard, Library.None);

        /// <summary>A guard that also hinders the enemies in the zone.</summary>
        public static Tactic Brace => new Tactic(TacticKind.Brace, Library.None);

        /// <summary>Attacks an enemy in the zone.</summary>
        public static Tactic Attack(uint target) => new Tactic(TacticKind.Attack, target);

        /// <summary>Goes to a neighbouring zone.</summary>
        public static Tactic Disengage(uint zone) => new Tactic(TacticKind.Disengage, zone);

        /// <summary>Outflanks an enemy in the zone, or with none recovers.</summary>
        public static Tactic Reposition(uint target = Library.None) => new Tactic(TacticKind.Reposition, target);
    }

    public sealed partial class Encounter
    {
        /// <summary>The combatant with this id, if it is in the encounter.</summary>
        public Combatant? Find(uint id) => Combatants.FirstOrDefault(combatant => combatant.Id == id);
    }
}
