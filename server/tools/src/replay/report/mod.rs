//! Was that fair? A rerun, watched for what each player's link cost them.

mod judge;
mod link;
mod page;
mod plot;
mod swings;
mod text;

use std::collections::BTreeMap;
use std::io::Read;

use link::LinkStats;
use serde::Serialize;
use swings::Swings;
use tidehost_host::storage::recording::{ReadError, Reader};
use tidehost_protocol::tactics::{Dispatch, FighterId, Refusal, Upshot};
use tidehost_protocol::{EnemyId, EpochCause, Event, Name, PlayerId, TICK_MS, Tick};
use tidehost_sim::{Input, World};

use super::{Observer, Verdict, rerun};
use crate::bots::{Lows, Spread};

/// What a recording says about fairness. `docs/recordings.md` defines each figure.
#[derive(Debug, Serialize)]
pub struct FairnessReport {
    /// When the recording began, in RFC 3339.
    pub began: String,
    /// How far the rerun held. The figures cover those ticks.
    pub verdict: Verdict,
    /// The rounds of turn-based encounters.
    pub rounds: u32,
    /// By id.
    pub players: Vec<PlayerReport>,
    /// Every swing that hit nothing, in order.
    pub misses: Vec<Miss>,
    /// If it was asked for.
    pub what_if_rewind: Option<WhatIf>,
}

/// One player's figures.
#[derive(Debug, Default, Serialize)]
pub struct PlayerReport {
    pub player: PlayerId,
    pub name: String,
    pub round_trip_ms: Spread,
    pub input_delay_ms: Spread,
    pub warning_left_ms: Lows,
    pub swings: u32,
    pub misses: u32,
    pub hits_taken: u32,
    pub corrections: usize,
    pub late_dash_hits: usize,
    pub judged_otherwise: Option<u32>,
    pub turn_based: TurnBased,
    #[serde(skip)]
    link: LinkStats,
}

/// One player's figures in turn-based encounters.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct TurnBased {
    /// Attacks and strikes back.
    pub blows: u32,
    /// Those that did not miss.
    pub blows_landed: u32,
    /// They count in the player's `hits_taken` too.
    pub hits_taken: u32,
    /// All that reached the host.
    pub declarations: u32,
    /// Those that came after their round had resolved.
    pub late_declarations: u32,
}

/// A swing that hit nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Miss {
    /// When the host judged it.
    pub tick: Tick,
    /// Whose it was.
    pub player: PlayerId,
    /// Why.
    pub reason: Reason,
    /// The enemy that it came nearest to.
    pub enemy: Option<EnemyId>,
    /// That enemy's kind.
    pub enemy_kind: Option<String>,
    /// Whether a host that rewinds would have had it hit. None if that was not asked, or if the
    /// host never took the swing.
    pub rewind_hits: Option<bool>,
    /// How far outside the weapon's shape, tolerance included, its target was.
    pub margin_u: Option<f64>,
    /// How much too late it was.
    pub margin_ms: Option<u64>,
}

/// Why a swing hit nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    OutOfReach,
    TooClose,
    OffAim,
    BehindWall,
    AlreadyDead,
    NodeEmpty,
    NoTarget,
    Dashed,
    Downed,
    LeftLand,
    Stale,
    EndedEpoch,
    Refused,
}

/// How a host that rewinds to what each attacker saw would have judged the same swings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct WhatIf {
    /// The furthest that it rewinds.
    pub limit_ms: u64,
    /// The swings at enemies that came to be judged by position.
    pub swings: u32,
    /// The sum of the next three.
    pub judged_otherwise: u32,
    /// It would have hit.
    pub miss_to_hit: u32,
    /// It would have missed.
    pub hit_to_miss: u32,
    /// It would have hit other enemies.
    pub other_targets: u32,
}

