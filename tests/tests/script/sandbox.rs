//! Whatever a script does, its turn ends, its line is named once, and the session plays on.

use tidehost_config::ScriptFile;
use tidehost_host::session::load_script;

use crate::support::{Game, HELPERS, config};

/// Runs `body`, which is line 3 of the script, on two messages. A timer counts ticks meanwhile.
fn provoked(body: &str) -> Game {
    let mut game = Game::new(&format!(
        "{HELPERS} game.every(10, function() count('ticks') end)
        game.on('message', function(player)
            {body}
        end)"
    ));
    for _ in 0..2 {
        game.send(0, "go");
        game.step(3);
    }
    game
}

#[test]
fn a_handler_that_runs_away_or_throws_is_named_once_and_the_script_goes_on() {
    const STEPS: &str = "took over 25000 steps";
    let mut surprises = Vec::new();
    for (body, words) in [
        ("while true do end", STEPS),
        ("repeat local x = 1 until false", STEPS),
        ("for _ = 1, math.huge do end", STEPS),
        ("for _ in function() return 1 end do end", STEPS),
        ("local function f() return 1 + f() end f()", STEPS),
        ("while true do pcall(function() while true do end end) end", STEPS),
        ("pcall(function() while true do end end)", STEPS),
        ("local function f() while true do pcall(f) end end f()", STEPS),
        ("local function f() while true do xpcall(f, f) end end f()", STEPS),
        ("while true do pcall(error) end", STEPS),
        (
            "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
            STEPS,
        ),
        ("local function f() for _ = 1, 50 do end coroutine.wrap(f)() end f()", STEPS),
        ("local _ = setmetatable({}, { __index = function() while true do end end }).x", STEPS),
        ("local _ = setmetatable({}, { __index = function(t, k) return t[k] end }).x", "overflow"),
        ("print(setmetatable({}, { __tostring = function() while true do end end }))", STEPS),
        ("string.find(string.rep('a', 60), string.rep('a*', 30) .. 'b')", STEPS),
        ("string.rep('a', 1e5):find(string.rep('a', 5e4) .. 'b', 1, true)", STEPS),
        ("string.rep('(', 1e5):find('%b()')", STEPS),
        ("string.rep('x', 1e9)", STEPS),
        ("string.rep('x', '1e9')", STEPS),
        ("string.pack('c1000000000', '')", "memory"),
        ("table.unpack({}, 1, 7900) while true do unpack({}, 1, 7900) end", STEPS),
        ("table.sort(table.create(1000, string.rep('x', 1e5)))", STEPS),
        ("local s = 'x' while true do s ..= s end", STEPS),
        ("table.create(1e7, 0)", STEPS),
        ("table.move({}, 1, 2e9, 1)", STEPS),
        ("local t = table.create(2e4, 1) while true do table.sort(t) end", STEPS),
        ("table.sort({ 1, 2, 3 }, function() while true do end end)", STEPS),
        ("local t = table.create(2e4, 1) while true do table.insert(t, 1, 0) end", STEPS),
        ("local t = {} while true do t[#t + 1] = {} end", STEPS),
        ("for i = 1, 1e4 do game.set(game.session, 'n', i) end", "gave over 256 orders"),
        ("for i = 1, 1e4 do pcall(game.heal, player, { hp = 1 }) end", STEPS),
        ("while true do game.on('join', print) end", "at most 64 handlers"),
        ("while true do print('x') end", STEPS),
        ("error('no luck')", "no luck"),
        ("error('no luck', 0)", "no luck"),
        ("error(setmetatable({}, { __tostring = function() while true do end end }))", "a table"),
        ("local x = nil; x.y = 1", "attempt to index nil"),
        ("string.upper()", "upper"),
        ("game.spwan('rusher')", "there is no game.spwan"),
        ("game.set(player, 'bag', {})", "not a table"),
        ("game.tell(player)", "game.tell takes"),
        ("game.tell(player.id, 'hi')", "not a number value"),
        ("game.random()", "takes a seed"),
        ("game.enemies({ kind = 'rushr' })", "no kind of enemy \"rushr\""),
        ("game.on('jion', print)", "there is no event \"jion\""),
        ("game.after(0 / 0, print)", "from 0 ms to 30 days"),
        ("game.spawn('rushr', { land = 'arena', pos = { 1, 1 } })", "did you mean \"rusher\""),
        ("game.heal(nil, { hp = 1 })", "expected a player"),
        ("local t = {} t.t = t game.hazard(t)", "nested too deeply"),
        (
            "game.hazard({ land = 'arena', pos = { 5, 5 }, radius = 1, damage = 1, telegraph_ms = 10 })",
            "400",
        ),
        ("require('../secret')", "not a path inside"),
        ("require('/etc/passwd')", "not a path inside"),
        ("require('./missing')", "no file \"missing.luau\""),
        ("game.on = nil", "readonly"),
        ("setmetatable(game.meta, { __index = game.time })", "readonly"),
    ] {
        let game = provoked(body);
        let errors = game.errors();
        let is_named = |it: &String| it.starts_with("game.luau:3: ") && it.contains(words);
        let has_gone_on = game.get("ticks").parse::<u32>().unwrap() >= 6;
        let is_once = errors.len() == 1 && game.0.script_errors()[0].count == 2;
        if !(has_gone_on && is_once && is_named(&errors[0])) {
            surprises.push((body, errors));
        }
    }
    assert!(surprises.is_empty(), "{surprises:#?}");
}

#[test]
fn there_is_no_way_to_files_clocks_or_other_code() {
    let names =
        "os, io, debug, buffer, package, loadstring, getfenv, setfenv, collectgarbage, newproxy";
    let game = provoked(&format!("assert(next({{ {names} }}) == nil) count('passed')"));
    assert_eq!((game.errors(), game.get("passed")), (vec![], "2".into()));
}

