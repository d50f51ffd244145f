//! A board on a card.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bitlife_core::{Changes, Digest, Grid, Rect, Rule, Span};
use bitlife_io::{Header, Sink, Source};

use crate::adapter::Gpu;
use crate::error::{Error, Result};
use crate::kernel::Kernels;
use crate::kernel::Tuning;
use crate::kernel::tune;
use crate::storage::Storage;
use crate::transfer::{Counted, Measures, Transfers};

/// A board tunes itself once its stepping has taken this long, or is seen to be going to.
const WORTH_TUNING: Duration = Duration::from_secs(4);

/// The time over which a step's pace is measured.
const PACE_TIME: Duration = Duration::from_millis(200);

/// The cells of a torus or of a board with dead edges, on a GPU. It is a [`Source`] for any writer.
///
/// After [`Error::Lost`] it still has the generation, the population and the bounding box of its last
/// complete step, and any reading of its cells fails.
#[derive(Debug)]
pub struct Board {
    header: Header,
    measures: Measures,
    pub(crate) storage: RefCell<Storage>,
    transfers: Transfers,
    kernels: Kernels,
    pub(crate) tuning: Tuning,
    /// The time spent stepping, until it is tuned.
    pub(crate) untuned: Option<Duration>,
}

impl Board {
    /// The board that `fill` gives to a sink, and what else that returns. It takes at most `max_memory`
    /// bytes on the card.
    ///
    /// # Errors
    /// [`Error::Topology`], [`Error::TooWide`] or [`Error::Memory`] as soon as the sink has its header;
    /// [`Error::Lost`]; or that of `fill`.
    ///
    /// # Panics
    /// If `fill` does not [begin](Sink::begin).
    pub fn load<T>(
        gpu: &Gpu,
        max_memory: u64,
        fill: impl FnOnce(&mut dyn Sink) -> bitlife_io::Result<T>,
    ) -> Result<(Self, T)> {
        let mut loader = Loader { gpu, max_memory, board: None, refusal: None };
        let extra =
            fill(&mut loader).map_err(|error| loader.refusal.take().unwrap_or(error.into()))?;
        let mut board = loader.board.expect("the header comes first");
        board.transfers.send(board.storage.get_mut())?;
        board.measures = board.transfers.measure(board.storage.get_mut())?;
        Ok((board, extra))
    }

    fn empty(gpu: &Gpu, header: Header, max_memory: u64) -> Result<Self> {
        let storage = Storage::new(gpu, header.grid, max_memory)?;
        let (mut kernels, transfers) = (Kernels::new(header.rule), Transfers::new(gpu));
        let tuning = tune::guess(&mut kernels, &storage);
        Ok(Self {
            header,
            measures: Measures::default(),
            storage: storage.into(),
            transfers,
            kernels,
            tuning,
            untuned: Some(Duration::ZERO),
        })
    }

