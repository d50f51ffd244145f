//! A body of blocks, each with its length and its own checksum. An empty block is the last.

use std::io::Write;

use super::integrity::{ChecksumSeed, cut_short, damaged, take};
use crate::error::Result;
use crate::parse::input::Input;
use crate::write::output::Output;

const BLOCK_BYTES: usize = 1 << 16;

pub(super) struct BlockWriter<'a, 'b> {
    /// The data of the block that is being filled.
    pub(super) data: Vec<u8>,
    number: u64,
    seed: &'a ChecksumSeed,
    out: &'a mut Output<'b>,
}

impl<'a, 'b> BlockWriter<'a, 'b> {
    pub(super) fn new(seed: &'a ChecksumSeed, out: &'a mut Output<'b>) -> Self {
        Self { data: Vec::with_capacity(BLOCK_BYTES), number: 0, seed, out }
    }

    /// Starts a new block unless the current one has room for `bytes` more.
    #[inline]
    pub(super) fn make_room(&mut self, bytes: usize) -> Result<()> {
        if self.data.len() + bytes > BLOCK_BYTES { self.write_block() } else { Ok(()) }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        if !self.data.is_empty() {
            self.write_block()?;
        }
        self.write_block()
    }

    fn write_block(&mut self) -> Result<()> {
        let mut checksum = self.seed.for_part(self.number);
        checksum.update(&self.data);
        self.out.write_all(&(self.data.len() as u32).to_le_bytes())?;
        self.out.write_all(&self.data)?;
        self.out.write_all(&checksum.finalize().to_le_bytes())?;
        self.data.clear();
        self.number += 1;
        Ok(())
    }
}

/// Hands each block's data to `read`, which returns `None` if the data is invalid.
pub(super) fn read(
    input: &mut Input<'_>,
    seed: &ChecksumSeed,
    mut read: impl FnMut(&[u8]) -> Option<Result<()>>,
) -> Result<()> {
    for number in 0.. {
        let error_here = |what: &str| damaged(format!("block {} {what}", number + 1));
        let length = u32::from_le_bytes(take(input)?) as usize;
        if length > BLOCK_BYTES {
            return Err(error_here("has an impossible length"));
        }
        let (block, stored) = input.peek_exact(length + 4).ok_or_else(cut_short)?.split_at(length);
        let mut checksum = seed.for_part(number);
        checksum.update(block);
        if stored != checksum.finalize().to_le_bytes() {
            return Err(error_here("fails its checksum"));
        }
        read(block).unwrap_or_else(|| Err(error_here("is invalid")))?;
        input.consume(length + 4);
        if length == 0 {
            break;
        }
    }
    Ok(())
}
