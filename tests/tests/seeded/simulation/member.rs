//! One client: a bot on a link of its own, whose every view and event is held to the host's.

use std::collections::BTreeSet;
use std::sync::Arc;

use tidehost_client::bot::Bot;
use tidehost_client::{Client, Confirmed, Connection, ConnectionError, Profile, Status};
use tidehost_protocol::{
    CloseReason, EpochCause, Event, Invite, LandId, PlayerId, PlayerState, Tick, TimedEvent, Vec2,
};
use tidehost_tests::{Verdict, demand, is_sight_of};
use tidehost_tools::link::{Link, SimulatedLink};
use tokio::sync::oneshot::{self, Receiver};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::deadlines::Deadlines;
use super::history::History;

/// How old the newest view can be on a perfect link: one frame interval.
const MAX_VIEW_AGE_TICKS: Tick = 4;
/// A view's positions are rounded to this.
const ROUNDING: f64 = 0.025;

type Dialled = Result<(Connection, Tick), ConnectionError>;

pub struct Member {
    pub profile: Profile,
    pub link: SimulatedLink,
    /// Until then its link carries nothing.
    pub cut_until: Instant,
    /// The endings that something done to it accounts for.
    pub may_end: Vec<CloseReason>,
    pub connection: Option<Connection>,
    pub is_out: bool,
    /// Only on a clean link.
    pub deadlines: Option<Deadlines>,
    bot: Bot,
    /// Dropping it gives up the dial.
    dial: Option<(JoinSet<()>, Receiver<Dialled>)>,
    /// How many of the host's events came before the next that it should hear.
    heard: usize,
    /// The later ones that it has heard all the same.
    heard_early: BTreeSet<usize>,
}

impl Member {
    pub fn new(profile: Profile, link: SimulatedLink, bot: Bot) -> Self {
        let (may_end, connection, is_out, deadlines, dial, heard, heard_early) = Default::default();
        let cut_until = Instant::now();
        Self {
            profile,
            link,
            cut_until,
            may_end,
            connection,
            is_out,
            deadlines,
            bot,
            dial,
            heard,
            heard_early,
        }
    }

    pub fn change_link(&mut self, link: Link) {
        self.link.set(link);
        self.deadlines.iter_mut().for_each(|deadlines| deadlines.allow(link.rtt));
    }

    /// Joins if it has yet to, checks what it has been told, and plays or stands still.
    pub fn act(&mut self, invite: &Invite, history: &mut History, plays: bool) -> Verdict {
        let Some(connection) = &self.connection else { return self.join(invite, history) };
        if let Status::Ended(error) = connection.status() {
            return self.end(error);
        }
        let (mut client, mut news) = (connection.client(), Vec::new());
        let tick = client.view().tick;
        let view = history.views.get(tick as usize);
        let is_right =
            view.is_some_and(|truth| is_sight_of(client.view(), truth, Some(client.id())));
        demand!(is_right, "sees {:?}\nbut the host had {view:?}", client.view());
        if let Some(deadlines) = &self.deadlines {
            history.notes.push("views held to a deadline");
            deadlines.check_view(tick, history.newest().tick)?;
        }

        if plays {
            self.bot.think(&mut client, |_, confirmed| news.push(confirmed));
            tend_the_downed(&mut client);
        } else {
            news.extend(std::iter::from_fn(|| client.poll_event()));
            client.walk(Vec2::ZERO);
        }
        let (me, newest) = (client.id(), tick);
        for Confirmed { event, tick, .. } in news {
            if is_rejoin(event, client.id()) {
                history.notes.push("rejoins after a drop");
                (self.heard, self.heard_early) = (history.events_through(tick), BTreeSet::new());
                continue;
            }
            let heard = TimedEvent { tick, event };
            let unheard =
                (self.heard..history.events.len()).filter(|at| !self.heard_early.contains(at));
            let at = unheard.clone().find(|&at| history.events[at] == heard);
            let at = at.ok_or_else(|| format!("heard {heard:?}, which did not happen then"))?;
            let mut earlier = unheard.take_while(|&other| other < at).map(|at| history.events[at]);
            let due = earlier.find(|&timed| history.concerns(timed, me, newest.max(tick)));
            demand!(
                due.is_none() || may_be_urgent(event, me),
                "heard {heard:?} in place of {due:?}"
            );
            self.heard_early.insert(at);
        }
        for at in self.heard..history.events_through(newest) {
            let timed = history.events[at];
            let is_missed = !self.heard_early.remove(&at) && history.concerns(timed, me, newest);
            demand!(!is_missed, "missed {timed:?}");
            self.heard = at + 1;
        }
        Ok(())
    }

