//! `bitlife view --web`: watch and edit a run in a browser.

use std::io::{self, Write};

use anyhow::{Context, Result};
use bitlife_run::Controller;
use bitlife_web::{Server, Session};
use tempfile::NamedTempFile;

use crate::args::Size;
use crate::interrupt;
use crate::messages::{exit, loading, terminal};

/// B3/S23, nearly. A fixed port lets an SSH tunnel be set up beforehand.
const DEFAULT_PORT: u16 = 8323;

#[derive(Debug, clap::Args)]
#[group(id = "browser")]
#[command(next_help_heading = "Viewer")]
pub(super) struct Args {
    /// Show it in a browser, where it can also be edited
    #[arg(long)]
    pub(super) web: bool,

    /// The port on 127.0.0.1; 0 takes a free one [default: 8323, or a free one if that is taken]
    #[arg(long, value_name = "N", requires = "web")]
    port: Option<u16>,

    /// Only print the address, and open no browser
    #[arg(long, requires = "web")]
    no_open: bool,
}

pub(super) fn run(super::Args { start, engine, paused, web }: super::Args) -> Result<()> {
    let soup = Session::first_area();
    let start = start.or_soup(Size { width: soup.width, height: soup.height }).start()?;
    let resources = engine.resources()?;
    let server = match web.port {
        Some(port) => {
            Server::bind(port).with_context(|| format!("cannot listen on port {port}"))?
        }
        None => Server::bind(DEFAULT_PORT).or_else(|_| Server::bind(0)).context("cannot listen")?,
    };
    let (universe, origin) = loading::load(&start, &resources)?;
    let controller = Controller::new(universe, start, origin);
    let session = if paused { Session::paused(controller) } else { Session::playing(controller) };

    interrupt::watch()?;
    interrupt::acknowledge();
    interrupt::abort_on_second()?;
    terminal::print(server.address())?;
    terminal::note("the run is at that address; Ctrl-C ends it");
    let opened = (!web.no_open).then(|| open_browser(&server.address())).transpose();
    if let Err(error) = &opened {
        terminal::warn(format_args!("cannot open a browser: {error}"));
    }
    server.run(session, &interrupt::requested)?;
    Err(exit::Interrupted.into())
}

/// Other users can read a command's arguments. So the browser gets a private file that leads to the
/// address, and that must outlive this call.
fn open_browser(address: &str) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("bitlife-").suffix(".html").tempfile()?;
    write!(
        file,
        r#"<!doctype html><meta http-equiv="refresh" content="0;url={address}"><a href="{address}">bitlife</a>"#
    )?;
    open::that_detached(file.path()).map(|()| file)
}
