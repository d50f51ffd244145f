//! Replacing a file atomically: if the writer dies, the file has either its old or its new content.

mod access;
mod partial;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod system;

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use self::partial::PartialFile;

/// A file that takes its target's place only when it is complete.
///
/// It is written beside the target as `.NAME.0.partial`. [`commit`](Self::commit) syncs and
/// renames it; dropping it instead removes it. What a killed process left behind is removed by
/// the next writer of the same target.
///
/// A symbolic link is followed and stays a link, and an existing file keeps its permissions and its
/// access list. Devices, FIFOs and names such as `/dev/stdout` cannot be replaced, so they are
/// written directly. Writes are not buffered.
#[derive(Debug)]
pub struct SafeFile {
    file: File,
    rename: Option<Rename>,
}

#[derive(Debug)]
struct Rename {
    partial: PartialFile,
    target: PathBuf,
    /// Why the target cannot be replaced, if that was known from the start.
    target_error: Option<io::Error>,
}

enum TargetKind {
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
    /// As [`create`](Self::create), or if the final rename is sure to be refused.
    pub fn check(path: impl AsRef<Path>) -> io::Result<()> {
        match TargetKind::of(path.as_ref())? {
            TargetKind::Replaceable(target, existing) => {
                let rename_obstacle = existing
                    .as_ref()
                    .and_then(|existing| system::rename_obstacle(&target, existing));
                Self::beside(target, existing)?;
                rename_obstacle
                    .map_or(Ok(()), |cause| Err(io::Error::new(ErrorKind::PermissionDenied, cause)))
            }
            TargetKind::Descriptor(path) => system::check_descriptor(&path),
            TargetKind::Special => Ok(()),
        }
    }

    /// Starts a replacement for `path`, which need not exist.
    ///
    /// # Errors
    ///
    /// If `path` is a directory or is write-protected, or no file can be made beside it.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let file = match TargetKind::of(path.as_ref())? {
            TargetKind::Replaceable(target, existing) => return Self::beside(target, existing),
            TargetKind::Descriptor(path) => system::open_descriptor(&path)?,
            TargetKind::Special => OpenOptions::new().write(true).open(path)?,
        };
        Ok(Self { file, rename: None })
    }

    /// Like [`create`](Self::create), for a result that must not be lost. If the target cannot be
    /// replaced but its directory is writable, this succeeds. [`commit`](Self::commit) then fails,
    /// and keeps the content in a file beside the target.
    ///
    /// # Errors
    ///
    /// If no file can be made beside the target.
    pub fn create_or_keep(path: impl AsRef<Path>) -> io::Result<Self> {
        let error = match Self::create(&path) {
            Ok(file) => return Ok(file),
            Err(error) => error,
        };
        let target = std::path::absolute(&path)?;
        let is_in_the_way = target.is_file() || target.is_dir();
        let existing = target.metadata().ok().filter(Metadata::is_file);
        match is_in_the_way.then(|| Rename::start(target, existing)) {
            Some(Ok((file, rename))) => {
                Ok(Self { file, rename: Some(Rename { target_error: Some(error), ..rename }) })
            }
            _ => Err(error),
        }
    }

    /// Opens `path` to be written in place, as a log is. Unlike [`File::create`], this never
    /// empties the file behind a name such as `/dev/stderr`.
    ///
    /// # Errors
    ///
    /// If it cannot be opened.
    #[doc(hidden)]
    pub fn in_place(path: impl AsRef<Path>) -> io::Result<File> {
        match TargetKind::of(path.as_ref())? {
            TargetKind::Descriptor(path) => system::open_descriptor(&path),
            _ => File::create(path),
        }
    }

    /// Syncs a file to the disk, unless its file system has no way to do that.
    ///
    /// # Errors
    ///
    /// If the content could not be stored.
    #[doc(hidden)]
    pub fn sync(file: &File) -> io::Result<()> {
        file.sync_all()
            .or_else(|error| if system::is_unsupported(&error) { Ok(()) } else { Err(error) })
    }

    /// Removes the unfinished files of every thread and then calls `exit`. Use it when the program
    /// is about to end without running destructors. No new file can be started until `exit`
    /// returns.
    pub fn abandon_all<T>(exit: impl FnOnce() -> T) -> T {
        partial::abandon_all(exit)
    }

    /// The path of the partial file, so that other processes can write their parts of it. It is
    /// `None` when the target is written directly.
    #[doc(hidden)]
    pub fn temporary_path(&self) -> Option<&Path> {
        self.rename.as_ref().map(|rename| rename.partial.path.as_path())
    }

    /// Syncs the content to the disk and puts it in the target's place.
    ///
    /// # Errors
    ///
    /// If syncing or renaming fails. The target is then as it was. If only the rename was refused,
    /// the content is kept beside it, in a file that the error names.
    pub fn commit(self) -> io::Result<()> {
        let Some(Rename { partial, target, target_error }) = self.rename else { return Ok(()) };
        Self::sync(&self.file)?;
        if let Some(error) = target_error.or_else(|| fs::rename(&partial.path, &target).err()) {
            let message =
                format!("{error}; the result is kept as {}", partial.keep(&target).display());
            return Err(io::Error::new(error.kind(), message));
        }
        // Errors are ignored: not every system can sync a directory, and the file is complete
        // anyway.
        let _ = File::open(directory_of(&target)).and_then(|directory| directory.sync_all());
        Ok(())
    }

    fn beside(target: PathBuf, existing: Option<Metadata>) -> io::Result<Self> {
        if existing.is_some() {
            // A rename would ignore the target's write protection, so test that first.
            OpenOptions::new().write(true).open(&target)?;
        }
        let (file, rename) = Rename::start(target, existing)?;
        Ok(Self { file, rename: Some(rename) })
    }
}

impl Rename {
    /// Creates the partial file, with the permissions of the `existing` target.
    fn start(target: PathBuf, existing: Option<Metadata>) -> io::Result<(File, Self)> {
        let (partial, file) = PartialFile::create(&target, existing.is_some())?;
        if let Some(existing) = &existing {
            access::copy((&target, existing), (&partial.path, &file))?;
        }
        Ok((file, Self { partial, target, target_error: None }))
    }
}

impl TargetKind {
    fn of(path: &Path) -> io::Result<Self> {
        if let Some(path) =
            std::path::absolute(path).ok().filter(|path| system::is_descriptor(path))
        {
            return Ok(Self::Descriptor(path));
        }
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            other => Some(other?),
        };
        let bytes = path.as_os_str().as_encoded_bytes();
        let ends_in_slash = bytes.last().is_some_and(|&b| std::path::is_separator(b.into()));
        if ends_in_slash || existing.as_ref().is_some_and(Metadata::is_dir) {
            return Err(ErrorKind::IsADirectory.into());
        }
        // A loop of links has already failed above. The bound guards against one that is made
        // meanwhile.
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
