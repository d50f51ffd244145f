//! Temporary storage for cells whose position depends on the bounds of the whole pattern.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use super::placement::Bounds;
use crate::error::Result;

/// Beyond this many bytes the cells wait in a temporary file. WebAssembly has no files.
const IN_MEMORY: usize = if cfg!(target_family = "wasm") { usize::MAX } else { 4 << 20 };

/// Consecutive cells of one row.
pub(super) enum Cells<'a> {
    Words(&'a [u64]),
    /// A run of live cells, with its length.
    Run(u64),
}

/// Each span is stored as 64-bit words: x, y, the number of words of cells, and those words. A run
/// is stored as x, y, 0 and its length.
pub(super) struct Spool {
    store: BufWriter<SpooledTempFile>,
    spans: u64,
    pub(super) bytes: u64,
    pub(super) bounds: Option<Bounds>,
}

impl Spool {
    pub(super) fn new() -> Self {
        let store = BufWriter::new(SpooledTempFile::new(IN_MEMORY));
        Self { store, spans: 0, bytes: 0, bounds: None }
    }

    /// Stores `cells`, which start at (x, y) and have live cells from column `first` to `last`.
    pub(super) fn push(&mut self, [x, first, last, y]: [i128; 4], cells: Cells<'_>) -> Result<()> {
        let narrow = |n| i64::try_from(n).or(Err(bitlife_core::Error::CoordinateLimit));
        let (x, first, last, y) = (narrow(x)?, narrow(first)?, narrow(last)?, narrow(y)?);
        let (least, greatest) = self.bounds.unwrap_or(([first, y], [last, y]));
        self.bounds = Some((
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
        record.try_for_each(|word| self.store.write_all(&word.to_le_bytes())).map_err(with_context)
    }

    pub(super) fn replay(
        self,
        mut visit: impl FnMut(i64, i64, Cells<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut store =
            self.store.into_inner().map_err(|error| with_context(error.into_error()))?;
        store.rewind().map_err(with_context)?;
        let mut store = BufReader::new(store);
        let mut next = || {
            let mut bytes = [0; 8];
            store.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes)).map_err(with_context)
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

fn with_context(error: io::Error) -> crate::Error {
    let directory = std::env::temp_dir();
    let cause = format!("cannot keep the cells in {} while reading: {error}", directory.display());
    io::Error::new(error.kind(), cause).into()
}
