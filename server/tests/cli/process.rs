//! Running the real binary and reading its JSON Lines.

use std::io::{BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::Value;

/// How long a process can be silent before the test fails. A loaded machine needs much of it.
const PATIENCE: Duration = Duration::from_secs(120);

/// The flags of a bad link.
pub const BAD_LINK: [&str; 6] = ["--rtt", "140ms", "--jitter", "20ms", "--loss", "5%"];

/// The binary with `args`, and none of the `TIDEHOST_` variables of whoever runs the tests.
pub fn tidehost(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tidehost"));
    let names = std::env::vars_os().map(|(name, _)| name);
    for name in names.filter(|name| name.as_encoded_bytes().starts_with(b"TIDEHOST_")) {
        command.env_remove(name);
    }
    // No call to a sidecar or to a host may take a proxy, and this one cannot work.
    command.env("http_proxy", "http://127.0.0.1:0").env("no_proxy", "example.org");
    command.args(args).stdin(Stdio::null());
    command
}

/// Runs `tidehost --json ARGS` to its end.
pub fn run(args: &[&str]) -> Finished {
    Process::start(&mut tidehost(args)).finish()
}

/// Starts `serve` on a free loopback port, and returns it with its invite.
pub fn serve(data_dir: &Path, args: &[&str]) -> (Process, String) {
    let mut command = tidehost(&["serve", "--bind", "127.0.0.1:0"]);
    let mut host = Process::start(command.arg("--data-dir").arg(data_dir).args(args));
    let invite = host.next("ready")["invite"].as_str().expect("an invite").to_owned();
    (host, invite)
}

/// A running `tidehost --json`. Dropping it kills it.
pub struct Process {
    pub child: Child,
    lines: Receiver<String>,
    stderr: std::fs::File,
}

/// What a process left behind.
#[derive(Debug)]
pub struct Finished {
    /// None if a signal killed it.
    pub code: Option<i32>,
    /// Those that were not read while it ran.
    pub lines: Vec<Value>,
    pub stderr: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let stderr = tempfile::tempfile().unwrap();
        command.arg("--json").stdout(Stdio::piped()).stderr(stderr.try_clone().unwrap());
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        Self { child, lines, stderr }
    }

    /// Waits for the next line whose `event` is this one, and drops those before it.
    pub fn next(&mut self, event: &str) -> Value {
        let found = std::iter::from_fn(|| self.line()).find(|line| line["event"] == event);
        found.unwrap_or_else(|| panic!("it ended with no {event} line: {}", self.stderr()))
    }

    /// Sends a signal, such as `INT`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for it to end.
    pub fn finish(mut self) -> Finished {
        let lines = std::iter::from_fn(|| self.line()).collect();
        Finished { code: self.child.wait().unwrap().code(), lines, stderr: self.stderr() }
    }

    fn line(&self) -> Option<Value> {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => Some(line.parse().unwrap_or_else(|_| panic!("not JSON: {line}"))),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the process has fallen silent"),
        }
    }

    fn stderr(&mut self) -> String {
        let mut text = String::new();
        self.stderr.rewind().and_then(|()| self.stderr.read_to_string(&mut text)).unwrap();
        text
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Finished {
    /// The last line, of a process that succeeded.
    #[track_caller]
    pub fn last(&self) -> &Value {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.lines.last().expect("it wrote a line")
    }

    /// Checks that it failed with this status, and that standard error has these words.
    #[track_caller]
    pub fn assert_failed(&self, code: i32, words: &str) {
        assert!(self.code == Some(code) && self.stderr.contains(words), "{self:?}");
    }
}
