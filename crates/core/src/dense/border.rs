//! Twisted grids. Their cells are stored inside a border one cell wide, which is filled from the
//! edges before each generation; the kernel then needs to know nothing of twists.

use super::Board;

/// The ghosts that a thread looks up at a time.
const CHUNK_WORDS: usize = 32;

impl Board {
    /// The words that hold one generation's border: the top, bottom, left and right sides.
    pub(super) fn border_words(width: usize, height: usize) -> usize {
        2 * (width.div_ceil(64) + height.div_ceil(64))
    }

    pub(super) fn step_twisted(&mut self, generations: u64) {
        let mut ghosts = std::mem::take(&mut self.ghosts);
        for done in 0..generations {
            self.look_up_ghosts(&mut ghosts);
            self.write_border(&ghosts);
            let generation = self.generation.wrapping_add(done);
            self.stepper.advance(&mut self.cells, &self.options.pool, generation, 1);
        }
        ghosts.fill(0);
        self.write_border(&ghosts);
        self.ghosts = ghosts;
    }

    fn look_up_ghosts(&self, ghosts: &mut [u64]) {
        let (width, height) = (self.cells.layout.width, self.cells.layout.height);
        let (row, column) = (64 * width.div_ceil(64), 64 * height.div_ceil(64));
        let extent = self.grid.extent();
        let ghost = |index: usize| {
            let (x, y) = match index.checked_sub(2 * row) {
                None if index < row => (index, 0),
                None => (index - row, height - 1),
                Some(y) if y < column => (0, y),
                Some(y) => (width - 1, y - column),
            };
            let behind = || self.grid.behind(extent.x + x as i64 - 1, extent.y + y as i64 - 1);
            let cell = (x < width && y < height).then(behind).flatten();
            cell.is_some_and(|(x, y)| self.get((x - extent.x) as usize, (y - extent.y) as usize))
        };
        let chunks = ghosts.chunks_mut(CHUNK_WORDS).enumerate();
        self.options.pool.for_each(self.threads(), chunks, |(chunk, words)| {
            for (word, index) in words.iter_mut().zip(chunk * CHUNK_WORDS..) {
                *word = (0..64).map(|bit| u64::from(ghost(64 * index + bit)) << bit).sum();
            }
        });
    }

    fn write_border(&mut self, ghosts: &[u64]) {
        let (width, height) = (self.cells.layout.width, self.cells.layout.height);
        let (rows, columns) = ghosts.split_at(2 * width.div_ceil(64));
        for (y, words) in [0, height - 1].into_iter().zip(rows.chunks(rows.len() / 2)) {
            let mut row = self.cells.row_mut(y);
            row.clear();
            row.insert(0, words);
        }
        let (left, right) = columns.split_at(columns.len() / 2);
        for y in 1..height - 1 {
            self.cells.set(0, y, left[y / 64] >> (y % 64) & 1 == 1);
            self.cells.set(width - 1, y, right[y / 64] >> (y % 64) & 1 == 1);
        }
    }
}
