//! A square of packed cells, and the small clusters in it.

use crate::cell::{Cell, ones};

/// A *small* cluster's sides are at most this long.
pub(crate) const SMALL: usize = 28;

/// Cells are in one cluster if they are at most this far apart, and so can share a neighbour.
pub(crate) const LINK: usize = 2;

/// Rows are copied this many at a time, so that the loops need no odd ends.
pub(crate) const CHUNK: usize = 4;
pub(crate) type Chunk = [u64; CHUNK];

/// The words lie in columns, so that the rows of a window are consecutive in memory.
#[derive(Clone, Debug)]
pub(crate) struct Bitmap {
    words: Vec<u64>,
    /// The words from one column to the next. It is no power of two, which would crowd the cache.
    stride: usize,
}

impl Bitmap {
    /// A word may be read or written from any cell of the square.
    pub(crate) fn new(side: usize) -> Self {
        let stride = side + 40;
        Self { words: vec![0; stride * (side / 64 + 1)], stride }
    }

    pub(crate) fn clear(&mut self) {
        self.words.fill(0);
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.words.copy_from_slice(&other.words);
    }

    /// The rows from `top` to `bottom` of the cells from `64 * column` on.
    #[inline(always)]
    pub(crate) fn column(&self, column: usize, top: usize, bottom: usize) -> &[u64] {
        &self.words[column * self.stride..][top..bottom]
    }

    pub(crate) fn column_mut(&mut self, column: usize, top: usize, bottom: usize) -> &mut [u64] {
        &mut self.words[column * self.stride..][top..bottom]
    }

    /// The 64 cells from `x` on, in each of the rows from `top` to `bottom`.
    #[inline(always)]
    pub(crate) fn rows(&self, x: usize, top: usize, bottom: usize) -> impl Iterator<Item = u64> {
        let (west, east) = (self.column(x / 64, top, bottom), self.column(x / 64 + 1, top, bottom));
        west.iter().zip(east).map(move |(&west, &east)| join(west, east, x % 64))
    }

    /// As [`rows`](Self::rows), for whole chunks of rows.
    #[inline(always)]
    pub(crate) fn read(&self, x: usize, top: usize, rows: &mut [Chunk]) {
        let [west, east] =
            [0, 1].map(|it| self.words[(x / 64 + it) * self.stride + top..].as_chunks::<CHUNK>().0);
        for ((rows, west), east) in rows.iter_mut().zip(west).zip(east) {
            *rows = std::array::from_fn(|y| join(west[y], east[y], x % 64));
        }
    }

    /// Replaces these `columns` of up to 64 rows. Each of `rows` becomes the cells that have changed
    /// in it. Returns a bit for each row that has any, and one for each column.
    #[inline(always)]
    pub(crate) fn write(
        &mut self,
        x: usize,
        top: usize,
        rows: &mut [Chunk],
        height: usize,
        columns: u64,
    ) -> (u64, u64) {
        let (west, east) = self.words[x / 64 * self.stride + top..].split_at_mut(self.stride);
        let (west, east) = (west.as_chunks_mut::<CHUNK>().0, east.as_chunks_mut::<CHUNK>().0);
        let (shift, inside) = (x % 64, !0_u64 >> (64 - height));
        let (mut bits, mut occupied, mut all): (Chunk, Chunk, Chunk) =
            (std::array::from_fn(|y| 1 << y), [0; _], [0; _]);
        for ((rows, west), east) in rows.iter_mut().zip(west).zip(east) {
            let (old_west, old_east, new) = (*west, *east, *rows);
            let mask = |is_set: bool| u64::from(is_set).wrapping_neg();
            let changed: Chunk = std::array::from_fn(|y| {
                (join(old_west[y], old_east[y], shift) ^ new[y])
                    & columns
                    & mask(bits[y] & inside != 0)
            });
            *west = std::array::from_fn(|y| old_west[y] ^ changed[y] << shift);
            *east = std::array::from_fn(|y| old_east[y] ^ changed[y] >> 1 >> (63 - shift));
            occupied = std::array::from_fn(|y| occupied[y] | bits[y] & mask(changed[y] != 0));
            all = std::array::from_fn(|y| all[y] | changed[y]);
            (*rows, bits) = (changed, bits.map(|bit| bit << CHUNK));
        }
        (occupied.iter().fold(0, |all, it| all | it), all.iter().fold(0, |all, it| all | it))
    }

    #[inline(always)]
    pub(crate) fn word(&self, x: usize, y: usize) -> u64 {
        let at = x / 64 * self.stride + y;
        join(self.words[at], self.words[at + self.stride], x % 64)
    }

