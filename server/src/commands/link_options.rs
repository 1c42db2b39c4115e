//! The flags that put a simulated link under a command's clients.

use std::time::Duration;

use clap::Args;
use tidehost_tools::link::{Link, Links, Stall};

/// Anything longer is a mistake, and could overflow a clock.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Args)]
#[command(
    next_help_heading = "Simulated link (each flag takes a list, such as 20ms,140ms, which players take in turn)"
)]
pub(super) struct LinkOptions {
    /// The round trip, such as 140ms
    #[arg(long, value_delimiter = ',', value_name = "TIME", value_parser = duration)]
    rtt: Vec<Duration>,
    /// The most that a one-way delay varies either way, such as 20ms
    #[arg(long, value_delimiter = ',', value_name = "TIME", value_parser = duration)]
    jitter: Vec<Duration>,
    /// The share of UDP packets lost in each direction, such as 5%
    #[arg(long, value_delimiter = ',', value_name = "PERCENT", value_parser = percent)]
    loss: Vec<f64>,
    /// The share of UDP packets that arrive twice
    #[arg(long, value_delimiter = ',', value_name = "PERCENT", value_parser = percent)]
    duplicate: Vec<f64>,
    /// Hold all packets for this long, once in each --stall-every
    #[arg(long, value_delimiter = ',', value_name = "TIME", value_parser = duration)]
    stall: Vec<Duration>,
    /// From one stall to the next
    #[arg(long, value_delimiter = ',', value_name = "TIME", value_parser = duration, default_value = "10s", requires = "stall")]
    stall_every: Vec<Duration>,
    /// The bytes a second that the link carries each way
    #[arg(long, value_delimiter = ',', value_name = "BYTES", value_parser = clap::value_parser!(u64).range(1..))]
    bandwidth: Vec<u64>,
    /// How much waits for that bandwidth before packets are dropped [default: 500ms]
    #[arg(long, value_delimiter = ',', value_name = "TIME", value_parser = duration, requires = "bandwidth")]
    queue: Vec<Duration>,
}

impl LinkOptions {
    /// As many links as the longest list has values. A shorter list starts again.
    ///
    /// None if no flag was given, which is not the same as `--rtt 0ms`.
    pub(super) fn links(&self) -> Option<Links> {
        let Self { rtt, jitter, loss, duplicate, stall, stall_every, bandwidth, queue } = self;
        let stalls = if stall.is_empty() { 0 } else { stall.len().max(stall_every.len()) };
        let lengths = [
            rtt.len(),
            jitter.len(),
            loss.len(),
            duplicate.len(),
            stalls,
            bandwidth.len(),
            queue.len(),
        ];
        let links = (0..lengths.into_iter().max()?).map(|at| Link {
            rtt: in_turn(rtt, at).unwrap_or_default(),
            jitter: in_turn(jitter, at).unwrap_or_default(),
            loss: in_turn(loss, at).unwrap_or_default(),
            duplication: in_turn(duplicate, at).unwrap_or_default(),
            stall: in_turn(stall, at)
                .zip(in_turn(stall_every, at))
                .map(|(length, every)| Stall { length, every }),
            mtu: None,
            bytes_per_s: in_turn(bandwidth, at),
            queue: in_turn(queue, at),
        });
        Links::new(links.collect())
    }
}

fn in_turn<T: Copy>(values: &[T], at: usize) -> Option<T> {
    Some(values[at.checked_rem(values.len())?])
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
