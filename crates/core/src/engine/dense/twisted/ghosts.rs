//! Filling a twisted grid's [border](super) with *ghosts*: copies of the cells across the edges.
//!
//! Both the cells just inside the edges and the ghosts are kept as *lines* in natural order, so that
//! a ghost's line is mostly a copy of another, a word at a time. The rows come first, one after
//! another. Then come the columns, with a word of each for 64 rows before the next.

use arrayvec::ArrayVec;

use crate::Board;
use crate::Error;
use crate::cells::bits;
use crate::cells::words::Words;
use crate::engine::dense::step::schedule::MAX_DEPTH;
use crate::engine::dense::storage::layout::Layout;
use crate::engine::dense::storage::transpose::Window;

/// The words of ghosts that a thread looks up at a time.
const CHUNK_WORDS: usize = 256;

/// Room for the lines inside the edges, and for those outside.
#[derive(Default)]
pub(crate) struct Ghosts {
    inside: Words,
    outside: Words,
}

impl Ghosts {
    pub(crate) fn new(board: &Board, depth: usize) -> Result<Self, Error> {
        match Lines::outside(board, depth).words() {
            0 => Ok(Self::default()),
            words => Ok(Self { inside: Words::zeroed(words)?, outside: Words::zeroed(words)? }),
        }
    }

    /// Writes `depth` lines of ghosts on each side.
    pub(crate) fn fill(&mut self, board: &mut Board, depth: usize) {
        let (inside, outside) = (Lines::inside(board, depth), Lines::outside(board, depth));
        inside.read(board, &mut self.inside[..inside.words()]);
        let ghosts = &mut self.outside[..outside.words()];
        let finder = Finder { board, inside, cells: &self.inside };
        let chunks = ghosts.chunks_mut(CHUNK_WORDS).enumerate();
        board.options.pool.for_each(board.threads(), chunks, |(chunk, words)| {
            for (word, index) in words.iter_mut().zip(chunk * CHUNK_WORDS..) {
                *word = finder.word(&outside, index);
            }
        });
        outside.write(board, Some(ghosts));
    }

    /// Kills `depth` lines of ghosts on each side.
    pub(crate) fn clear(board: &mut Board, depth: usize) {
        Lines::outside(board, depth).write(board, None);
    }
}

/// `depth` lines along each edge that has a border.
#[derive(Clone, Copy)]
struct Lines {
    depth: usize,
    /// The first stored column of the lines at the left and at the right, and likewise the rows.
    columns: [usize; 2],
    rows: [usize; 2],
    row_words: usize,
    column_words: usize,
}

impl Lines {
    fn inside(board: &Board, depth: usize) -> Self {
        Self::new(board, depth, |start, end| [start, end - depth])
    }

    fn outside(board: &Board, depth: usize) -> Self {
        Self::new(board, depth, |start, end| [start.saturating_sub(depth), end])
    }

    fn new(board: &Board, depth: usize, firsts: impl Fn(usize, usize) -> [usize; 2]) -> Self {
        let (Layout { width, height, .. }, inset) = (board.cells.layout, board.inset);
        Self {
            depth,
            columns: firsts(inset.x, width - inset.x),
            rows: firsts(inset.y, height - inset.y),
            row_words: width.div_ceil(64),
            column_words: if inset.x > 0 { height.div_ceil(64) } else { 0 },
        }
    }

    fn count(&self) -> usize {
        2 * self.depth
    }

    fn words(&self) -> usize {
        self.count() * (self.row_words + self.column_words)
    }

    /// The stored column or row of a line.
    fn place(&self, [near, far]: [usize; 2], line: usize) -> usize {
        if line < self.depth { near + line } else { far + line - self.depth }
    }

    /// The line of a stored column or row.
    fn line(&self, [near, far]: [usize; 2], place: usize) -> usize {
        if place < near + self.depth { place - near } else { self.depth + place - far }
    }

    fn stored_columns(&self) -> ArrayVec<usize, { 2 * MAX_DEPTH }> {
        (0..self.count()).map(|line| self.place(self.columns, line)).collect()
    }

