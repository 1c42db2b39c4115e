//! Each swing, from its arrival to its end.

use std::collections::BTreeMap;

use tidehost_client::BUFFER_TICKS;
use tidehost_protocol::limits::MAX_EARLY_TICKS;
use tidehost_protocol::{
    Action, EnemyId, Event, PlayerId, PlayerState, Pose, TICK_MS, TICKS_PER_S, Target, Tick,
    WeaponId,
};
use tidehost_sim::{Input, SwingFacts, World, timeline};

use super::judge::{Death, History, ResolvedSwing};
use super::link::LinkStats;
use super::{Miss, Players, Reason, WhatIf};

enum Stage {
    /// It came in on this tick, and the sim has not taken it. The miss is what it will be if the
    /// sim never does.
    Arrived(Tick, Pose, Option<Miss>),
    /// It was still to resolve after the tick `seen`. Its attacker had been shown the tick `shown`.
    Pending { seen: Tick, shown: Tick, swing: SwingFacts },
}

pub(super) struct Swings {
    open: BTreeMap<(PlayerId, u16), Stage>,
    misses: Vec<Miss>,
    /// Oldest first, as far back as any swing could need.
    deaths: Vec<Death>,
    rewind: Option<(History, WhatIf)>,
}

impl Swings {
    pub(super) fn new(rewind_ticks: Option<Tick>) -> Self {
        let rewind =
            |ticks| (History::of(ticks), WhatIf { limit_ms: ticks * TICK_MS, ..WhatIf::default() });
        Self {
            open: BTreeMap::new(),
            misses: Vec::new(),
            deaths: Vec::new(),
            rewind: rewind_ticks.map(rewind),
        }
    }

    pub(super) fn findings(self) -> (Vec<Miss>, Option<WhatIf>) {
        (self.misses, self.rewind.map(|(_, what_if)| what_if))
    }

    pub(super) fn follow(
        &mut self,
        world: &World,
        inputs: &[(PlayerId, Input)],
        all: &mut Players,
    ) {
        let tick = world.view().tick;
        self.rewind.iter_mut().for_each(|(history, _)| history.note(world));
        for (player, input) in inputs {
            if let Input::Act(act) = input
                && let Action::Strike(intent) = act.action
            {
                let arrived = Stage::Arrived(tick, act.pose, None);
                self.open.entry((*player, intent.swing_id)).or_insert(arrived);
            }
        }
        for swing in world.swings() {
            let key = (swing.player, swing.intent.swing_id);
            let shown = match self.open.get(&key) {
                Some(&Stage::Pending { shown, .. }) => shown,
                // News takes as long to reach the attacker as this strike took to come.
                _ => swing
                    .stamp
                    .saturating_sub(tick.saturating_sub(swing.stamp) + BUFFER_TICKS as Tick),
            };
            self.open.insert(key, Stage::Pending { seen: tick, shown, swing });
        }
        let mut open = std::mem::take(&mut self.open);
        open.retain(|&(player, _), stage| {
            let report = all.of(player);
            let miss = match stage {
                Stage::Pending { seen, .. } if *seen == tick => return true,
                Stage::Pending { shown, swing, .. } => {
                    let (miss, differs) = self.conclude(world, swing, *shown, &report.link);
                    *report.judged_otherwise.get_or_insert(0) += u32::from(differs);
                    let rewind_hits = self.rewind.is_some().then_some(differs);
                    miss.map(|miss| Miss { rewind_hits, ..miss })
                }
                Stage::Arrived(came, pose, miss) => {
                    let due = pose.stamp.clamp(*came, *came + MAX_EARLY_TICKS);
                    if tick == due {
                        *miss = Some(refusal(world, player, *pose, &report.link));
                    }
                    // It can be queued behind an input that is stamped later.
                    if tick <= *came + MAX_EARLY_TICKS {
                        return true;
                    }
                    miss.take()
                }
            };
            report.swings += 1;
            report.misses += u32::from(miss.is_some());
            self.misses.extend(miss);
            false
        });
        self.open = open;

        let rules = world.rules();
        let swings = rules.weapons.iter().map(|weapon| weapon.swing.unwrap_or(rules.player.swing));
        let slowest = swings.map(|swing| swing.windup_ticks + swing.active_ticks).max();
        let longest = 2 * rules.session.stale_after_ticks + slowest.unwrap_or(0) + TICKS_PER_S;
        self.deaths.drain(..self.deaths.partition_point(|death| death.tick + longest < tick));
        self.deaths.extend(Death::all_in(world));
    }