    /// Advances by this many generations, and counts the cells. Up to 8 share a trip through memory.
    ///
    /// # Errors
    /// [`Error::Lost`], or if the generation number would overflow.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.step_watched(generations, |_| ControlFlow::Continue(()))
    }

    /// Like [`step`](Self::step), but tells `watch` the generation many times a second, unless a pass
    /// takes longer, and stops there if that breaks.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_watched(
        &mut self,
        generations: u64,
        mut watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let (first, began) = (self.header.generation, Instant::now());
        let end = first.checked_add(generations).ok_or(bitlife_core::Error::GenerationLimit)?;
        // The pace counts from the first submission, which has waited for the compiler.
        let (mut queued, mut paced) = (first, None);
        while queued < end {
            let storage = self.storage.get_mut();
            let depth = self.tuning.depth.min(1 << (end - queued).min(u32::MAX.into()).ilog2());
            let submissions = storage.queue.submissions;
            self.kernels.pass(storage, Tuning { depth, ..self.tuning }, queued, |_, _| Ok(()))?;
            queued += u64::from(depth);
            let is_overdue = self.untuned.is_some_and(|before| before > WORTH_TUNING);
            if !is_overdue && (storage.queue.submissions == submissions || queued == end) {
                continue;
            }
            let (since, from) = *paced.get_or_insert((Instant::now(), queued));
            let to_come =
                since.elapsed().as_secs_f64() * (end - from) as f64 / (queued - from).max(1) as f64;
            let is_foreseen = since.elapsed() > PACE_TIME && to_come > WORTH_TUNING.as_secs_f64();
            let is_due = is_overdue || self.untuned.is_some() && is_foreseen;
            let mut stopped = watch(queued).is_break();
            if is_due && !stopped {
                self.tune_while(&mut || {
                    stopped = watch(queued).is_break();
                    !stopped
                })?;
            }
            if stopped {
                break;
            }
        }
        self.measures = self.transfers.measure(self.storage.get_mut())?;
        self.header.generation = queued;
        self.untuned = self.untuned.map(|before| before + began.elapsed());
        Ok(())
    }

    /// Advances by one generation, and counts on the card the cells that are born and that die in it.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_counted(&mut self) -> Result<Changes> {
        let (first, storage) = (self.header.generation, self.storage.get_mut());
        let end = first.checked_add(1).ok_or(bitlife_core::Error::GenerationLimit)?;
        Transfers::clear_totals(storage);
        self.kernels.pass(
            storage,
            Tuning { depth: 1, ..self.tuning },
            first,
            |storage, band| self.transfers.count(storage, band, Counted::Born),
        )?;
        let (earlier, births) = (self.measures.population, Transfers::totals(storage)?.population);
        (self.measures, self.header.generation) = (self.transfers.measure(storage)?, end);
        Ok(Changes::from_births(earlier.into(), self.measures.population.into(), births.into()))
    }

    /// Times kernels of several shapes on this board for a few seconds at most, and keeps the fastest.
    /// No cell changes. A long run does this by itself.
    ///
    /// # Errors
    /// [`Error::Lost`].
    pub fn tune(&mut self) -> Result<()> {
        self.tune_while(&mut || true)
    }

    fn tune_while(&mut self, go_on: &mut dyn FnMut() -> bool) -> Result<()> {
        self.tuning = tune::search(&mut self.kernels, self.storage.get_mut(), self.tuning, go_on)?;
        self.untuned = None;
        Ok(())
    }

    /// The shape of the kernel in use.
    pub fn tuning(&self) -> Tuning {
        self.tuning
    }

    /// The bytes that it takes on the card.
    pub fn memory_used(&self) -> u64 {
        self.storage.borrow().layout.memory()
    }

    /// The same digest as on the CPU. All the rows with life stream through the host for it.
    ///
    /// # Errors
    /// [`Error::Lost`].
    pub fn digest(&self) -> Result<Digest> {
        let mut digest = Digest::default();
        self.visit(Rect::ALL, &mut |span| {
            digest = digest + Digest::of(span);
            Ok(())
        })?;
        Ok(digest)
    }

    fn visit(
        &self,
        within: Rect,
        visit: &mut dyn FnMut(Span<'_>) -> bitlife_io::Result<()>,
    ) -> Result<()> {
        let Some(mut rest) = self.measures.bounding_box.and_then(|live| live.intersection(within))
        else {
            return Ok(());
        };
        let mut words = Vec::new();
        while rest.height > 0 {
            self.transfers.read(&mut self.storage.borrow_mut(), rest, &mut words)?;
            for words in words.chunks(rest.width.div_ceil(64) as usize) {
                if words.iter().any(|&word| word != 0) {
                    visit(Span { x: rest.x, y: rest.y, words })?;
                }
                (rest.y, rest.height) = (rest.y + 1, rest.height - 1);
            }
        }
        Ok(())
    }
}

impl Source for Board {
    fn rule(&self) -> Rule {
        self.header.rule
    }

    fn grid(&self) -> Grid {
        self.header.grid
    }

    fn generation(&self) -> u64 {
        self.header.generation
    }

    fn population(&self) -> u64 {
        self.measures.population
    }

    fn bounding_box(&self) -> Option<Rect> {
        self.measures.bounding_box
    }

    fn for_each_span(
        &self,
        within: Rect,
        visit: &mut dyn FnMut(Span<'_>) -> bitlife_io::Result<()>,
    ) -> bitlife_io::Result<()> {
        Ok(self.visit(within, visit)?)
    }
}

/// Makes a board once the header is known.
struct Loader<'a> {
    gpu: &'a Gpu,
    max_memory: u64,
    board: Option<Board>,
    /// The GPU's own error, which is kept here since a `Sink` can return only an io error.
    refusal: Option<Error>,
}

impl Loader<'_> {
    fn refuse(&mut self, error: Error) -> bitlife_io::Error {
        std::io::Error::other(self.refusal.insert(error).to_string()).into()
    }
}

impl Sink for Loader<'_> {
    fn begin(&mut self, header: Header) -> bitlife_io::Result<Rect> {
        self.board = Some(
            Board::empty(self.gpu, header, self.max_memory).map_err(|error| self.refuse(error))?,
        );
        Ok(header.grid.extent())
    }

    fn span(&mut self, span: Span<'_>) -> bitlife_io::Result<()> {
        let board = self.board.as_mut().expect("the header comes first");
        board.transfers.insert(board.storage.get_mut(), span).map_err(|error| self.refuse(error))
    }
}
