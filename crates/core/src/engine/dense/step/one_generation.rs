//! A pass of one generation, straight on the board.
//!
//! Copying rows to a [wavefront](super::wavefront) and back would take as long as the generation does. Here
//! each row is overwritten where it lies. Its old cells, which the next row needs, go to the halo
//! above the band.

use super::row_ends::RowEnds;
use crate::circuit::{Triple, life};
use crate::engine::dense::storage::layout::Mask;
use crate::engine::dense::storage::tally::Tally;
use crate::simd::{Isa, Kernel, Vector};

/// Only for Conway's rule. It does not look for life on dead edges, nor kill it beyond them.
pub(crate) struct OneGeneration<'a, 'b> {
    pub(crate) ends: &'a RowEnds<Mask>,
    /// A band, and the stored row that it starts at.
    pub(crate) first_row: usize,
    pub(crate) cells: &'a mut [u64],
    /// The row above it, and the row below.
    pub(crate) halos: &'a mut [u64],
    pub(crate) tally: Option<&'a mut Tally<'b>>,
}

impl Kernel for OneGeneration<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let (ends, halos) = (self.ends.load(isa), isa.vectors_mut(self.halos));
        let columns = halos.len() / 2;
        let ((above, last), mut rest) = (halos.split_at_mut(columns), isa.vectors_mut(self.cells));
        let (mut top, mut middle) = (margins(&ends, above), margins(&ends, &rest[..columns]));
        let (mut tally, mut stored) = (self.tally, self.first_row);
        while let Some(row) = rest.split_off_mut(..columns) {
            let below = rest.get(..columns).unwrap_or(last);
            let bottom = margins(&ends, below);
            let west = Triple::new(top[0], middle[0], bottom[0]);
            let east = Triple::new(top[1], middle[1], bottom[1]);
            step(west, Rows { above, row, below }, east);
            if let Some(tally) = &mut tally {
                tally.add(isa, (stored, 0), above, (row.as_chunks::<1>().0, 0));
            }
            (top, middle, stored) = (middle, bottom, stored + 1);
        }
    }
}

/// The vectors to the west and to the east of a row.
#[inline(always)]
fn margins<V: Vector>(ends: &RowEnds<V>, row: &[V]) -> [V; 2] {
    // With one column there are no short strips, and so the further vector is not used.
    let (last, further) = (row.len() - 1, usize::from(row.len() > 1));
    [ends.west(row[last], row[last - further]), ends.east(row[0], row[further])]
}

/// What is left of a row and of those around it.
struct Rows<'a, V> {
    above: &'a mut [V],
    row: &'a mut [V],
    below: &'a [V],
}

impl<V: Vector> Rows<'_, V> {
    /// A column's triple. Its middle cells are kept as the row above the next.
    #[inline(always)]
    fn take(&mut self, x: usize) -> Triple<V> {
        Triple::new(std::mem::replace(&mut self.above[x], self.row[x]), self.row[x], self.below[x])
    }

    /// Steps columns `x` and `x + 1`, given the triples of `x - 1` and `x`.
    #[inline(always)]
    fn two_columns(&mut self, behind: &mut [Triple<V>; 2], x: usize) {
        let ahead = [self.take(x + 1), self.take(x + 2)];
        [self.row[x], self.row[x + 1]] = life::pair([behind[0], behind[1], ahead[0], ahead[1]]);
        *behind = ahead;
    }

    #[inline(always)]
    fn skip(self, columns: usize) -> Self {
        let Self { above, row, below } = self;
        Self { above: &mut above[columns..], row: &mut row[columns..], below: &below[columns..] }
    }
}

#[inline(always)]
fn step<V: Vector>(west: Triple<V>, rows: Rows<'_, V>, east: Triple<V>) {
    let Rows { above, row, below } = rows;
    let mut rows = Rows { above: &mut above[..row.len()], below: &below[..row.len()], row };
    let mut behind = [west, rows.take(0)];
    while rows.row.len() > 4 {
        rows.two_columns(&mut behind, 0);
        rows.two_columns(&mut behind, 2);
        rows = rows.skip(4);
    }
    while rows.row.len() > 2 {
        rows.two_columns(&mut behind, 0);
        rows = rows.skip(2);
    }
    let next = if rows.row.len() == 2 { rows.take(1) } else { east };
    let [first, second] = life::pair([behind[0], behind[1], next, east]);
    rows.row[0] = first;
    if let Some(last) = rows.row.get_mut(1) {
        *last = second;
    }
}
