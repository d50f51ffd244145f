//! A name beside a target that no other writer uses.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::system;

/// The right to `.NAME.0.partial`, which lasts while `.NAME.0.lock` is locked. A lock dies with its
/// process, so it tells a live writer's file from an abandoned one.
///
/// The partial file itself is not locked, since on SMB that would keep the other ranks from writing it.
#[derive(Debug)]
pub(super) struct Claim {
    pub(super) partial: PathBuf,
    /// Whether the partial file is to outlast the claim.
    pub(super) is_kept: bool,
    lock: PathBuf,
    _locked: File,
}

/// The partial files of this process, and their locks.
fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn abandon_all<T>(exit: impl FnOnce() -> T) -> T {
    let paths = unfinished();
    paths.iter().for_each(|path| drop(fs::remove_file(path)));
    exit()
}

/// The start of a target's name, short enough to be part of another.
pub(super) fn short_name(target: &Path) -> io::Result<String> {
    Ok(target
        .file_name()
        .ok_or(ErrorKind::InvalidFilename)?
        .to_string_lossy()
        .chars()
        .take(48)
        .collect())
}

impl Claim {
    /// Claims the first name that is free or abandoned, and creates the partial file. One that is to get
    /// another file's permissions starts as its owner's alone.
    pub(super) fn new(target: &Path, is_private: bool) -> io::Result<(Self, File)> {
        let name = short_name(target)?;
        for number in 0..10_000 {
            let [partial, lock] = ["partial", "lock"]
                .map(|end| target.with_file_name(format!(".{name}.{number}.{end}")));
            let Some(locked) = try_lock(&lock)? else { continue };
            let claim = Self { partial, is_kept: false, lock, _locked: locked };
            let _ = fs::remove_file(&claim.partial);
            let mut paths = unfinished();
            paths.extend([claim.partial.clone(), claim.lock.clone()]);
            match system::create_new(&claim.partial, is_private) {
                Ok(file) => return Ok((claim, file)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
        Err(io::Error::new(ErrorKind::AlreadyExists, "too many partial files lie beside it"))
    }
}

/// None if the file is another writer's, or another user's.
fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            let is_plain = fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file());
            is_plain
                .then(|| OpenOptions::new().write(true).open(path).ok())
                .flatten()
                .filter(|file| file.try_lock().is_ok())
        }
        // A file system without locks is no reason to refuse the write.
        created => {
            Some(created?).filter(|file| !matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
        }
    };
    Ok(file.filter(|file| system::is_at(file, path)))
}

impl Drop for Claim {
    fn drop(&mut self) {
        if !self.is_kept {
            let _ = fs::remove_file(&self.partial);
        }
        unfinished().retain(|path| ![&self.partial, &self.lock].contains(&path));
        let _ = fs::remove_file(&self.lock);
    }
}
