//! Getting a downed ally up: a channel that is lost, whole, if anything disturbs it.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Event, PlayerId, Span, Vec2};

use super::{Player, Players};
use crate::Rules;
use crate::shape::EDGE;
use crate::world::TickContext;

/// A reviver who moves this far loses the channel.
const MAX_DRIFT: f64 = 0.1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Channel {
    pub body: PlayerId,
    pub span: Span,
    asked_at: Vec2,
}

impl Channel {
    pub(super) fn is_broken_by_standing_at(self, pos: Vec2) -> bool {
        pos.distance(self.asked_at) >= MAX_DRIFT - EDGE
    }
}

/// The first to start owns the body.
pub(super) fn start(players: &mut Players, at: usize, body: PlayerId, ctx: &TickContext) {
    let reviver = &players.all[at];
    let is_taken = players.iter().any(|other| other.channel.is_some_and(|c| c.body == body));
    if reviver.channel.is_none() && !is_taken && can_revive(players, reviver, body, ctx.rules) {
        let span = Span::new(ctx.tick, ctx.rules.downed.revive_ticks);
        players.all[at].channel = Some(Channel { body, span, asked_at: reviver.pos });
    }
}

pub(super) fn run_channels(players: &mut Players, ctx: &mut TickContext) {
    break_channels(players, ctx.rules);
    for at in 0..players.all.len() {
        let reviver = &mut players.all[at];
        if let Some(channel) = reviver.channel.take_if(|channel| channel.span.end <= ctx.tick) {
            ctx.events.push(Event::Revived { player: channel.body, by: reviver.id });
            players[channel.body].stand_up(ctx.rules);
        }
    }
}

/// Ends each channel whose body has gone. What the reviver does ends one where it happens.
pub(super) fn break_channels(players: &mut Players, rules: &Rules) {
    for at in 0..players.all.len() {
        let reviver = &players.all[at];
        if reviver.channel.is_some_and(|c| !can_revive(players, reviver, c.body, rules)) {
            players.all[at].channel = None;
        }
    }
}

fn can_revive(players: &Players, reviver: &Player, body: PlayerId, rules: &Rules) -> bool {
    players.get(body).is_some_and(|body| {
        (body.is_present() && body.downed.is_some() && body.land == reviver.land)
            && body.pos.distance(reviver.pos) <= rules.player.revive_range + EDGE
    })
}
