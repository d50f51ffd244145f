//! Where a pattern is read from: a file, standard input or a text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bitlife_census::{NAMED_OBJECTS, SoupName};
use bitlife_core::{Options, Universe};
use bitlife_io::{Classic, Info, Reader, Sink};

use crate::error::{During, Error, Result, Task};

/// A place to read a pattern from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// Standard input.
    Stdin,
    /// A file.
    Path(PathBuf),
    /// A name for messages, and the text of a pattern, such as an apgcode.
    Text(String, String),
    /// The name and the content of a file that is in memory.
    Bytes(String, Arc<Vec<u8>>),
}

impl Input {
    /// The file of this name, or standard input for `-`.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        if path == Path::new("-") { Self::Stdin } else { Self::Path(path.into()) }
    }

    /// The pattern of a [name](crate::objects::patterns), the object of an apgcode, or a
    /// [soup of a search](SoupName).
    pub fn named(name: &str) -> Option<Self> {
        let is_code = ["xs", "xp", "xq"].iter().any(|kind| name.starts_with(kind))
            && name.contains('_')
            && !name.contains(['.', '/']);
        let code = |name: &str, code| Self::Text(name.into(), format!("#N {name}\n{code}"));
        // Classics are stored as RLE, but a B0 rule applies to them as written, not in Golly's way.
        let classic = Classic::named(name).map(|classic| {
            Self::Text(classic.name().into(), format!("#B0 literal\n{}", classic.rle()))
        });
        let object = || NAMED_OBJECTS.iter().find(|(own, _)| Classic::is_same_name(own, name));
        let soup = |soup: SoupName| {
            let cells: String = soup.cells().map(|(x, y)| format!("{x} {y}\n")).collect();
            Self::Text(soup.to_string(), format!("#Life 1.06\n{cells}"))
        };
        classic
            .or_else(|| object().map(|&(name, apgcode)| code(name, apgcode)))
            .or_else(|| is_code.then(|| code(name, name)))
            .or_else(|| name.parse().ok().map(soup))
    }

    /// Its name for messages. Control characters are not escaped.
    pub fn name(&self) -> String {
        match self {
            Self::Stdin => "standard input".into(),
            Self::Path(path) => path.display().to_string(),
            Self::Text(name, _) | Self::Bytes(name, _) => name.clone(),
        }
    }

    pub(crate) fn can_be_read_again(&self) -> bool {
        match self {
            Self::Stdin => false,
            Self::Path(path) => path.is_file(),
            Self::Text(..) | Self::Bytes(..) => true,
        }
    }

    pub(crate) fn bytes_in_memory(&self) -> u64 {
        if let Self::Bytes(_, bytes) = self { bytes.len() as u64 } else { 0 }
    }

    pub(crate) fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Path(path) => Box::new(File::open(path)?),
            Self::Stdin => Box::new(io::stdin().lock()),
            Self::Text(_, text) => Box::new(text.as_bytes()),
            Self::Bytes(_, bytes) => Box::new(&bytes[..]),
        })
    }

    /// Reads the pattern into a new universe.
    pub(super) fn load(
        &self,
        reader: &Reader,
        options: &Options,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<(Universe, Info)> {
        let reader = reader.clone().max_memory(options.get_max_memory().unwrap_or(u64::MAX));
        let load = || match self {
            Self::Path(path) => reader.load_file(path, options),
            _ => reader.load(Interruptible(self.open()?, interrupted), options),
        };
        match load() {
            Err(_) if interrupted() => Err(Error::Interrupted),
            loaded => loaded.during(|| Task::Reading(self.name())),
        }
    }

    /// Reads the pattern into `sink`.
    pub(crate) fn stream(&self, reader: Reader, sink: &mut dyn Sink) -> bitlife_io::Result<Info> {
        match self {
            Self::Path(path) => reader.stream_file(path, sink),
            _ => reader.stream(self.open()?, sink),
        }
    }
}

/// A reader that fails once its function returns true.
struct Interruptible<'a, R>(R, &'a dyn Fn() -> bool);

impl<R: Read> Read for Interruptible<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1() { Err(io::Error::other(Error::Interrupted)) } else { self.0.read(buffer) }
    }
}
