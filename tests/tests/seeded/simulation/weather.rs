//! What the links do to a voyage.

use fastrand::Rng;
use tidehost::link::{Link, Stall};
use tidehost_tests::{BAD, ms};

const MAX_ONE_WAY_MS: f64 = 1000.0;
const MAX_LOSS: f64 = 0.25;

/// A link within the targets, on which an honest player is never corrected.
pub fn fair(rng: &mut Rng) -> Link {
    let stall = (rng.u8(..4) == 0).then(|| Stall { length: ms(rng.u64(..=500)), every: ms(1700) });
    let share = rng.f64();
    let (rtt, jitter) = (BAD.rtt.mul_f64(share), BAD.jitter.mul_f64(share * rng.f64()));
    Link { rtt, jitter, loss: BAD.loss * rng.f64(), stall, ..BAD }
}

/// Anything up to the worst. Long delays are the rarer, since little play gets through them.
pub fn foul(rng: &mut Rng) -> Link {
    let slowest_ms = MAX_ONE_WAY_MS * extreme(rng).powi(3);
    // Jitter is what reorders packets.
    let jitter_ms = slowest_ms / 2.0 * rng.f64();
    let length = ms(rng.u64(..3000));
    Link {
        rtt: ms((2.0 * (slowest_ms - jitter_ms)) as u64),
        jitter: ms(jitter_ms as u64),
        loss: MAX_LOSS * extreme(rng),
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
