//! The results as a table for people.

use super::report::{Measurement, Report};
use crate::human;

/// A heading, and what stands under it. A column that no result fills is left out.
type Column = (&'static str, fn(&Measurement) -> Option<String>);

const COLUMNS: [Column; 10] = [
    ("size", |result| Some(result.size().to_string())),
    ("ranks", |result| result.halo_wait.map(|_| result.ranks.to_string())),
    ("threads", |result| Some(threads(result))),
    ("cells/s", |result| Some(human::rate(result.speed.median))),
    ("spread", |result| Some(spread(result))),
    ("speed-up", |result| Some(format!("{:.2}", result.gain.speedup))),
    ("efficiency", |result| Some(format!("{:.0}%", result.gain.efficiency * 100.0))),
    ("serial", |result| result.gain.serial_fraction.map(percent)),
    ("halo wait", |result| result.halo_wait.map(percent)),
    ("digest", |result| Some(result.digest.clone())),
];

/// The table under a heading that names the machine, without a final line end.
pub(super) fn render(report: &Report) -> String {
    let mut rows = vec![Vec::new(); report.results.len() + 1];
    for (heading, cell) in COLUMNS {
        let cells: Vec<_> = report.results.iter().map(cell).collect();
        let Some(widest) = cells.iter().flatten().map(|cell| cell.chars().count()).max() else {
            continue;
        };
        let width = widest.max(heading.len());
        let column = [heading].into_iter().chain(cells.iter().map(|c| c.as_deref().unwrap_or("-")));
        for (row, cell) in rows.iter_mut().zip(column) {
            row.push(format!("{cell:>width$}"));
        }
    }
    let rows: Vec<_> = rows.iter().map(|row| row.join("  ")).collect();
    let Report { machine, repeats, .. } = report;
    format!("{machine}\n{}, median of {repeats}\n\n{}", report.title(), rows.join("\n"))
}

fn threads(result: &Measurement) -> String {
    match result.threads_used {
        used if used < result.threads => format!("({used} used) {}", result.threads),
        _ => result.threads.to_string(),
    }
}

fn spread(result: &Measurement) -> String {
    let mark = if result.is_noisy() { "! " } else { "" };
    format!("{mark}{}", percent(result.speed.spread))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::report::tests::report;

    #[test]
    fn columns_line_up_and_mark_noise_and_idle_threads() {
        let mut report = report(&[(64, 1, &[100]), (64, 4, &[40, 50, 80])]);
        report.results[1].threads_used = 3;
        let expected = "\
Test CPU, 4 cores
Strong scaling of B3/S23, torus, portable back end, median of 3

 size     threads  cells/s   spread  speed-up  efficiency  serial            digest
64x64           1   10.0 G     0.0%      1.00        100%       -  00000000000000ab
64x64  (3 used) 4   20.0 G  ! 31.2%      2.00         50%   33.3%  00000000000000ab";
        assert_eq!(render(&report), expected);
    }

    #[test]
    fn ranks_and_their_waiting_show_when_there_are_any() {
        let mut report = report(&[(64, 1, &[50])]);
        (report.results[0].ranks, report.results[0].halo_wait) = (2, Some(0.125));
        let table = render(&report);
        assert!(table.contains("ranks") && table.contains("halo wait"), "{table}");
        assert!(table.contains("64x64      2") && table.contains("12.5%"), "{table}");
    }
}
