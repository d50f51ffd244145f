//! The rows that a band needs from beyond itself, as they were when the pass began.

use std::ops::Range;

use super::row_ends::Edges;
use crate::cells::bits;
use crate::engine::dense::storage::Cells;
use crate::engine::dense::storage::layout::{Arrangement, Layout};
use crate::simd::{Isa, Kernel, Vector};

/// Copies the `depth` stored rows above a band, and those below it.
pub(crate) struct Halos<'a> {
    pub(crate) cells: &'a Cells,
    pub(crate) edges: Edges,
    pub(crate) band: Range<usize>,
    pub(crate) depth: usize,
    pub(crate) halos: &'a mut [u64],
}

impl Kernel for Halos<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { cells, edges, band, depth, halos } = self;
        let layout = &cells.layout;
        let (stride, rows) = (layout.stride(), layout.rows as isize);
        let (top, bottom, depth) = (band.start as isize, band.end as isize, depth as isize);
        for (stored, halo) in
            (top - depth..top).chain(bottom..bottom + depth).zip(halos.chunks_exact_mut(stride))
        {
            let laps = isize::from(stored >= rows) - isize::from(stored < 0);
            let source = &cells.words[(stored - laps * rows) as usize * stride..][..stride];
            if laps == 0 || (layout.arrangement, edges) == (Arrangement::Across, Edges::Wrapped) {
                halo.copy_from_slice(source);
            } else if layout.arrangement == Arrangement::Across {
                halo.fill(0);
            } else {
                // Beyond a lane's rows come those of the lane beside it, or the board's edge.
                let zero = isa.splat(0);
                for (halo, &source) in isa.vectors_mut(halo).iter_mut().zip(isa.vectors(source)) {
                    *halo = if laps < 0 { source.lanes_up(zero) } else { source.lanes_down(zero) };
                }
                if edges == Edges::Wrapped {
                    let lane = if laps < 0 { 0 } else { layout.lanes - 1 };
                    let from = wrapped(layout, layout.row_at(stored, lane));
                    for at in (0..stride).step_by(I::Vector::LANES) {
                        halo[at + lane] = cells.words[from + at];
                    }
                }
            }
        }
    }
}

/// The first word of row `y` of a torus.
fn wrapped(layout: &Layout, y: isize) -> usize {
    let (row, lane) = layout.place_of_row(y.rem_euclid(layout.height as isize) as usize);
    row * layout.stride() + lane
}

impl Cells {
    /// Fills the padding rows with copies of the first rows of the torus. They then evolve alike.
    pub(crate) fn wrap_padding(&mut self) {
        self.for_each_padding_row(|layout, words, y, first| {
            let from = wrapped(layout, y as isize);
            for at in (0..layout.stride()).step_by(layout.lanes) {
                words[first + at] = words[from + at];
            }
        });
    }

    pub(crate) fn clear_padding(&mut self) {
        self.for_each_padding_row(|layout, words, _, first| {
            (0..layout.stride()).step_by(layout.lanes).for_each(|at| words[first + at] = 0);
        });
    }

    /// Clears the bits that stand for no cell, in which a step leaves meaningless values.
    pub(crate) fn clear_unused_bits(&mut self) {
        self.clear_padding();
        if self.layout.strips < 64 {
            let strips = bits::low(self.layout.strips);
            self.words.iter_mut().for_each(|word| *word &= strips);
        }
    }

    /// Visits each padding row, with its number and its first word.
    fn for_each_padding_row(&mut self, visit: impl Fn(&Layout, &mut [u64], usize, usize)) {
        let layout = &self.layout;
        for y in layout.height..layout.row_at(layout.rows as isize, layout.lanes - 1) as usize {
            let (row, lane) = layout.place_of_row(y);
            visit(layout, &mut self.words, y, row * layout.stride() + lane);
        }
    }
}
