//! Whatever loads is within what the sim and the wire can take.

use std::sync::Arc;

use tidehost_config::Config;
use tidehost_config::limits::MAX_TOML_ITEMS;
use tidehost_protocol::limits::{MAX_ENEMIES, MAX_LANDS, MAX_NAMED_THINGS, MAX_NODES};
use tidehost_protocol::{
    DecodeError, EpochCause, LandId, Message, Placement, PlayerId, TICKS_PER_S, Welcome,
};
use tidehost_sim::{Input, World};

use crate::support::{accept, boundary, isle, load, refuse};

#[test]
fn values_have_bounds() {
    boundary("session.max_players", "128", "129", "from 1 to 128");
    boundary("host.sessions", "1", "0", "from 1");
    boundary("host.bind", "'0.0.0.0:0'", "'localhost'", "an IP address and a port");
    boundary("enemies.rusher.speed", "1000", "1001", "from 0 to 1000");
    refuse("player.speed = 1001", "player.speed", "from 0 to 1000");
    boundary("enemies.rusher.radius", "0.01", "0", "from 0.01");
    boundary("enemies.rusher.cost", "1", "0", "from 1");
    boundary("enemies.shooter.attack.speed", "0.1", "0", "from 0.1");
    boundary("downed.bleed_out_ms", "2_592_000_000", "2_592_000_001", "at most 2592000000 ms");
    boundary("lands.crag.reinforcements.interval_ms", "1", "0", "at least 1 ms");
    boundary("lands.marsh.size", "[1024, 1024]", "[1025, 9]", "from 1 to 1024");
    refuse(&isle("walls = [[0, 0, 1, 1025]]"), "lands.isle.walls[0]", "to 1024");
}

#[test]
fn enemies_are_counted_for_a_full_party() {
    let world = |cap: usize| {
        isle(&format!(
            "camps = [{{ pos = [20, 9], kinds = ['rusher'], extra_per_player = ['rusher'] }}]
             reinforcements = {{ credits_per_s = 1, interval_ms = 9, kinds = ['rusher'], max_enemies = {cap} }}"
        ))
    };
    accept(&world(MAX_ENEMIES - 8));
    refuse(&world(MAX_ENEMIES - 7), "lands", "at most 8192 enemies");
}

#[test]
fn lists_have_bounds() {
    let lines = |count, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let armor = |count| lines(count - 2, &|n| format!("armor.a{n} = {{}}\n"));
    accept(&armor(MAX_NAMED_THINGS));
    refuse(&armor(MAX_NAMED_THINGS + 1), "armor", "at most 64");

    let lands = |count| isle(&lines(count - 2, &|n| format!("[lands.a{n}]\nsize = [9, 9]\n")));
    accept(&lands(MAX_LANDS));
    refuse(&lands(MAX_LANDS + 1), "lands", "at most 64");

    refuse(&format!("a = [{}]", "1,".repeat(MAX_TOML_ITEMS)), "", "keys and values");

    let nodes = |count, materials: usize| {
        let node = |n| format!("{{ pos = [9, 9], material = 'm{}' }},", n % materials);
        isle(&format!("nodes = [{}]", lines(count, &node)))
    };
    accept(&nodes(MAX_NODES, MAX_NAMED_THINGS));
    refuse(&nodes(MAX_NODES + 1, 1), "lands.isle.nodes", "at most 4096");
    refuse(&nodes(99, MAX_NAMED_THINGS + 1), "lands", "at most 64 materials");
}

/// Plays a second with a player beside the isle's camp, and sends that player's welcome.
fn play(config: &Config) -> Result<Welcome, DecodeError> {
    let rules = &config.rules;
    let (you, land, pos) = (PlayerId(0), LandId(1), rules.lands[1].map.spawn);
    let mut world = World::new(Arc::new(rules.clone()));
    world.stage().add_player(you, land, pos, rules.starting_gear);
    world.step([(you, Input::Join)]);
    for _ in 0..TICKS_PER_S {
        world.step([]);
    }
    let placement = Placement {
        epoch: 0,
        cause: EpochCause::Correction,
        land,
        pos: pos.into(),
        downed: false,
        timeline: Default::default(),
    };
    let (rulebook, view) = (Arc::new(rules.rulebook()), Arc::new(world.view().clone()));
    let you = Some((you, placement));
    Welcome::decode(
        &Welcome {
            you,
            names: Vec::new(),
            rulebook,
            maps: Vec::new(),
            view,
            ongoing: Vec::new(),
            changes: Vec::new(),
        }
        .encode(),
    )
}

#[test]
fn whatever_loads_can_be_played_and_sent() {
    let numbers = ["0", "0.01", "1", "360", "1024", "1e6", "2592000000"];
    let nonsense = ["-1", "1e300", "[]", "{}", "''", "true", "[[]]", "[{}]", "2027-01-01"];
    let camp = "camps = [{ pos = [8, 15], kinds = ['rusher', 'spacer', 'shooter', 'crawler'] }]";
    let printed = accept(&isle(camp)).to_toml();
    let lines: Vec<_> = printed.lines().collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut played = 0;
    for _ in 0..400 {
        let at = rng.usize(..lines.len());
        let Some((key, _)) = lines[at].split_once(" = ") else { continue };
        let values = if rng.u8(..4) == 0 { &nonsense[..] } else { &numbers };
        let line = format!("{key} = {}", rng.choice(values).unwrap());
        let text = [&lines[..at], &[&line], &lines[at + 1..]].concat().join("\n");
        let Ok(config) = load(&text) else { continue };
        played += 1;
        assert_eq!(play(&config).err(), None, "{line}");
        assert_eq!(config.balance().staggers.len(), 16, "{line}");
        assert_eq!(config.unreachable(), [], "{line}");
    }
    assert!(played > 100, "only {played} loaded");
}
