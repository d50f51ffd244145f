//! Writing one file from many hosts.
//!
//! A network file system may write back a whole page for any change to it, and so undo another
//! host's part of that page. So a rank writes only the aligned blocks that lie wholly within its
//! part of the file. The leader writes the partial blocks at both ends of every part.

use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;

/// The largest page size of common systems.
const BLOCK: u64 = 64 << 10;

/// The bytes of `part` before its first whole block, and those after its last.
pub(super) fn partial_blocks(part: Range<u64>) -> [Range<u64>; 2] {
    let first = part.start.next_multiple_of(BLOCK).min(part.end);
    [part.start..first, (part.end / BLOCK * BLOCK).max(first)..part.end]
}

/// Takes the bytes of a part in order, writes its whole blocks to the file, and keeps the rest in
/// `partial`.
pub(super) struct BlockWriter<W> {
    file: W,
    blocks: Range<u64>,
    position: u64,
    pub(super) partial: Vec<u8>,
}

impl<W: Write + Seek> BlockWriter<W> {
    pub(super) fn new(mut file: W, part: Range<u64>) -> io::Result<Self> {
        let [head, tail] = partial_blocks(part);
        file.seek(SeekFrom::Start(head.end))?;
        Ok(Self { file, blocks: head.end..tail.start, position: head.start, partial: Vec::new() })
    }
}

impl<W: Write> Write for BlockWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let next_boundary =
            [self.blocks.start, self.blocks.end].into_iter().find(|&at| at > self.position);
        let length =
            next_boundary.map_or(u64::MAX, |at| at - self.position).min(bytes.len() as u64);
        let out: &mut dyn Write =
            if self.blocks.contains(&self.position) { &mut self.file } else { &mut self.partial };
        let written = out.write(&bytes[..length as usize])?;
        self.position += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// It can seek only to its current position.
impl<W> Seek for BlockWriter<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        if to == SeekFrom::Start(self.position) {
            Ok(self.position)
        } else {
            Err(io::ErrorKind::NotSeekable.into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_blocks_reach_the_file_and_the_rest_is_kept() {
        for part in [5..9, 5..BLOCK + 9, 5..3 * BLOCK + 9, BLOCK..3 * BLOCK, BLOCK - 1..2 * BLOCK] {
            let content: Vec<u8> = part.clone().map(|at| (at % 251 + 1) as u8).collect();
            let mut file = io::Cursor::new(vec![0; 4 * BLOCK as usize]);
            let mut writer = BlockWriter::new(&mut file, part.clone()).unwrap();
            content.chunks(40_000).for_each(|bytes| writer.write_all(bytes).unwrap());
            let (kept, mut file) = (writer.partial, file.into_inner());
            assert!(
                file.chunks(BLOCK as usize)
                    .all(|block| block.iter().all(|&byte| (byte == 0) == (block[0] == 0)))
            );
            assert!(kept.len() < 2 * BLOCK as usize);
            partial_blocks(part.clone())
                .into_iter()
                .flatten()
                .zip(kept)
                .for_each(|(at, byte)| file[at as usize] = byte);
            assert!(file[part.start as usize..part.end as usize] == content, "{part:?}");
        }
    }
}