    fn read(&self, board: &Board, words: &mut [u64]) {
        let (rows, columns) = words.split_at_mut(self.count() * self.row_words);
        let window = Window { start: 0, length: board.cells.layout.width };
        for (line, words) in rows.chunks_mut(self.row_words).enumerate() {
            board.cells.read(self.place(self.rows, line), window, words);
        }
        if !columns.is_empty() {
            board.cells.read_columns(&board.options.pool, &self.stored_columns(), columns);
        }
    }

    fn write(&self, board: &mut Board, words: Option<&[u64]>) {
        if self.column_words > 0 && self.depth > 0 {
            let columns = words.map(|words| &words[self.count() * self.row_words..]);
            board.cells.write_columns(&board.options.pool, &self.stored_columns(), columns);
        }
        for line in 0..self.count() {
            let mut row = board.cells.row_mut(self.place(self.rows, line));
            row.clear();
            if let Some(words) = words {
                row.insert(0, &words[line * self.row_words..][..self.row_words]);
            }
        }
    }
}

/// Finds the cells that ghosts are copies of.
struct Finder<'a> {
    board: &'a Board,
    inside: Lines,
    cells: &'a [u64],
}

impl Finder<'_> {
    /// A word of the lines outside.
    fn word(&self, outside: &Lines, index: usize) -> u64 {
        let (Layout { width, height, .. }, inset) = (self.board.cells.layout, self.board.inset);
        let Lines { row_words, rows, columns, .. } = *outside;
        match index.checked_sub(outside.count() * row_words) {
            None => {
                let y = outside.place(rows, index / row_words);
                self.along(64 * (index % row_words), width, inset.x, |x| (x, y))
            }
            Some(index) => {
                let x = outside.place(columns, index % outside.count());
                self.along(64 * (index / outside.count()), height, inset.y, |y| (x, y))
            }
        }
    }

    /// The 64 ghosts from `first` on, in a line of this length and inset. `at` gives each one's
    /// stored place.
    fn along(
        &self,
        first: usize,
        length: usize,
        inset: usize,
        at: impl Fn(usize) -> (usize, usize),
    ) -> u64 {
        let Board { grid, ref cells, .. } = *self.board;
        let extent = grid.extent();
        let (left, top) =
            (extent.x - self.board.inset.x as i64, extent.y - self.board.inset.y as i64);
        let behind = |bit: usize| {
            let (x, y) = at(first + bit);
            let (x, y) = grid.behind(left + x as i64, top + y as i64).expect("all edges join");
            ((x - left) as usize, (y - top) as usize)
        };
        // Away from the corners, the cells behind a word lie in a line, unless that wraps round.
        if first >= inset && first + 64 + inset <= length && length - 2 * inset > 2 * 63 {
            let (start, end) = (behind(0), behind(63));
            let word = match (start.0.abs_diff(end.0), start.1.abs_diff(end.1)) {
                (63, 0) => Some(self.in_row(start.min(end))),
                (0, 63) => Some(self.in_column(start.min(end))),
                _ => None,
            };
            if let Some(word) = word {
                return if start < end { word } else { word.reverse_bits() };
            }
        }
        let unused = inset.saturating_sub(self.inside.depth);
        let needed = (0..64).filter(|bit| (unused..length - unused).contains(&(first + bit)));
        needed
            .map(|bit| (bit, behind(bit)))
            .map(|(bit, (x, y))| u64::from(cells.get(x, y)) << bit)
            .sum()
    }

    /// The 64 cells from a stored place to the right.
    fn in_row(&self, (x, y): (usize, usize)) -> u64 {
        let Lines { rows, row_words, .. } = self.inside;
        bits::extract(&self.cells[self.inside.line(rows, y) * row_words..], x as i64)
    }

    /// The 64 cells from a stored place downwards.
    fn in_column(&self, (x, y): (usize, usize)) -> u64 {
        let (Lines { columns, row_words, .. }, count) = (self.inside, self.inside.count());
        let words = &self.cells[count * row_words + self.inside.line(columns, x)..];
        bits::extract(&[y, y + 63].map(|y| words[y / 64 * count]), y as i64 % 64)
    }
}
