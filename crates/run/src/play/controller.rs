//! All that a viewer does to a board: playing it, replacing it, and taking either back.

use bitlife_core::{Options, Rect, Universe};

use super::player::{Player, Position};
use super::speed::Speed;
use super::stroke::Stroke;
use super::undo::{Change, Changes, KeptBoard};
use crate::error::{Error, Result};
use crate::start::{Origin, Start};

/// A [`Player`] with edits, undo and redo. The terminal's viewer and the browser's page both send what
/// the user does to one of these. It starts no thread and never waits.
///
/// Undo goes back over edits, new boards, and a run from an edited board. It keeps up to 200 steps,
/// within 1 GiB and half of what the memory limit leaves.
///
/// ```
/// use bitlife_core::{Grid, Options};
/// use bitlife_run::{Controller, Pen, Start};
///
/// let start = Start::empty(Grid::INFINITE, None);
/// let (universe, origin) = start.load_with(&Options::new())?;
/// let mut controller = Controller::new(universe, start, origin);
/// controller.begin_stroke((-1, 0), Pen::Toggle)?;
/// controller.draw_to((1, 0))?;
/// controller.step();
/// assert!(controller.caught_up()?.get(0, 1)); // The blinker has turned.
/// controller.undo()?;
/// controller.undo()?;
/// assert_eq!(controller.universe().population(), 0);
/// # Ok::<(), bitlife_run::Error>(())
/// ```
#[derive(Debug)]
pub struct Controller {
    pub(super) player: Player,
    pub(super) origin: Origin,
    pub(super) changes: Changes,
    /// The last line that was drawn, and the revision after it.
    pub(super) stroke: (Stroke, Option<u64>),
    pub(super) revision: u64,
    board_number: u64,
}

impl Controller {
    /// A paused controller of what `start` has loaded.
    pub fn new(universe: Universe, start: Start, origin: Origin) -> Self {
        let (player, changes) = (Player::new(universe, start), Changes::default());
        Self { player, origin, changes, stroke: Default::default(), revision: 0, board_number: 0 }
    }

    /// The player, which tells how the board is being played.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// The board as it is now.
    pub fn universe(&self) -> &Universe {
        self.player.universe()
    }

    /// Where the board came from.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// A number that rises whenever the cells, the rule or the generation may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// A number that changes when another board takes this one's place.
    pub fn board_number(&self) -> u64 {
        self.board_number
    }

    /// The bytes that the memory limit leaves beside the board and its copies.
    pub fn spare_memory(&self) -> u64 {
        self.player
            .spare_memory()
            .saturating_sub(self.player.history_bytes() + self.changes.bytes())
    }

    /// The board's options, for another board in the [spare memory](Self::spare_memory).
    pub fn spare_options(&self) -> Options {
        self.universe().options().clone().max_memory(self.spare_memory())
    }

    /// As [`Player::play`].
    pub fn play(&mut self, speed: Speed) {
        self.player.play(speed);
    }

    /// As [`Player::pause`].
    pub fn pause(&mut self) {
        self.player.pause();
    }

    /// Requests one more generation.
    pub fn step(&mut self) {
        self.player.step(1);
    }

    /// As [`Player::step_back`].
    ///
    /// # Errors
    /// The same.
    pub fn step_back(&mut self) -> Result<()> {
        if self.player.is_at_first() { Err(Error::NoHistory) } else { self.moving().step_back() }
    }

    /// As [`Player::go_to`].
    ///
    /// # Errors
    /// The same.
    pub fn go_to(&mut self, generation: u64) -> Result<()> {
        if generation == self.universe().generation() {
            self.player.stop();
            return Ok(());
        }
        self.moving().go_to(generation)
    }

    /// As [`Player::restart`], but the rule stays as it is now.
    ///
    /// # Errors
    /// The same.
    pub fn restart(&mut self) -> Result<()> {
        let (rule, grid) = (self.universe().rule(), self.universe().grid());
        if !self.player.is_at_first() {
            self.moving().restart()?;
        }
        self.set_rule(rule, grid)
    }

    /// As [`Player::advance`].
    ///
    /// # Errors
    /// The same.
    pub fn advance(&mut self, has_input: impl FnMut() -> bool) -> Result<bool> {
        if self.player.idle_time().is_zero() { self.moving().advance(has_input) } else { Ok(false) }
    }

    /// The board after the single steps that were requested. It does not wait for the end of a
    /// [`go_to`](Self::go_to).
    ///
    /// # Errors
    /// As for [`Player::advance`].
    pub fn caught_up(&mut self) -> Result<&Universe> {
        if self.player.has_pending_steps() && self.player.goal().is_none() {
            self.moving().catch_up()?;
        }
        Ok(self.universe())
    }

    /// The player, for a change of generation. Undo can return from there to an edited board.
    pub(super) fn moving(&mut self) -> &mut Player {
        if self.changes.ends_in_edit() {
            match self.copy() {
                Ok(board) => self.changes.undo.push(Change::Left(board)),
                // The edits cannot be undone in any other generation.
                Err(_) => self.changes.undo.retain(|change| matches!(change, Change::Left(_))),
            }
        }
        // Another board can be brought back in any generation.
        if self.changes.redo.last().is_some_and(Change::is_edit) {
            self.changes.redo.clear();
        }
        self.note_change();
        &mut self.player
    }

