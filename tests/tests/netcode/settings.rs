//! Whatever a config accepts can be played: bots try the ends of each key's range on a far, bad
//! link. `scripts/settings.sh` tries every end, and then many of them together.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use fastrand::Rng;
use tidehost_client::bot::Behavior::{Brawler, Fighter, Wander};
use tidehost_config::Config;
use tidehost_config::limits::{MAX_DASH_SPEED, MAX_KNOCKBACK_DISTANCE, MAX_WALK_SPEED};
use tidehost_protocol::{Event, LandId};
use tidehost_sim::{Rules, shape};
use tidehost_tests::{BAD, EAST, PERFECT, Rig, ms};
use tidehost_tools::bots::{BotPool, Summary};
use tidehost_tools::link::Link;

/// A camp in a wood, which makes the host search for the routes that players took, and an encounter.
const WORLD: &str = "
    tactics.foes.imp = { pack = 'zombie', hp = 20, atk = 5 }
    [lands.fort]
    size = [12, 12]
    ruleset = 'tactics'
    zones = [{ name = 'yard', links = ['tower'], foes = ['imp'] }, { name = 'tower', foes = ['imp'] }]
    [lands.home]
    size = [12, 12]
    gates = [{ to = 'wood', area = [7, 0, 12, 12] }]
    [lands.wood]
    size = [60, 60]
    spawn = [6, 6]
    tide = { window_ms = 100_000, period_ms = 110_000 }
    nodes = [{ pos = [3, 3], material = 'reed' }]
    camps = [{ pos = [9, 9], refill_ms = 1000, kinds = ['rusher', 'crawler', 'spacer', 'shooter'] }]
    reinforcements = { credits_per_s = 1, interval_ms = 2000, max_enemies = 6, kinds = ['bulwark'] }
";
/// The tables whose keys are tried. The other weapons, foes and so on have the same keys.
#[rustfmt::skip]
const TABLES: [&str; 20] = [
    "session", "player", "dash", "swing", "stagger", "downed", "weapons.sword", "armor.cloth",
    "enemies.rusher", "enemies.rusher.attack", "enemies.crawler.attack", "enemies.spacer.attack",
    "enemies.shooter.attack", "enemies.bulwark", "lands.wood.tide", "lands.wood.reinforcements",
    "tactics", "tactics.player", "tactics.foes.imp", "tactics.packs.zombie",
];
/// The values that are tried for each key, in order. The last one that is accepted is its end.
#[rustfmt::skip]
const LADDER: [f64; 33] = [
    -1000.0, 0.0, 0.0001, 0.005, 0.01, 0.1, 0.5, 0.9999, 1.0, 2.0, 4.0, 5.0, 8.0, 11.0, 12.0,
    MAX_KNOCKBACK_DISTANCE, MAX_WALK_SPEED, MAX_DASH_SPEED, 100.0, 120.0, 128.0, 140.0, 180.0,
    200.0, 360.0, 400.0, 600.0, 1000.0, 1024.0, 5000.0, 36_000.0, 1e6, 2_592_000_000.0,
];

/// A whole config, with each number under its dotted key.
#[derive(Clone)]
struct Settings {
    numbers: BTreeMap<String, f64>,
    rest: String,
    /// The keys that have been changed, for a failure's message.
    changed: Vec<(String, f64)>,
}

impl Settings {
    fn new() -> Self {
        let rng = &mut Rng::with_seed(1);
        let trees = (0..500).map(|_| [rng.u8(..59), rng.u8(..59)]).filter(|&[x, y]| x.max(y) > 11);
        let walls: Vec<_> = trees.map(|[x, y]| [x, y, x + 1, y + 1]).collect();
        let config =
            Config::from_toml(&format!("{WORLD}walls = {walls:?}"), Path::new("wood.toml"));
        let (mut numbers, mut rest, mut section) = (BTreeMap::new(), String::new(), "");
        let text = config.unwrap().game_toml();
        for line in text.lines() {
            match line.split_once(" = ").filter(|_| !line.starts_with(' ')) {
                Some((key, value)) => match value.parse() {
                    Ok(number) => drop(numbers.insert(format!("{section}.{key}"), number)),
                    Err(_) => rest += &format!("{section}.{line}\n"),
                },
                None if line.starts_with('[') => section = line.trim_matches(['[', ']']),
                None => rest += &format!("{line}\n"),
            }
        }
        Self { numbers, rest, changed: Vec::new() }
    }

    fn load(&self) -> Option<Rules> {
        let numbers: String =
            self.numbers.iter().map(|(key, n)| format!("{key} = {n}\n")).collect();
        Some(Config::from_toml(&(numbers + &self.rest), Path::new("wood.toml")).ok()?.rules)
    }

    fn set(&mut self, key: &str, value: f64) {
        self.numbers.insert(key.into(), value);
        self.changed.push((key.into(), value));
    }

