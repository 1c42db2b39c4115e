//! The `tidehost` binary as a user runs it: real processes, and real UDP on loopback.

mod check;
mod console;
mod demo;
mod faults;
mod invites;
mod kills;
mod network;
mod parties;
mod process;
mod recording_limits;
mod refusals;
mod replay;
mod save;
mod scenario;
mod serve;
mod signals;
mod unattended;
