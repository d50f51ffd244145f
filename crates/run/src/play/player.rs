//! A universe that a person plays, rewinds and edits.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bitlife_core::{Rect, Soup, Universe};

use super::history::History;
use super::speed::Speed;
use crate::error::{Error, Result};
use crate::start::input::Input;
use crate::start::{Base, Start};

/// About how long one call of [`Player::advance`] steps.
const SLICE: Duration = Duration::from_millis(50);

/// The rate is measured over at least this long.
const RATE_WINDOW: Duration = Duration::from_millis(500);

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
    universe: Universe,
    start: Start,
    /// The generation that it starts from.
    first: u64,
    playing: Option<Playing>,
    /// Generations that were requested and are not yet computed.
    pending_steps: u64,
    /// Whether the pending steps lead from a copy to the target of a step back.
    replaying: bool,
    history: History,
    /// The stepping time that is left until the next copy.
    until_keyframe: Duration,
}

#[derive(Debug)]
struct Playing {
    speed: Speed,
    next_step: Instant,
    /// The time and the generation at which the current measurement of the rate began.
    since: Option<(Instant, u64)>,
    rate: f64,
}

impl Player {
    /// A paused player of a universe that was loaded from `start`.
    pub fn new(universe: Universe, start: Start) -> Self {
        let (first, history, until_keyframe) =
            (universe.generation(), History::default(), Duration::ZERO);
        Self {
            universe,
            start,
            first,
            playing: None,
            pending_steps: 0,
            replaying: false,
            history,
            until_keyframe,
        }
    }

    /// The universe as it is now.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// The start that the universe was loaded from.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// [Catches up](Self::catch_up), and returns the universe for editing. Going back past this
    /// generation undoes the edit.
    ///
    /// # Errors
    /// If it cannot catch up.
    pub fn edit(&mut self) -> Result<&mut Universe> {
        self.catch_up()?;
        self.history.note_edit(self.universe.generation());
        self.until_keyframe = Duration::ZERO;
        Ok(&mut self.universe)
    }

    /// Whether it is still stepping from a copy to the generation that a step back asked for. The
    /// generations in between need not be drawn.
    pub fn is_replaying(&self) -> bool {
        self.replaying && self.pending_steps > 0
    }

    /// Plays at this speed.
    pub fn play(&mut self, speed: Speed) {
        let next_step = Instant::now() + speed.interval().min(2 * SLICE);
        self.playing = Some(Playing { speed, next_step, since: None, rate: self.rate() });
    }

    /// Stops playing.
    pub fn pause(&mut self) {
        self.playing = None;
    }

    /// The generations per second as measured, or 0 while it is paused.
    pub fn rate(&self) -> f64 {
        self.playing.as_ref().map_or(0.0, |playing| playing.rate)
    }

    /// Requests `generations` more steps.
    pub fn step(&mut self, generations: u64) {
        (self.replaying, self.pending_steps) =
            (self.is_replaying(), self.pending_steps.saturating_add(generations));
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
        self.go_back(self.universe.generation().checked_sub(1).ok_or(Error::NoHistory)?)
    }

    /// Goes back to the first generation, with the edits that were made at that generation. If
    /// there was no memory for a copy, the start is loaded again and those edits are lost.
    ///
    /// # Errors
    /// [`Error::NoHistory`] if a pipe would have to be read again, or those of [`Start::load`].
    pub fn restart(&mut self) -> Result<()> {
        if self.universe.generation() == self.first {
            self.pending_steps = 0;
            return Ok(());
        }
        self.go_back(self.first).or_else(|_| {
            let is_file = |input: &Input| {
                matches!(input, Input::Path(path) if path.is_file())
                    || matches!(input, Input::Text(..))
            };
            if self.start.inputs().all(is_file) {
                self.load(self.start.clone())
            } else {
                Err(Error::NoHistory)
            }
        })
    }

    /// Starts again from a new soup under the same rule, and returns that soup. If the start was a
    /// soup, the new one has the next seed and the same area. Otherwise it covers the whole of each
    /// finite side, and `area` along an infinite one.
    ///
    /// # Errors
    /// If it does not fit in memory.
    pub fn new_soup(&mut self, area: Rect) -> Result<Soup> {
        let (grid, rule) = (self.universe.grid(), self.universe.rule());
        let (soup, area) = match self.start.base {
            Base::Soup { soup, area, .. } => (soup.with_seed(soup.seed().wrapping_add(1)), area),
            _ => {
                let (x, width) =
                    grid.width().map_or((area.x, area.width), |width| (grid.extent().x, width));
                let (y, height) =
                    grid.height().map_or((area.y, area.height), |height| (grid.extent().y, height));
                (Soup::new(0), Rect::new(x, y, width, height))
            }
        };
        self.load(Start::soup(soup, area, grid, rule)).map(|()| soup)
    }

    fn load(&mut self, start: Start) -> Result<()> {
        match start.base {
            // Fill in place, since there may be no memory for a second board.
            Base::Soup { soup, area, grid, .. }
                if grid.bounds() == Some(area) && start.pastes.is_empty() =>
            {
                self.universe.fill(soup)?;
                self.universe.set_generation(0);
            }
            _ => self.universe = start.load_with(self.universe.options())?.0,
        }
        (self.start, self.first, self.history) =
            (start, self.universe.generation(), History::default());
        self.after_jump(0);
        self.until_keyframe = Duration::ZERO;
        Ok(())
    }

    fn go_back(&mut self, generation: u64) -> Result<()> {
        self.universe = self.history.leading_to(generation).ok_or(Error::NoHistory)?.try_clone()?;
        self.history.rewind(generation);
        self.after_jump(generation - self.universe.generation());
        Ok(())
    }

    fn after_jump(&mut self, steps: u64) {
        (self.pending_steps, self.replaying) = (steps, true);
        self.playing.iter_mut().for_each(|playing| playing.since = None);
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
        let (now, before) = (Instant::now(), self.universe.generation());
        let wanted = match &mut self.playing {
            _ if self.pending_steps > 0 => self.pending_steps,
            Some(playing) if playing.next_step <= now => {
                playing.next_step = now.max(playing.next_step + playing.speed.interval());
                playing.speed.stride(before.saturating_sub(self.first))
            }
            _ => return Ok(false),
        };
        if self.until_keyframe.is_zero() {
            self.history.keep(&self.universe);
            self.until_keyframe = KEYFRAME_INTERVAL.max(MIN_STEP_TO_COPY_RATIO * now.elapsed());
        }
        let started = Instant::now();
        let stepped = self.universe.step_watched(wanted, |progress| {
            let over = started.elapsed() >= SLICE && (progress.generation > before || has_input());
            if over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.until_keyframe = self.until_keyframe.saturating_sub(started.elapsed());
        self.pending_steps = self.pending_steps.saturating_sub(self.universe.generation() - before);
        stepped.inspect_err(|_| (self.playing, self.pending_steps) = (None, 0))?;
        self.playing.iter_mut().for_each(|playing| playing.measure(self.universe.generation()));
        Ok(true)
    }
}

impl Playing {
    fn measure(&mut self, generation: u64) {
        let now = Instant::now();
        let (opened, first) = *self.since.get_or_insert((now, generation));
        if now - opened >= RATE_WINDOW {
            self.rate = generation.saturating_sub(first) as f64 / (now - opened).as_secs_f64();
            self.since = Some((now, generation));
        }
    }
}
