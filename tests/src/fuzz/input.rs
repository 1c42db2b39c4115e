//! A fuzzer's bytes, read as choices.

/// Past its end it gives zeros.
pub(super) struct FuzzInput<'a>(pub &'a [u8]);

impl<'a> FuzzInput<'a> {
    pub(super) fn is_over(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub(super) fn bytes<const N: usize>(&mut self) -> [u8; N] {
        std::array::from_fn(|_| self.byte())
    }

    /// Mostly within `spread` of `base`, and now and then anything at all.
    pub(super) fn near(&mut self, base: i64, spread: i64) -> i64 {
        match self.byte() as i8 {
            i8::MIN => i64::from_le_bytes(self.bytes()),
            offset => base + i64::from(offset) * spread / i64::from(i8::MAX),
        }
    }

    /// Some bytes, after their length.
    pub(super) fn chunk(&mut self) -> &'a [u8] {
        let length = usize::from(u16::from_le_bytes(self.bytes())).min(self.0.len());
        self.0.split_off(..length).expect("the length is cut to fit")
    }

    /// The bytes that read as `choice`, and then as `chunk`.
    pub(super) fn record(choice: u8, chunk: &[u8]) -> Vec<u8> {
        [&[choice][..], &(chunk.len() as u16).to_le_bytes(), chunk].concat()
    }
}
