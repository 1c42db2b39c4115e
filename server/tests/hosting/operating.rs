//! Metrics, health, JSON logs and the admin API.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tidehost_host::Host;
use tidehost_host::auth::Keys;
use tidehost_host::services::Monitor;
use tidehost_host::services::http::Listener;
use tidehost_host::session::{Session, SessionHooks};

use crate::backend::{Backend, TOKEN, eventually, serve_command};
use crate::process::{Process, run, tidehost};
use crate::support::{block_on, get, session, start, text};

/// Holds up the sim thread for as long as the test holds the lock.
struct Brake(Arc<Mutex<()>>);

impl SessionHooks for Brake {
    fn before_tick(&mut self, _: &mut Session) {
        drop(self.0.lock());
    }
}

/// A real host whose sim thread can be stopped, for as long as `test` runs.
pub fn with_braked_host<T: Send + 'static>(
    attach: impl FnOnce(&Host) -> T,
    test: impl FnOnce(&Mutex<()>, T) + Send + 'static,
) {
    block_on(async {
        let brake = Arc::<Mutex<()>>::default();
        let sessions = vec![session("").with_hooks(Brake(brake.clone()))];
        let host = Host::bind(([127, 0, 0, 1], 0).into(), &Keys::generate(), sessions).unwrap();
        let attached = attach(&host);
        tokio::task::spawn_blocking(move || test(&brake, attached)).await.unwrap();
    });
}

#[test]
fn health_fails_while_the_sim_thread_is_stuck_and_metrics_still_answer() {
    let monitor = |host: &Host| {
        let routes = Monitor { metrics: host.metrics().clone(), save: Default::default() };
        Listener::bind(([127, 0, 0, 1], 0).into()).unwrap().serve(None, routes)
    };
    with_braked_host(monitor, |brake, server| {
        let addr = server.addr().to_string();
        assert_eq!(run(&["probe", &addr]).last()["event"], "healthy");
        let stuck = brake.lock();
        eventually("a failed check", || get(&addr, "/healthz").status == 503);
        run(&["probe", &addr]).assert_failed(1, "has not ticked");
        assert!(get(&addr, "/metrics").body.contains("\ntidehost_healthy 0\n"));
        drop(stuck);
        eventually("a passed check", || get(&addr, "/healthz").status == 200);
    });
}

#[test]
fn nothing_listens_unless_it_is_asked_to() {
    let data = tempfile::tempdir().unwrap();
    let (_host, ready) = start(data.path(), &["serve", "--bind", "127.0.0.1:0"]);
    assert_eq!([ready.get("admin"), ready.get("metrics")], [None, None]);
    run(&["serve", "--admin", "127.0.0.1:0"]).assert_failed(2, "--admin-token-file");
}

#[test]
fn the_admin_api_obeys_only_the_token_and_never_repeats_it() {
    let data = tempfile::tempdir().unwrap();
    let flags = ["--parties", "1", "--log", "debug", "--log-format", "json"];
    let mut host = Process::start(&mut serve_command(data.path(), &flags));
    let ready = host.next("ready");
    let (backend, stop) = (Backend::of(&ready), r#"{"command":"stop"}"#);
    assert_eq!(ready["invites"], json!([]));
    for wrong in ["", "Bearer", TOKEN, &format!("Basic {TOKEN}"), &format!("Bearer {TOKEN}0")] {
        let (status, refusal) = backend.post(wrong, stop);
        assert!(status == 401 && !refusal.to_string().contains(TOKEN));
    }

    let ana = backend.start_party("red");
    let _bot = Process::start(&mut tidehost(&["bot", text(&ana["invite"]), "--duration", "60s"]));
    let metrics = || get(text(&ready["metrics"]), "/metrics").body;
    eventually("the player", || metrics().contains("\ntidehost_players 1\n"));
    for series in [
        "loop_busy_seconds_total",
        "loop_lag_seconds_count",
        "sent_bytes_total",
        "received_packets_total",
    ] {
        let value = metrics().lines().find_map(|line| {
            line.strip_prefix(&format!("tidehost_{series} "))?.parse::<f64>().ok()
        });
        assert!(value > Some(0.0), "{series} is {value:?}");
    }
    for (command, status, words) in [
        (json!({ "command": "open", "party": "blue" }), 409, "all 1 parties"),
        (json!({ "command": "end", "party": "blue" }), 404, "blue"),
        (json!({ "command": "end", "patry": "blue" }), 400, "patry"),
        (json!({ "command": "open", "party": "a\nb" }), 400, "visible ASCII"),
        (json!({ "command": "kick", "player": "x".repeat(17_000) }), 400, "at most"),
        (json!({ "command": "guest-link", "renew": true, "revoke": true }), 400, "not both"),
        (json!([]), 400, "not a command"),
    ] {
        let (found, refusal) = backend.try_call(command);
        assert!(found == status && text(&refusal["message"]).contains(words), "{found} {refusal}");
    }

    assert_eq!(backend.post(&format!("bearer {TOKEN}"), stop).0, 200);
    let log = host.finish().stderr;
    let lines: Vec<Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines.iter().any(|line| line["party"] == "red" && line["level"] == "INFO"));
    assert!(!log.contains(TOKEN) && !log.contains("tidehost://"));
}

