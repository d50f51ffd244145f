//! Which cells the window shows.

use std::num::{NonZeroU32, NonZeroU64};

use bitlife_core::{COORDINATE_LIMIT, Rect};
use bitlife_io::Source;
use bitlife_io::picture::{Frame, Framing, Scale};

use crate::simulation::exact_population;

/// Pixels per cell at the closest zoom, and at the closest zoom that fitting chooses.
const MAX_PIXELS_PER_CELL: u32 = 8;
const MAX_FITTED_PIXELS_PER_CELL: u32 = 2;
/// Cells per pixel at the farthest zoom, where the whole plane is eight pixels wide.
const MAX_CELLS_PER_PIXEL: u64 = 1 << 60;
/// A picture ends at the first pixel beyond this, which keeps its coordinates within an `i64`.
const MAX_FRAME_COORDINATE: i128 = 3 << 61;
/// This many pans move the view by one window.
const PANS_PER_WINDOW: u32 = 8;
/// A following camera zooms in again once the pattern would fit at this many times the zoom.
const SHRINKAGE_TO_REFIT: u64 = 4;
/// A board with no side longer than this is first shown whole.
const SMALL_BOARD: u64 = 256;
/// A pattern is crowded if it has fewer cells than this for each live one. A settled soup has 35.
const CROWDED_CELLS_PER_LIVE: u128 = 50;
/// Along each side, a screenshot has up to this many pixels for each of the window's.
const SCREENSHOT_DETAIL: u32 = 8;

/// A picture, and where in the window it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// The cells to draw, and how large.
    pub frame: Frame,
    /// The window's pixel at which they start. It is (0, 0) unless the window is wider than the
    /// plane.
    pub offset: (u32, u32),
}

impl View {
    /// The framing that saves the same cells as a picture, with about eight times as many pixels
    /// along each side.
    pub fn screenshot_framing(self) -> Framing {
        let (pixels, cells) =
            (self.frame.scale().pixels_per_cell(), self.frame.scale().cells_per_pixel());
        let scale = match u64::from(SCREENSHOT_DETAIL) / cells {
            0 => reduced(cells / u64::from(SCREENSHOT_DETAIL)),
            more => enlarged(pixels * more as u32),
        };
        Framing::new().region(self.frame.region()).scale(scale)
    }
}

/// The cell in the middle of a window, and the zoom: from 8 pixels to a cell out to the whole
/// plane.
///
/// Sizes and positions in the window are in pixels, from its top left.
///
/// ```
/// use bitlife_core::Rect;
/// use bitlife_run::Camera;
///
/// let mut camera = Camera::fitting(Rect::centered(100, 100), (200, 200));
/// assert_eq!(camera.cell_at((0, 0)), (-50, -50));
/// camera.zoom_in_at((0, 0));
/// assert_eq!(camera.view()?.frame.region(), Rect::new(-50, -50, 50, 50));
/// # Ok::<(), bitlife_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    center: (i64, i64),
    scale: Scale,
    window: (u32, u32),
    /// The cells that are fitted again when the window changes size, until the user moves the
    /// camera.
    fitted: Option<Rect>,
    most_fitted_pixels: u32,
}

impl Camera {
    /// The closest view of `cells` in a window of this size, with at most two pixels per cell.
    pub fn fitting(cells: Rect, window: (u32, u32)) -> Self {
        let mut camera = Self::new(window, MAX_FITTED_PIXELS_PER_CELL);
        camera.fit(cells);
        camera
    }

    /// A camera on the middle of the plane, which [fits](Self::fit) with at most this many pixels per
    /// cell.
    pub fn new(window: (u32, u32), most_fitted_pixels: u32) -> Self {
        let window = (window.0.max(1), window.1.max(1));
        Self { center: (0, 0), scale: enlarged(1), window, fitted: None, most_fitted_pixels }
    }

    /// The first view of a board: all of a small one, and otherwise its live cells. If those are
    /// crowded, as in a soup, it zooms in until single cells are visible.
    pub fn initial(board: &dyn Source, window: (u32, u32)) -> Self {
        let bounds = board.grid().bounds();
        let small_board = bounds.filter(|board| board.width.max(board.height) <= SMALL_BOARD);
        let cells =
            small_board.or_else(|| board.bounding_box()).or(bounds).unwrap_or(Rect::centered(1, 1));
        let mut camera = Self::fitting(cells, window);
        let is_large = cells.width > window.0.into() && cells.height > window.1.into();
        if is_large
            && exact_population(board)
                > u128::from(cells.width) * u128::from(cells.height) / CROWDED_CELLS_PER_LIVE
        {
            camera.zoom_to_cells(1);
        }
        camera
    }

    /// Shows these cells, also when the window changes, until the camera is moved.
    pub fn fit(&mut self, cells: Rect) {
        self.look_at(cells.center(), self.scale_to_fit(cells));
        self.fitted = Some(cells);
    }

