//! A player and some foes on a bare battlefield.

use std::path::Path;

use tidehost_config::Config;
use tidehost_protocol::PlayerId;
use tidehost_protocol::tactics::{
    Beat, Blow, Condition, FighterId, Forecast, Tactic, Upshot, ZoneId,
};
use tidehost_sim::Rules;
use tidehost_sim::tactics::{Battlefield, Dice, Fighter};

pub const ANA: FighterId = FighterId::Player(PlayerId(0));
pub const FOE: FighterId = FighterId::Foe(0);
pub const FIELD: ZoneId = ZoneId(0);
pub const PASS: ZoneId = ZoneId(1);
pub const REAR: ZoneId = ZoneId(2);
pub const ATTACK: Option<Tactic> = Some(Tactic::Attack(FOE));
pub const ATTACKED: Option<Tactic> = Some(Tactic::Attack(ANA));
pub const GUARD: Option<Tactic> = Some(Tactic::Guard);
pub const BRACE: Option<Tactic> = Some(Tactic::Brace);
pub const FLEE: Option<Tactic> = Some(Tactic::Disengage(PASS));
pub const FLANK: Option<Tactic> = Some(Tactic::Reposition(Some(FOE)));
pub const RECOVER: Option<Tactic> = Some(Tactic::Reposition(None));

/// Both sides have 100 HP, always hit for 10, and are as fast as each other.
const WORLD: &str = r#"
lands.home = { size = [9, 9], spawn = [6, 4], gates = [{ to = "ring", area = [6.5, 0, 9, 9] }] }
tactics.turn_ms = 5000
tactics.player = { atk = 12, def = 2, hit = 100, eva = 0, spd = 3 }
tactics.packs.plain = {}
tactics.foes.thug = { pack = "plain", hp = 100, atk = 12, def = 2, hit = 100, eva = 0, spd = 3 }
[lands.ring]
ruleset = "tactics"
size = [9, 9]
spawn = [3, 4]
shore = [0, 0, 2.5, 9]
zones = [
    { name = "field", links = ["pass"], foes = ["thug"] },
    { name = "pass", tags = ["chokepoint"], links = ["rear"] },
    { name = "rear", tags = ["backline"] },
]
"#;

/// The world above, with `changes` such as `TACTICS__TURN_MS = 100`.
pub fn rules(changes: &[(&str, &str)]) -> Rules {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let thread = format!("ring-{}-{:?}.toml", std::process::id(), std::thread::current().id());
    let file = folder.join(thread);
    std::fs::write(&file, WORLD).unwrap();
    let variables = changes.iter().map(|(key, value)| (format!("TIDEHOST_{key}"), value));
    let config = Config::load_with(Some(&file), variables);
    std::fs::remove_file(file).unwrap();
    config.unwrap().rules
}

pub struct Ring {
    pub field: Battlefield,
    /// Ana, and then the foe.
    pub fighters: Vec<Fighter>,
    pub round: u32,
    pub dice: Dice,
}

impl Ring {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut Battlefield)) -> Self {
        static FIELD: std::sync::LazyLock<Battlefield> = std::sync::LazyLock::new(|| field(&[]));
        let mut field = FIELD.clone();
        change(&mut field);
        let foes = (0..field.foes.len() as u8).map(FighterId::Foe);
        let fighters = [ANA].into_iter().chain(foes).map(|id| field.new_fighter(id)).collect();
        Self { field, fighters, round: 0, dice: Dice::new(1.into(), 0) }
    }

    pub fn ana(&mut self) -> &mut Fighter {
        &mut self.fighters[0]
    }

    pub fn foe(&mut self) -> &mut Fighter {
        &mut self.fighters[1]
    }

    pub fn meet_in(mut self, zone: ZoneId) -> Self {
        self.fighters.iter_mut().for_each(|fighter| fighter.zone = zone);
        self
    }

    pub fn given(mut self, ana: &[Condition], foe: &[Condition]) -> Self {
        ana.iter().for_each(|&state| self.ana().gain(state));
        foe.iter().for_each(|&state| self.foe().gain(state));
        self
    }

    pub fn play(&mut self, ana: Option<Tactic>, foe: Option<Tactic>) -> Vec<Beat> {
        (self.ana().declared, self.foe().declared) = (ana, foe);
        self.round += 1;
        self.field.resolve(&mut self.fighters, self.round, &mut self.dice)
    }

    /// Plays the same round with the next rolls, until its beats are `wanted`.
    pub fn play_until(
        &mut self,
        ana: Option<Tactic>,
        foe: Option<Tactic>,
        wanted: impl Fn(&[Beat]) -> bool,
    ) -> Vec<Beat> {
        let before = (self.fighters.clone(), self.round);
        let mut tries = (0..1000).map(|_| {
            (self.fighters, self.round) = before.clone();
            self.play(ana, foe)
        });
        tries.find(|beats| wanted(beats)).expect("it never happened")
    }

    pub fn forecast(&self, target: Option<FighterId>) -> Forecast {
        self.field.forecast(self.fighters.iter(), &self.fighters[0], target, 1).unwrap()
    }
}

pub fn field(changes: &[(&str, &str)]) -> Battlefield {
    rules(changes).lands[1].battlefield.as_deref().unwrap().clone()
}

pub fn has(beats: &[Beat], who: FighterId, what: Upshot) -> bool {
    beats.iter().any(|beat| beat.who == who && beat.what == what)
}

/// Who struck, why, and for how much.
pub fn blows(beats: &[Beat]) -> Vec<(FighterId, Blow, Option<u32>)> {
    let blow = |beat: &Beat| match beat.what {
        Upshot::Struck { blow, damage, .. } => Some((beat.who, blow, damage)),
        _ => None,
    };
    beats.iter().filter_map(blow).collect()
}

/// Whether the first move of the round succeeded.
pub fn moved(beats: &[Beat]) -> bool {
    let success = |beat: &Beat| match beat.what {
        Upshot::Disengaged { success, .. } | Upshot::Repositioned { success, .. } => Some(success),
        _ => None,
    };
    beats.iter().find_map(success).unwrap()
}

pub fn outflanked(beats: &[Beat]) -> bool {
    beats.iter().any(|beat| matches!(beat.what, Upshot::Repositioned { outflanked: true, .. }))
}

pub fn states(fighter: &Fighter) -> Vec<Condition> {
    Condition::ALL.into_iter().filter(|&state| fighter.is(state)).collect()
}
