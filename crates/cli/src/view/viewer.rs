//! What the viewer knows, and how keys, the mouse and the worker's reports change it.

use std::path::Path;
use std::sync::mpsc::Sender;

use bitlife_core::{Grid, Universe};
use bitlife_run::{Camera, Speed};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};

use super::keys::{self, Action};
use super::worker::{Command, Picture, Report};
use crate::{human, terminal};

/// A character is two pixels high, so the mouse can point at any cell that is as large.
const PIXELS_TO_DRAW: u32 = 2;
/// Above this population, the name offered for saving is a snapshot's.
const LARGEST_PATTERN: u128 = 10_000_000;

#[derive(Clone, Copy, Debug)]
pub(super) enum Exit {
    Quit,
    Interrupted,
}

/// What the keyboard is talking to.
#[derive(Debug)]
pub(super) enum Mode {
    Watching,
    Help,
    /// Typing a file's name. While nothing is typed, the default stands.
    Naming {
        typed: String,
    },
    Replacing {
        name: String,
    },
}

/// A message that stays until the next key. Its text is safe for a terminal.
#[derive(Debug)]
pub(super) enum Notice {
    Note(String),
    Problem(String),
}

#[derive(Debug)]
pub(super) struct Viewer {
    /// The input's name and its rule, safe for a terminal.
    pub(super) name: String,
    pub(super) rule: String,
    pub(super) grid: Grid,
    pub(super) camera: Camera,
    pub(super) picture: Option<Picture>,
    pub(super) playing: bool,
    pub(super) speed: Speed,
    pub(super) mode: Mode,
    pub(super) notice: Option<Notice>,
    pub(super) following: bool,
    /// Whether the left button draws.
    pub(super) drawing: bool,
    grip: Option<Grip>,
    saving: bool,
    /// The camera as the worker last heard of it.
    looking: Camera,
    commands: Option<Sender<Command>>,
}

/// What the mouse does while a button is down.
#[derive(Clone, Copy, Debug)]
enum Grip {
    /// It holds the board at this pixel.
    Board((u32, u32)),
    Pencil,
}

