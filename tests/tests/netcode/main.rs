//! The host and the client library together, over real QUIC on a simulated link.

mod boss;
mod bytes;
mod cheats;
mod clock;
mod congestion;
mod doors;
mod drawing;
mod fairness;
mod faults;
mod interest;
mod joining;
mod late_join;
mod latency;
mod recordings;
mod refusals;
mod rejoining;
mod relay;
mod sessions;
mod settings;
mod stalls;
mod tactics;
mod views;
mod weapons;
