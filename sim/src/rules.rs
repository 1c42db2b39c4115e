//! Everything that a designer can tune, in ticks and with names resolved to ids.
//!
//! The sim trusts these values: `tidehost-config` checks them. Distances are in units and speeds in
//! units a second. Each field is the config key of the same name, which `docs/config.md` explains.
#![expect(missing_docs, reason = "the config reference documents each key")]

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{
    ArmorId, AttackInfo, Game, KindId, KindInfo, LandId, LandMap, MaterialId, Object, PlayerRules,
    Rulebook, Shape, SwingRules, Tick, Vec2, WeaponId, WeaponInfo,
};

use crate::tactics::Battlefield;
use crate::{Decimal, DoorSet, Region, Terrain};

/// The rules and the world. One value serves every session of a process.
#[derive(Clone, Debug, Serialize)]
pub struct Rules {
    pub session: SessionRules,
    pub player: PlayerRules,
    pub home_heal_per_s: u32,
    /// What a new player carries.
    pub starting_gear: Gear,
    pub stagger: StaggerRules,
    pub downed: DownedRules,
    pub weapons: Vec<Weapon>,
    pub armor: Vec<Armor>,
    pub kinds: Vec<EnemyKind>,
    pub materials: Vec<String>,
    /// The first is home.
    pub lands: Vec<Land>,
    pub game: Game,
    /// The `meta` tables, as [`Rulebook::meta`] has them. No rule depends on them.
    pub meta: String,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct SessionRules {
    pub max_players: usize,
    pub view_radius: f64,
    /// How far around it a client is sent a large land. No rule depends on it.
    pub interest_radius: f64,
    pub max_backdate_ticks: Tick,
    pub stale_after_ticks: Tick,
    /// How long before a land closes its warning goes out.
    pub close_warning_ticks: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gear {
    pub weapon: WeaponId,
    pub armor: ArmorId,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct StaggerRules {
    pub decay_per_s: Decimal,
    pub diminish_window_ticks: Tick,
    pub duration_ticks: Tick,
    pub immunity_ticks: Tick,
    /// None in the config of a format 1 recording, which had no such limit.
    pub max_cancels: Option<u8>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct DownedRules {
    pub bleed_out_ticks: Tick,
    pub revive_ticks: Tick,
    pub revive_hp_fraction: Decimal,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Knockback {
    pub distance: f64,
    pub ticks: Tick,
}

#[derive(Clone, Debug, Serialize)]
pub struct Weapon {
    pub name: String,
    pub damage: u32,
    pub damage_modifier: Decimal,
    pub stagger: Decimal,
    pub knockback: Knockback,
    pub shape: Shape,
    pub max_targets: usize,
    /// Its own swing, in place of [`PlayerRules::swing`].
    pub swing: Option<SwingRules>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Armor {
    pub name: String,
    pub damage_reduction: Decimal,
}

/// A body, senses and a list of attacks.
#[derive(Clone, Debug, Serialize)]
pub struct EnemyKind {
    pub name: String,
    pub hp: u32,
    pub radius: f64,
    pub speed: f64,
    pub turn_deg_per_s: f64,
    /// How far it likes to stand from its target; 0 closes in.
    pub preferred_distance: f64,
    pub stagger_threshold: Decimal,
    pub immovable: bool,
    pub interruptible: bool,
    /// It is never retired.
    pub protected: bool,
    /// It takes reports even outside any camp.
    pub cooperates: bool,
    /// The credits that it costs as a reinforcement.
    pub cost: u32,
    pub senses: Senses,
    pub show_hp: bool,
    /// The one that it prefers comes first. With none it is harmless.
    pub attacks: Vec<KindAttack>,
}

/// One of a kind's attacks, and when the kind may choose it.
#[derive(Clone, Debug, Serialize)]
pub struct KindAttack {
    pub name: String,
    pub min_range: f64,
    /// The enemy's own HP, from `min_hp_fraction` and `max_hp_fraction`.
    pub hp: RangeInclusive<u32>,
    pub attack: Attack,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Senses {
    pub sight: f64,
    /// The whole width of its field of view.
    pub fov_deg: f64,
    pub reaction_ticks: Tick,
    /// How long a chase lasts without sight.
    pub pursuit_ticks: Tick,
    /// The longest that an alert holds it turning.
    pub alert_ticks: Tick,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Attack {
    pub style: AttackStyle,
    pub damage: u32,
    pub range: f64,
    pub knockback: Knockback,
    /// The whole warning, `commit_ticks` included.
    pub telegraph_ticks: Tick,
    /// The end of the telegraph, in which not even an interruptible enemy can be stopped.
    pub commit_ticks: Tick,
    pub active_ticks: Tick,
    pub recovery_ticks: Tick,
    /// From the start of its telegraph to the earliest start of its next.
    pub cooldown_ticks: Tick,
}

impl Attack {
    /// Time to see a warning, react, and have the dash reach the host.
    pub const MIN_TELEGRAPH_MS: u32 = 400;
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum AttackStyle {
    /// A sector of the attack's `range`.
    Melee { arc_deg: f64 },
    /// A circle on the ground, up to `range` away.
    Throw { radius: f64 },
    /// A missile of this `radius` that flies `range`, at a target inside the forward `arc_deg`.
    Bolt { speed: f64, radius: f64, arc_deg: f64 },
    /// A bite like `Melee`, or from up to `lunge_range` a leap of `lunge_distance` and then a bite.
    Lunge { arc_deg: f64, lunge_range: f64, lunge_distance: f64, lunge_cooldown_ticks: Tick },
}

#[derive(Clone, Debug, Serialize)]
pub struct Land {
    pub map: LandMap,
    /// Built from `map`. It knows which doors are shut now.
    #[serde(skip)]
    pub terrain: Terrain,
    /// The doors that are shut as the land docks.
    pub shut_at_dock: DoorSet,
    /// Whether an order gave it this map, in place of the config's.
    pub is_replaced: bool,
    pub regions: Vec<Region>,
    pub camps: Vec<Camp>,
    pub nodes: Vec<NodeSite>,
    /// Those that are there whenever it docks.
    pub objects: Vec<Object>,
    pub reinforcements: Option<Reinforcements>,
    /// With one, the land holds a turn-based encounter.
    pub battlefield: Option<Arc<Battlefield>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camp {
    /// What a script knows it by. Several can have the same.
    pub name: Option<String>,
    pub pos: Vec2,
    pub kinds: Vec<KindId>,
    /// The heads added for each player after the first.
    pub extra_per_player: Vec<KindId>,
    /// How long after a member's death its place is filled; never, if none.
    pub refill_ticks: Option<Tick>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeSite {
    pub pos: Vec2,
    pub material: MaterialId,
    pub charges: u32,
    /// What one charge gives.
    pub amount: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reinforcements {
    pub credits_per_s: Decimal,
    pub interval_ticks: Tick,
    /// None is bought while this many enemies live on the land.
    pub max_enemies: usize,
    pub kinds: Vec<KindId>,
}

impl Land {
    /// The most enemies that live here with this many players in the session.
    pub fn most_enemies(&self, players: usize) -> usize {
        let camped: usize = self.camps.iter().map(|camp| camp.heads(players)).sum();
        camped + self.reinforcements.as_ref().map_or(0, |bought| bought.max_enemies)
    }
}

impl Rules {
    pub fn land(&self, id: LandId) -> &Land {
        &self.lands[id.index()]
    }

    pub fn lands_by_id(&self) -> impl Iterator<Item = (LandId, &Land)> {
        (0..).map(LandId).zip(&self.lands)
    }

    pub fn kind(&self, id: KindId) -> &EnemyKind {
        &self.kinds[id.index()]
    }

    pub fn weapon(&self, id: WeaponId) -> &Weapon {
        &self.weapons[id.index()]
    }

    /// The rules of a player whose latest swing was made with `weapon`.
    pub fn player_with(&self, weapon: WeaponId) -> PlayerRules {
        PlayerRules { swing: self.weapon(weapon).swing.unwrap_or(self.player.swing), ..self.player }
    }

    /// Whether these are the rules of a format 1 recording. An attack under way then followed the
    /// rules in force, and kept no copy of them.
    pub(crate) fn is_format_1(&self) -> bool {
        self.stagger.max_cancels.is_none()
    }

    /// The part that clients are told.
    pub fn rulebook(&self) -> Rulebook {
        let weapon =
            |w: &Weapon| WeaponInfo { name: w.name.clone(), shape: w.shape, swing: w.swing };
        let attack = |it: &KindAttack| AttackInfo {
            name: it.name.clone(),
            active_ticks: it.attack.active_ticks,
        };
        let kind = |kind: &EnemyKind| KindInfo {
            name: kind.name.clone(),
            radius: kind.radius,
            active_ticks: kind.attacks.first().map(|it| it.attack.active_ticks),
            attacks: kind.attacks.iter().map(attack).collect(),
            max_hp: kind.show_hp.then_some(kind.hp),
        };
        Rulebook {
            player: self.player,
            view_radius: self.session.view_radius,
            close_warning_ticks: Some(self.session.close_warning_ticks),
            weapons: self.weapons.iter().map(weapon).collect(),
            armor: self.armor.iter().map(|armor| armor.name.clone()).collect(),
            kinds: self.kinds.iter().map(kind).collect(),
            materials: self.materials.clone(),
            lands: self.lands.iter().map(|land| land.map.clone()).collect(),
            game: self.game.clone(),
            meta: self.meta.clone(),
        }
    }
}
