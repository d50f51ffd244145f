//! One rank's rows, and the halo exchange that steps them. Nothing here needs MPI.

mod border;
mod border_board;
pub(crate) mod config;
mod load;
pub(crate) mod network;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bitlife_core::{Backend, Board, Changes, Digest, Grid, Rect, Rule, Soup, Span, Topology};

use self::border::Border;
use self::border_board::BorderBoard;
use self::config::RankConfig;
use self::network::{Network, Side};
use crate::error::{Error, Result};

/// The generations between two polls of the network. They take one pass through memory.
const GENERATIONS_PER_POLL: usize = 32;

/// The rows that a thread takes at a time for the digest.
const DIGEST_ROWS: usize = 256;

/// A band of rows of a torus or of a board with dead edges.
///
/// Coordinates are those of the whole board, with (0, 0) in its middle.
#[derive(Debug, Clone)]
pub struct Band {
    grid: Grid,
    /// The whole board.
    pub(crate) bounds: Rect,
    /// This band.
    area: Rect,
    pub(crate) board: Board,
    border_board: BorderBoard,
    borders: Vec<Border>,
    /// The rows in a halo, and the generations between two exchanges.
    depth: usize,
    halo_wait: Duration,
}

impl Band {
    /// Allocates the rank's rows of `grid`, with all cells dead.
    ///
    /// # Errors
    ///
    /// [`Error::Topology`], [`Error::TooManyRanks`], [`Error::Memory`] or [`Error::Core`].
    pub fn new(grid: Grid, rule: Rule, config: &RankConfig) -> Result<Self> {
        let RankConfig { rank, ranks, ref options } = *config;
        let limit = options.get_max_memory().unwrap_or(u64::MAX);
        let topology = grid.topology();
        let is_plain = |bounds: &Rect| {
            matches!(topology, Topology::Torus | Topology::Bounded)
                && Grid::new(topology, bounds.width, bounds.height).is_ok_and(|it| it == grid)
        };
        let bounds = grid.bounds().filter(is_plain).ok_or(Error::Topology(grid))?;
        if ranks as u64 > bounds.height {
            return Err(Error::TooManyRanks { ranks, rows: bounds.height });
        }

        let rows = config::rows(rank, ranks, bounds.height);
        let top = bounds.y + rows.start as i64;
        let area = Rect::new(bounds.x, top, bounds.width, rows.end - rows.start);
        let depth = config::halo_depth(ranks, bounds.height);
        let stride = bounds.width.div_ceil(64) as usize;
        let neighbours = neighbours(rank, ranks, topology);

        // The left and right edges behave as on the whole board. The top and bottom rows come out
        // wrong, and `Border` repairs them.
        let board = Grid::new(topology, bounds.width, area.height)?;
        let rows_per_depth =
            BorderBoard::ROWS_PER_DEPTH + neighbours.len() * Border::ROWS_PER_DEPTH;
        let border_bytes = (rows_per_depth * depth) as u64 * stride as u64 * 8;
        let needed = Board::memory_needed(board, options)
            .map_or(border_bytes, |it| it.saturating_add(border_bytes));
        if needed > limit {
            return Err(Error::Memory { needed, limit });
        }

        let board = Board::with_options(board, rule, options)?;
        Ok(Self {
            grid,
            bounds,
            area,
            border_board: BorderBoard::new(&board, depth)?,
            board,
            borders: neighbours
                .iter()
                .map(|&(side, to)| Border::new(side, to, stride, depth))
                .collect(),
            depth,
            halo_wait: Duration::ZERO,
        })
    }

