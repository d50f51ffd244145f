//! A place to write to: standard output, or a file that is replaced only when complete.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use bitlife_io::SafeFile;

use crate::terminal;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Destination {
    Stdout,
    File(PathBuf),
}

/// A destination that is being written. Dropped without `commit`, a file stays as it was.
#[derive(Debug)]
pub(crate) enum Draft {
    Stdout(io::Stdout),
    File(SafeFile),
}

impl Destination {
    pub(crate) fn new(path: &Path) -> Self {
        match path.to_str() {
            Some("-" | "/dev/stdout") => Self::Stdout,
            _ => Self::File(path.into()),
        }
    }

    /// The context for any error in writing here.
    pub(crate) fn failure(&self) -> String {
        match self {
            Self::Stdout => terminal::STDOUT_FAILURE.into(),
            Self::File(path) => format!("cannot write {}", path.display()),
        }
    }

    /// Fails now if writing later is sure to.
    pub(crate) fn check(&self) -> anyhow::Result<()> {
        match self {
            Self::Stdout => Ok(()),
            Self::File(path) => SafeFile::check(path).with_context(|| self.failure()),
        }
    }

    pub(crate) fn draft(&self) -> io::Result<Draft> {
        match self {
            Self::Stdout => Ok(Draft::Stdout(io::stdout())),
            Self::File(path) => SafeFile::create(path).map(Draft::File),
        }
    }

    /// Writes the whole content in one go.
    pub(crate) fn replace(
        &self,
        write: impl FnOnce(&mut Draft) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let attempt = || {
            let mut draft = self.draft()?;
            write(&mut draft)?;
            anyhow::Ok(draft.commit()?)
        };
        attempt().with_context(|| self.failure())
    }

    /// Whether writing to one would destroy the other, however the two are spelt.
    pub(crate) fn collides_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one), Self::File(other)) => {
                let device = one.metadata().is_ok_and(|metadata| !metadata.is_file());
                !device && resolve(one) == resolve(other)
            }
            _ => self == other,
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
