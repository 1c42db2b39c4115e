//! One run of a script: who is who, and what was found.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, OnceLock};

use tidehost_config::scenario::{Fact, Script, Subject};
use tidehost_protocol::{EnemyId, Fixtures, Holder, Object, ObjectId, PlayerId, Tick};

use super::event_log::LogEntry;

/// What the players and the hooks of one run share.
pub(super) struct Run {
    pub script: Script,
    /// By the script's list of enemies, once each is in the world.
    pub enemy_ids: Vec<OnceLock<EnemyId>>,
    /// By part. A live host gives them out as players join.
    pub ids: Vec<OnceLock<PlayerId>>,
    /// The host's tick at time 0.
    pub zero: OnceLock<Tick>,
    /// Whether only the clients can tell what happens.
    pub is_live: bool,
    /// The seed of the players that are left to a bot.
    pub seed: u64,
    results: Mutex<Results>,
}

pub(super) struct Results {
    /// For each expectation of a state; none if its observer was not there.
    pub facts: Vec<Option<Vec<Fact>>>,
    /// For each expectation of a count.
    pub counts: Vec<u32>,
    pub log: Vec<LogEntry>,
    /// What spoils the run whatever was expected, such as a lost session.
    pub mishaps: Vec<String>,
    /// The names of the kind and the camp of each enemy, as of its latest event on the host.
    pub groups: BTreeMap<EnemyId, (String, String)>,
    /// The camps, doors and objects that the game is known to have. Any other is a misspelling.
    pub known: BTreeSet<Subject>,
    /// The objects that orders have named.
    pub objects: BTreeMap<String, ObjectId>,
}

impl Run {
    pub(super) fn new(script: Script, seed: u64) -> Self {
        let expectations = script.expectations.len();
        Self {
            enemy_ids: vec![OnceLock::new(); script.enemies.len()],
            ids: vec![OnceLock::new(); script.parts.len()],
            zero: OnceLock::new(),
            is_live: true,
            seed,
            results: Mutex::new(Results {
                facts: vec![None; expectations],
                counts: vec![0; expectations],
                log: Vec::new(),
                mishaps: Vec::new(),
                groups: BTreeMap::new(),
                known: BTreeSet::new(),
                objects: BTreeMap::new(),
            }),
            script,
        }
    }

    /// A run in a session of this process, where players' ids follow the file.
    pub(super) fn local(script: Script, zero: Tick, seed: u64) -> Self {
        let ids = (0..script.parts.len() as u32).map(|id| PlayerId(id).into()).collect();
        Self { ids, zero: zero.into(), is_live: false, ..Self::new(script, seed) }
    }

    pub(super) fn results(&self) -> MutexGuard<'_, Results> {
        self.results.lock().expect("nothing panics while it holds the results")
    }

    /// The script's time on the host's `tick`, if that is within the run.
    pub(super) fn time(&self, tick: Tick) -> Option<Tick> {
        tick.checked_sub(*self.zero.get()?).filter(|&time| time <= self.script.last_tick)
    }

    pub(super) fn player(&self, id: PlayerId) -> Option<Subject> {
        self.ids.iter().position(|known| known.get() == Some(&id)).map(Subject::Player)
    }

    pub(super) fn enemy(&self, id: EnemyId) -> Option<Subject> {
        self.enemy_ids.iter().position(|known| known.get() == Some(&id)).map(Subject::Enemy)
    }

    /// All that a player or an enemy counts for.
    pub(super) fn subjects(&self, holder: Holder) -> Vec<Subject> {
        let id = match holder {
            Holder::Enemy(id) => id,
            Holder::Player(id) => return Vec::from_iter(self.player(id)),
            Holder::Session => return vec![Subject::Session],
            Holder::Object(_) => return Vec::new(),
        };
        let own = self.enemy_ids.iter().enumerate().filter(|(_, known)| known.get() == Some(&id));
        let mut subjects = Vec::from_iter(own.map(|(index, _)| Subject::Enemy(index)));
        if let Some((kind, camp)) = self.results().groups.get(&id) {
            subjects.extend(self.thing(kind).map(Subject::Kind));
            subjects.extend(self.thing(camp).map(Subject::Camp));
        }
        subjects
    }

    pub(super) fn thing(&self, name: &str) -> Option<usize> {
        self.script.things.iter().position(|thing| thing == name)
    }

    /// The objects that go by this name, oldest first.
    pub(super) fn objects<'a>(
        &self,
        name: &str,
        among: &'a Fixtures,
    ) -> Vec<(ObjectId, &'a Object)> {
        let made = self.results().objects.get(name).copied();
        let all = among.objects.iter().map(|(&id, object)| (id, object));
        all.filter(|&(id, it)| made.map_or(it.kind == name || it.label == name, |made| made == id))
            .collect()
    }

    /// The one thing that `subject` stands for, if it has been in the world.
    pub(super) fn holder(&self, subject: Subject, among: &Fixtures) -> Option<Holder> {
        Some(match subject {
            Subject::Player(part) => Holder::Player(*self.ids[part].get()?),
            Subject::Enemy(index) => Holder::Enemy(*self.enemy_ids[index].get()?),
            Subject::Object(_) => {
                Holder::Object(self.objects(self.name(subject), among).first()?.0)
            }
            Subject::Session => Holder::Session,
            Subject::Foe(_) | Subject::Kind(_) | Subject::Camp(_) | Subject::Door(_) => {
                return None;
            }
        })
    }

    pub(super) fn name(&self, subject: Subject) -> &str {
        match subject {
            Subject::Player(part) => self.script.parts[part].name.as_str(),
            Subject::Enemy(index) => &self.script.enemies[index].name,
            Subject::Foe(index) => &self.script.encounter_names.foes[index],
            Subject::Kind(at) | Subject::Camp(at) | Subject::Door(at) | Subject::Object(at) => {
                &self.script.things[at]
            }
            Subject::Session => "the session",
        }
    }
}
