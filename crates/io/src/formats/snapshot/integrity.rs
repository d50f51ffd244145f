//! Checksums, and the errors for a snapshot that is damaged or ends early.

use crc32fast::Hasher;

use crate::error::{Error, ErrorKind, Result};
use crate::parse::input::Input;

/// Ties each part's checksum to its header and its number, so that a part which is missing,
/// moved, or left over from another snapshot is noticed.
#[derive(Clone, Debug)]
pub(super) struct Seal(pub(super) Hasher);

impl Seal {
    pub(super) fn part(&self, number: u64) -> Hasher {
        let mut hasher = self.0.clone();
        hasher.update(&number.to_le_bytes());
        hasher
    }
}

pub(super) fn take<const N: usize>(input: &mut Input<'_>) -> Result<[u8; N]> {
    let bytes = *input.look(N).first_chunk().ok_or_else(cut_short)?;
    input.consume(N);
    Ok(bytes)
}

pub(super) fn cut_short() -> Error {
    Error::truncated("the end of the snapshot is missing")
}

pub(super) fn damaged(cause: impl Into<String>) -> Error {
    ErrorKind::DamagedSnapshot(cause.into()).into()
}
