//! The combat rules. Most are held by the files in `tests/scenarios`, which these tests run.

mod acceptance;
mod damage;
mod files;
mod games;
mod inputs;
mod runner;
mod table;
mod tide;
