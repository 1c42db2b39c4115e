//! The field table of each kind of row. One function serves both the writer and the reader, so
//! replicating a new field takes one line here. Each field's number picks its model.

use super::coder::Coder;
use super::table::{Ages, Fields, Row};
use crate::limits::{MAX_BOLTS, MAX_ENEMIES, MAX_NAMED_THINGS, MAX_NODES, MAX_PLAYERS};
use crate::{
    Angle, Area, AreaShape, ArmorId, Body, BoltId, BoltStatus, EnemyId, EnemyPhase, EnemyStatus,
    Heading, KindId, LandId, MaterialId, Node, NodeId, PlayerId, PlayerState, PlayerStatus, Point,
    Span, Stock, WeaponId,
};

/// The seldom-changing part of a [`Body`]. Its fields are numbered from 4.
pub(crate) trait Status: Copy + Default + PartialEq {
    type Id: Copy + PartialEq;
    const MAX_BODIES: usize;
    const KEY_OF: fn(Self::Id) -> u32;
    const ID_OF: fn(u32) -> Self::Id;

    /// `pose` is the body's new one, which predicts where its attack falls.
    fn code(&self, actual: &Self, pose: (Point, Heading), f: &mut Fields<impl Coder>) -> Self;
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

    fn guess(self, older: &Self, ages: Ages) -> Self {
        let x = ages.extrapolate(older.pos.x, self.pos.x);
        let y = ages.extrapolate(older.pos.y, self.pos.y);
        Self { pos: Point { x, y }, ..self }
    }

    fn code(&self, actual: &Self, f: &mut Fields<impl Coder>) -> Self {
        let pos = point(f, 0, self.pos, actual.pos);
        let turn = actual.facing.0.wrapping_sub(self.facing.0) as i8;
        let facing = Heading(self.facing.0.wrapping_add_signed(f.value(2, 0, turn)));
        let status = if f.flag(3, self.status != actual.status) {
            self.status.code(&actual.status, (pos, facing), f)
        } else {
            self.status
        };
        Self { id: self.id, pos, facing, status }
    }
}

impl Status for PlayerStatus {
    type Id = PlayerId;
    const MAX_BODIES: usize = MAX_PLAYERS;
    const KEY_OF: fn(PlayerId) -> u32 = |id| id.0;
    const ID_OF: fn(u32) -> PlayerId = PlayerId;

    fn code(&self, actual: &Self, _: (Point, Heading), f: &mut Fields<impl Coder>) -> Self {
        use PlayerState::{Active, Dashing, Downed, Idle, Recovery, Reviving, Windup};
        const STATES: [PlayerState; 7] =
            [Idle, Dashing, Windup, Active, Recovery, Reviving, Downed];
        let state = variant(f, 4, &STATES, self.state as u8, actual.state as u8);
        let span = span(f, 5, self.span, actual.span);
        let hp = f.value(8, self.hp, actual.hp);
        let rare = |status: &Self| Self { state, span, hp, ..*status };
        if !f.flag(9, rare(self) != rare(actual)) {
            return rare(self);
        }
        Self {
            state,
            span,
            hp,
            land: LandId(f.value(10, self.land.0, actual.land.0)),
            weapon: WeaponId(f.value(11, self.weapon.0, actual.weapon.0)),
            armor: ArmorId(f.value(12, self.armor.0, actual.armor.0)),
            reviving: f
                .flag(13, actual.reviving.is_some())
                .then(|| PlayerId(f.value(14, 0, actual.reviving.unwrap_or_default().0))),
            actions_lost: f.value(15, self.actions_lost, actual.actions_lost),
        }
    }
}

impl Status for EnemyStatus {
    type Id = EnemyId;
    const MAX_BODIES: usize = MAX_ENEMIES;
    const KEY_OF: fn(EnemyId) -> u32 = |id| id.0;
    const ID_OF: fn(u32) -> EnemyId = EnemyId;

