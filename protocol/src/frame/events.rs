//! The events of a frame. The four that a fight is full of have fields of their own. Any other
//! travels as its bytes, so a new event needs nothing here.

use super::coder::{Coder, Fields};
use crate::limits::MAX_FRAME_EVENTS;
use crate::{EnemyId, Event, PlayerId, Tick, TimedEvent, View, codec};

const END: u8 = 0;
/// A telegraph whose area and end the frame's view shows.
const TELEGRAPH: u8 = 1;
const ENEMY_HIT: u8 = 2;
const STAGGERED: u8 = 3;
const ENEMY_DIED: u8 = 4;
const OTHER: u8 = 5;

/// Writes `actual`, the events after the tick `since` that led to `view`, or reads them.
pub(super) fn code(
    f: &mut Fields<impl Coder>,
    since: Tick,
    view: &View,
    actual: &[TimedEvent],
) -> Vec<TimedEvent> {
    let mut events = Vec::with_capacity(actual.len());
    let (mut kind, mut tick, mut enemy) = (END, since + 1, EnemyId(0));
    loop {
        let next = actual.get(events.len());
        kind = f.number((0, kind.into()), 0, next.map_or(END, |timed| kind_of(timed, view)));
        if kind == END {
            return events;
        }
        let mut event = next.map_or(Event::Staggered { enemy }, |timed| timed.event);
        let later = f.number((1, kind.into()), tick as i64, next.map_or(0, |t| t.tick as i64));
        let is_valid = (tick..=view.tick).contains(&(later as Tick))
            && events.len() < MAX_FRAME_EVENTS
            && !f.coder.has_failed();
        tick = later as Tick;
        let coded = is_valid && fields(f, kind, (tick, view), &mut enemy, &mut event).is_some();
        if !coded {
            f.coder.fail();
            return events;
        }
        events.push(TimedEvent { tick, event });
    }
}

fn kind_of(&TimedEvent { tick, event }: &TimedEvent, view: &View) -> u8 {
    match event {
        Event::Telegraph { enemy, target, active_ticks, .. }
            if shown_telegraph((tick, view), enemy, target, active_ticks) == Some(event) =>
        {
            TELEGRAPH
        }
        Event::EnemyHit { .. } => ENEMY_HIT,
        Event::Staggered { .. } => STAGGERED,
        Event::EnemyDied { .. } => ENEMY_DIED,
        _ => OTHER,
    }
}

fn shown_telegraph(
    (tick, view): (Tick, &View),
    enemy: EnemyId,
    target: PlayerId,
    active_ticks: Tick,
) -> Option<Event> {
    let status = view.enemy(enemy)?.status;
    let (warning_ticks, area) = (status.span?.end.checked_sub(tick)?, status.area?);
    Some(Event::Telegraph {
        enemy,
        target,
        warning_ticks,
        active_ticks,
        area,
        attack: status.attack,
    })
}

/// Codes `event` in place. An enemy is coded against `last_enemy`, since a death follows its hit.
fn fields(
    f: &mut Fields<impl Coder>,
    kind: u8,
    when: (Tick, &View),
    last_enemy: &mut EnemyId,
    event: &mut Event,
) -> Option<()> {
    if kind == OTHER {
        let mut bytes = Vec::new();
        codec::append(event, &mut bytes);
        bytes.resize(f.number((2, 0), 0, bytes.len() as u8).into(), 0);
        bytes.iter_mut().for_each(|byte| *byte = f.coder.digits(8, (*byte).into()) as u8);
        let mut rest = &bytes[..];
        *event = codec::take(&mut rest).ok().filter(|_| rest.is_empty())?;
        return Some(());
    }
    let (enemy, player, ticks, swing_id, damage) = match *event {
        Event::Telegraph { enemy, target, active_ticks, .. } => (enemy, target, active_ticks, 0, 0),
        Event::EnemyHit { enemy, by, swing_id, damage } => (enemy, by, 0, swing_id, damage),
        Event::Staggered { enemy } | Event::EnemyDied { enemy } => (enemy, PlayerId(0), 0, 0, 0),
        _ => unreachable!("its kind is OTHER"),
    };
    let enemy = EnemyId(f.number((3, kind.into()), last_enemy.0, enemy.0));
    *last_enemy = enemy;
    *event = match kind {
        TELEGRAPH => {
            let target = PlayerId(f.repeated((4, 0), player.0));
            let kind = when.1.enemy(enemy)?.status.kind.index();
            shown_telegraph(when, enemy, target, f.repeated((5, kind), ticks as i64) as Tick)?
        }
        ENEMY_HIT => {
            let by = PlayerId(f.repeated((6, 0), player.0));
            let swing_id = f.repeated((7, by.index() % 64), swing_id);
            Event::EnemyHit { enemy, by, swing_id, damage: f.repeated((8, 0), damage) }
        }
        STAGGERED => Event::Staggered { enemy },
        ENEMY_DIED => Event::EnemyDied { enemy },
        _ => return None,
    };
    Some(())
}
