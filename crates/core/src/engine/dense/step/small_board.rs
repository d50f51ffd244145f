//! Stepping a board that fits a core's cache: all of it, one generation after another.
//!
//! Its rows are too short and too few for a [wavefront](super::wavefront), which would be mostly row ends and
//! halos. Here each column of vectors is contiguous, and the circuit goes down it:
//!
//! ```text
//!       h h h
//!     w . . . e      h: the rows above and below, made anew in each generation
//!     w . . . e      w, e: likewise the columns beyond the rows' ends
//!       h h h
//! ```

use std::cell::Cell;
use std::ops::Range;

use super::row_ends::{Edges, RowEnds};
use crate::circuit::{Circuit, Direction, Lines, RuleKernel, column};
use crate::engine::dense::storage::layout::{Arrangement, Layout, Mask};
use crate::simd::{Isa, Vector};

/// Needs a circuit that goes [down](Direction::Down). It does not look for life on dead edges.
pub(crate) struct SmallBoard<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) edges: Edges,
    pub(crate) ends: &'a RowEnds<Mask>,
    pub(crate) cells: &'a mut [u64],
    pub(crate) scratch: &'a mut [u64],
    /// The numbers of the generations to step from.
    pub(crate) generations: Range<u64>,
}

/// The vectors in a column of the copy. Rows are computed in pairs.
fn column_length(layout: &Layout) -> usize {
    layout.rows.next_multiple_of(2) + 2
}

/// The vectors of the scratch: two copies of the board.
pub(crate) fn scratch_vectors(layout: &Layout) -> usize {
    2 * (layout.columns + 2) * column_length(layout)
}

impl RuleKernel for SmallBoard<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, circuit: Circuit<'_>) {
        let (layout, ends, cells) = (self.layout, self.ends.load(isa), isa.vectors_mut(self.cells));
        let (columns, length) = (layout.columns, column_length(layout));
        let outer_rows = OuterRows::new(isa, layout, self.edges);
        let scratch = &mut isa.vectors_mut(self.scratch)[..scratch_vectors(layout)];
        let half = (columns + 2) * length;
        for y in 0..layout.rows {
            for x in 0..columns {
                scratch[(x + 1) * length + y + 1] = cells[y * columns + x];
            }
        }
        let surroundings = Surroundings { outer_rows, ends, columns, length };
        let result = match circuit {
            Circuit::Life => {
                let (mut now, mut next) = scratch.split_at_mut(half);
                for _ in self.generations {
                    surroundings.fill(isa, now);
                    for x in 1..=columns {
                        column::step_life_between(
                            &now[(x - 1) * length..],
                            &mut next[x * length..][..length],
                        );
                    }
                    std::mem::swap(&mut now, &mut next);
                }
                now
            }
            Circuit::General(circuits) => {
                let (mut now, mut next) = (0, half);
                for generation in self.generations {
                    surroundings.fill(isa, &mut scratch[now..]);
                    // All the columns are one line. That also computes their outer rows, to no harm.
                    let inputs = [now, now + length, now + 2 * length];
                    let lines = Lines { inputs, output: next + length, length: columns * length };
                    circuits[generation as usize % 2].step(isa, Direction::Down, scratch, lines);
                    (now, next) = (next, now);
                }
                &mut scratch[now..]
            }
        };
        for y in 0..layout.rows {
            for x in 0..columns {
                cells[y * columns + x] = result[(x + 1) * length + y + 1];
            }
        }
    }
}

/// All that lies around a copy of the board.
struct Surroundings<V> {
    outer_rows: OuterRows<V>,
    ends: RowEnds<V>,
    columns: usize,
    length: usize,
}

impl<V: Vector> Surroundings<V> {
    #[inline(always)]
    fn fill(&self, isa: impl Isa<Vector = V>, copy: &mut [V]) {
        for x in 1..=self.columns {
            self.outer_rows.fill(isa, &mut copy[x * self.length..][..self.length]);
        }
        join_ends(&self.ends, copy, self.columns, self.length);
    }
}

/// What lies above and below the stored rows.
struct OuterRows<V> {
    rows: usize,
    arrangement: Arrangement,
    /// All ones on a torus, and zero between dead edges.
    wraps: V,
    /// Where a column has the words that come above the first lane and below the last on a torus.
    words: [usize; 2],
    /// The index in a column of the padding row just past a dead edge, and a mask of the lanes to keep.
    dead_row: Option<(usize, V)>,
}

impl<V: Vector> OuterRows<V> {
    #[inline(always)]
    fn new(isa: impl Isa<Vector = V>, layout: &Layout, edges: Edges) -> Self {
        let Layout { rows, lanes, height, arrangement, .. } = *layout;
        let word = |y: usize| {
            let (row, lane) = layout.place_of_row(y % height);
            (row + 1) * lanes + lane
        };
        let end = layout.row_at(rows as isize, lanes - 1) as usize;
        let mut dead_row = None;
        if edges == Edges::Dead && height < end {
            let others = layout.lane_mask((height % rows) as isize, |y| y != height as isize);
            dead_row = Some((height % rows + 1, isa.load(&others)));
        }
        let wraps = isa.splat(if edges == Edges::Wrapped { !0 } else { 0 });
        Self { rows, arrangement, wraps, words: [word(height - 1), word(end)], dead_row }
    }

    #[inline(always)]
    fn fill(&self, isa: impl Isa<Vector = V>, column: &mut [V]) {
        if let Some((row, others)) = self.dead_row {
            column[row] = column[row] & others;
        }
        let (first, last) = (column[1], column[self.rows]);
        (column[0], column[self.rows + 1]) = match self.arrangement {
            Arrangement::Across => (last & self.wraps, first & self.wraps),
            Arrangement::Stacked => {
                let above = isa.splat(V::words(column)[self.words[0]]) & self.wraps;
                let below = isa.splat(V::words(column)[self.words[1]]) & self.wraps;
                (last.lanes_up(above), first.lanes_down(below))
            }
        };
    }
}

/// Makes the columns beyond the rows' ends.
#[inline(always)]
fn join_ends<V: Vector>(ends: &RowEnds<V>, copy: &mut [V], columns: usize, length: usize) {
    let copy = Cell::from_mut(copy).as_slice_of_cells();
    let column = |x: usize| &copy[x * length..][..length];
    let (west, last, before_last) = (column(0), column(columns), column(columns - 1));
    let (east, first, second) = (column(columns + 1), column(1), column(2));
    for y in 0..length {
        west[y].set(ends.west(last[y].get(), before_last[y].get()));
        east[y].set(ends.east(first[y].get(), second[y].get()));
    }
}