    fn scale_to_fit(&self, cells: Rect) -> Scale {
        within_range(Scale::fitting(
            (cells.width, cells.height),
            self.window,
            self.most_fitted_pixels,
        ))
    }

    /// Puts a cell in the middle, at any zoom.
    pub fn look_at(&mut self, (x, y): (i64, i64), scale: Scale) {
        self.center = (clamp_to_plane(x.into()), clamp_to_plane(y.into()));
        (self.scale, self.fitted) = (within_range(scale), None);
    }

    /// The size of the window.
    pub fn window(&self) -> (u32, u32) {
        self.window
    }

    /// Sets the size of the window.
    pub fn resize(&mut self, window: (u32, u32)) {
        let before = std::mem::replace(&mut self.window, (window.0.max(1), window.1.max(1)));
        if let Some(cells) = self.fitted.filter(|_| before != self.window) {
            self.fit(cells);
        }
    }

    /// Keeps a moving pattern, whose bounding box is `live`, near the middle. Unless the user has
    /// zoomed since it was [fitted](Self::fit), this also zooms out as the pattern grows, and
    /// back in if it shrinks a lot. An
    /// oscillator does not move the camera.
    pub fn follow(&mut self, live: Rect) {
        if self.fitted.is_some() {
            let closest = self.scale_to_fit(live);
            if closest.cells_per_pixel().saturating_mul(SHRINKAGE_TO_REFIT)
                <= self.scale.cells_per_pixel()
            {
                self.scale = closest;
            }
            while self.scale.cells_per_pixel() < MAX_CELLS_PER_PIXEL && !self.has_room_for(live) {
                self.zoom_out();
            }
            self.fitted = Some(live);
        }
        let (x, y) = live.center();
        let is_off_center = |from: i64, to: i64, pixels: u32, length: u64| {
            let slack = (self.cells_in(pixels) - i128::from(length)).abs() / 2;
            i128::from(from.abs_diff(to))
                > slack.min(self.cells_in(pixels) / i128::from(PANS_PER_WINDOW))
        };
        if is_off_center(self.center.0, x, self.window.0, live.width)
            || is_off_center(self.center.1, y, self.window.1, live.height)
        {
            self.center = (clamp_to_plane(x.into()), clamp_to_plane(y.into()));
        }
    }

    /// Whether all these cells are in the window.
    pub fn shows(&self, cells: Rect) -> bool {
        let ((left, top), (right, bottom)) = (self.point_at((0, 0)), self.point_at(self.window));
        (left <= cells.x.into() && right >= cells.right().into())
            && (top <= cells.y.into() && bottom >= cells.bottom().into())
    }

    fn has_room_for(&self, cells: Rect) -> bool {
        self.cells_in(self.window.0) >= cells.width.into()
            && self.cells_in(self.window.1) >= cells.height.into()
    }

    /// The number of whole cells that `pixels` show.
    fn cells_in(&self, pixels: u32) -> i128 {
        i128::from(pixels / self.scale.pixels_per_cell()) * i128::from(self.scale.cells_per_pixel())
    }

    /// Moves by `right` and `down` eighths of the window. It moves by whole pixels, so that a
    /// density map does not flicker.
    pub fn pan(&mut self, right: i64, down: i64) {
        let distance = |steps: i64, pixels: u32| {
            let blocks = (pixels / self.scale.pixels_per_cell() / PANS_PER_WINDOW).max(1);
            i128::from(steps)
                .saturating_mul(i128::from(blocks) * i128::from(self.scale.cells_per_pixel()))
        };
        self.shift(distance(right, self.window.0), distance(down, self.window.1));
    }

    /// Moves the cell that is at the pixel `from` to the pixel `to`.
    pub fn drag(&mut self, from: (u32, u32), to: (u32, u32)) {
        self.move_point_to(self.point_at(from), to);
    }

    fn move_point_to(&mut self, (x, y): (i128, i128), pixel: (u32, u32)) {
        let there = self.point_at(pixel);
        self.shift(x - there.0, y - there.1);
    }

    fn shift(&mut self, dx: i128, dy: i128) {
        let moved = |at: i64, distance: i128| clamp_to_plane(distance.saturating_add(at.into()));
        (self.center, self.fitted) = ((moved(self.center.0, dx), moved(self.center.1, dy)), None);
    }

    /// Zooms in to the next power of two.
    pub fn zoom_in(&mut self) {
        self.scale = match self.scale.cells_per_pixel() {
            1 => enlarged((self.scale.pixels_per_cell() * 2).min(MAX_PIXELS_PER_CELL)),
            cells => reduced(cells.next_power_of_two() / 2),
        };
        self.fitted = None;
    }