impl Viewer {
    pub(super) fn new(
        name: &str,
        universe: &Universe,
        camera: Camera,
        commands: Sender<Command>,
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
            following: false,
            drawing: false,
            grip: None,
            saving: false,
            looking: camera,
            commands: Some(commands),
        }
    }

    /// Takes the window's size in pixels, and asks for a new picture if the view has changed.
    pub(super) fn resize(&mut self, window: (u32, u32)) {
        self.camera.resize(window);
        self.look();
    }

    fn look(&mut self) {
        if std::mem::replace(&mut self.looking, self.camera) != self.camera {
            self.send(Command::Look(self.camera));
        }
    }

    fn follow(&mut self, following: bool) {
        if std::mem::replace(&mut self.following, following) != following {
            self.send(Command::Follow(following));
            // The worker's camera may have gone further than this one.
            self.send(Command::Look(self.camera));
        }
    }

    pub(super) fn play(&mut self, playing: bool) {
        self.playing = playing;
        self.send(if playing { Command::Play(self.speed) } else { Command::Pause });
    }

    pub(super) fn is_saving(&self) -> bool {
        self.saving
    }

    /// Lets the worker end once it has obeyed the commands so far.
    pub(super) fn close(&mut self) {
        self.commands = None;
    }

    pub(super) fn default_file_name(&self) -> String {
        let (generation, population) = self
            .picture
            .as_ref()
            .map_or((0, 0), |picture| (picture.generation, picture.population));
        let extension = if population > LARGEST_PATTERN { "blife" } else { "rle" };
        format!("generation-{generation}.{extension}")
    }

    pub(super) fn hear(&mut self, report: Report) {
        match report {
            Report::Picture(picture) => {
                if let (Some(live), true) = (picture.followed, self.following) {
                    // The worker has made the same move, and need not hear of it.
                    self.look();
                    self.camera.follow(live);
                    self.looking = self.camera;
                }
                self.picture = Some(picture);
            }
            Report::Sown(seed) => {
                self.name = "soup".into();
                self.note(&format!("a soup with seed {seed}"));
            }
            Report::LiveCells(Some(cells)) => self.camera.fit(cells),
            Report::LiveCells(None) => self.note("no cell is alive"),
            Report::Saved(outcome) => {
                self.saving = false;
                match outcome {
                    Ok(message) => self.note(&message),
                    Err(error) => self.complain(&error),
                }
            }
            Report::Stopped(error) => {
                self.play(false);
                self.complain(&error);
            }
        }
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Option<Exit> {
        // AltGr, which many keyboards need for the brackets, arrives as Ctrl with Alt on Windows.
        let key = match (key.modifiers, key.code) {
            (KeyModifiers::CONTROL, KeyCode::Char('c')) => return Some(Exit::Interrupted),
            // Some terminals send these two keys as the control characters that they once were.
            (KeyModifiers::CONTROL, KeyCode::Char('h')) => KeyCode::Backspace,
            (KeyModifiers::CONTROL, KeyCode::Char('j')) => KeyCode::Enter,
            (KeyModifiers::CONTROL, _) => return None,
            (_, code) => code,
        };
        self.notice = None;
        match std::mem::replace(&mut self.mode, Mode::Watching) {
            Mode::Help if keys::action(key) == Some(Action::Help) => {}
            Mode::Watching | Mode::Help => return self.act(keys::action(key)?),
            Mode::Naming { typed } => self.edit_name(typed, key),
            Mode::Replacing { name } if matches!(key, KeyCode::Char('y' | 'Y')) => self.save(name),
            Mode::Replacing { name } => self.mode = Mode::Naming { typed: name },
        }
        None
    }

    fn act(&mut self, action: Action) -> Option<Exit> {
        match action {
            Action::PlayOrPause => self.play(!self.playing),
            Action::Step => self.pause_for(Command::Step),
            Action::StepBack => self.pause_for(Command::StepBack),
            Action::Restart => self.send(Command::Restart),
            Action::NewSoup => {
                self.look();
                self.send(Command::NewSoup);
            }
            Action::Faster => self.set_speed(self.speed.faster()),
            Action::Slower => self.set_speed(self.speed.slower()),
            Action::FlatOut => self.set_speed(self.speed.toggled()),
            Action::Pan { right, down } => {
                self.follow(false);
                self.camera.pan(right, down);
            }
            Action::ZoomIn => self.camera.zoom_in(),
            Action::ZoomOut => self.camera.zoom_out(),
            Action::FitBoard if self.grid.bounds().is_some() => {
                self.follow(false);
                self.camera.fit(self.grid.bounds()?);
            }
            Action::FitBoard | Action::FitCells => self.send(Command::FindLiveCells),
            Action::Follow => self.follow(!self.following),
            Action::Draw if self.drawing => self.drawing = false,
            Action::Draw => {
                self.drawing = true;
                self.play(false);
                self.follow(false);
                self.camera.close_in(PIXELS_TO_DRAW);
            }
            Action::Save if self.saving => self.note("still saving…"),
            Action::Save => {
                self.play(false);
                self.mode = Mode::Naming { typed: String::new() };
            }
            Action::Help => self.mode = Mode::Help,
            Action::Quit => return Some(Exit::Quit),
        }
        None
    }

    /// Takes what the mouse does, and its pixel if it is over the picture.
    pub(super) fn point(&mut self, event: MouseEventKind, pixel: Option<(u32, u32)>) {
        let (Some(pixel), Mode::Watching) = (pixel, &self.mode) else { return };
        let cell = self.camera.cell_at(pixel);
        let draws = self.drawing && event == MouseEventKind::Down(MouseButton::Left);
        match (event, self.grip) {
            _ if draws && self.camera.scale().pixels_per_cell() < PIXELS_TO_DRAW => {
                self.note("zoom in to draw")
            }
            _ if draws => {
                (self.grip, self.notice) = (Some(Grip::Pencil), None);
                self.send(Command::Touch(cell));
            }
            (MouseEventKind::Down(_), _) => self.grip = Some(Grip::Board(pixel)),
            (MouseEventKind::Drag(_), Some(Grip::Pencil)) => self.send(Command::DrawTo(cell)),
            (MouseEventKind::Drag(_), Some(Grip::Board(from))) => {
                self.follow(false);
                self.camera.drag(from, pixel);
                self.grip = Some(Grip::Board(pixel));
            }
            (MouseEventKind::Up(_), _) => self.grip = None,
            (MouseEventKind::ScrollUp, _) => self.camera.zoom_in_at(pixel),
            (MouseEventKind::ScrollDown, _) => self.camera.zoom_out_at(pixel),
            _ => {}
        }
    }

    fn pause_for(&mut self, command: Command) {
        self.play(false);
        self.send(command);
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
        self.mode = Mode::Naming { typed };
    }

    fn ask_to_save(&mut self, name: String) {
        // No shell stands between the user and this name.
        let name = match (name.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest).display().to_string(),
            _ => name,
        };
        if name == "-" {
            self.notice = Some(Notice::Problem("the viewer saves only to files".into()));
        } else if Path::new(&name).exists() {
            self.mode = Mode::Replacing { name };
        } else {
            self.save(name);
        }
    }

    fn save(&mut self, name: String) {
        let population = self.picture.as_ref().map_or(0, |picture| picture.population);
        self.note(&format!("saving {} cells…", human::count(population)));
        self.saving = true;
        self.look();
        self.send(Command::Save(name.into()));
    }

    fn note(&mut self, text: &str) {
        self.notice = Some(Notice::Note(terminal::escape(text)));
    }

    fn complain(&mut self, error: &anyhow::Error) {
        self.notice = Some(Notice::Problem(terminal::escape(&format!("{error:#}"))));
    }

    fn send(&self, command: Command) {
        // The drawing loop notices by itself when the worker has ended.
        let _ = self.commands.as_ref().map(|commands| commands.send(command));
    }
}
