//! Work on every cell other than stepping, in cells per second on one thread.

use std::cell::LazyCell;
use std::hint::black_box;

use bitlife_core::{Options, Rule, Soup};
use criterion::{Criterion, Throughput};

use crate::setup::{cells, group, soup, torus};

const SIDE: u64 = 8192;

pub(crate) fn all(criterion: &mut Criterion) {
    let mut group = group(criterion, "whole-board");
    group.throughput(Throughput::Elements(cells(torus(SIDE))));
    let new_board = || soup(torus(SIDE), Rule::LIFE, &Options::new());

    for density in [0.5, 0.3, 0.01] {
        let soup = Soup::new(1).with_density(density).expect("a valid density");
        group.bench_function(format!("fill-{density}"), |bencher| {
            let mut board = new_board();
            bencher.iter(|| board.fill(soup));
        });
    }
    let board = LazyCell::new(new_board);
    group.bench_function("population", |bencher| bencher.iter(|| black_box(&board).population()));
    group.bench_function("digest", |bencher| bencher.iter(|| black_box(&board).digest()));
}
