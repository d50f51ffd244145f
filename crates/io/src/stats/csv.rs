//! Statistics as CSV.

use std::io::{self, BufWriter, IntoInnerError, Write};
use std::time::{Duration, Instant};

const FLUSH_INTERVAL: Duration = Duration::from_millis(200);

/// Bare WebAssembly has no clock, so there every row is flushed.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Streams CSV with the columns `generation,population`.
///
/// It buffers, but flushes a few times a second, so that another program can follow the file.
#[derive(Debug)]
pub struct StatsWriter<W: Write> {
    out: BufWriter<W>,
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
        let mut out = BufWriter::new(out);
        out.write_all(b"generation,population\n")?;
        Ok(Self { out, latest: None, flushed: None })
    }

    /// Adds a row, unless the latest is of the same generation.
    ///
    /// # Errors
    /// If the output fails.
    pub fn record(&mut self, generation: u64, population: impl Into<u128>) -> io::Result<()> {
        let population = population.into();
        if self.latest.replace(generation) == Some(generation) {
            return Ok(());
        }
        // One write per row, so that a killed run leaves no partial row.
        self.out.write_all(format!("{generation},{population}\n").as_bytes())?;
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
