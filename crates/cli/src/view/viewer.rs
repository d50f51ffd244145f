//! The viewer's state, and how keys, the mouse and the worker's updates change it.

use std::path::Path;
use std::sync::mpsc::Sender;

use bitlife_core::{Grid, Universe};
use bitlife_io::with_commas;
use bitlife_run::{Camera, Follow, Speed};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};

use super::keys::{self, Action};
use super::worker::{Picture, Request, Update};
use crate::messages::terminal;

/// The least zoom for drawing. The mouse points at whole characters, which are two pixels high.
const PIXELS_TO_DRAW: u32 = 2;
/// Above this population, the default file name is `.blife` instead of `.rle`.
const MAX_RLE_POPULATION: u128 = 10_000_000;

#[derive(Clone, Copy, Debug)]
pub(super) enum Exit {
    Quit,
    Interrupted,
}

/// What key presses currently mean.
#[derive(Debug)]
pub(super) enum Mode {
    Watching,
    Help,
    /// Typing a file name. If it is left empty, the default is used.
    TypingName {
        typed: String,
    },
    ConfirmReplace {
        name: String,
    },
}

/// A message that is shown until the next key. Its text is already escaped.
#[derive(Debug)]
pub(super) enum Notice {
    Note(String),
    Error(String),
}

#[derive(Debug)]
pub(super) struct Viewer {
    /// The input's name, already escaped.
    pub(super) name: String,
    pub(super) rule: String,
    pub(super) grid: Grid,
    pub(super) camera: Camera,
    pub(super) picture: Option<Picture>,
    pub(super) playing: bool,
    pub(super) speed: Speed,
    pub(super) mode: Mode,
    pub(super) notice: Option<Notice>,
    pub(super) follow: Follow,
    /// Whether the left button draws.
    pub(super) drawing: bool,
    drag: Option<Drag>,
    saving: bool,
    /// The camera that the worker currently has.
    sent_camera: Camera,
    requests: Option<Sender<Request>>,
}

/// What dragging the mouse does.
#[derive(Clone, Copy, Debug)]
enum Drag {
    /// Moves the view. The value is the pointer's previous pixel.
    Pan((u32, u32)),
    Draw,
}

impl Viewer {
    pub(super) fn new(
        name: &str,
        universe: &Universe,
        (camera, follow): (Camera, Follow),
        requests: Sender<Request>,
    ) -> Self {
        let grid = universe.grid();
        Self {
            name: terminal::escape(name),
            rule: format!("{}{grid}", universe.rule()),
            grid,
            camera,
            picture: None,
            playing: false,
            speed: Speed::default(),
            mode: Mode::Watching,
            notice: None,
            follow,
            drawing: false,
            drag: None,
            saving: false,
            sent_camera: camera,
            requests: Some(requests),
        }
    }

    /// Sets the window's size in pixels, and requests a new picture if the view has changed.
    pub(super) fn resize(&mut self, window: (u32, u32)) {
        self.camera.resize(window);
        self.send_camera();
    }

    fn send_camera(&mut self) {
        if std::mem::replace(&mut self.sent_camera, self.camera) != self.camera {
            self.send(Request::SetCamera(self.camera));
        }
    }

    fn set_follow(&mut self, follow: Follow) {
        if std::mem::replace(&mut self.follow, follow) != follow {
            self.send(Request::Follow(follow));
            // While following, the worker may have moved its camera ahead of this one.
            self.send(Request::SetCamera(self.camera));
        }
    }

    pub(super) fn play(&mut self, playing: bool) {
        self.playing = playing;
        self.send(if playing { Request::Play(self.speed) } else { Request::Pause });
    }

    pub(super) fn is_saving(&self) -> bool {
        self.saving
    }

    /// Lets the worker exit once it has handled the requests sent so far.
    pub(super) fn close(&mut self) {
        self.requests = None;
    }

