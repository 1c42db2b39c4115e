//! The only randomness in the sim. Its generator is a cipher, so outcomes tell nothing of the next.

use std::fmt;

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What all the rolls of a session follow from. It never shows in `Debug` output.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub [u8; 32]);

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self(std::array::from_fn(|at| number.to_le_bytes().get(at).copied().unwrap_or(0)))
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(..)")
    }
}

/// The rolls of one docking.
pub struct Dice(Box<ChaCha8Rng>);

impl Dice {
    /// Each `stream` of a seed has rolls of its own.
    pub fn new(seed: Seed, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::from_seed(seed.0);
        generator.set_stream(stream);
        Self(Box::new(generator))
    }

    /// From 1 to 100.
    pub fn roll(&mut self) -> u8 {
        1 + ((u64::from(self.0.next_u32()) * 100) >> 32) as u8
    }

    /// Whether a roll is at or under `chance`.
    pub fn succeed(&mut self, chance: u8) -> bool {
        self.roll() <= chance
    }
}

impl Serialize for Dice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.0.get_seed(), self.0.get_stream(), self.0.get_word_pos() as u64).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Dice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (seed, stream, rolls) = <(_, _, u64)>::deserialize(deserializer)?;
        let mut dice = Self::new(Seed(seed), stream);
        dice.0.set_word_pos(rolls.into());
        Ok(dice)
    }
}
