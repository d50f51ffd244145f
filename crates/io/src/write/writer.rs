//! The writer: its settings, what each format loses, and the limits on a file's size.

use std::fmt;
use std::io::Write;
use std::path::Path;

use bitlife_core::{Grid, Rect, Rule, Topology, Tree};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::output::Output;
use super::source::{Source, tree_of};
use crate::comment::Comment;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::formats;
use crate::limits::{MAX_CELLS_WRITTEN, MAX_SPARSITY};
use crate::safe_file::SafeFile;

/// Streams cells out in one format.
///
/// ```
/// use bitlife_core::{Grid, Rule, Universe};
/// use bitlife_io::{Format, Loss, Writer};
///
/// let mut universe = Universe::new(Grid::torus(3, 2)?, Rule::LIFE)?;
/// universe.set(0, 0, true)?;
///
/// let writer = Writer::new(Format::Json);
/// let mut text = Vec::new();
/// writer.write(&universe, &mut text)?;
/// assert_eq!(text, b"[[0,0,0],[0,1,0]]\n");
/// assert_eq!(writer.losses(&universe), [Loss::Topology]);
/// # Ok::<(), bitlife_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Writer<'a> {
    format: Format,
    gzip: bool,
    comments: &'a [Comment],
}

/// Something that reading a written file would not bring back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Loss {
    /// A rule other than Conway's.
    Rule,
    /// The grid: its topology, and for a pattern its size too.
    Topology,
    /// Where the cells lie.
    Position,
    /// A generation other than 0.
    Generation,
    /// The comments.
    Comments,
}

impl<'a> Writer<'a> {
    /// A writer of `format`, without compression or comments.
    pub const fn new(format: Format) -> Self {
        Self { format, gzip: false, comments: &[] }
    }

    /// Whether to compress.
    pub const fn gzip(self, gzip: bool) -> Self {
        Self { gzip, ..self }
    }

    /// The comments to write, where the format has any.
    pub const fn comments(self, comments: &'a [Comment]) -> Self {
        Self { comments, ..self }
    }

    /// What the format cannot hold of this source.
    pub fn losses(&self, source: &dyn Source) -> Vec<Loss> {
        use Format::{
            Board, Coordinates, Csv, Json, Life105, Life106, Macrocell, Npy, Plaintext, Rle,
            Snapshot,
        };
        let (format, rule, grid) = (self.format, source.rule(), source.grid());
        let holds_rule = matches!(format, Rle | Life105 | Macrocell | Snapshot);
        let implied_grid = match format.is_board() {
            true => grid.topology() == Topology::Bounded && grid.bounds().is_some(),
            false => grid == Grid::INFINITE,
        };
        let moved = self.area_to_write(source).is_some_and(|area| match format {
            Plaintext => (area.x, area.y) != (0, 0),
            _ => area.center() != (0, 0),
        });
        let is_from_corner = format == Coordinates
            && grid.bounds().is_some_and(|board| (board.x, board.y) != (0, 0))
            && source.bounding_box().is_some();
        let holds_generation = matches!(format, Rle | Macrocell | Snapshot | Board);
        [
            (Loss::Rule, !holds_rule && rule != Rule::LIFE),
            (Loss::Topology, !holds_rule && !implied_grid),
            (Loss::Position, moved || is_from_corner),
            (Loss::Generation, !holds_generation && source.generation() != 0),
            (
                Loss::Comments,
                matches!(format, Life106 | Coordinates | Json | Csv | Npy | Board)
                    && !self.comments.is_empty(),
            ),
        ]
        .into_iter()
        .filter_map(|(loss, lost)| lost.then_some(loss))
        .collect()
    }

    /// Checks that the file would be of a sensible size, as [`write`](Self::write) does first.
    ///
    /// # Errors
    ///
    /// [`Limit`](crate::ErrorKind::Limit) if the format writes every dead cell, there are more than
    /// 2³⁰ cells, and fewer than one in 1,024 is alive; or if it lists the live cells, and they are
    /// [too many](bitlife_core::Tree::check_listable).
    pub fn check(&self, source: &dyn Source) -> Result<()> {
        self.checked_area(source).map(drop)
    }

    fn checked_area(&self, source: &dyn Source) -> Result<Option<Rect>> {
        let lists = !matches!(self.format, Format::Macrocell | Format::Snapshot);
        if let Some(Err(cause)) = tree_of(source).filter(|_| lists).map(Tree::check_listable) {
            let format = self.format;
            return Err(Error::limit(format!(
                "as {format}, {cause}; .mc and .blife files keep a tree"
            )));
        }
        let area = self.area_to_write(source);
        area.map_or(Ok(()), |area| self.check_area(source, area)).map(|()| area)
    }

    /// Writes the source to `out`, which needs no buffer, and flushes it.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check), or if `out` or the source fails.
    pub fn write(&self, source: &dyn Source, mut out: impl Write) -> Result<()> {
        self.write_dyn(source, &mut out)
    }

    /// Not generic, so that the compressor is compiled only once.
    fn write_dyn(&self, source: &dyn Source, out: &mut dyn Write) -> Result<()> {
        let area = self.checked_area(source)?;
        if self.gzip {
            let mut encoder = GzEncoder::new(&mut *out, Compression::new(GZIP_LEVEL));
            self.encode(source, area, &mut encoder)?;
            encoder.finish()?;
        } else {
            self.encode(source, area, out)?;
        }
        Ok(out.flush()?)
    }

    /// Writes the source to a file, replacing an older one only on success. See [`SafeFile`].
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write) and [`SafeFile::create`].
    pub fn save(&self, source: &dyn Source, path: impl AsRef<Path>) -> Result<()> {
        let mut file = SafeFile::create(path)?;
        self.write(source, &mut file)?;
        Ok(file.commit()?)
    }

    /// The rectangle to write, if the format writes dead cells as well as live ones.
    fn area_to_write(&self, source: &dyn Source) -> Option<Rect> {
        let pattern = || source.bounding_box().unwrap_or(Rect::new(0, 0, 1, 1));
        match self.format {
            Format::Plaintext => Some(pattern()),
            format if format.is_board() => Some(source.grid().bounds().unwrap_or_else(pattern)),
            _ => None,
        }
    }

    fn check_area(&self, source: &dyn Source, area: Rect) -> Result<()> {
        let cells = u128::from(area.width) * u128::from(area.height);
        let too_wide = area.width.max(area.height) > Grid::MAX_SIDE;
        if too_wide
            || cells > MAX_CELLS_WRITTEN && cells > u128::from(source.population()) * MAX_SPARSITY
        {
            return Err(Error::limit(format!(
                "{} would spell out {} x {} cells for a population of {}, which is over the \
                 limit; rle, life106, mc and snapshot leave out empty space",
                self.format,
                area.width,
                area.height,
                source.population()
            )));
        }
        Ok(())
    }

    fn encode(&self, source: &dyn Source, area: Option<Rect>, out: &mut dyn Write) -> Result<()> {
        let out = &mut Output::new(out);
        formats::write(self.format, source, area.unwrap_or(Rect::ALL), self.comments, out)?;
        Ok(out.drain()?)
    }
}

/// Higher levels are much slower on text with so few distinct characters, and gain little.
const GZIP_LEVEL: u32 = 2;

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rule => "rule",
            Self::Topology => "topology",
            Self::Position => "position",
            Self::Generation => "generation",
            Self::Comments => "comments",
        })
    }
}
