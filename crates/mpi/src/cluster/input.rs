//! Broadcasts rank 0's input, so that every rank can read it.

use std::io::{self, Read};

use super::world::{LEADER, World};

const CHUNK: u64 = 1 << 20;

impl World {
    /// Gives `consume`, on every rank, the bytes that rank 0 reads from `source`. All must call it.
    ///
    /// The other ranks never touch their `source`, and no rank holds more than a megabyte at once.
    ///
    /// # Errors
    ///
    /// Those of `consume`. If it fails on rank 0, the input ends early on the other ranks.
    pub fn broadcast_input<T, E>(
        &self,
        source: impl Read,
        consume: impl FnOnce(&mut dyn Read) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut reader =
            BroadcastReader { world: self, source, chunk: io::Cursor::default(), ended: false };
        let result = consume(&mut reader);
        if self.is_leader() && result.is_err() && !reader.ended {
            self.broadcast_bytes(LEADER, &mut Vec::new());
        } else {
            // Others may need more of the input than this rank did. Should the rest be unreadable,
            // those ranks report that it was cut short.
            while !reader.ended && reader.refill().is_ok() {}
        }
        result
    }
}

struct BroadcastReader<'a, R> {
    world: &'a World,
    source: R,
    chunk: io::Cursor<Vec<u8>>,
    /// An empty chunk has been sent.
    ended: bool,
}

impl<R: Read> BroadcastReader<'_, R> {
    fn refill(&mut self) -> io::Result<()> {
        self.chunk.set_position(0);
        let bytes = self.chunk.get_mut();
        bytes.clear();
        let read = match self.world.is_leader() {
            true => self.source.by_ref().take(CHUNK).read_to_end(bytes).map(drop),
            false => Ok(()),
        };
        if read.is_err() {
            bytes.clear();
        }
        self.world.broadcast_bytes(LEADER, bytes);
        self.ended = bytes.is_empty();
        read
    }
}

impl<R: Read> Read for BroadcastReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.ended && self.chunk.position() == self.chunk.get_ref().len() as u64 {
            self.refill()?;
        }
        self.chunk.read(buffer)
    }
}
