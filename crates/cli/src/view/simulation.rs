//! The thread that owns the universe: it steps, renders and saves.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use anyhow::Result;
use bitlife_core::Rect;
use bitlife_io::picture::Shades;

use super::Event;
use super::camera::View;
use super::speed::Speed;
use crate::output::Output;
use crate::resources::Resources;
use crate::start::Loaded;

/// About how long to step before looking at the commands again.
const SLICE: Duration = Duration::from_millis(50);
/// The rate is measured over at least this long.
const RATE_WINDOW: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) enum Command {
    Play(Speed),
    Pause,
    Step,
    Look(View),
    FindLiveCells,
    Save(PathBuf),
}

#[derive(Debug)]
pub(super) enum Report {
    Picture(Picture),
    LiveCells(Option<Rect>),
    /// What to tell the user.
    Saved(Result<String>),
    /// The simulation cannot go on, and has paused.
    Stopped(anyhow::Error),
}

#[derive(Debug)]
pub(super) struct Picture {
    pub(super) shades: Shades,
    /// The pixel of the window at which the shades start.
    pub(super) offset: (u32, u32),
    pub(super) generation: u64,
    pub(super) population: u128,
    /// Generations per second, as measured.
    pub(super) rate: f64,
}

struct Playing {
    speed: Speed,
    next_step: Instant,
    /// When the rate's window opened, and the generation then.
    since: Option<(Instant, u64)>,
    rate: f64,
}

pub(super) struct Simulation {
    loaded: Loaded,
    resources: Resources,
    events: SyncSender<Event>,
    playing: Option<Playing>,
    /// The generation that the viewer opened on.
    first: u64,
    /// Single steps that were asked for and are still to do.
    steps: u64,
    view: Option<View>,
    /// Whether the latest picture is out of date.
    stale: bool,
}

impl Simulation {
    pub(super) fn new(loaded: Loaded, resources: Resources, events: SyncSender<Event>) -> Self {
        let first = loaded.universe.generation();
        Self { loaded, resources, events, playing: None, first, steps: 0, view: None, stale: false }
    }

    /// Obeys commands until their sender is dropped.
    pub(super) fn run(mut self, commands: &Receiver<Command>) {
        loop {
            match commands.recv_timeout(self.idle_time()) {
                Ok(command) => self.obey(command),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            // Keys that piled up behind a slow picture cost one more picture, not one each.
            commands.try_iter().for_each(|command| self.obey(command));
            // HashLife may go a while without a new generation, so a key stops it.
            let mut heard = None;
            self.advance(|| {
                heard = commands.try_recv().ok();
                heard.is_some()
            });
            heard.into_iter().for_each(|command| self.obey(command));
            self.render();
        }
    }

    fn idle_time(&self) -> Duration {
        match &self.playing {
            _ if self.steps > 0 => Duration::ZERO,
            Some(playing) => playing.next_step.saturating_duration_since(Instant::now()),
            None => Duration::MAX,
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Play(speed) => {
                let rate = self.playing.as_ref().map_or(0.0, |playing| playing.rate);
                let next_step = Instant::now() + speed.interval().min(2 * SLICE);
                self.playing = Some(Playing { speed, next_step, since: None, rate });
            }
            Command::Pause => self.playing = None,
            Command::Step => self.steps += 1,
            Command::Look(view) => (self.view, self.stale) = (Some(view), true),
            Command::FindLiveCells => {
                self.catch_up();
                self.report(Report::LiveCells(self.loaded.universe.bounding_box()));
            }
            Command::Save(path) => {
                self.catch_up();
                self.report(Report::Saved(self.save(&path)));
            }
        }
    }

    fn catch_up(&mut self) {
        while self.steps > 0 {
            self.advance(|| false);
        }
    }

    /// Takes one slice of the steps that are due, or less if it is `called` away.
    fn advance(&mut self, mut called: impl FnMut() -> bool) {
        let (started, before) = (Instant::now(), self.loaded.universe.generation());
        let wanted = match &mut self.playing {
            _ if self.steps > 0 => self.steps,
            Some(playing) if playing.next_step <= started => {
                playing.next_step = started.max(playing.next_step + playing.speed.interval());
                playing.speed.stride(before - self.first)
            }
            _ => return,
        };
        let stepped = self.loaded.universe.step_watched(wanted, |now| {
            let over = started.elapsed() >= SLICE && (now.generation > before || called());
            if over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.steps = self.steps.saturating_sub(self.loaded.universe.generation() - before);
        self.stale = true;

        if let Err(error) = stepped {
            (self.playing, self.steps) = (None, 0);
            self.report(Report::Stopped(self.resources.explain(error)));
        } else if let Some(playing) = &mut self.playing {
            playing.measure(self.loaded.universe.generation());
        }
    }

    fn render(&mut self) {
        let Some(View { frame, offset }) = self.view.filter(|_| std::mem::take(&mut self.stale))
        else {
            return;
        };
        let universe = &self.loaded.universe;
        self.report(match frame.render(universe) {
            Ok(shades) => Report::Picture(Picture {
                shades,
                offset,
                generation: universe.generation(),
                population: universe.exact_population(),
                rate: self.playing.as_ref().map_or(0.0, |playing| playing.rate),
            }),
            Err(error) => Report::Stopped(error.into()),
        });
    }

    fn save(&self, path: &Path) -> Result<String> {
        let output = Output::create(path, None, self.loaded.format)?;
        let warnings = output.write(&self.loaded.universe, &self.loaded.comments)?;
        let saved = std::iter::once(format!("saved {}", path.display()));
        Ok(saved.chain(warnings).collect::<Vec<_>>().join("; "))
    }

    fn report(&self, report: Report) {
        // If the viewer has gone, so have its commands, and `run` is about to end.
        let _ = self.events.send(Event::Report(report));
    }
}

impl Playing {
    fn measure(&mut self, generation: u64) {
        let now = Instant::now();
        let (opened, first) = *self.since.get_or_insert((now, generation));
        if now - opened >= RATE_WINDOW {
            self.rate = (generation - first) as f64 / (now - opened).as_secs_f64();
            self.since = Some((now, generation));
        }
    }
}
