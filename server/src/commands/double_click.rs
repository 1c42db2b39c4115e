//! What `tidehost.exe` does when Explorer starts it, with no command and in a window of its own.

use std::io::{self, IsTerminal, Write};

use tidehost_protocol::Invite;

use super::{runtime, signals, windows};

const MENU: &str = "\
Tidehost

  1  Host a game for friends on your own network
  2  Host a game for friends anywhere, through a public relay
  3  Join a friend's game
";

/// The command line that the user chooses, or None if this was no double click.
pub(super) fn ask() -> Option<Vec<String>> {
    if std::env::args_os().len() > 1 || !io::stdin().is_terminal() || !windows::owns_console() {
        return None;
    }
    let _ = writeln!(io::stderr(), "{MENU}");
    loop {
        let _ = write!(io::stderr(), "Type a number or paste an invite, and press Enter [1]: ");
        let answer = io::stdin().lines().next()?.ok()?;
        let command: &[&str] = match answer.trim() {
            "" | "1" => &["host"],
            "2" => &["host", "--online"],
            "3" => &["play", "-"],
            pasted if pasted.parse::<Invite>().is_ok() => &["play", "--", pasted],
            _ => continue,
        };
        return Some(["tidehost"].iter().chain(command).map(ToString::to_string).collect());
    }
}

/// Keeps the window, and the error in it, until the user closes it. It does not wait for a key,
/// since the host's console may still be reading them.
pub(super) fn keep_window() {
    let _ = writeln!(io::stderr(), "\nYou can close this window.");
    if let (Ok(runtime), Ok(closed)) = (runtime(), signals::stop_requested()) {
        runtime.block_on(closed);
    }
}
