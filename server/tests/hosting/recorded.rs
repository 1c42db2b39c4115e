//! Finding what a host has recorded.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use tempfile::tempdir;

use crate::process::{run, tidehost};
use crate::support::{start, text};

#[test]
fn the_exit_names_the_recording_which_is_listed_and_is_the_one_to_watch() {
    let folder = tempdir().unwrap();
    let data = folder.path().to_str().unwrap();
    run(&["replay", "watch", "--data-dir", data]).assert_failed(2, "no recording in");
    let farewells = [(); 2].map(|()| {
        let mut command =
            tidehost(&["serve", "--bind", "127.0.0.1:0", "--log", "off", "--data-dir", data]);
        let mut host = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(host.stdout.take().unwrap()).lines().map(Result::unwrap);
        let invite = lines.find(|line| line.starts_with("tidehost://")).unwrap();
        run(&["bot", &invite, "--duration", "200ms"]).last();
        writeln!(host.stdin.as_ref().unwrap(), "stop").unwrap();
        let farewell = lines.find_map(|line| Some(line.strip_prefix("Recorded in ")?.to_owned()));
        lines.for_each(drop);
        assert!(host.wait().unwrap().success());
        farewell.unwrap()
    });

    std::fs::write(folder.path().join("recordings/notes.txt"), "no recording").unwrap();
    let listed = run(&["replay", "list", "--data-dir", data]).lines;
    assert_eq!(listed.iter().map(|line| text(&line["file"])).collect::<Vec<_>>(), farewells);
    let (_viewer, ready) =
        start(folder.path(), &["replay", "watch", "--no-open", "--at", "1:02.5"]);
    assert_eq!(ready["file"], farewells[1]);
    assert!(text(&ready["page"]).ends_with("&at=6250"), "{ready}");
}
