//! One seed's run: a host, clients who come and go, and whatever befalls them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use tempfile::NamedTempFile;
use tidehost_client::Profile;
use tidehost_client::bot::Behavior::{Brawler, Fighter, Wander};
use tidehost_client::bot::Bot;
use tidehost_config::Config;
use tidehost_host::admin::{ConfigFile, Reason, Refusal, Reply};
use tidehost_host::auth::Keys;
use tidehost_host::session::Session;
use tidehost_host::{Host, Setup};
use tidehost_protocol::limits::{IDLE_TIMEOUT, MAX_RELAY_BYTES};
use tidehost_protocol::{CloseReason, TICK};
use tidehost_tests::{PERFECT, Verdict, demand, ms, tidal};
use tidehost_tools::link::{Link, MemoryNetwork, SimulatedLink};
use tokio::time::{Instant, advance, sleep};

use super::Sabotage;
use super::deadlines::Deadlines;
use super::history::{Historian, History, SharedHistory};
use super::log::Log;
use super::member::Member;
use super::orders::{self, DOORS};
use super::weather::Climate;

const NAMES: [&str; 5] = ["Ana", "Bo", "Cy", "Di", "Ed"];
/// How often the bots think and are checked.
const STEP: Duration = ms(30);
/// Time for a connection that the storm broke to time out, and for its client to join again.
const CALM: Duration = Duration::from_secs(40);

pub struct Voyage {
    rng: Rng,
    /// For the seeds in which the game gives orders.
    game: Option<Rng>,
    climate: Climate,
    pace: u32,
    lands: String,
    config: NamedTempFile,
    log: Log,
    network: MemoryNetwork,
    host: Host,
    history: SharedHistory,
    members: Vec<Member>,
    kicked: Vec<&'static str>,
}

impl Voyage {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let climate = Climate::of(seed);
        let (pace, mut lands) = (rng.u32(..3), tidal::lands(&mut rng));
        let game = (seed % 7 < 3).then(|| Rng::with_seed(!seed));
        if game.is_some() {
            lands = lands.replace("shore =", &format!("{DOORS}\nshore ="));
        }
        let config = NamedTempFile::new().unwrap();
        std::fs::write(&config, tidal::tuning(pace, &mut rng) + &lands).unwrap();
        let loaded = Config::load(Some(config.path())).unwrap();
        let log = Log::start(&loaded);
        let Config { rules, host: settings, .. } = loaded;

