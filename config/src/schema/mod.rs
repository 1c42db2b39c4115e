//! JSON Schemas of configs and scenario files, with which an editor completes and checks keys.
//!
//! They are traced from the readers that check those files, and a test holds the copies in
//! `config/schemas` to that. They know keys, types and bounds. A rule that ties keys together, or
//! that needs a key, is left to `tidehost check`.

#[cfg(test)]
mod probe;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) mod trace;

/// The schema of a config.
pub fn config() -> String {
    include_str!("../../schemas/config.json").into()
}

/// The schema of a scenario file.
pub fn scenario() -> String {
    include_str!("../../schemas/scenario.json").into()
}
