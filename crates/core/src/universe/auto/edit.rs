//! Changing the engine for an edit: when a large grid fills up, or when an engine lacks the memory.

use super::repeat::Repeat;
use crate::Error;
use crate::cells::patch::Patch;
use crate::engine::sparse::{TILE_BYTES, most_tiles};
use crate::universe::{State, Universe};

/// A grid that is being filled goes dense once its tiles take 1/32 of the memory of a board.
const FILLING_DIVISOR: u64 = 32;

impl Universe {
    /// Must come with every change of the cells or of the rule.
    pub(crate) fn note_edit(&mut self) {
        (self.repeat, self.slices, self.changes) = (Repeat::default(), 0, None);
        self.choice.note_edit();
    }

    /// Changes to the dense engine if the grid is being filled, and the patch would make its tiles
    /// exceed the limit that [`FILLING_DIVISOR`] sets.
    pub(in crate::universe) fn go_dense_if_filled_by(&mut self, patch: &Patch<'_>) {
        let (State::Sparse(plane), true) = (&mut self.state, self.filling) else { return };
        let share = self.room_for_board / FILLING_DIVISOR;
        let may_exceed = most_tiles(patch) > share.saturating_sub(plane.memory_used()) / TILE_BYTES;
        if share > 0 && may_exceed && plane.make_tiles(patch.spans, share).is_err() {
            self.filling = false;
            self.try_dense();
        }
    }

    /// Makes an edit, and changes the engine if the grid has filled up or this engine runs out of
    /// memory. If `edit` fails, it must have changed no cell.
    pub(in crate::universe) fn edit(
        &mut self,
        edit: impl Fn(&mut State) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.note_edit();
        if self.filling && self.memory_used() > self.room_for_board / FILLING_DIVISOR {
            self.filling = false;
            self.try_dense();
        }
        edit(&mut self.state).or_else(|error| self.retry_edit(&edit, error))
    }

    /// Retries an edit that failed: first after freeing the empty tiles, and then in another
    /// engine.
    #[cold]
    fn retry_edit(
        &mut self,
        edit: &dyn Fn(&mut State) -> Result<(), Error>,
        mut error: Error,
    ) -> Result<(), Error> {
        let free_empty_tiles = |state: &mut State| {
            if let State::Sparse(plane) = state { plane.free_empty_tiles_if_over(0) } else { false }
        };
        let attempt = |state: &mut State| edit(state).inspect_err(|_| _ = free_empty_tiles(state));
        if free_empty_tiles(&mut self.state) {
            let Err(again) = attempt(&mut self.state) else { return Ok(()) };
            error = again;
        }
        if self.switch_after_oom(&error) { attempt(&mut self.state) } else { Err(error) }
    }
}
