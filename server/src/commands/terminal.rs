//! The console on standard input. Its thread does all the waiting, and ends when the input does.

use std::io::{self, BufRead, IsTerminal, Read};
use std::time::Duration;

use serde_json::json;
use tidehost_host::admin::limits::MAX_COMMAND_BYTES;
use tidehost_host::admin::{Console, NotACommand, Reason, Refusal, local};

use super::write_queue::{STDERR, STDOUT};
use super::{Failure, Output};

/// How often a host in the background of a shell looks whether it has the terminal again.
const BACKGROUND_POLL: Duration = Duration::from_secs(1);

pub(super) fn start_console(console: Console, output: Output) -> io::Result<()> {
    if io::stdin().is_terminal() {
        fail_background_reads();
        output.words("Type `help` for the console's commands.");
    }
    let thread = std::thread::Builder::new().name("console".into());
    thread.spawn(move || read_lines(&console, output)).map(drop)
}

fn read_lines(console: &Console, output: Output) {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        let outcome = match (&mut input).take(MAX_COMMAND_BYTES as u64).read_until(b'\n', &mut line)
        {
            Err(_) if input.is_terminal() => {
                std::thread::sleep(BACKGROUND_POLL);
                continue;
            }
            Ok(0) | Err(_) => return,
            Ok(MAX_COMMAND_BYTES) if !line.ends_with(b"\n") => {
                let _ = input.skip_until(b'\n');
                Err(local::too_long())
            }
            Ok(_) => execute(&line, console, output),
        };
        if let Err(refusal) = outcome {
            Failure::Refused(refusal).report(output);
            STDERR.flush(Duration::MAX);
        }
        // It waits for the reader, so that answers cannot pile up.
        STDOUT.flush(Duration::MAX);
    }
}

fn execute(line: &[u8], console: &Console, output: Output) -> Result<(), Refusal> {
    let line =
        str::from_utf8(line).map_err(|_| Reason::Invalid.because("the line is not UTF-8"))?;
    let line = line.trim_start_matches('\u{feff}').trim();
    if line.is_empty() || line.starts_with('#') {
        return Ok(());
    }
    if line.chars().any(|c| c.is_control() && c != '\t') {
        return Err(Reason::Invalid.because("the line has a control character, or is not UTF-8"));
    }
    match line.parse() {
        Ok(command) => {
            console.run_blocking(command).map(|reply| output.say("reply", &reply, &reply))?
        }
        Err(NotACommand::Help(text)) => output.say("help", &json!({ "text": text }), &text),
        Err(NotACommand::Mistake(text)) => return Err(Reason::Invalid.because(text)),
    }
    Ok(())
}

/// A background process that reads its terminal is suspended, players and all, unless it ignores
/// SIGTTIN. Then the read fails.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot ignore a signal")]
fn fail_background_reads() {
    // SAFETY: no handler is installed, so nothing runs in a signal's context.
    unsafe { libc::signal(libc::SIGTTIN, libc::SIG_IGN) };
}

/// Windows has no job control.
#[cfg(not(unix))]
fn fail_background_reads() {}
