//! Writing and reading a soup, in bytes of the file per second. The file stays in memory.

use bitlife_core::{Grid, Options, Rule, Universe};
use bitlife_io::{Format, Reader, Writer};
use criterion::{Criterion, Throughput};

use crate::setup::{group, soup};

pub(crate) fn all(criterion: &mut Criterion) {
    let mut group = group(criterion, "files");
    for (format, width, height) in [
        (Format::Rle, 2048, 2048),
        (Format::Snapshot, 32_768, 32_768),
        (Format::Snapshot, 10_007, 9973),
        (Format::Snapshot, 300, 1_000_000),
    ] {
        let grid = Grid::torus(width, height).expect("valid sides");
        let universe = Universe::from(soup(grid, Rule::LIFE, &Options::new()));
        let write = |file: &mut Vec<u8>| {
            file.clear();
            Writer::new(format).write(&universe, file).expect("a board that can be written");
        };
        let mut file = Vec::new();
        write(&mut file);

        let name = format!("{format}/{width}x{height}");
        group.throughput(Throughput::Bytes(file.len() as u64));
        group.bench_function(format!("{name}/write"), |bencher| bencher.iter(|| write(&mut file)));
        group.bench_function(format!("{name}/read"), |bencher| {
            bencher.iter(|| Reader::new().load(&file[..], &Options::new()).expect("a valid file"));
        });
    }
}
