//! The results as CSV, with the JSON's keys as its columns.

use anyhow::Result;
use serde_json::{Value, json};

use crate::bench::report::Report;

/// New columns go at the end.
const COLUMNS: [&str; 28] = [
    "width",
    "height",
    "threads",
    "cells_per_second",
    "spread",
    "speedup",
    "efficiency",
    "serial_fraction",
    "digest",
    "min_cells_per_second",
    "max_cells_per_second",
    "generations",
    "threads_used",
    "ranks",
    "halo_wait",
    "scaling",
    "rule",
    "topology",
    "backend",
    "engine",
    "pin",
    "generations_per_second",
    "logic_limit",
    "memory_bandwidth",
    "memory_limit",
    "roof_share",
    "serial_share",
    "joins_per_second",
];

/// A header and one line for each result. Every field is a number or one of our own names, so none
/// needs quotes.
pub(crate) fn render(report: &Report) -> Result<String> {
    let settings = json!({
        "scaling": report.scaling,
        "rule": report.rule,
        "topology": report.topology,
        "engine": report.engine,
        "pin": report.pin,
    });
    let mut text = COLUMNS.join(",") + "\n";
    for result in &report.results {
        let result = serde_json::to_value(result)?;
        let fields = COLUMNS.map(|column| match result.get(column).unwrap_or(&settings[column]) {
            Value::Null => String::new(),
            Value::String(name) => name.clone(),
            number => number.to_string(),
        });
        text += &(fields.join(",") + "\n");
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::report::tests::report;

    #[test]
    fn a_line_holds_the_result_and_the_settings() {
        let text = render(&report(&[(64, 2, &[50])])).unwrap();
        let expected = "64,64,2,20000000000.0,,2.0,1.0,0.0,00000000000000ab,20000000000.0,\
                        20000000000.0,16,2,1,,strong,B3/S23,torus,portable,dense,none,,,,,,,";
        assert_eq!(text.lines().nth(1), Some(expected));
    }
}