    /// Moves `key` as far up or down as the config's checks allow.
    fn push_to_end(&mut self, key: &str, is_up: bool) {
        let now = self.numbers[key];
        let mut steps: Vec<_> = LADDER.into_iter().filter(|&step| (step > now) == is_up).collect();
        if is_up {
            steps.reverse();
        }
        let is_refused = |&step: &f64| {
            let mut tried = self.clone();
            tried.set(key, step);
            tried.load().is_none()
        };
        // Whole numbers leave gaps just above 0, which would mislead the bisection.
        let outermost = steps.iter().take(2).find(|step| !is_refused(step));
        let end = outermost.or_else(|| steps.get(steps.partition_point(is_refused)));
        self.set(key, end.copied().unwrap_or(now));
    }

    async fn assert_playable(&self) {
        let (rules, changed) = (self.load().expect("the config is accepted"), &self.changed);
        assert!(a_swing_lands(&rules).await, "no hit with {changed:?}");

        assert_never_corrected(rules.clone(), changed).await;
        if changed.iter().any(|(key, _)| key.starts_with("tactics.")) {
            let rest = self.rest.replace("to = \"wood\"", "to = \"fort\"");
            assert_ne!(rest, self.rest);
            assert_never_corrected(Self { rest, ..self.clone() }.load().unwrap(), changed).await;
        }
    }
}

async fn assert_never_corrected(rules: Rules, changed: &[(String, f64)]) {
    let mut behaviors = vec![Brawler, Wander, Wander, Fighter];
    behaviors.truncate(rules.session.max_players);
    let bots = BotPool::of(behaviors.len(), Duration::from_secs(20));
    let link = Link { rtt: ms(300), ..BAD };
    let outcomes = Rig::new(rules).play(BotPool { behaviors, links: link.into(), ..bots }).await;
    assert!(outcomes.iter().all(|it| it.error.is_none()), "{changed:?}: {outcomes:?}");
    assert_eq!(Summary::of(&outcomes).corrections, 0, "{changed:?}");
}

/// Whether a player 300 ms away hits a dummy that stands in the weapon's shape.
async fn a_swing_lands(rules: &Rules) -> bool {
    let rig = Rig::new(rules.clone());
    let ana = rig.join("Ana", Link { rtt: ms(300), ..PERFECT }).await;
    let reach = shape::range(rules.weapon(rules.starting_gear.weapon).shape);
    let offset = EAST * (0.5 * (reach + rules.player.swing.tolerance.range)).min(1.0);
    rig.add_enemy("dummy", rules.land(LandId::HOME).map.spawn + offset).await;
    let swing = ana.client().strike(EAST).expect("the player is idle");
    ana.until(|it| (it.client().view().tick > swing.resolves + 50).then_some(())).await;
    ana.unread().any(|it| matches!(it.event, Event::EnemyHit { .. }))
}

/// The first cases are each key's two ends. Each later one takes a dozen keys to an end at once.
#[tokio::test(start_paused = true)]
async fn the_ends_of_every_range_can_be_played() {
    let usual = Settings::new();
    let is_tried = |key: &&String| key.rsplit_once('.').is_some_and(|it| TABLES.contains(&it.0));
    let keys: Vec<_> = usual.numbers.keys().filter(is_tried).collect();
    let cases: Vec<usize> = match std::env::var("SETTINGS_CASES") {
        Ok(range) => {
            let (from, to) = range.split_once("..").expect("SETTINGS_CASES is like 0..100");
            (from.parse().unwrap()..to.parse().unwrap()).collect()
        }
        Err(_) => vec![1000, 1001],
    };
    for case in cases {
        let (mut settings, mut rng) = (usual.clone(), Rng::with_seed(case as u64));
        match keys.get(case / 2) {
            Some(key) => settings.push_to_end(key, case % 2 == 1),
            None => (0..12)
                .for_each(|_| settings.push_to_end(keys[rng.usize(..keys.len())], rng.bool())),
        }
        println!("case {case}: {:?}", settings.changed);
        settings.assert_playable().await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_fastest_players_with_the_least_time_to_spare_are_never_corrected() {
    let mut settings = Settings::new();
    for key in
        ["player.speed", "player.crawl_speed", "dash.speed", "dash.cooldown_ms", "dash.duration_ms"]
    {
        settings.push_to_end(key, true);
    }
    for kind in ["rusher", "crawler", "spacer"] {
        settings.push_to_end(&format!("enemies.{kind}.attack.knockback"), true);
        settings.push_to_end(&format!("enemies.{kind}.attack.knockback_ms"), kind != "rusher");
    }
    settings.push_to_end("session.stale_after_ms", false);
    settings.assert_playable().await;
}

#[tokio::test(start_paused = true)]
async fn the_slowest_players_are_never_corrected() {
    for speed in [0.0, 0.01] {
        let mut settings = Settings::new();
        settings.set("player.speed", speed);
        settings.set("player.crawl_speed", speed);
        settings.assert_playable().await;
    }
}
