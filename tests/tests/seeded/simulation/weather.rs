//! What the links do to a voyage.

use std::time::Duration;

use fastrand::Rng;
use tidehost_tests::{BAD, PERFECT, ms};
use tidehost_tools::link::{Link, Stall};

const MAX_ONE_WAY_MS: f64 = 1000.0;
const MAX_LOSS: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Climate {
    /// Links stay within the targets and reloads leave movement alone, so nobody is corrected.
    Fair,
    /// Each link is clean, with a round trip of 20 to 300 ms that changes now and then. Nobody is
    /// corrected, and nothing may come later than the link makes it.
    Distant,
    /// Each link changes every second or two, to anything up to the worst.
    Squalls,
    /// The same, with links that fall silent for about as long as the idle timeout.
    Outages,
    /// Every link goes to the worst delay and loss, and stays there.
    Gale,
}

impl Climate {
    pub fn of(seed: u64) -> Self {
        match seed % 16 {
            0 => Self::Gale,
            8 => Self::Outages,
            1 | 9 => Self::Distant,
            3 | 7 | 11 | 15 => Self::Fair,
            _ => Self::Squalls,
        }
    }

    /// Whether its links are within what the product promises to be fair on.
    pub fn is_fair(self) -> bool {
        matches!(self, Self::Fair | Self::Distant)
    }

    /// Most storms are short, so that there can be many.
    pub fn storm(self, rng: &mut Rng) -> Duration {
        ms(match self {
            Self::Fair | Self::Distant | Self::Squalls => rng.u64(3000..7000),
            Self::Outages | Self::Gale => 25_000,
        })
    }

    pub fn link(self, rng: &mut Rng) -> Link {
        match self {
            Self::Fair => fair(rng),
            Self::Distant => Link { rtt: ms(20 + (280.0 * extreme(rng)) as u64), ..PERFECT },
            // Long delays are the rarer, since little play gets through them.
            Self::Squalls | Self::Outages => foul(extreme(rng).powi(3), extreme(rng), rng),
            Self::Gale => foul(1.0, 1.0, rng),
        }
    }
}

fn fair(rng: &mut Rng) -> Link {
    let stall = (rng.u8(..4) == 0).then(|| Stall { length: ms(rng.u64(..=500)), every: ms(1700) });
    let share = rng.f64();
    let (rtt, jitter) = (BAD.rtt.mul_f64(share), BAD.jitter.mul_f64(share * rng.f64()));
    Link { rtt, jitter, loss: BAD.loss * rng.f64(), stall, ..BAD }
}

/// A link with these shares of the worst delay and the worst loss.
fn foul(delay: f64, loss: f64, rng: &mut Rng) -> Link {
    let slowest_ms = MAX_ONE_WAY_MS * delay;
    // Jitter is what reorders packets.
    let jitter_ms = slowest_ms / 2.0 * rng.f64();
    let length = ms(rng.u64(..3000));
    Link {
        rtt: ms((2.0 * (slowest_ms - jitter_ms)) as u64),
        jitter: ms(jitter_ms as u64),
        loss: MAX_LOSS * loss,
        duplication: 0.25 * extreme(rng),
        stall: (rng.u8(..4) == 0).then(|| Stall { length, every: length + ms(rng.u64(500..3000)) }),
        mtu: rng.bool().then_some(1200),
        ..BAD
    }
}

/// From 0 to 1, and often at either end.
fn extreme(rng: &mut Rng) -> f64 {
    (1.2 * rng.f64() - 0.1).clamp(0.0, 1.0)
}
