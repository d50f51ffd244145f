//! Writing a board as cells or as a picture.

use std::path::Path;
use std::time::Duration;

use bitlife_io::picture::{self, Frame, Framing, GifWriter, Png};
use bitlife_io::{Comment, Cropped, Format, Source, Writer, extension, is_gzip_path};

use crate::caveat::Caveat;
use crate::destination::Destination;
use crate::error::{During, Error, Result};
use crate::region::{MOST_CELLS_IN_STILL, Region, Scene};

/// How long an animation shows each picture by default.
pub(crate) const FRAME_DELAY: Duration = Duration::from_millis(80);

/// What an [`Output`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputKind {
    /// The cells, in this format.
    Cells(Format),
    /// A picture.
    Png,
    /// An animation of a run, or one picture of a board.
    Gif,
}

impl OutputKind {
    /// The kind that the extension before any `.gz` indicates.
    pub fn from_path(path: &Path) -> Option<Self> {
        match extension(path)?.as_str() {
            "png" => Some(Self::Png),
            "gif" => Some(Self::Gif),
            _ => Format::from_path(path).map(Self::Cells),
        }
    }

    /// A rough size of the file, good enough to sort small files before large ones.
    pub(crate) fn estimated_bytes(self, board: &dyn Source, population: u64) -> u64 {
        let is_tree = board.as_universe().is_some_and(|universe| universe.as_tree().is_some());
        let area = board.grid().bounds().or_else(|| board.bounding_box());
        let cells = area.map_or(0, |area| area.width.saturating_mul(area.height));
        let listed = |bytes| population.saturating_mul(bytes);
        match self {
            Self::Png | Self::Gif => listed(4).min(cells / 4).min(1 << 21),
            Self::Cells(Format::Macrocell | Format::Snapshot) if is_tree => 0,
            Self::Cells(Format::Snapshot) => listed(8).min(cells / 8),
            Self::Cells(Format::Pbm) => cells / 8,
            Self::Cells(Format::Rle | Format::Macrocell | Format::Life105) => listed(2),
            Self::Cells(Format::Life106 | Format::Coordinates) => listed(10),
            Self::Cells(Format::Json | Format::Csv) => cells.saturating_mul(2),
            Self::Cells(_) => cells,
        }
    }
}

/// A file, or standard output, to write a board to.
#[derive(Debug, Clone)]
#[must_use]
pub struct Output {
    pub(crate) destination: Destination,
    framing: Framing,
    pub(crate) region: Region,
    /// `None` until the name, the caller or the input has decided it.
    kind: Option<OutputKind>,
    gzip: bool,
}

