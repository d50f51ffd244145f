//! Reading. Bytes pass from an [`Input`] through one format's parser, which draws with a
//! [`Pen`](pen::Pen) on a [`Canvas`], which places the cells and hands them to the [`Sink`].

pub(crate) mod canvas;
mod detect;
mod encoding;
pub(crate) mod input;
pub(crate) mod notes;
pub(crate) mod outline;
pub(crate) mod pen;
pub(crate) mod placement;
mod spool;
pub(crate) mod states;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use bitlife_core::{Grid, Options, Rule, Topology, Universe};

use self::canvas::Canvas;
use self::input::Input;
use self::notes::{Notes, Remark};
use crate::formats::{life105, life106, macrocell, matrix, pbm, plaintext, rle, snapshot};
use crate::sink::{Target, UniverseSink};
use crate::{Comment, Format, Result, Sink, limits};

/// Reads any [`Format`], telling format, compression and encoding from the content.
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
    rule: Option<Rule>,
    grid: Option<Grid>,
    size: Option<(u64, u64)>,
    topology: Option<Topology>,
    literal_b0: bool,
    clip: bool,
    center: bool,
    max_memory: Option<u64>,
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

/// Something that was left out of a file that could otherwise be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warning {
    /// Live cells off the grid were dropped, as [`Reader::clip`] asked.
    #[non_exhaustive]
    Clipped {
        /// How many, up to `u64::MAX`.
        cells: u64,
    },
    /// A line above a matrix was taken for a title or for the names of columns.
    #[non_exhaustive]
    TitleRow {
        /// The line, from 1.
        line: u64,
    },
    /// A matrix's first column was taken for the names of rows.
    IndexColumn,
    /// Text around a matrix in brackets was more than a label.
    #[non_exhaustive]
    IgnoredText {
        /// The line, from 1.
        line: u64,
    },
    /// RLE has no final `!` and fewer rows than its header says, so it may have been cut short.
    #[non_exhaustive]
    MissingRows {
        /// The rows in the file.
        found: u64,
        /// The rows in the header.
        declared: u64,
    },
}

impl Reader {
    /// A reader that takes each file at its word.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this rule on the file's grid. The file's own rule may then be of any family.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Uses this grid. [`size`](Self::size) and [`topology`](Self::topology) apply on top.
    pub fn grid(self, grid: Grid) -> Self {
        Self { grid: Some(grid), ..self }
    }

    /// Uses a board of this size: a torus, unless the file or another setting has a topology.
    /// A pattern without a position goes in the middle.
    pub fn size(self, width: u64, height: u64) -> Self {
        Self { size: Some((width, height)), ..self }
    }

    /// Uses this topology. All but the infinite plane need a size from somewhere.
    pub fn topology(self, topology: Topology) -> Self {
        Self { topology: Some(topology), ..self }
    }

    /// Whether to take a B0 rule literally. A snapshot that does so keeps doing so.
    pub fn literal_b0(self, literal_b0: bool) -> Self {
        Self { literal_b0, ..self }
    }

    /// Whether to drop live cells that lie off the grid, with a warning, rather than fail.
    pub fn clip(self, clip: bool) -> Self {
        Self { clip, ..self }
    }

    /// Whether to put the live cells in the middle, wherever the file has them.
    pub fn center(self, center: bool) -> Self {
        Self { center, ..self }
    }

    /// Refuses, before expanding it, a macrocell tree or a run that needs more bytes than this.
    /// A tree that HashLife can take is not expanded, and only its nodes count.
    ///
    /// The default is 16 GiB. The universe's own limit is set in its [`Options`].
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: Some(bytes), ..self }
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
        self.read(Input::new(&mut input), Target::Sink(sink))
    }

    /// Reads a file into `sink`. Of an uncompressed snapshot of a board, only the rows that the
    /// sink wants are read and checked.
    ///
    /// # Errors
    ///
    /// As [`stream`](Self::stream).
    pub fn stream_file(&self, path: impl AsRef<Path>, sink: &mut dyn Sink) -> Result<Info> {
        self.read(Input::from_file(&File::open(path)?), Target::Sink(sink))
    }

    fn memory_limit(&self) -> u64 {
        self.max_memory.unwrap_or(limits::DEFAULT_MEMORY)
    }

    fn load_input(&self, input: Input<'_>, options: &Options) -> Result<(Universe, Info)> {
        let mut sink = UniverseSink { options: options.clone(), universe: None };
        let info = self.read(input, Target::Universe(&mut sink))?;
        Ok((sink.universe.expect("every file has a header"), info))
    }

    fn read<'a>(&'a self, input: Input<'a>, target: Target<'a>) -> Result<Info> {
        let (input, gzip) = encoding::decode(input)?;
        let mut parse = Parse { input, notes: Notes::default(), canvas: Canvas::new(self, target) };
        let parsed = parse.run();
        // A failed read looks like an early end to a parser, so it is the real cause.
        parse.input.take_failure()?;
        let format = parsed?;
        let Notes { comments, mut warnings, .. } = parse.notes;
        warnings.extend(parse.canvas.finish()?);
        Ok(Info { format, gzip, comments, warnings })
    }
}

/// What a format's parser works on.
pub(crate) struct Parse<'a> {
    pub(crate) input: Input<'a>,
    pub(crate) notes: Notes,
    pub(crate) canvas: Canvas<'a>,
}

impl Parse<'_> {
    /// Passes space and `#` lines, which go to `take`, and returns whether anything else follows.
    pub(crate) fn next_data(
        &mut self,
        mut take: impl FnMut(&mut Self, &Remark) -> Result<()>,
    ) -> Result<bool> {
        self.input.skip_space();
        while self.input.peek() == Some(b'#') {
            let remark = self.notes.remark(&mut self.input)?;
            take(self, &remark)?;
            self.input.skip_space();
        }
        Ok(self.input.peek().is_some())
    }

    fn run(&mut self) -> Result<Format> {
        let (format, preamble) = detect::detect(&mut self.input, &mut self.notes)?;
        let parsed = match format {
            Format::Rle => rle::read(self, preamble),
            Format::Plaintext => plaintext::read(self, preamble),
            Format::Life105 => life105::read(self, preamble),
            Format::Life106 => life106::read(self, preamble),
            Format::Macrocell => macrocell::read(self, preamble),
            Format::Json => matrix::read_brackets(self, preamble),
            Format::Csv => matrix::read_table(self, preamble),
            Format::Pbm => pbm::read(self, preamble),
            Format::Snapshot => snapshot::read(self),
        };
        parsed.map(|()| format).map_err(|error| match format {
            Format::Macrocell | Format::Pbm | Format::Snapshot => error,
            _ => error.at(self.input.location()),
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clipped { cells: 1 } => write!(f, "dropped 1 live cell outside the grid"),
            Self::Clipped { cells: u64::MAX } => {
                write!(f, "dropped 2^64 - 1 or more live cells outside the grid")
            }
            Self::Clipped { cells } => write!(f, "dropped {cells} live cells outside the grid"),
            Self::TitleRow { line } => write!(f, "skipped line {line} as a title or header row"),
            Self::IndexColumn => write!(f, "skipped the first column as an index"),
            Self::IgnoredText { line } => {
                write!(f, "ignored the text beside the matrix on line {line}")
            }
            Self::MissingRows { found, declared } => write!(
                f,
                "the file may be truncated: it has no final \"!\", and {found} of {declared} rows"
            ),
        }
    }
}
