//! Cells that wait until their extent, and so their place, is known.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use super::placement::Extent;
use crate::error::Result;

/// Beyond this many bytes the cells wait in a temporary file.
const IN_MEMORY: usize = 4 << 20;

/// The cells from a place in a row.
pub(super) enum Cells<'a> {
    Words(&'a [u64]),
    /// So many live ones.
    Run(u64),
}

/// Each span is stored as words: x, y, its length, its cells. A run has the length 0, and then its own.
pub(super) struct Spool {
    store: BufWriter<SpooledTempFile>,
    spans: u64,
    pub(super) bytes: u64,
    pub(super) extent: Option<Extent>,
}

impl Spool {
    pub(super) fn new() -> Self {
        let store = BufWriter::new(SpooledTempFile::new(IN_MEMORY));
        Self { store, spans: 0, bytes: 0, extent: None }
    }

    /// Stores a span whose live cells reach from `first` to `last`.
    pub(super) fn push(&mut self, [x, first, last, y]: [i128; 4], cells: Cells<'_>) -> Result<()> {
        let narrow = |n| i64::try_from(n).or(Err(bitlife_core::Error::CoordinateLimit));
        let (x, first, last, y) = (narrow(x)?, narrow(first)?, narrow(last)?, narrow(y)?);
        let (least, greatest) = self.extent.unwrap_or(([first, y], [last, y]));
        self.extent = Some((
            [least[0].min(first), least[1].min(y)],
            [greatest[0].max(last), greatest[1].max(y)],
        ));
        self.spans += 1;
        let (length, words) = match &cells {
            Cells::Words(words) => (words.len(), *words),
            Cells::Run(length) => (0, std::slice::from_ref(length)),
        };
        self.bytes += 8 * words.len() as u64;
        let mut record =
            [x as u64, y as u64, length as u64].into_iter().chain(words.iter().copied());
        record.try_for_each(|word| self.store.write_all(&word.to_le_bytes())).map_err(explain)
    }

    pub(super) fn replay(
        self,
        mut visit: impl FnMut(i64, i64, Cells<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut store = self.store.into_inner().map_err(|error| explain(error.into_error()))?;
        store.rewind().map_err(explain)?;
        let mut store = BufReader::new(store);
        let mut next = || {
            let mut bytes = [0; 8];
            store.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes)).map_err(explain)
        };
        let mut words = Vec::new();
        for _ in 0..self.spans {
            let (x, y, length) = (next()?, next()?, next()?);
            words.clear();
            for _ in 0..length {
                words.push(next()?);
            }
            visit(
                x as i64,
                y as i64,
                if length == 0 { Cells::Run(next()?) } else { Cells::Words(&words) },
            )?;
        }
        Ok(())
    }
}

fn explain(error: io::Error) -> crate::Error {
    let directory = std::env::temp_dir();
    let cause = format!("cannot keep the cells in {} while reading: {error}", directory.display());
    io::Error::new(error.kind(), cause).into()
}
