//! The rows near a border, which a band cannot advance alone.
//!
//! While the band steps k generations in ignorance of its neighbour, its outer k rows go wrong.
//! They are computed again on a small board of 3k rows, once the neighbour's rows have arrived:
//!
//! ```text
//!   0 ..  k   the neighbour's outer rows (the halo)
//!   k .. 2k   the band's outer rows: right after k generations, and copied back
//!  2k .. 3k   the band's next rows
//! ```
//!
//! Rows are kept in order of their distance from the border. A rule can tell up from down, so the
//! bottom seam's are turned over for the step.

use bitlife_core::Board;

use crate::network::{Side, Trade};
use crate::scratch::Scratch;

/// Copying less is not worth a thread.
const WORDS_PER_TASK: usize = 1 << 13;

#[derive(Debug, Clone)]
pub(crate) struct Seam {
    side: Side,
    neighbour: usize,
    /// The words of one row.
    stride: usize,
    own: Vec<u64>,
    halo: Vec<u64>,
}

impl Seam {
    /// The rows that a seam keeps, for each row of depth.
    pub(crate) const ROWS_PER_DEPTH: usize = 3;

    pub(crate) fn new(side: Side, neighbour: usize, stride: usize, depth: usize) -> Self {
        let rows = |count: usize| vec![0; count * stride];
        Self { side, neighbour, stride, own: rows(2 * depth), halo: rows(depth) }
    }

    /// Keeps the band's outer rows as they are before it steps `k` generations.
    pub(crate) fn capture(&mut self, band: &Board, k: usize) {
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

    pub(crate) fn trade(&mut self, k: usize) -> Trade<'_> {
        let (outgoing, incoming) =
            (&self.own[..k * self.stride], &mut self.halo[..k * self.stride]);
        Trade { side: self.side, rank: self.neighbour, outgoing, incoming }
    }

    /// In a band of one row, the next row is the other seam's halo. At a dead edge it stays dead.
    pub(crate) fn see_through(seams: &mut [Self]) {
        if let [top, bottom] = seams {
            top.own[top.stride..].copy_from_slice(&bottom.halo);
            bottom.own[bottom.stride..].copy_from_slice(&top.halo);
        }
    }

    /// Corrects the outer rows of a band that has stepped `k` generations since `capture`.
    pub(crate) fn mend(&mut self, band: &mut Board, scratch: &mut Scratch, k: usize) {
        let halo = self.halo.chunks(self.stride).take(k).rev();
        let mut rows: Vec<_> = halo.chain(self.own.chunks(self.stride).take(2 * k)).collect();
        if self.side == Side::Bottom {
            rows.reverse();
        }
        scratch.step(&rows, band.generation() - k as u64, band.options());
        for distance in 0..k {
            let row = &mut self.halo[..self.stride];
            scratch.read_row(self.side.row(k, distance), row);
            band.write_words(self.side.row(band.height(), distance), row);
        }
    }
}

impl Side {
    /// The row of so many that is at a distance from this side.
    fn row(self, rows: usize, distance: usize) -> usize {
        match self {
            Self::Top => distance,
            Self::Bottom => rows - 1 - distance,
        }
    }
}
