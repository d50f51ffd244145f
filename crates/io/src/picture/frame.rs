//! A region at a scale.

use bitlife_core::Rect;

use super::palette::{Palette, Style};
use super::scale::Scale;
use crate::error::{Error, Result};

/// The most pixels that a kind of picture may have, per side and in total.
pub(super) struct PixelLimit {
    pub(super) kind: &'static str,
    pub(super) side: u64,
    pub(super) pixels: u64,
}

pub(super) const STREAMED: PixelLimit =
    PixelLimit { kind: "a picture", side: 1 << 20, pixels: 1 << 32 };

/// The cells that a picture shows, and how large.
///
/// The region's top left cell is at the picture's top left. In a density map, the last row and
/// column of pixels may stand for fewer cells than the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    region: Rect,
    scale: Scale,
    pub(super) style: Style,
}

impl Frame {
    /// A picture of exactly this region. Whatever lies off the grid is drawn dead.
    ///
    /// # Errors
    /// If the region is empty or its far edges overflow an `i64`, or if the picture would have more
    /// than 2²⁰ pixels to a side or 2³² in all.
    pub fn new(region: Rect, scale: Scale) -> Result<Self> {
        check_region(region)?;
        let frame = Self { region, scale, style: Style::default() };
        frame.check(&STREAMED)?;
        Ok(frame)
    }

    /// The cells shown.
    pub fn region(self) -> Rect {
        self.region
    }

    /// The zoom.
    pub fn scale(self) -> Scale {
        self.scale
    }

    /// The width in pixels.
    pub fn width(self) -> u32 {
        self.pixels(self.region.width) as u32
    }

    /// The height in pixels, without the caption that an animation may have.
    pub fn height(self) -> u32 {
        self.pixels(self.region.height) as u32
    }

    /// The width in blocks. A block has one shade: it is an enlarged cell, or one pixel of a
    /// density map.
    pub(super) fn columns(self) -> usize {
        self.region.width.div_ceil(self.scale.cells_per_pixel()) as usize
    }

    /// The height in blocks.
    pub(super) fn rows(self) -> usize {
        self.region.height.div_ceil(self.scale.cells_per_pixel()) as usize
    }

    /// The side of a block, in pixels.
    pub(super) fn block_pixels(self) -> usize {
        self.scale.pixels_per_cell() as usize
    }

    pub(super) fn palette(self) -> Palette {
        match self.scale.cells_per_pixel() {
            1 => Palette::of_cells(self.style, self.block_pixels()),
            _ => Palette::of_densities(self.style),
        }
    }

    pub(super) fn check(self, limit: &PixelLimit) -> Result<()> {
        let (width, height) = (self.pixels(self.region.width), self.pixels(self.region.height));
        if width.max(height) <= limit.side.into() && width * height <= limit.pixels.into() {
            return Ok(());
        }
        Err(Error::limit(format!(
            "{} × {} cells at scale {} make {width} × {height} pixels, and {} may have at most {} \
             to a side and {} in all: choose a smaller scale or region",
            self.region.width, self.region.height, self.scale, limit.kind, limit.side, limit.pixels,
        )))
    }

    fn pixels(self, cells: u64) -> u128 {
        u128::from(cells.div_ceil(self.scale.cells_per_pixel()))
            * u128::from(self.scale.pixels_per_cell())
    }
}

fn check_region(Rect { x, y, width, height }: Rect) -> Result<()> {
    let problem = if width == 0 || height == 0 {
        "is empty"
    } else if x.checked_add_unsigned(width).and(y.checked_add_unsigned(height)).is_none() {
        "reaches past the largest coordinate"
    } else {
        return Ok(());
    };
    Err(Error::malformed(format!("the region {x},{y},{width},{height} {problem}")))
}
