//! Recordings. A block's checksum would turn away nearly every mutation, so an input can also be a
//! bare list of entries, which is then packed behind a good header.

use std::sync::LazyLock;
use std::{fs, io};

use tidehost_host::storage::recording::{Decoder, Kind, ReadError, Reader};
use tidehost_protocol::stored;
use tidehost_sim::World;
use tidehost_tools::replay;

use super::files::refuse;
use super::session;

/// The first byte of an input says which it is.
const FILE: u8 = 0;
const ENTRIES: u8 = 1;
/// The magic and the version.
const FRONT_BYTES: usize = 16;

/// Made by this build, whose inputs and snapshot can therefore be read.
static SAMPLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    session::record(&session::seeds()[0][..40], file.path());
    fs::read(file).expect("it has just been written")
});

/// All of the sample up to its first block of entries, less the config, which is only copied out.
static HEAD: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut header = sample().header().clone();
    header.config = "".into();
    [&SAMPLE[..FRONT_BYTES], &block(&serde_json::to_vec(&header).expect("plain data"))].concat()
});

fn sample() -> Reader<&'static [u8]> {
    Reader::new(SAMPLE.as_slice()).expect("the sample reads")
}

fn block(bytes: &[u8]) -> Vec<u8> {
    let packed = zstd::bulk::compress(bytes, 1).expect("any bytes compress");
    [&(packed.len() as u32).to_le_bytes(), packed.as_slice()].concat()
}

pub(super) fn read(bytes: &[u8]) -> bool {
    let file = match bytes.split_first() {
        Some((&FILE, file)) => file.to_vec(),
        Some((_, entries)) => [HEAD.as_slice(), &block(entries)].concat(),
        None => Vec::new(),
    };
    decode(&file).map_or_else(|error| refuse(&error), |()| true)
}

/// The snapshot is decoded and not run: the rules trust their state.
fn decode(file: &[u8]) -> Result<(), ReadError> {
    let mut reader = Reader::new(file)?;
    let decoder = Decoder::new(&reader);
    if let Some((Kind::Snapshot, bytes)) = reader.next_entry()? {
        let _ = decoder.snapshot(bytes).map(|state| World::restore(session::rules(), &state));
    }
    replay::export(Reader::new(file)?, true, io::sink())
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let (mut reader, mut entries) = (sample(), vec![ENTRIES]);
    while let Some((kind, bytes)) = reader.next_entry().expect("the sample reads") {
        stored::append(&(kind, bytes.len()), &mut entries);
        entries.extend(bytes);
    }
    vec![[&[FILE], SAMPLE.as_slice()].concat(), entries]
}
