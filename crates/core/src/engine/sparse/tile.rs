//! One tile, and one generation of it.
//!
//! A tile is 16 rows of one word. It has two buffers, one for each *phase*, and a generation reads
//! one and writes the other. Phase 1 covers the cells one to the right and one down from phase 0.
//! So a step from phase 0 needs only the tiles to the east, south and south-east, and a step back
//! only those to the west, north and north-west: three neighbours instead of eight.
//!
//! ```text
//!     +---------------+-- -        phase 0: this tile, and the edges of three neighbours
//!     | +-------------|-+
//!     | |             | |          phase 1: the same tile, one cell further east and south.
//!     +-|-------------+-|- -       To compute it takes one more cell on every side: that is the
//!     | +---------------+          phase 0 tile, two more columns, and two more rows.
//! ```
//!
//! Rows go down the lanes, so that the rows above and below are the same lane of other vectors.

use crate::circuit::{Direction, General, Lines, Triple, life};
use crate::simd::{Isa, Vector};

pub(super) const ROWS: usize = 16;

/// The cells of a tile in one phase.
pub(super) type Buffer = [u64; ROWS];

/// A tile's place, counted in tiles. The order is that of reading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct TilePosition {
    pub(super) y: i64,
    pub(super) x: i64,
}

impl TilePosition {
    /// The tile that covers a cell in a phase, and the cell's bit and row in it.
    pub(super) fn of(x: i64, y: i64, phase: usize) -> (Self, usize, usize) {
        let (x, y) = (x - phase as i64, y - phase as i64);
        (Self { x: x >> 6, y: y >> 4 }, (x & 63) as usize, (y & 15) as usize)
    }

    /// The top left cell in a phase.
    pub(super) fn corner(self, phase: usize) -> (i64, i64) {
        (64 * self.x + phase as i64, 16 * self.y + phase as i64)
    }

    /// The three tiles that a step from this phase reads: beside, above or below, and diagonal.
    /// They are also the ones that read what that step writes.
    pub(super) fn neighbours(self, phase: usize) -> [Self; 3] {
        let (Self { x, y }, way) = (self, 1 - 2 * phase as i64);
        [Self { x: x + way, y }, Self { x, y: y + way }, Self { x: x + way, y: y + way }]
    }
}

/// Whether each of the three tiles that read a buffer reads this cell of it. They read only two
/// columns and two rows.
pub(super) fn is_read(phase: usize, bit: usize, row: usize) -> [bool; 3] {
    let (side, end) = if phase == 0 { (bit < 2, row < 2) } else { (bit >= 62, row >= ROWS - 2) };
    [side, end, side && end]
}

/// The word of a buffer that holds a row.
#[inline(always)]
pub(super) fn word_of(row: usize, lanes: usize) -> usize {
    let vectors = ROWS >> lanes.trailing_zeros();
    (row & (vectors - 1)) * lanes + (row >> vectors.trailing_zeros())
}

/// The next generation of a tile under Conway's rule, from its own buffer and those of its three neighbours.
#[inline(always)]
pub(super) fn step<I: Isa, const PHASE: usize>(isa: I, inputs: [&Buffer; 4], next: &mut Buffer) {
    let lanes = I::Vector::LANES;
    let (mut a, mut b) = (triple::<I, PHASE>(isa, inputs, 0), triple::<I, PHASE>(isa, inputs, 1));
    for pair in 0..ROWS / lanes / 2 {
        let c = triple::<I, PHASE>(isa, inputs, 2 * pair + 2);
        let d = triple::<I, PHASE>(isa, inputs, 2 * pair + 3);
        next[2 * pair * lanes..][..2 * lanes]
            .copy_from_slice(Vector::words(&life::pair([a, b, c, d])));
        (a, b) = (c, d);
    }
}

/// The vectors that [`step_general`] needs, if they are the narrowest.
pub(super) const LINES: usize = 3 * (ROWS / 2 + 2);

