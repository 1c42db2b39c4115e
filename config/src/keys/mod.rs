//! Every key, with its type, its default and the rules that tie it to others.

mod attack;
mod enemy;
mod gear;
mod ground;
mod land;
mod player;
mod session;
mod site;

use tidehost_protocol::limits::{MAX_HP, MAX_NAMED_THINGS};
use tidehost_protocol::{ArmorId, WeaponId};
use tidehost_sim::{Gear, Rules};

pub(crate) use attack::ATTACK_STYLE_KEYS;
pub(crate) use gear::SHAPE_KEYS;
pub(crate) use ground::show;

use crate::section::Section;
use crate::value::{one_of, whole};
use crate::{HostSettings, tactics};

pub(crate) const HOME: &str = "home";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Play,
    /// A scenario places its own players, so a spawn that it leaves unset is never a fault.
    Scenario,
}

pub(crate) fn read(root: &mut Section, purpose: Purpose) -> (HostSettings, Rules) {
    let [weapon_names, armor_names, kind_names] =
        ["weapons", "armor", "enemies"].map(|name| root.names(name, MAX_NAMED_THINGS));

    let host = root.table("host", session::host);
    let (swing, swing_ms) = root.table("swing", player::swing);
    let session = root.table("session", |section| session::session(section, swing_ms));
    let dash = root.table("dash", player::dash);
    let (mut player, home_heal_per_s, starting_gear) = root.table("player", |section| {
        let gear = Gear {
            weapon: WeaponId(section.required("weapon", one_of("weapon", &weapon_names))),
            armor: ArmorId(section.required("armor", one_of("armor", &armor_names))),
        };
        let heal = section.required("home_heal_per_s", whole(0..=MAX_HP));
        (player::body(section, dash, swing), heal, gear)
    });
    let downed = root.table("downed", |section| player::downed(section, &mut player));
    let stagger = root.table("stagger", enemy::stagger);
    let weapons = root.named("weapons", &weapon_names, gear::weapon);
    let armor = root.named("armor", &armor_names, gear::armor);
    let kinds = root.named("enemies", &kind_names, |name, section| {
        enemy::kind(name, section, session.view_radius)
    });
    let tactics = &root.table("tactics", |section| tactics::ruleset(section, player.max_hp));
    let cast =
        land::Cast { kinds: &kinds, kind_names: &kind_names, tactics, player, session, purpose };
    let (lands, materials) = land::world(root, &cast);

    let rules = Rules {
        session,
        player,
        home_heal_per_s,
        starting_gear,
        stagger,
        downed,
        weapons,
        armor,
        kinds,
        materials,
        lands,
    };
    (host, rules)
}
