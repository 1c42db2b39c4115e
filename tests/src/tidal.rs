//! Small worlds in which everything happens within seconds: tides, fights, falls and harvests.

use fastrand::Rng;

/// The lands beside home.
pub const LANDS: [&str; 2] = ["east", "west"];
/// What the console can give.
pub const GEAR: [&str; 5] = ["none", "sword", "spear", "cloth", "reinforced"];
/// The kinds that attack.
pub const KINDS: [&str; 6] = ["rusher", "crawler", "spacer", "bulwark", "shooter", "elite_shooter"];

/// The `lands` of a config. Walls and water leave the middle row free for whatever needs room.
pub fn lands(rng: &mut Rng) -> String {
    let home = r#"
        [lands.home]
        size = [10, 8]
        gates = [{ to = "east", area = [6, 0, 10, 8] }, { to = "west", area = [0, 0, 4, 8] }]
    "#;
    LANDS.iter().fold(home.to_owned(), |text, name| text + &land(name, rng))
}

fn land(name: &str, rng: &mut Rng) -> String {
    let [walls, water] = [(); 2].map(|()| {
        let (x, y) = (rng.u8(4..16), if rng.bool() { 2 } else { 9 });
        [x, y, x + rng.u8(1..4), y + rng.u8(1..4)]
    });
    let [first, second, third] = [(); 3].map(|()| KINDS[rng.usize(..KINDS.len())]);
    let window_ms = rng.u32(1000..24_000);
    let (period_ms, refill_ms) = (window_ms + rng.u32(..2000), rng.u32(..2000));
    format!(
        r#"
        [lands.{name}]
        size = [24, 14]
        spawn = [4, 7]
        shore = [0, 0, 1, 14]
        walls = [{walls:?}]
        water = [{water:?}]
        nodes = [{{ pos = [5, 7], material = "iron" }}, {{ pos = [12, 7], material = "reed" }}]
        camps = [{{ pos = [7, 7], kinds = ["{first}", "{second}"], extra_per_player = ["{third}"], refill_ms = {refill_ms} }}]
        tide = {{ window_ms = {window_ms}, period_ms = {period_ms} }}
        reinforcements = {{ credits_per_s = 2, interval_ms = 2000, max_enemies = 4, kinds = ["{first}"] }}
        "#
    )
}

/// The rest of a config, which a reload can change. `pace` is of movement and timings, from 0 to 2.
pub fn tuning(pace: u32, rng: &mut Rng) -> String {
    let (speed, cooldown_ms, windup_ms) = (5 + pace, 500 - 50 * pace, 120 - 20 * pace);
    let [max_hp, damage, reduction] = [rng.u32(10..40), rng.u32(10..50), rng.u32(..10)];
    let [bleed_out_ms, revive_ms] = [rng.u32(..4000), rng.u32(..600)];
    let [telegraph_ms, sight] = [rng.u32(400..700), rng.u32(6..12)];
    format!(
        r#"
        player = {{ max_hp = {max_hp}, speed = {speed} }}
        dash.cooldown_ms = {cooldown_ms}
        swing.windup_ms = {windup_ms}
        session.max_players = 16
        downed = {{ bleed_out_ms = {bleed_out_ms}, revive_ms = {revive_ms} }}
        armor.reinforced.damage_reduction = 0.{reduction}
        weapons.sword.damage = {damage}
        weapons.spear = {{ damage = 40, stagger = 50, knockback = 2, shape = "capsule", range = 3, radius = 0.3, max_targets = 2 }}
        enemies.rusher = {{ sight = {sight}, attack = {{ damage = {damage}, telegraph_ms = {telegraph_ms} }} }}
        "#
    )
}
