//! Choosing a region and a scale where the caller has given none.

use std::num::NonZeroU64;

use bitlife_core::{Grid, Rect};

use super::frame::Frame;
use super::live_area::LiveArea;
use super::palette::Style;
use super::scale::Scale;
use super::theme::Theme;
use crate::error::Result;
use crate::write::source::Source;

/// Dead cells shown beside a pattern, unless the caller chose the region or the scale.
const MARGIN: u64 = 2;
/// The largest cell, in pixels per side, that is chosen by default.
const LARGEST_CELL: u32 = 32;
/// The smallest cell that gets grid lines by default.
const LEAST_CELL_WITH_GRID: u32 = 8;

/// The largest default side of a picture, in pixels: when cells are enlarged, and when the board is
/// reduced.
struct DefaultSides {
    enlarged: u32,
    reduced: u32,
}

const STILL: DefaultSides = DefaultSides { enlarged: 1024, reduced: 2048 };
const ANIMATION: DefaultSides = DefaultSides { enlarged: 768, reduced: 1024 };

/// Whether a picture has grid lines, or a caption.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    /// Where it suits the picture, unless a scale is given. With that, the pixels are just the cells.
    #[default]
    Auto,
    /// Wherever there is room.
    On,
    /// Never.
    Off,
}

/// The caller's choice of region, scale and style. Whichever is not set is chosen to suit the board.
///
/// The default region is the whole of a finite side, and the live cells along an infinite one, with
/// a margin of two cells unless a scale is given. The default scale keeps a still within 2,048
/// pixels a side, and an animation within 1,024. For a huge tree it is a power of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Framing {
    region: Option<Rect>,
    scale: Option<Scale>,
    theme: Theme,
    grid_lines: Show,
    caption: Show,
    trail: u8,
}

impl Framing {
    /// A length of [trails](Self::trails) that suits most patterns.
    pub const USUAL_TRAIL: u8 = 8;

    /// Sets neither a region nor a scale.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows exactly these cells.
    #[must_use]
    pub fn region(self, region: Rect) -> Self {
        Self { region: Some(region), ..self }
    }

    /// Draws at this zoom.
    #[must_use]
    pub fn scale(self, scale: Scale) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Draws in these colours.
    #[must_use]
    pub fn theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Draws a line between cells: by default from 8 pixels to a cell, and on request from 4.
    #[must_use]
    pub fn grid_lines(self, grid_lines: Show) -> Self {
        Self { grid_lines, ..self }
    }

    /// Shows the generation in a strip below an animation.
    #[must_use]
    pub fn caption(self, caption: Show) -> Self {
        Self { caption, ..self }
    }

    /// Has a cell that dies in an animation fade out over this many pictures.
    #[must_use]
    pub fn trails(self, pictures: u8) -> Self {
        Self { trail: pictures, ..self }
    }

    /// Whether the frame on this grid depends on where the live cells are.
    pub fn depends_on_cells(&self, grid: Grid) -> bool {
        self.region.or(grid.bounds()).is_none()
    }

    /// Checks, before a run, that a picture of this grid is not certain to be refused.
    ///
    /// # Errors
    /// As [`Frame::new`].
    pub fn check(&self, grid: Grid) -> Result<()> {
        self.choose(grid, &STILL, || Ok(LiveArea::default())).map(drop)
    }

    /// The frame for a still of `source` as it is now.
    ///
    /// # Errors
    /// As [`Frame::new`].
    pub fn frame(&self, source: &dyn Source) -> Result<Frame> {
        self.still_frame(source.grid(), || LiveArea::of(source))
    }

    /// The frame for a still on `grid`. `live_area` is called only if the frame depends on the cells.
    ///
    /// # Errors
    /// As [`Frame::new`].
    pub fn still_frame(&self, grid: Grid, live_area: impl FnOnce() -> LiveArea) -> Result<Frame> {
        let frame = self.choose(grid, &STILL, || Ok(live_area()))?;
        let caption = if self.caption == Show::Auto { Show::Off } else { self.caption };
        Ok(Self { caption, ..*self }.styled(frame))
    }

    /// One frame for all the pictures of an animation on `grid`.
    ///
    /// `live_area` is called only if the frame depends on the cells, which is when the grid has an
    /// infinite side and no region was given. It must find where the cells will go, for example by
    /// running a copy of the universe.
    ///
    /// # Errors
    /// As [`Frame::new`], or the error of `live_area`.
    pub fn animation_frame(
        &self,
        grid: Grid,
        live_area: impl FnOnce() -> Result<LiveArea>,
    ) -> Result<Frame> {
        self.choose(grid, &ANIMATION, live_area).map(|frame| self.styled(frame))
    }

    fn styled(&self, mut frame: Frame) -> Frame {
        let shows =
            |show, suits| show == Show::On || show == Show::Auto && self.scale.is_none() && suits;
        let has_grid =
            shows(self.grid_lines, frame.scale().pixels_per_cell() >= LEAST_CELL_WITH_GRID);
        let has_caption = shows(self.caption, true);
        frame.style = Style { theme: self.theme, has_grid, has_caption, trail: self.trail };
        frame
    }

    fn choose(
        &self,
        grid: Grid,
        sides: &DefaultSides,
        live_area: impl FnOnce() -> Result<LiveArea>,
    ) -> Result<Frame> {
        let mut is_huge_tree = false;
        let region = match self.region.or(grid.bounds()) {
            Some(region) => region,
            None => {
                let area = live_area()?;
                is_huge_tree = area.is_huge_tree;
                area.region(grid, if self.scale.is_none() { MARGIN } else { 0 })
            }
        };
        let scale = self.scale.unwrap_or_else(|| {
            let within =
                |side| Scale::fitting((region.width, region.height), (side, side), LARGEST_CELL);
            let enlarged = within(sides.enlarged);
            if enlarged.cells_per_pixel() == 1 { enlarged } else { within(sides.reduced) }
        });
        if is_huge_tree && self.scale.is_none() {
            return aligned(region, scale.cells_per_pixel(), sides.reduced);
        }
        Frame::new(region, scale)
    }
}

/// The most detailed frame of `region` in which each pixel is one node of a tree. A pixel has at
/// least `least_cells` per side, and the picture at most `pixels`.
fn aligned(region: Rect, least_cells: u64, pixels: u32) -> Result<Frame> {
    let cells = least_cells.next_power_of_two();
    // A tree's squares start at (0, 1).
    let axis = |start: i64, end: i64, origin: i64| {
        let first = ((start - origin) & -(cells as i64)) + origin;
        (first, end.abs_diff(first).next_multiple_of(cells))
    };
    let ((x, width), (y, height)) =
        (axis(region.x, region.right(), 0), axis(region.y, region.bottom(), 1));
    if width.max(height) / cells > pixels.into() {
        return aligned(region, 2 * cells, pixels);
    }
    Frame::new(
        Rect::new(x, y, width, height),
        Scale::reduced(NonZeroU64::new(cells).unwrap_or(NonZeroU64::MIN)),
    )
}
