//! What a script has yet to hear of, and the arguments that its handlers get.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use mlua::{IntoLuaMulti, MultiValue};
use tidehost_protocol::{EnemyId, EpochCause, Event, GameMessage, PlayerId, TICK_MS};
use tidehost_sim::{EnemyFacts, Trigger, World};

use crate::convert;
use crate::limits::{MAX_WAITING_EVENTS, MAX_WAITING_REQUESTS};
use crate::present::Present;

/// The names that `game.on` takes.
pub(crate) const EVENTS: [&str; 21] = [
    "start",
    "reload",
    "join",
    "leave",
    "enemy_hit",
    "enemy_staggered",
    "enemy_died",
    "player_hit",
    "downed",
    "revived",
    "died",
    "harvest",
    "crossing",
    "docked",
    "closing",
    "closed",
    "camp_cleared",
    "enter",
    "touch",
    "interact",
    "message",
];

/// One thing to hear of.
pub(crate) enum News {
    Start,
    Reload,
    Join(PlayerId),
    /// With the enemy that it is about, which may be gone by the time that it is heard.
    Event(Event, Option<EnemyFacts>),
    Trigger(Trigger),
    Message(PlayerId, GameMessage),
}

impl News {
    /// Its name among [`EVENTS`]; none if scripts do not hear of it.
    pub(crate) fn name(&self) -> Option<&'static str> {
        Some(match self {
            Self::Start => "start",
            Self::Reload => "reload",
            Self::Join(_) => "join",
            Self::Message(..) => "message",
            Self::Trigger(Trigger::CampCleared { .. }) => "camp_cleared",
            Self::Trigger(Trigger::Entered { .. }) => "enter",
            Self::Trigger(Trigger::Touched { .. }) => "touch",
            Self::Trigger(Trigger::Interacted { .. }) => "interact",
            Self::Event(event, _) => match event {
                Event::Left { .. } => "leave",
                Event::EnemyHit { .. } => "enemy_hit",
                Event::Staggered { .. } => "enemy_staggered",
                Event::EnemyDied { .. } => "enemy_died",
                Event::PlayerHit { .. } => "player_hit",
                Event::Downed { .. } => "downed",
                Event::Revived { .. } => "revived",
                Event::Died { .. } => "died",
                Event::Harvested { .. } => "harvest",
                Event::Placed { placement, .. } if placement.cause == EpochCause::Crossing => {
                    "crossing"
                }
                Event::Docked { .. } => "docked",
                Event::Closing { .. } => "closing",
                Event::Closed { .. } => "closed",
                _ => return None,
            },
        })
    }

    /// None if it is about an object that has gone, so that two players never get one pickup.
    pub(crate) fn arguments(&self, present: Present) -> mlua::Result<Option<MultiValue>> {
        let Present { lua, host } = present;
        let (rules, player) = (host.world().rules(), |id| present.player(id));
        let land_name = |land| rules.land(land).map.name.as_str();
        let arguments = match *self {
            Self::Start | Self::Reload => ().into_lua_multi(lua),
            Self::Join(id) => player(id)?.into_lua_multi(lua),
            Self::Message(id, GameMessage { ref name, ref value }) => {
                (player(id)?, name.as_str(), convert::from_value(lua, value.as_ref())?)
                    .into_lua_multi(lua)
            }
            Self::Trigger(Trigger::CampCleared { land, camp }) => {
                present.camp(land, camp)?.into_lua_multi(lua)
            }
            Self::Trigger(Trigger::Entered { player: id, land, region }) => {
                (player(id)?, present.region(land, region)?).into_lua_multi(lua)
            }
            Self::Trigger(
                Trigger::Touched { player: id, object }
                | Trigger::Interacted { player: id, object },
            ) => {
                let Some(object) = present.object(object)? else { return Ok(None) };
                (player(id)?, object).into_lua_multi(lua)
            }
            Self::Event(event, then) => {
                let enemy = |id| {
                    host.world()
                        .enemy(id)
                        .or(then)
                        .map(|facts| present.enemy(id, facts))
                        .transpose()
                };
                match event {
                    Event::EnemyHit { enemy: id, by, damage, .. } => {
                        (enemy(id)?, player(by)?, damage).into_lua_multi(lua)
                    }
                    Event::Staggered { enemy: id } | Event::EnemyDied { enemy: id } => {
                        enemy(id)?.into_lua_multi(lua)
                    }
                    Event::PlayerHit { player: id, by, damage } => {
                        (player(id)?, enemy(by)?, damage).into_lua_multi(lua)
                    }
                    Event::Revived { player: id, by } => {
                        (player(id)?, player(by)?).into_lua_multi(lua)
                    }
                    Event::Harvested { player: id, material, amount, .. } => {
                        (player(id)?, rules.materials[material.index()].as_str(), amount)
                            .into_lua_multi(lua)
                    }
                    Event::Left { player: id }
                    | Event::Downed { player: id }
                    | Event::Died { player: id } => player(id)?.into_lua_multi(lua),
                    Event::Placed { player: id, placement } => {
                        (player(id)?, land_name(placement.land)).into_lua_multi(lua)
                    }
                    Event::Docked { land } | Event::Closed { land } => {
                        land_name(land).into_lua_multi(lua)
                    }
                    Event::Closing { land, in_ticks } => {
                        (land_name(land), in_ticks * TICK_MS).into_lua_multi(lua)
                    }
                    _ => return Ok(None),
                }
            }
        };
        arguments.map(Some)
    }
}