    pub(super) fn note_change(&mut self) {
        self.revision += 1;
        self.changes.trim(self.player.spare_memory());
        self.player.reserve(self.changes.bytes());
    }

    pub(super) fn copy(&mut self) -> Result<Box<KeptBoard>> {
        let (needed, limit) = (self.universe().memory_used(), self.player.spare_memory());
        if needed > limit {
            return Err(Error::NoRoomToUndo);
        }
        self.changes.trim(limit - needed);
        self.player.reserve(self.changes.bytes() + needed);
        let (position, origin) = (self.player.position()?, self.origin.clone());
        Ok(Box::new(KeptBoard { position, origin, number: self.board_number }))
    }

    /// Replaces the board, and goes on playing if it was. `interrupted` is asked while a text is read.
    ///
    /// # Errors
    /// Those of [`Start::load`], [`Error::Interrupted`], or a lack of memory for both boards. The board
    /// then stays.
    pub fn load(&mut self, start: Start, interrupted: &dyn Fn() -> bool) -> Result<()> {
        let mut loaded = start.load_until(&self.spare_options(), interrupted);
        if let Some(needed) = loaded.as_ref().err().and_then(Error::memory_needed) {
            let spare = self.player.spare_memory();
            if needed <= spare && self.spare_memory() < spare {
                self.changes.trim(spare - needed);
                self.player.reserve(u64::MAX);
                loaded = start.load_until(&self.spare_options(), interrupted);
            } else if self.player.can_refill(&start) {
                // Its seed is the way back to a soup that was never edited.
                self.player.load(start)?;
                (self.origin, self.changes) = (self.player.start().origin(), Changes::default());
                self.note_change();
                self.board_number = self.revision;
                return Ok(());
            }
        }
        let (mut universe, origin) = loaded?;
        universe.set_max_memory(self.max_memory())?;
        let position = Position::first(universe, start);
        let mut board = Box::new(KeptBoard { position, origin, number: self.revision + 1 });
        self.swap(&mut board);
        self.changes.push(Change::Left(board));
        self.note_change();
        Ok(())
    }

    /// Goes on from a later generation of the same run, as it was saved. A restart still leads to this
    /// board, but no step back does. A board that is not later is ignored.
    ///
    /// # Errors
    /// Those of [`Start::load`]. The board then stays.
    pub fn resume(&mut self, later: &Start) -> Result<()> {
        let mut later = later.load_with(&self.spare_options())?.0;
        if later.generation() > self.universe().generation() {
            later.set_max_memory(self.max_memory())?;
            self.moving().skip_to(later);
        }
        Ok(())
    }

    pub(super) fn max_memory(&self) -> u64 {
        self.universe().options().get_max_memory().unwrap_or(u64::MAX)
    }

    /// Starts again from a new soup under the same rule, and returns its seed. If the start was a
    /// soup, the new one has the next seed and the same area. Otherwise it covers the whole of each
    /// finite side, and `area` along an infinite one.
    ///
    /// # Errors
    /// If it does not fit in memory.
    pub fn new_soup(&mut self, area: Rect) -> Result<u64> {
        let (start, seed) = self.player.next_soup(area);
        self.load(start, &|| false).map(|()| seed)
    }

    fn swap(&mut self, board: &mut KeptBoard) {
        self.player.swap(&mut board.position);
        std::mem::swap(&mut self.origin, &mut board.origin);
        std::mem::swap(&mut self.board_number, &mut board.number);
    }

    /// Whether there is something to undo.
    pub fn can_undo(&self) -> bool {
        !self.changes.undo.is_empty()
    }

    /// Whether there is something to redo.
    pub fn can_redo(&self) -> bool {
        !self.changes.redo.is_empty()
    }

    /// Pauses, and takes back the last change, if there is one.
    ///
    /// # Errors
    /// A lack of memory.
    pub fn undo(&mut self) -> Result<()> {
        let Some(mut change) = self.changes.undo.pop() else { return Ok(()) };
        let done = self.exchange(&mut change);
        if done.is_ok() { &mut self.changes.redo } else { &mut self.changes.undo }.push(change);
        self.note_change();
        done
    }

    /// Pauses, and makes again the last change that was undone, if there is one.
    ///
    /// # Errors
    /// A lack of memory.
    pub fn redo(&mut self) -> Result<()> {
        let Some(mut change) = self.changes.redo.pop() else { return Ok(()) };
        let done = self.exchange(&mut change);
        if done.is_ok() { &mut self.changes.undo } else { &mut self.changes.redo }.push(change);
        self.note_change();
        done
    }

    /// Applies a change, and turns it into its inverse.
    pub(super) fn exchange(&mut self, change: &mut Change) -> Result<()> {
        self.player.stop();
        match change {
            Change::Cells(patches) => {
                let universe = self.player.edit()?;
                patches.iter_mut().rev().try_for_each(|patch| patch.swap(universe))?;
                patches.reverse();
            }
            Change::Rule(rule) => {
                let before = self.universe().rule();
                self.player.edit()?.set_rule(*rule)?;
                *rule = before;
            }
            Change::Edited(board) | Change::Left(board) => self.swap(board),
        }
        Ok(())
    }
}
