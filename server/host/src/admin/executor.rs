//! The task that carries out commands, one at a time. It does the waiting for the sim thread.

use std::net::SocketAddr;
use std::sync::Arc;

use tidehost_sim::Rules;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::{MissedTickBehavior, interval};

use super::housekeeping::{Housekeeping, ROUND};
use super::trade::{self, Trade};
use super::{
    Call, Command, ConfigFile, PartyPolicy, Reason, Refusal, Reply, SaveStatus, Who, lands,
    players, stopped,
};
use crate::auth::Invites;
use crate::net::NetHandle;
use crate::panic::catch_panic_async;
use crate::session::{Sessions, SimTask};
use crate::storage::recording::Recorder;
use crate::storage::save::Save;

pub(crate) struct CommandExecutor {
    pub sim_tasks: mpsc::Sender<SimTask>,
    pub net: NetHandle,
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
        let mut rounds = interval(ROUND);
        rounds.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                // A round fails only once the host has stopped.
                _ = rounds.tick(), if self.needs_housekeeping() => drop(catch_panic_async(self.housekeep()).await),
                call = calls.recv() => match call {
                    Some(call) => self.attend(call).await,
                    None => return,
                },
            }
        }
    }

    /// The wait for the disk holds up no other command, and many can share one write.
    async fn attend(&mut self, (command, answer): Call) {
        tracing::debug!(?command, "console");
        let (needs_disk, save) = (needs_disk(&command), self.save.clone());
        match catch_panic_async(self.carry_out(command)).await.unwrap_or_else(failed) {
            Ok(reply) if needs_disk => drop(tokio::spawn(async move {
                let unsaved = |why| format!("it is done, but the save cannot be written: {why}");
                let written = save.written().await.map_err(|e| Reason::Unsaved.because(unsaved(e)));
                answer.send(written.map(|()| reply))
            })),
            outcome => drop(answer.send(outcome)),
        }
    }

    async fn carry_out(&mut self, command: Command) -> Result<Reply, Refusal> {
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
            Command::Collect(within) => self.collect(within).await,
            Command::Parcels => Ok(self.parcels()),
            Command::Settle { parcels } => Ok(self.settle(parcels)),
            Command::Dock(land) => self.on_sim(move |all| lands::turn(&land, true, all)).await,
            Command::Close(land) => self.on_sim(move |all| lands::turn(&land, false, all)).await,
            Command::Open(within) => self.open(within).await,
            Command::End(within) => self.end(within).await,
            Command::Parties => self.parties().await,
            Command::Drain { within_s } => self.drain(within_s).await,
            Command::Reload => self.reload().await,
            Command::Stop => {
                self.stop.notify_one();
                Ok(Reply::Stopping)
            }
        }
    }

    /// Has the sim thread do `work` between two ticks. What it changed is then in the save.
    pub(super) async fn on_sim<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Sessions) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (outcome, mut is_behind) = self.sim_task(work).await?;
        while is_behind {
            ((), is_behind) = self.sim_task(|_| ()).await?;
        }
        outcome
    }

    /// Also says whether the save was too busy to take the changes.
    async fn sim_task<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Sessions) -> T + Send + 'static,
    ) -> Result<(T, bool), Refusal> {
        let (answer, outcome) = oneshot::channel();
        let sim_task: SimTask = Box::new(move |sessions| {
            let done = work(sessions);
            sessions.save_changes();
            let _ = answer.send((done, sessions.has_changes()));
        });
        self.sim_tasks.send(sim_task).await.map_err(stopped)?;
        outcome
            .await
            .or_else(|lost| if self.sim_tasks.is_closed() { Err(stopped(lost)) } else { failed() })
    }

    async fn forget(&self, who: Who) -> Result<Reply, Refusal> {
        let (player, session) = self.on_sim(move |all| trade::forget(&who, all)).await?;
        self.invites.shut_pass(session, player.id);
        Ok(Reply::Forgotten { player })
    }

    async fn status(&self) -> Result<Reply, Refusal> {
        let sessions = self.on_sim(|sessions| Ok(lands::survey(sessions))).await?;
        let (players, bans) = self.save.read(|contents| (contents.players(), contents.bans.len()));
        let (is_full, fault) = (self.save.is_full(), self.save.fault());
        Ok(Reply::Status {
            addr: self.addr,
            sessions,
            save: SaveStatus { players, bans, is_full, fault },
        })
    }

    async fn trade(&self, who: Who, trade: Trade) -> Result<Reply, Refusal> {
        self.on_sim(move |sessions| trade.with(&who, sessions)).await
    }

    async fn reload(&mut self) -> Result<Reply, Refusal> {
        let no_file = "there is no file to reload; start the host with --config FILE";
        let file = self.config.clone().ok_or_else(|| Reason::Conflict.because(no_file))?;
        let running = self.rules.clone();
        let tuning = aside(move || file.reread(&running)).await?;
        self.rules = tuning.rules.clone();
        self.recorder.iter_mut().for_each(|recorder| recorder.retune(&tuning));
        self.on_sim(move |sessions| {
            sessions.each(|_, session| session.retune(tuning.clone()));
            Ok(Reply::Reloaded)
        })
        .await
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
        || matches!(command, Collect(_) | Parcels | Settle { .. })
}

/// Does `work` where waiting for a disk holds up no player.
pub(super) async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Reason::Unavailable.because(error))?
}
