//! Doors: the few walls that are not in the index, so that opening one rebuilds nothing.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_DOORS;
use tidehost_protocol::{DoorId, Rect, Vec2};

use super::Terrain;
use super::grid::touches;
use super::sweep::{entry, sweep_circle};

/// A body that is deeper than this in a shut door passes through it. Rounding never gets this deep.
pub(crate) const DOOR_OVERLAP: f64 = 0.01;

/// Some of the doors of one land.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DoorSet(u32);
const _: () = assert!(MAX_DOORS <= u32::BITS as usize);

impl DoorSet {
    /// No door.
    pub const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self(u32::MAX);

    /// Whether it holds `door`.
    pub fn contains(self, door: DoorId) -> bool {
        self.0 & bit(door) != 0
    }

    /// This set with `door` in it, or out of it.
    pub fn with(self, door: DoorId, is_in: bool) -> Self {
        Self(if is_in { self.0 | bit(door) } else { self.0 & !bit(door) })
    }

    /// Its doors, in order.
    pub fn iter(self) -> impl Iterator<Item = DoorId> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let first = (rest != 0).then(|| DoorId(rest.trailing_zeros() as u8))?;
            rest &= rest - 1;
            Some(first)
        })
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl FromIterator<DoorId> for DoorSet {
    fn from_iter<I: IntoIterator<Item = DoorId>>(doors: I) -> Self {
        Self(doors.into_iter().fold(0, |bits, door| bits | bit(door)))
    }
}

fn bit(door: DoorId) -> u32 {
    1_u32.checked_shl(door.0.into()).unwrap_or(0)
}

impl Terrain {
    /// The doors that are shut. A new terrain has none.
    pub fn shut_doors(&self) -> DoorSet {
        self.shut
    }

    /// Shuts these doors and opens the others. Any that the map lacks are kept, and block nothing.
    pub fn set_shut_doors(&mut self, shut: DoorSet) {
        self.shut = shut;
    }

    /// This terrain as it would be with just these doors shut.
    pub fn with_shut_doors(&self, shut: DoorSet) -> Cow<'_, Self> {
        match shut == self.shut {
            true => Cow::Borrowed(self),
            false => Cow::Owned(Self { shut, ..self.clone() }),
        }
    }

    /// The shut doors that come nearer to `pos` than `distance`.
    pub(crate) fn shut_doors_within(&self, pos: Vec2, distance: f64) -> DoorSet {
        let is_near = |door: &Rect| is_within(*door, pos, distance);
        self.shut.iter().filter(|door| self.doors.get(door.index()).is_some_and(is_near)).collect()
    }

    #[inline]
    pub(super) fn shut_doors_in(&self, area: Rect) -> impl Iterator<Item = Rect> {
        let doors = self.shut.iter().filter_map(|door| self.doors.get(door.index()).copied());
        doors.filter(move |&door| touches(door, area))
    }

    /// The doors in `area` that stop a body at `from`. One that shut on the body lets it out.
    #[inline]
    pub(super) fn doors_against(
        &self,
        area: Rect,
        from: Vec2,
        radius: f64,
    ) -> impl Iterator<Item = Rect> {
        self.shut_doors_in(area).filter(move |&door| !is_within(door, from, radius - DOOR_OVERLAP))
    }

    /// The share of the straight way from `from` to `to` that comes before any shut door.
    pub(crate) fn door_share(&self, from: Vec2, to: Vec2) -> f64 {
        let doors = self.shut_doors_in(Rect::spanning(from, to));
        let ahead = doors.filter(|door| !door.contains(from));
        ahead.filter_map(|door| entry(from, to - from, door)).fold(1.0, f64::min)
    }

    /// The doors, open or shut, that a body touches on the straight way between two places.
    pub(super) fn doors_across(&self, [a, b]: [Vec2; 2], radius: f64) -> DoorSet {
        let reach = Rect::spanning(a, b).grown(radius);
        let is_across = |door: Rect| {
            touches(door, reach)
                && ([a, b].into_iter().any(|end| is_within(door, end, radius))
                    || sweep_circle(a, b - a, radius, door).is_some())
        };
        let doors = (0..).map(DoorId).zip(&*self.doors);
        doors.filter(|&(_, &door)| is_across(door)).map(|(id, _)| id).collect()
    }
}

fn is_within(door: Rect, pos: Vec2, distance: f64) -> bool {
    door.nearest(pos).distance(pos) < distance
}
