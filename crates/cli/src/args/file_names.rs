//! Checks that an output file's extension matches what would be written to it.

use std::path::Path;

use bitlife_io::{Format, extension, is_gzip_path};
use bitlife_run::Destination;

use crate::messages::exit::{UsageError, require};

/// Rejects the extension of a format that bitlife cannot write, such as `.jpg`.
pub(crate) fn check_writable_format(path: &Path) -> Result<(), UsageError> {
    Destination::new(path).check_name().map_err(|error| UsageError(error.to_string()))
}

pub(crate) fn check_history(path: &Path) -> Result<(), UsageError> {
    let is_npy = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("npy"));
    require(
        is_npy,
        &format!("--history writes a NumPy array: name it .npy, not {}", path.display()),
    )
}

pub(crate) fn check_svg(option: &str, path: &Path) -> Result<(), UsageError> {
    let is_svg = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    require(is_svg, &format!("{option} draws SVG: name it .svg, not {}", path.display()))
}

pub(crate) fn check_checkpoint(path: &Path) -> Result<(), UsageError> {
    check_writable_format(path)?;
    let is_picture = matches!(extension(path).as_deref(), Some("png" | "gif"));
    let is_other = Format::from_path(path).is_some_and(|format| format != Format::Snapshot);
    require(
        !is_picture && !is_other,
        &format!("--checkpoint writes a snapshot: name it .blife, not {}", path.display()),
    )
}

/// Rejects `.gz` for an output that is never compressed. `what` names that output in the message.
pub(crate) fn check_uncompressed(what: &str, path: &Path) -> Result<(), UsageError> {
    require(
        !is_gzip_path(path),
        &format!("{what} is never gzipped: name it without .gz, not {}", path.display()),
    )
}
