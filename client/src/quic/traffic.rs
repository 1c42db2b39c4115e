//! What a connection has cost.

use std::ops::{Add, Sub};

/// Bytes on the wire, with their IP and UDP headers, and packets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Traffic {
    pub down_bytes: u64,
    pub up_bytes: u64,
    pub down_packets: u64,
    pub up_packets: u64,
}

impl Traffic {
    fn combine(self, other: Self, with: fn(u64, u64) -> u64) -> Self {
        Self {
            down_bytes: with(self.down_bytes, other.down_bytes),
            up_bytes: with(self.up_bytes, other.up_bytes),
            down_packets: with(self.down_packets, other.down_packets),
            up_packets: with(self.up_packets, other.up_packets),
        }
    }
}

impl Add for Traffic {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add)
    }
}

impl Sub for Traffic {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.combine(other, u64::saturating_sub)
    }
}
