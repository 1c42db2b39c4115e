//! What a script hears, reads and orders.

use tidehost_config::Config;

use crate::support::{Game, HELPERS, config};

const TIDE: &str =
    "lands.arena.tide = { window_ms = 1000, period_ms = 2000 }\nsession.close_warning_ms = 200";

#[test]
fn it_sleeps_while_nobody_plays_and_then_hears_only_the_latest_tides() {
    let source = format!(
        "{HELPERS} for _, event in {{ 'start', 'docked', 'closed' }} do
            game.on(event, function(land) note(event, land or '') end)
        end
        for _, event in {{ 'join', 'leave' }} do
            game.on(event, function(player) note(event, player.name) end)
        end
        game.after(500, function() note('timer', game.time()) end)"
    );
    let mut game = Game::empty(&config(TIDE, &source), 1);
    game.step(620);
    assert_eq!(game.get("log"), "nil");
    let mut game = game.joined(0, "Ana");
    game.leave(0);
    game.step(400);
    let first = "start ;docked home;closed arena;docked arena;join Ana;leave Ana;";
    assert_eq!(game.get("log"), first);
    let mut game = game.joined(1, "Ben");
    game.step(50);
    assert_eq!(game.get("log"), format!("{first}closed arena;docked arena;join Ben;timer 500;"));
}

#[test]
fn timers_fire_in_order_and_can_be_cancelled() {
    let mut game = Game::new(&format!(
        "{HELPERS} game.after(101, function() note('b', game.time()) end)
        game.after(100, function() note('a', game.time()) end)
        game.cancel(game.after(50, function() note('never') end))
        local timer
        timer = game.every(80, function()
            note('e', game.time())
            if game.time() > 100 then game.cancel(timer) end
        end)"
    ));
    game.step(50);
    assert_eq!(game.get("log"), "e 80;a 100;b 110;e 160;");
}

#[test]
fn orders_show_at_once_in_what_it_reads_and_a_refusal_is_false() {
    let source = "game.on('join', function(ana)
        local at = vector.create(5.1, 5)
        local enemy = game.spawn('rusher', { land = 'arena', pos = at })
        game.spawn('spacer', { land = 'arena', pos = { 20, 20 } })
        assert(enemy.hp == 60 and enemy.pos == at and game.enemy(enemy.id).kind == 'rusher')
        assert(#game.enemies() == 2 and #game.enemies({ kind = 'spacer' }) == 1)
        assert(game.enemies({ land = 'arena', near = at, within = 1 })[1].id == enemy.id)
        assert(game.spawn('rusher', { land = 'arena', pos = { 99, 99 } }) == nil)
        assert(game.set(enemy, 'k', 'v') and game.get(enemy, 'k') == 'v')
        assert(game.remove(enemy) and game.enemy(enemy.id) == nil)
        local isDone, why = game.slow(enemy, { factor = 0, ms = 100 })
        assert(isDone == false and why:find('is dead'))

        local chest = game.add_object('chest', { land = 'home', pos = ana.pos, label = 'Open' })
        assert(game.objects({ kind = 'chest' })[1].label == 'Open')
        assert(game.remove(chest) and not game.remove(chest) and game.object(chest.id) == nil)

        assert(game.trade(ana, { grant = { tin = 2 }, spend = {} }))
        assert(not game.trade(ana, { spend = { tin = 3 }, give = 'reinforced' }))
        assert(game.trade(ana, { spend = { tin = 1 }, give = { 'reinforced', 'none' } }))
        local now = game.player(ana.id)
        assert(now.materials.tin == 1 and now.armor == 'reinforced' and #now.key > 8)
        assert(game.place(ana, { land = 'arena', pos = { 3, 3 } }))
        assert(#game.players({ land = 'arena' }) == 1 and #game.players({ land = 'home' }) == 0)

        assert(game.land('arena').shut.gate and game.open_door('gate'))
        assert(game.land('arena').shut.gate == false and game.land('arena').size.x == 30)
        assert(game.rules().weapons.sword.damage == 28 and game.meta.game.list[2] == 'b')
        assert(game.meta.enemies.rusher.loot == 3 and next(game.meta.lands) == nil)
        game.set(game.session, 'passed', true)
    end)";
    let toml = "game.materials = ['tin']\ngame.meta.list = ['a', 'b']\nenemies.rusher.meta.loot = 3
        lands.arena.doors = [{ name = 'gate', area = [9, 9, 10, 12] }]";
    let game = Game::empty(&config(toml, source), 1).joined(0, "Ana");
    assert_eq!((game.errors(), game.get("passed")), (vec![], "true".into()));
}

#[test]
fn a_blow_that_fells_a_player_is_heard_in_order() {
    let mut game = Game::new(&format!(
        "{HELPERS} game.on('join', function(ana)
            game.place(ana, {{ land = 'arena', pos = {{ 5 + 9 * ana.id, 5 }} }})
            if ana.name == 'Ben' then
                game.hazard({{ land = 'arena', pos = {{ 5, 5 }}, radius = 2, damage = 500 }})
            end
        end)
        game.on('player_hit', function(ana, by, damage) note('hit', tostring(by), damage > 0 and 'hurt') end)
        game.on('downed', function(ana) note('downed', ana.name) end)
        game.on('died', function(ana) note('died', ana.land) end)"
    )).joined(1, "Ben");
    game.step(3500);
    assert_eq!(
        (game.errors(), game.get("log")),
        (vec![], "hit nil hurt;downed Ana;died home;".into())
    );
}

#[test]
fn a_pickup_that_two_touch_at_once_goes_to_one() {
    let source = format!(
        "{HELPERS} game.on('message', function(ana) game.add_object('coin', {{ land = 'home', pos = ana.pos, radius = 3 }}) end)
        game.on('touch', function(_, coin) count('taken') game.remove(coin) end)"
    );
    let mut game = Game::new(&source).joined(1, "Ben");
    game.send(0, "drop");
    game.step(5);
    assert_eq!(game.get("taken"), "1");
}

#[test]
fn a_filter_keeps_other_kinds_from_a_handler_and_a_wrong_one_is_an_error() {
    let mut game = Game::new(&format!(
        "{HELPERS} game.on('join', function(ana)
            for _, kind in {{ 'coin', 'key' }} do game.add_object(kind, {{ land = 'home', pos = ana.pos }}) end
            note(select(2, pcall(game.on, 'enemy_hit', {{ weapon = 'axe' }}, print)))
            assert(not pcall(game.on, 'join', {{ kind = 'rusher' }}, print))
        end)
        game.on('touch', {{ kind = 'key' }}, function(_, it) note('only', it.kind) end)
        game.on('touch', function(_, it) note('any', it.kind) end)"
    ));
    game.step(1);
    let log = "there is no weapon \"axe\"; expected one of none, sword;any coin;only key;any key;";
    assert_eq!((game.errors(), game.get("log")), (vec![], log.into()));
}

