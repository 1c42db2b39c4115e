//! `[tactics]`, and a land's `ruleset` and `zones`.

use std::path::Path;

use tidehost_config::Config;
use tidehost_protocol::tactics::ZoneId;

use crate::support::*;

const IMP: &str = "[tactics.foes.imp]\npack = 'feral'\nhp = 5\natk = 3";

fn with_zones(zones: &str) -> String {
    isle(&format!("ruleset = 'tactics'\nzones = [{zones}]\n{IMP}"))
}

#[test]
fn the_default_world_has_no_encounter_and_the_example_reads_back_as_it_prints() {
    assert!(!Config::builtin().rules.has_encounters());
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("tactics.toml");
    let config = Config::load_with(Some(&example), [("", ""); 0]).unwrap();
    assert_eq!(config.unreachable(), []);
    let field = land(&config, "fort").battlefield.clone().unwrap();
    let names: Vec<_> = field.foes.iter().map(|foe| (&*foe.name, &*foe.pack.name)).collect();
    assert_eq!(names[..3], [("warden", "colonial"), ("hound 1", "feral"), ("hound 2", "feral")]);
    assert!(field.zones[1].chokepoint && field.zones[3].backline && field.player.hp == 60);
    assert_eq!(field.zones[1].links, [ZoneId(0), ZoneId(2)]);

    let balance = config.balance().to_string();
    let warden = balance.lines().find(|line| line.starts_with("  warden")).unwrap();
    assert_eq!(
        Vec::from_iter(warden.split_whitespace()).join(" "),
        "warden 90% for 10 4 75% for 6 10"
    );

    let printed = accept(&config.to_toml());
    let again = land(&printed, "fort").battlefield.clone().unwrap();
    assert_eq!(format!("{again:?}"), format!("{field:?}"));
}

#[test]
fn a_designer_can_change_a_pack_or_add_one() {
    let text = with_zones("{ name = 'a', foes = ['imp', 'monk'] }")
        + "\n[tactics.foes.monk]\npack = 'calm'\nhp = 1\natk = 1\n[tactics.packs]\ncalm.guard = 9\nferal.brace = 1";
    let field = land(&accept(&text), "isle").battlefield.clone().unwrap();
    let packs: Vec<_> =
        field.foes.iter().map(|foe| (foe.pack.bias, foe.pack.flees_under)).collect();
    assert_eq!(packs, [([20, -20, 1, -15, 5, 0, -15, 15], 5), ([0, 9, 0, 0, 0, 0, 0, 0], 30)]);
}

#[test]
fn each_mistake_in_the_zones_gives_one_fault() {
    let crowd = format!(
        "{{ name = 'a', links = ['b'], foes = [{}] }}, {{ name = 'b', foes = ['imp'] }}",
        "'imp',".repeat(64)
    );
    for (zones, key, words) in [
        ("", "", "1 to 64 foes in all, not 0"),
        (&crowd, "", "1 to 64 foes in all, not 65"),
        (&"{ name = 'a' },".repeat(17), "", "at most 16 items"),
        ("{ name = 'a', foes = ['imp'] }, { name = 'b' }", "", "no links lead to \"b\" from \"a\""),
        ("{ name = 'a', foes = ['imps'] }", "[0].foes[0]", "did you mean \"imp\""),
        ("{ name = 'a', foes = ['imp'], links = ['a'] }", "[0].links", "itself"),
        (
            "{ name = 'a', foes = ['imp'], links = ['c'] }, { name = 'b' }",
            "[0].links[0]",
            "unknown zone",
        ),
        ("{ name = 'a', foes = ['imp'], tags = ['choke'] }", "[0].tags[0]", "unknown tag"),
        ("{ foes = ['imp'] }", "[0].name", "is missing"),
    ] {
        let faults = faults(load(&with_zones(zones)));
        assert_fault(&faults, FILE, &format!("lands.isle.zones{key}"), words);
        assert_eq!(faults.len(), 1, "{faults}");
    }
    let twice = with_zones("{ name = 'a', foes = ['imp'] }, { name = 'a', links = ['a'] }");
    refuse(&twice, "lands.isle.zones[1].name", "used twice");
}

#[test]
fn the_two_rulesets_do_not_mix() {
    refuse(&isle("zones = []"), "lands.isle.zones", "only a land with ruleset = \"tactics\"");
    refuse(&isle("ruleset = 'tactics'"), "lands.isle.zones", "is missing");
    refuse(&isle("ruleset = 'tactic'"), "lands.isle.ruleset", "did you mean \"tactics\"");
    refuse("lands.home.ruleset = 'tactics'", "lands.home.ruleset", "home is safe");
    refuse("lands.marsh.ruleset = 'tactics'", "lands.marsh.ruleset", "has no camps");
}

#[test]
fn numbers_and_hooks_have_bounds() {
    boundary("tactics.turn_ms", "100", "99", "at least 100 ms");
    boundary("tactics.min_turn_ms", "100", "0", "at least 100 ms");
    boundary("tactics.player.sp", "5", "6", "from 0 to 5");
    boundary("tactics.player.spd", "1000", "1001", "from 0 to 1000");
    boundary("tactics.packs.feral.guard", "-1000", "-1001", "from -1000 to 1000");
    boundary("tactics.player.hooks", "['ki', 'bloodlust']", "['ki', 'ki']", "twice");
    refuse("tactics.player.hooks = ['qi']", "tactics.player.hooks[0]", "unknown hook");
    refuse("tactics.player.hp = 9", "tactics.player.hp", "set player.max_hp");
    refuse(&IMP.replace("feral", "ferel"), "tactics.foes.imp.pack", "did you mean \"feral\"");
}
