//! The strip below an animation that shows the generation.

use std::ops::Range;

use font8x8::legacy::BASIC_LEGACY;

use super::palette::Palette;
use crate::stats::number::with_commas;

/// The side of a glyph, and the space around the text, in the font's pixels.
const GLYPH: usize = 8;
const PADDING: usize = 4;

/// From this width of the picture, the text is drawn twice as large.
const LEAST_WIDTH_FOR_LARGE_TEXT: usize = 560;

pub(super) struct Caption {
    text: String,
    width: usize,
}

impl Caption {
    /// The longest wording that fits a picture of this width.
    pub(super) fn new(generation: u64, width: usize) -> Self {
        let number = with_commas(generation);
        let wordings =
            [format!("generation {number}"), number, format!("{:.1e}", generation as f64)];
        let mut captions = wordings.into_iter().map(|text| Self { text, width });
        captions.find(|it| it.columns().end <= width).unwrap_or(Self { text: String::new(), width })
    }

    /// The pixels along the side of a pixel of the font.
    fn zoom(width: usize) -> usize {
        if width >= LEAST_WIDTH_FOR_LARGE_TEXT { 2 } else { 1 }
    }

    /// The height of the strip below a picture of this width.
    pub(super) fn height(width: usize) -> usize {
        (GLYPH + 2 * PADDING) * Self::zoom(width)
    }

    /// The columns of pixels that the text covers.
    pub(super) fn columns(&self) -> Range<usize> {
        let zoom = Self::zoom(self.width);
        PADDING * zoom..(PADDING + GLYPH * self.text.len()) * zoom
    }

    /// Replaces `pixels` with row `y` of the strip.
    pub(super) fn paint(&self, y: usize, palette: Palette, pixels: &mut Vec<u8>) {
        let (zoom, (line, ink)) = (Self::zoom(self.width), palette.line_and_text());
        pixels.clear();
        pixels.resize(self.width, if y == 0 { line } else { 0 });
        let Some(row) = (y / zoom).checked_sub(PADDING).filter(|&row| row < GLYPH) else { return };
        let glyphs = self.text.bytes().map(|character| BASIC_LEGACY[usize::from(character)][row]);
        let bits = glyphs.flat_map(|bits| (0..GLYPH * zoom).map(move |x| bits >> (x / zoom) & 1));
        pixels
            .iter_mut()
            .skip(PADDING * zoom)
            .zip(bits)
            .for_each(|(pixel, bit)| *pixel = bit * ink);
    }
}