    /// The whole board's grid.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.board.rule()
    }

    /// The back end that steps it.
    pub fn backend(&self) -> Backend {
        self.board.backend()
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> u64 {
        self.board.generation()
    }

    /// The cells that this band holds.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The time that [`step`](Self::step) has spent in the network rather than computing.
    pub fn halo_wait(&self) -> Duration {
        self.halo_wait
    }

    /// Fills the band with its rows of a soup that covers the whole board.
    pub fn fill(&mut self, soup: Soup) {
        let first = self.first_row();
        self.board.fill_with(|y, words| soup.row(first + y as u64, words));
    }

    /// Advances the band. Every rank must ask for the same number of generations.
    ///
    /// # Panics
    ///
    /// If the generation number would pass [`u64::MAX`].
    pub fn step(&mut self, generations: u64, network: &dyn Network) {
        if self.borders.is_empty() {
            return self.board.step(generations);
        }
        let mut left = generations;
        while left > 0 {
            let k = left.min(self.depth as u64);
            self.step_within_halo(k as usize, network, &mut Board::step);
            left -= k;
        }
    }

    /// Advances the band by one generation, and counts the cells that are born and that die in it.
    /// Every rank must do so.
    ///
    /// # Panics
    ///
    /// If the generation number would pass [`u64::MAX`].
    pub fn step_counted(&mut self, network: &dyn Network) -> Changes {
        if self.borders.is_empty() {
            return self.board.step_counted();
        }
        // The board counts its outer rows before they are repaired, so those are counted again.
        let (before, mut unrepaired, mut all) =
            (outer_rows(&self.board), Vec::new(), Changes::default());
        self.step_within_halo(1, network, &mut |board, _| {
            all = board.step_counted();
            unrepaired = outer_rows(board);
        });
        let wrong = Changes::between(&before, &unrepaired);
        let inner =
            Changes { births: all.births - wrong.births, deaths: all.deaths - wrong.deaths };
        inner + Changes::between(&before, &outer_rows(&self.board))
    }

    fn step_within_halo(
        &mut self,
        k: usize,
        network: &dyn Network,
        step: &mut dyn FnMut(&mut Board, u64),
    ) {
        let Self { board, border_board, borders, halo_wait, .. } = self;
        borders.iter_mut().for_each(|border| border.capture(board, k));

        let mut computing = Duration::ZERO;
        let mut work = (0..k).step_by(GENERATIONS_PER_POLL).map(|done| {
            let began = Instant::now();
            step(board, GENERATIONS_PER_POLL.min(k - done) as u64);
            computing += began.elapsed();
        });
        let mut transfers: Vec<_> = borders.iter_mut().map(|border| border.transfer(k)).collect();
        let began = Instant::now();
        network.exchange(&mut transfers, &mut work);
        work.for_each(drop);
        *halo_wait += began.elapsed().saturating_sub(computing);

        if board.height() == 1 {
            Border::fill_from_opposite_halo(borders);
        }
        borders.iter_mut().for_each(|border| border.repair(board, border_board, k));
    }

    /// The number of live cells in this band.
    pub fn population(&self) -> u64 {
        self.board.population()
    }

    /// The smallest rectangle around this band's live cells.
    pub fn bounding_box(&self) -> Option<Rect> {
        let live = self.board.bounding_box()?;
        Some(Rect::new(self.area.x + live.x, self.area.y + live.y, live.width, live.height))
    }

    /// The digest of this band's cells. The digests of all bands add up to the whole board's.
    pub fn digest(&self) -> Digest {
        let (height, sum) = (self.board.height(), AtomicU64::new(0));
        self.board.options().in_parallel((0..height).step_by(DIGEST_ROWS), |first| {
            let mut words = vec![0; self.stride()];
            let digests = (first..height.min(first + DIGEST_ROWS)).map(|y| {
                self.board.read_words(0, y, &mut words);
                Digest::of(Span { x: self.area.x, y: self.area.y + y as i64, words: &words })
            });
            // Digests are added with wrapping, as `fetch_add` does.
            sum.fetch_add(digests.sum::<Digest>().into(), Relaxed);
        });
        sum.into_inner().into()
    }

    /// Reads row `y` from column `x` on.
    ///
    /// # Panics
    ///
    /// If (`x`, `y`) is outside [`area`](Self::area).
    pub fn read_words(&self, x: i64, y: i64, words: &mut [u64]) {
        assert!(self.area.contains(x, y), "({x}, {y}) is not in this band");
        self.board.read_words((x - self.area.x) as usize, (y - self.area.y) as usize, words);
    }

    /// The number of its first row, from the top of the whole board.
    pub(crate) fn first_row(&self) -> u64 {
        self.area.y.abs_diff(self.bounds.y)
    }

    pub(crate) fn stride(&self) -> usize {
        self.board.width().div_ceil(64)
    }
}

/// The words of the top row, and of the bottom row if that is another.
fn outer_rows(board: &Board) -> Vec<u64> {
    let stride = board.width().div_ceil(64);
    let mut words = vec![0; stride * board.height().min(2)];
    for (row, y) in words.chunks_mut(stride).zip([0, board.height() - 1]) {
        board.read_words(0, y, row);
    }
    words
}

fn neighbours(rank: usize, ranks: usize, topology: Topology) -> Vec<(Side, usize)> {
    let wraps = topology == Topology::Torus && ranks > 1;
    let above = (rank > 0 || wraps).then_some((Side::Top, (rank + ranks - 1) % ranks));
    let below = (rank + 1 < ranks || wraps).then_some((Side::Bottom, (rank + 1) % ranks));
    above.into_iter().chain(below).collect()
}
