//! Where each cell lives on the card.
//!
//! A stored row is the board's row between two *rims* of 8 cells, which on a torus hold copies of its
//! other end. That is cut into *strips* of 112 cells, each a `vec4<u32>`. Cell x of a strip is bit
//! 2 + x / 4 of word x % 4, so three in four of its neighbours are the same bit of another word.
//!
//! ```text
//!            bit   0  1 | 2  3  …  29  | 30 31     A step loads the 8 cells on either side into
//!     word 0      -8 -4 | 0  4  … 108  |112 116    the outer bits. Those go wrong by a cell in
//!     word 1      -7 -3 | 1  5  … 109  |113 117    each generation, so after 8 the strip's own
//!     word 2      -6 -2 | 2  6  … 110  |114 118    are still right.
//!     word 3      -5 -1 | 3  7  … 111  |115 119
//! ```
//!
//! The rows are cut into *bands*, a buffer each, with 8 *halo* rows above and below. A pass writes
//! each band into a spare buffer, and the band's old one becomes the spare. So there is no second board.

use std::ops::Range;

use bitlife_core::{Grid, Rect, Topology};

use crate::error::{Error, Result};

/// The cells of a rim, the rows of a halo, and so the most generations in a pass.
pub(crate) const HALO: u32 = 8;
pub(crate) const STRIP_CELLS: u32 = 112;
const STRIP_BYTES: u64 = 16;

/// Two halos, and a row more, since rows are read in pairs.
const EXTRA_ROWS: u64 = 2 * HALO as u64 + 1;

/// The bytes that go to or from the card at a time, unless a row has more.
const TRANSFER_BYTES: u64 = 8 << 20;
const LEAST_TRANSFER_BYTES: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StripLayout {
    pub(crate) bounds: Rect,
    pub(crate) wraps: bool,
    pub(crate) strips: u32,
    /// The rows of each band but the last, which may have fewer.
    pub(crate) band_rows: u32,
}

impl StripLayout {
    /// With the fewest bands that fit buffers of this size.
    pub(crate) fn new(grid: Grid, buffer_bytes: u64) -> Result<Self> {
        let is_plain = |it: &Rect| {
            [Topology::Torus, Topology::Bounded]
                .iter()
                .any(|&kind| Grid::new(kind, it.width, it.height) == Ok(grid))
        };
        let bounds = grid.bounds().filter(is_plain).ok_or(Error::Topology(grid))?;
        let strips = (bounds.width as u32 + 2 * HALO).div_ceil(STRIP_CELLS);
        let rows = (buffer_bytes / (STRIP_BYTES * u64::from(strips))).saturating_sub(EXTRA_ROWS);
        if rows == 0 {
            let most = buffer_bytes / STRIP_BYTES / (EXTRA_ROWS + 1) * u64::from(STRIP_CELLS);
            return Err(Error::TooWide {
                width: bounds.width,
                most: most.saturating_sub(2 * u64::from(HALO)),
            });
        }
        let band_rows = bounds.height.div_ceil(bounds.height.div_ceil(rows)) as u32;
        Ok(Self { bounds, wraps: grid.topology() == Topology::Torus, strips, band_rows })
    }

    /// This one, and then those with more bands, as long as they need less memory.
    pub(crate) fn and_smaller_bands(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |last| {
            let next = Self { band_rows: last.band_rows.div_ceil(2), ..*last };
            (next.memory() + last.memory() / 128 < last.memory()).then_some(next)
        })
    }

    pub(crate) fn width(self) -> u32 {
        self.bounds.width as u32
    }

    pub(crate) fn height(self) -> u32 {
        self.bounds.height as u32
    }

    pub(crate) fn bands(self) -> usize {
        self.height().div_ceil(self.band_rows) as usize
    }

    /// A band's rows, counted from the top of the board.
    pub(crate) fn rows(self, band: usize) -> Range<u32> {
        let first = band as u32 * self.band_rows;
        first..self.height().min(first + self.band_rows)
    }

    /// A row's band, and its row in that buffer.
    pub(crate) fn place(self, y: u32) -> (usize, u32) {
        ((y / self.band_rows) as usize, y % self.band_rows + HALO)
    }

    pub(crate) fn row_bytes(self) -> u64 {
        STRIP_BYTES * u64::from(self.strips)
    }

    pub(crate) fn band_bytes(self) -> u64 {
        (u64::from(self.band_rows) + EXTRA_ROWS) * self.row_bytes()
    }

    pub(crate) fn transfer_bytes(self) -> u64 {
        (self.band_bytes() / 12)
            .min(TRANSFER_BYTES)
            .max(self.row_bytes())
            .next_multiple_of(LEAST_TRANSFER_BYTES)
    }

    /// The bytes of the bands, the spare, and the three buffers for transfers.
    pub(crate) fn memory(self) -> u64 {
        (self.bands() as u64 + 1)
            .saturating_mul(self.band_bytes())
            .saturating_add(3 * self.transfer_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_that_fills_a_card_takes_little_more_than_its_strips() {
        for side in [65_536, 700_000] {
            let leanest = StripLayout::new(Grid::torus(side, side).unwrap(), 1 << 30)
                .unwrap()
                .and_smaller_bands()
                .last()
                .unwrap();
            let bits = 8.0 * leanest.memory() as f64 / (side * side) as f64;
            assert!((8.0 / 7.0..1.19).contains(&bits), "{side}: {bits}");
        }
    }

    #[test]
    fn the_widest_board_that_an_error_names_fits() {
        let layout = |width| StripLayout::new(Grid::torus(width, 5).unwrap(), 1 << 27);
        let Err(Error::TooWide { most, .. }) = layout(Grid::MAX_SIDE) else {
            panic!("it cannot fit")
        };
        assert!(layout(most).is_ok() && layout(most + 1).is_err());
    }
}