    /// The miss, if it was one, and whether a rewind would have judged the swing otherwise.
    fn conclude(
        &mut self,
        world: &World,
        swing: &SwingFacts,
        shown: Tick,
        link: &LinkStats,
    ) -> (Option<Miss>, bool) {
        let (mut hit, mut has_harvested) = (Vec::new(), false);
        let is_this = |by, id| (by, id) == (swing.player, swing.intent.swing_id);
        for event in world.events() {
            match *event {
                Event::EnemyHit { enemy, by, swing_id, .. } if is_this(by, swing_id) => {
                    hit.push(enemy);
                }
                Event::Harvested { player, swing_id, .. } if is_this(player, swing_id) => {
                    has_harvested = true;
                }
                _ => {}
            }
        }
        let has_missed = hit.is_empty() && !has_harvested;
        match resolved(world, swing, link) {
            Err(reason) => (has_missed.then(|| Miss::of(world, swing.player, reason)), false),
            Ok(resolved) => {
                let differs =
                    swing.intent.target == Target::Enemy && self.rewind(&resolved, link, hit);
                let unseen =
                    &self.deaths[self.deaths.partition_point(|death| death.tick <= shown)..];
                (has_missed.then(|| resolved.explain_miss(unseen)), differs)
            }
        }
    }

    fn rewind(
        &mut self,
        resolved: &ResolvedSwing,
        link: &LinkStats,
        mut hit: Vec<EnemyId>,
    ) -> bool {
        let Some((history, what_if)) = &mut self.rewind else { return false };
        // As its own `active` ended, the attacker's screen showed the enemies of this tick.
        let rules = resolved.world.rules().player_with(resolved.swing.weapon);
        let ended = resolved.swing.stamp + timeline::swing_delay(&rules);
        let seen = ended.saturating_sub((link.one_way_ticks() + BUFFER_TICKS).round() as Tick);
        let mut would_hit =
            resolved.finds(history.back_by(resolved.swing.resolves.saturating_sub(seen)));
        hit.sort();
        would_hit.sort();
        what_if.swings += 1;
        *match (hit.is_empty(), would_hit.is_empty()) {
            _ if hit == would_hit => return false,
            (true, _) => &mut what_if.miss_to_hit,
            (_, true) => &mut what_if.hit_to_miss,
            _ => &mut what_if.other_targets,
        } += 1;
        what_if.judged_otherwise += 1;
        true
    }
}

/// The swing as it was judged on this tick, or what ended it before that.
fn resolved<'a>(
    world: &'a World,
    swing: &'a SwingFacts,
    link: &LinkStats,
) -> Result<ResolvedSwing<'a>, Reason> {
    let (tick, player) = (world.view().tick, swing.player);
    let attacker = world.player(player).ok_or(Reason::LeftLand)?;
    let (state, is_early) = (attacker.status.state, tick < swing.resolves);
    let has = |event| world.events().contains(&event);
    // A fall on the tick itself comes after the swing.
    let fell_before = state == PlayerState::Downed && (is_early || !has(Event::Downed { player }));
    let has_dashed = has_dashed(world, swing.stamp, swing.weapon, link);
    if fell_before || has(Event::Died { player }) {
        Err(Reason::Downed)
    } else if has_dashed && (is_early || state == PlayerState::Dashing) {
        Err(Reason::Dashed)
    } else if is_early || attacker.status.land != swing.land {
        Err(Reason::LeftLand)
    } else {
        // A swing that is under way takes up a new weapon only if that has the same timing.
        let (rules, held) = (world.rules(), attacker.status.weapon);
        let is_as_quick = rules.player_with(held) == rules.player_with(swing.weapon);
        let weapon = if is_as_quick { held } else { swing.weapon };
        Ok(ResolvedSwing { world, swing, from: attacker.pos, weapon })
    }
}

/// Whether the player's latest dash began in the windup of the swing with this stamp.
fn has_dashed(world: &World, stamp: Tick, weapon: WeaponId, link: &LinkStats) -> bool {
    let into_swing = link.last_dash.and_then(|dash| dash.checked_sub(stamp));
    into_swing.is_some_and(|ticks| ticks < world.rules().player_with(weapon).swing.windup_ticks)
}

/// Why a strike that is due on this tick would not be taken.
fn refusal(world: &World, player: PlayerId, pose: Pose, link: &LinkStats) -> Miss {
    let (view, limit) = (world.view(), world.rules().session.stale_after_ticks);
    let over = view.tick.saturating_sub(pose.stamp).saturating_sub(limit);
    let is_down = view.player(player).is_some_and(|body| body.status.state == PlayerState::Downed);
    let weapon = view.player(player).map(|body| body.status.weapon).unwrap_or_default();
    let miss = |reason| Miss::of(world, player, reason);
    match link.epoch {
        _ if is_down => miss(Reason::Downed),
        Some(epoch) if epoch != pose.epoch => miss(Reason::EndedEpoch),
        _ if over > 0 => Miss { margin_ms: Some(over * TICK_MS), ..miss(Reason::Stale) },
        // Both came in on one tick.
        _ if has_dashed(world, pose.stamp, weapon, link) => miss(Reason::Dashed),
        _ => miss(Reason::Refused),
    }
}

impl Miss {
    pub(super) fn of(world: &World, player: PlayerId, reason: Reason) -> Self {
        let tick = world.view().tick;
        let (enemy, enemy_kind, rewind_hits, margin_u, margin_ms) = Default::default();
        Self { tick, player, reason, enemy, enemy_kind, rewind_hits, margin_u, margin_ms }
    }
}
