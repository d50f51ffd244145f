//! Asking what is on a controller's board.

use bitlife_census::{Census, Fate, FateFinder, Identity, Until};
use bitlife_core::Rect;

use super::controller::Controller;
use crate::error::{Error, Result};
use crate::objects::{IDENTIFY_LIMIT, Period, identify};

impl Controller {
    /// Says what the cells of a rectangle are on the infinite plane, or else what the whole board is.
    ///
    /// # Errors
    /// Those of [`identify`].
    pub fn identify(
        &mut self,
        part: Option<Rect>,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<Identity> {
        let period = Period::Within(IDENTIFY_LIMIT);
        match part {
            Some(part) => identify(&self.copy_of(part)?, period, interrupted),
            None => identify(self.caught_up()?, period, interrupted),
        }
    }

    /// Pauses, and counts the objects of this generation.
    ///
    /// # Errors
    /// Those of [`FateFinder::census`].
    pub fn census(&mut self, interrupted: &dyn Fn() -> bool) -> Result<Census> {
        self.caught_up()?;
        let universe = self.player.take_over();
        Ok(FateFinder::new(universe, Until::Stable, None)?.census(universe, interrupted)?)
    }

    /// Pauses, runs the board until it is stable or is seen to grow for ever, and counts its objects.
    /// `reached` is told the generation on the way.
    ///
    /// # Errors
    /// Those of [`FateFinder::census`], and [`Error::Interrupted`]. The board stays at the generation
    /// that it has reached.
    pub fn settled_census(
        &mut self,
        reached: &dyn Fn(u64),
        interrupted: &dyn Fn() -> bool,
    ) -> Result<(Census, Fate)> {
        self.caught_up()?;
        let universe = self.moving().take_over();
        let mut finder = FateFinder::new(universe, Until::Stable, None)?;
        while !interrupted() {
            if let Some(fate) = finder.advance(universe, finder.stride(universe), interrupted)? {
                return Ok((finder.census(universe, interrupted)?, fate));
            }
            reached(universe.generation());
        }
        Err(Error::Interrupted)
    }
}
