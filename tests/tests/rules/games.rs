//! Scenarios on a studio's own game: orders, and expectations of what a game adds.

use std::fs;

use tidehost_config::Config;
use tidehost_tests::BAD;
use tidehost_tools::scenario::{self, Scenario, Verdict};

const GAME: &str = r#"
[lands.home]
size = [20, 20]
spawn = [5, 5]
gates = [{ to = "ruin", area = [18, 0, 20, 2] }]
nodes = [{ pos = [2, 18], material = "reed" }]
objects = [{ kind = "bench", pos = [8, 5], usable = true, label = "Bench" }]

[lands.ruin]
size = [40, 20]
spawn = [5, 10]
shore = [0, 0, 1, 20]
doors = [{ name = "crypt", area = [30, 0, 31, 20] }]
camps = [{ name = "guards", pos = [12, 10], kinds = ["rusher", "crawler"] }]
"#;

fn read(game: &str, script: &str, text: &str) -> Result<Scenario, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("game.toml", game), ("game.luau", script), ("a.toml", text)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let game = Config::load_with(Some(&folder.path().join("game.toml")), [("", ""); 0]).unwrap();
    Scenario::load_on(Some(&game), &folder.path().join("a.toml")).map_err(|all| all.to_string())
}

fn holds(scenario: &Scenario) {
    for link in [None, Some(BAD.into())] {
        let verdict = scenario::run(scenario, link, 1).unwrap();
        assert!(verdict.is_pass(), "{verdict}");
    }
}

const ORDERS: &str = r#"
duration_ms = 3000
orders = [
  { at_ms = 0, order = "spawn", kind = "dummy", land = "ruin", pos = [3, 3], as = "d" },
  { at_ms = 0, order = "add_object", kind = "potion", land = "ruin", pos = [8, 3], as = "p" },
  { at_ms = 10, order = "remove", camp = "guards" },
  { at_ms = 10, order = "set_hp", enemy = "d", hp = 7 },
  { at_ms = 10, order = "set", object = "p", key = "heals", value = 30 },
  { at_ms = 10, order = "set", key = "secret", value = true, private = true },
  { at_ms = 10, order = "trade", player = "ana", spend = { reed = 2 }, give = "reinforced" },
  { at_ms = 20, order = "open_door", door = "crypt" },
  { at_ms = 20, order = "send", player = "ana", name = "tell", value = "Hi" },
  { at_ms = 20, order = "place", player = "ana", land = "ruin", pos = [5, 3] },
]
[[player]]
name = "ana"
materials = { reed = 3 }
script = [{ at_ms = 1000, walk_to = "potion" }]
"#;

fn with_orders(expectations: &str) -> Result<Scenario, String> {
    read(GAME, "", &format!("expect = [{expectations}]\n{ORDERS}"))
}

fn run(scenario: Result<Scenario, String>) -> Verdict {
    scenario::run(&scenario.unwrap(), None, 1).unwrap()
}

#[test]
fn orders_take_a_scenarios_names_with_no_link_and_on_a_bad_one() {
    let scenario = with_orders(
        r#"
        { at_ms = 0, camp = "guards", alive = 2 },
        { at_ms = 0, door = "crypt", shut = true },
        { at_ms = 10, enemies = "rusher", alive = 0 },
        { at_ms = 10, who = "dummy", hp = 7 },
        { at_ms = 10, properties = { secret = true } },
        { event = "cleared", camp = "guards", count = 1 },
        { message = "tell", who = "ana", value = "Hi", count = 1 },
        { at_ms = 3000, seen_by = "ana", unset = ["secret"] },
        { at_ms = 3000, seen_by = "ana", door = "crypt", shut = false },
        { at_ms = 3000, seen_by = "ana", object = "p", count = 1, properties = { heals = 30 } },
        { at_ms = 3000, seen_by = "ana", who = "d", kind = "dummy" },
        { at_ms = 3000, who = "ana", armor = "reinforced", materials = { reed = 1 }, pos = [8, 3] },
        "#,
    );
    holds(&scenario.unwrap());
}

