//! How enemies behave, with a file for each part of `docs/enemies.md`.

mod alerts;
mod arena;
mod attacks;
mod bolts;
mod camps;
mod cost;
mod doors;
mod fights;
mod latecomers;
mod lunges;
mod margins;
mod new_maps;
mod oracle;
mod pressure;
mod referee;
mod reinforcements;
mod routes;
mod scene;
mod senses;
mod sidesteps;
mod stranded;
