//! One run of a script: who is who, and all that was found.

use std::sync::{Mutex, MutexGuard, OnceLock};

use tidehost_config::scenario::{Fact, Script, Subject};
use tidehost_protocol::{EnemyId, PlayerId, Tick};

use super::trail::Note;

/// What the actors and the director of one run share.
pub(super) struct Performance {
    pub script: Script,
    /// A scene's enemies are the first of their session, so an id is an index into these.
    pub enemy_names: Vec<String>,
    /// By part. A live host gives them out as players join.
    pub ids: Vec<OnceLock<PlayerId>>,
    /// The host's tick at time 0.
    pub zero: OnceLock<Tick>,
    /// Whether only the clients can tell what happens.
    pub is_live: bool,
    findings: Mutex<Findings>,
}

pub(super) struct Findings {
    /// For each expectation of a state; none if its observer was not there.
    pub facts: Vec<Option<Vec<Fact>>>,
    /// For each expectation of a count.
    pub counts: Vec<u32>,
    pub trail: Vec<Note>,
    /// What spoils the run whatever was expected, such as a lost session.
    pub mishaps: Vec<String>,
}

impl Performance {
    pub(super) fn new(script: Script) -> Self {
        let expectations = script.expectations.len();
        Self {
            enemy_names: Vec::new(),
            ids: vec![OnceLock::new(); script.parts.len()],
            zero: OnceLock::new(),
            is_live: true,
            findings: Mutex::new(Findings {
                facts: vec![None; expectations],
                counts: vec![0; expectations],
                trail: Vec::new(),
                mishaps: Vec::new(),
            }),
            script,
        }
    }

    /// A run in a session of this process, where players' ids follow the file.
    pub(super) fn staged(script: Script, enemy_names: Vec<String>, zero: Tick) -> Self {
        let ids = (0..script.parts.len() as u32).map(|id| PlayerId(id).into()).collect();
        Self { enemy_names, ids, zero: zero.into(), is_live: false, ..Self::new(script) }
    }

    pub(super) fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().expect("nothing panics while it holds the findings")
    }

    /// The script's time on the host's `tick`, if that is within the run.
    pub(super) fn time(&self, tick: Tick) -> Option<Tick> {
        tick.checked_sub(*self.zero.get()?).filter(|&time| time <= self.script.last_tick)
    }

    pub(super) fn player(&self, id: PlayerId) -> Option<Subject> {
        self.ids.iter().position(|known| known.get() == Some(&id)).map(Subject::Player)
    }

    pub(super) fn enemy(&self, id: EnemyId) -> Option<Subject> {
        (id.index() < self.enemy_names.len()).then_some(Subject::Enemy(id.index()))
    }

    pub(super) fn name(&self, subject: Subject) -> &str {
        match subject {
            Subject::Player(part) => self.script.parts[part].name.as_str(),
            Subject::Enemy(index) => &self.enemy_names[index],
            Subject::Foe(index) => &self.script.encounter_names.foes[index],
        }
    }
}
