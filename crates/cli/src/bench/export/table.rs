//! The results as a table for people.

use crate::bench::report::{Measurement, Report};
use crate::messages::human;

/// A result, and all the reports in its table.
struct Row<'a> {
    reports: &'a [Report],
    /// The index of this result's report.
    source: usize,
    result: &'a Measurement,
}

/// A heading, and the function that gives each row's text. A column that is empty in every row is
/// left out.
type Column = (&'static str, fn(&Row<'_>) -> Option<String>);

const COLUMNS: [Column; 18] = [
    ("", |row| (row.reports.len() > 1).then(|| letter(row.source).into())),
    ("size", |row| Some(row.result.size().to_string())),
    ("back end", |row| row.report().only_backend().is_none().then(|| row.result.backend.clone())),
    ("ranks", |row| row.result.halo_wait.map(|_| row.result.ranks.to_string())),
    ("threads", |row| row.report().adapter.is_none().then(|| threads(row.result))),
    ("cells/s", |row| row.report().is_dense().then(|| human::rate(row.result.speed.median))),
    ("generations/s", |row| {
        row.result.generations_per_second.filter(|_| !row.report().is_dense()).map(human::rate)
    }),
    ("over A", |row| row.ratio_to_first().map(|ratio| format!("{ratio:.2}"))),
    ("spread", |row| spread(row.result)),
    ("speed-up", |row| row.result.metrics.speedup.map(|speedup| format!("{speedup:.2}"))),
    ("efficiency", |row| {
        row.result.metrics.efficiency.map(|share| format!("{:.0}%", share * 100.0))
    }),
    ("serial", |row| row.result.metrics.serial_fraction.map(percent)),
    ("alone", |row| row.result.serial_share.map(|share| format!("{:.2}%", share * 100.0))),
    ("joins/s", |row| row.result.joins_per_second.map(|joins| format!("{joins:.0}"))),
    ("of the roof", |row| roof(row.result)),
    ("halo wait", |row| row.result.halo_wait.map(percent)),
    ("digest", |row| row.result.digest.clone()),
    ("kernel", |row| row.result.tuning.clone()),
];

/// The letter that names a report in a comparison. There are at most 26.
pub(crate) fn letter(source: usize) -> char {
    char::from(b'A' + source as u8)
}

/// The table under headings that name the machines, without a final line end.
pub(crate) fn render(reports: &[Report]) -> String {
    let mut text = String::new();
    let mut rows = Vec::new();
    for (source, report) in reports.iter().enumerate() {
        let (mark, indent) = if reports.len() > 1 {
            (format!("{}  ", letter(source)), "   ")
        } else {
            Default::default()
        };
        let Report { machine, repeats, .. } = report;
        let samples =
            if *repeats == 1 { "one sample".into() } else { format!("median of {repeats}") };
        text += &format!(
            "{mark}{machine}\n{indent}{}, {samples}; {}\n",
            report.title(),
            report.version_and_date()
        );
        rows.extend(report.results.iter().map(|result| Row { reports, source, result }));
    }
    if reports.len() > 1 {
        rows.sort_by_key(|row| (row.result.width, row.result.height, row.result.total_threads()));
    }

    let mut lines = vec![Vec::new(); rows.len() + 1];
    for (heading, cell) in COLUMNS {
        let cells: Vec<_> = rows.iter().map(cell).collect();
        let Some(widest) = cells.iter().flatten().map(|cell| cell.chars().count()).max() else {
            continue;
        };
        let column = [heading].into_iter().chain(cells.iter().map(|c| c.as_deref().unwrap_or("-")));
        for (line, cell) in lines.iter_mut().zip(column) {
            line.push(" ".repeat(widest.max(heading.len()) - cell.chars().count()) + cell);
        }
    }
    lines.iter().for_each(|line| text += &format!("\n{}", line.join("  ")));
    if rows.iter().any(|row| row.source > 0 && row.ratio_to_first().is_none()) {
        text += "\n\nA speed is compared with A's only if the size, threads, rule, grid and digest \
                 are the same. Unless both engines are dense, it also needs the same -g.";
    }
    if rows.iter().any(|row| row.result.has_idle_threads()) {
        text += "\n\n(N used): too little work for more threads, so the row says nothing about \
                 how they scale.";
    }
    text
}

