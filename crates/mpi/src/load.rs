//! Keeping one rank's rows of a file.

use std::io;

use bitlife_core::{Rect, Span};
use bitlife_io::{Header, Sink};

use crate::band::Band;
use crate::error::{Error, Result};
use crate::part::Part;

impl Band {
    /// The band of `part` from whatever `stream` sends to a sink, and what `stream` returns.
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
        part: &Part,
        stream: impl FnOnce(&mut dyn Sink) -> bitlife_io::Result<T>,
    ) -> Result<(Self, T)> {
        let mut loader = Loader { part, rows: None, refusal: None };
        let streamed = stream(&mut loader);
        loader.refusal.map_or(Ok(()), Err)?;
        let value = streamed?;
        let mut rows = loader.rows.expect("the sink has begun");
        rows.flush();
        Ok((rows.band, value))
    }
}

struct Loader<'a> {
    part: &'a Part,
    rows: Option<Rows>,
    /// Kept here, since a sink can only return the reader's kind of error.
    refusal: Option<Error>,
}

impl Sink for Loader<'_> {
    fn begin(&mut self, header: Header) -> bitlife_io::Result<Rect> {
        let mut band = Band::new(header.grid, header.rule, self.part).map_err(|error| {
            self.refusal = Some(error);
            io::Error::other("the board was refused")
        })?;
        band.board.set_generation(header.generation);
        let (area, words) = (band.area(), vec![0; band.stride()]);
        self.rows = Some(Rows { band, open: None, words });
        Ok(area)
    }

    fn span(&mut self, span: Span<'_>) -> bitlife_io::Result<()> {
        self.rows.as_mut().expect("the sink has begun").insert(span);
        Ok(())
    }
}

/// Gathers the spans of a row, because a board takes words only as whole rows.
struct Rows {
    band: Band,
    open: Option<usize>,
    words: Vec<u64>,
}

impl Rows {
    fn insert(&mut self, span: Span<'_>) {
        let area = self.band.area();
        let y = (span.y - area.y) as usize;
        if self.open != Some(y) {
            // Scattered cells must not cost a whole row each.
            if span.words.len() * 64 < self.words.len() {
                return span
                    .cells()
                    .for_each(|(x, _)| self.band.board.set((x - area.x) as usize, y, true));
            }
            self.flush();
            self.band.board.read_words(0, y, &mut self.words);
            self.open = Some(y);
        }
        let (start, shift) = ((span.x - area.x).div_euclid(64), (span.x - area.x).rem_euclid(64));
        for (index, &word) in (start..).zip(span.words) {
            let shifted = u128::from(word) << shift;
            // Dead padding may overhang the row; live cells never do.
            for (index, bits) in [(index, shifted as u64), (index + 1, (shifted >> 64) as u64)] {
                if bits != 0 {
                    self.words[index as usize] |= bits;
                }
            }
        }
    }

    fn flush(&mut self) {
        if let Some(y) = self.open.take() {
            self.band.board.write_words(y, &self.words);
        }
    }
}
