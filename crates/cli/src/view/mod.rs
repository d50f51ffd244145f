//! `bitlife view`: watch a run in the terminal.
//!
//! Three threads keep it responsive however large the board is. One waits for keys, one steps and
//! renders (`simulation`), and this one reacts to both (`viewer`) and draws (`screen`).

mod camera;
mod canvas;
mod keys;
mod screen;
mod simulation;
mod speed;
mod tty;
mod viewer;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use crossterm::{event, terminal::size};

use crate::args::{EngineArgs, Size, StartArgs};
use crate::{exit, interrupt, terminal};
use simulation::{Report, Simulation};
use tty::Tty;
use viewer::{Exit, Viewer};

/// How often to look for a signal while nothing else happens.
const HEARTBEAT: Duration = Duration::from_millis(100);
/// How far the other threads may get ahead of a slow terminal.
const BACKLOG: usize = 16;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Press ? in the viewer for its keys. With no input, it shows a soup that fills the window.

Examples:
  bitlife view gun.rle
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

/// What the drawing thread waits for.
enum Event {
    Input(io::Result<event::Event>),
    Report(Report),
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
    let loaded = start.load(&resources)?;

    let (commands, inbox) = mpsc::channel();
    let (sender, events) = mpsc::sync_channel(BACKLOG);
    let mut viewer = Viewer::new(&start.name(), &loaded.universe, commands);
    let simulation = Simulation::new(loaded, resources, sender.clone());
    let simulation = thread::Builder::new().spawn(move || simulation.run(&inbox))?;
    viewer.play(!args.paused);

    interrupt::watch()?;
    let tty = Tty::open().context("the viewer cannot take over this terminal")?;
    thread::Builder::new().spawn(move || forward_input(&sender))?;
    let exit = show(tty, &mut viewer, &events, &simulation);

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
    simulation: &JoinHandle<()>,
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
                    let key = input.context("cannot read the keyboard")?.as_key_press_event();
                    if let Some(exit) = key.and_then(|key| viewer.press(key)) {
                        return Ok(exit);
                    }
                }
            }
        }
        if interrupt::requested() {
            return Ok(Exit::Interrupted);
        }
        if simulation.is_finished() {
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
