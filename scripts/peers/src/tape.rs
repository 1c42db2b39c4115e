//! Reads a tape, which `scripts/measure/tape.py` describes and writes.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

const CHANGE_BYTES: usize = 13;
const GONE: u8 = 255;

/// All of a body that is new or has changed.
pub struct Change {
    pub slot: usize,
    pub is_gone: bool,
    pub x: u16,
    pub y: u16,
    pub facing: u8,
    pub kind: u8,
    pub state: u8,
    pub ends: u16,
    pub hp: u16,
}

/// It holds one step at a time, so that it adds next to nothing to a server's memory.
pub struct Tape {
    file: BufReader<File>,
    step: Vec<u8>,
}

impl Tape {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { file: BufReader::new(File::open(path)?), step: Vec::new() })
    }

    /// The next changes, and the packed events.
    pub fn next_step(&mut self) -> io::Result<(impl Iterator<Item = Change>, &[u8])> {
        let mut header = [0; 8];
        self.file.read_exact(&mut header)?;
        let [change_bytes, event_bytes] =
            [0, 1].map(|at| u32::from_le_bytes(header.as_chunks().0[at]) as usize);
        self.step.resize(change_bytes + event_bytes, 0);
        self.file.read_exact(&mut self.step)?;
        let (changes, events) = self.step.split_at(change_bytes);
        Ok((changes.as_chunks().0.iter().map(Change::read), events))
    }
}

impl Change {
    fn read(bytes: &[u8; CHANGE_BYTES]) -> Self {
        let [slot, x, y, ends, hp] =
            [0, 2, 4, 9, 11].map(|at| u16::from_le_bytes([bytes[at], bytes[at + 1]]));
        let [facing, kind, state] = [bytes[6], bytes[7], bytes[8]];
        Self { slot: slot.into(), is_gone: state == GONE, x, y, facing, kind, state, ends, hp }
    }
}
