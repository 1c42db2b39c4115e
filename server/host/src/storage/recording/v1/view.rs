//! A view as wire version 1 had it, and its decoder. Each field's number picks its model.

use serde::{Deserialize, Serialize};

use crate::storage::recording::arithmetic::{BitModel, Coder, Decoder, NumberModel};

/// More rows than any table could have.
const MAX_ROWS: usize = 1 << 17;
/// Past this, the motion that two baselines show was not carried on.
const MAX_GUESS_TICKS: u64 = 64;

type Point = (i32, i32);
type Span = Option<(u64, u64)>;

#[derive(Serialize, Deserialize)]
pub(super) struct View {
    pub tick: u64,
    players: Vec<Body<Player>>,
    enemies: Vec<Body<Enemy>>,
    bolts: Vec<Body<Bolt>>,
    nodes: Vec<Node>,
    stocks: Vec<Stock>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Body<S> {
    id: u32,
    pos: Point,
    facing: u8,
    status: S,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Player {
    state: u8,
    span: Span,
    land: u8,
    hp: u32,
    weapon: u8,
    armor: u8,
    reviving: Option<u32>,
    actions_lost: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Enemy {
    phase: u8,
    span: Span,
    /// Its origin, aim and shape.
    area: Option<(Point, u16, Shape)>,
    land: u8,
    kind: u8,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Shape {
    Sector(u16, u16),
    Circle(u16),
    Lane(u16, u16),
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Bolt {
    land: u8,
    kind: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Node {
    id: u32,
    land: u8,
    pos: Point,
    material: u8,
    charges: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Stock {
    player: u32,
    material: u8,
    amount: u32,
}

pub(super) fn decode(older: &View, base: &View, tick: u64, bytes: &[u8]) -> Option<View> {
    let (ahead, span) = (tick - base.tick, base.tick - older.tick);
    let ratio = if span > 0 && ahead <= MAX_GUESS_TICKS { ahead * 256 / span } else { 0 } as i64;
    let mut from = Fields { decoder: Decoder::new(bytes), models: Default::default(), tick, ratio };
    let view = View {
        tick,
        players: from.table(&older.players, &base.players)?,
        enemies: from.table(&older.enemies, &base.enemies)?,
        bolts: from.table(&older.bolts, &base.bolts)?,
        nodes: from.table(&older.nodes, &base.nodes)?,
        stocks: from.table(&older.stocks, &base.stocks)?,
    };
    from.decoder.finish().ok().map(|()| view)
}

struct Fields<'a> {
    decoder: Decoder<'a>,
    /// They start afresh in each table.
    models: [NumberModel; 22],
    tick: u64,
    /// From the baseline to now, over from the older baseline to the baseline, in 256ths.
    ratio: i64,
}

impl Fields<'_> {
    /// Who left, how the rest differ from a guess, and who came.
    fn table<R: Row>(&mut self, older: &[R], base: &[R]) -> Option<Vec<R>> {
        self.models = Default::default();
        let (mut rows, mut differs) = (Vec::new(), [BitModel::default(); 2]);
        let gone = self.rising(base.len())?;
        for (_, row) in (0..).zip(base).filter(|(place, _)| gone.binary_search(place).is_err()) {
            let was = older.binary_search_by_key(&row.key(), R::key);
            let guess = was.map_or(*row, |at| row.guess(&older[at], self.ratio));
            let differs = self.decoder.bit(&mut differs[usize::from(guess != *row)], false);
            rows.push(if differs { guess.read(self)? } else { guess });
        }
        for key in self.rising(MAX_ROWS.checked_sub(rows.len())?)? {
            rows.push(R::blank(key).read(self)?);
        }
        rows.sort_by_key(R::key);
        Some(rows)
    }

    /// A count, then each number as the gap that it leaves after the last.
    fn rising(&mut self, most: usize) -> Option<Vec<u64>> {
        let count = usize::try_from(self.number(20, 0)).ok().filter(|&count| count <= most)?;
        let mut next = 0_u64;
        let read = |_| {
            let number = next.checked_add(self.number(21, 0).try_into().ok()?)?;
            next = number.checked_add(1)?;
            (!self.decoder.is_spent()).then_some(number)
        };
        (0..count).map(read).collect()
    }

    fn number(&mut self, field: usize, guess: i64) -> i64 {
        guess.wrapping_add(self.decoder.number(&mut self.models[field], 0))
    }

    fn value<T: Into<i64> + TryFrom<i64>>(&mut self, field: usize, guess: T) -> Option<T> {
        self.number(field, guess.into()).try_into().ok()
    }

    fn flag(&mut self, field: usize) -> bool {
        self.decoder.flag(&mut self.models[field], false)
    }

    fn point(&mut self, first: usize, (x, y): Point) -> Option<Point> {
        Some((self.value(first, x)?, self.value(first + 1, y)?))
    }

    fn span(&mut self, last: Span) -> Span {
        self.flag(5).then(|| {
            let start =
                self.number(6, last.map_or(self.tick, |(_, end)| end.min(self.tick)) as i64);
            (start as u64, self.number(7, start) as u64)
        })
    }
}

trait Row: Copy + PartialEq {
    fn key(&self) -> u64;
    fn blank(key: u64) -> Self;
    /// `self` is the guess.
    fn read(self, from: &mut Fields) -> Option<Self>;

    fn guess(self, _older: &Self, _ratio: i64) -> Self {
        self
    }
}

trait Status: Copy + Default + PartialEq {
    fn read(self, pos: Point, facing: u8, from: &mut Fields) -> Option<Self>;
}

impl<S: Status> Row for Body<S> {
    fn key(&self) -> u64 {
        self.id.into()
    }

    fn blank(key: u64) -> Self {
        Self { id: key as u32, ..Self::default() }
    }

    fn guess(self, older: &Self, ratio: i64) -> Self {
        let on = |older: i32, base: i32| {
            base.wrapping_add((((i64::from(base) - i64::from(older)) * ratio + 128) >> 8) as i32)
        };
        Self { pos: (on(older.pos.0, self.pos.0), on(older.pos.1, self.pos.1)), ..self }
    }

    fn read(self, from: &mut Fields) -> Option<Self> {
        let pos = from.point(0, self.pos)?;
        let facing = self.facing.wrapping_add_signed(from.value(2, 0)?);
        let status = if from.flag(3) { self.status.read(pos, facing, from)? } else { self.status };
        Some(Self { id: self.id, pos, facing, status })
    }
}

impl Status for Player {
    fn read(self, _: Point, _: u8, from: &mut Fields) -> Option<Self> {
        let (state, span) = (from.value(4, self.state)?, from.span(self.span));
        let often = Self { state, span, hp: from.value(8, self.hp)?, ..self };
        if !from.flag(9) {
            return Some(often);
        }
        Some(Self {
            land: from.value(10, self.land)?,
            weapon: from.value(11, self.weapon)?,
            armor: from.value(12, self.armor)?,
            reviving: if from.flag(13) { Some(from.value(14, 0)?) } else { None },
            actions_lost: from.value(15, self.actions_lost)?,
            ..often
        })
    }
}

impl Status for Enemy {
    fn read(self, pos: Point, facing: u8, from: &mut Fields) -> Option<Self> {
        let (phase, span, mut area) = (from.value(4, self.phase)?, from.span(self.span), None);
        if from.flag(8) {
            let (origin, aim, shape) =
                self.area.unwrap_or((pos, u16::from(facing) << 8, Shape::Sector(0, 0)));
            let (origin, aim) =
                (from.point(9, origin)?, aim.wrapping_add_signed(from.value(11, 0)?));
            let guess: [u16; 3] = match shape {
                Shape::Sector(range, half_arc) => [0, range, half_arc],
                Shape::Circle(radius) => [1, radius, 0],
                Shape::Lane(length, radius) => [2, length, radius],
            };
            let shape = match [
                from.value(12, guess[0])?,
                from.value(13, guess[1])?,
                from.value(14, guess[2])?,
            ] {
                [0, range, half_arc] => Shape::Sector(range, half_arc),
                [1, radius, 0] => Shape::Circle(radius),
                [2, length, radius] => Shape::Lane(length, radius),
                _ => return None,
            };
            area = Some((origin, aim, shape));
        }
        Some(Self {
            phase,
            span,
            area,
            land: from.value(15, self.land)?,
            kind: from.value(16, self.kind)?,
        })
    }
}

impl Status for Bolt {
    fn read(self, _: Point, _: u8, from: &mut Fields) -> Option<Self> {
        Some(Self { land: from.value(4, self.land)?, kind: from.value(5, self.kind)? })
    }
}

impl Row for Node {
    fn key(&self) -> u64 {
        self.id.into()
    }

    fn blank(key: u64) -> Self {
        Self { id: key as u32, ..Self::default() }
    }

    fn read(self, from: &mut Fields) -> Option<Self> {
        Some(Self {
            id: self.id,
            pos: from.point(0, self.pos)?,
            land: from.value(2, self.land)?,
            material: from.value(3, self.material)?,
            charges: from.value(4, self.charges)?,
        })
    }
}

impl Row for Stock {
    fn key(&self) -> u64 {
        u64::from(self.player) << 8 | u64::from(self.material)
    }

    fn blank(key: u64) -> Self {
        Self { player: (key >> 8) as u32, material: key as u8, amount: 0 }
    }

    fn read(self, from: &mut Fields) -> Option<Self> {
        Some(Self { amount: from.value(0, self.amount)?, ..self })
    }
}
