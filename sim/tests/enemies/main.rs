//! How enemies behave, with a file for each part of `docs/enemies.md`.

mod alerts;
mod arena;
mod attacks;
mod bolts;
mod camps;
mod cost;
mod fights;
mod latecomers;
mod lunges;
mod margins;
mod oracle;
mod pressure;
mod referee;
mod reinforcements;
mod routes;
mod scene;
mod senses;
mod sidesteps;
mod stranded;
