//! The board to start from, and how it is loaded.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use bitlife_core::Universe;
use bitlife_io::{Comment, ErrorKind, Format, Info, Reader};

use crate::resources::Resources;
use crate::soup::PlacedSoup;
use crate::terminal;

#[derive(Debug, Clone)]
pub(crate) enum Input {
    Stdin,
    Path(PathBuf),
}

impl Input {
    pub(crate) fn new(path: &Path) -> Self {
        if path == Path::new("-") { Self::Stdin } else { Self::Path(path.into()) }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Start {
    Soup(PlacedSoup),
    File(Input, Reader),
}

/// A board, and what its file said besides.
#[derive(Debug)]
pub(crate) struct Loaded<U = Universe> {
    pub(crate) universe: U,
    /// `None` for a soup.
    pub(crate) format: Option<Format>,
    pub(crate) comments: Vec<Comment>,
}

impl Start {
    /// What to call it in a message. Not escaped.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Soup(_) => "soup".into(),
            Self::File(Input::Stdin, _) => "standard input".into(),
            Self::File(Input::Path(path), _) => path.display().to_string(),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::File(Input::Path(path), _) => Some(path),
            _ => None,
        }
    }

    /// Makes or reads the board, and prints the reader's warnings.
    pub(crate) fn load(&self, resources: &Resources) -> anyhow::Result<Loaded> {
        match self {
            Self::Soup(soup) => Ok(self.loaded(soup.make(resources)?, None)),
            Self::File(input, reader) => {
                let (universe, info) =
                    read(input, reader, resources).map_err(|e| self.explain(e, resources))?;
                Ok(self.loaded(universe, Some(info)))
            }
        }
    }

    /// Prints the reader's warnings, and keeps the rest of what it found.
    pub(crate) fn loaded<U>(&self, universe: U, info: Option<Info>) -> Loaded<U> {
        let Some(info) = info else {
            return Loaded { universe, format: None, comments: Vec::new() };
        };
        for warning in &info.warnings {
            terminal::warn(format_args!("{}: {warning}", self.name()));
        }
        Loaded { universe, format: Some(info.format), comments: info.comments }
    }

    /// Adds the file's name, and the option that would help.
    pub(crate) fn explain(&self, error: bitlife_io::Error, resources: &Resources) -> anyhow::Error {
        let advised = match error.kind() {
            ErrorKind::Core(cause) => resources.advise(cause),
            ErrorKind::Outside { .. } => Some(anyhow!(
                "{error}; give a larger --size, or add --clip; a pattern that is only out of \
                 place needs --center"
            )),
            ErrorKind::NeedsSize(_) => Some(anyhow!("{error}; add --size WxH")),
            _ => None,
        };
        advised.unwrap_or_else(|| error.into()).context(self.name())
    }
}

pub(crate) fn read(
    input: &Input,
    reader: &Reader,
    resources: &Resources,
) -> bitlife_io::Result<(Universe, Info)> {
    let reader = reader.clone().max_memory(resources.max_memory);
    match input {
        Input::Path(path) => reader.load_file(path, &resources.options()),
        Input::Stdin => {
            if io::stdin().is_terminal() {
                terminal::note("reading a pattern from the terminal; end it with Ctrl-D");
            }
            reader.load(io::stdin().lock(), &resources.options())
        }
    }
}
