//! Reading results that `--json` wrote.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Measurement, Report};
use crate::messages::{human, terminal};

const MAX_BYTES: u64 = 64 << 20;

/// Limits for a file's numbers: far beyond any real machine, but small enough to plot.
const MAX_THREADS: usize = 1 << 24;
const VALID_RANGE: std::ops::RangeInclusive<f64> = 1e-30..=1e60;

/// Loads a report, escapes its strings for the terminal, and checks that its numbers can be
/// plotted.
pub(crate) fn load(path: &Path) -> Result<Report> {
    read(path).with_context(|| format!("cannot compare {}", path.display()))
}

fn read(path: &Path) -> Result<Report> {
    let mut file = BufReader::new(File::open(path)?).take(MAX_BYTES);
    let mut text = String::new();
    encoding_rs_io::DecodeReaderBytes::new(&mut file).read_to_string(&mut text)?;
    ensure!(file.limit() > 0, "it is larger than {}", human::bytes(MAX_BYTES));
    let mut report: Report =
        serde_json::from_str(&text).context("it is not what bitlife bench --json writes")?;
    ensure!(!report.results.is_empty(), "it has no results");

    for (result, number) in report.results.iter_mut().zip(1..) {
        ensure!(is_possible(result), "result {number} has an impossible figure");
        if result.backend.is_empty() {
            result.backend.clone_from(&report.machine.backend);
        }
        result.clear_meaningless_figures();
        [&mut result.backend]
            .into_iter()
            .chain(&mut result.digest)
            .chain(&mut result.tuning)
            .for_each(escape_in_place);
    }
    let Report { version, date, engine, adapter, pattern, rule, topology, .. } = &mut report;
    [version, engine, rule, topology]
        .into_iter()
        .chain(date)
        .chain(adapter)
        .chain(pattern)
        .for_each(escape_in_place);
    Ok(report)
}

fn escape_in_place(text: &mut String) {
    *text = terminal::escape(text);
}

fn is_possible(result: &Measurement) -> bool {
    let Measurement { ranks, threads, speed, metrics, roof, .. } = result;
    let speeds = [speed.min, speed.median, speed.max].map(Some);
    let others =
        [metrics.speedup, metrics.efficiency, roof.roof_share, result.generations_per_second];
    (1..=MAX_THREADS).contains(&ranks.saturating_mul(*threads))
        && speeds.iter().chain(&others).flatten().all(|figure| VALID_RANGE.contains(figure))
}
