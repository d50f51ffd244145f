//! Pictures on their way to a page.
//!
//! A picture is rows of *blocks*, each a square of cells whose side is a power of two. Blocks of one
//! cell take a bit each, lowest first, and larger ones a byte with their shade. A row leaves out the
//! zeros at its ends: it is two 16-bit numbers, the bytes skipped and the bytes kept, and then those.

use std::num::NonZeroU64;

use bitlife_core::{Rect, Universe};
use bitlife_io::picture::{Frame, Scale};
use bitlife_run::Camera;
use serde_json::{Value, json};

use super::text::{Area, Text};
use crate::error::Result;

/// The cells of a picture, and the side of its blocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocks {
    pub(crate) region: Rect,
    pub(crate) side: NonZeroU64,
}

impl Blocks {
    /// Those that cover the camera's window, and one cell more, as far as they meet `board`. They lie on
    /// multiples of their side, which is fast for every engine and keeps shades from flickering.
    pub(crate) fn in_view(camera: &Camera, board: Rect) -> Self {
        let (scale, (x, y), (width, height)) = (camera.scale(), camera.center(), camera.window());
        let side = scale.cells_per_pixel().next_power_of_two();
        let axis = |center: i64, pixels: u32, first: i64, end: i64| {
            let reach = i128::from(pixels.div_ceil(2 * scale.pixels_per_cell()) + 1)
                * i128::from(scale.cells_per_pixel());
            let first = (i128::from(center) - reach).max(first.into());
            let end = (i128::from(center) + reach).min(end.into());
            let aligned = first - first.rem_euclid(side.into());
            let length =
                if end > first { ((end - aligned) as u64).next_multiple_of(side) } else { 0 };
            (aligned as i64, length)
        };
        let (x, width) = axis(x, width, board.x, board.right());
        let (y, height) = axis(y, height, board.y, board.bottom());
        Self::new(Rect::new(x, y, width, height), side)
    }

    /// The smallest that cover a region in at most `most` to a side.
    pub(crate) fn covering(region: Rect, most: u64) -> Self {
        Self::new(region, region.width.max(region.height).div_ceil(most).next_power_of_two())
    }

    fn new(region: Rect, side: u64) -> Self {
        Self { region, side: NonZeroU64::new(side).unwrap_or(NonZeroU64::MIN) }
    }

    pub(crate) fn are_cells(self) -> bool {
        self.side == NonZeroU64::MIN
    }

    pub(crate) fn header(self) -> Value {
        json!({ "area": Area::from(self.region), "side": Text(self.side) })
    }

    pub(crate) fn rows(self, universe: &Universe) -> Result<Vec<u8>> {
        if self.are_cells() || self.region.is_empty() {
            return Ok(self.rows_of_cells(|rect, words| universe.read_rect(rect, words)));
        }
        let shades = Frame::new(self.region, Scale::reduced(self.side))?.render(universe)?;
        let mut rows = Vec::new();
        shades.rows().for_each(|row| push_row(&mut rows, row));
        Ok(rows)
    }

    /// Like [`rows`](Self::rows), but it counts only the top of each block, so that it reads about
    /// `most_cells` in all.
    pub(crate) fn estimated_rows(self, universe: &Universe, most_cells: u128) -> Result<Vec<u8>> {
        let (region, side, mut rows) = (self.region, self.side.get(), Vec::new());
        let counted = (u128::from(side) * most_cells).div_ceil(self.cells()) as u64;
        for y in (region.y..region.bottom()).step_by(side as usize) {
            let strip = Rect { y, height: counted.min(side), ..region };
            rows.extend(Self { region: strip, ..self }.rows(universe)?);
        }
        Ok(rows)
    }

    pub(crate) fn cells(self) -> u128 {
        u128::from(self.region.width) * u128::from(self.region.height)
    }

    /// `read_rect` works as that of a [`Universe`].
    pub(crate) fn rows_of_cells(self, read_rect: impl FnOnce(Rect, &mut [u64])) -> Vec<u8> {
        if self.region.is_empty() {
            return Vec::new();
        }
        let stride = self.region.width.div_ceil(64) as usize;
        let (mut words, mut rows, mut row) =
            (vec![0; stride * self.region.height as usize], Vec::new(), Vec::new());
        read_rect(self.region, &mut words);
        for words in words.chunks(stride) {
            row.clear();
            row.extend(words.iter().flat_map(|word| word.to_le_bytes()));
            push_row(&mut rows, &row);
        }
        rows
    }
}

fn push_row(rows: &mut Vec<u8>, row: &[u8]) {
    let end = row.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let start = row[..end].iter().position(|&byte| byte != 0).unwrap_or(0);
    rows.extend([start, end - start].into_iter().flat_map(|count| (count as u16).to_le_bytes()));
    rows.extend_from_slice(&row[start..end]);
}

#[cfg(test)]
mod tests {
    use bitlife_core::{Grid, Rule};

    use super::*;

    #[test]
    fn an_estimate_is_exact_where_the_rows_of_a_block_are_alike() {
        let mut board = Universe::new(Grid::torus(256, 96).unwrap(), Rule::LIFE).unwrap();
        for stripe in [Rect::new(-100, -48, 23, 32), Rect::new(7, 0, 90, 48)] {
            board.fill_rect(stripe).unwrap();
        }
        let blocks = Blocks::new(board.grid().extent(), 16);
        assert_eq!(blocks.estimated_rows(&board, 3000).unwrap(), blocks.rows(&board).unwrap());
    }
}
