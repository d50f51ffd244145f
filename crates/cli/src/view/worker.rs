//! The thread that owns the controller: it steps, edits, renders and saves.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};

use anyhow::{Context, Result};
use bitlife_core::Rect;
use bitlife_io::picture::Shades;
use bitlife_run::{Camera, Controller, Follow, Pen, Resources, Speed, View};

use crate::args::output_to;
use crate::messages::advice::Advise;

/// On the infinite plane, a new soup covers the view, up to this width and height in cells.
const MAX_SOUP_SIDE: u64 = 1024;

#[derive(Debug)]
pub(super) enum Request {
    Play(Speed),
    Pause,
    Step,
    StepBack,
    Restart,
    NewSoup,
    Undo,
    Redo,
    SetCamera(Camera),
    Follow(Follow),
    /// Begins a stroke at this cell.
    BeginStroke((i64, i64)),
    /// Continues the stroke to this cell.
    DrawTo((i64, i64)),
    FindLiveCells,
    Save(PathBuf),
}

/// What the other threads send to the main thread.
pub(super) enum Message {
    Input(io::Result<crossterm::event::Event>),
    Update(Update),
}

#[derive(Debug)]
pub(super) enum Update {
    Picture(Picture),
    LiveCells(Option<Rect>),
    /// A new soup was made with this seed.
    NewSoup(u64),
    /// A save has finished, with this message for the user.
    Saved(Result<String>),
    /// A request failed, or the run cannot go on.
    Stopped(anyhow::Error),
}

#[derive(Debug)]
pub(super) struct Picture {
    pub(super) shades: Shades,
    /// The pixel of the window at which the shades start.
    pub(super) offset: (u32, u32),
    /// The board's name, not escaped.
    pub(super) name: String,
    pub(super) generation: u64,
    pub(super) population: u128,
    /// Generations per second, as measured.
    pub(super) rate: f64,
    /// The bounding box that the camera followed for this picture, if it is following.
    pub(super) followed: Option<Rect>,
}

pub(super) struct Worker {
    controller: Controller,
    resources: Resources,
    messages: SyncSender<Message>,
    camera: Camera,
    follow: Follow,
    /// Whether the latest picture is out of date.
    stale: bool,
}

impl Worker {
    pub(super) fn new(
        controller: Controller,
        resources: Resources,
        (camera, follow): (Camera, Follow),
        messages: SyncSender<Message>,
    ) -> Self {
        Self { controller, resources, messages, camera, follow, stale: true }
    }

    /// Handles requests until their sender is dropped.
    pub(super) fn run(mut self, requests: &Receiver<Request>) {
        loop {
            if !self.controller.player().is_replaying() && std::mem::take(&mut self.stale) {
                let picture = self.render();
                self.send(picture.map_or_else(Update::Stopped, Update::Picture));
            }
            match requests.recv_timeout(self.controller.player().idle_time()) {
                Ok(request) => self.handle(request),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            // Handle all queued requests before rendering, so that they share one picture.
            requests.try_iter().for_each(|request| self.handle(request));
            // HashLife may take long to reach its next generation, so a new request interrupts it.
            let mut pending = None;
            let advanced = self.controller.advance(|| {
                pending = requests.try_recv().ok();
                pending.is_some()
            });
            self.stale |= !matches!(advanced, Ok(false));
            self.report_error(advanced);
            pending.into_iter().for_each(|request| self.handle(request));
        }
    }

    fn handle(&mut self, request: Request) {
        self.stale |= !matches!(request, Request::SetCamera(camera) if camera == self.camera);
        if matches!(request, Request::FindLiveCells | Request::Save(_)) {
            let caught_up = self.controller.caught_up().map(drop);
            self.report_error(caught_up);
        }
        let mut done = Ok(());
        match request {
            Request::Play(speed) => self.controller.play(speed),
            Request::Pause => self.controller.pause(),
            Request::Step => self.controller.step(),
            Request::StepBack => done = self.controller.step_back(),
            Request::Restart => done = self.controller.restart(),
            Request::NewSoup => done = self.new_soup(),
            Request::Undo => done = self.controller.undo(),
            Request::Redo => done = self.controller.redo(),
            Request::SetCamera(camera) => self.camera = camera,
            Request::Follow(follow) => self.follow = follow,
            Request::BeginStroke(cell) => done = self.controller.begin_stroke(cell, Pen::Toggle),
            Request::DrawTo(cell) => done = self.controller.draw_to(cell),
            Request::FindLiveCells => {
                self.send(Update::LiveCells(self.controller.universe().bounding_box()))
            }
            Request::Save(path) => self.send(Update::Saved(self.save(&path))),
        }
        self.report_error(done);
    }

    fn new_soup(&mut self) -> bitlife_run::Result<()> {
        let (shown, (x, y)) = (self.camera.view()?.frame.region(), self.camera.center());
        let area = Rect::centered(shown.width.min(MAX_SOUP_SIDE), shown.height.min(MAX_SOUP_SIDE));
        let seed = self.controller.new_soup(Rect { x: area.x + x, y: area.y + y, ..area })?;
        self.send(Update::NewSoup(seed));
        Ok(())
    }

    fn render(&mut self) -> Result<Picture> {
        let universe = self.controller.universe();
        // Follow here: the main thread would always be one picture behind.
        let followed = self.follow.update(&mut self.camera, universe);
        let View { frame, offset, .. } = self.camera.view()?;
        let (generation, population) = (universe.generation(), universe.exact_population());
        Ok(Picture {
            shades: frame.render(universe)?,
            offset,
            name: self.controller.origin().name.clone(),
            generation,
            population,
            rate: self.controller.player().rate(),
            followed,
        })
    }

    fn save(&self, path: &Path) -> Result<String> {
        let framing = self.camera.view().context("nothing is on view")?.screenshot_framing();
        let output = output_to(path, None)?
            .or_input_format(self.controller.origin().format)
            .with_framing(framing);
        output.destination().check()?;
        let caveats =
            output.write(self.controller.universe(), &self.controller.origin().comments)?;
        let warnings = caveats.iter().map(ToString::to_string);
        Ok(warnings.fold(format!("saved {}", path.display()), |text, warning| {
            format!("{text}; {warning}")
        }))
    }

    fn report_error<T>(&self, result: bitlife_run::Result<T>) {
        if let Err(error) = result.advise(&self.resources) {
            self.send(Update::Stopped(error));
        }
    }

    fn send(&self, update: Update) {
        // Ignore a failure: it means that the viewer has quit, and `run` is about to return.
        let _ = self.messages.send(Message::Update(update));
    }
}