    fn code(&self, actual: &Self, pose: (Point, Heading), f: &mut Fields<impl Coder>) -> Self {
        use EnemyPhase::{Active, Dead, Idle, Recovery, Staggered, Telegraph};
        const PHASES: [EnemyPhase; 6] = [Idle, Telegraph, Active, Recovery, Staggered, Dead];
        let from_body = Area { origin: pose.0, aim: pose.1.into(), ..Area::default() };
        Self {
            phase: variant(f, 4, &PHASES, self.phase as u8, actual.phase as u8),
            span: span(f, 5, self.span, actual.span),
            area: f.flag(8, actual.area.is_some()).then(|| {
                area(f, 9, self.area.unwrap_or(from_body), actual.area.unwrap_or_default())
            }),
            land: LandId(f.value(15, self.land.0, actual.land.0)),
            kind: KindId(f.value(16, self.kind.0, actual.kind.0)),
        }
    }
}

impl Status for BoltStatus {
    type Id = BoltId;
    const MAX_BODIES: usize = MAX_BOLTS;
    const KEY_OF: fn(BoltId) -> u32 = |id| id.0;
    const ID_OF: fn(u32) -> BoltId = BoltId;

    fn code(&self, actual: &Self, _: (Point, Heading), f: &mut Fields<impl Coder>) -> Self {
        Self {
            land: LandId(f.value(4, self.land.0, actual.land.0)),
            kind: KindId(f.value(5, self.kind.0, actual.kind.0)),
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

    fn code(&self, actual: &Self, f: &mut Fields<impl Coder>) -> Self {
        Self {
            id: self.id,
            pos: point(f, 0, self.pos, actual.pos),
            land: LandId(f.value(2, self.land.0, actual.land.0)),
            material: MaterialId(f.value(3, self.material.0, actual.material.0)),
            charges: f.value(4, self.charges, actual.charges),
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

    fn code(&self, actual: &Self, f: &mut Fields<impl Coder>) -> Self {
        Self { amount: f.value(0, self.amount, actual.amount), ..*self }
    }
}

/// Two fields.
fn point(f: &mut Fields<impl Coder>, first: usize, guess: Point, actual: Point) -> Point {
    Point { x: f.value(first, guess.x, actual.x), y: f.value(first + 1, guess.y, actual.y) }
}

fn variant<T: Copy>(
    f: &mut Fields<impl Coder>,
    field: usize,
    all: &[T],
    guess: u8,
    actual: u8,
) -> T {
    let index = usize::from(f.value(field, guess, actual));
    f.expect(all.get(index).copied()).unwrap_or(all[0])
}

/// Three fields. A phase mostly starts as the last one ends, or else just before the frame.
fn span(
    f: &mut Fields<impl Coder>,
    first: usize,
    guess: Option<Span>,
    actual: Option<Span>,
) -> Option<Span> {
    f.flag(first, actual.is_some()).then(|| {
        let actual = actual.unwrap_or_default();
        let likely_start = guess.map_or(f.now, |last| last.end.min(f.now));
        let start = f.number(first + 1, likely_start as i64, actual.start as i64);
        let end = f.number(first + 2, start, actual.end as i64);
        Span { start: start as u64, end: end as u64 }
    })
}

/// Six fields.
fn area(f: &mut Fields<impl Coder>, first: usize, guess: Area, actual: Area) -> Area {
    let numbers = |shape| match shape {
        AreaShape::Sector { range, half_arc } => [0, range, half_arc.0],
        AreaShape::Circle { radius } => [1, radius, 0],
        AreaShape::Lane { length, radius } => [2, length, radius],
    };
    let origin = point(f, first, guess.origin, actual.origin);
    let turn = actual.aim.0.wrapping_sub(guess.aim.0) as i16;
    let aim = Angle(guess.aim.0.wrapping_add_signed(f.value(first + 2, 0, turn)));
    let (guess, actual) = (numbers(guess.shape), numbers(actual.shape));
    let shape = match [0, 1, 2].map(|at| f.value(first + 3 + at, guess[at], actual[at])) {
        [0, range, half_arc] => Some(AreaShape::Sector { range, half_arc: Angle(half_arc) }),
        [1, radius, 0] => Some(AreaShape::Circle { radius }),
        [2, length, radius] => Some(AreaShape::Lane { length, radius }),
        _ => None,
    };
    Area { origin, aim, shape: f.expect(shape).unwrap_or_default() }
}
