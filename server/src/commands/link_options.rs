//! The flags that put a simulated link under a command's clients.

use std::time::Duration;

use clap::Args;
use tidehost_tools::link::{Link, Stall};

/// Anything longer is a mistake, and could overflow a clock.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Args)]
#[command(next_help_heading = "Simulated link")]
pub(super) struct LinkOptions {
    /// The round trip, such as 140ms
    #[arg(long, value_name = "TIME", value_parser = duration)]
    rtt: Option<Duration>,
    /// The most that a one-way delay varies either way, such as 20ms
    #[arg(long, value_name = "TIME", value_parser = duration)]
    jitter: Option<Duration>,
    /// The share of UDP packets lost in each direction, such as 5%
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    loss: Option<f64>,
    /// The share of UDP packets that arrive twice
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    duplicate: Option<f64>,
    /// Hold all packets for this long, once in each --stall-every
    #[arg(long, value_name = "TIME", value_parser = duration)]
    stall: Option<Duration>,
    /// From one stall to the next
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "10s", requires = "stall")]
    stall_every: Duration,
    /// The bytes a second that the link carries each way, behind a queue of 500 ms
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u64).range(1..))]
    bandwidth: Option<u64>,
}

impl LinkOptions {
    /// None if no flag was given, which is not the same as `--rtt 0ms`.
    pub(super) fn link(&self) -> Option<Link> {
        let Self { rtt, jitter, loss, duplicate, stall, stall_every, bandwidth } = *self;
        let is_given = rtt.or(jitter).or(stall).is_some()
            || loss.or(duplicate).is_some()
            || bandwidth.is_some();
        is_given.then(|| Link {
            rtt: rtt.unwrap_or_default(),
            jitter: jitter.unwrap_or_default(),
            loss: loss.unwrap_or_default(),
            duplication: duplicate.unwrap_or_default(),
            stall: stall.map(|length| Stall { length, every: stall_every }),
            mtu: None,
            bytes_per_s: bandwidth,
        })
    }
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(duration) if duration <= LONGEST => Ok(duration),
        Ok(_) => Err("that is over a year".into()),
        Err(_) => Err("give a number and a unit, such as 140ms, 20s or 1h".into()),
    }
}

/// The sign is required, since 0.5 could mean half or half a percent.
fn percent(text: &str) -> Result<f64, String> {
    let number = text.strip_suffix('%').or((text == "0").then_some(text));
    match number.and_then(|number| number.trim().parse().ok()) {
        Some(percent @ 0.0..=100.0) => Ok(percent / 100.0),
        _ => Err("give a percentage from 0% to 100%, with the % sign".into()),
    }
}
