//! Opening, ending and describing sessions, moving their tides, and reloading their rules.

use std::path::PathBuf;

use tidehost_config::{Config, HostSettings, check_sessions};
use tidehost_protocol::limits::MAX_SESSIONS;
use tidehost_protocol::{CloseReason, LandId, LandMap, TICK_MS, Tick};
use tidehost_sim::{Rules, World};

use super::executor::{CommandExecutor, spawn_blocking};
use super::invites::friends;
use super::lookup::position;
use super::{LandStatus, Reason, Refusal, Reply, SaveStatus, SessionStatus, Where, Within};
use crate::session::{Script, Session, Sessions, load_script};
use crate::storage::save::Tag;
use crate::storage::{Order, Tuning};

/// Where a running host's config came from.
#[derive(Clone, Debug)]
pub struct ConfigFile {
    /// What `reload` reads.
    pub path: PathBuf,
    /// Its `[host]` section at the start.
    pub settings: HostSettings,
}

impl CommandExecutor {
    pub(super) async fn status(&self) -> Result<Reply, Refusal> {
        let sessions = self.on_sim(|sessions| Ok(session_statuses(sessions))).await?;
        let (players, bans) = self.save.read(|contents| (contents.players(), contents.bans.len()));
        let (is_full, fault) = (self.save.is_full(), self.save.fault());
        let save = SaveStatus { players, bans, is_full, fault };
        Ok(Reply::Status { online: self.online.status(), addr: self.addr, sessions, save })
    }

    pub(super) async fn open(&mut self, within: Within) -> Result<Reply, Refusal> {
        within.refuse_both()?;
        if let Some(party) = within.party {
            return self.open_party(party).await;
        }
        if self.policy.room.is_some() {
            return Err(Reason::Invalid.because("this host holds only parties; name one"));
        }
        self.refuse_if_draining()?;
        let number = self.on_sim(move |sessions| free_number(within, sessions)).await?;
        self.open_numbered(number, None).await
    }

    pub(super) async fn open_numbered(
        &self,
        number: usize,
        party: Option<Tag>,
    ) -> Result<Reply, Refusal> {
        // First, so that an earlier party's invites never lead into it.
        let invite = self.invites.open(friends(number)).to_string();
        let (mut session, records) = (Session::new(self.rules.clone()), self.save.records(number));
        self.invites.open_all_personal(number, &records);
        session.restore(&self.save, number);
        self.recorder.iter().for_each(|recorder| session.record_to(recorder, number));
        self.on_sim(move |sessions| {
            if sessions.open.len() >= MAX_SESSIONS {
                return Err(Reason::Conflict.because(format!("{MAX_SESSIONS} sessions are open")));
            }
            check_sessions(session.world().rules(), sessions.open.len() + 1)
                .map_err(|why| Reason::Conflict.because(why))?;
            sessions.insert(number, session, party);
            Ok(Reply::Opened { session: number, invite })
        })
        .await
    }

    /// Its invite stays known, so that whoever comes is told that it has ended.
    pub(super) async fn end(&self, within: Within) -> Result<Reply, Refusal> {
        let end = move |sessions: &mut Sessions| {
            let number = within.one(sessions)?;
            let is_party = sessions.parties().contains_key(&number);
            Ok((number, is_party, sessions.end(number, CloseReason::SessionEnded)))
        };
        // The session is freed here, and not on the sim thread.
        let (number, was_party, _) = self.on_sim(end).await?;
        // The next party changes them again, so a failed disk need not keep these parcels back.
        if was_party && let Err(error) = self.revoke_invites(number).await {
            tracing::error!(session = number, "cannot replace the ended party's invite: {error}");
        }
        Ok(Reply::Ended { session: number })
    }

    pub(super) async fn reload(&mut self) -> Result<Reply, Refusal> {
        let no_file = "there is no file to reload; start the host with --config FILE";
        let file = self.config.clone().ok_or_else(|| Reason::Conflict.because(no_file))?;
        let running = self.rules.clone();
        let open = self.on_sim(|sessions| Ok(sessions.open.len())).await?;
        let most_sessions = open.max(self.policy.room.unwrap_or(0));
        let (tuning, script) = spawn_blocking(move || file.reread(&running, most_sessions)).await?;
        self.rules = tuning.rules.clone();
        self.recorder.iter_mut().for_each(|recorder| recorder.retune(&tuning));
        self.on_sim(move |sessions| {
            sessions.each(|_, session| {
                session.retune(tuning.clone());
                session.set_script(script.clone());
            });
            sessions.script = script;
            Ok(Reply::Reloaded)
        })
        .await
    }
}

