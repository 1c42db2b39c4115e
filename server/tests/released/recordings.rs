//! Each `replay` command gives what the release gave.

use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use serde_json::{Value, json};
use tidehost_protocol::frame::FrameReceiver;
use tidehost_protocol::{Control, Message, Welcome};

use crate::process::{Process, run, tidehost};
use crate::{assert_holds, fixture, json_fixture};

const RECORDINGS: [&str; 4] = ["real-time", "turn-based", "demo", "crowd"];

fn path(name: &str) -> String {
    fixture(&format!("{name}.tide")).to_str().unwrap().into()
}

fn released_export(name: &str) -> Vec<Value> {
    let file = File::open(fixture(&format!("{name}.export.jsonl.zst"))).unwrap();
    let text = String::from_utf8(zstd::decode_all(file).unwrap()).unwrap();
    text.lines().map(|line| line.parse().unwrap()).collect()
}

/// It is true of every build but the one that made the recording.
fn forget_other_rule_code(line: &mut Value) {
    line.as_object_mut().unwrap().remove("other_rule_code").unwrap();
}

#[track_caller]
fn assert_all_hold(now: &[Value], released: &[Value]) {
    now.iter().zip(released).for_each(|(now, released)| assert_holds(now, released));
    assert_eq!(now.len(), released.len());
}

#[test]
fn every_tick_and_state_hash_verifies() {
    for name in RECORDINGS {
        let mut released = json_fixture(&format!("{name}.report.json"))["verdict"].take();
        forget_other_rule_code(&mut released);
        assert!(released["outcome"] == "same" && released["hashes"] != 0);
        assert_holds(&run(&["replay", "verify", &path(name)]).lines[0], &released);
    }
}

/// The release had no limit on cancels, and let a reload change an attack under way.
#[test]
fn a_recording_keeps_the_rules_that_have_since_changed() {
    let verdict = &run(&["replay", "verify", &path("held")]).lines[0];
    assert_holds(verdict, &json!({ "outcome": "same", "whole": true }));
    assert!(verdict["hashes"].as_u64().unwrap() >= 10);
}

#[test]
fn the_report_has_the_same_figures() {
    for name in RECORDINGS {
        let mut released = json_fixture(&format!("{name}.report.json"));
        forget_other_rule_code(&mut released["verdict"]);
        let report = run(&["replay", "report", &path(name), "--what-if-rewind", "200ms"]);
        // The release counted no hit in a turn-based encounter.
        if name == "turn-based" {
            for (at, hits) in [4, 1].into_iter().enumerate() {
                released["players"][at]["hits_taken"] = hits.into();
            }
        }
        // It also blamed something else for some swings whose target had just died.
        let misses = report.last()["misses"].as_array().unwrap();
        for (now, then) in misses.iter().zip(released["misses"].as_array_mut().unwrap()) {
            if now["reason"] == "already_dead" && then["reason"] != "already_dead" {
                *then = json!({ "tick": then["tick"], "player": then["player"] });
            }
        }
        assert_holds(report.last(), &released);
    }
}

#[test]
fn the_export_has_the_same_lines() {
    for name in RECORDINGS {
        let mut released = released_export(name);
        forget_other_rule_code(&mut released[0]);
        assert_all_hold(&run(&["replay", "export", &path(name)]).lines, &released);
    }
}

#[test]
fn the_browser_is_served_the_same_views_events_names_rules_and_encounters() {
    for name in RECORDINGS {
        let (served, released) = (watch(name), released_export(name));
        let of = |lines: &[Value], event: &str| -> Vec<_> {
            lines.iter().filter(|line| line["event"] == event).cloned().collect()
        };
        let views = of(&released, "view");
        assert_all_hold(&of(&served, "view"), &views);

        // The viewer shows what happens between the first view and the last.
        let shown = views[0]["tick"].as_u64().unwrap() + 1
            ..=views.last().unwrap()["tick"].as_u64().unwrap();
        let mut happened = of(&released, "happened");
        happened.retain(|line| shown.contains(&line["tick"].as_u64().unwrap()));
        assert_all_hold(&of(&served, "happened"), &happened);
        for event in ["named", "rules", "encounter"] {
            let mut released = of(&released, event);
            released.iter_mut().for_each(|line| drop(line.as_object_mut().unwrap().remove("tick")));
            assert_all_hold(&of(&served, event), &released);
        }
    }
}

/// What `replay watch` serves, read as the page reads it, in the form of an export's lines.
fn watch(name: &str) -> Vec<Value> {
    let mut process = Process::start(&mut tidehost(&["replay", "watch", &path(name), "--no-open"]));
    let ready = process.next("ready");
    let link = ready["page"].as_str().unwrap();
    let index: Value = serde_json::from_slice(&get(link, "index.json")).unwrap();
    let view_line = |view: Value| {
        let mut line = json!({ "event": "view" });
        line.as_object_mut().unwrap().extend(view.as_object().unwrap().clone());
        line
    };
    let named = |player, name| json!({ "event": "named", "player": player, "name": name });
    let mut lines = Vec::new();
    for (number, start) in index["starts"].as_array().unwrap().iter().enumerate() {
        let part = get(link, &number.to_string());
        let mut messages = split(&part);
        let Welcome { names, rulebook, view, .. } =
            Welcome::decode(messages.next().unwrap()).unwrap();
        assert_eq!(view.tick, *start);
        let first_view = view_line(json!(view));
        if number == 0 {
            lines.push(json!({ "event": "rules", "rulebook": rulebook }));
            lines.extend(names.into_iter().map(|(player, name)| named(player, name)));
            lines.push(first_view);
        } else {
            assert_eq!(lines.iter().rfind(|line| line["event"] == "view"), Some(&first_view));
        }
        let mut frames = FrameReceiver::new(view);
        for message in messages {
            let (is_frame, bytes) = (message[0] == 1, &message[3..]);
            if is_frame {
                frames.receive(bytes).unwrap();
                let news = frames.poll().unwrap().unwrap_or_default();
                let events = news.events.into_iter();
                lines.extend(
                    events.map(|e| json!({ "event": "happened", "tick": e.tick, "what": e.event })),
                );
                lines.extend(news.view.map(|view| view_line(json!(view))));
                continue;
            }
            lines.push(match Control::decode(bytes).unwrap() {
                Control::Named { player, name } => named(player, name),
                Control::Rules(mut new) => {
                    // A client keeps its obstacles through new rules.
                    for (land, old) in Arc::make_mut(&mut new).lands.iter_mut().zip(&rulebook.lands)
                    {
                        (land.walls, land.water) = (old.walls.clone(), old.water.clone());
                    }
                    json!({ "event": "rules", "rulebook": new })
                }
                Control::Tactics(what) => json!({ "event": "encounter", "what": what }),
                other => panic!("{other:?}"),
            });
        }
    }
    lines
}

fn split(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = u32::from_le_bytes(bytes.split_off(..4)?.try_into().unwrap());
        bytes.split_off(..length as usize)
    })
}

fn get(link: &str, name: &str) -> Vec<u8> {
    let (address, key) = (link.split('/').nth(2).unwrap(), link.rsplit('=').next().unwrap());
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), Vec::new());
    write!(stream, "GET /{key}/{name} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n")
        .unwrap();
    stream.read_to_end(&mut answer).unwrap();
    assert!(answer.starts_with(b"HTTP/1.1 200"));
    answer.split_off(answer.windows(4).position(|gap| gap == b"\r\n\r\n").unwrap() + 4)
}
