//! A scenario's part in turn-based encounters: its declarations, and what it finds and is told.

use tidehost_client::Client;
use tidehost_config::scenario::{EventKind, Fact, Plan, Subject, facts_of};
use tidehost_protocol::tactics::{
    Ask, Beat, Blow, Board, Declaration, Dispatch, FighterId, FighterRow, Tactic, Upshot, ZoneId,
};
use tidehost_protocol::{ClientMessage, PlayerId, Tick};

use super::event_log::LogEntry;
use super::observer::Observer;
use super::run::Run;

impl Run {
    /// A name that the player's board lacks goes out as an id that no board has, to be refused.
    pub(super) fn declare(&self, plan: Plan, round: Option<u32>, client: &mut Client) {
        let (board, encounter_names) = (client.board(), &self.script.encounter_names);
        let foe = |foe: usize| {
            let row = board.and_then(|board| foe_named(&encounter_names.foes[foe], board));
            row.map_or(FighterId::Foe(u8::MAX), |row| row.id)
        };
        let zone = |zone: usize| {
            let mut zones = board.into_iter().flat_map(|board| &board.zones);
            ZoneId(
                zones
                    .position(|it| it.name == encounter_names.zones[zone])
                    .map_or(u8::MAX, |at| at as u8),
            )
        };
        let tactic = match plan {
            Plan::Attack(target) => Tactic::Attack(foe(target)),
            Plan::Guard => Tactic::Guard,
            Plan::Brace => Tactic::Brace,
            Plan::Disengage(to) => Tactic::Disengage(zone(to)),
            Plan::Reposition(target) => Tactic::Reposition(target.map(foe)),
        };
        let round = round.or(board.map(|board| board.round)).unwrap_or_default();
        let ask = Ask::Declare(Declaration { round, tactic });
        if let Err(error) = client.post(&ClientMessage::Tactics(ask)) {
            self.results().mishaps.push(format!("a declaration was not sent: {error}"));
        }
    }

    pub(super) fn plan_in_words(&self, plan: Plan) -> String {
        let foe = |foe| self.name(Subject::Foe(foe));
        match plan {
            Plan::Attack(target) => format!("declares an attack on {}", foe(target)),
            Plan::Guard => "declares a guard".into(),
            Plan::Brace => "declares a brace".into(),
            Plan::Disengage(to) => {
                format!("declares a disengage to {}", self.script.encounter_names.zones[to])
            }
            Plan::Reposition(Some(target)) => format!("declares a reposition on {}", foe(target)),
            Plan::Reposition(None) => "declares a recovery".into(),
        }
    }

    /// What `boards` have of a player or a foe.
    pub(super) fn fighter_facts(&self, who: Subject, boards: &[Board]) -> Vec<Fact> {
        let found = boards.iter().find_map(|board| {
            let row = match who {
                Subject::Player(part) => board.fighter(FighterId::Player(*self.ids[part].get()?)),
                Subject::Foe(_) => foe_named(self.name(who), board),
                _ => None,
            };
            Some((row?, board))
        });
        let Some((row, board)) = found else { return Vec::new() };
        let body = row.foe.iter().flat_map(|_| [Fact::Present(true), Fact::Hp(row.hp..=row.hp)]);
        body.chain(facts_of(row, board)).collect()
    }

    fn fighter(&self, id: FighterId, board: &Board) -> Option<Subject> {
        match id {
            FighterId::Player(player) => self.player(player),
            FighterId::Foe(_) => {
                let name = &board.fighter(id)?.foe.as_ref()?.name;
                self.script
                    .encounter_names
                    .foes
                    .iter()
                    .position(|foe| foe == name)
                    .map(Subject::Foe)
            }
        }
    }

    fn log_beat(&self, time: Tick, round: u32, Beat { who, what }: &Beat, board: &Board) {
        let mut about = Vec::new();
        let mut name = |id| {
            let subject = self.fighter(id, board).inspect(|&subject| about.push(subject));
            let foe = board.fighter(id).and_then(|row| row.foe.as_ref()).map(|foe| &*foe.name);
            subject.map(|subject| self.name(subject)).or(foe).unwrap_or("another player")
        };
        let outcome =
            |success, chance| format!("{} ({chance}%)", if success { "succeeds" } else { "fails" });
        let who = name(*who);
        let action = match *what {
            Upshot::Passed => "passes, with no stamina".into(),
            Upshot::Lapsed => "lets its action lapse".into(),
            Upshot::Disengaged { to, chance, success, .. } => {
                let zone = board.zones.get(to.index()).map_or("?", |zone| &zone.name);
                format!("makes for {zone}, and {}", outcome(success, chance))
            }
            Upshot::Repositioned { target: Some(target), outflanked: true, .. } => {
                format!("outflanks {}", name(target))
            }
            Upshot::Repositioned { chance, success, .. } => {
                format!("repositions, and {}", outcome(success, chance))
            }
            Upshot::Guarded { braced, .. } => if braced { "braces" } else { "guards" }.into(),
            Upshot::Struck { target, blow, chance, damage } => {
                let verb = if blow == Blow::StrikeBack { "strikes back at" } else { "attacks" };
                let result = damage.map_or("misses".into(), |damage| format!("hits for {damage}"));
                format!("{verb} {}, and {result} ({chance}%)", name(target))
            }
            Upshot::Fell => "falls".into(),
            Upshot::Gained(state) => format!("is {}", state.name()),
            Upshot::Lost(state) => format!("is no longer {}", state.name()),
            Upshot::Shrugged { .. } => "shrugs off off_balance".into(),
            Upshot::Remark(ref namer) => namer.clone(),
        };
        self.results().log.push(LogEntry {
            time,
            about,
            text: format!("round {round}: {who} {action}"),
        });
    }
}

impl Observer {
    /// Counts a dispatch for the player `to`, or for all. With a `time`, it goes in the log too.
    pub(super) fn hear(
        &self,
        dispatch: &Dispatch,
        to: Option<PlayerId>,
        boards: &[Board],
        time: Option<Tick>,
    ) {
        let run = &self.run;
        match dispatch {
            Dispatch::Answer { refusal: Some(refusal), .. } => {
                let Some(who) = to.and_then(|player| run.player(player)) else { return };
                self.tally(EventKind::Refused, who);
                time.inspect(|&time| run.log(time, who, &format!("is refused: {refusal}")));
            }
            Dispatch::Round(round) => {
                let Some(board) = boards.iter().find(|board| board.land == round.land) else {
                    return;
                };
                for beat in &round.beats {
                    time.inspect(|&time| run.log_beat(time, round.number, beat, board));
                    let (event_kind, id) = match (&beat.what, beat.who) {
                        (&Upshot::Struck { target, damage: Some(_), .. }, _) => {
                            (EventKind::Hit, target)
                        }
                        // A player's death is an event already.
                        (Upshot::Fell, foe @ FighterId::Foe(_)) => (EventKind::Died, foe),
                        _ => continue,
                    };
                    run.fighter(id, board).inspect(|&who| self.tally(event_kind, who));
                }
            }
            _ => {}
        }
    }
}

fn foe_named<'a>(name: &str, board: &'a Board) -> Option<&'a FighterRow> {
    board.fighters.iter().find(|row| row.foe.as_ref().is_some_and(|foe| foe.name == name))
}
