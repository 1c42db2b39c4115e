//! Where encounters meet the world: one call in a tick, and what a host reads afterwards.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use tidehost_protocol::tactics::{
    Board, Declaration, Dispatch, FighterId, Forecast, Refusal, Round,
};
use tidehost_protocol::{EpochCause, Event, LandId, PlayerId, Tick};

use super::encounter::Encounter;
use super::{Battlefield, Dice, Seed};
use crate::limits::{BOARD_INTERVAL_TICKS, MAX_RECENT_ROUNDS, TURN_HOLD_TICKS};
use crate::player::Players;
use crate::world::TickContext;
use crate::{Rules, World};

/// The encounters of a session.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Encounters {
    pub seed: Seed,
    /// How many there have been. Each rolls a stream of its own.
    begun: u64,
    /// One for each docked land that has a battlefield.
    open: Vec<Encounter>,
    /// How long a dropped player is waited for. It is state so that a recording from before there
    /// was a wait, in which it reads as 0, still runs the same.
    hold_ticks: Tick,
    /// Oldest first. No rule reads them.
    #[serde(skip)]
    recent: VecDeque<Round>,
    /// Those of the tick that is being run.
    #[serde(skip)]
    pub declarations: Vec<(PlayerId, Declaration)>,
    #[serde(skip)]
    dispatches: Vec<(Option<PlayerId>, Dispatch)>,
}

impl Encounters {
    pub(crate) fn new() -> Self {
        Self { hold_ticks: TURN_HOLD_TICKS, ..Self::default() }
    }

    /// It follows the tide and the players by the tick's events, so their rules need not know of it.
    pub(crate) fn run(&mut self, players: &mut Players, ctx: &mut TickContext) {
        let rules = ctx.rules;
        self.dispatches.clear();
        self.follow_tide(ctx);
        for encounter in &mut self.open {
            let arrivals =
                Vec::from_iter(ctx.events.iter().filter_map(|&event| arrival(event, encounter)));
            encounter.sync_players(field(rules, encounter.land), players, ctx.tick);
            arrivals.into_iter().for_each(|player| encounter.admit(player));
        }
        self.take_declarations(players, rules);

        for encounter in &mut self.open {
            let field = field(rules, encounter.land);
            let resolves = encounter.is_due(field, self.hold_ticks, ctx.tick);
            if resolves {
                let round = encounter.resolve(field, players, ctx);
                self.recent.drain(..(self.recent.len() + 1).saturating_sub(MAX_RECENT_ROUNDS));
                self.recent.push_back(round.clone());
                self.dispatches.push((None, Dispatch::Round(round)));
            }
            // However fast players change their minds, everyone hears of it only so often.
            if resolves || (encounter.is_stale && ctx.tick >= encounter.next_board) {
                (encounter.is_stale, encounter.next_board) =
                    (false, ctx.tick + BOARD_INTERVAL_TICKS);
                self.dispatches.push((None, Dispatch::Board(encounter.board(field))));
            }
        }
    }

    pub(crate) fn retune(&mut self, rules: &Rules) {
        self.open.iter_mut().for_each(|encounter| encounter.retune(field(rules, encounter.land)));
    }

    /// A close comes first, so it beats a round that is due on the same tick.
    fn follow_tide(&mut self, ctx: &TickContext) {
        for event in &*ctx.events {
            match *event {
                Event::Closed { land } => {
                    self.recent.retain(|round| round.land != land);
                    let closed = self.open.extract_if(.., |encounter| encounter.land == land);
                    self.dispatches.extend(closed.map(|_| (None, Dispatch::Cleared(land))));
                }
                Event::Docked { land } => {
                    let Some(field) = &ctx.rules.land(land).battlefield else { continue };
                    self.open.push(Encounter::new(land, field, Dice::new(self.seed, self.begun)));
                    self.begun += 1;
                }
                _ => {}
            }
        }
    }

    fn take_declarations(&mut self, players: &Players, rules: &Rules) {
        self.declarations.sort_by_key(|&(player, _)| player);
        for (player, declaration) in self.declarations.drain(..) {
            let land = players.get(player).map(|body| body.land);
            let refusal = match self.open.iter_mut().find(|open| Some(open.land) == land) {
                Some(open) => open.declare(field(rules, open.land), player, declaration).err(),
                None => Some(Refusal::NoEncounter),
            };
            self.dispatches.push((Some(player), Dispatch::Answer { declaration, refusal }));
        }
    }
}

/// The player whom `event` brings to an encounter from outside it.
fn arrival(event: Event, encounter: &Encounter) -> Option<PlayerId> {
    let Event::Placed { player, placement } = event else { return None };
    let is_from_outside = match placement.cause {
        EpochCause::Crossing => true,
        EpochCause::Moved => !encounter.has(player),
        _ => false,
    };
    (is_from_outside && placement.land == encounter.land).then_some(player)
}

fn field(rules: &Rules, land: LandId) -> &Battlefield {
    rules.land(land).battlefield.as_deref().expect("no reload takes a battlefield away")
}

impl Rules {
    /// Whether any land holds an encounter, and so whether a session needs a [`Seed`].
    pub fn has_encounters(&self) -> bool {
        self.lands.iter().any(|land| land.battlefield.is_some())
    }
}

impl World {
    /// What the last tick has to say of encounters: each to one player, or else to everyone.
    pub fn dispatches(&self) -> &[(Option<PlayerId>, Dispatch)] {
        &self.state.encounters.dispatches
    }

    /// The encounters of the docked lands, as they stand.
    pub fn boards(&self) -> impl Iterator<Item = Board> {
        let open = self.state.encounters.open.iter();
        open.map(|encounter| encounter.board(field(&self.rules, encounter.land)))
    }

    /// The latest rounds of those encounters, oldest first.
    pub fn recent_rounds(&self) -> impl Iterator<Item = &Round> {
        self.state.encounters.recent.iter()
    }

    /// What each action would do for `player`. Asking changes nothing, so it is no input.
    pub fn forecast(&self, player: PlayerId, on: Option<FighterId>) -> Result<Forecast, Refusal> {
        let land = self.state.players.get(player).map(|body| body.land);
        let open = self.state.encounters.open.iter().find(|open| Some(open.land) == land);
        let open = open.ok_or(Refusal::NoEncounter)?;
        open.forecast(field(&self.rules, open.land), player, on)
    }
}
