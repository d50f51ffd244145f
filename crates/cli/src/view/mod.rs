//! `bitlife view`: watch a run in the terminal, or in a browser (`web`).
//!
//! Three threads keep the terminal's viewer responsive however large the board is. One reads the keyboard and the
//! mouse, and one steps and renders the board (`worker`). The main thread handles the messages of
//! both (`viewer`) and draws (`screen`).

mod buffer;
mod half_blocks;
mod keys;
mod screen;
mod tty;
mod viewer;
mod web;
mod worker;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bitlife_run::{Camera, Controller, Follow};
use crossterm::{event, terminal::size};

use crate::args::{EngineArgs, Size, StartArgs};
use crate::interrupt;
use crate::messages::{exit, loading, terminal};
use tty::Tty;
use viewer::{Exit, Viewer};
use worker::{Message, Update, Worker};

/// How often to check for a signal while no message arrives.
const SIGNAL_POLL: Duration = Duration::from_millis(100);
/// How many messages may be queued while the terminal is slow.
const BACKLOG: usize = 16;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Press ? in the viewer for its keys. With no input, it shows a soup that fills the window.

Examples:
  bitlife view gun.rle
  bitlife view --pattern pulsar
  bitlife view --web --random 65536
  bitlife view --random 32768x32768
  bitlife view --rule HighLife --paused")]
pub(crate) struct Args {
    #[command(flatten)]
    start: StartArgs,

    #[command(flatten)]
    engine: EngineArgs,

    /// Wait for the space bar before playing
    #[arg(long, help_heading = "Viewer")]
    paused: bool,

    #[command(flatten)]
    web: web::Args,
}

pub(crate) fn run(args: Args) -> Result<()> {
    if args.web.web {
        return web::run(args);
    }
    let window = screen::pixels(size().unwrap_or((80, 24)));
    let soup = Size { width: window.0.into(), height: window.1.into() };
    let start = args.start.or_soup(soup).start()?;
    let resources = args.engine.resources()?;
    if !io::stdout().is_terminal() {
        bail!(
            "the viewer needs a terminal, and standard output is not one; \
             for a picture, use `bitlife run` with `-o FILE.png` or `-o FILE.gif`"
        );
    }
    let (universe, origin) = loading::load(&start, &resources)?;
    let mut camera = Camera::initial(&universe, window);
    if start.as_soup().is_some() {
        camera.zoom_to_cells(1);
    }

    let (requests, inbox) = mpsc::channel();
    let (sender, messages) = mpsc::sync_channel(BACKLOG);
    let follow = Follow::initial(&camera, &universe);
    let mut viewer = Viewer::new(&origin.name, &universe, (camera, follow), requests);
    let worker = Worker::new(
        Controller::new(universe, start, origin),
        resources,
        (camera, follow),
        sender.clone(),
    );
    let worker = thread::Builder::new().spawn(move || worker.run(&inbox))?;
    viewer.play(!args.paused);

    interrupt::watch()?;
    let tty = Tty::open().context("the viewer cannot take over this terminal")?;
    thread::Builder::new().spawn(move || forward_input(&sender))?;
    let exit = show(tty, &mut viewer, &messages, &worker);

    // Do not wait for a step, which may take long, but do wait for a save.
    if viewer.is_saving() {
        viewer.close();
        finish_saving(&messages)?;
    }
    match exit? {
        Exit::Quit => Ok(()),
        Exit::Interrupted => Err(exit::Interrupted.into()),
    }
}

/// Runs on its own thread, because `event::read` never returns once the terminal has hung up.
fn forward_input(messages: &SyncSender<Message>) {
    while messages.send(Message::Input(event::read())).is_ok() {}
}

fn show(
    mut tty: Tty,
    viewer: &mut Viewer,
    messages: &Receiver<Message>,
    worker: &JoinHandle<()>,
) -> Result<Exit> {
    let colors = half_blocks::ColorDepth::from_environment();
    loop {
        let size = size()?;
        viewer.resize(screen::pixels(size));
        tty.show(screen::draw(viewer, size, colors))?;

        let first = messages.recv_timeout(SIGNAL_POLL).ok();
        for event in first.into_iter().chain(messages.try_iter().take(BACKLOG)) {
            match event {
                Message::Update(update) => viewer.apply(update),
                Message::Input(input) => {
                    let input = input.context("cannot read the keyboard")?;
                    if let Some(exit) =
                        input.as_key_press_event().and_then(|key| viewer.on_key(key))
                    {
                        return Ok(exit);
                    }
                    if let Some(mouse) = input.as_mouse_event() {
                        viewer.on_mouse(mouse.kind, screen::pixel_at(mouse.column, mouse.row));
                    }
                }
            }
        }
        if interrupt::requested() {
            return Ok(Exit::Interrupted);
        }
        if worker.is_finished() {
            bail!("the simulation ended unexpectedly");
        }
    }
}

fn finish_saving(messages: &Receiver<Message>) -> Result<()> {
    for event in messages {
        if let Message::Update(Update::Saved(outcome)) = event {
            terminal::print(terminal::escape(&outcome?))?;
            break;
        }
    }
    Ok(())
}
