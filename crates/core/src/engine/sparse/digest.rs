//! A plane's digest, a tile at a time, in loops that the compiler vectorises.

use std::hint::black_box;

use super::Plane;
use super::store::NONE;
use super::tile::{self, ROWS, TilePosition};
use crate::Digest;
use crate::cells::digest::{column_key, row_key};
use crate::simd::{Isa, Kernel, Vector};

const BATCH_TILES: usize = 8;

impl Plane {
    pub(crate) fn digest(&self) -> Digest {
        self.logic.cpu.call(PlaneDigest(self))
    }

    /// A tile's rows from the top, without their ghosts.
    #[inline(always)]
    fn rows_in_order(&self, tile: usize, lanes: usize) -> [u64; ROWS] {
        let buffer = self.store.buffer(self.phase, tile);
        let mut rows = [0; ROWS];
        for (row, word) in rows.iter_mut().enumerate() {
            *word = buffer[tile::word_of(row, lanes)];
        }
        if self.on_rim.has(tile) {
            let (x, top) = self.store.place(tile).corner(self.phase);
            for (row, word) in rows.iter_mut().enumerate() {
                *word &= self.rim.inside(x, top + row as i64);
            }
        }
        rows
    }
}

struct PlaneDigest<'a>(&'a Plane);

impl Kernel for PlaneDigest<'_> {
    type Output = Digest;

    #[inline(always)]
    fn run<I: Isa>(self, _: I) -> Digest {
        let (plane, lanes, mut batch) = (self.0, I::Vector::LANES, WordBuffer::new());
        for tile in NONE + 1..plane.store.len() {
            let place @ TilePosition { x: n, .. } = plane.store.place(tile);
            let (top, mut rows) = (place.corner(plane.phase).1, plane.rows_in_order(tile, lanes));
            if plane.phase == 1 {
                // The digest's words now start one cell before the tiles do.
                let [east, west] = [0, 1].map(|phase| plane.store.links(phase, tile)[0]);
                if east == NONE {
                    batch.add(n + 1, top, rows.map(|word| word >> 63));
                }
                for (word, west) in rows.iter_mut().zip(plane.rows_in_order(west, lanes)) {
                    *word = *word << 1 | west >> 63;
                }
            }
            batch.add(n, top, rows);
        }
        batch.flush()
    }
}

/// Words that are collected so that one long loop can hash them.
struct WordBuffer {
    digest: Digest,
    length: usize,
    words: [[u64; ROWS]; BATCH_TILES],
    keys: [[u64; ROWS]; BATCH_TILES],
    /// The last tile's top row and the keys of its rows, which the tiles beside it share.
    top: Option<i64>,
    row_keys: [u64; ROWS],
}

impl WordBuffer {
    #[inline(always)]
    fn new() -> Self {
        let empty = [[0; ROWS]; BATCH_TILES];
        Self {
            digest: Digest::default(),
            length: 0,
            words: empty,
            keys: empty,
            top: None,
            row_keys: [0; ROWS],
        }
    }

    /// Adds word `n` of the rows from `top` down.
    #[inline(always)]
    fn add(&mut self, n: i64, top: i64, rows: [u64; ROWS]) {
        if self.top.replace(top) != Some(top) {
            self.row_keys = std::array::from_fn(|row| row_key(top + row as i64));
        }
        self.words[self.length] = rows;
        self.keys[self.length] = self.row_keys.map(|key| key.wrapping_add(column_key(n)));
        self.length += usize::from(rows.iter().fold(0, |any, word| any | word) != 0);
        if self.length == BATCH_TILES {
            self.flush();
        }
    }

    /// The digest of all that was added.
    #[inline(always)]
    fn flush(&mut self) -> Digest {
        // With a length that it knows, the compiler would unroll the loop instead.
        let words = self.words[..black_box(std::mem::take(&mut self.length))].as_flattened();
        for (&key, &word) in self.keys.as_flattened().iter().zip(words) {
            self.digest = self.digest + Digest::of_keyed(key, word);
        }
        self.digest
    }
}
