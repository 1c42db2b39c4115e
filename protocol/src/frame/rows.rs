//! The field table of each kind of row. One function serves both the writer and the reader, so
//! replicating a new field takes one line here. A field's number and context pick its model.

use super::coder::{Coder, Field, Fields};
use super::table::{Motion, Row};
use crate::limits::{MAX_BOLTS, MAX_ENEMIES, MAX_NAMED_THINGS, MAX_NODES, MAX_PLAYERS};
use crate::{
    Angle, Area, AreaShape, ArmorId, Body, BoltId, BoltStatus, EnemyId, EnemyPhase, EnemyStatus,
    Heading, KindId, LandId, MaterialId, Node, NodeId, PlayerId, PlayerState, PlayerStatus, Point,
    Span, Stock, Tick, WeaponId,
};

/// A body's new place and facing, which predict where its attack falls.
type Pose = (Point, Heading);

/// The seldom-changing part of a [`Body`]. Its fields are numbered from 7.
pub(crate) trait Status: Copy + Default + PartialEq {
    type Id: Copy + PartialEq;
    const MAX_BODIES: usize;
    const KEY_OF: fn(Self::Id) -> u32;
    const ID_OF: fn(u32) -> Self::Id;

    fn span(&self) -> Option<Span>;

    fn code(&self, actual: &Self, pose: Pose, now: Tick, f: &mut Fields<impl Coder>) -> Self;
}

impl<S: Status> Row for Body<S::Id, S> {
    const MAX_ROWS: usize = S::MAX_BODIES;

    fn key(&self) -> u64 {
        S::KEY_OF(self.id).into()
    }

    fn blank(key: u64) -> Self {
        let id = S::ID_OF(key as u32);
        Self { id, pos: Point::default(), facing: Heading(0), status: S::default() }
    }

    fn is_due(&self, now: Tick) -> bool {
        self.status.span().is_some_and(|span| span.end <= now)
    }

    /// Rounding makes an error of one step likely to be undone by the next, and a turn tends to
    /// go on. So each is coded in the context of the last, and with the last one's sign.
    #[inline]
    fn code(
        &self,
        actual: &Self,
        motion: &mut Motion,
        now: Tick,
        f: &mut Fields<impl Coder>,
    ) -> Self {
        let was_moving = motion.step != [0, 0];
        let mut has_swerved = false;
        let mut coordinate = |axis: usize, from: i32, to: i32| {
            let (guess, last) = (from.wrapping_add(motion.step[axis].into()), motion.error[axis]);
            let context = if was_moving { width(last) } else { 4 } * 2 + usize::from(has_swerved);
            let sign = if last < 0 { -1 } else { 1 };
            let error = to.wrapping_sub(guess).wrapping_mul(sign);
            let error = f.number((3 + axis, context), 0, error).wrapping_mul(sign);
            let to = guess.wrapping_add(error);
            // A longer step is a jump, which is not repeated.
            motion.step[axis] = to.wrapping_sub(from).try_into().unwrap_or(0);
            motion.error[axis] = error.clamp(-4, 4) as i8;
            has_swerved |= error.unsigned_abs() > 1;
            to
        };
        let x = coordinate(0, self.pos.x, actual.pos.x);
        let pos = Point { x, y: coordinate(1, self.pos.y, actual.pos.y) };

        let (context, sign) = (usize::from(has_swerved), if motion.turn < 0 { -1 } else { 1 });
        let turn = (actual.facing.0.wrapping_sub(self.facing.0) as i8).wrapping_mul(sign);
        motion.turn = f.number((5, width(motion.turn) * 2 + context), 0, turn).wrapping_mul(sign);
        let facing = Heading(self.facing.0.wrapping_add_signed(motion.turn));

        let context = usize::from(self.is_due(now)) * 2 + context;
        let status = if f.flag((6, context), self.status != actual.status) {
            self.status.code(&actual.status, (pos, facing), now, f)
        } else {
            self.status
        };
        Self { id: self.id, pos, facing, status }
    }
}

/// 0 for 0, 1 for ±1, 2 up to ±3, and 3 beyond.
#[inline]
fn width(value: i8) -> usize {
    (u8::BITS - value.unsigned_abs().leading_zeros()).min(3) as usize
}

