//! Recordings of real sessions, and what `replay` makes of them.

mod damage;
mod exactness;
mod folder;
mod report;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use tidehost_config::Config;
use tidehost_host::Setup;
use tidehost_host::session::Session;
use tidehost_host::storage::recording::{ReadError, Reader, Recorder};
use tidehost_tests::Rig;
use tidehost_tools::bots::BotPool;
use tidehost_tools::link::Link;
use tidehost_tools::replay::{self, Verdict};

/// The magic and the version.
const FRONT_BYTES: usize = 16;

fn party() -> Config {
    let toml = include_str!("../../../../config/examples/party.toml");
    Config::from_toml(toml, Path::new("party.toml")).unwrap()
}

fn fighters(count: usize, seconds: u64, link: Link) -> BotPool {
    BotPool { links: link.into(), ..BotPool::of(count, Duration::from_secs(seconds)) }
}

/// A host that records to a folder of its own.
struct RecordingRig {
    rig: Rig,
    recorder: Recorder,
    folder: TempDir,
}

impl RecordingRig {
    fn new(config: Config) -> Self {
        Self::with(config, tempfile::tempdir().unwrap(), 1 << 30, Setup::default())
    }

    fn with(config: Config, folder: TempDir, cap_bytes: u64, setup: Setup) -> Self {
        let recorder = Recorder::to_folder(folder.path(), cap_bytes, config.game_toml()).unwrap();
        let sessions = Session::many(Arc::new(config.rules), 1);
        let rig = Rig::with_setup(Setup { sessions, recorder: Some(recorder.clone()), ..setup });
        Self { rig, recorder, folder }
    }

    fn files(&self) -> Vec<PathBuf> {
        self.recorder.flush();
        files_in(self.folder.path())
    }

    /// Stops the host, and gives its recordings in the order of play.
    async fn finish(self) -> Vec<Vec<u8>> {
        self.rig.host.stop().await;
        self.recorder.flush();
        let files = files_in(self.folder.path()).into_iter();
        let mut recordings: Vec<_> = files.map(|path| fs::read(path).unwrap()).collect();
        recordings.retain(|recording| Reader::new(&recording[..]).is_ok());
        recordings
            .sort_by_key(|recording| Reader::new(&recording[..]).unwrap().header().first_tick);
        recordings
    }

    async fn only_recording(self) -> Vec<u8> {
        let [recording] = self.finish().await.try_into().expect("there is one recording");
        recording
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn verify(recording: &[u8]) -> Result<Verdict, ReadError> {
    replay::verify(Reader::new(recording)?)
}

fn export(recording: &[u8]) -> Result<Vec<Value>, ReadError> {
    let mut text = Vec::new();
    replay::export(Reader::new(recording)?, true, &mut text)?;
    Ok(String::from_utf8(text).unwrap().lines().map(|line| line.parse().unwrap()).collect())
}

fn lines_of<'a>(lines: &'a [Value], event: &'a str) -> impl Iterator<Item = &'a Value> + Clone {
    lines.iter().filter(move |line| line["event"] == event)
}

/// Each block, and where it ends, read as `docs/storage.md` says and not by the reader.
fn unpack(recording: &[u8]) -> Vec<(Vec<u8>, usize)> {
    let (mut blocks, mut at) = (Vec::new(), FRONT_BYTES);
    while let Some((length, rest)) = recording[at..].split_first_chunk() {
        let length = u32::from_le_bytes(*length) as usize;
        at += 4 + length;
        blocks.push((zstd::decode_all(&rest[..length]).unwrap(), at));
    }
    blocks
}

fn pack(block: &[u8]) -> Vec<u8> {
    let packed = zstd::bulk::compress(block, 1).unwrap();
    [&(packed.len() as u32).to_le_bytes(), &packed[..]].concat()
}

/// The same recording with one block changed.
fn edited(recording: &[u8], number: usize, edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut blocks: Vec<_> = unpack(recording).into_iter().map(|(block, _)| block).collect();
    edit(&mut blocks[number]);
    let blocks = blocks.iter().flat_map(|block| pack(block));
    recording[..FRONT_BYTES].iter().copied().chain(blocks).collect()
}

fn with_header(recording: &[u8], field: &str, value: Value) -> Vec<u8> {
    edited(recording, 0, |block| {
        let mut header: Value = serde_json::from_slice(block).unwrap();
        header[field] = value;
        *block = header.to_string().into();
    })
}
