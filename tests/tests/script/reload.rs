//! `reload`, `status` and `open` on a host with a script.

use std::fs;
use std::sync::Arc;

use tidehost_config::Config;
use tidehost_host::Setup;
use tidehost_host::admin::{ConfigFile, Reply};
use tidehost_host::session::{Session, load_script};
use tidehost_protocol::{Holder, Value};
use tidehost_tests::{PERFECT, Player, Rig, pass};

use crate::support::HELPERS;

fn source(version: u8) -> String {
    format!(
        "{HELPERS} local joins = 0
        game.on('start', function() note('start', {version}) end)
        game.on('reload', function() note('reload', {version}) end)
        game.on('join', function() joins += 1 end)
        game.on('message', function(_, name) note(name, {version}, joins) assert(name ~= 'bad') end)"
    )
}

fn log(player: &Player) -> String {
    player.client().property(Holder::Session, "log").map(Value::to_string).unwrap_or_default()
}

#[tokio::test(start_paused = true)]
async fn a_changed_script_takes_over_and_a_broken_or_unchanged_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [path, script] = ["game.toml", "game.luau"].map(|name| folder.path().join(name));
    fs::write(&path, "game.script = 'game.luau'").unwrap();
    fs::write(&script, source(1)).unwrap();
    let config = Config::load(Some(&path)).unwrap();
    let session =
        Session::new(Arc::new(config.rules.clone())).with_script(load_script(&config).unwrap());
    let config = Some(ConfigFile { path, settings: config.host });
    let rig = Rig::with_setup(Setup { config, ..vec![session].into() });
    let run = async |line: &str| rig.host.console().run(line.parse().unwrap()).await;
    let ana = rig.join("Ana", PERFECT).await;
    let say = async |name| {
        ana.client().send(name, None).unwrap();
        pass(200).await;
    };

    run("reload").await.unwrap();
    fs::write(&script, "\nnothing()").unwrap();
    assert!(run("reload").await.unwrap_err().message.contains("game.luau:2: attempt to call"));
    say("bad").await;
    say("bad").await;
    let status = run("status").await.unwrap().to_string();
    assert!(status.contains("Script error, 2 times: game.luau:5: assertion failed"), "{status}");

    fs::write(&script, source(2)).unwrap();
    run("reload").await.unwrap();
    say("good").await;
    assert_eq!(log(&ana), "start 1;bad 1 1;bad 1 1;reload 2;good 2 0;");
    assert!(!run("status").await.unwrap().to_string().contains("Script"));

    let Ok(Reply::Opened { invite, .. }) = run("open").await else { panic!("it opens") };
    let later = rig.dial(&invite.parse().unwrap(), &ana.profile, PERFECT).await.unwrap();
    pass(200).await;
    assert_eq!(log(&later), "start 2;");
}
