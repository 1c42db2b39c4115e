//! A recording's entries, from any bytes, in bounded memory and in time that follows their length.

use std::fmt::Display;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use tidehost_protocol::stored;
use zstd::bulk::Decompressor;
use zstd::zstd_safe::{compress_bound, get_frame_content_size};

use super::format::MAGIC;
use super::{FORMAT_VERSION, Header, Kind, Schema, v1};
use crate::storage::limits::{MAX_RECORDING_BLOCK_BYTES, MAX_RECORDING_GROWTH};

/// Why a recording cannot be read, or read further. A file that was cut short is no error.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum ReadError {
    #[error("it is not a Tidehost recording")]
    NotARecording,
    #[error("it ends before its first tick")]
    Empty,
    #[error("it is in format version {0}, which needs a newer Tidehost")]
    Format(u16),
    #[error("it is damaged in the block at byte {at}: {}", cause.escape_debug())]
    Damaged { at: u64, cause: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Reads a recording from its start, one block at a time.
pub struct Reader<R> {
    version: u16,
    header: Header,
    schema: Arc<Schema>,
    blocks: Blocks<R>,
    /// How much of the block has been given out.
    used: usize,
    is_whole: bool,
}

impl<R: Read> Reader<R> {
    /// Reads the header.
    pub fn new(mut source: R) -> Result<Self, ReadError> {
        let front = read_up_to(&mut source, MAGIC.len() + 2)?;
        let version = match front.strip_prefix(MAGIC) {
            Some(&[low, high]) => match u16::from_le_bytes([low, high]) {
                known @ 1..=FORMAT_VERSION => known,
                other => return Err(ReadError::Format(other)),
            },
            None if !MAGIC.starts_with(&front) => return Err(ReadError::NotARecording),
            _ => return Err(ReadError::Empty),
        };
        let (decompressor, block, start, unpacked) = Default::default();
        let end = front.len() as u64;
        let mut blocks = Blocks { source, decompressor, block, start, end, unpacked };
        if !blocks.advance()? {
            return Err(ReadError::Empty);
        }
        let header: Header =
            serde_json::from_slice(&blocks.block).map_err(|e| blocks.damaged(e))?;
        let schema = match version {
            1 => v1::schema().into(),
            _ => header.schema.clone().ok_or_else(|| blocks.damaged("it has no schema"))?,
        };
        schema.check().map_err(|error| blocks.damaged(error))?;
        Ok(Self { version, header, schema, used: blocks.block.len(), blocks, is_whole: false })
    }

    /// The version of its format.
    pub fn version(&self) -> u16 {
        self.version
    }

    pub(super) fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// What the recording says of itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The next entry; none after the last whole block.
    pub fn next_entry(&mut self) -> Result<Option<(Kind, &[u8])>, ReadError> {
        while self.used == self.blocks.block.len() {
            if !self.blocks.advance()? {
                return Ok(None);
            }
            self.used = 0;
        }
        let mut rest = &self.blocks.block[self.used..];
        let (kind, length): (Kind, usize) = stored::take(&mut rest).map_err(|e| self.damaged(e))?;
        let payload = rest.get(..length).ok_or_else(|| self.blocks.damaged("an entry is cut"))?;
        self.used = self.blocks.block.len() - rest.len() + length;
        self.is_whole = kind == Kind::End;
        Ok(Some((kind, payload)))
    }

    /// After the last entry: whether the host closed the file, as it does unless it crashed, ran
    /// out of disk or is still writing.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Where the block of the last entry begins.
    pub fn block_offset(&self) -> u64 {
        self.blocks.start
    }

    /// The error for an entry that cannot be read, with its place in the file.
    pub fn damaged(&self, cause: impl Display) -> ReadError {
        self.blocks.damaged(cause)
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Goes on from a [`Self::block_offset`].
    pub fn seek(&mut self, offset: u64) -> io::Result<()> {
        (self.used, self.blocks.unpacked) = (self.blocks.block.len(), 0);
        self.blocks.end = self.blocks.source.seek(SeekFrom::Start(offset))?;
        Ok(())
    }
}

struct Blocks<R> {
    source: R,
    decompressor: Decompressor<'static>,
    block: Vec<u8>,
    /// Where the block is in the file.
    start: u64,
    end: u64,
    /// Of all blocks so far.
    unpacked: u64,
}

impl<R: Read> Blocks<R> {
    /// False if no whole block is left.
    fn advance(&mut self) -> Result<bool, ReadError> {
        let Ok(prefix) = read_up_to(&mut self.source, 4)?.try_into() else { return Ok(false) };
        let length = u32::from_le_bytes(prefix) as usize;
        self.start = self.end;
        if length > compress_bound(MAX_RECORDING_BLOCK_BYTES) {
            return Err(self.damaged("its length is over the limit"));
        }
        let packed = read_up_to(&mut self.source, length)?;
        // A power cut can leave zeros where the last blocks should be.
        if length == 0 || packed.len() < length {
            return Ok(false);
        }
        self.end += (prefix.len() + length) as u64;

        let size = get_frame_content_size(&packed).ok().flatten();
        let size = size.ok_or_else(|| self.damaged("it is not a zstd frame"))?;
        let most = MAX_RECORDING_BLOCK_BYTES as u64;
        self.unpacked = self.unpacked.saturating_add(size);
        if size > most || self.unpacked > 2 * most + MAX_RECORDING_GROWTH * self.end {
            return Err(self.damaged("it unpacks to more than the limit"));
        }
        let block = self.decompressor.decompress(&packed, size as usize);
        self.block = block.map_err(|error| self.damaged(error))?;
        Ok(true)
    }

    fn damaged(&self, cause: impl Display) -> ReadError {
        ReadError::Damaged { at: self.start, cause: cause.to_string() }
    }
}

/// Memory is taken as bytes come, so a length that lies costs nothing.
fn read_up_to(source: &mut impl Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
