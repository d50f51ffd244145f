//! The zoom of a picture.

use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};
use std::str::FromStr;

use crate::error::{Error, Result};

/// A whole number of pixels per cell side, or of cells per pixel side.
///
/// As text it is pixels to cells: `8` draws a cell 8 pixels wide, and `1/16` or `1:16` draws
/// 16 × 16 cells as one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scale {
    // At least one of the two is 1.
    pixels: u32,
    cells: u64,
}

impl Scale {
    /// Draws each cell as a square of `pixels` a side.
    pub fn enlarged(pixels: NonZeroU32) -> Self {
        Self { pixels: pixels.get(), cells: 1 }
    }

    /// Draws each square of `cells` a side as one pixel.
    pub fn reduced(cells: NonZeroU64) -> Self {
        Self { pixels: 1, cells: cells.get() }
    }

    /// The largest scale at which `cells` fit in `pixels`, with no cell wider than `largest`
    /// pixels. Both pairs are a width and a height.
    pub fn fitting(cells: (u64, u64), pixels: (u32, u32), largest: u32) -> Self {
        let sides = [(cells.0, pixels.0), (cells.1, pixels.1)]
            .map(|(cells, pixels)| (cells.max(1), u64::from(pixels.max(1))));
        let [wide, high] = sides.map(|(cells, pixels)| (pixels / cells) as u32);
        let [across, down] = sides.map(|(cells, pixels)| cells.div_ceil(pixels));
        Self { pixels: wide.min(high).min(largest).max(1), cells: across.max(down) }
    }

    /// The side of a cell in pixels; 1 in a density map.
    pub fn pixels_per_cell(self) -> u32 {
        self.pixels
    }

    /// The side of a pixel in cells; 1 when single cells are drawn.
    pub fn cells_per_pixel(self) -> u64 {
        self.cells
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cells {
            1 => write!(f, "{}", self.pixels),
            cells => write!(f, "1/{cells}"),
        }
    }
}

impl FromStr for Scale {
    type Err = Error;

    /// Also takes decimals that are exactly such a ratio, like `0.25`.
    fn from_str(text: &str) -> Result<Self> {
        parse(text.trim()).ok_or_else(|| {
            Error::malformed(format!(
                "{text:?} is not a scale: write 8 for 8 pixels to a cell, or 1/16 for 16 cells to a pixel"
            ))
        })
    }
}

fn parse(text: &str) -> Option<Scale> {
    let number = |digits: &str| digits.trim().parse::<NonZeroU64>().ok().map(NonZeroU64::get);
    let (pixels, cells) = if let Some((pixels, cells)) = text.split_once(['/', ':']) {
        (number(pixels)?, number(cells)?)
    } else {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let places = fraction.len().try_into().ok()?;
        (number(&format!("{whole}{fraction}"))?, 10_u64.checked_pow(places)?)
    };
    if pixels.is_multiple_of(cells) {
        Some(Scale { pixels: (pixels / cells).try_into().ok()?, cells: 1 })
    } else {
        cells.is_multiple_of(pixels).then(|| Scale { pixels: 1, cells: cells / pixels })
    }
}
