//! What the desk does unasked: it ends parties that have left, and stops a host that has drained.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

use super::desk::Desk;
use super::{Reason, Refusal, Reply, Within};

/// How often the desk looks, while there is a party or a drain.
pub(super) const ROUND: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Watch {
    /// Since when each party's session has had no player.
    pub(super) empty_since: BTreeMap<usize, Instant>,
    pub(super) is_draining: bool,
    /// When a drain ends the sessions that are left.
    deadline: Option<Instant>,
}

impl Desk {
    /// A second drain can bring the deadline nearer, and never puts it off.
    pub(super) async fn drain(&mut self, within_s: Option<u32>) -> Result<Reply, Refusal> {
        let deadline = within_s.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
        self.watch.deadline = self.watch.deadline.into_iter().chain(deadline).min();
        self.watch.is_draining = true;
        tracing::info!(within_s, "draining");
        self.parties().await
    }

    pub(super) fn refuse_if_draining(&self) -> Result<(), Refusal> {
        let refusal = || Reason::Conflict.because("the host is draining, and opens no session");
        if self.watch.is_draining { Err(refusal()) } else { Ok(()) }
    }

    pub(super) fn has_rounds(&self) -> bool {
        self.watch.is_draining || self.save.read(|contents| !contents.parties.is_empty())
    }

    pub(super) async fn make_round(&mut self) -> Result<(), Refusal> {
        let heads = self.on_sim(|sessions| {
            let count = |(&number, session): (&usize, &crate::Session)| {
                (number, sessions.parties.contains_key(&number), session.head_count().0)
            };
            Ok(sessions.open.iter().map(count).collect::<Vec<_>>())
        });
        let (heads, now) = (heads.await?, Instant::now());
        let is_time_up = self.watch.deadline.is_some_and(|deadline| deadline <= now);
        let is_idle = heads.iter().all(|&(_, is_party, players)| !is_party && players == 0);

        for (number, is_party, players) in heads {
            let has_left = if is_party && players == 0 {
                now - *self.watch.empty_since.entry(number).or_insert(now) >= self.policy.absence
            } else {
                self.watch.empty_since.remove(&number);
                false
            };
            if has_left || is_time_up {
                self.end(Within::session(number)).await?;
            }
        }
        if self.watch.is_draining && is_idle && self.unsettled() == 0 {
            tracing::info!("drained");
            self.stop.notify_one();
        }
        Ok(())
    }
}