    /// Toggles cells among the 64 from (`x`, `y`) on.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, x: usize, y: usize, word: u64) {
        let at = x / 64 * self.stride + y;
        self.words[at] ^= word << (x % 64);
        self.words[at + self.stride] ^= word >> 1 >> (63 - x % 64);
    }

    pub(crate) fn add(&mut self, x: usize, y: usize, word: u64) {
        self.toggle(x, y, word & !self.word(x, y));
    }

    /// The cluster with the live cell (`x`, `y`), which is at least 32 cells from each side.
    #[inline(always)]
    pub(crate) fn cluster_at(&self, x: usize, y: usize) -> Cluster {
        let mut found =
            Cluster { x: x - 32, y: y - 32, rows: [0; 64], top: 32, bottom: 33, columns: 1 << 32 };
        found.rows[32] = 1 << 32;
        loop {
            let (mut row, mut is_done) = (found.top - LINK, true);
            while row < found.bottom + LINK {
                let below = found.rows[row + 1] | found.rows[row + 2];
                let above = found.rows[row - 1] | found.rows[row - 2];
                let cells = self.word(found.x, found.y + row);
                let grown = cells & widened(above | below | found.rows[row]);
                if grown != found.rows[row] {
                    (found.rows[row], is_done) = (cells & widened(grown), false);
                    (found.top, found.bottom) = (found.top.min(row), found.bottom.max(row + 1));
                    found.columns |= found.rows[row];
                    if !found.is_small() {
                        return found;
                    }
                }
                row += 1;
            }
            if is_done {
                return found;
            }
        }
    }

    pub(crate) fn erase(&mut self, cluster: &Cluster) {
        for row in cluster.top..cluster.bottom {
            let y = cluster.y + row;
            self.toggle(cluster.x, y, cluster.rows[row] & self.word(cluster.x, y));
        }
    }
}

/// The cells of a row, and those within [`LINK`] of them.
#[inline(always)]
fn widened(row: u64) -> u64 {
    let row = row | row << 1 | row >> 1;
    row | row << 1 | row >> 1
}

#[inline(always)]
fn join(west: u64, east: u64, shift: usize) -> u64 {
    west >> shift | east << 1 << (63 - shift)
}

/// A small cluster, or a part of a large one, in a window of 64 × 64 cells.
#[derive(Clone, Debug)]
pub(crate) struct Cluster {
    x: usize,
    y: usize,
    rows: [u64; 64],
    top: usize,
    bottom: usize,
    columns: u64,
}

impl Cluster {
    pub(crate) fn is_small(&self) -> bool {
        let width = 64 - self.columns.leading_zeros() - self.columns.trailing_zeros();
        self.bottom - self.top <= SMALL && width as usize <= SMALL
    }

    /// Its 64 cells from (`x`, `y`) on, where `x` is less than 64 from its window's left side.
    pub(crate) fn word(&self, x: usize, y: usize) -> u64 {
        let row = self.rows.get(y.wrapping_sub(self.y)).copied().unwrap_or(0);
        if x < self.x { row << (self.x - x) } else { row >> (x - self.x) }
    }

    /// Its first cell in reading order.
    pub(crate) fn first(&self) -> (usize, usize) {
        (self.x + self.rows[self.top].trailing_zeros() as usize, self.y + self.top)
    }

    /// The top left and the bottom right cell of its bounding box.
    pub(crate) fn corners(&self) -> [Cell; 2] {
        let cell = |x: u32, y: usize| Cell::new(self.x as i64 + i64::from(x), (self.y + y) as i64);
        [cell(self.columns.trailing_zeros(), self.top), cell(self.columns.ilog2(), self.bottom - 1)]
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        let row = move |row| {
            ones(self.rows[row]).map(move |x| Cell::new(self.x as i64 + x, (self.y + row) as i64))
        };
        (self.top..self.bottom).flat_map(row)
    }

    /// The rows of those of its cells that are alive in `live`, from its top left corner on.
    pub(crate) fn shape_in<'a>(&self, live: &Bitmap, shape: &'a mut [u32; SMALL]) -> &'a [u32] {
        let (own, left) = (&self.rows[self.top..self.bottom], self.columns.trailing_zeros());
        let live = live.rows(self.x, self.y + self.top, self.y + self.bottom);
        for ((row, own), live) in shape.iter_mut().zip(own).zip(live) {
            *row = ((own & live) >> left) as u32;
        }
        &shape[..own.len()]
    }
}