    pub(super) fn default_file_name(&self) -> String {
        let (generation, population) = self
            .picture
            .as_ref()
            .map_or((0, 0), |picture| (picture.generation, picture.population));
        let extension = if population > MAX_RLE_POPULATION { "blife" } else { "rle" };
        format!("generation-{generation}.{extension}")
    }

    pub(super) fn apply(&mut self, update: Update) {
        match update {
            Update::Picture(picture) => {
                if let (Some(live), true) = (picture.followed, self.follow != Follow::Off) {
                    self.follow = Follow::On;
                    // The worker has already made this move, so do not send it back.
                    self.send_camera();
                    self.camera.follow(live);
                    self.sent_camera = self.camera;
                }
                self.name = terminal::escape(&picture.name);
                self.picture = Some(picture);
            }
            Update::NewSoup(seed) => self.note(&format!("a soup with seed {seed}")),
            Update::LiveCells(Some(cells)) => self.camera.fit(cells),
            Update::LiveCells(None) => self.note("no cell is alive"),
            Update::Saved(outcome) => {
                self.saving = false;
                match outcome {
                    Ok(message) => self.note(&message),
                    Err(error) => self.show_error(&error),
                }
            }
            Update::Stopped(error) => {
                self.play(false);
                self.show_error(&error);
            }
        }
    }

    pub(super) fn on_key(&mut self, key: KeyEvent) -> Option<Exit> {
        // AltGr, which many keyboards need for the brackets, arrives as Ctrl with Alt on Windows.
        let key = match (key.modifiers, key.code) {
            (KeyModifiers::CONTROL, KeyCode::Char('c')) => return Some(Exit::Interrupted),
            // Some terminals send Backspace and Enter as control characters.
            (KeyModifiers::CONTROL, KeyCode::Char('h')) => KeyCode::Backspace,
            (KeyModifiers::CONTROL, KeyCode::Char('j')) => KeyCode::Enter,
            (KeyModifiers::CONTROL, _) => return None,
            (_, code) => code,
        };
        self.notice = None;
        match std::mem::replace(&mut self.mode, Mode::Watching) {
            Mode::Help if keys::action(key) == Some(Action::Help) => {}
            Mode::Watching | Mode::Help => return self.act(keys::action(key)?),
            Mode::TypingName { typed } => self.edit_name(typed, key),
            Mode::ConfirmReplace { name } if matches!(key, KeyCode::Char('y' | 'Y')) => {
                self.save(name)
            }
            Mode::ConfirmReplace { name } => self.mode = Mode::TypingName { typed: name },
        }
        None
    }

    fn act(&mut self, action: Action) -> Option<Exit> {
        match action {
            Action::PlayOrPause => self.play(!self.playing),
            Action::Step => self.pause_for(Request::Step),
            Action::StepBack => self.pause_for(Request::StepBack),
            Action::Restart => self.send(Request::Restart),
            Action::NewSoup => {
                self.send_camera();
                self.send(Request::NewSoup);
            }
            Action::Undo => self.pause_for(Request::Undo),
            Action::Redo => self.pause_for(Request::Redo),
            Action::Faster => self.set_speed(self.speed.faster()),
            Action::Slower => self.set_speed(self.speed.slower()),
            Action::ToggleMaxSpeed => self.set_speed(self.speed.toggle_max()),
            Action::Pan { right, down } => {
                self.set_follow(Follow::Off);
                self.camera.pan(right, down);
            }
            Action::ZoomIn => self.camera.zoom_in(),
            Action::ZoomOut => self.camera.zoom_out(),
            Action::FitBoard if self.grid.bounds().is_some() => {
                self.set_follow(Follow::Off);
                self.camera.fit(self.grid.bounds()?);
            }
            Action::FitBoard | Action::FitCells => self.send(Request::FindLiveCells),
            Action::Follow if self.follow == Follow::On => self.set_follow(Follow::Off),
            Action::Follow => self.set_follow(Follow::On),
            Action::Draw if self.drawing => self.drawing = false,
            Action::Draw => {
                self.drawing = true;
                self.play(false);
                self.set_follow(Follow::Off);
                self.camera.zoom_to_cells(PIXELS_TO_DRAW);
            }
            Action::Save if self.saving => self.note("still saving…"),
            Action::Save => {
                self.play(false);
                self.mode = Mode::TypingName { typed: String::new() };
            }
            Action::Help => self.mode = Mode::Help,
            Action::Quit => return Some(Exit::Quit),
        }
        None
    }

