//! The system-specific parts for Windows, and for targets without a file system.

use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::path::Path;

/// The absolute path of a device such as `NUL` is `\\.\NUL`.
pub(super) fn is_descriptor(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(br"\\.\")
}

pub(super) fn open_descriptor(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).open(path)
}

pub(super) fn create_new(path: &Path, _: bool) -> io::Result<File> {
    File::create_new(path)
}

pub(super) fn is_at(_: &File, path: &Path) -> bool {
    path.exists()
}

/// There is nothing to check, because a device has no metadata.
pub(super) fn check_descriptor(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(super) fn is_unsupported(error: &io::Error) -> bool {
    const ERROR_INVALID_FUNCTION: i32 = 1;
    const ERROR_NOT_SUPPORTED: i32 = 50;
    matches!(error.raw_os_error(), Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED))
}

pub(super) fn rename_obstacle(_: &Path, _: &Metadata) -> Option<&'static str> {
    None
}
