//! A universe that a person plays, rewinds and edits.

use std::ops::ControlFlow;
use std::time::Duration;

use bitlife_core::{Rect, Soup, Universe};
use web_time::Instant;

use super::history::History;
use super::pace::Pace;
use super::speed::Speed;
use crate::error::{Error, Result};
use crate::start::input::Input;
use crate::start::{Base, Start};

/// After this long, a call of [`Player::advance`] ends as soon as it can.
const SLICE: Duration = Duration::from_millis(50);

/// The stepping time between two copies, and thus about the time that a step back takes. Where
/// copying is slow, the interval is `MIN_STEP_TO_COPY_RATIO` times the time of the last copy.
const KEYFRAME_INTERVAL: Duration = Duration::from_millis(100);
const MIN_STEP_TO_COPY_RATIO: u32 = 20;

/// Steps a universe at a chosen speed for display, and can go back to earlier generations.
///
/// Methods such as [`step`](Self::step) only request generations. A front end's loop waits for its
/// own events for up to [`idle_time`](Self::idle_time), calls [`advance`](Self::advance), and
/// draws.
///
/// To go back it keeps copies, in at most 1 GiB and half of what the memory limit leaves.
///
/// ```
/// use bitlife_core::{Grid, Options, Rect, Rule, Soup};
/// use bitlife_run::{Player, Resources, Share, Start};
///
/// let start = Start::soup(Soup::new(1), Rect::centered(64, 64), Grid::torus(64, 64)?, Rule::LIFE);
/// let (universe, _) = start.load(&Resources::new(Options::new(), None, Share::WHOLE))?;
/// let mut player = Player::new(universe, start);
/// player.step(10);
/// player.catch_up()?;
/// player.step_back()?;
/// player.catch_up()?;
/// assert_eq!(player.universe().generation(), 9);
/// # Ok::<(), bitlife_run::Error>(())
/// ```
#[derive(Debug)]
pub struct Player {
    position: Position,
    playing: Option<Pace>,
    /// Generations that were requested and are not yet computed.
    pending_steps: u64,
    purpose: Purpose,
    history: History,
    /// The stepping time that is left until the next copy.
    until_keyframe: Duration,
}

/// Why steps are pending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Step,
    /// They lead from a copy to the target of a step back.
    Replay,
    GoTo,
}

/// A universe, and how it began.
#[derive(Debug)]
pub(super) struct Position {
    universe: Universe,
    start: Start,
    /// The generation that it starts from.
    first: u64,
    /// Whether it may differ from what the start leads to.
    is_edited: bool,
    /// Its history, while it is put aside.
    past: History,
}

impl Position {
    pub(super) fn first(universe: Universe, start: Start) -> Self {
        Self {
            first: universe.generation(),
            universe,
            start,
            is_edited: false,
            past: History::default(),
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.universe.memory_used()
            + self.past.bytes()
            + self.start.inputs().map(Input::bytes_in_memory).sum::<u64>()
    }
}

impl Player {
    /// A paused player of a universe that was loaded from `start`.
    pub fn new(universe: Universe, start: Start) -> Self {
        Self {
            position: Position::first(universe, start),
            playing: None,
            pending_steps: 0,
            purpose: Purpose::Step,
            history: History::default(),
            until_keyframe: Duration::ZERO,
        }
    }

    /// The universe as it is now.
    pub fn universe(&self) -> &Universe {
        &self.position.universe
    }

    /// The start that the universe was loaded from.
    pub fn start(&self) -> &Start {
        &self.position.start
    }

    /// [Catches up](Self::catch_up), unless it is on its way to a [goal](Self::goal), which ends here.
    /// Returns the universe for editing. Going back past this generation undoes the edit.
    ///
    /// # Errors
    /// If it cannot catch up.
    pub fn edit(&mut self) -> Result<&mut Universe> {
        self.drop_goal();
        self.catch_up()?;
        self.history.note_edit(self.universe().generation());
        (self.until_keyframe, self.position.is_edited) = (Duration::ZERO, true);
        Ok(&mut self.position.universe)
    }

    /// Stops, and returns the universe for someone else to step.
    pub(super) fn take_over(&mut self) -> &mut Universe {
        self.stop();
        self.history.keep(&self.position.universe);
        &mut self.position.universe
    }

    /// Whether it is still stepping from a copy to the generation that a step back asked for. The
    /// generations in between need not be drawn.
    pub fn is_replaying(&self) -> bool {
        self.purpose == Purpose::Replay && self.has_pending_steps()
    }

    /// The generation of a [`go_to`](Self::go_to) that it has not yet reached.
    pub fn goal(&self) -> Option<u64> {
        (self.purpose == Purpose::GoTo && self.has_pending_steps())
            .then(|| self.universe().generation().saturating_add(self.pending_steps))
    }

