//! The small board on which a seam is stepped.
//!
//! It has too few rows to be shared among threads by rows, so a wide one is cut into strips of
//! columns. Each strip has a margin of one word, which goes wrong no faster than a cell a
//! generation. Both ends of the rows share a strip, whose own topology joins or ends them:
//!
//! ```text
//!   the row    |a|m . . . . . . . . . . . . m|b b|
//!   the ends   |a|m|m|b b|                            m: margin
//!   a strip    |m|. . . . . . .|m|
//! ```

use std::ops::Range;

use bitlife_core::{Board, Grid, Options};

use crate::error::Result;

const STRIP_WORDS: usize = 256;

/// Words of a row: those that a strip holds, and those among them that it gets right.
#[derive(Debug, Clone)]
struct Columns {
    held: Range<usize>,
    kept: Range<usize>,
}

#[derive(Debug, Clone)]
struct Strip {
    columns: Vec<Columns>,
    board: Board,
    stride: usize,
    /// The middle rows, after a step.
    rows: Vec<u64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Scratch(Vec<Strip>);

impl Scratch {
    /// The rows that it keeps, for each row of depth.
    pub(crate) const ROWS_PER_DEPTH: usize = 4;

    /// For the seams of `band`, up to `depth` rows deep.
    pub(crate) fn new(band: &Board, depth: usize) -> Result<Self> {
        let strip = |columns| Strip::new(columns, band, depth);
        cut(band.width().div_ceil(64)).into_iter().map(strip).collect::<Result<_>>().map(Self)
    }

    /// Steps `rows`, which are 3k at `generation`, by k generations.
    pub(crate) fn step(&mut self, rows: &[&[u64]], generation: u64, options: &Options) {
        options.in_parallel(self.0.iter_mut(), |strip| strip.step(rows, generation));
    }

    /// Row `y` of the middle k, after a step.
    pub(crate) fn read_row(&self, y: usize, row: &mut [u64]) {
        for strip in &self.0 {
            let mut words = &strip.rows[y * strip.stride..];
            for Columns { held, kept } in &strip.columns {
                row[kept.clone()].copy_from_slice(&words[kept.start - held.start..][..kept.len()]);
                words = &words[held.len()..];
            }
        }
    }
}

impl Strip {
    fn new(columns: Vec<Columns>, band: &Board, depth: usize) -> Result<Self> {
        let cells = |held: &Range<usize>| (64 * held.end).min(band.width()) - 64 * held.start;
        let width: usize = columns.iter().map(|columns| cells(&columns.held)).sum();
        let grid = Grid::new(band.grid().topology(), width as u64, 3 * depth as u64)?;
        let board = Board::with_options(
            grid,
            band.rule(),
            &Options::new()
                .backend(band.backend())
                .code_generation(band.options().get_code_generation()),
        )?;
        let stride = width.div_ceil(64);
        Ok(Self { columns, board, stride, rows: vec![0; depth * stride] })
    }

    fn step(&mut self, rows: &[&[u64]], generation: u64) {
        for (y, row) in rows.iter().enumerate() {
            let mut filled = 0;
            for Columns { held, .. } in &self.columns {
                self.rows[filled..][..held.len()].copy_from_slice(&row[held.clone()]);
                filled += held.len();
            }
            self.board.write_words(y, &self.rows[..filled]);
        }
        let k = rows.len() / 3;
        // Rules with B0 treat odd and even generations differently.
        self.board.set_generation(generation);
        self.board.step(k as u64);
        for (y, row) in (k..2 * k).zip(self.rows.chunks_mut(self.stride)) {
            self.board.read_words(0, y, row);
        }
    }
}

/// The columns of each strip, for rows of `stride` words.
fn cut(stride: usize) -> Vec<Vec<Columns>> {
    if stride < 2 * STRIP_WORDS {
        return vec![vec![Columns { held: 0..stride, kept: 0..stride }]];
    }
    // The last word may hold a single cell, which is too little to be a margin.
    let end = stride - 2;
    let ends = vec![
        Columns { held: 0..2, kept: 0..1 },
        Columns { held: end - 1..stride, kept: end..stride },
    ];
    let middle = (1..end).step_by(STRIP_WORDS - 2).map(|start| {
        let kept = start..end.min(start + STRIP_WORDS - 2);
        vec![Columns { held: kept.start - 1..kept.end + 1, kept }]
    });
    middle.chain([ends]).collect()
}
