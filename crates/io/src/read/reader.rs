//! The reader and its settings.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bitlife_core::{Grid, Options, Rule, Topology, Universe};

use super::sink::{CanvasTarget, Sink, UniverseSink};
use super::warning::Warning;
use super::{detect, encoding, pasted};
use crate::b0::B0;
use crate::comment::{self, Comment};
use crate::error::Result;
use crate::format::Format;
use crate::formats;
use crate::parse::canvas::Canvas;
use crate::parse::input::Input;
use crate::parse::notes::Notes;
use crate::parse::parser::Parser;
use crate::parse::placement::Overrides;

/// Reads any [`Format`]. It detects the format, the compression and the encoding from the content.
///
/// Its settings override what the file says.
///
/// ```
/// use bitlife_core::{Grid, Options};
/// use bitlife_io::{Format, Reader};
///
/// let (universe, info) = Reader::new().size(8, 8).load(&b"OOO"[..], &Options::new())?;
/// assert_eq!(info.format, Format::Plaintext);
/// assert_eq!(universe.grid(), Grid::torus(8, 8)?);
/// assert_eq!(universe.live_cells().collect::<Vec<_>>(), [(-1, 0), (0, 0), (1, 0)]);
/// # Ok::<(), bitlife_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    overrides: Overrides,
}

/// What a file held besides its cells and its [`Header`](crate::Header).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The format that was detected.
    pub format: Format,
    /// Whether the file was compressed.
    pub gzip: bool,
    /// The comments, in order.
    pub comments: Vec<Comment>,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
}

impl Reader {
    /// A reader that overrides nothing in the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this rule, and keeps the file's grid. The file's own rule is not parsed, so it may be
    /// one that bitlife cannot run.
    pub fn rule(self, rule: Rule) -> Self {
        Self { overrides: Overrides { rule: Some(rule), ..self.overrides } }
    }

    /// Uses this grid. [`size`](Self::size) may still resize it. A [`topology`](Self::topology)
    /// that differs from the grid's is an error.
    pub fn grid(self, grid: Grid) -> Self {
        Self { overrides: Overrides { grid: Some(grid), ..self.overrides } }
    }

    /// Uses a board of this size: a torus, unless the file or another setting has a topology.
    /// A pattern without a position goes in the middle, unless it is a picture of just this size.
    pub fn size(self, width: u64, height: u64) -> Self {
        Self { overrides: Overrides { size: Some((width, height)), ..self.overrides } }
    }

    /// Uses this topology. All but the infinite plane need a size, from the file or a setting.
    pub fn topology(self, topology: Topology) -> Self {
        Self { overrides: Overrides { topology: Some(topology), ..self.overrides } }
    }

    /// Applies a B0 rule in this way. By default Golly's files and infinite grids are emulated, a
    /// snapshot is as it was saved, and all else is literal.
    pub fn b0(self, b0: B0) -> Self {
        Self { overrides: Overrides { b0: Some(b0), ..self.overrides } }
    }

    /// Reads the input in this format instead of detecting one. This settles an
    /// [ambiguous](crate::ErrorKind::Ambiguous) text.
    pub fn format(self, format: Format) -> Self {
        Self { overrides: Overrides { format: Some(format), ..self.overrides } }
    }

    /// Whether to drop live cells that lie off the grid, with a warning, rather than fail.
    pub fn clip(self, clip: bool) -> Self {
        Self { overrides: Overrides { clip, ..self.overrides } }
    }

    /// Whether to put the live cells in the middle, wherever the file has them.
    pub fn center(self, center: bool) -> Self {
        Self { overrides: Overrides { center, ..self.overrides } }
    }

    /// Takes this character of a picture for a live cell, and the other for a dead one.
    pub fn alive(self, alive: char) -> Self {
        Self { overrides: Overrides { alive: Some(alive), ..self.overrides } }
    }

    /// Limits the memory that the input may expand to. A macrocell tree or a run that needs more
    /// than `bytes` is refused before it is expanded. So are comments that need more, once they
    /// pass a megabyte. A tree that HashLife can take is not expanded, so only its nodes count.
    ///
    /// The default is 16 GiB. The universe's own limit is set in its [`Options`].
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { overrides: Overrides { max_memory: Some(bytes), ..self.overrides } }
    }

    /// Reads `input`, which needs no buffer, into a new universe.
    ///
    /// # Errors
    ///
    /// If the input cannot be read, is in no known format or breaks its rules, passes a limit,
    /// or does not fit the grid or the memory.
    pub fn load(&self, mut input: impl Read, options: &Options) -> Result<(Universe, Info)> {
        self.load_input(Input::new(&mut input), options)
    }

    /// Reads a file into a new universe.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    pub fn load_file(&self, path: impl AsRef<Path>, options: &Options) -> Result<(Universe, Info)> {
        self.load_input(Input::from_file(&File::open(path)?), options)
    }

    /// Reads `input`, which needs no buffer, into `sink`.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load), or the sink's first error.
    pub fn stream(&self, mut input: impl Read, sink: &mut dyn Sink) -> Result<Info> {
        self.read(Input::new(&mut input), CanvasTarget::Sink(sink))
    }

    /// Reads a file into `sink`. Of an uncompressed snapshot of a board, only the rows that the
    /// sink wants are read and checked.
    ///
    /// # Errors
    ///
    /// As [`stream`](Self::stream).
    pub fn stream_file(&self, path: impl AsRef<Path>, sink: &mut dyn Sink) -> Result<Info> {
        self.read(Input::from_file(&File::open(path)?), CanvasTarget::Sink(sink))
    }

    fn load_input(&self, input: Input<'_>, options: &Options) -> Result<(Universe, Info)> {
        let mut sink = UniverseSink { options: options.clone(), universe: None };
        let info = self.read(input, CanvasTarget::Universe(&mut sink))?;
        Ok((sink.universe.expect("every file has a header"), info))
    }

    fn read<'a>(&'a self, input: Input<'a>, target: CanvasTarget<'a>) -> Result<Info> {
        let (input, gzip) = encoding::decode(input)?;
        let mut parser = Parser::new(input, Canvas::new(&self.overrides, Some(target)));
        let parsed = parse_any(&mut parser);
        // A failed read looks like an early end to a parser, so it is the real cause.
        parser.input.take_failure()?;
        let format = parsed?;
        let Notes { comments, mut warnings, .. } = parser.notes;
        comment::check_limits(&comments)?;
        warnings.extend(parser.canvas.finish()?);
        Ok(Info { format, gzip, comments, warnings })
    }
}

fn parse_any(parser: &mut Parser<'_>) -> Result<Format> {
    let mut signature = detect::by_signature(parser)?;
    if signature.is_none() && pasted::strip_marks(parser)? {
        signature = detect::by_signature(parser)?;
    }
    let format = match parser.canvas.overrides().format.or(signature) {
        Some(format) => format,
        None => detect::by_trying_parsers(parser)?,
    };
    formats::read(format, parser)
}
