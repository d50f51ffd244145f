//! `bitlife view`: watch a run in the terminal.
//!
//! Three threads keep it responsive however large the board is. One waits for keys, one steps and
//! renders (`worker`), and this one reacts to both (`viewer`) and draws (`screen`).

mod canvas;
mod keys;
mod pencil;
mod screen;
mod tty;
mod viewer;
mod worker;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bitlife_run::{Camera, Player};
use crossterm::{event, terminal::size};

use crate::args::{EngineArgs, Size, StartArgs};
use crate::{exit, input, interrupt, terminal};
use tty::Tty;
use viewer::{Exit, Viewer};
use worker::{Event, Report, Worker};

/// How often to look for a signal while nothing else happens.
const HEARTBEAT: Duration = Duration::from_millis(100);
/// How far the other threads may get ahead of a slow terminal.
const BACKLOG: usize = 16;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Press ? in the viewer for its keys. With no input, it shows a soup that fills the window.

Examples:
  bitlife view gun.rle
  bitlife view --pattern pulsar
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
}

pub(crate) fn run(args: Args) -> Result<()> {
    let window = screen::pixels(size().unwrap_or((80, 24)));
    let soup = Size { width: window.0.into(), height: window.1.into() };
    let start = args.start.or_soup(soup).plan()?;
    let resources = args.engine.plan()?;
    if !io::stdout().is_terminal() {
        bail!(
            "the viewer needs a terminal, and standard output is not one; \
             for a picture, use `bitlife run` with `-o FILE.png` or `-o FILE.gif`"
        );
    }
    let (universe, origin) = input::load(&start, &resources)?;
    let mut camera = Camera::opening(&universe, window);
    if start.as_soup().is_some() {
        camera.close_in(1);
    }

    let (commands, inbox) = mpsc::channel();
    let (sender, events) = mpsc::sync_channel(BACKLOG);
    let mut viewer = Viewer::new(&origin.name, &universe, camera, commands);
    let worker =
        Worker::new(Player::new(universe, start), origin, resources, camera, sender.clone());
    let worker = thread::Builder::new().spawn(move || worker.run(&inbox))?;
    viewer.play(!args.paused);

    interrupt::watch()?;
    let tty = Tty::open().context("the viewer cannot take over this terminal")?;
    thread::Builder::new().spawn(move || forward_input(&sender))?;
    let exit = show(tty, &mut viewer, &events, &worker);

    // A step may take long and is abandoned, but a save is seen through.
    if viewer.is_saving() {
        viewer.close();
        finish_saving(&events)?;
    }
    match exit? {
        Exit::Quit => Ok(()),
        Exit::Interrupted => Err(exit::Interrupted.into()),
    }
}

/// Runs on its own thread because crossterm never returns from a terminal that has hung up.
fn forward_input(events: &SyncSender<Event>) {
    while events.send(Event::Input(event::read())).is_ok() {}
}

fn show(
    mut tty: Tty,
    viewer: &mut Viewer,
    events: &Receiver<Event>,
    worker: &JoinHandle<()>,
) -> Result<Exit> {
    let colors = canvas::Colors::from_environment();
    loop {
        viewer.resize(screen::pixels(size()?));
        tty.draw(|frame| screen::draw(frame, viewer, colors))?;

        let first = events.recv_timeout(HEARTBEAT).ok();
        for event in first.into_iter().chain(events.try_iter().take(BACKLOG)) {
            match event {
                Event::Report(report) => viewer.hear(report),
                Event::Input(input) => {
                    let input = input.context("cannot read the keyboard")?;
                    if let Some(exit) = input.as_key_press_event().and_then(|key| viewer.press(key))
                    {
                        return Ok(exit);
                    }
                    if let Some(mouse) = input.as_mouse_event() {
                        viewer.point(mouse.kind, screen::pixel_at(mouse.column, mouse.row));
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

fn finish_saving(events: &Receiver<Event>) -> Result<()> {
    for event in events {
        if let Event::Report(Report::Saved(outcome)) = event {
            terminal::print(terminal::escape(&outcome?))?;
            break;
        }
    }
    Ok(())
}
