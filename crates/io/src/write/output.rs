//! A write buffer whose free space can be filled directly.

use std::io::{self, Write};

const CAPACITY: usize = 128 << 10;

/// Unlike `BufWriter`, this lets an encoder fill a fixed number of bytes and then keep only some of
/// them, which avoids branches in hot loops.
pub(crate) struct Output<'a> {
    inner: &'a mut dyn Write,
    buffer: Box<[u8]>,
    len: usize,
}

impl<'a> Output<'a> {
    pub(crate) fn new(inner: &'a mut dyn Write) -> Self {
        Self { inner, buffer: vec![0; CAPACITY].into(), len: 0 }
    }

    /// The next `N` free bytes. Fill them, and then call [`advance`](Self::advance).
    #[inline]
    pub(crate) fn spare<const N: usize>(&mut self) -> io::Result<&mut [u8; N]> {
        if self.len + N > CAPACITY {
            self.drain()?;
        }
        Ok(self.buffer[self.len..].first_chunk_mut().expect("N is within the capacity"))
    }

    /// Counts the first `bytes` of the [spare](Self::spare) bytes as written.
    #[inline]
    pub(crate) fn advance(&mut self, bytes: usize) {
        self.len += bytes;
    }

    /// Writes the first `width` cells of a row as `N` bytes each.
    pub(crate) fn cells<const N: usize>(
        &mut self,
        row: &[u64],
        width: u64,
        [dead, alive]: [[u8; N]; 2],
    ) -> io::Result<()> {
        for (start, &word) in (0..width).step_by(64).zip(row) {
            let (cells, _) = self.spare::<128>()?[..64 * N].as_chunks_mut::<N>();
            for (bit, cell) in cells.iter_mut().enumerate() {
                *cell = [dead, alive][(word >> bit & 1) as usize];
            }
            self.advance((width - start).min(64) as usize * N);
        }
        Ok(())
    }

    /// Takes back the last byte, which must have come from [`cells`](Self::cells).
    pub(crate) fn remove_last_byte(&mut self) {
        self.len -= 1;
    }

    /// Writes the buffer to the inner writer, without flushing that.
    pub(crate) fn drain(&mut self) -> io::Result<()> {
        self.inner.write_all(&self.buffer[..std::mem::take(&mut self.len)])
    }
}

impl Write for Output<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.len == CAPACITY {
            self.drain()?;
        }
        let taken = bytes.len().min(CAPACITY - self.len);
        self.buffer[self.len..][..taken].copy_from_slice(&bytes[..taken]);
        self.len += taken;
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.drain()?;
        self.inner.flush()
    }
}
