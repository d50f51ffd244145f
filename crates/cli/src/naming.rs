//! Refusing a file name that promises something other than what would be written.

use std::path::Path;

use bitlife_io::{Format, is_gzip_path};

use crate::exit::Usage;

/// Well-known kinds of file that bitlife does not write.
const FOREIGN: [&str; 17] = [
    "bmp", "jpeg", "jpg", "mp4", "pdf", "pgm", "ppm", "svg", "tif", "tiff", "webm", "webp", "xlsx",
    "bz2", "xz", "zip", "zst",
];

/// Kinds that it does not write either, but whose names it has always taken for any output.
const CONTAINERS: [&str; 16] = [
    "npz", "h5", "hdf5", "hdf", "mat", "nc", "pkl", "pickle", "parquet", "pt", "xls", "ods",
    "html", "xml", "tar", "7z",
];

pub(crate) fn foreign_container(path: &Path) -> Option<String> {
    extension(path).filter(|extension| CONTAINERS.contains(&extension.as_str()))
}

/// In lower case, and before any `.gz`.
fn extension(path: &Path) -> Option<String> {
    let name = if is_gzip_path(path) { Path::new(path.file_stem()?) } else { path };
    Some(name.extension()?.to_str()?.to_ascii_lowercase())
}

/// For a board whose format is to come from its name.
pub(crate) fn check_board(path: &Path) -> Result<(), Usage> {
    match extension(path).filter(|extension| FOREIGN.contains(&extension.as_str())) {
        Some(extension) => Err(Usage(format!(
            "bitlife does not write a board as .{extension}; \
             use .png for a picture, .rle or .csv for the cells, and a final .gz to compress"
        ))),
        None => Ok(()),
    }
}

pub(crate) fn check_plot(path: &Path) -> Result<(), Usage> {
    let is_svg = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    require(is_svg, "--plot draws SVG: name it .svg", path)
}

pub(crate) fn check_checkpoint(path: &Path) -> Result<(), Usage> {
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
