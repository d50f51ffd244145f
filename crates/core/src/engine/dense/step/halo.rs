//! The rows that a band needs from beyond itself, as they were when the pass began.

use std::ops::Range;

use super::row_ends::Edges;
use crate::cells::bits;
use crate::engine::dense::storage::Cells;
use crate::engine::dense::storage::layout::{Arrangement, Layout};
use crate::simd::{Isa, Kernel, Vector};

/// Copies the `depth` stored rows above a band and those below it, as far as `source` has them.
pub(crate) struct Halos<'a> {
    pub(crate) layout: &'a Layout,
    /// Some stored rows, and the number of the first.
    pub(crate) source: (&'a [u64], usize),
    pub(crate) edges: Edges,
    pub(crate) band: Range<usize>,
    pub(crate) depth: usize,
    pub(crate) halos: &'a mut [u64],
}

impl Kernel for Halos<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { layout, source: (words, first_row), edges, band, depth, halos } = self;
        let (stride, rows) = (layout.stride(), layout.rows as isize);
        let (top, bottom, depth) = (band.start as isize, band.end as isize, depth as isize);
        let row =
            |stored: usize| words.get(stored.checked_sub(first_row)? * stride..)?.get(..stride);
        for (stored, halo) in
            (top - depth..top).chain(bottom..bottom + depth).zip(halos.chunks_exact_mut(stride))
        {
            let laps = isize::from(stored >= rows) - isize::from(stored < 0);
            let source = row((stored - laps * rows) as usize);
            if laps == 0 || (layout.arrangement, edges) == (Arrangement::Across, Edges::Wrapped) {
                source.into_iter().for_each(|source| halo.copy_from_slice(source));
            } else if layout.arrangement == Arrangement::Across {
                halo.fill(0);
            } else {
                // Beyond a lane's rows come those of the lane beside it, or the board's edge. The
                // outermost lane may come from another source, so it is kept here.
                let (lane, zero) = (if laps < 0 { 0 } else { layout.lanes - 1 }, isa.splat(0));
                let kept = isa.splat(bits::all(edges == Edges::Wrapped));
                let kept = if laps < 0 { zero.lanes_up(kept) } else { zero.lanes_down(kept) };
                if let Some(source) = source {
                    for (halo, &next) in isa.vectors_mut(halo).iter_mut().zip(isa.vectors(source)) {
                        let moved =
                            if laps < 0 { next.lanes_up(zero) } else { next.lanes_down(zero) };
                        *halo = moved | (*halo & kept);
                    }
                }
                let y = layout.row_at(stored, lane).rem_euclid(layout.height as isize);
                let (from_row, from_lane) = layout.place_of_row(y as usize);
                if let (Some(source), Edges::Wrapped) = (row(from_row), edges) {
                    for at in (0..stride).step_by(I::Vector::LANES) {
                        halo[at + lane] = source[at + from_lane];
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
