//! Which cells an output shows.

use bitlife_census::FarShips;
use bitlife_core::{Grid, Rect};
use bitlife_io::Source;
use bitlife_io::picture::{Frame, LiveArea};

use crate::caveat::Caveat;

/// Far ships are looked for in patterns of up to this many cells: for a still, and for each of many
/// pictures.
pub(crate) const MOST_CELLS_IN_STILL: u64 = 1 << 22;
pub(crate) const MOST_CELLS_IN_MOTION: u64 = 1 << 16;

/// Which cells an [`Output`](crate::Output) or a history holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Region {
    /// All of them, except that a picture of the infinite plane leaves out [far ships](FarShips).
    #[default]
    Main,
    /// All of them.
    All,
    /// Only these. Whatever lies off the grid is dead.
    Exactly(Rect),
}

impl Region {
    pub(crate) fn exactly(self) -> Option<Rect> {
        if let Self::Exactly(rect) = self { Some(rect) } else { None }
    }

    /// Its rectangle, unless no cell of that is on the grid.
    pub(crate) fn on(self, grid: Grid) -> Result<Option<Rect>, bitlife_core::Error> {
        let is_off_grid = |rect: &Rect| rect.intersection(grid.extent()).is_none();
        self.exactly()
            .filter(is_off_grid)
            .into_iter()
            .try_for_each(|rect| grid.check_region(rect))?;
        Ok(self.exactly())
    }
}

/// The live cells that a picture of one generation is to show, and the ships that it need not.
#[derive(Debug, Default)]
pub(crate) struct Scene {
    pub(crate) area: LiveArea,
    far_ships: Vec<Rect>,
}

impl Scene {
    pub(crate) fn of(board: &dyn Source, region: Region, most_cells: u64) -> Self {
        let (area, universe) =
            (LiveArea::of(board), board.as_universe().filter(|_| region == Region::Main));
        match universe.and_then(|universe| FarShips::find(universe, most_cells)) {
            Some(FarShips { rest, ships, .. }) => {
                Self { area: area.narrowed(rest), far_ships: ships }
            }
            None => Self { area, far_ships: Vec::new() },
        }
    }

    pub(crate) fn has_far_ships(&self) -> bool {
        !self.far_ships.is_empty()
    }

    pub(crate) fn caveats(&self, frame: Frame) -> Vec<Caveat> {
        let is_outside = |ship: &&Rect| ship.union(frame.region()) != frame.region();
        let ships = self.far_ships.iter().filter(is_outside).count();
        Vec::from_iter((ships > 0).then_some(Caveat::ShipsLeftOut(ships)))
    }
}
