//! The thread that owns the universe: it steps, edits, renders and saves.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};

use anyhow::{Context, Result};
use bitlife_core::Rect;
use bitlife_io::picture::Shades;
use bitlife_run::{Camera, Origin, Player, Resources, Speed, View};

use super::pencil::Pencil;
use crate::advice::Advise;
use crate::output;

/// A new soup on the plane covers what is on view, but no more than so many cells a side.
const LARGEST_SOUP: u64 = 1024;

#[derive(Debug)]
pub(super) enum Command {
    Play(Speed),
    Pause,
    Step,
    StepBack,
    Restart,
    NewSoup,
    Look(Camera),
    Follow(bool),
    /// Begins a stroke at a cell, and goes on with it to another.
    Touch((i64, i64)),
    DrawTo((i64, i64)),
    FindLiveCells,
    Save(PathBuf),
}

/// What the drawing thread waits for.
pub(super) enum Event {
    Input(io::Result<crossterm::event::Event>),
    Report(Report),
}

#[derive(Debug)]
pub(super) enum Report {
    Picture(Picture),
    LiveCells(Option<Rect>),
    /// The seed of a new soup.
    Sown(u64),
    /// What to tell the user.
    Saved(Result<String>),
    /// A command failed, or the run cannot go on.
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
    /// The live cells that the camera has followed for this picture.
    pub(super) followed: Option<Rect>,
}

pub(super) struct Worker {
    player: Player,
    origin: Origin,
    resources: Resources,
    events: SyncSender<Event>,
    camera: Camera,
    following: bool,
    pencil: Pencil,
    /// Whether the latest picture is out of date.
    stale: bool,
}

impl Worker {
    pub(super) fn new(
        player: Player,
        origin: Origin,
        resources: Resources,
        camera: Camera,
        events: SyncSender<Event>,
    ) -> Self {
        Self {
            player,
            origin,
            resources,
            events,
            camera,
            following: false,
            pencil: Pencil::default(),
            stale: true,
        }
    }

    /// Obeys commands until their sender is dropped.
    pub(super) fn run(mut self, commands: &Receiver<Command>) {
        loop {
            if !self.player.is_replaying() && std::mem::take(&mut self.stale) {
                let picture = self.render();
                self.report(picture.map_or_else(Report::Stopped, Report::Picture));
            }
            match commands.recv_timeout(self.player.idle_time()) {
                Ok(command) => self.obey(command),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            // Keys that piled up behind a slow picture cost one more picture, not one each.
            commands.try_iter().for_each(|command| self.obey(command));
            // HashLife may go a while without a new generation, so a key stops it.
            let mut heard = None;
            let advanced = self.player.advance(|| {
                heard = commands.try_recv().ok();
                heard.is_some()
            });
            self.stale |= !matches!(advanced, Ok(false));
            self.complain_of(advanced);
            heard.into_iter().for_each(|command| self.obey(command));
        }
    }

    fn obey(&mut self, command: Command) {
        self.stale |= !matches!(command, Command::Look(camera) if camera == self.camera);
        if matches!(command, Command::FindLiveCells | Command::Save(_)) {
            let caught_up = self.player.catch_up();
            self.complain_of(caught_up);
        }
        let mut done = Ok(());
        match command {
            Command::Play(speed) => self.player.play(speed),
            Command::Pause => self.player.pause(),
            Command::Step => self.player.step(1),
            Command::StepBack => done = self.player.step_back(),
            Command::Restart => done = self.player.restart(),
            Command::NewSoup => done = self.sow(),
            Command::Look(camera) => self.camera = camera,
            Command::Follow(following) => self.following = following,
            Command::Touch(cell) => {
                done = self.player.edit().and_then(|universe| self.pencil.touch(universe, cell))
            }
            Command::DrawTo(cell) => {
                done = self.player.edit().and_then(|universe| self.pencil.draw_to(universe, cell))
            }
            Command::FindLiveCells => {
                self.report(Report::LiveCells(self.player.universe().bounding_box()))
            }
            Command::Save(path) => self.report(Report::Saved(self.save(&path))),
        }
        self.complain_of(done);
    }

    fn sow(&mut self) -> bitlife_run::Result<()> {
        let (shown, (x, y)) = (self.camera.view()?.frame.region(), self.camera.center());
        let area = Rect::centered(shown.width.min(LARGEST_SOUP), shown.height.min(LARGEST_SOUP));
        let soup = self.player.new_soup(Rect { x: area.x + x, y: area.y + y, ..area })?;
        self.origin = self.player.start().origin(None);
        self.report(Report::Sown(soup.seed()));
        Ok(())
    }

    fn render(&mut self) -> Result<Picture> {
        let universe = self.player.universe();
        // Here and not in the drawing thread, which would always be a picture behind.
        let followed = self.following.then(|| universe.bounding_box()).flatten();
        followed.into_iter().for_each(|live| self.camera.follow(live));
        let View { frame, offset, .. } = self.camera.view()?;
        let (generation, population) = (universe.generation(), universe.exact_population());
        Ok(Picture {
            shades: frame.render(universe)?,
            offset,
            generation,
            population,
            rate: self.player.rate(),
            followed,
        })
    }

    fn save(&self, path: &Path) -> Result<String> {
        let framing = self.camera.view().context("nothing is on view")?.still();
        let output = output::named(path, None)?.or_like(self.origin.format).with_framing(framing);
        output.destination().check()?;
        let caveats = output.write(self.player.universe(), &self.origin.comments)?;
        let warnings = caveats.iter().map(ToString::to_string);
        Ok(warnings.fold(format!("saved {}", path.display()), |text, warning| {
            format!("{text}; {warning}")
        }))
    }

    fn complain_of<T>(&self, result: bitlife_run::Result<T>) {
        if let Err(error) = result.advise(&self.resources) {
            self.report(Report::Stopped(error));
        }
    }

    fn report(&self, report: Report) {
        // If the viewer has gone, so have its commands, and `run` is about to end.
        let _ = self.events.send(Event::Report(report));
    }
}
