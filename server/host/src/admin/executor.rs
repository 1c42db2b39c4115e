//! The task that carries out commands, one at a time. It does the waiting for the sim thread.

use std::net::SocketAddr;
use std::sync::Arc;

use tidehost_sim::Rules;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::{MissedTickBehavior, interval};

use super::parcels::Players;
use super::parties::{HOUSEKEEPING_INTERVAL, Housekeeping};
use super::sessions::move_tide;
use super::trade::Trade;
use super::{Call, Command, ConfigFile, PartyPolicy, Reason, Refusal, Reply, players, stopped};
use crate::auth::Invites;
use crate::net::{NetHandle, Online};
use crate::panic::catch_panic_async;
use crate::session::{Sessions, SimTask};
use crate::storage::recording::Recorder;
use crate::storage::save::Save;

pub(crate) struct CommandExecutor {
    pub sim_tasks: mpsc::Sender<SimTask>,
    pub net: NetHandle,
    pub online: Arc<Online>,
    pub addr: SocketAddr,
    pub invites: Invites,
    pub guests: Arc<dyn super::GuestLinks>,
    pub save: Save,
    /// What a session opens with.
    pub rules: Arc<Rules>,
    pub config: Option<ConfigFile>,
    pub recorder: Option<Recorder>,
    pub stop: Arc<Notify>,
    pub policy: PartyPolicy,
    pub housekeeping: Housekeeping,
}

impl CommandExecutor {
    pub(crate) async fn serve(mut self, mut calls: mpsc::Receiver<Call>) {
        let mut rounds = interval(HOUSEKEEPING_INTERVAL);
        rounds.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let (command, answer) = tokio::select! {
                biased;
                _ = rounds.tick(), if self.needs_housekeeping() => {
                    // A round fails only once the host has stopped.
                    drop(catch_panic_async(self.housekeep()).await);
                    continue;
                }
                call = calls.recv() => match call {
                    Some(call) => call,
                    None => return,
                },
            };
            let is_last = command == Command::Stop;
            self.answer(command, answer).await;
            if is_last {
                break;
            }
        }
        // The save is final. The task stays, since the host takes its end for a bug.
        while let Some((_, answer)) = calls.recv().await {
            let _ = answer.send(Err(stopped(())));
        }
    }

    /// The wait for the disk holds up no other command, and many can share one write.
    async fn answer(&mut self, command: Command, answer: oneshot::Sender<Result<Reply, Refusal>>) {
        tracing::debug!(?command, "console");
        let (needs_disk, is_end) = (needs_disk(&command), matches!(command, Command::End(_)));
        let outcome = catch_panic_async(self.execute(command)).await.unwrap_or_else(failed);
        let (reason, done) = match &outcome {
            Ok(_) if needs_disk => (Reason::Unsaved, "it is done".into()),
            // A backend takes this refusal of a repeated `end` to mean that the first is on disk.
            Err(refusal) if is_end && refusal.reason == Reason::Unknown => {
                (Reason::Unavailable, refusal.message.clone())
            }
            _ => return drop(answer.send(outcome)),
        };
        let save = self.save.clone();
        tokio::spawn(async move {
            let unsaved = |why| format!("{done}, but the save cannot be written: {why}");
            answer.send(save.written().await.map_err(|e| reason.because(unsaved(e))).and(outcome))
        });
    }

    async fn execute(&mut self, command: Command) -> Result<Reply, Refusal> {
        let nothing = Trade::default();
        match command {
            Command::Status => self.status().await,
            Command::Players { all, within } => self.players(all, within).await,
            Command::Kick(who) => self.on_sim(move |all| players::kick(&who, all)).await,
            Command::Ban(who) => self.ban(who).await,
            Command::Unban { player } => self.unban(&player).await,
            Command::Bans => Ok(self.bans()),
            Command::Invite(within) => self.invite(within, false).await,
            Command::NewInvite(within) => self.invite(within, true).await,
            Command::Online { relays } => self.go_online(&relays).await,
            Command::GuestLink { renew, revoke, within } => {
                self.guest_link(within, renew, revoke).await
            }
            Command::Give { who, gear } => self.trade(who, Trade { gear, ..nothing }).await,
            Command::Materials(who) => self.trade(who, nothing).await,
            Command::Spend { who, materials, give, once } => {
                self.trade(who, Trade { spend: materials, gear: give, once, ..nothing }).await
            }
            Command::Grant { who, materials, once } => {
                self.trade(who, Trade { grant: materials, once, ..nothing }).await
            }
            Command::Forget(who) => self.forget(who).await,
            Command::Admit { account, name, give, within } => {
                self.admit(account, name, give, within).await
            }
            Command::Checkpoint(within) => self.pack(within, Players::Keep).await,
            Command::Collect(within) => self.pack(within, Players::Lose).await,
            Command::Parcels => Ok(self.parcels(None, 0)),
            Command::Settle { parcels } => self.settle(parcels),
            Command::Dock(land) => self.on_sim(move |all| move_tide(&land, true, all)).await,
            Command::Close(land) => self.on_sim(move |all| move_tide(&land, false, all)).await,
            Command::Order { table, within } => {
                self.on_sim(move |all| super::order::give(table, within, all)).await
            }
            Command::Open(within) => self.open(within).await,
            Command::End(within) => self.end(within).await,
            Command::Parties => self.parties().await,
            Command::Drain { within_s } => self.drain(within_s).await,
            Command::Reload => self.reload().await,
            Command::Stop => self.stop().await,
        }
    }

    /// Has the sim thread do `work` between two ticks. What it changed is then in the save.
    pub(super) async fn on_sim<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Sessions) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (answer, outcome) = oneshot::channel();
        let sim_task: SimTask = Box::new(move |sessions| {
            let done = work(sessions);
            sessions.save_changes();
            let _ = answer.send(done);
        });
        self.sim_tasks.send(sim_task).await.map_err(stopped)?;
        let lost = |lost| if self.sim_tasks.is_closed() { Err(stopped(lost)) } else { failed() };
        outcome.await.unwrap_or_else(lost)
    }

    /// Play ends before the reply, so that the reply can say whether all of it was saved.
    async fn stop(&self) -> Result<Reply, Refusal> {
        let stopped = self.on_sim(|sessions| Ok(sessions.stop())).await.map(drop);
        let written = self.save.written().await;
        self.stop.notify_one();
        let unsaved =
            |why| format!("the host is stopping, but its last changes were not saved: {why}");
        stopped.and(written.map_err(|why| Reason::Unsaved.because(unsaved(why))))?;
        Ok(Reply::Stopping)
    }
}

fn failed<T>() -> Result<T, Refusal> {
    Err(Reason::Unavailable.because("the command failed because of a bug; see the host's log"))
}

/// Whether its reply must outlast a crash. A parcel that was listed and then lost would be packed
/// again under another id, so listing counts.
fn needs_disk(command: &Command) -> bool {
    use Command::*;
    matches!(command, Ban(_) | Unban { .. } | Open(_) | End(_) | Admit { .. })
        || matches!(command, Give { .. } | Spend { .. } | Grant { .. } | Forget(_))
        || matches!(command, Order { table, .. } if table.changes_the_save())
        || matches!(command, Checkpoint(_) | Collect(_) | Parcels | Settle { .. })
}

/// Does `work` where waiting for a disk holds up no player.
pub(super) async fn spawn_blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Reason::Unavailable.because(error))?
}
