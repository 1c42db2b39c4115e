//! What a released Tidehost stored opens whole. `../fixtures/README.md` says what each file holds.

mod data_folder;
#[allow(dead_code, reason = "the tests of the commands use the rest")]
#[path = "../cli/process.rs"]
mod process;
mod recordings;

use std::path::{Path, PathBuf};

use serde_json::Value;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/ed98b8d").join(name)
}

fn json_fixture(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(fixture(name)).unwrap()).unwrap()
}

/// Whether `now` has all that `released` has. A later release may add fields.
fn holds(now: &Value, released: &Value) -> bool {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            released.iter().all(|(key, old)| now.get(key).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(now), Value::Array(released)) => {
            now.len() == released.len() && now.iter().zip(released).all(|(a, b)| holds(a, b))
        }
        _ => now == released,
    }
}

#[track_caller]
fn assert_holds(now: &Value, released: &Value) {
    assert!(holds(now, released), "\n     now: {now}\nreleased: {released}");
}
