//! The fuzz targets. `fuzz/` runs one under libFuzzer, and the `seeded` tests run a sample of each.

mod client;
mod files;
mod input;
mod recording;
mod session;
mod wire;

/// Something that must hold for any bytes.
pub struct Target {
    /// Also the folder of its findings, in `fuzz/findings`.
    pub name: &'static str,
    /// Panics on a finding. Returns whether the input was good enough to get past the decoder.
    pub run: fn(&[u8]) -> bool,
    /// Good inputs to start from, out of the goldens and fixtures.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// All of them.
pub const TARGETS: &[Target] = &[
    Target { name: "invite", run: files::invite, seeds: files::invites },
    Target { name: "save", run: files::save, seeds: files::saves },
    Target { name: "recording", run: recording::read, seeds: recording::seeds },
    Target { name: "upstream", run: wire::upstream, seeds: wire::upstream_seeds },
    Target { name: "downstream", run: wire::downstream, seeds: wire::downstream_seeds },
    Target { name: "session", run: session::play, seeds: session::seeds },
];
