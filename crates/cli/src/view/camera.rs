//! Which cells the window shows.

use std::num::{NonZeroU32, NonZeroU64};

use bitlife_core::{COORDINATE_LIMIT, Rect};
use bitlife_io::picture::{Frame, Scale};

/// Pixels to a cell at the closest zoom, and at the closest that fitting chooses.
const CLOSEST: u32 = 8;
const CLOSEST_FIT: u32 = 2;
/// Cells to a pixel at the farthest zoom, where the whole plane is eight pixels wide.
const FARTHEST: u64 = 1 << 60;
/// A picture ends at the first pixel beyond this, which keeps its coordinates within an `i64`.
const HORIZON: i128 = 3 << 61;
/// A pan moves by this fraction of the window.
const PANS_PER_WINDOW: u64 = 8;

/// A picture, and the pixel of the window at which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct View {
    pub(super) frame: Frame,
    pub(super) offset: (u32, u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    center: (i64, i64),
    scale: Scale,
    /// In pixels.
    window: (u32, u32),
    /// What stays fitted as the window changes size, until the user moves the camera.
    fitted: Option<Rect>,
}

impl Camera {
    pub(super) fn fitting(cells: Rect, window: (u32, u32)) -> Self {
        let scale = Scale::fitting((cells.width, cells.height), window, CLOSEST_FIT);
        let middle = |start: i64, length: u64| start.saturating_add_unsigned(length / 2);
        Self {
            center: (middle(cells.x, cells.width), middle(cells.y, cells.height)),
            scale: if scale.cells_per_pixel() > FARTHEST { reduced(FARTHEST) } else { scale },
            window,
            fitted: Some(cells),
        }
    }

    pub(super) fn fit(&mut self, cells: Rect) {
        *self = Self::fitting(cells, self.window);
    }

    pub(super) fn resize(&mut self, window: (u32, u32)) {
        self.window = window;
        if let Some(cells) = self.fitted {
            self.fit(cells);
        }
    }

    /// Moves by whole pixels, so that a density map does not shimmer.
    pub(super) fn pan(&mut self, right: i64, down: i64) {
        let moved = |at: i64, steps: i64, pixels: u32| {
            let blocks = u64::from(pixels / self.scale.pixels_per_cell());
            let step =
                (blocks / PANS_PER_WINDOW).max(1).saturating_mul(self.scale.cells_per_pixel());
            let distance = steps.saturating_mul(step.try_into().unwrap_or(i64::MAX));
            at.saturating_add(distance).clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT)
        };
        self.center =
            (moved(self.center.0, right, self.window.0), moved(self.center.1, down, self.window.1));
        self.fitted = None;
    }

    /// Zooms to the next power of two.
    pub(super) fn zoom_in(&mut self) {
        self.scale = match self.scale.cells_per_pixel() {
            1 => enlarged((self.scale.pixels_per_cell() * 2).min(CLOSEST)),
            cells => reduced(cells.next_power_of_two() / 2),
        };
        self.fitted = None;
    }

    pub(super) fn zoom_out(&mut self) {
        self.scale = match self.scale.pixels_per_cell() {
            1 => reduced((self.scale.cells_per_pixel() + 1).next_power_of_two().min(FARTHEST)),
            pixels => enlarged(pixels / 2),
        };
        self.fitted = None;
    }

    pub(super) fn center(&self) -> (i64, i64) {
        self.center
    }

    pub(super) fn scale(&self) -> Scale {
        self.scale
    }

    /// A picture that covers the window, or the part of it that is near the plane.
    pub(super) fn view(&self) -> bitlife_io::Result<View> {
        let (side, cells) =
            (self.scale.pixels_per_cell(), i128::from(self.scale.cells_per_pixel()));
        let axis = |center: i64, pixels: u32| {
            let start = i128::from(center) - i128::from(pixels / side) * cells / 2;
            let first = ((-HORIZON - start) / cells).max(0);
            let end = ((HORIZON - start + cells - 1) / cells).min(pixels.div_ceil(side).into());
            (first as u32, (start + first * cells) as i64, ((end - first) * cells) as u64)
        };
        let (left, x, width) = axis(self.center.0, self.window.0);
        let (top, y, height) = axis(self.center.1, self.window.1);
        Ok(View {
            frame: Frame::new(Rect::new(x, y, width, height), self.scale)?,
            offset: (left, top),
        })
    }
}

fn enlarged(pixels: u32) -> Scale {
    Scale::enlarged(NonZeroU32::new(pixels).unwrap_or(NonZeroU32::MIN))
}

fn reduced(cells: u64) -> Scale {
    Scale::reduced(NonZeroU64::new(cells).unwrap_or(NonZeroU64::MIN))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_fitted_is_wholly_in_the_window() {
        for window in [(1, 2), (79, 46), (80, 44), (211, 100)] {
            for side in (1..250).chain([32_768, 2_000_000_000]) {
                for cells in [Rect::new(-7, 3, side, 1), Rect::new(5, -(side as i64), 2, side)] {
                    let shown = Camera::fitting(cells, window).view().unwrap().frame.region();
                    assert_eq!(shown.intersection(cells), Some(cells), "{window:?}");
                }
            }
        }
    }

    #[test]
    fn a_terminal_can_show_the_whole_plane_in_its_middle() {
        let View { frame, offset } = Camera::fitting(Rect::ALL, (200, 32)).view().unwrap();
        assert_eq!(frame.region().intersection(Rect::ALL), Some(Rect::ALL));
        assert_eq!((offset, frame.width(), frame.height()), ((76, 0), 48, 32));
    }

    #[test]
    fn the_largest_window_has_a_picture_at_every_zoom_in_the_corners_of_the_plane() {
        for direction in [-1, 1] {
            let mut camera = Camera::fitting(Rect::ALL, (65_535, 65_536));
            (0..100).for_each(|_| camera.zoom_out());
            (0..100).for_each(|_| camera.pan(direction, direction));
            assert_eq!(camera.center().0, direction * COORDINATE_LIMIT);
            for _ in 0..64 {
                let View { frame, offset } = camera.view().unwrap();
                let (x, y) = camera.center();
                let cells = frame.scale().cells_per_pixel();
                assert!(frame.region().contains(x, y) && offset.0 + frame.width() <= 65_536);
                assert!(cells > 1 << 44 || frame.width() >= 65_535);
                camera.zoom_in();
            }
            assert_eq!(camera.scale().pixels_per_cell(), CLOSEST);
        }
    }
}
