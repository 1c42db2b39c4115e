//! The rules that keep a fight fair, each from both sides of its boundary.

use crate::support::{accept, boundary, isle, refuse};

#[test]
fn ac20_a_swing_lasts_long_enough_to_hide_the_link() {
    boundary("swing.windup_ms", "80", "79", "at least 180, not 179");
    boundary("swing.active_ms", "80", "79", "at least 180, not 179");
    // Rounding up to ticks would make 190.
    refuse("swing = { windup_ms = 85, active_ms = 94 }", "swing.windup_ms", "not 179");
    for (phase, other) in [("windup_ms", "active_ms"), ("active_ms", "windup_ms")] {
        accept(&format!("swing = {{ {phase} = 1, {other} = 200 }}"));
        let text = format!("swing = {{ {phase} = 0, {other} = 200 }}");
        refuse(&text, &format!("swing.{phase}"), "at least 1 ms");
    }
}

#[test]
fn ac20_backdating_leaves_80_ms_of_the_swing() {
    boundary("session.max_backdate_ms", "120", "121", "- 80 (120)");
    accept("session.max_backdate_ms = 0");
}

#[test]
fn ac21_a_telegraph_gives_fair_warning() {
    for kind in ["rusher", "spacer", "bulwark", "shooter", "elite_shooter", "crawler"] {
        boundary(&format!("enemies.{kind}.attack.telegraph_ms"), "400", "399", "at least 400 ms");
    }
    boundary("enemies.bulwark.attack.active_ms", "1", "0", "at least 1 ms");
    boundary("enemies.rusher.attack.active_ms", "100", "99", "at least 500, not 499");
    boundary("enemies.crawler.attack.commit_ms", "470", "471", "at most telegraph_ms");
}

#[test]
fn ac21_no_attack_reaches_from_off_screen() {
    let words = "at most session.view_radius (12)";
    boundary("enemies.rusher.attack.range", "12", "12.01", words);
    boundary("enemies.shooter.attack.range", "12", "12.01", words);
    boundary("enemies.spacer.attack.range", "10.8", "10.81", words);
    boundary("enemies.spacer.attack.radius", "4", "4.01", words);
    boundary("enemies.crawler.attack.lunge_distance", "10.5", "10.51", words);
    boundary("session.view_radius", "11", "10.9", "\"elite_shooter\" reaches 11");
}

#[test]
fn ac37_gear_cannot_cancel_damage() {
    boundary("armor.cloth.damage_reduction", "0", "-0.0001", "at least 0 and below 1");
    boundary("armor.cloth.damage_reduction", "0.9999", "1.0", "at least 0 and below 1");
    boundary("armor.cloth.damage_reduction", "0.1234", "0.12345", "four decimal places");
    boundary("weapons.sword.damage_modifier", "0.0001", "0", "above 0");
    boundary("weapons.sword.damage_modifier", "3", "-1", "above 0");
}

#[test]
fn ac38_the_dash_is_always_back_in_time() {
    boundary("dash.duration_ms", "1", "0", "at least 1 ms");
    boundary("dash.cooldown_ms", "600", "601", "to 600");
    boundary("dash.cooldown_ms", "140", "139", "at least duration_ms (140)");
    boundary("dash.duration_ms", "450", "451", "at least duration_ms (451)");
}

#[test]
fn ac39_a_weapon_hurts_and_staggers() {
    boundary("weapons.sword.damage", "1", "0", "from 1");
    boundary("weapons.sword.stagger", "0.5", "0", "above 0");
    refuse("weapons.axe.stagger = 9", "weapons.axe.damage", "missing");
    refuse("weapons.axe.damage = 9", "weapons.axe.stagger", "missing");
    boundary("weapons.sword.max_targets", "1", "0", "from 1 to 8");
    boundary("weapons.sword.max_targets", "8", "9", "from 1 to 8");
}

#[test]
fn ac39_every_body_has_hp() {
    boundary("player.max_hp", "2", "0", "from 1");
    boundary("enemies.rusher.hp", "1", "0", "from 1");
    boundary("enemies.dummy.hp", "28.0", "-5", "from 1");
    boundary("enemies.dummy.hp", "28", "28.5", "whole number");
    refuse("enemies.slug.speed = 1", "enemies.slug.hp", "missing");
    boundary("downed.revive_hp_fraction", "0.005", "0.0049", "at least 1 HP");
}

#[test]
fn ac39_home_is_safe() {
    let camp = |lists| format!("lands.home.camps = [{{ pos = [15, 8], {lists} }}]");
    accept(&camp("kinds = ['dummy'], extra_per_player = ['dummy']"));
    refuse(&camp("kinds = ['dummy', 'rusher']"), "lands.home.camps[0].kinds", "\"rusher\" does");
    let extra = camp("kinds = ['dummy'], extra_per_player = ['spacer']");
    refuse(&extra, "lands.home.camps[0].extra_per_player", "no enemy that attacks");
    refuse("enemies.dummy.attack.damage = 1", "enemies.dummy.attack", "no enemy that attacks");
    let bought = "[lands.home.reinforcements]\nkinds = ['crawler']";
    refuse(bought, "lands.home.reinforcements.kinds", "no enemy that attacks");
    refuse(
        "lands.home.tide = { window_ms = 1, period_ms = 2 }",
        "lands.home.tide",
        "always docked",
    );
}