        let (network, history) = (MemoryNetwork::default(), SharedHistory::default());
        let historian = Historian::new(history.clone(), !climate.is_fair());
        let setup = Setup {
            config: Some(ConfigFile { path: config.path().into(), settings }),
            recorder: Some(log.recorder.clone()),
            ..vec![Session::new(Arc::new(rules)).with_hooks(historian)].into()
        };
        let host = network.host(&Keys::generate(), setup).unwrap();
        let (members, kicked) = Default::default();
        Self {
            rng,
            game,
            climate,
            pace,
            lands,
            config,
            log,
            network,
            host,
            history,
            members,
            kicked,
        }
    }

    pub async fn sail(mut self, sabotage: Option<Sabotage>) -> Result<History, String> {
        // Between ticks, so that the thread which reads a reload has no tick to race.
        sleep(TICK / 2).await;
        for name in &NAMES[..self.rng.usize(2..=3)] {
            let climate = if self.climate.is_fair() { self.climate } else { Climate::Fair };
            let link = climate.link(&mut self.rng);
            self.board(name, link);
        }
        let end = Instant::now() + self.climate.storm(&mut self.rng);
        while Instant::now() < end {
            self.befall().await?;
            self.give_order().await?;
            self.chatter();
            sleep(STEP).await;
            self.act(true)?;
        }

        let mut connections = self.members.iter().filter_map(|member| member.connection.as_ref());
        if let Some(sabotage) = sabotage {
            sabotage(&mut connections.next().expect("someone is in").client());
        }
        self.members.iter().for_each(|member| member.link.set(PERFECT));
        let end = Instant::now() + CALM;
        loop {
            self.act(false)?;
            match self.agreement() {
                Ok(()) => break,
                Err(fault) if Instant::now() > end => {
                    return Err(format!("after the calm, {fault}"));
                }
                Err(_) => sleep(STEP).await,
            }
        }

        self.host.stop().await;
        let history = std::mem::take(&mut *self.history.lock());
        self.log.verify(history.views.len()).map(|()| history)
    }

    fn act(&mut self, plays: bool) -> Verdict {
        let mut history = self.history.lock();
        history.foul.take().map_or(Ok(()), Err)?;
        for member in &mut self.members {
            member.act(&self.host.invites()[0], &mut history, plays).map_err(|fault| {
                format!("by tick {}, {} {fault}", history.newest().tick, member.profile.name)
            })?;
        }
        self.members.retain(|member| !member.is_out);
        Ok(())
    }

    fn agreement(&self) -> Verdict {
        let (history, mut players) = (self.history.lock(), BTreeSet::new());
        for member in &self.members {
            let name = &member.profile.name;
            let player = member.agreement(&history).map_err(|fault| format!("{name} {fault}"))?;
            demand!(players.insert(player), "two clients play {name}");
        }
        let bodies = BTreeSet::from_iter(history.newest().players.iter().map(|body| body.id));
        demand!(bodies == players, "the host has {bodies:?}, and only {players:?} are there");
        Ok(())
    }

    /// These worlds' frames are too small to fill a window, so relayed messages add to them.
    fn chatter(&self) {
        let speaker = self.members.iter().find_map(|member| member.connection.as_ref());
        if let Some(speaker) = speaker.filter(|_| self.climate == Climate::Distant) {
            // It is refused when it is too fast.
            let _ = speaker.client().relay([0; MAX_RELAY_BYTES]);
        }
    }

    async fn give_order(&mut self) -> Verdict {
        let Some(rng) = &mut self.game else { return Ok(()) };
        if rng.bool() {
            let line = orders::any(&self.history.lock(), rng);
            match self.run(&line).await {
                Ok(_) => self.history.lock().notes.push("orders carried out"),
                Err(refusal) => {
                    demand!(refusal.reason != Reason::Unavailable, "`{line}` failed: {refusal:?}");
                }
            }
        }
        Ok(())
    }

    /// On most steps, nothing.
    async fn befall(&mut self) -> Verdict {
        let name = NAMES[self.rng.usize(..NAMES.len())];
        let land = tidal::LANDS[self.rng.usize(..tidal::LANDS.len())];
        let gear = tidal::GEAR[self.rng.usize(..tidal::GEAR.len())];
        let who = self.rng.choice(0..self.members.len());
        let link = self.climate.link(&mut self.rng);
        match (self.rng.u32(..1000), who) {
            (0..12, _) if self.members.len() < 4 => self.board(name, link),
            (12..18, Some(who)) if self.members.len() > 1 => drop(self.members.remove(who)),
            (18..68, Some(who)) if self.members[who].cut_until <= Instant::now() => {
                self.members[who].change_link(link);
            }
            (68..72, Some(who)) if self.climate == Climate::Outages => self.cut(who),
            (72..74, _) => self.kick(name).await?,
            (74..79, _) => self.order(&format!("close {land}")).await?,
            (79..99, _) => self.order(&format!("dock {land}")).await?,
            (99..119, _) => self.order(&format!("give {name} {gear}")).await?,
            (119..124, _) => self.reload().await?,
            // The ticks that a host then makes up would count against the deadlines.
            (124..127, _) if self.climate != Climate::Distant => self.stall().await,
            _ => {}
        }
        Ok(())
    }

    /// A name is one identity, so this can be a first join, a return or a takeover.
    fn board(&mut self, name: &'static str, link: Link) {
        let profile = Profile { name: name.parse().unwrap(), secret: [name.as_bytes()[0]; 32] };
        let deadlines = (self.climate == Climate::Distant).then(|| Deadlines::new(link.rtt));
        let link = SimulatedLink::new(Some(&self.network), link, self.rng.u64(..));
        let behavior = [Fighter, Brawler, Brawler, Wander][self.rng.usize(..4)];
        let mut member = Member::new(profile, link, Bot::new(behavior, self.rng.u64(..)));
        member.deadlines = deadlines;
        if self.excuse(name, CloseReason::TakenOver) > 0 {
            self.history.lock().notes.push("takeovers");
            member.may_end.push(CloseReason::TakenOver);
        }
        member.may_end.extend(self.kicked.contains(&name).then_some(CloseReason::Kicked));
        self.members.push(member);
    }

    /// The link carries nothing for about the idle timeout, and half of those cut off never return.
    fn cut(&mut self, who: usize) {
        let member = &mut self.members[who];
        member.link.set(Link { loss: 1.0, ..PERFECT });
        member.cut_until = Instant::now() + IDLE_TIMEOUT.mul_f64(0.7 + 0.5 * self.rng.f64());
        member.is_out = self.rng.bool();
    }

    /// The host's ticks start afresh from the end of a stall, so this gets between them again.
    async fn stall(&mut self) {
        advance(TICK * self.rng.u32(12..=50)).await;
        sleep(TICK / 2).await;
    }

    async fn kick(&mut self, name: &'static str) -> Verdict {
        self.history.lock().notes.push("kicks");
        self.kicked.push(name);
        self.excuse(name, CloseReason::Kicked);
        self.order(&format!("kick {name}")).await
    }

    /// Lets the clients of this name end so, and counts them.
    fn excuse(&mut self, name: &str, reason: CloseReason) -> usize {
        let named = self.members.iter_mut().filter(|member| member.profile.name.as_str() == name);
        named.map(|member| member.may_end.push(reason)).count()
    }

    async fn reload(&mut self) -> Verdict {
        self.history.lock().notes.push("reloads");
        let pace = if self.climate.is_fair() { self.pace } else { self.rng.u32(..3) };
        std::fs::write(&self.config, tidal::tuning(pace, &mut self.rng) + &self.lands).unwrap();
        self.order("reload").await
    }

    /// It may name someone who is not there, or dock a land that is docked.
    async fn order(&self, line: &str) -> Verdict {
        match self.run(line).await {
            Err(refusal) if ![Reason::Unknown, Reason::Conflict].contains(&refusal.reason) => {
                Err(format!("`{line}` was refused: {refusal:?}"))
            }
            _ => Ok(()),
        }
    }

    async fn run(&self, line: &str) -> Result<Reply, Refusal> {
        tokio::join!(self.host.console().run(line.parse().unwrap()), sleep(TICK)).0
    }
}
