//! Reading results that `--json` wrote.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::report::{Measurement, Report};
use crate::{human, terminal};

const MOST_BYTES: u64 = 64 << 20;

/// Far beyond any machine, and small enough to draw.
const MOST_THREADS: usize = 1 << 24;
const FIGURES: std::ops::RangeInclusive<f64> = 1e-30..=1e60;

/// A report whose texts are safe for a terminal, and whose figures can be drawn.
pub(super) fn load(path: &Path) -> Result<Report> {
    read(path).with_context(|| format!("cannot compare {}", path.display()))
}

fn read(path: &Path) -> Result<Report> {
    let mut file = BufReader::new(File::open(path)?).take(MOST_BYTES);
    let mut text = String::new();
    encoding_rs_io::DecodeReaderBytes::new(&mut file).read_to_string(&mut text)?;
    ensure!(file.limit() > 0, "it is larger than {}", human::bytes(MOST_BYTES));
    let mut report: Report =
        serde_json::from_str(&text).context("it is not what bitlife bench --json writes")?;
    ensure!(!report.results.is_empty(), "it has no results");

    for (result, number) in report.results.iter_mut().zip(1..) {
        ensure!(is_possible(result), "result {number} has an impossible figure");
        if result.backend.is_empty() {
            result.backend.clone_from(&report.machine.backend);
        }
        result.withhold_what_misleads();
        [&mut result.backend]
            .into_iter()
            .chain(&mut result.digest)
            .chain(&mut result.tuning)
            .for_each(make_safe);
    }
    let Report { version, date, engine, adapter, pattern, rule, topology, .. } = &mut report;
    [version, engine, rule, topology]
        .into_iter()
        .chain(date)
        .chain(adapter)
        .chain(pattern)
        .for_each(make_safe);
    Ok(report)
}

fn make_safe(text: &mut String) {
    *text = terminal::escape(text);
}

fn is_possible(result: &Measurement) -> bool {
    let Measurement { ranks, threads, speed, gain, roof, .. } = result;
    let speeds = [speed.min, speed.median, speed.max].map(Some);
    let others = [gain.speedup, gain.efficiency, roof.roof_share, result.generations_per_second];
    (1..=MOST_THREADS).contains(&ranks.saturating_mul(*threads))
        && speeds.iter().chain(&others).flatten().all(|figure| FIGURES.contains(figure))
}