#[test]
fn a_loop_that_makes_garbage_gets_as_far_in_every_run() {
    let rounds = || {
        let mut game = Game::new(&format!(
            "{HELPERS} local rounds, text = 0, string.rep('x', 2000)
            game.on('message', function()
                game.set(game.session, 'rounds', rounds)
                while true do rounds += 1 local _ = text .. rounds end
            end)"
        ));
        (0..5).for_each(|_| game.send(0, "go"));
        game.step(5);
        game.get("rounds").parse::<usize>().unwrap()
    };
    let first = rounds();
    // Every byte is paid for, though none is kept: 25,000 steps buy about 800 rounds.
    assert!((2000..4000).contains(&first), "{first}");
    assert_eq!([rounds(), rounds()], [first; 2]);
}

#[test]
fn one_file_cannot_read_a_stale_global_of_another_or_run_code_while_it_loads() {
    for state in
        ["{ wave = 1 }", "setmetatable({}, { __index = function() return game.time() end })"]
    {
        let main = format!("State = {state} game.on('join', function() require('./waves') end)");
        let mut config = config("", &main);
        config
            .script
            .push(ScriptFile { name: "waves.luau".into(), text: "return State.wave".into() });
        let game = Game::empty(&config, 1).joined(0, "Ana");
        assert_eq!(game.errors(), ["waves.luau:1: attempt to index nil with 'wave'"]);
    }
}

#[test]
fn an_error_that_coroutines_pass_on_has_its_own_line_alone() {
    let game = provoked("coroutine.wrap(function()\nerror('deep') end)()");
    assert_eq!(game.errors(), ["game.luau:4: deep"]);
    let game = provoked("local function f() coroutine.wrap(f)() end f()");
    let is_short = |error: &String| error.starts_with("game.luau:3: ") && error.len() < 50;
    assert!(is_short(&game.errors()[0]), "{:?}", game.errors());
}

#[test]
fn a_text_can_be_read_a_byte_at_a_time() {
    let game = provoked("local map = string.rep('#', 1024) for at = 1, #map do map:byte(at) end");
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn a_script_that_keeps_all_it_makes_is_stopped_at_its_line() {
    let mut game = Game::new(&format!(
        "{HELPERS} local kept = {{}}
        game.every(10, function() count('ticks') table.insert(kept, table.create(4000, 0)) end)"
    ));
    game.step(200);
    let errors = game.errors();
    assert!(
        errors.len() == 1 && errors[0].starts_with("game.luau:2: holds over 4 MiB"),
        "{errors:?}"
    );
    assert!((40..70).contains(&game.get("ticks").parse().unwrap()), "{}", game.get("ticks"));
}

#[test]
fn garbage_does_not_count_against_a_script() {
    let mut game = Game::new(
        "local kept = {}
        game.every(10, function() kept[game.time() % 450] = table.create(4000, 0) end)",
    );
    game.step(500);
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn timers_that_breed_are_capped_and_keep_no_message_waiting() {
    let mut game = Game::new(&format!(
        "{HELPERS} local function breed()
            game.after(0, breed) game.after(0, breed)
        end
        game.on('start', breed) game.on('message', function() count('heard') end)"
    ));
    game.step(30);
    game.send(0, "hello");
    game.step(1);
    assert_eq!(game.errors(), ["game.luau:2: a script can have at most 1024 timers"]);
    assert_eq!(game.get("heard"), "1");
}

#[test]
fn a_flood_of_dear_messages_keeps_no_event_or_timer_waiting() {
    let mut game = Game::new(&format!(
        "{HELPERS} game.on('message', function() for _ = 1, 24000 do end count('heard') end)
        game.on('join', function() count('joins') end)
        game.every(100, function() count('rounds') end)"
    ));
    (0..1000).for_each(|_| game.send(0, "go"));
    game.step(7);
    let mut game = game.joined(1, "Ben");
    assert_eq!([game.get("joins"), game.get("rounds")], ["2", "1"]);
    assert!(game.get("heard").parse::<u32>().unwrap() <= 20);
    game.step(100);
    assert_eq!((game.get("heard"), game.errors()), ("64".into(), vec![]));
}

#[test]
fn an_error_is_one_short_line_whatever_it_holds() {
    let errors = provoked("error('a\\nb\\27[2J\\u{202e}\\255' .. string.rep('x', 9999))").errors();
    assert!(errors[0].starts_with("game.luau:3: a\\nb\\u{1b}[2J\\u{202e}\u{fffd}xx"), "{errors:?}");
    assert!(errors[0].len() < 500);
}

#[test]
fn a_script_that_cannot_start_is_refused_with_its_line() {
    for (source, words) in [
        ("\n\nlocal = 1", "game.luau:2: Expected identifier"),
        ("\n\nwhile true do end", "game.luau:2: took over"),
        ("game.on('start', function()\ngame.dock('nowhere') end)", "game.luau:2: dock: land"),
    ] {
        let faults = load_script(&config("", source)).err().unwrap().to_string();
        assert!(faults.starts_with(words), "{faults}");
    }
}

#[test]
fn garbage_between_values_that_live_a_while_does_not_count_as_held() {
    let mut game = Game::new(&format!(
        "{HELPERS} local kept, at = {{}}, 0
        game.every(10, function()
            for nth = 1, 150 do kept[at % 1000] = {{ at = at, nth = nth }} end
            at += 1
            count('ticks')
        end)"
    ));
    game.step(1200);
    assert_eq!(game.errors(), [""; 0]);
    assert!(game.get("ticks").parse::<u32>().unwrap() >= 1199);
}
