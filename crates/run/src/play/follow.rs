//! When a camera moves with the live cells.

use bitlife_core::{Rect, Universe};

use super::camera::Camera;
use crate::region::{MOST_CELLS_IN_MOTION, Region, Scene};

/// Whether a camera keeps the live cells in view. Far, lone ships do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follow {
    /// It stays where it is.
    Off,
    /// It stays until the cells begin to leave the view, and then changes to `On`. The value is where
    /// they were last.
    WhenLeaving(Rect),
    /// It [follows](Camera::follow) them.
    On,
}

impl Follow {
    /// How a view begins: ready to follow, if it shows all the live cells but not the whole grid.
    pub fn initial(camera: &Camera, universe: &Universe) -> Self {
        let shows_grid = universe.grid().bounds().is_some_and(|board| camera.shows(board));
        let live = (!shows_grid).then(|| universe.bounding_box()).flatten();
        live.filter(|&live| camera.shows(live)).map_or(Self::Off, Self::WhenLeaving)
    }

    /// Moves the camera for the universe's present generation. Returns the cells that it has followed.
    pub fn update(&mut self, camera: &mut Camera, universe: &Universe) -> Option<Rect> {
        let scene =
            (*self != Self::Off).then(|| Scene::of(universe, Region::Main, MOST_CELLS_IN_MOTION));
        let live = scene?.area.bounds()?;
        if let Self::WhenLeaving(before) = *self {
            let is_leaving = camera.shows(before) && !camera.shows(live);
            *self = if is_leaving { Self::On } else { Self::WhenLeaving(live) };
        }
        (*self == Self::On).then_some(live).inspect(|&live| camera.follow(live))
    }
}

#[cfg(test)]
mod tests {
    use bitlife_core::Options;
    use bitlife_io::Reader;

    use super::*;

    /// The camera before and after some generations, and whether it then shows all live cells.
    fn watch(rle: &str, generations: u64, meddle: fn(&mut Camera)) -> (Camera, Camera, bool) {
        let mut universe = Reader::new().load(rle.as_bytes(), &Options::new()).unwrap().0;
        let mut camera = Camera::initial(&universe, (80, 40));
        let mut follow = Follow::initial(&camera, &universe);
        meddle(&mut camera);
        let first = camera;
        for _ in 0..generations {
            universe.step(1).unwrap();
            follow.update(&mut camera, &universe);
        }
        (first, camera, camera.shows(universe.bounding_box().unwrap()))
    }

    #[test]
    fn a_glider_is_followed_and_what_stays_in_view_or_was_out_of_it_is_not() {
        let (first, last, is_in_view) = watch("bo$2bo$3o!", 400, |_| {});
        assert!(is_in_view && last.scale() == first.scale() && last.center().0 > 90);
        let (first, last, _) = watch("10o!", 100, |_| {});
        assert_eq!(first, last);
        let (first, last, _) = watch("10o!", 100, |camera| camera.zoom_to_cells(8));
        assert_eq!(first, last);
    }

    #[test]
    fn a_pattern_that_is_small_again_is_shown_large_again() {
        let mut camera = Camera::fitting(Rect::centered(5000, 5000), (80, 40));
        camera.follow(Rect::centered(36, 9));
        assert_eq!(camera.scale().pixels_per_cell(), 2);
    }

    #[test]
    fn escaping_gliders_do_not_shrink_the_rest_to_a_speck() {
        let (_, last, is_in_view) = watch("b2o$2o$bo!", 4000, |_| {});
        assert!(!is_in_view && last.scale().cells_per_pixel() <= 8, "{last:?}");
    }
}
