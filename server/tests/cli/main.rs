//! The `tidehost` binary as a user runs it: real processes, and real UDP on loopback.

mod check;
mod demo;
mod process;
mod serve;