#[test]
fn a_token_in_place_of_its_file_or_a_weak_one_is_refused_unprinted() {
    let data = tempfile::tempdir().unwrap();
    std::fs::write(data.path().join("weak"), "hunter2").unwrap();
    for (file, cause) in [(TOKEN, "cannot be read"), ("weak", "32 to 1024")] {
        let mut command = tidehost(&["serve", "--admin", "127.0.0.1:0", "--log-format", "json"]);
        command.args(["--data-dir", ".", "--admin-token-file", file]).current_dir(data.path());
        let refused = Process::start(&mut command).finish();
        refused.assert_failed(2, cause);
        assert_eq!(refused.stderr.parse::<Value>().unwrap()["level"], "ERROR");
        assert!(![TOKEN, "hunter2"].iter().any(|token| format!("{refused:?}").contains(token)));
    }
}

#[test]
fn a_host_that_is_killed_after_a_reply_lists_the_same_parcel_and_no_other() {
    let data = tempfile::tempdir().unwrap();
    let collect = || {
        let mut host = Process::start(&mut serve_command(data.path(), &["--parties", "2"]));
        let backend = Backend::of(&host.next("ready"));
        backend.start_party("red");
        backend.call(json!({ "command": "collect" }))
    };
    let first = collect();
    assert_eq!(first["parcels"][0]["materials"], json!({ "driftwood": 3 }));
    assert_eq!(collect(), first);
}

#[test]
fn completions_name_the_commands_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let printed = run(&["completions", shell]);
        assert!(text(&printed.last()["script"]).contains("new-invite"), "{shell}");
    }
}

#[test]
fn a_host_of_accounts_lets_nobody_in_by_the_shared_invite() {
    let data = tempfile::tempdir().unwrap();
    let mut host = Process::start(&mut serve_command(data.path(), &["--accounts-only"]));
    let ready = host.next("ready");
    let backend = Backend::of(&ready);
    assert_eq!(ready["invites"], json!([]));
    let bot = |reply: Value| run(&["bot", text(&reply["invite"]), "--duration", "100ms"]);
    bot(backend.call(json!({ "command": "new-invite" }))).assert_failed(1, "does not accept");
    for command in ["invite", "guest-link"] {
        assert_eq!(backend.try_call(json!({ "command": command })).0, 409);
    }

    let doctor = run(&["doctor", "--data-dir", data.path().to_str().unwrap()]);
    doctor.assert_failed(1, "give `doctor` an invite that `admit` made");

    let admit = json!({ "command": "admit", "account": "user-1", "name": "Ana" });
    assert_eq!(bot(backend.call(admit)).last()["joined"], 1);
    assert_eq!(backend.call(json!({ "command": "materials", "player": 0 }))["account"], "user-1");
}
