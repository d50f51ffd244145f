//! Replacing a file so that, whenever the writer dies, it is either the old or the new one.

use std::fs::{self, File, Metadata, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// A file that takes its target's place only when it is complete.
///
/// It is written beside the target as `.NAME.0.partial`. [`commit`](Self::commit) syncs and
/// renames it; dropping it instead removes it. What a killed process left behind is removed by
/// the next writer of the same target.
///
/// A symbolic link is followed and stays a link, and an existing file's permissions carry over.
/// What cannot be replaced is written directly: devices, FIFOs and names such as `/dev/stdout`.
/// Writes are not buffered.
#[derive(Debug)]
pub struct SafeFile {
    file: File,
    rename: Option<Rename>,
}

#[derive(Debug)]
struct Rename {
    temporary: PathBuf,
    target: PathBuf,
}

enum Target {
    /// A regular file, or a name for a new one.
    Replaceable(PathBuf, Option<Metadata>),
    /// One of this process's open files.
    Descriptor(PathBuf),
    /// A device or a FIFO.
    Special,
}

impl SafeFile {
    /// Finds out whether `path` could be written, and leaves nothing behind.
    ///
    /// Devices and FIFOs are not opened, as that would block or end the reader's input.
    ///
    /// # Errors
    ///
    /// As [`create`](Self::create).
    pub fn check(path: impl AsRef<Path>) -> io::Result<()> {
        match Target::of(path.as_ref())? {
            Target::Replaceable(target, existing) => Self::beside(target, existing).map(drop),
            Target::Descriptor(path) => fs::metadata(path).map(drop),
            Target::Special => Ok(()),
        }
    }

    /// Starts a replacement for `path`, which need not exist.
    ///
    /// # Errors
    ///
    /// If `path` is a directory or is write-protected, or no file can be made beside it.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let file = match Target::of(path.as_ref())? {
            Target::Replaceable(target, existing) => return Self::beside(target, existing),
            Target::Descriptor(path) => system::open_descriptor(&path)?,
            Target::Special => OpenOptions::new().write(true).open(path)?,
        };
        Ok(Self { file, rename: None })
    }

    /// Where the replacement is until it is committed, for other processes to write their parts.
    /// There is none when the target is written directly.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.rename.as_ref().map(|rename| rename.temporary.as_path())
    }

    /// Syncs the content to the disk and puts it in the target's place.
    ///
    /// # Errors
    ///
    /// If syncing or renaming fails. The target is then as it was.
    pub fn commit(mut self) -> io::Result<()> {
        let Some(Rename { temporary, target }) = &self.rename else { return Ok(()) };
        self.file.sync_all()?;
        fs::rename(temporary, target)?;
        // Not every system can sync a directory, and the file is whole either way.
        let _ = File::open(directory_of(target)).and_then(|directory| directory.sync_all());
        self.rename = None;
        Ok(())
    }

    fn beside(target: PathBuf, existing: Option<Metadata>) -> io::Result<Self> {
        if existing.is_some() {
            // A rename would pass over the file's own write protection.
            OpenOptions::new().write(true).open(&target)?;
        }
        let (file, temporary) = claim_temporary(&target)?;
        if let Some(existing) = existing {
            // Some file systems have neither owners nor permissions.
            system::copy_owner(&existing, &file);
            let _ = file.set_permissions(existing.permissions());
        }
        Ok(Self { file, rename: Some(Rename { temporary, target }) })
    }
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            other => Some(other?),
        };
        let bytes = path.as_os_str().as_encoded_bytes();
        let ends_in_slash = bytes.last().is_some_and(|&b| std::path::is_separator(b.into()));
        if ends_in_slash || existing.as_ref().is_some_and(Metadata::is_dir) {
            return Err(ErrorKind::IsADirectory.into());
        }
        // A loop of links has already failed above; the bound is for one that appears meanwhile.
        let mut path = std::path::absolute(path)?;
        for _ in 0..64 {
            if system::is_descriptor(&path) {
                return Ok(Self::Descriptor(path));
            }
            let Ok(link) = fs::read_link(&path) else { break };
            path = directory_of(&path).join(link);
        }
        Ok(match existing {
            Some(metadata) if !metadata.is_file() => Self::Special,
            _ => Self::Replaceable(path, existing),
        })
    }
}

fn directory_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Creates and locks a file beside `target`. The lock dies with its process, so it tells a
/// live writer's file from an abandoned one.
fn claim_temporary(target: &Path) -> io::Result<(File, PathBuf)> {
    let name = target.file_name().ok_or(ErrorKind::InvalidFilename)?.to_string_lossy();
    let name: String = name.chars().take(48).collect();
    for number in 0..10_000 {
        let path = target.with_file_name(format!(".{name}.{number}.partial"));
        remove_if_abandoned(&path);
        match File::create_new(&path) {
            Ok(file) => {
                let taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
                if !taken && system::is_at(&file, &path) {
                    return Ok((file, path));
                }
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::new(ErrorKind::AlreadyExists, "too many partial files lie beside it"))
}

fn remove_if_abandoned(path: &Path) {
    if fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file())
        && let Ok(file) = OpenOptions::new().write(true).open(path)
        && file.try_lock().is_ok()
        && system::is_at(&file, path)
    {
        let _ = fs::remove_file(path);
    }
}

impl Write for SafeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for SafeFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

impl Drop for SafeFile {
    fn drop(&mut self) {
        if let Some(path) = self.temporary_path() {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(unix)]
mod system {
    use std::os::fd::AsFd;
    use std::os::unix::fs::{MetadataExt, fchown};

    use super::{File, Metadata, OpenOptions, Path, directory_of, fs, io};

    pub(super) fn is_descriptor(path: &Path) -> bool {
        let directory = fs::canonicalize(directory_of(path));
        matches!((directory, fs::canonicalize("/dev/fd")), (Ok(a), Ok(b)) if a == b)
    }

    /// Shares the standard streams' offsets, so that a redirected file is not written over.
    pub(super) fn open_descriptor(path: &Path) -> io::Result<File> {
        match path.file_name().and_then(|name| name.to_str()) {
            Some("1") => io::stdout().as_fd().try_clone_to_owned().map(File::from),
            Some("2") => io::stderr().as_fd().try_clone_to_owned().map(File::from),
            _ => OpenOptions::new().append(true).open(path),
        }
    }

    pub(super) fn copy_owner(from: &Metadata, to: &File) {
        let _ = fchown(to, Some(from.uid()), Some(from.gid()))
            .or_else(|_| fchown(to, None, Some(from.gid())));
    }

    pub(super) fn is_at(file: &File, path: &Path) -> bool {
        matches!((file.metadata(), fs::symlink_metadata(path)),
            (Ok(a), Ok(b)) if (a.dev(), a.ino()) == (b.dev(), b.ino()))
    }
}

#[cfg(not(unix))]
mod system {
    use super::{File, Metadata, OpenOptions, Path, io};

    pub(super) fn is_descriptor(path: &Path) -> bool {
        path.as_os_str().as_encoded_bytes().starts_with(br"\\.\")
    }

    pub(super) fn open_descriptor(path: &Path) -> io::Result<File> {
        OpenOptions::new().write(true).open(path)
    }

    pub(super) fn copy_owner(_: &Metadata, _: &File) {}

    pub(super) fn is_at(_: &File, path: &Path) -> bool {
        path.exists()
    }
}