impl Row<'_> {
    fn report(&self) -> &Report {
        &self.reports[self.source]
    }

    /// This result's speed divided by that of the same work in the first report. A result on the
    /// same back end is preferred.
    fn ratio_to_first(&self) -> Option<f64> {
        let (first, own, result) = (&self.reports[0], self.report(), self.result);
        let same_run = (&first.rule, &first.topology, &first.pattern)
            == (&own.rule, &own.topology, &own.pattern);
        let same_work = |other: &&Measurement| {
            (other.size(), other.total_threads()) == (result.size(), result.total_threads())
                && other.digest == result.digest
                && (first.is_dense() && own.is_dense() || other.generations == result.generations)
        };
        let matches =
            first.results.iter().filter(same_work).filter(|_| self.source > 0 && same_run);
        let other = matches.min_by_key(|other| other.backend != result.backend)?;
        Some(result.speed.median / other.speed.median)
    }
}

fn threads(result: &Measurement) -> String {
    match result.has_idle_threads() {
        true => format!("({} used) {}", result.threads_used, result.threads),
        false => result.threads.to_string(),
    }
}

fn spread(result: &Measurement) -> Option<String> {
    let mark = if result.is_noisy() { "! " } else { "" };
    Some(format!("{mark}{}", percent(result.speed.spread?)))
}

fn roof(result: &Measurement) -> Option<String> {
    let limit = if result.roof.is_memory_bound() { "memory" } else { "logic" };
    Some(format!("{limit} {:>3.0}%", result.roof.roof_share? * 100.0))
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
        report.results[1].clear_meaningless_figures();
        report.results[1].roof =
            crate::bench::measure::roofline::Roofline::new(2e10, 4e10, None, None);
        let expected = "\
Test CPU, 4 hardware threads
Strong scaling of B3/S23, torus, portable back end, median of 3; bitlife 1.2.3

 size     threads  cells/s   spread  speed-up  efficiency  of the roof            digest
64x64           1   10.0 G        -      1.00        100%            -  00000000000000ab
64x64  (3 used) 4   20.0 G  ! 31.2%      2.00           -   logic  50%  00000000000000ab

(N used): too little work for more threads, so the row says nothing about how they scale.";
        assert_eq!(render(&[report]), expected);
    }

    #[test]
    fn a_comparison_puts_the_same_work_together_and_divides_by_the_first() {
        let mut reports =
            [&[(64, 1, &[100][..]), (64, 2, &[50])], &[(64, 2, &[40]), (99, 1, &[100])]]
                .map(|it| report(it));
        let ratios = |reports: &[Report]| -> Vec<String> {
            let cells = |line: &str| {
                [0, 2, 5].map(|at| line.split_whitespace().nth(at).unwrap().to_owned()).join(" ")
            };
            render(reports).lines().skip(6).take(4).map(cells).collect()
        };
        assert_eq!(ratios(&reports), ["A 1 -", "A 2 -", "B 2 1.25", "B 1 -"]);
        reports[1].rule = "B36/S23".into();
        assert!(!render(&reports).contains("over A "));
        reports[1].rule = "B3/S23".into();
        reports[1].results[0].digest = Some("00000000000000cd".into());
        assert!(!render(&reports).contains("over A ") && render(&reports).ends_with("same -g."));
    }

    #[test]
    fn ranks_and_their_waiting_show_when_there_are_any() {
        let mut report = report(&[(64, 1, &[50])]);
        (report.results[0].ranks, report.results[0].halo_wait) = (2, Some(0.125));
        let table = render(&[report]);
        assert!(table.contains("ranks") && table.contains("halo wait"), "{table}");
        assert!(table.contains("64x64      2") && table.contains("12.5%"), "{table}");
    }
}
