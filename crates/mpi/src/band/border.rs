//! The rows near a border, which a band cannot advance alone.
//!
//! While the band steps k generations without its neighbour's rows, its outer k rows become wrong.
//! They are computed again on a small board of 3k rows, once the neighbour's rows have arrived:
//!
//! ```text
//!   0 ..  k   the neighbour's outer rows (the halo)
//!   k .. 2k   the band's outer rows: right after k generations, and copied back
//!  2k .. 3k   the band's next rows
//! ```
//!
//! Rows are stored in order of their distance from the border. A rule need not be symmetric, so the
//! rows of the bottom border are put back in top-down order for the step.

use bitlife_core::Board;

use super::border_board::BorderBoard;
use super::network::{Side, Transfer};

/// The words that one parallel task copies. A smaller task would not be worth a thread.
const WORDS_PER_TASK: usize = 1 << 13;

#[derive(Debug, Clone)]
pub(super) struct Border {
    side: Side,
    neighbour: usize,
    /// The words of one row.
    stride: usize,
    /// The band's outer rows, from before the step.
    own: Vec<u64>,
    /// The neighbour's outer rows.
    halo: Vec<u64>,
}

impl Border {
    /// The rows that a border stores, for each row of halo depth.
    pub(super) const ROWS_PER_DEPTH: usize = 3;

    pub(super) fn new(side: Side, neighbour: usize, stride: usize, depth: usize) -> Self {
        let rows = |count: usize| vec![0; count * stride];
        Self { side, neighbour, stride, own: rows(2 * depth), halo: rows(depth) }
    }

    /// Copies the band's outer rows before it steps `k` generations.
    pub(super) fn capture(&mut self, band: &Board, k: usize) {
        let (side, stride) = (self.side, self.stride);
        let rows_per_task = WORDS_PER_TASK.div_ceil(stride);
        let tasks =
            self.own[..band.height().min(2 * k) * stride].chunks_mut(rows_per_task * stride);
        band.options().in_parallel(tasks.enumerate(), |(task, rows)| {
            for (row, distance) in rows.chunks_mut(stride).zip(task * rows_per_task..) {
                band.read_words(0, side.row(band.height(), distance), row);
            }
        });
    }

    pub(super) fn transfer(&mut self, k: usize) -> Transfer<'_> {
        let (outgoing, incoming) =
            (&self.own[..k * self.stride], &mut self.halo[..k * self.stride]);
        Transfer { side: self.side, rank: self.neighbour, outgoing, incoming }
    }

    /// For a band of a single row, takes the next row from the other border's halo. At a dead edge
    /// there is no other border, and that row stays dead.
    pub(super) fn fill_from_opposite_halo(borders: &mut [Self]) {
        if let [top, bottom] = borders {
            top.own[top.stride..].copy_from_slice(&bottom.halo);
            bottom.own[bottom.stride..].copy_from_slice(&top.halo);
        }
    }

    /// Corrects the outer rows of a band that has stepped `k` generations since `capture`.
    pub(super) fn repair(&mut self, band: &mut Board, border_board: &mut BorderBoard, k: usize) {
        let halo = self.halo.chunks(self.stride).take(k).rev();
        let mut rows: Vec<_> = halo.chain(self.own.chunks(self.stride).take(2 * k)).collect();
        if self.side == Side::Bottom {
            rows.reverse();
        }
        border_board.step(&rows, band.generation() - k as u64, band.options());
        for distance in 0..k {
            let row = &mut self.halo[..self.stride];
            border_board.read_row(self.side.row(k, distance), row);
            band.write_words(self.side.row(band.height(), distance), row);
        }
    }
}

impl Side {
    /// The index of the row at `distance` from this side, on a board of `rows` rows.
    fn row(self, rows: usize, distance: usize) -> usize {
        match self {
            Self::Top => distance,
            Self::Bottom => rows - 1 - distance,
        }
    }
}