#[test]
fn each_can_fail_and_says_what_was_found() {
    for (wrong, found) in [
        (r#"at_ms = 0, camp = "guards", alive = [0, 1]"#, "alive = 2"),
        (r#"at_ms = 0, enemies = "dummy", alive = 0"#, "alive = 1"),
        (r#"at_ms = 20, door = "crypt", shut = true"#, "shut = false"),
        (r#"at_ms = 20, object = "bench", label = "x""#, r#"label = "Bench""#),
        (r#"at_ms = 20, object = "bench", count = 2"#, "count = 1"),
        (r#"at_ms = 20, object = "bnech", count = 0"#, "no object of that name"),
        (r#"at_ms = 20, unset = ["secret"]"#, "properties = { secret = true }"),
        (r#"at_ms = 20, object = "p", properties = { heals = 3 }"#, "properties = { heals = 30 }"),
        (r#"at_ms = 0, properties = { secret = true }"#, r#"unset = ["secret"]"#),
        (r#"at_ms = 20, who = "d", kind = "rusher""#, r#"kind = "dummy""#),
        (r#"at_ms = 20, who = "bulwark", present = true"#, "present = false"),
        (r#"message = "tell", who = "ana", value = "Ho", count = 1"#, "count = 0"),
        (r#"event = "died", camp = "guards", count = 2"#, "count = 0"),
    ] {
        let typed = format!("{{ {wrong} }}");
        let miss = &run(with_orders(&typed)).misses[0];
        assert_eq!((&*miss.expected, &*miss.found), (&*typed, found));
    }
}

#[test]
fn a_player_left_to_a_bot_clears_a_camp() {
    let text = r#"
        duration_ms = 12_000
        orders = [{ at_ms = 10, order = "set_hp", camp = "guards", hp = 1 }]
        expect = [
          { event = "died", camp = "guards", count = 2 },
          { event = "died", enemies = "rusher", seen_by = "ana", count = 1 },
          { at_ms = 12_000, who = "crawler", state = "dead" },
        ]
        player = [{ name = "ana", land = "ruin", script = [{ at_ms = 0, bot = "fighter" }] }]
    "#;
    holds(&read(GAME, "", text).unwrap());
}

#[test]
fn a_refused_order_fails_the_run() {
    let text = ORDERS.replace("reed = 2", "reed = 4").replace("object = \"p\"", "object = \"q\"");
    let verdict =
        run(read(GAME, "", &format!("expect = [{{ at_ms = 0, unset = ['a'] }}]\n{text}")));
    assert_eq!(verdict.mishaps[0], "orders[4] was refused: there is no q at that time");
    assert!(verdict.mishaps[1].starts_with("orders[6] was refused: trade"), "{verdict}");
}

#[test]
fn a_mistaken_name_or_key_is_a_fault_of_the_file() {
    for (wrong, fault) in [
        ("at_ms = 0, camp = 'gaurds', alive = 0", "did you mean \"guards\"?"),
        ("at_ms = 0, door = 'crypt', alive = 0", "a door has only shut"),
        ("at_ms = 0, door = 'crypt', who = 'ana', shut = true", "not both who and door"),
        ("at_ms = 0, camp = 'guards', seen_by = 'ana', alive = 0", "no client is told of camps"),
        ("event = 'hit', door = 'crypt', count = 0", "only players, enemies and camps"),
        ("message = 'tell', who = 'd', count = 0", "the player who gets it"),
        ("at_ms = 0, who = 'ana', unset = []", "unset: checks nothing"),
        ("at_ms = 0, properties = { a = [] }", "a must be true, false"),
    ] {
        let faults = with_orders(&format!("{{ {wrong} }}")).unwrap_err();
        assert!(faults.contains(fault), "no {fault} in:\n{faults}");
    }
    let faults = read(GAME, "", &ORDERS.replace("enemy = \"d\"", "enemy = \"ana\"")).unwrap_err();
    assert!(faults.contains("orders[3]: enemy: must be an enemy's name"), "{faults}");
}

fn scripted(script: &str, text: &str) -> Result<Scenario, String> {
    read(&format!("game.script = 'game.luau'\n{GAME}"), script, text)
}

#[test]
fn a_script_starts_at_time_0_and_hears_messages_and_uses() {
    let script = r#"
        game.after(1000, function() game.set(game.session, "late", true) end)
        game.on("message", function(player, name, value) game.set(player, name, value) end)
        game.on("interact", function(player, object) game.tell(player, object.kind) end)
    "#;
    let text = r#"
        duration_ms = 3000
        expect = [
          { at_ms = 950, unset = ["late"] },
          { at_ms = 1050, properties = { late = true } },
          { at_ms = 3000, who = "ana", seen_by = "bo", properties = { skin = "red" } },
          { message = "tell", who = "ana", value = "bench", count = 1 },
          { message = "tell", who = "bo", count = 0 },
        ]
        [[player]]
        name = "ana"
        script = [
          { at_ms = 0, send = "skin", value = "red" },
          { at_ms = 0, walk_to = "Bench" },
          { at_ms = 1500, interact = "bench" },
        ]
        [[player]]
        name = "bo"
    "#;
    holds(&scripted(script, text).unwrap());
}

#[test]
fn a_scripts_error_fails_the_run_and_names_its_line_and_its_seed_repeats() {
    let text = "duration_ms = 0\nexpect = [{ event = 'cleared', camp = 'guards', count = 0 }]\n\
                player = [{ name = 'ana' }]";
    let thrower =
        scripted("\ngame.on('join', function() error(math.random(1e9)) end)", text).unwrap();
    let mishaps = |link, seed| scenario::run(&thrower, link, seed).unwrap().mishaps;
    assert!(
        mishaps(None, 1)[0].starts_with("the script failed at 0 ms: game.luau:2"),
        "{:?}",
        mishaps(None, 1)
    );
    assert_eq!(mishaps(Some(BAD.into()), 1), mishaps(None, 1));
    assert_ne!(mishaps(None, 2), mishaps(None, 1));

    assert!(run(scripted("\n\nlocal = 1", text)).mishaps[0].contains("3"));
    let mistyped = run(scripted("-- Nothing.", &text.replace("guards", "gaurds")));
    assert_eq!(mistyped.misses[0].found, "no camp of that name");
}

#[test]
fn a_step_on_an_object_that_is_not_there_fails_the_run() {
    let text = "duration_ms = 100\nexpect = [{ at_ms = 100, who = 'ana', hp = 100 }]\n\
                player = [{ name = 'ana', script = [{ at_ms = 0, interact = 'bnech' }] }]";
    assert_eq!(run(read(GAME, "", text)).mishaps, ["ana finds no \"bnech\" on this land"]);
}

#[test]
fn a_step_waits_for_its_object_to_reach_the_client() {
    let game = format!("{GAME}objects = [{{ kind = 'well', pos = [5, 5] }}]");
    let text = "duration_ms = 3000\nexpect = [{ at_ms = 3000, who = 'ana', pos = [5, 5] }]\n\
                orders = [{ at_ms = 10, order = 'remove', camp = 'guards' }]\n\
                player = [{ name = 'ana', land = 'ruin', script = [{ at_ms = 0, walk_to = 'well' }] }]";
    holds(&read(&game, "", text).unwrap());
}

#[test]
fn an_object_that_only_the_script_speaks_of_can_be_expected_never_to_come() {
    let text = "duration_ms = 0\nexpect = [{ at_ms = 0, object = 'potion', present = false }]\n\
                player = [{ name = 'ana' }]";
    holds(&scripted("local _drop = 'potion'", text).unwrap());
}

#[test]
fn an_order_for_a_group_with_nobody_in_it_fails_the_run() {
    let text = ORDERS.replace("10, order = \"remove\"", "0, order = \"remove\"");
    let verdict =
        run(read(GAME, "", &format!("expect = [{{ at_ms = 0, unset = ['a'] }}]\n{text}")));
    assert_eq!(verdict.mishaps, ["orders[2] was refused: there is no guards at that time"]);
}

#[test]
fn two_doors_of_one_name_are_told_apart_by_their_land() {
    let door = "doors = [{ name = 'crypt', area = [1, 1, 2, 2], open = true }]";
    let game = GAME.replacen("spawn = [5, 5]", &format!("spawn = [5, 5]\n{door}"), 1);
    let expecting = |keys: &str| {
        let expect = format!("expect = [{{ at_ms = 0, door = 'crypt', {keys} }}]");
        run(read(&game, "", &format!("duration_ms = 0\n{expect}\nplayer = [{{ name = 'ana' }}]")))
    };
    assert!(expecting("land = 'home', shut = false").is_pass());
    assert!(expecting("land = 'ruin', shut = true").is_pass());
    assert!(expecting("shut = false").mishaps[0].ends_with("so give the land too"));
}

#[test]
fn a_client_is_asked_for_the_hp_that_a_kind_shows() {
    let expect = "expect = [{ at_ms = 3000, who = 'd', seen_by = 'ana', hp = 7 }]";
    let text = format!("{expect}\n{ORDERS}");
    holds(&read(&format!("enemies.dummy.show_hp = true\n{GAME}"), "", &text).unwrap());
    assert!(run(read(GAME, "", &text)).misses[0].found.starts_with("no hp"));
}

#[test]
fn a_script_hears_of_harvests_crossings_regions_staggers_revives_and_tides() {
    let script = r#"
        local function note(key, ...) game.set(game.session, key, table.concat({ ... }, " ")) end
        game.on("harvest", function(player, material, amount) note("harvest", player.name, material, amount) end)
        game.on("crossing", function(player, land) note("crossing", player.name, land) end)
        game.on("enter", function(player, region) note("enter", player.name, region.name, region.land) end)
        game.on("enemy_staggered", function(enemy) note("staggered", enemy.kind) end)
        game.on("revived", function(player, ally) note("revived", player.name, ally.name) end)
        game.on("closing", function(land, ms) note("closing", land, ms) end)
    "#;
    let game = format!(
        r#"game.script = "game.luau"
        session.close_warning_ms = 1000
        enemies.dummy.stagger_threshold = 1
        {GAME}
        regions = [{{ name = "porch", area = [4, 9, 6, 11] }}]
        tide = {{ window_ms = 8000, period_ms = 60_000 }}"#
    );
    let text = r#"
        duration_ms = 9000
        orders = [{ at_ms = 0, order = "hazard", land = "ruin", pos = [35, 3], radius = 0.5, damage = 500 }]
        expect = [
          { at_ms = 9000, properties = { harvest = "ana reed 1", staggered = "dummy", revived = "di ed" } },
          { at_ms = 9000, properties = { crossing = "bo ruin", enter = "bo porch ruin", closing = "ruin 1000" } },
        ]
        enemy = [{ name = "d", kind = "dummy", land = "home", pos = [11, 10] }]
        player = [
          { name = "ana", land = "home", pos = [3, 18], script = [{ at_ms = 0, strike = [-1, 0], node = [2, 18] }] },
          { name = "bo", land = "home", pos = [17, 1], script = [{ at_ms = 0, walk_to = [19, 1] }] },
          { name = "cy", land = "home", pos = [10, 10], script = [{ at_ms = 0, strike = [1, 0] }] },
          { name = "di", land = "ruin", pos = [35, 3] },
          { name = "ed", land = "ruin", pos = [36, 3], script = [{ at_ms = 1500, revive = "di" }] },
        ]
    "#;
    holds(&read(&game, script, text).unwrap());
}
