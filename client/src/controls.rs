//! What a player can do. Each shows at once, with no round trip; the host decides the damage.

use tidehost_protocol::{
    Action, Angle, EnemyPhase, PlayerId, PlayerRules, PlayerState, StampedAction, StrikeIntent,
    Target, Tick, Vec2,
};
use tidehost_sim::{shape, timeline};

use crate::Client;
use crate::avatar::Steering;

/// A swing that has begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swing {
    /// What was sent. Its `swing_id` comes back in the events of a hit or a harvest.
    pub intent: StrikeIntent,
    /// When its `active` ends.
    pub resolves: Tick,
}

impl Client {
    /// Walks along `direction` until told otherwise. A length of 1 or more is full speed, and
    /// zero stands still.
    pub fn walk(&mut self, direction: Vec2) {
        let direction = direction.direction().map(|_| direction.at_most(1.0));
        self.avatar.steering = Steering::Along(direction.unwrap_or_default());
    }

    /// Walks straight to `goal` and stops there, or at a new epoch. It goes on after a dash.
    pub fn walk_to(&mut self, goal: Vec2) {
        if goal.length().is_finite() {
            self.avatar.steering = Steering::To(goal);
        }
    }

    /// Turns to `direction`, unless a swing holds the player to its aim. Facing is only for show.
    pub fn face(&mut self, direction: Vec2) {
        let (state, _) = timeline::state(self.avatar.timeline, &self.timing(), self.tick());
        if !matches!(state, PlayerState::Windup | PlayerState::Active) {
            self.avatar.facing = Angle::of(self.direction_or_facing(direction));
        }
    }

    /// Whether [`dash`](Self::dash) would start one now.
    pub fn can_dash(&self) -> bool {
        let rules = &self.timing();
        self.can_act() && timeline::after_dash(self.avatar.timeline, rules, self.tick()).is_some()
    }

    /// Turns to `direction` and dashes along it, or the way the player faces if that is zero.
    /// Returns whether the rules allow it now; if not, nothing changes.
    pub fn dash(&mut self, direction: Vec2) -> bool {
        let rules = &self.timing();
        let after = timeline::after_dash(self.avatar.timeline, rules, self.tick());
        let Some(timeline) = after.filter(|_| self.can_act()) else { return false };
        self.avatar.timeline = timeline;
        self.avatar.dash_direction = self.direction_or_facing(direction);
        self.face(direction);
        self.send_action(Action::Dash);
        true
    }

    /// Swings along `aim`, if the rules allow it now. The swing is for the closest node in reach
    /// when no living enemy stands in its way, and otherwise for enemies.
    pub fn strike(&mut self, aim: Vec2) -> Option<Swing> {
        let aim = self.direction_or_facing(aim);
        let resolves = self.start_swing(aim)?;
        Some(Swing { intent: self.send_strike(aim, self.choose_target(aim)), resolves })
    }

    /// Asks to revive `ally`, who must be down and near. Returns whether the player is free to ask.
    /// The channel shows once the host agrees, and is lost if the player moves.
    pub fn revive(&mut self, ally: PlayerId) -> bool {
        let is_free = self.can_act() && self.me().state == PlayerState::Idle;
        if is_free {
            self.send_action(Action::Revive(ally));
        }
        is_free
    }

    fn choose_target(&self, aim: Vec2) -> Target {
        let (rulebook, from) = (self.rulebook(), self.avatar.pos);
        let Some(weapon) = rulebook.weapons.get(self.confirmed_status().weapon.index()) else {
            return Target::Enemy;
        };
        let tolerance = rulebook.player.swing.tolerance;
        let in_sight = |pos| self.terrain().has_sight(from, pos);

        let nodes = self.view().nodes.iter();
        let nodes = nodes.filter(|node| node.land == self.avatar.land && node.charges > 0);
        let closest = nodes
            .map(|node| (node.id, node.pos.to_vec2()))
            .filter(|&(_, pos)| {
                shape::reaches_node(weapon.shape, tolerance, pos - from) && in_sight(pos)
            })
            .min_by(|a, b| from.distance(a.1).total_cmp(&from.distance(b.1)));
        let has_enemy = || {
            let mut living = self.enemies().filter(|enemy| enemy.status.phase != EnemyPhase::Dead);
            living.any(|e| {
                shape::covers(weapon.shape, tolerance, aim, e.pos - from) && in_sight(e.pos)
            })
        };
        closest.filter(|_| !has_enemy()).map_or(Target::Enemy, |(node, _)| Target::Node(node))
    }

    /// Starts the local swing if that is legal, and returns when it resolves.
    pub(crate) fn start_swing(&mut self, aim: Vec2) -> Option<Tick> {
        let after = timeline::after_strike(self.avatar.timeline, &self.timing(), self.tick());
        self.avatar.timeline = after.filter(|_| self.can_act())?;
        self.swung = self.confirmed_status().weapon;
        self.avatar.facing = Angle::of(self.direction_or_facing(aim));
        Some(self.tick() + timeline::swing_delay(&self.timing()))
    }

    /// The player's rules, with the timing of its latest swing.
    pub(crate) fn timing(&self) -> PlayerRules {
        timeline::rules_with(&self.rulebook, self.swung)
    }

    pub(crate) fn send_strike(&mut self, aim: Vec2, target: Target) -> StrikeIntent {
        let intent = StrikeIntent { swing_id: self.next_swing_id, aim: Angle::of(aim), target };
        self.next_swing_id = self.next_swing_id.wrapping_add(1);
        self.send_action(Action::Strike(intent));
        intent
    }

    pub(crate) fn send_action(&mut self, action: Action) {
        if !self.outbox.is_full() {
            self.outbox.push(StampedAction { pose: self.avatar.pose(), action }, self.clock.now());
        }
    }

    /// An action that cannot be sent must not be shown either.
    pub(crate) fn can_act(&self) -> bool {
        self.focus.is_none() && !self.avatar.downed && !self.outbox.is_full()
    }

    pub(crate) fn direction_or_facing(&self, direction: Vec2) -> Vec2 {
        direction.direction().unwrap_or_else(|| self.avatar.facing.unit())
    }
}