    fn drop_goal(&mut self) {
        self.pending_steps = if self.goal().is_some() { 0 } else { self.pending_steps };
    }

    pub(super) fn has_pending_steps(&self) -> bool {
        self.pending_steps > 0
    }

    /// Whether it is playing.
    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    /// Plays at this speed.
    pub fn play(&mut self, speed: Speed) {
        self.playing = Some(Pace::new(speed, speed.interval().min(2 * SLICE), self.rate()));
    }

    /// Stops playing, and going to a generation.
    pub fn pause(&mut self) {
        self.drop_goal();
        self.playing = None;
    }

    /// Pauses, and drops all the requested steps.
    pub(super) fn stop(&mut self) {
        (self.playing, self.pending_steps) = (None, 0);
    }

    /// The generations per second as measured, or 0 while it is paused.
    pub fn rate(&self) -> f64 {
        self.playing.as_ref().map_or(0.0, |playing| playing.rate)
    }

    /// Requests `generations` more steps.
    pub fn step(&mut self, generations: u64) {
        self.purpose = if self.has_pending_steps() { self.purpose } else { Purpose::Step };
        self.pending_steps = self.pending_steps.saturating_add(generations);
    }

    /// Requests the previous generation. The universe may jump back to a much earlier copy, and
    /// then has to catch up.
    ///
    /// # Errors
    /// [`Error::NoHistory`], or a lack of memory. Nothing changes then.
    pub fn step_back(&mut self) -> Result<()> {
        if self.pending_steps > 0 {
            self.pending_steps -= 1;
            return Ok(());
        }
        self.go_back(self.universe().generation().checked_sub(1).ok_or(Error::NoHistory)?)
    }

    /// Pauses, and requests any generation. For an earlier one, the universe jumps back to a copy.
    ///
    /// # Errors
    /// [`Error::NoHistory`], or a lack of memory. Nothing changes then.
    pub fn go_to(&mut self, generation: u64) -> Result<()> {
        if generation < self.universe().generation() {
            let may_restart = !self.position.is_edited && generation >= self.position.first;
            self.go_back(generation)
                .or_else(|error| if may_restart { self.restart() } else { Err(error) })?;
        }
        self.stop();
        (self.pending_steps, self.purpose) =
            (generation - self.universe().generation(), Purpose::GoTo);
        Ok(())
    }

    /// Goes back to the first generation, with the edits that were made at that generation. If
    /// there was no memory for a copy, the start is loaded again and those edits are lost.
    ///
    /// # Errors
    /// [`Error::NoHistory`] if a pipe would have to be read again, or those of [`Start::load`].
    pub fn restart(&mut self) -> Result<()> {
        if self.universe().generation() == self.position.first {
            self.pending_steps = 0;
            return Ok(());
        }
        self.go_back(self.position.first).or_else(|_| {
            let can_load = self.start().inputs().all(Input::can_be_read_again);
            if can_load { self.load(self.start().clone()) } else { Err(Error::NoHistory) }
        })
    }

    /// Whether there is nothing to go back to.
    pub(super) fn is_at_first(&self) -> bool {
        self.universe().generation() == self.position.first && !self.has_pending_steps()
    }

    /// The board that a [restart](Self::restart) leads to, if it has a copy of that.
    pub fn first_board(&self) -> Option<&Universe> {
        let (now, first) = (self.universe(), self.position.first);
        if now.generation() == first { Some(now) } else { self.history.leading_to(first) }
    }

    /// Goes on from a later board, and knows nothing of the generations in between.
    pub(super) fn skip_to(&mut self, later: Universe) {
        let next = self.take_over().generation() + 1;
        self.history.note_edit(next);
        (self.position.universe, self.position.is_edited) = (later, true);
        self.until_keyframe = Duration::ZERO;
    }

    /// The start and the seed of [`Controller::new_soup`](crate::Controller::new_soup).
    pub(super) fn next_soup(&self, area: Rect) -> (Start, u64) {
        let (grid, rule) = (self.universe().grid(), self.universe().rule());
        let (soup, area) = match self.start().base {
            Base::Soup { soup, area, .. } => (soup.with_seed(soup.seed().wrapping_add(1)), area),
            _ => {
                let (x, width) =
                    grid.width().map_or((area.x, area.width), |width| (grid.extent().x, width));
                let (y, height) =
                    grid.height().map_or((area.y, area.height), |height| (grid.extent().y, height));
                (Soup::new(0), Rect::new(x, y, width, height))
            }
        };
        (Start::soup(soup, area, grid, rule), soup.seed())
    }