impl Status for PlayerStatus {
    type Id = PlayerId;
    const MAX_BODIES: usize = MAX_PLAYERS;
    const KEY_OF: fn(PlayerId) -> u32 = |id| id.0;
    const ID_OF: fn(u32) -> PlayerId = PlayerId;

    fn span(&self) -> Option<Span> {
        self.span
    }

    fn code(&self, actual: &Self, pose: Pose, now: Tick, f: &mut Fields<impl Coder>) -> Self {
        use PlayerState::{Active, Dashing, Downed, Idle, Recovery, Reviving, Windup};
        const STATES: [PlayerState; 7] =
            [Idle, Dashing, Windup, Active, Recovery, Reviving, Downed];
        let state = variant(f, &STATES, self.state as u8, actual.state as u8);
        let span = span(f, (state as usize, 0), now, self.span, actual.span);
        let aim = f.flag((11, state as usize), actual.aim.is_some()).then(|| {
            let guess = self.aim.unwrap_or(pose.1.into());
            angle(f, (12, state as usize), guess, actual.aim.unwrap_or_default())
        });
        let hp = f.number((13, 0), self.hp, actual.hp);
        let rare = |status: &Self| Self { state, span, aim, hp, ..*status };
        if !f.flag((14, 0), rare(self) != rare(actual)) {
            return rare(self);
        }
        Self {
            land: LandId(f.number((15, 0), self.land.0, actual.land.0)),
            weapon: WeaponId(f.number((16, 0), self.weapon.0, actual.weapon.0)),
            armor: ArmorId(f.number((17, 0), self.armor.0, actual.armor.0)),
            reviving: f
                .flag((18, 0), actual.reviving.is_some())
                .then(|| PlayerId(f.number((19, 0), 0, actual.reviving.unwrap_or_default().0))),
            actions_lost: f.number((20, 0), self.actions_lost, actual.actions_lost),
            ..rare(self)
        }
    }
}

impl Status for EnemyStatus {
    type Id = EnemyId;
    const MAX_BODIES: usize = MAX_ENEMIES;
    const KEY_OF: fn(EnemyId) -> u32 = |id| id.0;
    const ID_OF: fn(u32) -> EnemyId = EnemyId;

    fn span(&self) -> Option<Span> {
        self.span
    }

    fn code(&self, actual: &Self, pose: Pose, now: Tick, f: &mut Fields<impl Coder>) -> Self {
        use EnemyPhase::{Active, Dead, Idle, Recovery, Staggered, Telegraph};
        const PHASES: [EnemyPhase; 6] = [Idle, Telegraph, Active, Recovery, Staggered, Dead];
        let land = LandId(f.number((11, 0), self.land.0, actual.land.0));
        let kind = KindId(f.number((12, 0), self.kind.0, actual.kind.0));
        let phase = variant(f, &PHASES, self.phase as u8, actual.phase as u8);
        let span = span(f, (phase as usize, kind.index()), now, self.span, actual.span);
        let area = if f.flag((13, phase as usize), self.area != actual.area) {
            f.flag((14, phase as usize), actual.area.is_some())
                .then(|| area(f, kind, pose, actual.area.unwrap_or_default()))
        } else {
            self.area
        };
        let rare = Self { phase, span, area, land, kind, ..*self };
        if !f.flag((20, 0), (self.attack, self.hp) != (actual.attack, actual.hp)) {
            return rare;
        }
        let attack = f.number((21, 0), 0, actual.attack);
        let hp = f
            .flag((22, 0), actual.hp.is_some())
            .then(|| f.number((23, 0), self.hp.unwrap_or(0), actual.hp.unwrap_or(0)));
        Self { attack, hp, ..rare }
    }
}

impl Status for BoltStatus {
    type Id = BoltId;
    const MAX_BODIES: usize = MAX_BOLTS;
    const KEY_OF: fn(BoltId) -> u32 = |id| id.0;
    const ID_OF: fn(u32) -> BoltId = BoltId;

    fn span(&self) -> Option<Span> {
        None
    }

    fn code(&self, actual: &Self, _: Pose, _: Tick, f: &mut Fields<impl Coder>) -> Self {
        Self {
            land: LandId(f.repeated((7, 0), actual.land.0)),
            kind: KindId(f.repeated((8, 0), actual.kind.0)),
        }
    }
}

