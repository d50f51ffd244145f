//! Statistics as CSV.

use std::io::{self, BufWriter, IntoInnerError, Write};
use std::time::{Duration, Instant};

use super::measure::{Column, Measure, Measured};

const FLUSH_INTERVAL: Duration = Duration::from_millis(200);

/// Bare WebAssembly has no clock, so there every row is flushed.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Streams CSV whose first columns are `generation,population`.
///
/// It buffers, but flushes a few times a second, so that another program can follow the file.
#[derive(Debug)]
pub struct StatsWriter<W: Write> {
    out: BufWriter<W>,
    columns: Vec<Column>,
    /// What ends each row.
    ending: String,
    row: Vec<u8>,
    /// The generation of the latest row.
    latest: Option<u64>,
    flushed: Option<Instant>,
}

impl<W: Write> StatsWriter<W> {
    /// Begins with the header.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn new(out: W) -> io::Result<Self> {
        Self::with_measures(out, &[], None)
    }

    /// Begins with a header that has further columns: those of the measures, and then any `seed`.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn with_measures(out: W, measures: &[Measure], seed: Option<u64>) -> io::Result<Self> {
        let (mut out, columns) = (BufWriter::new(out), Column::of(measures));
        let names = columns.iter().map(|column| column.name()).chain(seed.map(|_| "seed"));
        writeln!(out, "generation,{}", names.collect::<Vec<_>>().join(","))?;
        let ending = seed.map_or("\n".into(), |seed| format!(",{seed}\n"));
        Ok(Self { out, columns, ending, row: Vec::new(), latest: None, flushed: None })
    }

    /// Adds a row, unless the latest is of the same generation.
    ///
    /// # Errors
    /// If the output fails.
    pub fn record(&mut self, generation: u64, measured: impl Into<Measured>) -> io::Result<()> {
        let measured = measured.into();
        if self.latest.replace(generation) == Some(generation) {
            return Ok(());
        }
        // One write per row, so that a killed run leaves no partial row.
        self.row.clear();
        write!(self.row, "{generation}")?;
        self.columns
            .iter()
            .try_for_each(|column| write!(self.row, ",{}", column.value(&measured)))?;
        self.row.extend_from_slice(self.ending.as_bytes());
        self.out.write_all(&self.row)?;
        if self.flushed.is_none_or(|flushed| flushed.elapsed() >= FLUSH_INTERVAL) {
            self.out.flush()?;
            self.flushed = HAS_CLOCK.then(Instant::now);
        }
        Ok(())
    }

    /// Flushes the last rows, and hands back the output.
    ///
    /// # Errors
    /// If the output fails.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush()?;
        self.out.into_inner().map_err(IntoInnerError::into_error)
    }
}