    /// Zooms out to the next power of two.
    pub fn zoom_out(&mut self) {
        self.scale = match self.scale.pixels_per_cell() {
            1 => reduced(
                (self.scale.cells_per_pixel() + 1).next_power_of_two().min(MAX_CELLS_PER_PIXEL),
            ),
            pixels => enlarged(pixels / 2),
        };
        self.fitted = None;
    }

    /// Zooms in, and keeps the cell at this pixel in its place.
    pub fn zoom_in_at(&mut self, pixel: (u32, u32)) {
        let point = self.point_at(pixel);
        self.zoom_in();
        self.move_point_to(point, pixel);
    }

    /// Zooms out, and keeps the cell at this pixel in its place.
    pub fn zoom_out_at(&mut self, pixel: (u32, u32)) {
        let point = self.point_at(pixel);
        self.zoom_out();
        self.move_point_to(point, pixel);
    }

    /// Zooms in until each cell is at least `pixels` wide, or until the closest zoom.
    pub fn zoom_to_cells(&mut self, pixels: u32) {
        while self.scale.cells_per_pixel() > 1
            || self.scale.pixels_per_cell() < pixels.min(MAX_PIXELS_PER_CELL)
        {
            self.zoom_in();
        }
    }

    /// The cell in the middle.
    pub fn center(&self) -> (i64, i64) {
        self.center
    }

    /// The zoom.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// The cell at a pixel, or the top left one of those in it. It may lie just off the plane.
    pub fn cell_at(&self, pixel: (u32, u32)) -> (i64, i64) {
        let (x, y) = self.point_at(pixel);
        (clamp_to_plane(x), clamp_to_plane(y))
    }

    fn point_at(&self, (x, y): (u32, u32)) -> (i128, i128) {
        let axis = |center: i64, window: u32, pixel: u32| {
            i128::from(center) - self.cells_in(window) / 2 + self.cells_in(pixel)
        };
        (axis(self.center.0, self.window.0, x), axis(self.center.1, self.window.1, y))
    }

    /// A picture that covers the window, or the part of it that is near the plane.
    ///
    /// # Errors
    /// If the window is larger than a [`Frame`] can be.
    pub fn view(&self) -> bitlife_io::Result<View> {
        let (side, cells) =
            (self.scale.pixels_per_cell(), i128::from(self.scale.cells_per_pixel()));
        let axis = |start: i128, pixels: u32| {
            let first = ((-MAX_FRAME_COORDINATE - start) / cells).max(0);
            let end = ((MAX_FRAME_COORDINATE - start + cells - 1) / cells)
                .min(pixels.div_ceil(side).into());
            (first as u32, (start + first * cells) as i64, ((end - first) * cells) as u64)
        };
        let corner = self.point_at((0, 0));
        let (left, x, width) = axis(corner.0, self.window.0);
        let (top, y, height) = axis(corner.1, self.window.1);
        Ok(View {
            frame: Frame::new(Rect::new(x, y, width, height), self.scale)?,
            offset: (left, top),
        })
    }
}

fn within_range(scale: Scale) -> Scale {
    if scale.cells_per_pixel() > MAX_CELLS_PER_PIXEL { reduced(MAX_CELLS_PER_PIXEL) } else { scale }
}

fn clamp_to_plane(coordinate: i128) -> i64 {
    coordinate.clamp((-COORDINATE_LIMIT).into(), COORDINATE_LIMIT.into()) as i64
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
    fn the_cell_under_the_pointer_stays_there_through_zooms_and_drags() {
        let mut camera = Camera::fitting(Rect::new(-70, 30, 5000, 900), (81, 46));
        let cell = camera.cell_at((60, 7));
        for _ in 0..12 {
            camera.zoom_in_at((60, 7));
            assert_eq!(camera.cell_at((60, 7)), cell);
        }
        camera.drag((60, 7), (3, 40));
        for _ in 0..20 {
            assert_eq!(camera.cell_at((3, 40)), cell);
            let region = camera.view().unwrap().frame.region();
            assert_eq!(camera.cell_at((0, 0)), (region.x, region.y));
            camera.zoom_out_at((3, 40));
        }
    }

    #[test]
    fn a_followed_pattern_stays_in_view_as_it_moves_and_grows_but_a_blinker_moves_nothing() {
        let mut camera = Camera::fitting(Rect::new(0, 0, 3, 1), (80, 44));
        let first = camera.view().unwrap();
        camera.follow(Rect::new(1, 0, 1, 4));
        camera.resize((80, 44));
        assert_eq!(camera.view().unwrap(), first);
        for step in 0..2000 {
            let live = Rect::new(3 * step, -step, 3 + step as u64, 3 + step as u64 / 2);
            camera.follow(live);
            assert_eq!(camera.view().unwrap().frame.region().intersection(live), Some(live));
        }
        assert_eq!(camera.scale().cells_per_pixel(), 32);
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
            assert_eq!(camera.scale().pixels_per_cell(), MAX_PIXELS_PER_CELL);
        }
    }
}
