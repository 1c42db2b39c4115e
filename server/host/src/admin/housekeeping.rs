//! What the desk does unasked: it ends parties that have left, and stops a host that has drained.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

use super::executor::CommandExecutor;
use super::{Reason, Refusal, Reply, Within};

/// How often the desk looks, while there is a party or a drain.
pub(super) const ROUND: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Housekeeping {
    /// Since when each party's session has had no player.
    pub(super) empty_since: BTreeMap<usize, Instant>,
    pub(super) is_draining: bool,
    /// When a drain ends the sessions that are left.
    deadline: Option<Instant>,
}

impl CommandExecutor {
    /// A second drain can bring the deadline nearer, and never puts it off.
    pub(super) async fn drain(&mut self, within_s: Option<u32>) -> Result<Reply, Refusal> {
        let deadline = within_s.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
        self.housekeeping.deadline = self.housekeeping.deadline.into_iter().chain(deadline).min();
        self.housekeeping.is_draining = true;
        tracing::info!(within_s, "draining");
        self.parties().await
    }

    pub(super) fn refuse_if_draining(&self) -> Result<(), Refusal> {
        let refusal = || Reason::Conflict.because("the host is draining, and opens no session");
        if self.housekeeping.is_draining { Err(refusal()) } else { Ok(()) }
    }

    pub(super) fn needs_housekeeping(&self) -> bool {
        self.housekeeping.is_draining || self.save.read(|contents| !contents.parties.is_empty())
    }

    pub(super) async fn housekeep(&mut self) -> Result<(), Refusal> {
        let population = self.on_sim(|sessions| {
            let count = |(&number, session): (&usize, &crate::session::Session)| {
                (number, sessions.parties.contains_key(&number), session.head_count().0)
            };
            Ok(sessions.open.iter().map(count).collect::<Vec<_>>())
        });
        let (population, now) = (population.await?, Instant::now());
        let is_time_up = self.housekeeping.deadline.is_some_and(|deadline| deadline <= now);
        let is_idle = population.iter().all(|&(_, is_party, players)| !is_party && players == 0);

        for (number, is_party, players) in population {
            let has_left = if is_party && players == 0 {
                now - *self.housekeeping.empty_since.entry(number).or_insert(now)
                    >= self.policy.absence
            } else {
                self.housekeeping.empty_since.remove(&number);
                false
            };
            if has_left || is_time_up {
                self.end(Within::session(number)).await?;
            }
        }
        if self.housekeeping.is_draining && is_idle && self.unsettled() == 0 {
            tracing::info!("drained");
            self.stop.notify_one();
        }
        Ok(())
    }
}