    /// The soup of a start, if filling the universe with it makes that start's board.
    fn filling(&self, start: &Start) -> Option<Soup> {
        let Base::Soup { soup, area, grid, rule } = start.base else { return None };
        let is_alike = (grid, rule.on(grid)) == (self.universe().grid(), self.universe().rule());
        (is_alike && grid.bounds() == Some(area) && start.pastes.is_empty()).then_some(soup)
    }

    /// Whether it can load this start without a second board, and without losing an edit.
    pub(super) fn can_refill(&self, start: &Start) -> bool {
        !self.position.is_edited && self.filling(start).is_some()
    }

    pub(super) fn load(&mut self, start: Start) -> Result<()> {
        match self.filling(&start) {
            // Fill in place, since there may be no memory for a second board.
            Some(soup) => {
                self.position.universe.fill(soup)?;
                self.position.universe.set_generation(0);
            }
            None => self.position.universe = start.load_with(self.universe().options())?.0,
        }
        let position = &mut self.position;
        (position.start, position.first, position.is_edited) =
            (start, position.universe.generation(), false);
        self.begin_anew();
        Ok(())
    }

    /// A copy of its position.
    pub(super) fn position(&self) -> Result<Position> {
        Ok(Position {
            universe: self.universe().try_clone()?,
            start: self.start().clone(),
            past: self.history.essentials(),
            ..self.position
        })
    }

    /// Exchanges its position for another.
    pub(super) fn swap(&mut self, other: &mut Position) {
        self.position.past = self.history.essentials();
        std::mem::swap(&mut self.position, other);
        self.begin_anew();
    }

    fn begin_anew(&mut self) {
        self.history = std::mem::take(&mut self.position.past);
        self.after_jump(0);
        self.until_keyframe = Duration::ZERO;
    }

    fn go_back(&mut self, generation: u64) -> Result<()> {
        self.position.universe =
            self.history.leading_to(generation).ok_or(Error::NoHistory)?.try_clone()?;
        self.history.rewind(generation);
        self.after_jump(generation - self.universe().generation());
        Ok(())
    }

    fn after_jump(&mut self, steps: u64) {
        (self.pending_steps, self.purpose) = (steps, Purpose::Replay);
        self.playing.iter_mut().for_each(Pace::reset);
    }

    /// The bytes that the memory limit leaves beside the universe.
    pub(super) fn spare_memory(&self) -> u64 {
        self.universe()
            .options()
            .get_max_memory()
            .unwrap_or(u64::MAX)
            .saturating_sub(self.position.bytes())
    }

    pub(super) fn history_bytes(&self) -> u64 {
        self.history.bytes()
    }

    /// Makes its copies leave room for this many bytes.
    pub(super) fn reserve(&mut self, bytes: u64) {
        self.history.reserved = bytes;
        self.history.trim(&self.position.universe);
    }

    /// How long the caller may wait before [`advance`](Self::advance) has work to do.
    pub fn idle_time(&self) -> Duration {
        match &self.playing {
            _ if self.pending_steps > 0 => Duration::ZERO,
            Some(playing) => playing.next_step.saturating_duration_since(Instant::now()),
            None => Duration::MAX,
        }
    }

    /// Computes all the requested steps, however long that takes.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn catch_up(&mut self) -> Result<()> {
        while self.pending_steps > 0 {
            self.advance(|| false)?;
        }
        Ok(())
    }

    /// Computes the generations that are due, and returns whether any were. After about 50 ms it
    /// stops as soon as it has completed a generation, or `has_input` returns true.
    ///
    /// # Errors
    /// Those of [`Universe::step`]. The player is then paused, and the requested steps are dropped.
    pub fn advance(&mut self, mut has_input: impl FnMut() -> bool) -> Result<bool> {
        let Position { universe, first, .. } = &mut self.position;
        let (now, before) = (Instant::now(), universe.generation());
        let wanted = match &mut self.playing {
            _ if self.pending_steps > 0 => self.pending_steps,
            Some(pace) if pace.next_step <= now => {
                pace.take_step(before.saturating_sub(*first), universe.as_tree().is_some())
            }
            _ => return Ok(false),
        };
        if self.until_keyframe.is_zero() {
            self.history.keep(universe);
            self.until_keyframe = KEYFRAME_INTERVAL.max(MIN_STEP_TO_COPY_RATIO * now.elapsed());
        }
        let started = Instant::now();
        let stepped = universe.step_watched(wanted, |progress| {
            let over = started.elapsed() >= SLICE && (progress.generation > before || has_input());
            if over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let (took, after) = (started.elapsed(), universe.generation());
        self.until_keyframe = self.until_keyframe.saturating_sub(took);
        self.pending_steps = self.pending_steps.saturating_sub(after - before);
        stepped.inspect_err(|_| self.stop())?;
        self.playing.iter_mut().for_each(|pace| pace.note_step(after - before, took, after));
        Ok(true)
    }
}
