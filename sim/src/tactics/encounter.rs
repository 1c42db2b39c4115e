//! One docking's encounter: who is in it, what they may declare, and when a round resolves.

use serde::{Deserialize, Serialize};
use tidehost_protocol::tactics::{
    Board, Declaration, FighterId, Forecast, Phase, Refusal, Round, Tactic, ZoneId,
};
use tidehost_protocol::{LandId, PlayerId, Span, Tick};

use super::{Battlefield, Dice, Fighter};
use crate::player::Players;
use crate::world::TickContext;

#[derive(Serialize, Deserialize)]
pub(super) struct Encounter {
    pub land: LandId,
    round: u32,
    phase: Phase,
    dice: Dice,
    /// The players on the land and all the foes, by id.
    fighters: Vec<Fighter>,
    /// Players who have been here and are away or elsewhere. Leaving restores no stamina.
    absent: Vec<Fighter>,
    /// Those who crossed over in this round. Nothing hits on arrival: unless they declare, they sit
    /// it out.
    newcomers: Vec<FighterId>,
    /// Those of the absent whose connection ended here, and when.
    dropped: Vec<(PlayerId, Tick)>,
    /// Whether the board has changed since clients were told, and when they can be told again.
    pub is_stale: bool,
    pub next_board: Tick,
}

impl Encounter {
    pub(super) fn new(land: LandId, field: &Battlefield, dice: Dice) -> Self {
        let foes =
            (0..field.foes.len() as u8).map(|index| field.new_fighter(FighterId::Foe(index)));
        let (fighters, absent, newcomers) = (foes.collect(), Vec::new(), Vec::new());
        let (round, phase) = (1, Phase::Waiting);
        Self {
            land,
            round,
            phase,
            dice,
            fighters,
            absent,
            newcomers,
            dropped: Vec::new(),
            is_stale: true,
            next_board: 0,
        }
    }

    /// Brings the fighters in line with the players' bodies, and starts or stops the turn.
    pub(super) fn sync_players(&mut self, field: &Battlefield, players: &Players, tick: Tick) {
        let land = self.land;
        let body = |fighter: &Fighter| player_of(fighter).and_then(|id| players.get(id));
        let is_here = |f: &Fighter| body(f).is_some_and(|b| b.land == land && b.is_present());
        for gone in self.fighters.extract_if(.., |f| player_of(f).is_some() && !is_here(f)) {
            self.dropped.extend(player_of(&gone).map(|player| (player, tick)));
            self.absent.push(gone);
            self.is_stale = true;
        }
        self.absent.retain(|fighter| body(fighter).is_some());
        self.dropped.retain(|&(id, _)| players.get(id).is_some_and(|body| !body.is_present()));

        for player in players.present().filter(|player| player.land == land) {
            let id = FighterId::Player(player.id);
            let at = self.fighters.binary_search_by_key(&id, |f| f.id).unwrap_or_else(|at| {
                let earlier = self.absent.extract_if(.., |fighter| fighter.id == id).next();
                self.fighters.insert(at, earlier.unwrap_or_else(|| field.new_fighter(id)));
                self.is_stale = true;
                at
            });
            self.is_stale |= self.fighters[at].hp != player.hp();
            self.fighters[at].hp = player.hp();
        }
        let has_players = self.players().next().is_some();
        self.phase = match self.phase {
            Phase::Waiting if has_players => Phase::Declaring(Span::new(tick, field.turn_ticks)),
            Phase::Declaring(_) if !has_players => Phase::Waiting,
            phase => phase,
        };
    }

    pub(super) fn has(&self, player: PlayerId) -> bool {
        self.players().any(|fighter| fighter.id == FighterId::Player(player))
    }

    /// Whoever crosses over starts at the entry, wherever it stood before.
    pub(super) fn admit(&mut self, player: PlayerId) {
        let id = FighterId::Player(player);
        let Some(fighter) = self.fighters.iter_mut().find(|f| f.id == id) else { return };
        (fighter.zone, fighter.declared, self.is_stale) = (ZoneId::ENTRY, None, true);
        if !self.newcomers.contains(&id) {
            self.newcomers.push(id);
        }
    }

