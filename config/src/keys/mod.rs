//! Every key, with its type, its default and the rules that tie it to others.

mod attack;
mod context;
mod enemy;
mod game;
mod gear;
mod ground;
mod land;
mod layout;
pub(crate) mod new_map;
mod player;
mod session;
mod site;
mod tactics;
mod zones;

use tidehost_protocol::limits::{MAX_HP, MAX_NAMED_THINGS};
use tidehost_protocol::{ArmorId, WeaponId};
use tidehost_sim::{Gear, Rules};

use context::LandContext;
pub(crate) use context::Purpose;
pub use session::HostSettings;

use crate::section::Section;
use crate::value::{one_of, whole};

pub(crate) fn read(root: &mut Section, purpose: Purpose) -> (HostSettings, Rules) {
    let [weapon_names, armor_names, kind_names] =
        ["weapons", "armor", "enemies"].map(|name| root.names(name, MAX_NAMED_THINGS));

    let host = root.table("host", session::host);
    let (swing, swing_ms) = root.table("swing", player::swing);
    let (session, backdate_ms) =
        root.table("session", |section| session::session(section, swing_ms));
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
    let weapons = root.named("weapons", &weapon_names, |name, section| {
        let swing = player::own_swing(section, swing, swing_ms, backdate_ms);
        gear::weapon(name, section, swing)
    });
    let armor = root.named("armor", &armor_names, gear::armor);
    let kinds = root.named("enemies", &kind_names, |name, section| {
        enemy::kind(name, section, session.view_radius)
    });
    let tactics = &root.table("tactics", |section| tactics::ruleset(section, player.max_hp));
    let context = LandContext { kinds: &kinds, kind_names: &kind_names, player, session, purpose };
    let (lands, mut materials) = land::world(root, &context, tactics);
    let game = root.table("game", |section| {
        game::add_materials(section, &mut materials);
        game::game(section)
    });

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
        game,
        meta: game::all_meta(root),
    };
    (host, rules)
}
