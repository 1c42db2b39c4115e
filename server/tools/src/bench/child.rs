//! The host's process, as the benchmark starts, hears and ends it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::meter::HostResults;

const LOG: &str = "host.log";

/// A line of the host's standard output, in the order that they come.
#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum HostMessage {
    Ready { addr: SocketAddr, invites: Vec<String> },
    Playing,
    Measuring,
    Results(HostResults),
    Error { message: String },
}

/// Dropping it ends the process and removes its files.
pub struct HostProcess {
    child: Child,
    lines: UnboundedReceiver<HostMessage>,
    folder: TempDir,
}

impl HostProcess {
    /// Runs this program's `bench-host` on `config`, logging as `serve` does, to a file.
    pub fn start(config: &str, more: impl FnOnce(&mut Command)) -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let file = |name| folder.path().join(name);
        fs::write(file("fight.toml"), config)?;

        let mut command = Command::new(std::env::current_exe()?);
        command.args(["bench-host", "--json", "--log", "info", "--bind", "127.0.0.1:0"]);
        command.arg("--config").arg(file("fight.toml")).arg("--data-dir").arg(file("data"));
        more(&mut command);
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().to_uppercase().starts_with("TIDEHOST_") {
                command.env_remove(name);
            }
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(File::create(file(LOG))?);
        let mut child = command.spawn()?;

        let stdout = BufReader::new(child.stdout.take().expect("it was piped"));
        let (sender, lines) = unbounded_channel();
        std::thread::spawn(move || {
            let lines = stdout.lines().map_while(Result::ok);
            let mut known = lines.filter_map(|line| serde_json::from_str(&line).ok());
            known.try_for_each(|line| sender.send(line).ok())
        });
        Ok(Self { child, lines, folder })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The next line. If the host has ended instead, the error has the end of its log.
    pub async fn next_message(&mut self) -> io::Result<HostMessage> {
        if let Some(line) = self.lines.recv().await {
            return Ok(line);
        }
        let status = self.child.wait()?;
        let log = fs::read_to_string(self.folder.path().join(LOG))?;
        let error = log.rfind("error: ").map_or("", |at| log[at..].trim());
        Err(io::Error::other(format!("the host ended early ({status}) {error}")))
    }
}

impl Drop for HostProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
