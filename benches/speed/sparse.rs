//! Runs where much of the board is empty or settled, in generations per second.

use std::cell::LazyCell;

use bitlife_core::{Engine, Options, Rule, Soup, Universe};
use bitlife_io::Reader;
use criterion::{BatchSize, Criterion, Throughput};

use crate::setup::{Group, group, torus};

/// A name, the cells as RLE, and the generations to run.
const PATTERNS: [(&str, &str, u64); 5] = [
    ("glider", "bo$2bo$3o!", 100_000),
    ("r-pentomino", "b2o$2o$bo!", 1103),
    ("acorn", "bo$3bo$2o2b3o!", 5206),
    ("lidka", "6bo$6b3o2$3b2o3bo$3bo4bo$3o5bo!", 30_000),
    ("switch-engine", "3obo$o$3b2o$b2obo$obobo!", 30_000),
];
const SOUP_SIDE: u64 = 2048;
const SOUP_GENERATIONS: u64 = 1024;

pub(crate) fn all(criterion: &mut Criterion) {
    patterns(&mut group(criterion, "patterns"));
    engines(&mut group(criterion, "engines"));
}

/// Small patterns on the infinite plane.
fn patterns(group: &mut Group) {
    for (name, rle, generations) in PATTERNS {
        let load = || Reader::new().load(rle.as_bytes(), &Options::new()).expect("valid RLE").0;
        bench_run(group, name, generations, load);
    }
}

/// Each engine, and the automatic choice, on a soup of three ages.
fn engines(group: &mut Group) {
    for (age, generation) in [("fresh", 0), ("ageing", 4096), ("settled", 32_768)] {
        for engine in [Engine::Auto, Engine::Dense, Engine::Sparse] {
            bench_run(group, &format!("{age}/{engine}"), SOUP_GENERATIONS, || {
                let options = Options::new().engine(engine);
                let mut universe = Universe::with_options(torus(SOUP_SIDE), Rule::LIFE, &options)
                    .expect("a board that fits in memory");
                universe.fill(Soup::new(0)).expect("a soup that fits in memory");
                universe.step(generation).expect("a run that fits in memory");
                universe
            });
        }
    }
}

/// The work depends on the cells, so each iteration runs a copy of the same start.
fn bench_run(group: &mut Group, name: &str, generations: u64, start: impl FnOnce() -> Universe) {
    let start = LazyCell::new(start);
    group.throughput(Throughput::Elements(generations));
    group.bench_function(name, |bencher| {
        bencher.iter_batched_ref(
            || start.clone(),
            |universe| universe.step(generations).expect("a run that fits in memory"),
            BatchSize::PerIteration,
        );
    });
}
