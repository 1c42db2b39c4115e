//! A game's backend, calling a host's admin API.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::process::tidehost;
use crate::support::text;

pub const TOKEN: &str = "d1f0c6a2-only-for-these-tests-97b3e5";

/// `serve` with the admin API and metrics on free ports. The token's file is as Notepad saves one.
pub fn serve_command(data: &Path, args: &[&str]) -> Command {
    std::fs::write(data.join("token"), format!("\u{feff}{TOKEN}\r\n")).unwrap();
    let mut command = tidehost(&["serve", "--bind", "127.0.0.1:0", "--data-dir", "."]);
    command.args(["--admin", "127.0.0.1:0", "--admin-token-file", "token"]);
    command.args(["--metrics", "127.0.0.1:0"]).args(args).current_dir(data);
    command
}

pub struct Backend(String);

impl Backend {
    pub fn of(ready: &Value) -> Self {
        Self(format!("http://{}/v1/console", text(&ready["admin"])))
    }

    pub fn post(&self, authorization: &str, body: &str) -> (u16, Value) {
        let direct = attohttpc::ProxySettings::builder().build();
        let request = attohttpc::post(&self.0).proxy_settings(direct);
        let answer = request.header("Authorization", authorization).text(body).send().unwrap();
        (answer.status().as_u16(), serde_json::from_slice(&answer.bytes().unwrap()).unwrap())
    }

    pub fn try_call(&self, command: Value) -> (u16, Value) {
        self.post(&format!("Bearer {TOKEN}"), &command.to_string())
    }

    #[track_caller]
    pub fn call(&self, command: Value) -> Value {
        let (status, reply) = self.try_call(command);
        assert_eq!(status, 200, "{reply}");
        reply
    }

    /// Opens `party`, admits Ana and grants her driftwood. Returns what admitting her said.
    pub fn start_party(&self, party: &str) -> Value {
        self.call(json!({ "command": "open", "party": party }));
        let ana = self.call(
            json!({ "command": "admit", "party": party, "account": "user-1", "name": "Ana" }),
        );
        self.call(json!({
            "command": "grant", "party": party, "player": ana["player"]["id"], "once": "start",
            "materials": [{ "material": "driftwood", "amount": 3 }],
        }));
        ana
    }

    /// Waits for `count` parcels, and settles them.
    pub fn settle(&self, count: usize) -> Vec<Value> {
        let list = || self.call(json!({ "command": "parcels" }));
        eventually("parcels", || list()["unsettled"] == count);
        let parcels = list()["parcels"].as_array().unwrap().clone();
        let ids: Vec<_> = parcels.iter().map(|parcel| &parcel["id"]).collect();
        self.call(json!({ "command": "settle", "parcels": ids }));
        parcels
    }
}

/// For what another process does in its own time.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "never saw {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
