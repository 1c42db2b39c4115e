//! A panic ends the session that it happened in, and nothing else.

use std::fs::File;
use std::sync::{Arc, Mutex};

use tempfile::{TempDir, tempdir};
use tidehost_config::Config;
use tidehost_host::Setup;
use tidehost_host::admin::{Refusal, Reply};
use tidehost_host::session::{Request, Session, SessionHooks};
use tidehost_host::storage::Order;
use tidehost_host::storage::recording::{Reader, Recorder};
use tidehost_protocol::CloseReason;
use tidehost_tests::{Player, Rig, STEADY, ms, pass};
use tidehost_tools::replay::{Outcome, verify};
use tokio::time::timeout;

use super::log::Log;
use super::raw::{Raw, assert_plays_on};

/// Panics in the place that it is told.
#[derive(Clone, Default)]
struct Bug(Arc<Mutex<&'static str>>);

impl Bug {
    fn plant(&self, place: &'static str) {
        *self.0.lock().unwrap() = place;
    }

    fn pass(&self, place: &str) {
        let planted = *self.0.lock().unwrap();
        assert!(planted != place, "a planted bug");
    }
}

impl SessionHooks for Bug {
    fn on_request(&mut self, _: &Request) {
        self.pass("request");
    }

    fn on_order(&mut self, _: &Order) {
        self.pass("order");
    }

    fn before_tick(&mut self, _: &mut Session) {
        self.pass("step");
    }
}

/// Ana plays in session 0, and Bo in session 1, which has the bug.
struct Scene {
    rig: Rig,
    log: Log,
    bug: Bug,
    ana: Player,
    bo: Player,
    recorder: Recorder,
    folder: TempDir,
}

impl Scene {
    async fn new() -> Self {
        let (log, bug, folder) = (Log::start(), Bug::default(), tempdir().unwrap());
        let config = Config::for_scenario(IRON.parse().unwrap(), "test.toml".as_ref()).unwrap();
        let recorder = Recorder::to_folder(folder.path(), 1 << 30, config.game_toml()).unwrap();
        let rules = Arc::new(config.rules);
        let sessions =
            vec![Session::new(rules.clone()), Session::new(rules).with_hooks(bug.clone())];
        let rig = Rig::with_setup(Setup { recorder: Some(recorder.clone()), ..sessions.into() });
        let ana = rig.join("Ana", STEADY).await;
        let bo = rig.dial(&rig.host.invites()[1], &Player::profile("Bo"), STEADY).await.unwrap();
        let scene = Self { rig, log, bug, ana, bo, recorder, folder };
        scene.run("grant Bo iron=2").await.unwrap();
        scene
    }

    async fn run(&self, line: &str) -> Result<Reply, Refusal> {
        self.rig.host.console().run(line.parse().unwrap()).await
    }

    fn assert_recording_is_kept(&self) {
        self.recorder.flush();
        let files = self.folder.path().read_dir().unwrap().map(|file| file.unwrap().path());
        let mut readers = files.filter_map(|path| Reader::new(File::open(path).unwrap()).ok());
        let verdict = verify(readers.find(|file| file.header().session == 1).unwrap()).unwrap();
        assert!(
            verdict.outcome == Outcome::Same && verdict.whole && verdict.ticks > 0,
            "{verdict:?}"
        );
    }

    async fn assert_only_bos_session_ended(&self) {
        assert_eq!(self.bo.ended().await, CloseReason::SessionFailed.into());
        assert_eq!(self.log.lines_with("ended by a panic session=1").len(), 1);
        self.assert_recording_is_kept();
        assert_plays_on(&self.rig, &self.ana).await;

        // That takes the locks of the console, the save and the join tokens.
        self.run("open --session 1").await.unwrap();
        let bo =
            self.rig.dial(&self.rig.host.invites()[1], &self.bo.profile, STEADY).await.unwrap();
        bo.until(|bo| (bo.client().views_received() > 10).then_some(())).await;
        assert_eq!(bo.client().view().stocks[0].amount, 2);
    }
}

const IRON: &str = r#"lands.home.nodes = [{ pos = [5, 5], material = "iron", charges = 9 }]"#;

#[tokio::test(start_paused = true)]
async fn in_a_step_or_a_request() {
    for place in ["step", "request"] {
        let scene = Scene::new().await;
        scene.bug.plant(place);
        scene.assert_only_bos_session_ended().await;
    }
}

#[tokio::test(start_paused = true)]
async fn in_a_console_command() {
    let scene = Scene::new().await;
    scene.bug.plant("order");
    let refusal = scene.run("give Bo reinforced").await.unwrap_err();
    assert!(refusal.to_string().contains("a bug"), "{refusal}");
    scene.assert_only_bos_session_ended().await;
}

#[tokio::test(start_paused = true)]
async fn while_the_edge_makes_its_frames() {
    let scene = Scene::new().await;
    scene.log.panic_at("joined");
    let cy = scene.rig.dial(&scene.rig.host.invites()[1], &Player::profile("Cy"), STEADY).await;
    assert_eq!(cy.err(), Some(CloseReason::SessionFailed.into()));
    scene.assert_only_bos_session_ended().await;
}

#[tokio::test(start_paused = true)]
async fn while_the_edge_reads_its_input() {
    let scene = Scene::new().await;
    let (raw, _) = Raw::join(&scene.rig, &scene.rig.host.invites()[1]).await;
    scene.log.panic_at("put out");
    raw.connection.send_datagram(vec![0xff].into()).unwrap();
    scene.assert_only_bos_session_ended().await;
}

#[tokio::test(start_paused = true)]
async fn a_host_fails_only_with_its_last_session() {
    let mut scene = Scene::new().await;
    scene.run("end --session 0").await.unwrap();
    assert!(timeout(ms(1000), scene.rig.host.failed()).await.is_err());
    scene.bug.plant("step");
    pass(20).await;
    assert!(timeout(ms(10), scene.rig.host.failed()).await.is_ok());
    scene.rig.host.stop().await;
    assert_eq!(scene.bo.ended().await, CloseReason::SessionFailed.into());
}
