//! The `tidehost` binary as a user runs it: real processes, and real UDP on loopback.

mod check;
mod console;
mod demo;
mod faults;
mod init;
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
mod script;
mod serve;
mod signals;
mod unattended;
