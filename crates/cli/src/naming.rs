//! Refusing a file name that promises something other than what would be written.

use std::path::Path;

use bitlife_io::{Format, extension, is_gzip_path};
use bitlife_run::Destination;

use crate::exit::Usage;

/// For a file whose format is to come from its name.
pub(crate) fn check_foreign(path: &Path) -> Result<(), Usage> {
    Destination::new(path).check_name().map_err(|error| Usage(error.to_string()))
}

pub(crate) fn check_plot(path: &Path) -> Result<(), Usage> {
    let is_svg = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    require(is_svg, "--plot draws SVG: name it .svg", path)
}

pub(crate) fn check_checkpoint(path: &Path) -> Result<(), Usage> {
    check_foreign(path)?;
    let is_picture = matches!(extension(path).as_deref(), Some("png" | "gif"));
    let is_other = Format::from_path(path).is_some_and(|format| format != Format::Snapshot);
    require(!is_picture && !is_other, "--checkpoint writes a snapshot: name it .blife", path)
}

/// For a file that is never compressed.
pub(crate) fn check_uncompressed(what: &str, path: &Path) -> Result<(), Usage> {
    require(!is_gzip_path(path), &format!("{what} is never gzipped: name it without .gz"), path)
}

fn require(fits: bool, advice: &str, path: &Path) -> Result<(), Usage> {
    if fits { Ok(()) } else { Err(Usage(format!("{advice}, not {}", path.display()))) }
}