#[test]
fn random_numbers_follow_from_the_seed() {
    let source =
        format!("{HELPERS} note(math.random(1e9)) game.set(game.session, 'own', game.random(1)())");
    let [a, b, c] = [1, 1, 2].map(|seed| Game::empty(&config("", &source), seed).joined(0, "Ana"));
    assert!(a.get("log") == b.get("log") && a.get("log") != c.get("log"));
    // Mulberry32's first number from the seed 1.
    assert_eq!([a.get("own"), c.get("own")], ["0.6270739405881613"; 2]);
}

#[test]
fn files_are_required_once_from_its_folder_however_they_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("logic/lib")).unwrap();
    for (name, text) in [
        ("game.toml", "game.script = 'logic/main.luau'"),
        (
            "logic/main.luau",
            "-- require('./gone')\nassert(require('./lib/a') == require 'b.luau')\ngame.on('join', require('b').fail)",
        ),
        ("logic/lib/a.luau", "return require(\"../b\")"),
        ("logic/b.luau", "return {\nfail = function() error([[one\ntwo]]) end }"),
    ] {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let config = Config::load_with(Some(&folder.path().join("game.toml")), [("", ""); 0]).unwrap();
    drop(folder);
    let printed = Config::from_toml(&config.to_toml(), "printed.toml".as_ref()).unwrap();
    for config in [config, printed] {
        assert_eq!(Game::empty(&config, 1).joined(0, "Ana").errors(), ["b.luau:2: one\\ntwo"]);
        assert!(!config.game_toml().contains("script"));
    }
}

#[test]
fn a_property_waits_for_the_next_frame_unless_a_message_would_overtake_it() {
    let ticks_until_told = |orders: &str| {
        let mut game = Game::new(&format!(
            "game.on('message', function(player) game.set(player, 'skin', 'red') {orders} end)"
        ));
        game.0.take_full_output();
        game.send(0, "go");
        (1..).find(|_| {
            game.step(1);
            game.0.take_output().is_some_and(|output| !output.fixtures.properties.is_empty())
        })
    };
    // Being placed is urgent, so it is told on the second tick.
    assert_eq!(
        ticks_until_told("assert(game.place(player, { land = 'home', pos = { 3, 3 } }))"),
        Some(3)
    );
    assert_eq!(ticks_until_told("game.tell(player, 'Look!')"), Some(1));
}
