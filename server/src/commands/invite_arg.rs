//! The invite that a command is given: on standard input, or as an argument, which `ps` shows.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use clap::Args;
use tidehost_protocol::{Invite, InviteError};

use super::Failure;

/// How much of standard input is searched for an invite.
const MAX_PASTE_BYTES: u64 = 16 << 10;

#[derive(Args)]
pub(super) struct InviteArg {
    /// The tidehost:// line that the host printed. Other users of this machine can see an
    /// argument, so `-` reads it from standard input
    // It is plain text, since clap would repeat a bad one, secret and all.
    #[arg(value_name = "INVITE")]
    words: Vec<String>,
}

impl InviteArg {
    pub(super) fn is_given(&self) -> bool {
        !self.words.is_empty()
    }

    /// With no argument, it comes from standard input.
    pub(super) fn read(&self) -> Result<Invite, Failure> {
        // The shell splits a message that was pasted with no quotes.
        match self.words.join("\n").as_str() {
            "" | "-" => read_stdin(),
            text => text.parse().map_err(Failure::input),
        }
    }
}

/// It reads no further than the invite's last line, since the input may stay open.
fn read_stdin() -> Result<Invite, Failure> {
    let is_terminal = io::stdin().is_terminal();
    let (mut input, mut pasted) = (io::stdin().lock().take(MAX_PASTE_BYTES), Vec::new());
    let mut prompt = "Paste the invite, and press Enter: ";
    loop {
        if is_terminal {
            let _ = write!(io::stderr(), "{prompt}");
        }
        let start = pasted.len();
        let is_end = input.read_until(b'\n', &mut pasted)? == 0
            || (is_terminal && pasted[start..].trim_ascii().is_empty());
        match String::from_utf8_lossy(&pasted).parse() {
            Ok(invite) => return Ok(invite),
            Err(InviteError::Scheme) if is_end => {
                return Err(Failure::input(
                    "standard input holds no invite, which is a line that starts with tidehost://",
                ));
            }
            Err(error) if is_end => return Err(Failure::input(error)),
            Err(_) => prompt = "That is not a whole invite. Paste the rest, or press Enter: ",
        }
    }
}