impl Row for Node {
    const MAX_ROWS: usize = MAX_NODES;

    fn key(&self) -> u64 {
        self.id.0.into()
    }

    fn blank(key: u64) -> Self {
        Self { id: NodeId(key as u32), ..Self::default() }
    }

    fn code(&self, actual: &Self, _: &mut Motion, _: Tick, f: &mut Fields<impl Coder>) -> Self {
        Self {
            id: self.id,
            pos: point(f, (3, 0), self.pos, actual.pos),
            land: LandId(f.number((4, 0), self.land.0, actual.land.0)),
            material: MaterialId(f.number((5, 0), self.material.0, actual.material.0)),
            charges: f.number((6, 0), self.charges, actual.charges),
        }
    }
}

impl Row for Stock {
    const MAX_ROWS: usize = MAX_PLAYERS * MAX_NAMED_THINGS;
    const MAX_KEY: u64 = (1 << 40) - 1;

    fn key(&self) -> u64 {
        u64::from(self.player.0) << 8 | u64::from(self.material.0)
    }

    fn blank(key: u64) -> Self {
        Self { player: PlayerId((key >> 8) as u32), material: MaterialId(key as u8), amount: 0 }
    }

    fn code(&self, actual: &Self, _: &mut Motion, _: Tick, f: &mut Fields<impl Coder>) -> Self {
        Self { amount: f.number((3, 0), self.amount, actual.amount), ..*self }
    }
}

fn point(f: &mut Fields<impl Coder>, field: Field, guess: Point, actual: Point) -> Point {
    Point { x: f.number(field, guess.x, actual.x), y: f.number(field, guess.y, actual.y) }
}

fn angle(f: &mut Fields<impl Coder>, field: Field, guess: Angle, actual: Angle) -> Angle {
    Angle(guess.0.wrapping_add_signed(f.number(field, 0, actual.0.wrapping_sub(guess.0) as i16)))
}

/// Field 7: a state, in the context of the one before it.
fn variant<T: Copy>(f: &mut Fields<impl Coder>, all: &[T], last: u8, actual: u8) -> T {
    let index = usize::from(f.number((7, last.into()), last, actual));
    f.expect(all.get(index).copied()).unwrap_or(all[0])
}

/// Fields 8 to 10. A state mostly starts as the last one ends, or else just before the frame, and
/// lasts as long as it did for the last body of its kind.
fn span(
    f: &mut Fields<impl Coder>,
    (state, kind): (usize, usize),
    now: Tick,
    last: Option<Span>,
    actual: Option<Span>,
) -> Option<Span> {
    f.flag((8, state), actual.is_some()).then(|| {
        let actual = actual.unwrap_or_default();
        let likely_start = last.map_or(now, |last| last.end.min(now));
        let start = f.number((9, state), likely_start as i64, actual.start as i64) as Tick;
        let ticks = f.repeated((10, kind * 8 + state), actual.end.wrapping_sub(start) as i64);
        Span { start, end: start.wrapping_add(ticks as Tick) }
    })
}

/// Fields 15 to 19. An attack mostly starts from the body, and has the shape of its kind's last.
fn area(f: &mut Fields<impl Coder>, kind: KindId, (pos, facing): Pose, actual: Area) -> Area {
    let origin = point(f, (15, kind.index()), pos, actual.origin);
    let aim = angle(f, (16, 0), facing.into(), actual.aim);
    let numbers = match actual.shape {
        AreaShape::Sector { range, half_arc } => [0, range, half_arc.0],
        AreaShape::Circle { radius } => [1, radius, 0],
        AreaShape::Lane { length, radius } => [2, length, radius],
    };
    let shape = match [0, 1, 2].map(|at| f.repeated((17 + at, kind.index()), numbers[at])) {
        [0, range, half_arc] => Some(AreaShape::Sector { range, half_arc: Angle(half_arc) }),
        [1, radius, 0] => Some(AreaShape::Circle { radius }),
        [2, length, radius] => Some(AreaShape::Lane { length, radius }),
        _ => None,
    };
    Area { origin, aim, shape: f.expect(shape).unwrap_or_default() }
}
