//! What a game reads from its client: the rules, the time, and each body as it should be drawn.

use std::sync::Arc;
use std::time::Duration;

use tidehost_protocol::{
    Angle, BoltId, BoltStatus, EnemyId, EnemyPhase, EnemyStatus, Event, LandId, Name, PlayerId,
    PlayerState, PlayerStatus, Rulebook, Span, Tick, Vec2, View,
};
use tidehost_sim::{TICK_S, Terrain, timeline};

use crate::{Client, Me, Shown};

impl Client {
    /// This player's id.
    pub fn id(&self) -> PlayerId {
        self.id
    }

    /// A player's name. It can come a moment after the player shows in a view.
    pub fn name(&self, player: PlayerId) -> Option<&Name> {
        self.names.get(&player)
    }

    /// The session's rules and maps. In a large world, the other lands' walls and water come a
    /// moment after the first view.
    pub fn rulebook(&self) -> &Arc<Rulebook> {
        &self.rulebook
    }

    /// The land that the player is on, or that a watcher looks at.
    pub fn land(&self) -> LandId {
        self.avatar.land
    }

    /// The obstacles of the land that the player is on.
    pub fn terrain(&self) -> &Terrain {
        &self.terrains[self.avatar.land.index()]
    }

    /// The host's tick at this moment, as near as can be told, with its fraction.
    pub fn clock(&self) -> f64 {
        self.clock.ticks()
    }

    /// The whole part of [`clock`](Self::clock): the stamp that an action would get.
    pub fn tick(&self) -> Tick {
        self.avatar.tick
    }

    /// The median of recent round trips; zero until one has been measured.
    pub fn round_trip(&self) -> Duration {
        self.clock.round_trip()
    }

    /// The newest view: this land, or what is near on a large one, and the allies everywhere.
    pub fn view(&self) -> &Arc<View> {
        self.playback.newest()
    }

    /// How many times a frame has brought a newer view, since the welcome.
    pub fn views_received(&self) -> u64 {
        self.views_received
    }

    /// This player, as it should be drawn.
    pub fn me(&self) -> Me {
        let (avatar, rules) = (&self.avatar, &self.timing());
        let confirmed = self.confirmed_status();
        let confirmed_span = |state| confirmed.span.filter(|_| confirmed.state == state);
        let (state, span) = match timeline::state(avatar.timeline, rules, avatar.tick) {
            _ if avatar.downed => (PlayerState::Downed, confirmed_span(PlayerState::Downed)),
            (PlayerState::Idle, _) if confirmed.reviving.is_some() => {
                (PlayerState::Reviving, confirmed.span)
            }
            predicted => predicted,
        };
        let after = |share| avatar.pos_after(share, rules, self.terrain());
        let (pos, velocity) = match self.focus {
            None => (after(self.clock().fract()), (after(1.0) - avatar.pos) * TICK_S.recip()),
            Some(_) => (avatar.pos, Vec2::ZERO),
        };
        let aim = match state {
            PlayerState::Dashing => self.dash_aim(),
            PlayerState::Windup | PlayerState::Active => Some(avatar.facing),
            _ => None,
        };
        Me {
            land: avatar.land,
            pos,
            velocity,
            aim,
            facing: avatar.facing,
            state,
            span,
            hp: confirmed.hp,
            dash_ready: timeline::dash_ready(avatar.timeline, &rules.dash),
        }
    }

    /// This player's status in the newest view, less the HP of any hit that has come ahead of it.
    pub fn confirmed_status(&self) -> PlayerStatus {
        let status = self.view().player(self.id).map(|body| body.status).unwrap_or_default();
        let hp = self.frames.early_events().iter().fold(status.hp, |hp, timed| match timed.event {
            Event::PlayerHit { player, damage, .. } if player == self.id => {
                hp.saturating_sub(damage)
            }
            _ => hp,
        });
        PlayerStatus { hp, ..status }
    }

    /// The other players, on every land, as they should be drawn. One who swings faces its aim.
    /// For one who dashes, `aim` is the direction of the dash.
    pub fn allies(&self) -> impl Iterator<Item = Shown<PlayerId, PlayerStatus>> {
        let players = self.playback.show(self.clock(), |view| &view.players, |status| status.land);
        let allies = players.filter(|player| player.id != self.id);
        allies.map(|ally| {
            let (facing, mut status) = (ally.status.aim.unwrap_or(ally.facing), ally.status);
            if status.state == PlayerState::Dashing {
                status.aim = self.playback.dash_direction(ally.id, status);
            }
            let velocity = match self.playback.was_just_placed(ally.id) {
                true => Vec2::ZERO,
                // A far ally's place comes once a second, in one step that nobody could make.
                false => ally.velocity.at_most(self.rulebook.player.dash.speed),
            };
            Shown { facing, status, velocity, ..ally }
        })
    }

    /// The enemies on this land, as they should be drawn.
    pub fn enemies(&self) -> impl Iterator<Item = Shown<EnemyId, EnemyStatus>> {
        let enemies = self.playback.show(self.clock(), |view| &view.enemies, |status| status.land);
        let here = enemies.filter(|enemy| enemy.status.land == self.avatar.land);
        here.map(|enemy| Shown { status: self.warned(enemy.id, enemy.status), ..enemy })
    }

    /// The bolts on this land, as they should be drawn.
    pub fn bolts(&self) -> impl Iterator<Item = Shown<BoltId, BoltStatus>> {
        let bolts = self.playback.show(self.clock(), |view| &view.bolts, |status| status.land);
        bolts.filter(|bolt| bolt.status.land == self.avatar.land)
    }

    /// The direction of this player's dash, while that lasts.
    pub(crate) fn dash_aim(&self) -> Option<Angle> {
        let dash = timeline::dash_span(self.avatar.timeline, &self.rulebook.player.dash);
        dash.filter(|dash| dash.contains(self.tick()))?;
        self.avatar.dash_direction.direction().map(Angle::of)
    }

    /// A telegraph that has come ahead of its frame shows at once.
    fn warned(&self, id: EnemyId, status: EnemyStatus) -> EnemyStatus {
        self.frames.early_events().iter().fold(status, |status, timed| match timed.event {
            Event::Telegraph { enemy, warning_ticks, area, attack, .. } if enemy == id => {
                EnemyStatus {
                    phase: EnemyPhase::Telegraph,
                    span: Some(Span::new(timed.tick, warning_ticks)),
                    area: Some(area),
                    attack,
                    ..status
                }
            }
            _ => status,
        })
    }
}
