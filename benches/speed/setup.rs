//! Groups and boards for the benchmarks.

use bitlife_core::{Board, Grid, Options, Rule, Soup};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};

pub(crate) type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// A group whose iterations are long, so that every sample holds the same number of them.
pub(crate) fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

pub(crate) fn torus(side: u64) -> Grid {
    Grid::torus(side, side).expect("a valid side")
}

pub(crate) fn cells(grid: Grid) -> u64 {
    grid.bounds().map(|bounds| bounds.width * bounds.height).expect("a finite grid")
}

/// A soup of density 0.5 on the dense engine.
pub(crate) fn soup(grid: Grid, rule: Rule, options: &Options) -> Board {
    let mut board = Board::with_options(grid, rule, options).expect("a board that fits in memory");
    board.fill(Soup::new(0));
    board
}
