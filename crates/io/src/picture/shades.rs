//! A picture in memory.

use super::block_row::Level;
use super::density;
use super::frame::{Frame, PixelLimit, STREAMED};
use crate::error::Result;
use crate::write::source::Source;

const IN_MEMORY: PixelLimit =
    PixelLimit { kind: "a picture in memory", pixels: 1 << 28, ..STREAMED };

impl Frame {
    /// Draws the picture in memory. A universe is read on its own threads.
    ///
    /// # Errors
    /// If the picture has more than 2²⁸ pixels, the system has no memory for it, or the source
    /// fails.
    pub fn render(self, source: &dyn Source) -> Result<Shades> {
        self.levels(source).map(|blocks| Shades { frame: self, blocks })
    }

    /// The fraction of live cells in each pixel of a density map, or each cell of any other picture,
    /// row by row.
    ///
    /// # Errors
    /// As for [`render`](Self::render).
    pub fn densities(self, source: &dyn Source) -> Result<Vec<f64>> {
        self.levels(source)
    }

    pub(super) fn levels<L: Level>(self, source: &dyn Source) -> Result<Vec<L>> {
        self.check(&IN_MEMORY)?;
        let mut blocks = Vec::new();
        blocks.try_reserve_exact(self.columns() * self.rows()).map_err(std::io::Error::from)?;
        density::for_each_row(source, self, &mut |row| {
            blocks.extend_from_slice(row);
            Ok(())
        })?;
        Ok(blocks)
    }
}

/// A picture in memory, from [`Frame::render`].
///
/// A pixel's shade is 0 if none of its cells is alive, and otherwise 1 + 254 √density, rounded.
/// So a single cell is 0 or 255. [`Theme::color`](super::Theme::color) gives a shade's colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shades {
    frame: Frame,
    blocks: Vec<u8>,
}

impl Shades {
    /// What the picture shows, and its size.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// The shade of a pixel, counted from the top left, or `None` outside the picture.
    pub fn get(&self, x: u32, y: u32) -> Option<u8> {
        let side = self.frame.block_pixels();
        self.rows().nth(y as usize / side)?.get(x as usize / side).copied()
    }

    /// The rows of shades, from the top. A density map has one shade per pixel. A picture of
    /// enlarged cells has one per cell, and the caller must enlarge it.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.blocks.chunks_exact(self.frame.columns())
    }
}
