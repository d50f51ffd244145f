//! Writing and reading a soup, in bytes of the file per second. The file stays in memory.

use bitlife_core::{Options, Rule, Universe};
use bitlife_io::{Format, Reader, Writer};
use criterion::{Criterion, Throughput};

use crate::setup::{group, soup, torus};

pub(crate) fn all(criterion: &mut Criterion) {
    let mut group = group(criterion, "files");
    for (format, side) in [(Format::Rle, 2048), (Format::Snapshot, 8192)] {
        let universe = Universe::from(soup(torus(side), Rule::LIFE, &Options::new()));
        let write = |file: &mut Vec<u8>| {
            file.clear();
            Writer::new(format).write(&universe, file).expect("a board that can be written");
        };
        let mut file = Vec::new();
        write(&mut file);

        group.throughput(Throughput::Bytes(file.len() as u64));
        group
            .bench_function(format!("{format}/write"), |bencher| bencher.iter(|| write(&mut file)));
        group.bench_function(format!("{format}/read"), |bencher| {
            bencher.iter(|| Reader::new().load(&file[..], &Options::new()).expect("a valid file"));
        });
    }
}
