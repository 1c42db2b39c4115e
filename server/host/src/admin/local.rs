//! How `tidehost admin` reaches the console: a line of JSON each way, on a loopback port.
//!
//! The port and a token for this run are in a file that only the data folder's owner can read.
//! Unlike a Unix socket, this works on Windows and under a path of any length.

use std::fs;
use std::io::{self, Write};
use std::net::{self, Ipv4Addr};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::{Command, Console, Reason, Refusal, Reply};
use crate::admin::limits::{ADMIN_TIMEOUT, MAX_ADMIN_CONNECTIONS, MAX_COMMAND_BYTES};
use crate::pending::PendingConnections;
use crate::secrets::{is_same, random};
use crate::storage::data_dir::{self, DataDir};

const FILE_NAME: &str = "admin.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Credentials {
    version: u32,
    port: u16,
    token: String,
}

#[derive(Serialize, Deserialize)]
struct Request<C> {
    token: String,
    command: C,
}

/// Answers [`call`]s until it is dropped.
pub struct Listener {
    file: PathBuf,
    task: JoinHandle<()>,
}

impl Listener {
    /// Starts on the current runtime.
    pub fn start(folder: &DataDir, console: Console) -> io::Result<Self> {
        let file = folder.path().join(FILE_NAME);
        // One that a killed host left names a port that is no longer a host's.
        let _ = fs::remove_file(&file);
        let socket = net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let (port, token) = (socket.local_addr()?.port(), STANDARD.encode(random::<32>()));
        let credentials = Credentials { version: FORMAT_VERSION, port, token };
        data_dir::replace(&file, &serde_json::to_vec(&credentials)?)?;
        let task = tokio::spawn(accept(TcpListener::from_std(socket)?, credentials.token, console));
        Ok(Self { file, task })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.task.abort();
        let _ = fs::remove_file(&self.file);
    }
}

async fn accept(socket: TcpListener, token: String, console: Console) {
    let mut callers = PendingConnections::with_room_for(MAX_ADMIN_CONNECTIONS);
    loop {
        let Ok((stream, _)) = socket.accept().await else {
            // Out of file descriptors, most likely.
            sleep(ADMIN_TIMEOUT / 100).await;
            continue;
        };
        callers.admit(timeout(ADMIN_TIMEOUT, answer(stream, token.clone(), console.clone())));
    }
}

async fn answer(mut stream: TcpStream, token: String, console: Console) -> io::Result<()> {
    let mut line = Vec::new();
    BufReader::new((&mut stream).take(MAX_COMMAND_BYTES as u64))
        .read_until(b'\n', &mut line)
        .await?;
    let request: Request<_> = serde_json::from_slice(&line)?;
    if !is_same(&request.token, &token) {
        return Ok(());
    }
    let outcome = match Command::from_json(&request.command) {
        Ok(command) => console.run(command).await,
        Err(_) => Err(Reason::Invalid.because("the running host does not know this command")),
    };
    stream.write_all(&serde_json::to_vec(&outcome)?).await
}

/// Has the host that holds the data folder at `folder` carry out `command`.
pub fn call(folder: &Path, command: &Command) -> Result<Reply, Refusal> {
    let unavailable =
        |why: String| Reason::Unavailable.because(format!("{}: {why}", folder.display()));
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::PermissionDenied => {
            unavailable("only the owner of this data folder can give its host commands".into())
        }
        _ => unavailable(format!("the host on this data folder did not answer ({error})")),
    };
    if !DataDir::is_in_use(folder).map_err(failed)? {
        return Err(unavailable("no host is running on this data folder".into()));
    }
    exchange(folder, command).map_err(failed)?
}

fn exchange(folder: &Path, command: &Command) -> io::Result<Result<Reply, Refusal>> {
    let Credentials { version, port, token } = data_dir::json(&fs::read(folder.join(FILE_NAME))?)?;
    if version != FORMAT_VERSION {
        return Ok(Err(Reason::Unavailable.because("the host is another version of Tidehost")));
    }
    let line = serde_json::to_string(&Request { token, command })? + "\n";
    if line.len() > MAX_COMMAND_BYTES {
        return Ok(Err(too_long()));
    }
    let mut stream = net::TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_read_timeout(Some(ADMIN_TIMEOUT))?;
    stream.write_all(line.as_bytes())?;
    Ok(serde_json::from_reader(io::BufReader::new(stream))?)
}

/// The refusal of a command that is over the limit.
pub fn too_long() -> Refusal {
    Reason::Invalid.because(format!("a command has at most {MAX_COMMAND_BYTES} bytes"))
}