/// What clients ask for waits apart from what happens, so that no client can hold that up.
#[derive(Default)]
pub(crate) struct Inbox {
    events: VecDeque<News>,
    requests: VecDeque<(PlayerId, News)>,
    requests_by_player: BTreeMap<PlayerId, usize>,
    /// Those whose join has been heard, and not their leave. A takeover is neither.
    players: BTreeSet<PlayerId>,
    /// Whether an event has been lost since this was last taken.
    pub has_overflowed: bool,
}

impl Inbox {
    /// Takes in the last tick, but for the events that are not `wanted`.
    pub(crate) fn hear(&mut self, world: &World, wanted: impl Fn(&News) -> bool) {
        let add = |inbox: &mut Self, news: News| match news {
            _ if news.name().is_none() || !wanted(&news) => {}
            News::Trigger(Trigger::Interacted { player, .. }) => inbox.add_request(player, news),
            _ if inbox.events.len() >= MAX_WAITING_EVENTS => inbox.has_overflowed = true,
            _ => inbox.events.push_back(news),
        };
        // A reload can bring a script into a session that is under way.
        if self.players.is_empty() {
            for body in &world.view().players {
                self.players.insert(body.id);
                add(self, News::Join(body.id));
            }
        }
        for &event in world.events() {
            match event {
                Event::Placed { player, placement } if placement.cause == EpochCause::Joined => {
                    if self.players.insert(player) {
                        add(self, News::Join(player));
                    }
                }
                Event::Left { player } if !self.players.remove(&player) => {}
                _ => add(self, News::Event(event, enemy_in(event).and_then(|id| world.enemy(id)))),
            }
        }
        world.triggers().iter().for_each(|&trigger| add(self, News::Trigger(trigger)));
    }

    /// Takes in a tick with nobody in it: only each land's latest docking and latest close are kept.
    pub(crate) fn hear_tides(&mut self, world: &World) {
        for &event in world.events() {
            if matches!(event, Event::Docked { .. } | Event::Closed { .. }) {
                self.events
                    .retain(|news| !matches!(news, News::Event(earlier, _) if *earlier == event));
                self.events.push_back(News::Event(event, None));
            }
        }
    }

    pub(crate) fn has_players(&self) -> bool {
        !self.players.is_empty()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty() && self.requests.is_empty()
    }

    pub(crate) fn add_first(&mut self, news: News) {
        self.events.push_front(news);
    }

    pub(crate) fn add_request(&mut self, player: PlayerId, news: News) {
        let waiting = self.requests_by_player.entry(player).or_default();
        if *waiting < MAX_WAITING_REQUESTS {
            *waiting += 1;
            self.requests.push_back((player, news));
        }
    }

    pub(crate) fn take_event(&mut self) -> Option<News> {
        self.events.pop_front()
    }

    pub(crate) fn take_request(&mut self) -> Option<News> {
        let (player, news) = self.requests.pop_front()?;
        let waiting = self.requests_by_player.remove(&player).unwrap_or(1) - 1;
        self.requests_by_player.extend((waiting > 0).then_some((player, waiting)));
        Some(news)
    }

    /// Forgets all that waits.
    pub(crate) fn clear(&mut self) {
        *self = Self { players: std::mem::take(&mut self.players), ..Self::default() };
    }
}

fn enemy_in(event: Event) -> Option<EnemyId> {
    match event {
        Event::EnemyHit { enemy, .. }
        | Event::Staggered { enemy }
        | Event::EnemyDied { enemy }
        | Event::PlayerHit { by: enemy, .. } => Some(enemy),
        _ => None,
    }
}