#[test]
fn ac39_numbers_are_finite() {
    for number in ["nan", "inf", "-inf"] {
        for key in
            ["player.speed", "dash.cooldown_ms", "weapons.sword.damage", "stagger.decay_per_s"]
        {
            refuse(&format!("{key} = {number}"), key, "finite");
        }
        refuse(&isle(&format!("walls = [[1, 1, 2, {number}]]")), "lands.isle.walls[0]", "finite");
    }
}

#[test]
fn ac39_keys_and_names_are_known() {
    refuse("swing.windup = 100", "swing.windup", "did you mean \"windup_ms\"?");
    refuse("[enemy.rusher]", "enemy", "did you mean \"enemies\"?");
    refuse("weapons.sword.inner = 1", "weapons.sword.inner", "unknown key");
    boundary("player.weapon", "'none'", "'swrod'", "did you mean \"sword\"?");
    boundary("player.armor", "'reinforced'", "'x'", "expected one of cloth, reinforced");
    boundary("weapons.sword.shape", "'box'", "'cone'", "unknown shape");
    boundary("enemies.rusher.attack.kind", "'bolt'", "'laser'", "unknown kind");
    let camp = isle("camps = [{ pos = [9, 9], kinds = ['rusher', 'Spacer'] }]");
    refuse(&camp, "lands.isle.camps[0].kinds[1]", "did you mean \"spacer\"?");
    refuse(&isle("").replace("'isle'", "'moon'"), "lands.home.gates[0].to", "unknown land");
    refuse(&isle("").replace("'isle'", "'home'"), "lands.home.gates[0].to", "other than home");
}

#[test]
fn ac39_a_window_fits_its_period() {
    boundary("lands.marsh.tide.window_ms", "600_000", "600_001", "at most period_ms");
    boundary("lands.marsh.tide.period_ms", "270_000", "269_999", "at most period_ms");
    boundary("lands.marsh.tide.window_ms", "1", "0", "at least 1 ms");
}

#[test]
fn ac39_places_are_on_open_ground() {
    let ground = "walls = [[10, 10, 14, 14]]\nwater = [[20, 20, 24, 24]]";
    let places = [
        ("[16, 16]", "[16, 16, 17, 17]", None),
        ("[12, 12]", "[11, 11, 13, 13]", Some("inside a wall")),
        ("[22, 22]", "[20, 20, 24, 24]", Some("in water")),
        ("[31, 5]", "[29, 5, 31, 6]", Some("off the map")),
        ("[5, -1]", "[5, -2, 6, -1]", Some("off the map")),
    ];
    for (pos, area, trouble) in places {
        let gate = format!("lands.home.gates = [{{ to = 'isle', area = {area} }}]");
        let home = format!("lands.isle.size = [9, 9]\nlands.home.size = [30, 30]\n{gate}\n")
            + &ground.replace("wa", "lands.home.wa");
        let on_isle = |keys: String| isle(&format!("{ground}\n{keys}"));
        for (text, key) in [
            (on_isle(format!("spawn = {pos}")), "lands.isle.spawn"),
            (
                on_isle(format!("nodes = [{{ pos = {pos}, material = 'a' }}]")),
                "lands.isle.nodes[0].pos",
            ),
            (
                on_isle(format!("camps = [{{ pos = {pos}, kinds = ['dummy'] }}]")),
                "lands.isle.camps[0].pos",
            ),
            (on_isle(format!("shore = {area}")), "lands.isle.shore"),
            (home, "lands.home.gates[0].area"),
        ] {
            match trouble {
                Some(words) => refuse(&text, key, words),
                None => drop(accept(&text)),
            }
        }
    }
    accept(&isle(&format!("{ground}\nshore = [12, 12, 15, 13]")));
    accept(&isle(&format!("{ground}\nspawn = [14.4, 12]")));
    refuse(&isle(&format!("{ground}\nspawn = [14.39, 12]")), "lands.isle.spawn", "player.radius");
}

#[test]
fn ac39_a_spawn_is_outside_gates_and_shores() {
    boundary("lands.home.spawn", "[18.9, 13]", "[19, 13]", "inside a gate");
    boundary("lands.marsh.spawn", "[2.1, 20]", "[2, 20]", "inside the shore");
}

#[test]
fn what_no_rule_forbids_is_accepted() {
    let config = accept(
        "player = { speed = 0, crawl_speed = 0, home_heal_per_s = 0 }
         stagger = { decay_per_s = 0, diminish_window_ms = 0, immunity_ms = 0 }
         swing = { recovery_ms = 0, range_tolerance = 0, arc_tolerance_deg = 0 }
         weapons.sword = { damage = 28.0, range = 2, arc_deg = 360, knockback = 0, knockback_ms = 0 }
         enemies.rusher = { speed = 0, reaction_ms = 0, attack = { damage = 0, recovery_ms = 0 } }",
    );
    assert_eq!(crate::support::weapon(&config, "sword").damage, 28);
}
