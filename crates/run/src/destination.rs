//! A place to write to: standard output, or a file that is replaced only when complete.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bitlife_io::{SafeFile, extension};
use same_file::Handle;

use crate::error::{During, Error, Result, Task};
use crate::start::Input;

/// Well-known kinds of file that bitlife does not write.
const FOREIGN: &[&str] = &[
    "bmp", "jpeg", "jpg", "mp4", "pdf", "ppm", "svg", "tif", "tiff", "webm", "webp", "html", "xml",
    "npz", "h5", "hdf5", "hdf", "mat", "nc", "pkl", "pickle", "parquet", "pt", "xls", "xlsx",
    "ods", "7z", "bz2", "tar", "xz", "zip", "zst",
];

/// A place to write to.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// Standard output.
    Stdout,
    /// A file.
    File(PathBuf),
}

/// A destination that is being written. Dropped without `commit`, a file stays as it was.
#[derive(Debug)]
pub(crate) enum Draft {
    Stdout(io::Stdout),
    File(SafeFile),
}

impl Destination {
    /// The file of this name, or standard output for `-`.
    pub fn new(path: impl AsRef<Path>) -> Self {
        match path.as_ref().to_str() {
            Some("-" | "/dev/stdout") => Self::Stdout,
            _ => Self::File(path.as_ref().into()),
        }
    }

    pub(crate) fn task(&self) -> Task {
        Task::Writing(if let Self::File(path) = self { Some(path.clone()) } else { None })
    }

    /// Refuses a name that promises another program's kind of file, such as `.jpg` or `.npz`.
    ///
    /// # Errors
    /// [`Error::ForeignName`].
    pub fn check_name(&self) -> Result<()> {
        let Self::File(path) = self else { return Ok(()) };
        let foreign = extension(path).filter(|extension| FOREIGN.contains(&extension.as_str()));
        foreign.map_or(Ok(()), |extension| Err(Error::ForeignName(extension)))
    }

    /// Finds out now whether writing later is sure to fail.
    ///
    /// # Errors
    /// If it is.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Stdout => Ok(()),
            Self::File(path) => SafeFile::check(path).during(|| self.task()),
        }
    }

    pub(crate) fn draft(&self) -> io::Result<Draft> {
        match self {
            Self::Stdout => Ok(Draft::Stdout(io::stdout())),
            Self::File(path) => SafeFile::create_or_keep(path).map(Draft::File),
        }
    }

    /// Writes the whole content in one go. A file is replaced only once that is complete.
    ///
    /// # Errors
    /// If `write` or the system fails.
    pub fn replace(
        &self,
        write: impl FnOnce(&mut dyn Write) -> bitlife_io::Result<()>,
    ) -> Result<()> {
        let attempt = || -> bitlife_io::Result<()> {
            let mut draft = self.draft()?;
            write(&mut draft)?;
            Ok(draft.commit()?)
        };
        attempt().during(|| self.task())
    }

    /// Whether writing to one would destroy the other, however the two are spelt.
    pub fn collides_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one), Self::File(other)) => {
                let device = [one, other]
                    .iter()
                    .any(|path| path.metadata().is_ok_and(|metadata| !metadata.is_file()));
                !device
                    && (resolve(one) == resolve(other)
                        || same_file::is_same_file(one, other).unwrap_or(false))
            }
            _ => self == other,
        }
    }

    /// Whether writing here would destroy an input, also one that is redirected from a file.
    pub fn overwrites(&self, input: &Input) -> bool {
        match (self, input) {
            (_, Input::Path(path)) => self.collides_with(&Self::File(path.clone())),
            (Self::File(path), Input::Stdin) if path.is_file() => Handle::from_path(path)
                .is_ok_and(|file| Handle::stdin().is_ok_and(|stdin| stdin == file)),
            _ => false,
        }
    }
}

/// The path without links, also for a file that does not exist yet.
fn resolve(path: &Path) -> PathBuf {
    let through_parent = || {
        let parent = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
        Some(parent.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(through_parent).unwrap_or_else(|| path.into())
}

impl Draft {
    pub(crate) fn commit(self) -> io::Result<()> {
        match self {
            Self::Stdout(mut out) => out.flush(),
            Self::File(file) => file.commit(),
        }
    }

    fn inner(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(out) => out,
            Self::File(file) => file,
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner().flush()
    }
}