impl ConfigFile {
    fn reread(
        &self,
        running: &Rules,
        sessions: usize,
    ) -> Result<(Tuning, Option<Script>), Refusal> {
        let refuse =
            |why| Reason::Invalid.because(format!("the old tuning is still running; {why}"));
        let config = Config::load(Some(&self.path))
            .map_err(|faults| refuse(format!("the config is refused:\n{faults}")))?;

        let mut fixed = running.fixed_differences(&config.rules);
        fixed.extend((config.host != self.settings).then(|| "the [host] section".into()));
        if !fixed.is_empty() {
            let fixed = fixed.join(", ");
            return Err(refuse(format!("only a restart can change {}", fixed.escape_debug())));
        }
        config.check_sessions(sessions).map_err(refuse)?;
        let script = load_script(&config)
            .map_err(|faults| refuse(format!("the script is refused:\n{faults}")))?;
        let tuning = Tuning::from(config);
        // A first world builds the rules' roadmaps, which would otherwise fall to the sim thread.
        World::new(tuning.rules.clone());
        Ok((tuning, script))
    }
}

fn free_number(within: Within, sessions: &Sessions) -> Result<usize, Refusal> {
    let is_free = |number: &usize| !sessions.open.contains_key(number);
    match within.session.or_else(|| (0..).find(is_free)).filter(|&number| number < MAX_SESSIONS) {
        Some(number) if is_free(&number) => Ok(number),
        Some(number) => Err(Reason::Conflict.because(format!("session {number} is open already"))),
        None => Err(Reason::Invalid
            .because(format!("ordinary sessions' numbers end at {}", MAX_SESSIONS - 1))),
    }
}

fn session_statuses(sessions: &Sessions) -> Vec<SessionStatus> {
    let statuses = sessions.open.iter().map(|(&number, session)| {
        let (world, (players, watchers)) = (session.world(), session.head_count());
        let (rules, tick) = (world.rules(), world.next_tick());
        SessionStatus {
            session: number,
            age_ms: tick * TICK_MS,
            players,
            max_players: rules.session.max_players,
            watchers,
            enemies: world.view().enemies.len(),
            lands: rules.lands.iter().map(|land| land_status(&land.map, tick)).collect(),
            script_errors: session.script_errors().to_vec(),
        }
    });
    statuses.collect()
}

pub(super) fn move_tide(
    place: &Where,
    docks: bool,
    sessions: &mut Sessions,
) -> Result<Reply, Refusal> {
    let number = place.within.one(sessions)?;
    let session = sessions.numbered(number);
    let (lands, tick) = (&session.world().rules().lands, session.world().next_tick());
    let names: Vec<_> = lands.iter().map(|land| land.map.name.as_str()).collect();
    let id = LandId(position(&place.land, &names, "land")? as u8);

    let before = land_status(&lands[id.index()].map, tick);
    // Docking a land that holds an encounter starts that again.
    let restarts = docks && lands[id.index()].battlefield.is_some();
    if before.turns_in_ms.is_none() || (before.is_docked == docks && !restarts) {
        return Err(Reason::Conflict.because(before));
    }
    session.order(if docks { Order::Dock(id) } else { Order::Close(id) });
    Ok(Reply::Tide {
        session: number,
        land: land_status(&session.world().rules().land(id).map, tick),
    })
}

fn land_status(map: &LandMap, tick: Tick) -> LandStatus {
    let is_docked = map.is_docked(tick);
    let window = map.tide.map(|tide| tide.window(tick));
    let turns = window.map(|window| if is_docked { window.end } else { window.start });
    let turns_in_ms = turns.map(|turns| (turns - tick) * TICK_MS);
    LandStatus { name: map.name.clone(), is_docked, turns_in_ms }
}
