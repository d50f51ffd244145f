//! A place to write to: standard output, or a file that is replaced only when complete.

use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use bitlife_io::{SafeFile, extension};
use same_file::Handle;

use crate::error::{During, Error, Result, Task};
use crate::start::input::Input;

/// Extensions of well-known formats that bitlife does not write.
const UNSUPPORTED_EXTENSIONS: &[&str] = &[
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

/// A destination that is being written. If it is dropped without `commit`, a file stays unchanged.
#[derive(Debug)]
pub(crate) enum PendingOutput {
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

    /// Refuses the extension of a well-known format that bitlife does not write, such as `.jpg` or
    /// `.npz`.
    ///
    /// # Errors
    /// [`Error::UnsupportedExtension`].
    pub fn check_name(&self) -> Result<()> {
        let Self::File(path) = self else { return Ok(()) };
        let unsupported = extension(path)
            .filter(|extension| UNSUPPORTED_EXTENSIONS.contains(&extension.as_str()));
        unsupported.map_or(Ok(()), |extension| Err(Error::UnsupportedExtension(extension)))
    }

    /// Checks now for problems that would make a later write fail.
    ///
    /// # Errors
    /// If the file cannot be created or replaced.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Stdout => Ok(()),
            Self::File(path) => SafeFile::check(path).during(|| self.task()),
        }
    }

    pub(crate) fn open(&self) -> io::Result<PendingOutput> {
        match self {
            Self::Stdout => Ok(PendingOutput::Stdout(io::stdout())),
            Self::File(path) => SafeFile::create_or_keep(path).map(PendingOutput::File),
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
        self.replace_with(|out| Ok(write(out)?))
    }

    /// Like [`replace`](Self::replace), for work that has a result and may fail in any way.
    ///
    /// # Errors
    /// If `write` or the system fails.
    pub fn replace_with<T>(&self, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let attempt = || -> Result<T> {
            let mut pending = self.open()?;
            let result = write(&mut pending)?;
            Ok(pending.commit().map(|()| result)?)
        };
        attempt().during(|| self.task())
    }

    /// Whether writing to one would destroy the other, even if their paths differ.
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

    /// Whether writing here would destroy `input`. That includes a file that is redirected to
    /// standard input.
    pub fn overwrites(&self, input: &Input) -> bool {
        match (self, input) {
            (_, Input::Path(path)) => self.collides_with(&Self::File(path.clone())),
            (Self::File(path), Input::Stdin) if path.is_file() => Handle::from_path(path)
                .is_ok_and(|file| Handle::stdin().is_ok_and(|stdin| stdin == file)),
            _ => false,
        }
    }
}

/// The canonical path, also for a file that does not exist yet.
fn resolve(path: &Path) -> PathBuf {
    let through_parent = || {
        let parent = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
        Some(parent.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(through_parent).unwrap_or_else(|| path.into())
}

impl PendingOutput {
    pub(crate) fn commit(self) -> io::Result<()> {
        match self {
            Self::Stdout(mut out) => out.flush(),
            Self::File(file) => file.commit(),
        }
    }

    /// Replaces the first bytes. That cannot be done in a pipe.
    pub(crate) fn overwrite_start(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::File(file) => file.rewind().and_then(|()| file.write_all(bytes)),
            Self::Stdout(_) => {
                Err(io::Error::other("the run has ended before the length in the header"))
            }
        }
    }

    fn inner(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(out) => out,
            Self::File(file) => file,
        }
    }
}

impl Write for PendingOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner().flush()
    }
}