/// The same as [`step`], with the general circuit.
#[inline(always)]
pub(super) fn step_general<I: Isa, const PHASE: usize>(
    isa: I,
    circuit: &General,
    inputs: [&Buffer; 4],
    lines: &mut [I::Vector; LINES],
    next: &mut Buffer,
) {
    let length = ROWS / I::Vector::LANES + 2;
    for index in 0..length {
        [lines[index], lines[length + index], lines[2 * length + index]] =
            shifted::<I, PHASE>(isa, inputs, index);
    }
    let inputs = [0, length, 2 * length];
    circuit.step(isa, Direction::Down, lines, Lines { inputs, output: length, length });
    next.copy_from_slice(Vector::words(&lines[length + 1..2 * length - 1]));
}

/// The buffer that a step would write if no cell changed.
#[inline(always)]
pub(super) fn unchanged<I: Isa, const PHASE: usize>(isa: I, inputs: [&Buffer; 4]) -> Buffer {
    let mut buffer = [0; ROWS];
    for (index, words) in buffer.chunks_exact_mut(I::Vector::LANES).enumerate() {
        let [_, cells, _] = shifted::<I, PHASE>(isa, inputs, index + 1);
        words.copy_from_slice(Vector::words(&[cells]));
    }
    buffer
}

#[inline(always)]
fn triple<I: Isa, const PHASE: usize>(
    isa: I,
    inputs: [&Buffer; 4],
    index: usize,
) -> Triple<I::Vector> {
    let [west, cell, east] = shifted::<I, PHASE>(isa, inputs, index);
    Triple::new(west, cell, east)
}

/// One vector of the 18 rows that decide a tile: the cells west of the next phase's, those cells,
/// and the cells east of them.
#[inline(always)]
fn shifted<I: Isa, const PHASE: usize>(
    isa: I,
    [own, side, end, corner]: [&Buffer; 4],
    index: usize,
) -> [I::Vector; 3] {
    let (own, side) =
        (rows::<I, PHASE>(isa, own, end, index), rows::<I, PHASE>(isa, side, corner, index));
    if PHASE == 0 {
        [own, own.shr(1) | side.shl(63), own.shr(2) | side.shl(62)]
    } else {
        [own.shl(2) | side.shr(62), own.shl(1) | side.shr(63), own]
    }
}

/// One vector of a buffer's rows, continued by two from the buffer beyond it.
#[inline(always)]
fn rows<I: Isa, const PHASE: usize>(
    isa: I,
    own: &Buffer,
    beyond: &Buffer,
    index: usize,
) -> I::Vector {
    let (lanes, count) = (I::Vector::LANES, ROWS / I::Vector::LANES);
    let at = (index + count - 2 * PHASE) % count * lanes;
    match PHASE {
        0 if index >= count => isa.load(&own[at..]).lanes_down(isa.load(&beyond[at..])),
        1 if index < 2 => isa.load(&own[at..]).lanes_up(isa.load(&beyond[at..])),
        _ => isa.load(&own[at..]),
    }
}

/// The tiles to wake when a step from this phase replaces `old` with `new`: the three neighbours, each
/// if a cell changed in the two columns or rows that it reads, and then the tile itself.
#[inline(always)]
pub(super) fn changes<I: Isa, const PHASE: usize>(isa: I, old: &Buffer, new: &Buffer) -> [bool; 4] {
    let lanes = I::Vector::LANES;
    let (count, mut anywhere, mut at_end) = (ROWS / lanes, isa.splat(0), isa.splat(0));
    for index in 0..count {
        let changed = isa.load(&old[index * lanes..]) ^ isa.load(&new[index * lanes..]);
        anywhere = anywhere | changed;
        if if PHASE == 0 { index >= count - 2 } else { index < 2 } {
            at_end = at_end | changed;
        }
    }
    let (columns, lane) =
        if PHASE == 0 { (isa.splat(3 << 62), 1 << (lanes - 1)) } else { (isa.splat(3), 1) };
    [
        (anywhere & columns).nonzero_lanes() != 0,
        at_end.nonzero_lanes() & lane != 0,
        (at_end & columns).nonzero_lanes() & lane != 0,
        anywhere.nonzero_lanes() != 0,
    ]
}
