//! The small board on which the rows near a border are stepped again.
//!
//! It has too few rows to divide them among threads, so a wide one is split into strips of columns.
//! Each strip has a margin of one word on either side. Errors spread into that margin by at most
//! one cell in a generation. Both ends of the rows are in the same strip, whose topology joins them
//! or gives them dead edges:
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

/// A range of words that a strip stores, and the part of it that is valid after a step.
#[derive(Debug, Clone)]
struct Columns {
    stored: Range<usize>,
    valid: Range<usize>,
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
pub(super) struct BorderBoard(Vec<Strip>);

impl BorderBoard {
    /// The rows that it stores, for each row of halo depth.
    pub(super) const ROWS_PER_DEPTH: usize = 4;

    /// For the borders of `band`, up to `depth` rows deep.
    pub(super) fn new(band: &Board, depth: usize) -> Result<Self> {
        let strip = |columns| Strip::new(columns, band, depth);
        split_columns(band.width().div_ceil(64))
            .into_iter()
            .map(strip)
            .collect::<Result<_>>()
            .map(Self)
    }

    /// Steps the 3k `rows`, which are at `generation`, by k generations.
    pub(super) fn step(&mut self, rows: &[&[u64]], generation: u64, options: &Options) {
        options.in_parallel(self.0.iter_mut(), |strip| strip.step(rows, generation));
    }

    /// Row `y` of the middle k, after a step.
    pub(super) fn read_row(&self, y: usize, row: &mut [u64]) {
        for strip in &self.0 {
            let mut words = &strip.rows[y * strip.stride..];
            for Columns { stored, valid } in &strip.columns {
                row[valid.clone()]
                    .copy_from_slice(&words[valid.start - stored.start..][..valid.len()]);
                words = &words[stored.len()..];
            }
        }
    }
}

impl Strip {
    fn new(columns: Vec<Columns>, band: &Board, depth: usize) -> Result<Self> {
        let cells = |stored: &Range<usize>| (64 * stored.end).min(band.width()) - 64 * stored.start;
        let width: usize = columns.iter().map(|columns| cells(&columns.stored)).sum();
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
            for Columns { stored, .. } in &self.columns {
                self.rows[filled..][..stored.len()].copy_from_slice(&row[stored.clone()]);
                filled += stored.len();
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
fn split_columns(stride: usize) -> Vec<Vec<Columns>> {
    if stride < 2 * STRIP_WORDS {
        return vec![vec![Columns { stored: 0..stride, valid: 0..stride }]];
    }
    // The last word may hold a single cell, which is too little to be a margin.
    let end = stride - 2;
    let ends = vec![
        Columns { stored: 0..2, valid: 0..1 },
        Columns { stored: end - 1..stride, valid: end..stride },
    ];
    let middle = (1..end).step_by(STRIP_WORDS - 2).map(|start| {
        let valid = start..end.min(start + STRIP_WORDS - 2);
        vec![Columns { stored: valid.start - 1..valid.end + 1, valid }]
    });
    middle.chain([ends]).collect()
}
