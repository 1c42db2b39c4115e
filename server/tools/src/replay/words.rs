//! A verdict in words.

use std::fmt;

use tidehost_protocol::{TICKS_PER_S, Tick};

use super::{Difference, Outcome, Verdict};

/// A time since the start of a recording, as a player's clock shows it.
pub(super) fn clock(ticks: Tick) -> String {
    let (seconds, hundredths) = (ticks / TICKS_PER_S, ticks % TICKS_PER_S);
    format!("{}:{:02}.{hundredths:02}", seconds / 60, seconds % 60)
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ticks, hashes, .. } = *self;
        match &self.outcome {
            Outcome::Same => {
                let length = clock(ticks);
                write!(f, "All {ticks} ticks ({length}) and {hashes} state hashes match.")?;
                if self.other_rule_code {
                    f.write_str(" It was made under other rule code, to the same effect.")?;
                }
                if !self.whole {
                    f.write_str(" The file is cut short, and was read to its last whole block.")?;
                }
                return Ok(());
            }
            Outcome::Differs { tick, difference } => {
                let what = match difference {
                    Difference::Seen => "its view or events are not those recorded",
                    Difference::Hidden => {
                        "state that clients do not see has changed in its last second"
                    }
                    Difference::Panic => "the rules panic, from a bug or a forged file",
                };
                let time = clock(tick.saturating_sub(self.first_tick));
                write!(f, "tick {tick} ({time}) is the first that differs: {what}")?;
            }
            Outcome::Unreadable { cause } => {
                write!(f, "it cannot be simulated again ({})", cause.escape_debug())?;
            }
        }
        if self.other_rule_code {
            f.write_str(
                "; it was made under other rule code, and can still be exported and watched",
            )?;
        }
        Ok(())
    }
}
