//! A game's own logic, in sandboxed Luau.
