//! A session comes out the same again, and a difference is found at its tick.

use std::sync::Arc;

use serde_json::json;
use tidehost_host::Setup;
use tidehost_host::admin::ConfigFile;
use tidehost_host::session::{Session, SessionHooks};
use tidehost_host::storage::recording::Recorder;
use tidehost_protocol::{EnemyId, KindId, LandId, Tick, Vec2};
use tidehost_sim::Stage;
use tidehost_tests::{BAD, PERFECT, pass};
use tidehost_tools::replay::{Difference, Outcome};

use super::*;

#[tokio::test(start_paused = true)]
async fn play_commands_and_a_reload_come_out_the_same_and_leave_no_secret() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let toml = "host.public_addr = 'home.example:7420'\n";
    let config = Config::from_toml(toml, file.path()).unwrap();
    let reloads = Some(ConfigFile { path: file.path().into(), settings: config.host.clone() });
    let setup = Setup { config: reloads, ..Setup::default() };
    let recorded = RecordingRig::with(config, tempfile::tempdir().unwrap(), 1 << 30, setup);
    let rig = &recorded.rig;

    let ana = rig.join("Ana", PERFECT).await;
    let hello = ana.profile.hello(&rig.invite());
    fs::write(&file, format!("{toml}enemies.rusher.speed = 5.5")).unwrap();
    let console = async {
        for line in ["dock crag", "give Ana reinforced", "reload", "close crag", "kick Ana"] {
            pass(2000).await;
            rig.host.console().run(line.parse().unwrap()).await.unwrap();
        }
    };
    tokio::join!(rig.play(fighters(3, 12, BAD)), console);
    let (view, events) = (rig.view_at(rig.view().tick / 10 * 10), rig.events());
    let recording = recorded.only_recording().await;

    let verdict = verify(&recording).unwrap();
    assert!(verdict.outcome == Outcome::Same && verdict.whole && !verdict.other_rule_code);
    assert!(verdict.ticks > 1300 && verdict.hashes > 13, "{verdict:?}");

    let lines = export(&recording).unwrap();
    for order in ["Dock", "Outfit", "Retune", "Close"] {
        assert!(lines_of(&lines, "order").any(|line| !line["order"][order].is_null()), "{order}");
    }
    assert_eq!(lines_of(&lines, "put_out").next().unwrap()["player"], 0);
    assert_eq!(lines_of(&lines, "named").count(), 4);
    let exported = lines_of(&lines, "view").find(|line| line["tick"] == view.tick).unwrap();
    assert_eq!(exported["enemies"], json!(view.enemies));
    let happened = lines_of(&lines, "happened").map(|line| json!([line["tick"], line["what"]]));
    let since = events.iter().filter(|timed| timed.tick >= verdict.first_tick);
    let since: Vec<_> = since.map(|timed| json!([timed.tick, timed.event])).collect();
    assert_eq!(happened.take(since.len()).collect::<Vec<_>>(), since);

    let plain: Vec<_> = unpack(&recording).into_iter().flat_map(|(block, _)| block).collect();
    let holds = |bytes: &[u8]| plain.windows(bytes.len()).any(|window| window == bytes);
    assert!(holds(b"Ana"));
    assert!(!holds(&hello.secret.0) && !holds(&hello.identity.0) && !holds(b"home.example"));
}

/// Sets a scene before one tick.
struct SceneAt(Tick, fn(Stage));

impl SessionHooks for SceneAt {
    fn before_tick(&mut self, session: &mut Session) {
        if session.world().next_tick() == self.0 {
            self.1(session.stage());
        }
    }
}

/// Three seconds of a session, or as much as it survives.
fn staged(scene: SceneAt) -> Vec<u8> {
    let (config, file) = (party(), tempfile::NamedTempFile::new().unwrap());
    let recorder = Recorder::to_file(file.path(), config.game_toml()).unwrap();
    let mut session = Session::new(Arc::new(config.rules)).with_hooks(scene);
    session.record_to(&recorder, 0);
    let _ = std::thread::spawn(move || (0..300).for_each(|_| session.step())).join();
    recorder.flush();
    fs::read(file).unwrap()
}

/// A scene verifies as it was recorded. This changes the last byte of `value` in its order.
fn tampered_with(scene: SceneAt, value: &[u8]) -> Vec<u8> {
    let recording = staged(scene);
    assert_eq!(verify(&recording).unwrap().outcome, Outcome::Same);
    let find = |block: &[u8]| block.windows(value.len()).position(|bytes| bytes == value);
    let number = unpack(&recording).iter().position(|(block, _)| find(block).is_some());
    edited(&recording, number.unwrap(), |block| {
        let at = find(block).unwrap() + value.len() - 1;
        block[at] -= 1;
    })
}

