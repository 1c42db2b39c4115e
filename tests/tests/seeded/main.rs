//! Samples of the long checks of `docs/testing.md`.

mod fuzz;
mod simulation;
