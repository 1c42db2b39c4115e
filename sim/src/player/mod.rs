//! Players: what the host keeps of each. The files beside this one hold a rule apiece.

mod allowance;
mod doors;
mod gear;
mod health;
mod input;
mod movement;
mod presence;
mod regions;
mod revive;

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use tidehost_protocol::{
    Heading, LandId, ObjectId, PlayerId, PlayerState, PlayerStatus, Span, Tick, Timeline, Vec2,
    WeaponId,
};

use allowance::Allowance;
use doors::UnheardDoors;
use gear::FormerWeapon;
pub(crate) use health::{run_timers, settle};
pub use input::Input;
use input::InputQueue;
pub(crate) use input::{PendingSwing, take_inputs};
use presence::Seat;
pub(crate) use presence::Witnesses;
use regions::Whereabouts;
pub(crate) use regions::find_regions;
use revive::Channel;

use crate::combat::PendingKnockback;
use crate::objects::Touches;
use crate::terrain::RouteSearch;
use crate::{Gear, Rules, timeline};

#[derive(Serialize, Deserialize)]
pub(crate) struct Player {
    pub id: PlayerId,
    pub land: LandId,
    /// The last accepted position. No earlier one is kept.
    pub pos: Vec2,
    pub facing: Heading,
    pub gear: Gear,
    /// By material id.
    pub materials: Vec<u32>,
    /// Swings that have not resolved. A late one can still be here when the next arrives.
    pub swings: Vec<PendingSwing>,
    /// What the player has asked to use on this tick, and from where.
    pub interaction: Option<(ObjectId, Vec2)>,
    pub touches: Touches,
    /// When an order last put the player somewhere.
    pub moved: Option<Tick>,

    /// None while the player is away and has no body.
    seat: Option<Seat>,
    /// When the body last appeared on its land.
    arrived: Tick,
    pub epoch: u32,
    inbox: InputQueue,
    allowance: Allowance,
    pub unheard_doors: UnheardDoors,
    /// Lands whose new maps may be on their way to its client, and until when.
    pub awaited_maps: Vec<(LandId, Tick)>,
    whereabouts: Whereabouts,

    timeline: Timeline,
    /// The weapon that was in hand as the latest swing began.
    swung: Option<WeaponId>,
    former_weapons: Vec<FormerWeapon>,
    last_action: Tick,
    last_swing_id: Option<u16>,
    actions_lost: u32,
    invulnerable_until: Tick,
    /// The ticks of recent hits that no dash has claimed, to count those that one would have.
    recent_hits: Vec<Tick>,

    hp: u32,
    /// Healing toward the next whole HP, in HP a second times ticks.
    healing: u64,
    /// The bleed-out timer.
    downed: Option<Span>,
    channel: Option<Channel>,
    /// The longest knockback of this tick.
    #[serde(rename = "shove")]
    pending_knockback: Option<PendingKnockback>,
    /// Where the player was standing as this tick began.
    stood_on: Option<LandId>,
}

impl Player {
    fn new(id: PlayerId, rules: &Rules) -> Self {
        Self {
            id,
            land: LandId::HOME,
            pos: rules.land(LandId::HOME).map.spawn,
            facing: Heading::default(),
            gear: rules.starting_gear,
            materials: vec![0; rules.materials.len()],
            swings: Vec::with_capacity(2),
            interaction: None,
            touches: Touches::default(),
            moved: None,
            seat: None,
            arrived: 0,
            epoch: 0,
            inbox: InputQueue::default(),
            allowance: Allowance::new(rules.player.speed),
            unheard_doors: UnheardDoors::default(),
            awaited_maps: Vec::new(),
            whereabouts: Whereabouts::default(),
            timeline: Timeline::default(),
            swung: None,
            former_weapons: Vec::new(),
            last_action: 0,
            last_swing_id: None,
            actions_lost: 0,
            invulnerable_until: 0,
            recent_hits: Vec::with_capacity(movement::MAX_RECENT_HITS),
            hp: rules.player.max_hp,
            healing: 0,
            downed: None,
            channel: None,
            pending_knockback: None,
            stood_on: None,
        }
    }

    pub(crate) fn is_present(&self) -> bool {
        self.seat.is_some()
    }

    pub(crate) fn is_downed(&self) -> bool {
        self.downed.is_some()
    }

    /// Whether the player has a body and is not down.
    pub(crate) fn is_standing(&self) -> bool {
        self.is_present() && self.downed.is_none()
    }

    pub(crate) fn status(&self, rules: &Rules, tick: Tick) -> PlayerStatus {
        let (state, span) = match (self.downed, self.channel) {
            (Some(timer), _) => (PlayerState::Downed, Some(timer)),
            (None, Some(channel)) => (PlayerState::Reviving, Some(channel.span)),
            (None, None) => timeline::state(self.timeline, &self.timing(rules), tick),
        };
        let is_swinging = matches!(state, PlayerState::Windup | PlayerState::Active);
        let swing =
            self.swings.last().filter(|s| is_swinging && Some(s.stamp) == self.timeline.swing);
        PlayerStatus {
            state,
            span,
            land: self.land,
            hp: self.hp,
            weapon: self.gear.weapon,
            armor: self.gear.armor,
            reviving: self.channel.map(|channel| channel.body),
            actions_lost: self.actions_lost,
            aim: swing.map(|swing| swing.intent.aim),
        }
    }
}

/// Everyone whom the session knows, present or away, by id.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Players {
    all: Vec<Player>,
    /// Whether any has been forgotten on this tick.
    pub has_lost_any: bool,
    #[serde(skip)]
    search: RouteSearch,
}

impl Players {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Player> + Clone {
        self.all.iter()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.all.iter_mut()
    }

    pub(crate) fn present(&self) -> impl Iterator<Item = &Player> + Clone {
        self.iter().filter(|player| player.is_present())
    }

    pub(crate) fn get(&self, id: PlayerId) -> Option<&Player> {
        self.place(id).ok().map(|at| &self.all[at])
    }

    /// The player with this id, who starts at home and away if new.
    pub(crate) fn get_or_insert(&mut self, id: PlayerId, rules: &Rules) -> &mut Player {
        if let Err(at) = self.place(id) {
            self.all.insert(at, Player::new(id, rules));
        }
        &mut self[id]
    }

    fn place(&self, id: PlayerId) -> Result<usize, usize> {
        self.all.binary_search_by_key(&id, |player| player.id)
    }
}

impl Index<PlayerId> for Players {
    type Output = Player;

    fn index(&self, id: PlayerId) -> &Player {
        self.get(id).expect("the player is enrolled")
    }
}

impl IndexMut<PlayerId> for Players {
    fn index_mut(&mut self, id: PlayerId) -> &mut Player {
        let at = self.place(id).expect("the player is enrolled");
        &mut self.all[at]
    }
}
