//! From a block's shade to the pixels of an image file, which are indices into a table of colours.

use super::theme::Theme;

/// Grid lines on smaller cells would leave little of them.
const LEAST_CELL_FOR_LINES: usize = 4;

/// The indices in a picture of cells. Those of a trail follow, from the brightest.
const DEAD: u8 = 0;
const ALIVE: u8 = 1;
const LINE: u8 = 2;
const TEXT: u8 = 3;
const CLEAR: u8 = 4;
const TRAIL: u8 = 5;

/// What a picture has besides the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Style {
    pub(super) theme: Theme,
    pub(super) has_grid: bool,
    /// In an animation: whether it shows the generation, and for how many pictures a cell fades.
    pub(super) has_caption: bool,
    pub(super) trail: u8,
}

/// The colour table of an image file. In a density map, an index is a shade.
#[derive(Clone, Copy, Debug)]
pub(super) struct Palette {
    style: Style,
    is_density_map: bool,
    /// The pixels along a block's side.
    side: usize,
}

impl Palette {
    pub(super) fn of_cells(style: Style, side: usize) -> Self {
        let has_grid = style.has_grid && side >= LEAST_CELL_FOR_LINES;
        let trail = style.trail.min(u8::MAX - TRAIL);
        Self { style: Style { has_grid, trail, ..style }, is_density_map: false, side }
    }

    pub(super) fn of_densities(style: Style) -> Self {
        Self { style: Style { has_grid: false, ..style }, is_density_map: true, side: 1 }
    }

    /// The red, green and blue of each index.
    pub(super) fn colors(self) -> Vec<u8> {
        let Style { theme, trail, .. } = self.style;
        if self.is_density_map {
            return (0..=u8::MAX).flat_map(|shade| theme.color(shade)).collect();
        }
        let fixed = [0.0, 1.0, 0.11, 0.75, 0.0].map(|opacity| theme.faded(u8::MAX, opacity));
        let fading = (0..trail).map(|age| {
            let left = 1.0 - f32::from(age) / f32::from(trail);
            theme.faded((110.0 * left) as u8 + 1, 0.1 + 0.5 * left)
        });
        fixed.into_iter().chain(fading).take(1 << self.bits()).flatten().collect()
    }

    /// The bits that an index needs.
    pub(super) fn bits(self) -> u8 {
        let Style { has_grid, has_caption, trail, .. } = self.style;
        let highest = match trail {
            _ if self.is_density_map => u8::MAX,
            1.. => TRAIL + trail - 1,
            0 if has_grid => CLEAR,
            0 if has_caption => TEXT,
            0 => ALIVE,
        };
        highest.ilog2() as u8 + 1
    }

    /// The index of a block with this shade, which had the index `before` in the picture before.
    #[inline]
    pub(super) fn index(self, shade: u8, before: u8) -> u8 {
        let trail = self.style.trail;
        match before {
            _ if self.is_density_map => {
                shade.max((u32::from(before) * u32::from(trail) / (u32::from(trail) + 3)) as u8)
            }
            _ if shade != 0 => ALIVE,
            ALIVE if trail > 0 => TRAIL,
            TRAIL.. if before - TRAIL + 1 < trail => before + 1,
            _ => DEAD,
        }
    }

    /// The indices of a thin line, and of text.
    pub(super) fn line_and_text(self) -> (u8, u8) {
        if self.is_density_map { (1, u8::MAX) } else { (LINE, TEXT) }
    }

    /// The index that leaves a pixel of an animation as it was. Only a grid needs one, since its lines
    /// compress badly.
    pub(super) fn transparent(self) -> Option<u8> {
        self.style.has_grid.then_some(CLEAR)
    }

    /// Whether this row of pixels is a grid line.
    fn is_line(self, y: usize) -> bool {
        self.style.has_grid && y % self.side == self.side - 1
    }

    /// Replaces `pixels` with row `y` of the picture, which crosses these blocks.
    pub(super) fn paint(
        self,
        y: usize,
        indices: impl ExactSizeIterator<Item = u8>,
        pixels: &mut Vec<u8>,
    ) {
        pixels.clear();
        if self.side == 1 {
            return pixels.extend(indices);
        }
        pixels.resize(indices.len() * self.side, LINE);
        let inside = if self.is_line(y) { 0 } else { self.side - usize::from(self.style.has_grid) };
        for (block, index) in pixels.chunks_exact_mut(self.side).zip(indices) {
            block[..if index == CLEAR { self.side } else { inside }].fill(index);
        }
    }

    /// Whether row `y` of the pixels may differ from the one above it.
    pub(super) fn starts_new_row(self, y: usize) -> bool {
        y.is_multiple_of(self.side) || self.is_line(y)
    }
}
