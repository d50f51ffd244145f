//! The dense engine, in cell updates per second. It does the same work whatever the cells are, so
//! one board serves for all of a benchmark's iterations.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::thread::available_parallelism;

use bitlife_core::{Backend, Grid, Options, Rule};
use bitlife_par::Threads;
use criterion::{Criterion, Throughput};

use crate::setup::{Group, cells, group, soup, torus};

/// The side of the board wherever the size is not the subject.
const SIDE: u64 = 8192;

/// What an iteration does. Each group varies one part of the default.
struct Case {
    grid: Grid,
    rule: Rule,
    options: Options,
    generations: u64,
}

impl Default for Case {
    fn default() -> Self {
        Self { grid: torus(SIDE), rule: Rule::LIFE, options: Options::new(), generations: 16 }
    }
}

impl Case {
    fn on(grid: Grid) -> Self {
        Self { grid, ..Self::default() }
    }

    fn bench(self, group: &mut Group, name: impl Display) {
        let mut board = None;
        group.throughput(Throughput::Elements(cells(self.grid) * self.generations));
        group.bench_function(name.to_string(), |bencher| {
            let board = board.get_or_insert_with(|| soup(self.grid, self.rule, &self.options));
            bencher.iter(|| board.step(self.generations));
        });
    }
}

pub(crate) fn all(criterion: &mut Criterion) {
    sizes(&mut group(criterion, "sizes"));
    shapes(&mut group(criterion, "shapes"));
    backends(&mut group(criterion, "backends"));
    rules(&mut group(criterion, "rules"));
    topologies(&mut group(criterion, "topologies"));
    step_lengths(&mut group(criterion, "step-lengths"));
    threads(&mut group(criterion, "threads"));
}

/// From 512 bytes to 512 MiB.
fn sizes(group: &mut Group) {
    for side in [64, 256, 1024, 4096, 16_384, 65_536] {
        Case::on(torus(side)).bench(group, side);
    }
}

/// Boards whose rows do not fill whole vectors, or are very long or very short.
fn shapes(group: &mut Group) {
    for (width, height) in [(10_007, 9973), (1_000_000, 300), (300, 1_000_000)] {
        let grid = Grid::torus(width, height).expect("valid sides");
        Case::on(grid).bench(group, format!("{width}x{height}"));
    }
}

fn backends(group: &mut Group) {
    for backend in Backend::available() {
        Case { options: Options::new().backend(backend), ..Case::default() }.bench(group, backend);
    }
}

fn rules(group: &mut Group) {
    for (name, rule) in [
        ("life", "B3/S23"),
        ("highlife", "B36/S23"),
        ("day-and-night", "B3678/S34678"),
        ("seeds", "B2/S"),
        ("caves", "B5678/S45678"),
        ("irregular", "B1468/S02357"),
        ("b0", "B0123478/S34"),
    ] {
        Case {
            rule: rule.parse::<Rule>().expect("a valid rule").with_emulated_b0(),
            ..Case::default()
        }
        .bench(group, name);
    }
}

fn topologies(group: &mut Group) {
    for (name, grid) in [
        ("torus", format!("T{SIDE},{SIDE}")),
        ("bounded", format!("P{SIDE},{SIDE}")),
        ("torus-shifted-across", format!("T{SIDE}+5,{SIDE}")),
        ("torus-shifted-down", format!("T{SIDE},{SIDE}+5")),
        ("klein-twisted-top", format!("K{SIDE}*,{SIDE}")),
        ("klein-twisted-side", format!("K{SIDE},{SIDE}*")),
        ("cross", format!("C{SIDE},{SIDE}")),
        ("sphere", format!("S{SIDE}")),
    ] {
        Case::on(grid.parse().expect("a valid grid")).bench(group, name);
    }
}

/// The generations in one call: short steps make more trips through memory.
fn step_lengths(group: &mut Group) {
    for generations in [1, 2, 4, 16, 64] {
        Case { generations, ..Case::default() }.bench(group, generations);
    }
}

fn threads(group: &mut Group) {
    let cores = available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let counts = (1..=cores.get()).filter_map(NonZeroUsize::new);
    for threads in counts.filter(|&threads| threads.is_power_of_two() || threads == cores) {
        let options = Options::new().executor(Threads::new(threads).expect("a thread pool"));
        for (side, generations) in [(1024, 256), (4096, 256), (32_768, 16)] {
            let case = Case { options: options.clone(), generations, ..Case::on(torus(side)) };
            case.bench(group, format!("{side}/{threads}"));
        }
    }
}
