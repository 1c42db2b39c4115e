//! The task that carries out commands, one at a time. It does the waiting for the sim thread.

use std::net::SocketAddr;
use std::sync::Arc;

use tidehost_protocol::limits::MAX_SESSIONS;
use tidehost_sim::Rules;
use tokio::sync::{Notify, mpsc, oneshot};

use super::trade::{self, Trade};
use super::{Call, Command, ConfigFile, Reason, Refusal, Reply, SaveStatus, Who, Within};
use super::{lands, people, stopped};
use crate::Invites;
use crate::bulkhead::contain_async;
use crate::edge::{Door, Edge, Role};
use crate::page::Guests;
use crate::recording::Recorder;
use crate::save::Save;
use crate::session::{Session, Sessions};
use crate::sim_thread::Errand;

pub(crate) struct Desk {
    pub errands: mpsc::Sender<Errand>,
    pub edge: Arc<Edge>,
    pub addr: SocketAddr,
    pub invites: Invites,
    pub guests: Arc<Guests>,
    pub save: Save,
    /// What a session opens with.
    pub rules: Arc<Rules>,
    pub config: Option<ConfigFile>,
    pub recorder: Option<Recorder>,
    pub stop: Arc<Notify>,
}

impl Desk {
    pub(crate) async fn serve(mut self, mut calls: mpsc::Receiver<Call>) {
        while let Some((command, answer)) = calls.recv().await {
            tracing::debug!(?command, "console");
            let _ =
                answer.send(contain_async(self.carry_out(command)).await.unwrap_or_else(failed));
        }
    }

    async fn carry_out(&mut self, command: Command) -> Result<Reply, Refusal> {
        let nothing = Trade::default();
        match command {
            Command::Status => self.status().await,
            Command::Players { all, within } => self.players(all, within).await,
            Command::Kick(who) => self.on_sim(move |all| people::kick(&who, all)).await,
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
            Command::Spend { who, materials, give } => {
                self.trade(who, Trade { spend: materials, gear: give, ..nothing }).await
            }
            Command::Grant { who, materials } => {
                self.trade(who, Trade { grant: materials, ..nothing }).await
            }
            Command::Forget(who) => self.on_sim(move |all| trade::forget(&who, all)).await,
            Command::Dock(land) => self.on_sim(move |all| lands::turn(&land, true, all)).await,
            Command::Close(land) => self.on_sim(move |all| lands::turn(&land, false, all)).await,
            Command::Open(within) => self.open(within).await,
            Command::End(within) => self.end(within).await,
            Command::Reload => self.reload().await,
            Command::Stop => {
                self.stop.notify_one();
                Ok(Reply::Stopping)
            }
        }
    }

    /// Has the sim thread do `work` between two ticks.
    pub(super) async fn on_sim<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Sessions) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (answer, outcome) = oneshot::channel();
        let errand: Errand = Box::new(move |sessions| drop(answer.send(work(sessions))));
        self.errands.send(errand).await.map_err(stopped)?;
        outcome.await.unwrap_or_else(|lost| {
            if self.errands.is_closed() { Err(stopped(lost)) } else { failed() }
        })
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

    async fn invite(&self, within: Within, is_new: bool) -> Result<Reply, Refusal> {
        let session = self.on_sim(move |sessions| within.one(sessions)).await?;
        let (door, invites) = (Door { session, role: Role::Friend }, self.invites.clone());
        if is_new {
            let renew = move || invites.renew(door).map_err(|e| Reason::Unavailable.because(e));
            aside(renew).await?;
        }
        Ok(Reply::Invite { session, invite: self.invites.to(door).to_string(), is_new })
    }

    async fn guest_link(
        &self,
        within: Within,
        renew: bool,
        revoke: bool,
    ) -> Result<Reply, Refusal> {
        let session = self.on_sim(move |sessions| within.one(sessions)).await?;
        let change = match (renew, revoke) {
            (_, true) => Guests::revoke,
            (true, _) => Guests::renew,
            _ => Guests::open,
        };
        let guests = self.guests.clone();
        aside(move || change(&guests, session).map_err(|e| Reason::Unavailable.because(e))).await?;
        Ok(Reply::GuestLink { session, link: self.guests.link(session) })
    }

    async fn open(&self, within: Within) -> Result<Reply, Refusal> {
        let number = self.on_sim(move |sessions| free_number(within, sessions)).await?;
        let mut session = Session::new(self.rules.clone());
        session.restore(self.save.records(number));
        self.recorder.iter().for_each(|recorder| session.record_to(recorder, number));
        self.on_sim(move |sessions| Ok(sessions.open.insert(number, session))).await?;
        let invite = self.invites.open(Door { session: number, role: Role::Friend });
        Ok(Reply::Opened { session: number, invite: invite.to_string() })
    }

    /// Its doors stay open, so that whoever comes is told that it has ended.
    async fn end(&self, within: Within) -> Result<Reply, Refusal> {
        let end = move |sessions: &mut Sessions| within.one(sessions).map(|n| (n, sessions.end(n)));
        let (number, ended) = self.on_sim(end).await?;
        if let Some(mut session) = ended.filter(|session| session.ledger.has_changes()) {
            self.save.edit(|contents| contents.update(number, session.ledger.take_changes()));
        }
        Ok(Reply::Ended { session: number })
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

/// Does `work` where waiting for a disk holds up no player.
async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Reason::Unavailable.because(error))?
}

fn free_number(within: Within, sessions: &Sessions) -> Result<usize, Refusal> {
    let is_free = |number: &usize| !sessions.open.contains_key(number);
    match within.session.or_else(|| (0..).find(is_free)) {
        Some(number) if !is_free(&number) => {
            Err(Reason::Conflict.because(format!("session {number} is open already")))
        }
        Some(number) if number < MAX_SESSIONS => Ok(number),
        _ => Err(Reason::Invalid.because(format!("session numbers end at {}", MAX_SESSIONS - 1))),
    }
}