/// Reruns a recording for its report. `rewind_ticks` asks for a [`WhatIf`].
pub fn report(
    reader: Reader<impl Read>,
    rewind_ticks: Option<Tick>,
) -> Result<FairnessReport, ReadError> {
    let began = reader.header().began.clone();
    let mut collector =
        Collector { players: Players::default(), swings: Swings::new(rewind_ticks), rounds: 0 };
    let verdict = rerun(reader, &mut collector)?;
    let (mut misses, what_if_rewind) = collector.swings.findings();
    misses.sort_by_key(|miss| miss.tick);
    let players = collector.players.0.into_values().map(|player| PlayerReport {
        round_trip_ms: Spread::of(player.link.round_trips_ms.iter().map(|&(_, ms)| ms)),
        input_delay_ms: Spread::of(player.link.delays.iter().map(|&ticks| ms(ticks.into()))),
        warning_left_ms: Lows::of(player.link.warnings_left_ms.iter().map(|&(_, ms)| ms)),
        corrections: player.link.corrections.len(),
        late_dash_hits: player.link.late_dash_hits.len(),
        judged_otherwise: rewind_ticks.map(|_| player.judged_otherwise.unwrap_or(0)),
        hits_taken: player.hits_taken + player.turn_based.hits_taken,
        ..player
    });
    Ok(FairnessReport {
        began,
        verdict,
        rounds: collector.rounds,
        players: players.collect(),
        misses,
        what_if_rewind,
    })
}

fn ms(ticks: f64) -> f64 {
    ticks * TICK_MS as f64
}

#[derive(Default)]
struct Players(BTreeMap<PlayerId, PlayerReport>);

impl Players {
    fn of(&mut self, player: PlayerId) -> &mut PlayerReport {
        let unnamed = || format!("player {}", player.0);
        let new = || PlayerReport { player, name: unnamed(), ..PlayerReport::default() };
        self.0.entry(player).or_insert_with(new)
    }
}

struct Collector {
    players: Players,
    swings: Swings,
    rounds: u32,
}

impl Collector {
    fn note_dispatch(&mut self, to: Option<PlayerId>, dispatch: &Dispatch) {
        match (to, dispatch) {
            (Some(player), Dispatch::Answer { refusal, .. }) => {
                let counts = &mut self.players.of(player).turn_based;
                counts.declarations += 1;
                counts.late_declarations += u32::from(*refusal == Some(Refusal::Late));
            }
            (_, Dispatch::Round(round)) => {
                self.rounds += 1;
                for beat in &round.beats {
                    let Upshot::Struck { target, damage, .. } = beat.what else { continue };
                    let landed = u32::from(damage.is_some());
                    if let FighterId::Player(player) = beat.who {
                        let counts = &mut self.players.of(player).turn_based;
                        counts.blows += 1;
                        counts.blows_landed += landed;
                    } else if let FighterId::Player(player) = target {
                        self.players.of(player).turn_based.hits_taken += landed;
                    }
                }
            }
            _ => {}
        }
    }
}

impl Observer for Collector {
    fn named(&mut self, player: PlayerId, name: Name) {
        self.players.of(player).name = name.as_str().into();
    }

    fn stepped(&mut self, world: &World, inputs: &[(PlayerId, Input)]) {
        let (tick, players) = (world.view().tick, &mut self.players);
        for (player, input) in inputs.iter().filter(|(_, input)| !matches!(input, Input::Forget)) {
            players.of(*player).link.note_input(tick, input);
        }
        for event in world.events() {
            match *event {
                Event::Telegraph { target, warning_ticks, .. } => {
                    players.of(target).link.note_telegraph(tick, warning_ticks);
                }
                Event::Placed { player, placement } => {
                    let link = &mut players.of(player).link;
                    link.epoch = Some(placement.epoch);
                    link.corrections
                        .extend((placement.cause == EpochCause::Correction).then_some(tick));
                }
                Event::LateDashHit { player } => players.of(player).link.late_dash_hits.push(tick),
                Event::PlayerHit { player, .. } => players.of(player).hits_taken += 1,
                _ => {}
            }
        }
        self.swings.follow(world, inputs, players);
        world.dispatches().iter().for_each(|(to, dispatch)| self.note_dispatch(*to, dispatch));
    }
}

impl FairnessReport {
    fn name(&self, player: PlayerId) -> &str {
        let at = self.players.binary_search_by_key(&player, |report| report.player);
        at.map_or("", |at| &self.players[at].name)
    }
}
