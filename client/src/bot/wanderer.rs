//! Aimless, honest play that leans on every wall and walks through every gate.

use std::f64::consts::TAU;

use fastrand::Rng;
use tidehost_protocol::{Tick, Vec2};

use super::Tally;
use crate::Client;

pub(super) struct Wanderer {
    rng: Rng,
    next_whim: Tick,
}

impl Wanderer {
    pub(super) fn new(rng: Rng) -> Self {
        Self { rng, next_whim: 0 }
    }

    pub(super) fn play(&mut self, client: &mut Client, tally: &mut Tally) {
        if client.tick() < self.next_whim {
            return;
        }
        self.next_whim = client.tick() + self.rng.u64(5..80);
        let me = client.me();
        let direction = Vec2::from_radians(self.rng.f64() * TAU);
        let gate = self.rng.choice(&client.rulebook().lands[me.land.index()].gates).copied();
        match (self.rng.u8(0..10), gate) {
            (0..2, _) => tally.dash(client, direction),
            (2..4, _) => tally.strike(client, direction),
            (4, Some(gate)) => client.walk(gate.area.centre() - me.pos),
            _ => {
                client.face(direction);
                client.walk(direction);
            }
        }
    }
}
