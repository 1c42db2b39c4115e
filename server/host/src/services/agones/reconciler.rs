//! Brings the GameServer into line with the host. Each round starts from what both say now, so a
//! call that fails or is lost is made good by the next.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::sidecar::GameServer;
use super::{ErrorLog, POLL_INTERVAL, Sidecar};
use crate::admin::{Command, Console, Reply};

/// Asks a host to drain. The fleet sets it on the allocated pods that it no longer wants.
const DRAIN_LABEL: &str = "tidehost/drain";
/// Says that a host is draining, which keeps allocations away.
const DRAINING_KEY: &str = "draining";

/// How a name in the list stands.
#[derive(Clone, Copy)]
enum Place {
    AwaitedSince(Instant),
    Taken,
}

pub(super) struct Reconciler {
    sidecar: Sidecar,
    console: Console,
    patience: Duration,
    places: BTreeMap<String, Place>,
    has_said_ready: bool,
    /// When it last had a party, expected one, or was not allocated.
    last_needed: Instant,
}

impl Reconciler {
    pub(super) fn new(sidecar: Sidecar, console: Console, patience: Duration) -> Self {
        let (places, last_needed) = (BTreeMap::new(), Instant::now());
        Self { sidecar, console, patience, places, has_said_ready: false, last_needed }
    }

    pub(super) async fn run(mut self) {
        let mut errors = ErrorLog::default();
        loop {
            errors.note(self.round().await);
            sleep(POLL_INTERVAL).await;
        }
    }

    async fn round(&mut self) -> Result<(), String> {
        let Ok(Reply::Parties { parties, is_draining, .. }) =
            self.console.run(Command::Parties).await
        else {
            return Ok(());
        };
        let open: BTreeSet<_> = parties.iter().map(|open| open.party.to_string()).collect();
        let server = self.sidecar.game_server().await?;
        if is_draining {
            return self.withdraw(&server).await;
        }
        self.declare_state(&server.status.state, !open.is_empty()).await?;

        let listed = BTreeSet::from_iter(self.sidecar.parties().await?.values);
        if server.status.state != "Allocated" || !open.is_empty() || !listed.is_empty() {
            self.last_needed = Instant::now();
        }
        // Agones never deletes an allocated pod, so one that is left empty has to go by itself.
        if has_label(&server, DRAIN_LABEL) || self.last_needed.elapsed() >= self.patience {
            let drain = self.console.run(Command::Drain { within_s: None });
            return drain.await.map(drop).map_err(|refusal| refusal.message);
        }
        self.match_list(&open, &listed).await
    }

    /// A second `ready` would free an allocated pod for deletion, so it is said only at the start.
    async fn declare_state(&mut self, state: &str, has_parties: bool) -> Result<(), String> {
        self.has_said_ready |= ["RequestReady", "Ready", "Reserved", "Allocated"].contains(&state);
        if !self.has_said_ready {
            self.sidecar.declare("ready").await?;
            self.has_said_ready = true;
        } else if has_parties && state == "Ready" {
            self.sidecar.declare("allocate").await?;
        }
        Ok(())
    }

    /// It only adds and removes single names, since allocations change the list meanwhile.
    async fn match_list(
        &mut self,
        open: &BTreeSet<String>,
        listed: &BTreeSet<String>,
    ) -> Result<(), String> {
        self.places.retain(|party, _| listed.contains(party));
        self.places.extend(open.iter().map(|party| (party.clone(), Place::Taken)));
        for party in listed.difference(open) {
            match *self.places.entry(party.clone()).or_insert(Place::AwaitedSince(Instant::now())) {
                Place::AwaitedSince(since) if since.elapsed() < self.patience => {}
                _ => self.sidecar.remove_party(party).await?,
            }
        }
        for party in open.difference(listed) {
            self.sidecar.add_party(party).await?;
        }
        Ok(())
    }

    /// The label stops allocations. A full list stops the autoscaler counting on this pod's room.
    /// It is filled value by value, since many releases of Agones refuse to set a list's capacity.
    async fn withdraw(&self, server: &GameServer) -> Result<(), String> {
        if !has_label(server, &format!("agones.dev/sdk-{DRAINING_KEY}")) {
            self.sidecar.set_label(DRAINING_KEY, "true").await?;
        }
        let list = self.sidecar.parties().await?;
        // No party's name has a space.
        let fillers = (0..).map(|n| format!("{DRAINING_KEY} {n}"));
        let free = list.capacity().saturating_sub(list.values.len());
        for filler in fillers.filter(|filler| !list.values.contains(filler)).take(free) {
            self.sidecar.add_party(&filler).await?;
        }
        Ok(())
    }
}

fn has_label(server: &GameServer, label: &str) -> bool {
    server.object_meta.labels.get(label).is_some_and(|value| value == "true")
}