    pub(super) fn declare(
        &mut self,
        field: &Battlefield,
        player: PlayerId,
        Declaration { round, tactic }: Declaration,
    ) -> Result<(), Refusal> {
        let at = self.place_of(player)?;
        let fighter = &self.fighters[at];
        let faces = |id| self.fighters.iter().any(|other| other.id == id && fighter.faces(other));
        match tactic {
            _ if round < self.round => return Err(Refusal::Late),
            _ if round > self.round => return Err(Refusal::Early),
            _ if fighter.sp == 0 => return Err(Refusal::NoStamina),
            Tactic::Attack(target) | Tactic::Reposition(Some(target)) if !faces(target) => {
                return Err(Refusal::BadTarget);
            }
            Tactic::Disengage(to) if !field.zone(fighter.zone).links.contains(&to) => {
                return Err(Refusal::BadZone);
            }
            _ => {}
        }
        self.is_stale |= self.fighters[at].declared.replace(tactic) != Some(tactic);
        Ok(())
    }

    pub(super) fn forecast(
        &self,
        field: &Battlefield,
        player: PlayerId,
        target: Option<FighterId>,
    ) -> Result<Forecast, Refusal> {
        let who = &self.fighters[self.place_of(player)?];
        field.forecast(self.fighters.iter(), who, target, self.round)
    }

    pub(super) fn is_due(&self, field: &Battlefield, hold_ticks: Tick, tick: Tick) -> bool {
        let Phase::Declaring(turn) = self.phase else { return false };
        let all_have_chosen = || {
            self.players().all(|p| p.declared.is_some() || p.sp == 0)
                && self.dropped.iter().all(|&(_, since)| tick >= since + hold_ticks)
        };
        tick >= turn.end || (tick >= turn.start + field.min_turn_ticks && all_have_chosen())
    }

    /// Foes choose only now, so there is never a choice of theirs to leak.
    pub(super) fn resolve(
        &mut self,
        field: &Battlefield,
        players: &mut Players,
        ctx: &mut TickContext,
    ) -> Round {
        let newcomers = std::mem::take(&mut self.newcomers);
        let sits_out = |f: &mut Fighter| f.declared.is_none() && newcomers.contains(&f.id);
        self.absent.iter_mut().for_each(|fighter| fighter.declared = None);
        self.absent.extend(self.fighters.extract_if(.., sits_out));
        for at in 0..self.fighters.len() {
            let fighter = &self.fighters[at];
            self.fighters[at].declared = match fighter.id {
                FighterId::Player(_) => fighter.declared.or(Some(Tactic::Guard)),
                FighterId::Foe(_) => field.choose(&self.fighters, fighter),
            };
        }
        let beats = field.resolve(&mut self.fighters, self.round, &mut self.dice);
        let round = Round { land: self.land, number: self.round, beats };

        self.fighters.retain(|fighter| {
            let Some(player) = player_of(fighter) else { return true };
            match fighter.hp {
                0 => players[player].die(ctx),
                hp => players[player].set_hp(hp),
            }
            fighter.hp > 0
        });
        let has_foes = self.fighters.iter().any(|f| player_of(f).is_none() && f.hp > 0);
        self.phase = if has_foes { Phase::Waiting } else { Phase::Won };
        self.round = self.round.saturating_add(1);
        self.sync_players(field, players, ctx.tick);
        round
    }

    /// Nobody keeps more HP than the new numbers allow.
    pub(super) fn retune(&mut self, field: &Battlefield) {
        self.fighters.iter_mut().for_each(|f| f.hp = f.hp.min(field.build(f.id).hp));
        self.is_stale = true;
    }

    pub(super) fn board(&self, field: &Battlefield) -> Board {
        let Self { land, round, phase, .. } = *self;
        let fighters = self.fighters.iter().map(|fighter| field.row(fighter)).collect();
        Board { land, round, phase, zones: field.zones.clone(), fighters }
    }

    fn players(&self) -> impl Iterator<Item = &Fighter> {
        self.fighters.iter().take_while(|fighter| player_of(fighter).is_some())
    }

    fn place_of(&self, player: PlayerId) -> Result<usize, Refusal> {
        let place = self.fighters.binary_search_by_key(&FighterId::Player(player), |f| f.id);
        place.ok().filter(|_| self.phase != Phase::Won).ok_or(Refusal::NoEncounter)
    }
}

fn player_of(fighter: &Fighter) -> Option<PlayerId> {
    let FighterId::Player(player) = fighter.id else { return None };
    Some(player)
}
