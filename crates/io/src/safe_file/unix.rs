//! The system-specific parts for Unix.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use rustix::io::Errno;

/// Whether the path names one of this process's open files, as `/dev/fd/1` does.
pub(super) fn is_descriptor(path: &Path) -> bool {
    let directory = fs::canonicalize(path.parent().unwrap_or(path));
    matches!((directory, fs::canonicalize("/dev/fd")), (Ok(a), Ok(b)) if a == b)
}

/// Standard output and error are duplicated rather than reopened. That shares their file offset, so
/// that a file to which they are redirected is not overwritten.
pub(super) fn open_descriptor(path: &Path) -> io::Result<File> {
    match path.file_name().and_then(|name| name.to_str()) {
        Some("1") => io::stdout().as_fd().try_clone_to_owned().map(File::from),
        Some("2") => io::stderr().as_fd().try_clone_to_owned().map(File::from),
        _ => OpenOptions::new().append(true).open(path),
    }
}

pub(super) fn create_new(path: &Path, is_private: bool) -> io::Result<File> {
    let mode = if is_private { 0o600 } else { 0o666 };
    OpenOptions::new().read(true).write(true).create_new(true).mode(mode).open(path)
}

/// Whether `path` still names the open `file`.
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), fs::symlink_metadata(path)),
        (Ok(a), Ok(b)) if (a.dev(), a.ino()) == (b.dev(), b.ino()))
}

pub(super) fn check_descriptor(path: &Path) -> io::Result<()> {
    fs::metadata(path).map(drop)
}

pub(super) fn is_unsupported(error: &io::Error) -> bool {
    Errno::from_io_error(error).is_some_and(|it| {
        [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::INVAL].contains(&it)
    })
}

/// The reason why renaming another file over `target` is certain to fail, if there is one.
pub(super) fn rename_obstacle(target: &Path, existing: &Metadata) -> Option<&'static str> {
    const STICKY: u32 = 0o1000;
    let (directory, user) =
        (fs::metadata(target.parent()?).ok()?, rustix::process::geteuid().as_raw());
    if directory.mode() & STICKY != 0 && ![0, existing.uid(), directory.uid()].contains(&user) {
        return Some("it is another user's file in a sticky directory, so it cannot be replaced");
    }
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};
        let status = statx(CWD, target, AtFlags::empty(), StatxFlags::empty()).ok()?;
        if status.stx_attributes.contains(StatxAttributes::MOUNT_ROOT) {
            return Some(
                "it is a mount point, so it cannot be replaced; mount its directory instead",
            );
        }
    }
    None
}
