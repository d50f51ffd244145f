//! The rungs of the ladder on the same soup, in cell updates per second.

use std::cell::LazyCell;

use bitlife_benches::ladder::{MATRIX_RUNGS, WordBoard, kernel_rungs, to_matrix};
use bitlife_core::{Grid, Options, Rule};
use criterion::{BatchSize, Criterion, Throughput};

use crate::setup::{cells, group, soup};

/// The generations in an iteration, except for a large matrix, where one takes long enough.
const GENERATIONS: u64 = 64;

pub(crate) fn all(criterion: &mut Criterion) {
    climb(criterion, 25, GENERATIONS);
    climb(criterion, 4096, 1);
}

fn climb(criterion: &mut Criterion, side: u64, matrix_generations: u64) {
    let mut group = group(criterion, &format!("ladder-{side}"));
    let grid = Grid::bounded(side, side).expect("a valid side");
    let matrix = LazyCell::new(|| to_matrix(&soup(grid, Rule::LIFE, &Options::new())));

    // These rungs branch on the cells, so each iteration starts from the soup again.
    group.throughput(Throughput::Elements(cells(grid) * matrix_generations));
    for rung in MATRIX_RUNGS.into_iter().filter(|rung| side as usize <= rung.max_width) {
        group.bench_function(rung.name, |bencher| {
            bencher.iter_batched_ref(
                || matrix.clone(),
                |matrix| (0..matrix_generations).for_each(|_| (rung.step)(matrix)),
                BatchSize::PerIteration,
            );
        });
    }

    group.throughput(Throughput::Elements(cells(grid) * GENERATIONS));
    group.bench_function("6-word-parallel", |bencher| {
        let mut board = WordBoard::new(&matrix);
        bencher.iter(|| (0..GENERATIONS).for_each(|_| board.step()));
    });
    for (name, options) in kernel_rungs() {
        group.bench_function(name, |bencher| {
            let mut board = soup(grid, Rule::LIFE, &options);
            bencher.iter(|| board.step(GENERATIONS));
        });
    }
}
