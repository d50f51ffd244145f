//! Draws a picture with half-block characters: each is two square pixels, one above the other.

use std::env;
use std::ops::Range;

use bitlife_core::Grid;
use bitlife_io::picture::{Shades, color};
use crossterm::style::{Color, ContentStyle, Stylize};

use super::buffer::Buffer;

const OFF_THE_GRID: [u8; 3] = [38, 41, 48];

/// The colours that the terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ColorDepth {
    None,
    Indexed,
    True,
}

impl ColorDepth {
    pub(super) fn from_environment() -> Self {
        if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            Self::None
        } else if env::var("COLORTERM").is_ok_and(|value| value == "truecolor" || value == "24bit")
        {
            Self::True
        } else {
            Self::Indexed
        }
    }

    /// The style that is nearest to these RGB colours.
    pub(super) fn style(self, foreground: [u8; 3], background: [u8; 3]) -> ContentStyle {
        let nearest = match self {
            Self::None => return ContentStyle::new(),
            Self::Indexed => |rgb| Color::AnsiValue(nearest_of_256(rgb)),
            Self::True => |[r, g, b]: [u8; 3]| Color::Rgb { r, g, b },
        };
        ContentStyle::new().with(nearest(foreground)).on(nearest(background))
    }
}

/// Xterm's colours 16 to 231 are a 6 × 6 × 6 cube, and 232 to 255 are greys.
fn nearest_of_256(rgb: [u8; 3]) -> u8 {
    let [r, g, b] = rgb;
    let (darkest, lightest) = (r.min(g).min(b), r.max(g).max(b));
    let middle = b.clamp(r.min(g), r.max(g));
    if lightest - darkest < 24 {
        return 232 + (middle.saturating_sub(3) / 10).min(23);
    }
    let [red, green, blue] = rgb.map(|level| match level {
        0..48 => 0,
        48..115 => 1,
        _ => (level - 35) / 40,
    });
    16 + 36 * red + 6 * green + blue
}

pub(super) struct HalfBlocks<'a> {
    pub(super) shades: &'a Shades,
    /// The pixel of the window at which `shades` starts.
    pub(super) offset: (u32, u32),
    pub(super) grid: Grid,
    pub(super) colors: ColorDepth,
}

impl HalfBlocks<'_> {
    pub(super) fn draw(&self, buffer: &mut Buffer, rows: Range<usize>) {
        for (row, y) in rows.zip((0..).step_by(2)) {
            for (column, x) in (0..buffer.columns).zip(0..) {
                let (glyph, style) = self.glyph(self.pixel(x, y), self.pixel(x, y + 1));
                buffer.put(column, row, glyph.encode_utf8(&mut [0; 4]), style);
            }
        }
    }

    /// A pixel's shade, or `None` if it lies wholly off the grid.
    fn pixel(&self, x: u32, y: u32) -> Option<u8> {
        let (region, scale) = (self.shades.frame().region(), self.shades.frame().scale());
        let (x, y) = (x.checked_sub(self.offset.0)?, y.checked_sub(self.offset.1)?);
        let shade = self.shades.get(x, y)?;
        // Every grid contains the origin, so a pixel overlaps the grid exactly if its cell nearest
        // to the origin is on the grid.
        let nearest = |start: i64, pixel: u32| {
            let offset = u64::from(pixel / scale.pixels_per_cell()) * scale.cells_per_pixel();
            let first = start.saturating_add_unsigned(offset);
            0.clamp(first, first.saturating_add_unsigned(scale.cells_per_pixel() - 1))
        };
        self.grid.contains(nearest(region.x, x), nearest(region.y, y)).then_some(shade)
    }

    /// Live cells are always the glyph and never the background, so shapes survive without colour.
    fn glyph(&self, upper: Option<u8>, lower: Option<u8>) -> (char, ContentStyle) {
        let (glyph, foreground, background) = match (upper, lower) {
            (Some(upper @ 1..), Some(lower @ 1..)) if self.colors == ColorDepth::None => {
                let brighter = usize::from(upper.max(lower));
                (['░', '▒', '▓', '█'][brighter / 64], None, None)
            }
            (Some(1..), _) if upper == lower => ('█', upper, lower),
            (Some(1..), _) => ('▀', upper, lower),
            (_, Some(1..)) => ('▄', lower, upper),
            (None, None) if self.colors == ColorDepth::None => ('·', None, None),
            _ if upper == lower || self.colors == ColorDepth::None => (' ', upper, lower),
            _ => ('▀', upper, lower),
        };
        let rgb = |pixel: Option<u8>| pixel.map_or(OFF_THE_GRID, color);
        (glyph, self.colors.style(rgb(foreground), rgb(background)))
    }
}
