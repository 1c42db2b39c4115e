//! How a turn-based round went, as one flat struct for each thing that happened in it.

use std::ffi::c_char;

use tidehost_client::protocol::tactics::{Beat, Blow, Condition, Round, Upshot};

use crate::bodies::TIDEHOST_NONE;
use crate::encounter::id_of;
use crate::heap::Heap;

/// What a combatant did or met with. Each names the fields of the beat that it sets.
#[repr(C)]
pub enum TidehostBeatKind {
    /// It had no stamina.
    Passed,
    /// Its target had fallen or gone, which cost it nothing.
    Lapsed,
    /// It set off for `zone` with a `chance`, perhaps `was_intercepted`, and perhaps `succeeded`.
    Disengaged,
    /// With a `chance` it went round `target`, or tried to recover. See `succeeded` and `outflanked`.
    Repositioned,
    /// It guarded. If it had been `outflanked`, no guard went up.
    Guarded,
    /// It braced. If it had been `outflanked`, no guard went up.
    Braced,
    /// It attacked `target` with a `chance`, and did `damage` if it `succeeded`.
    Attacked,
    /// The same, at a target that was leaving the zone.
    PartingBlow,
    /// The same, in answer to an attack.
    StruckBack,
    /// It reached 0 HP.
    Fell,
    /// It gained `condition`.
    Gained,
    /// It lost `condition`.
    Lost,
    /// Its brace kept it from going off balance, perhaps `at_chokepoint`.
    Shrugged,
    /// One of its hooks has a `remark`.
    Remark,
}

/// One of a combatant's four states.
#[repr(C)]
pub enum TidehostCondition {
    /// The beat is about no state.
    None,
    /// The next hit on it is softened.
    Guarded,
    /// It hits less often and is hit more.
    OffBalance,
    /// It is hit more often and harder.
    Exposed,
    /// It has lately left a fight.
    Fleeing,
}

/// One thing that happened in a round. An id that its kind does not set is none.
#[repr(C)]
pub struct TidehostBeat {
    /// An index into the rules' lands.
    land: u32,
    /// The round's number.
    round: u32,
    /// The combatant that it is about.
    who: u32,
    /// What happened.
    kind: TidehostBeatKind,
    /// The other combatant.
    target: u32,
    /// An index into the encounter's zones.
    zone: u32,
    /// The chance that it had, out of 100.
    chance: u32,
    /// The HP that the target lost.
    damage: u32,
    /// The state that was gained or lost.
    condition: TidehostCondition,
    /// Whether the move worked or the blow landed.
    succeeded: bool,
    /// Whether an enemy's brace made a disengage harder.
    was_intercepted: bool,
    /// Whether a reposition outflanked its target, or one who guards had been outflanked.
    outflanked: bool,
    /// Whether a brace was at a chokepoint.
    at_chokepoint: bool,
    /// A hook's words, which follow the combatant's name.
    remark: *const c_char,
}

impl TidehostBeat {
    pub(crate) fn new(heap: &mut Heap, (round, beat): (&Round, &Beat)) -> Self {
        use TidehostBeatKind as Kind;
        let mut b = Self {
            land: round.land.0.into(),
            round: round.number,
            who: id_of(beat.who),
            kind: Kind::Passed,
            target: TIDEHOST_NONE,
            zone: TIDEHOST_NONE,
            chance: 0,
            damage: 0,
            condition: TidehostCondition::None,
            succeeded: false,
            was_intercepted: false,
            outflanked: false,
            at_chokepoint: false,
            remark: c"".as_ptr(),
        };
        match beat.what {
            Upshot::Passed => {}
            Upshot::Lapsed => b.kind = Kind::Lapsed,
            Upshot::Disengaged { to, chance, intercepted, success } => {
                (b.kind, b.zone, b.chance) = (Kind::Disengaged, to.0.into(), chance.into());
                (b.was_intercepted, b.succeeded) = (intercepted, success);
            }
            Upshot::Repositioned { target, chance, success, outflanked } => {
                (b.kind, b.target, b.chance) = (Kind::Repositioned, id_of(target), chance.into());
                (b.succeeded, b.outflanked) = (success, outflanked);
            }
            Upshot::Guarded { braced, outflanked } => {
                b.kind = if braced { Kind::Braced } else { Kind::Guarded };
                b.outflanked = outflanked;
            }
            Upshot::Struck { target, blow, chance, damage } => {
                b.kind = match blow {
                    Blow::Attack => Kind::Attacked,
                    Blow::Parting => Kind::PartingBlow,
                    Blow::StrikeBack => Kind::StruckBack,
                };
                (b.target, b.chance) = (id_of(target), chance.into());
                (b.succeeded, b.damage) = (damage.is_some(), damage.unwrap_or(0));
            }
            Upshot::Fell => b.kind = Kind::Fell,
            Upshot::Gained(state) => (b.kind, b.condition) = (Kind::Gained, state.into()),
            Upshot::Lost(state) => (b.kind, b.condition) = (Kind::Lost, state.into()),
            Upshot::Shrugged { at_chokepoint } => {
                (b.kind, b.at_chokepoint) = (Kind::Shrugged, at_chokepoint);
            }
            Upshot::Remark(ref words) => (b.kind, b.remark) = (Kind::Remark, heap.text(words)),
        }
        b
    }
}

impl From<Condition> for TidehostCondition {
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::Guarded => Self::Guarded,
            Condition::OffBalance => Self::OffBalance,
            Condition::Exposed => Self::Exposed,
            Condition::Fleeing => Self::Fleeing,
        }
    }
}
