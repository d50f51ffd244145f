//! Counting the births and the deaths in the last generation of each step.

use super::Universe;
use crate::Changes;

impl Universe {
    /// Makes each step from now on count the [`changes`](Self::changes) of its last generation. That
    /// needs no copy of the cells, and takes about as long as another generation.
    ///
    /// ```
    /// use bitlife_core::{Changes, Grid, Rect, Rule, Universe};
    ///
    /// let mut blinker = Universe::new(Grid::INFINITE, Rule::LIFE)?;
    /// blinker.fill_rect(Rect::new(0, 0, 3, 1))?;
    /// blinker.start_counting_changes();
    /// blinker.step(1000)?;
    /// assert_eq!(blinker.changes(), Some(Changes { births: 2, deaths: 2 }));
    /// # Ok::<(), bitlife_core::Error>(())
    /// ```
    pub fn start_counting_changes(&mut self) {
        self.is_counting = true;
    }

    /// Ends what [`start_counting_changes`](Self::start_counting_changes) began.
    pub fn stop_counting_changes(&mut self) {
        self.is_counting = false;
    }

    /// The cells that were born and that died in the step into this generation. It is `None` if they
    /// were not [counted](Self::start_counting_changes), if the step ended early, and after an edit.
    pub fn changes(&self) -> Option<Changes> {
        self.changes
    }
}