impl Output {
    /// An output of the kind that its extension indicates, or else RLE. With a final `.gz`, cells
    /// are compressed.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let (kind, gzip) = (OutputKind::from_path(path), is_gzip_path(path));
        Self {
            destination: Destination::new(path),
            framing: Framing::new(),
            region: Region::Main,
            kind,
            gzip,
        }
    }

    /// Writes this kind, whatever the name says.
    pub fn with_kind(self, kind: OutputKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Uses the input's format, unless the kind is already decided.
    pub fn or_input_format(self, input: Option<Format>) -> Self {
        Self {
            kind: self
                .kind
                .or(input.filter(|format| Format::ALL.contains(format)).map(OutputKind::Cells)),
            ..self
        }
    }

    /// Chooses a picture's region, scale and style.
    pub fn with_framing(self, framing: Framing) -> Self {
        Self { framing, ..self }
    }

    /// Chooses the cells, of a picture and of any other format too.
    pub fn with_region(self, region: Region) -> Self {
        Self { region, ..self }
    }

    pub(crate) fn framing(&self) -> Framing {
        self.region.exactly().into_iter().fold(self.framing, Framing::region)
    }

    /// The frame of its picture of this board, and any caveat about what that leaves out.
    ///
    /// # Errors
    /// As [`Frame::new`].
    pub fn frame(&self, board: &dyn Source) -> Result<(Frame, Vec<Caveat>)> {
        let mut scene = Scene::default();
        let frame = self.framing().still_frame(board.grid(), || {
            scene = Scene::of(board, self.region, MOST_CELLS_IN_STILL);
            scene.area
        })?;
        Ok((frame, scene.caveats(frame)))
    }

    /// Where it goes.
    pub fn destination(&self) -> &Destination {
        &self.destination
    }

    /// What it holds.
    pub fn kind(&self) -> OutputKind {
        self.kind.unwrap_or(OutputKind::Cells(Format::Rle))
    }

    /// Refuses the extension of an unsupported format, unless the caller chose a kind.
    pub(crate) fn check_name(&self) -> Result<()> {
        if self.kind.is_none() { self.destination.check_name() } else { Ok(()) }
    }

    /// Fails now if the board cannot be written at any generation.
    pub(crate) fn check_board(&self, board: &dyn Source) -> Result<()> {
        let is_fixed = self.region.exactly().or(board.grid().bounds()).is_some();
        let checked = match self.kind() {
            OutputKind::Cells(format) if format.is_board() && is_fixed => {
                self.with_cells(format, board, |cells| Writer::new(format).check(cells))
            }
            OutputKind::Cells(_) => self.region.on(board.grid()).map(drop).map_err(Into::into),
            OutputKind::Png | OutputKind::Gif => self.framing().check(board.grid()),
        };
        checked.during(|| self.destination.task())
    }

    /// Writes the board, and returns any warnings about the file.
    ///
    /// # Errors
    /// If the board exceeds a limit of the format, or writing fails. An existing file is then
    /// unchanged.
    pub fn write(&self, board: &dyn Source, comments: &[Comment]) -> Result<Vec<Caveat>> {
        self.check_name()?;
        match self.kind() {
            OutputKind::Cells(format) => self.write_cells(format, board, comments),
            OutputKind::Png | OutputKind::Gif => self.draw(board, comments),
        }
    }

    fn write_cells(
        &self,
        format: Format,
        board: &dyn Source,
        comments: &[Comment],
    ) -> Result<Vec<Caveat>> {
        let writer = Writer::new(format).gzip(self.gzip).comments(comments);
        self.destination.replace_with(|out| {
            let write = |cells: &dyn Source| {
                writer.write(cells, out).map(|()| Caveat::of_cells(format, cells))
            };
            Ok(self.with_cells(format, board, write)?)
        })
    }

    /// Calls `work` with the part of the board that a file of this format gets.
    fn with_cells<T>(
        &self,
        format: Format,
        board: &dyn Source,
        work: impl FnOnce(&dyn Source) -> bitlife_io::Result<T>,
    ) -> bitlife_io::Result<T> {
        let Some(region) = self.region.on(board.grid())? else { return work(board) };
        // A part of a tree may have too many cells to list, so it is cut out by its nodes.
        let tree = board.as_universe().filter(|universe| universe.as_tree().is_some());
        match (tree.map(|tree| tree.copy_rect(region)).transpose()?, format.is_board()) {
            (Some(part), false) => work(&part),
            (Some(part), true) => {
                Writer::new(format).check(&part)?;
                work(&Cropped::as_board(&part, region)?)
            }
            (None, true) => work(&Cropped::as_board(board, region)?),
            (None, false) => work(&Cropped::in_place(board, region)?),
        }
    }

    fn draw(&self, board: &dyn Source, comments: &[Comment]) -> Result<Vec<Caveat>> {
        let (frame, mut caveats) = self.frame(board).during(|| self.destination.task())?;
        if self.kind() == OutputKind::Png {
            caveats.extend(Caveat::of_png(frame));
            self.destination
                .replace(|out| picture::write_png(board, Png { frame, comments }, out))?;
            return Ok(caveats);
        }
        if let Some(universe) =
            board.as_universe().filter(|it| frame.gif_memory() > it.scratch_memory())
        {
            return Err(Error::Memory { needed: universe.memory_used() + frame.gif_memory() });
        }
        self.destination.replace(|out| {
            let mut gif = GifWriter::new(out, frame, FRAME_DELAY)?;
            gif.comment(comments)?;
            gif.add(board)?;
            gif.finish().map(drop)
        })?;
        Ok(caveats)
    }
}
