//! The partial file beside a target, under a name that no other writer uses.
//!
//! The names are predictable, unlike those that `tempfile` makes up, so that the next writer finds
//! and removes what a killed process left behind.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{Builder, TempPath};

use super::system;

/// The file `.NAME.0.partial`, which belongs to whoever has locked `.NAME.0.lock`. A lock ends with
/// its process, which tells a running writer's file from an abandoned one. Dropping this removes
/// both.
///
/// The partial file itself is not locked, since on SMB that would keep other MPI ranks from writing
/// it.
#[derive(Debug)]
pub(super) struct PartialFile {
    pub(super) path: PathBuf,
    _lock: File,
}

/// The partial files of this process, each with its lock file. Removing an entry deletes both
/// files.
fn unfinished() -> MutexGuard<'static, Vec<[TempPath; 2]>> {
    static UNFINISHED: Mutex<Vec<[TempPath; 2]>> = Mutex::new(Vec::new());
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn abandon_all<T>(exit: impl FnOnce() -> T) -> T {
    let mut unfinished = unfinished();
    unfinished.clear();
    exit()
}

/// The start of the target's name, cut so that a longer name can be built from it.
fn short_name(target: &Path) -> io::Result<String> {
    Ok(target
        .file_name()
        .ok_or(ErrorKind::InvalidFilename)?
        .to_string_lossy()
        .chars()
        .take(48)
        .collect())
}

impl PartialFile {
    /// Creates the file under the first name that is free or abandoned. `target` is absolute. With
    /// `is_private` only its owner may open it, until it gets the target's permissions.
    pub(super) fn create(target: &Path, is_private: bool) -> io::Result<(Self, File)> {
        let name = short_name(target)?;
        for number in 0..10_000 {
            let [path, lock_path] = ["partial", "lock"]
                .map(|end| target.with_file_name(format!(".{name}.{number}.{end}")));
            let Some(lock) = try_lock(&lock_path)? else { continue };
            let _ = fs::remove_file(&path);
            let mut unfinished = unfinished();
            let paths = [TempPath::try_from_path(&path)?, TempPath::try_from_path(lock_path)?];
            match system::create_new(&path, is_private) {
                Ok(file) => {
                    unfinished.push(paths);
                    return Ok((Self { path, _lock: lock }, file));
                }
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
        Err(io::Error::new(ErrorKind::AlreadyExists, "too many partial files lie beside it"))
    }

    /// Saves a finished file that could not replace `target`, and returns its path. It gets a
    /// random name that no later writer takes, or stays where it is if that fails.
    pub(super) fn keep(self, target: &Path) -> PathBuf {
        let rename = || {
            let prefix = format!("{}.kept-", short_name(target)?);
            let directory = target.parent().unwrap_or(target);
            let name = Builder::new().prefix(&prefix).tempfile_in(directory)?.into_temp_path();
            fs::rename(&self.path, &name)?;
            io::Result::Ok(name.keep()?)
        };
        let kept = rename().unwrap_or_else(|_| self.path.clone());
        if let Some([path, _]) = unfinished().iter_mut().find(|[path, _]| **path == self.path) {
            path.disable_cleanup(true);
        }
        kept
    }
}

/// Creates or opens a lock file, and locks it. Returns `None` if another writer holds it, or if it
/// belongs to another user.
fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            let is_plain = fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file());
            is_plain
                .then(|| OpenOptions::new().write(true).open(path).ok())
                .flatten()
                .filter(|file| file.try_lock().is_ok())
        }
        // The write goes ahead even if the file system has no locks.
        created => {
            Some(created?).filter(|file| !matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
        }
    };
    Ok(file.filter(|file| system::is_at(file, path)))
}

impl Drop for PartialFile {
    fn drop(&mut self) {
        unfinished().retain(|[path, _]| **path != self.path);
    }
}
