//! Sending what the rules may forbid, to see that the host judges it.

use tidehost_protocol::{Action, ObjectId, PlayerId, Target, Vec2};

use crate::{Client, Swing};

/// Controls for scripts and tests. Every action is sent, but only a legal one shows locally.
pub struct Unchecked<'a>(&'a mut Client);

impl Client {
    /// The controls that a game has no use for.
    pub fn unchecked(&mut self) -> Unchecked<'_> {
        Unchecked(self)
    }
}

impl Unchecked<'_> {
    /// Swings at `target`, whatever is in reach. Returns the swing if it is a legal one.
    pub fn strike(self, aim: Vec2, target: Target) -> Option<Swing> {
        let aim = self.0.direction_or_facing(aim);
        let resolves = self.0.start_swing(aim);
        let intent = self.0.send_strike(aim, target);
        resolves.map(|resolves| Swing { intent, resolves })
    }

    /// Sets the id of the next swing.
    pub fn count_swings_from(self, swing_id: u16) {
        self.0.next_swing_id = swing_id;
    }

    /// Dashes.
    pub fn dash(self, direction: Vec2) {
        if !self.0.dash(direction) {
            self.0.send_action(Action::Dash);
        }
    }

    /// Asks to revive `ally`.
    pub fn revive(self, ally: PlayerId) {
        self.0.send_action(Action::Revive(ally));
    }

    /// Asks to use `object`.
    pub fn interact(self, object: ObjectId) {
        self.0.send_action(Action::Interact(object));
    }

    /// Jumps to `pos`, earned or not.
    pub fn claim(self, pos: Vec2) {
        self.0.avatar.pos = pos;
        self.0.outbox.due = self.0.clock.now();
    }
}
