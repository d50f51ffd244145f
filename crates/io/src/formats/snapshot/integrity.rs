//! Checksums, and the errors for a snapshot that is damaged or ends early.

use crc32fast::Hasher;

use crate::error::{Error, ErrorKind, Result};
use crate::parse::input::Input;

/// The checksum state after the header. Each row's or block's checksum starts from this and from
/// its own number, so that a part which is missing, moved, or left over from another snapshot is
/// noticed.
#[derive(Clone, Debug)]
pub(super) struct ChecksumSeed(pub(super) Hasher);

impl ChecksumSeed {
    pub(super) fn for_part(&self, number: u64) -> Hasher {
        let mut hasher = self.0.clone();
        hasher.update(&number.to_le_bytes());
        hasher
    }
}

pub(super) fn take<const N: usize>(input: &mut Input<'_>) -> Result<[u8; N]> {
    let bytes = *input.look_ahead(N).first_chunk().ok_or_else(cut_short)?;
    input.consume(N);
    Ok(bytes)
}

pub(super) fn cut_short() -> Error {
    Error::truncated("the end of the snapshot is missing")
}

pub(super) fn damaged(cause: impl Into<String>) -> Error {
    ErrorKind::DamagedSnapshot(cause.into()).into()
}