#[test]
fn a_difference_that_shows_is_named_at_its_tick() {
    let scene = SceneAt(137, |mut stage| {
        stage.add_enemy(KindId(0), LandId::HOME, Vec2::new(5.123, 5.0));
    });
    let verdict = verify(&tampered_with(scene, &5.123_f64.to_le_bytes())).unwrap();
    assert_eq!(verdict.outcome, Outcome::Differs { tick: 137, difference: Difference::Seen });
    assert_eq!(verdict.ticks, 137);
}

#[test]
fn a_difference_that_no_client_sees_is_named_within_a_second() {
    let scene = SceneAt(137, |mut stage| stage.set_enemy_hp(EnemyId(3), 0x1234_5678));
    let recording = tampered_with(scene, &0x1234_5678_u32.to_le_bytes());
    let difference = Difference::Hidden;
    assert_eq!(verify(&recording).unwrap().outcome, Outcome::Differs { tick: 200, difference });
}

#[test]
fn a_session_that_panics_keeps_its_recording_up_to_there() {
    let verdict = verify(&staged(SceneAt(137, |_| panic!("planted")))).unwrap();
    assert_eq!((verdict.outcome, verdict.ticks, verdict.whole), (Outcome::Same, 137, true));
}

#[test]
fn other_rule_code_is_named_and_can_still_be_exported() {
    let own = staged(SceneAt(0, |_| ()));
    let foreign = with_header(&own, "rule_code", "0123".into());
    let verdict = verify(&foreign).unwrap();
    assert!(verdict.other_rule_code && verdict.outcome == Outcome::Same);

    let unknown_config = with_header(&foreign, "config", "no.such_key = 1".into());
    // Past the entry's kind and length, the snapshot begins with its tick.
    let unknown_state = edited(&foreign, 1, |block| block[4..64].fill(0xff));
    for recording in [unknown_config, unknown_state] {
        let verdict = verify(&recording).unwrap();
        assert!(matches!(verdict.outcome, Outcome::Unreadable { .. }), "{verdict:?}");
        assert!(verdict.to_string().contains("other rule code"), "{verdict}");
        assert_eq!(export(&recording).unwrap()[1..], export(&own).unwrap()[1..]);
    }
}

#[cfg(target_os = "linux")]
#[tokio::test(start_paused = true)]
async fn a_full_disk_stops_no_game() {
    let config = party();
    let recorder = Recorder::to_file(Path::new("/dev/full"), config.game_toml()).unwrap();
    let sessions = Session::many(Arc::new(config.rules), 1);
    let rig = tidehost_tests::Rig::with_setup(Setup {
        recorder: Some(recorder.clone()),
        ..sessions.into()
    });
    pass(100).await;
    recorder.flush();
    let outcomes = rig.play(fighters(1, 8, PERFECT)).await;
    assert!(outcomes[0].error.is_none() && outcomes[0].tally.hits > 0, "{outcomes:?}");
}

#[tokio::test(start_paused = true)]
async fn new_maps_and_doors_come_out_the_same_from_a_snapshot_and_from_orders() {
    let recorded = RecordingRig::new(Config::builtin());
    let rig = &recorded.rig;
    let run = async |line: &str| _ = rig.host.console().run(line.parse().unwrap()).await.unwrap();
    let set_map = |x: u32| {
        let camps = "[{pos=[30,20],kinds=[\"rusher\",\"spacer\"]}]";
        let map = format!("size=[50,40],spawn=[20,20],water=[[{x},9,25,30]],camps={camps}");
        format!("order set_map land=marsh 'map={{{map},doors=[{{name=\"a\",area=[24,0,25,9]}}]}}'")
    };
    let renew = async |x: u32| {
        run("close marsh").await;
        pass(100).await;
        run(&set_map(x)).await;
        run("dock marsh").await;
    };
    // Nobody plays yet, so this map is in the recording's snapshot.
    pass(100).await;
    renew(24).await;
    let console = async {
        pass(5000).await;
        run("order open_door door=a").await;
        pass(2000).await;
        renew(23).await;
    };
    let (bots, ()) = tokio::join!(rig.play(fighters(2, 16, BAD)), console);
    assert!(bots.iter().all(|bot| bot.tally.counts.crossings == 2));
    let verdict = verify(&recorded.only_recording().await).unwrap();
    assert!(verdict.outcome == Outcome::Same && verdict.whole && !verdict.other_rule_code);
    assert!(verdict.first_tick > 20, "{verdict:?}");
}
