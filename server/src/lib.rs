//! The authoritative host for co-op melee games.