    /// Its player, if it agrees with the host on everything.
    pub fn agreement(&self, history: &History) -> Result<PlayerId, String> {
        let connection = self.connection.as_ref().ok_or("has not joined")?;
        demand!(connection.status() == Status::Playing, "is {:?}", connection.status());
        let client = connection.client();
        let (view, me) = (client.view(), client.me());
        demand!(view.tick + MAX_VIEW_AGE_TICKS >= history.newest().tick, "has an old view");
        demand!(client.is_flushed(), "has actions that are not acknowledged");
        let rules = history.rules.as_ref().expect("a tick has run");
        demand!(**client.rulebook() == rules.rulebook(), "has other rules than the host");

        demand!(*client.fixtures() == history.fixtures, "has other objects or properties");

        let shut = |land: LandId| rules.land(land).terrain.shut_doors();
        demand!(client.terrain().shut_doors() == shut(me.land), "has other doors shut");

        let body = history.newest().player(client.id()).ok_or("has no body")?;
        let is_down = |state| state == PlayerState::Downed;
        let is_same = (me.land, is_down(me.state))
            == (body.status.land, is_down(body.status.state))
            && me.pos.distance(body.pos.to_vec2()) <= ROUNDING;
        demand!(is_same, "is {me:?} to itself, and {body:?} to the host");
        demand!(knows_names(&client), "lacks a name");
        Ok(client.id())
    }

    fn join(&mut self, invite: &Invite, history: &History) -> Verdict {
        let (_, dialled) = self.dial.get_or_insert_with(|| {
            let (link, invite, profile) = (self.link.clone(), invite.clone(), self.profile.clone());
            let (mut task, (sender, dialled)) = (JoinSet::new(), oneshot::channel());
            task.spawn(async move {
                let opened = Connection::open_on(Arc::new(link), &invite, profile).await;
                let _ = sender.send(opened.map(|connection| {
                    let first_tick = connection.client().view().tick;
                    (connection, first_tick)
                }));
            });
            (task, dialled)
        });
        match dialled.try_recv() {
            Ok(Ok((connection, first_tick))) => {
                (self.connection, self.heard) =
                    (Some(connection), history.events_through(first_tick));
            }
            Ok(Err(error)) if error.is_drop() => self.dial = None,
            Ok(Err(error)) => self.end(error)?,
            Err(_) => {
                let now = history.views.len() as Tick;
                self.deadlines.iter_mut().try_for_each(|deadlines| deadlines.check_joining(now))?;
            }
        }
        Ok(())
    }

    fn end(&mut self, error: ConnectionError) -> Verdict {
        self.is_out = true;
        demand!(self.may_end.iter().any(|&reason| error == reason.into()), "was put out: {error}");
        Ok(())
    }
}

/// A bot revives only when the fight is over, which in these worlds is never.
fn tend_the_downed(client: &mut Client) {
    let (me, range) = (client.me(), client.rulebook().player.revive_range);
    let downed = client
        .allies()
        .find(|ally| (ally.status.state, ally.status.land) == (PlayerState::Downed, me.land));
    match downed {
        Some(ally) if ally.pos.distance(me.pos) > range => client.walk_to(ally.pos),
        Some(ally) => {
            client.walk(Vec2::ZERO);
            client.revive(ally.id);
        }
        None => {}
    }
}

/// Only these may overtake events that were lost.
fn may_be_urgent(event: Event, me: PlayerId) -> bool {
    match event {
        Event::Telegraph { .. } | Event::Hazard { .. } => true,
        Event::EnemyHit { by: player, .. }
        | Event::Harvested { player, .. }
        | Event::PlayerHit { player, .. }
        | Event::Knockback { player, .. }
        | Event::LateDashHit { player }
        | Event::Downed { player }
        | Event::Revived { player, .. }
        | Event::Died { player }
        | Event::Placed { player, .. } => player == me,
        _ => false,
    }
}

/// A client makes this event itself, from its new welcome.
fn is_rejoin(event: Event, me: PlayerId) -> bool {
    matches!(event, Event::Placed { player, placement }
        if player == me && placement.cause == EpochCause::Joined)
}

fn knows_names(client: &Client) -> bool {
    client.view().players.iter().all(|body| client.name(body.id).is_some())
}