    /// Handles a mouse event. `pixel` is `None` if the pointer is over the title line.
    pub(super) fn on_mouse(&mut self, event: MouseEventKind, pixel: Option<(u32, u32)>) {
        let (Some(pixel), Mode::Watching) = (pixel, &self.mode) else { return };
        let cell = self.camera.cell_at(pixel);
        let draws = self.drawing && event == MouseEventKind::Down(MouseButton::Left);
        match (event, self.drag) {
            _ if draws && self.camera.scale().pixels_per_cell() < PIXELS_TO_DRAW => {
                self.note("zoom in to draw")
            }
            _ if draws => {
                (self.drag, self.notice) = (Some(Drag::Draw), None);
                self.send(Request::BeginStroke(cell));
            }
            (MouseEventKind::Down(_), _) => self.drag = Some(Drag::Pan(pixel)),
            (MouseEventKind::Drag(_), Some(Drag::Draw)) => self.send(Request::DrawTo(cell)),
            (MouseEventKind::Drag(_), Some(Drag::Pan(from))) => {
                self.set_follow(Follow::Off);
                self.camera.drag(from, pixel);
                self.drag = Some(Drag::Pan(pixel));
            }
            (MouseEventKind::Up(_), _) => self.drag = None,
            (MouseEventKind::ScrollUp, _) => self.camera.zoom_in_at(pixel),
            (MouseEventKind::ScrollDown, _) => self.camera.zoom_out_at(pixel),
            _ => {}
        }
    }

    fn pause_for(&mut self, request: Request) {
        self.play(false);
        self.send(request);
    }

    fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.play(self.playing);
    }

    fn edit_name(&mut self, mut typed: String, key: KeyCode) {
        match key {
            KeyCode::Esc => return,
            KeyCode::Enter if typed.is_empty() => {
                return self.ask_to_save(self.default_file_name());
            }
            KeyCode::Enter => return self.ask_to_save(typed),
            KeyCode::Backspace => drop(typed.pop()),
            KeyCode::Char(character) => typed.push(character),
            _ => {}
        }
        self.mode = Mode::TypingName { typed };
    }

    fn ask_to_save(&mut self, name: String) {
        // The name does not pass through a shell, so expand `~/` here.
        let name = match (name.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest).display().to_string(),
            _ => name,
        };
        if name == "-" {
            self.notice = Some(Notice::Error("the viewer saves only to files".into()));
        } else if Path::new(&name).exists() {
            self.mode = Mode::ConfirmReplace { name };
        } else {
            self.save(name);
        }
    }

    fn save(&mut self, name: String) {
        let population = self.picture.as_ref().map_or(0, |picture| picture.population);
        self.note(&format!("saving {} cells…", with_commas(population)));
        self.saving = true;
        self.send_camera();
        self.send(Request::Save(name.into()));
    }

    fn note(&mut self, text: &str) {
        self.notice = Some(Notice::Note(terminal::escape(text)));
    }

    fn show_error(&mut self, error: &anyhow::Error) {
        self.notice = Some(Notice::Error(terminal::escape(&format!("{error:#}"))));
    }

    fn send(&self, request: Request) {
        // Ignore a failure: the main loop checks whether the worker has exited.
        let _ = self.requests.as_ref().map(|requests| requests.send(request));
    }
}
