//! Loads one rank's rows of a file.

use std::io;

use bitlife_core::{Rect, Span};
use bitlife_io::{Header, Sink};

use super::Band;
use super::config::RankConfig;
use crate::error::{Error, Result};

impl Band {
    /// Builds the rank's band from the cells that `stream` sends to a sink. It also returns the
    /// result of `stream`.
    ///
    /// `stream` is usually [`Reader::stream`](bitlife_io::Reader::stream), or
    /// [`Reader::stream_file`](bitlife_io::Reader::stream_file), which reads no more of a snapshot
    /// than the band's rows.
    ///
    /// # Errors
    ///
    /// Those of [`Band::new`], and those of `stream`.
    ///
    /// # Panics
    ///
    /// If `stream` does not begin the sink first, or sends a live cell that it was not asked for.
    pub fn load<T>(
        config: &RankConfig,
        stream: impl FnOnce(&mut dyn Sink) -> bitlife_io::Result<T>,
    ) -> Result<(Self, T)> {
        let mut loader = Loader { config, rows: None, band_error: None };
        let streamed = stream(&mut loader);
        loader.band_error.map_or(Ok(()), Err)?;
        let value = streamed?;
        let mut rows = loader.rows.expect("the sink has begun");
        rows.flush();
        Ok((rows.band, value))
    }
}

struct Loader<'a> {
    config: &'a RankConfig,
    rows: Option<RowBuffer>,
    /// The error of `Band::new`. It is kept here because a sink can return only a
    /// `bitlife_io::Error`.
    band_error: Option<Error>,
}

impl Sink for Loader<'_> {
    fn begin(&mut self, header: Header) -> bitlife_io::Result<Rect> {
        let mut band = Band::new(header.grid, header.rule, self.config).map_err(|error| {
            self.band_error = Some(error);
            io::Error::other("the board was refused")
        })?;
        band.board.set_generation(header.generation);
        let (area, words) = (band.area(), vec![0; band.stride()]);
        self.rows = Some(RowBuffer { band, current_row: None, words });
        Ok(area)
    }

    fn span(&mut self, span: Span<'_>) -> bitlife_io::Result<()> {
        self.rows.as_mut().expect("the sink has begun").insert(span);
        Ok(())
    }
}

/// Gathers the spans of a row, because a board takes words only as whole rows.
struct RowBuffer {
    band: Band,
    /// The row that `words` holds.
    current_row: Option<usize>,
    words: Vec<u64>,
}

impl RowBuffer {
    fn insert(&mut self, span: Span<'_>) {
        let area = self.band.area();
        let y = (span.y - area.y) as usize;
        if self.current_row != Some(y) {
            // Set the cells of a short span one by one, rather than read and write a whole row.
            if span.words.len() * 64 < self.words.len() {
                return span
                    .cells()
                    .for_each(|(x, _)| self.band.board.set((x - area.x) as usize, y, true));
            }
            self.flush();
            self.band.board.read_words(0, y, &mut self.words);
            self.current_row = Some(y);
        }
        let (start, shift) = ((span.x - area.x).div_euclid(64), (span.x - area.x).rem_euclid(64));
        for (index, &word) in (start..).zip(span.words) {
            let shifted = u128::from(word) << shift;
            // Dead cells of a span may lie outside the row, but live cells never do.
            for (index, bits) in [(index, shifted as u64), (index + 1, (shifted >> 64) as u64)] {
                if bits != 0 {
                    self.words[index as usize] |= bits;
                }
            }
        }
    }

    fn flush(&mut self) {
        if let Some(y) = self.current_row.take() {
            self.band.board.write_words(y, &self.words);
        }
    }
}
