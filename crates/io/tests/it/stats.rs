//! The statistics file and its plot.

use std::fs;

use bitlife_io::stats::{Axes, Measure, PopulationPlot, StatsWriter};

fn svg(title: &str, samples: impl IntoIterator<Item = (u64, u64)>) -> String {
    let mut plot = PopulationPlot::new(title);
    samples.into_iter().for_each(|(generation, population)| plot.record(generation, population));
    let mut file = Vec::new();
    plot.write_svg(&mut file).unwrap();
    String::from_utf8(file).unwrap()
}

/// The points of the last line drawn, which is the curve.
fn curve(svg: &str) -> Vec<(f64, f64)> {
    let line = &svg[svg.rfind("<polyline").unwrap()..];
    let points = line.split("points=\"").nth(1).unwrap().split('"').next().unwrap();
    let pairs = points.split_whitespace().map(|point| point.split_once(',').unwrap());
    pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
}

#[test]
fn rows_reach_the_file_during_the_run_and_none_is_written_twice() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut stats = StatsWriter::new(file.as_file()).unwrap();
    stats.record(0, 5_u64).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "generation,population\n0,5\n");
    for (generation, population) in [(64, 7_u64), (64, 7), (65, 0)] {
        stats.record(generation, population).unwrap();
    }
    stats.finish().unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "generation,population\n0,5\n64,7\n65,0\n");
}

#[test]
fn the_curve_is_the_samples_to_scale() {
    for start in [0, 1_000_000, u64::MAX - 100] {
        let samples = [(0, 0), (10, 4000), (50, 1000), (100, 2000)];
        let points =
            curve(&svg("", samples.map(|(after, population)| (start + after, population))));
        assert_eq!(points.len(), samples.len());
        let ((left, bottom), right, top) = (points[0], points[3].0, points[1].1);
        assert!(left < right && top < bottom);
        for ((x, y), (after, population)) in points.into_iter().zip(samples) {
            assert!(((x - left) / (right - left) - after as f64 / 100.0).abs() < 0.002);
            assert!(((bottom - y) / (bottom - top) - population as f64 / 4000.0).abs() < 0.002);
        }
    }
}

#[test]
fn a_long_run_makes_a_small_plot_that_names_its_true_peak() {
    let svg = svg("", (0..300_000).map(|n| (n, if n == 123_457 { 1_002_003 } else { n % 1000 })));
    assert!(svg.len() < 100_000);
    assert!(svg.contains("first 0 · peak 1,002,003 · last 999"));
}

#[test]
fn runs_with_nothing_to_show_and_runs_without_end_still_make_a_plot() {
    let runs: [&[_]; 4] = [&[], &[(7, 3)], &[(0, 0), (1, 0)], &[(0, u64::MAX), (u64::MAX, 1)]];
    for samples in runs {
        let svg = svg("title", samples.iter().copied());
        assert!(svg.starts_with("<svg width=\"880\"") && svg.trim_end().ends_with("</svg>"));
    }
}

#[test]
fn a_title_stays_text() {
    let svg = svg(&format!("<script>&\u{1b}{}", "é".repeat(500)), [(0, 1)]);
    assert!(svg.contains("&lt;script&gt;&amp;\u{fffd}é") && svg.contains("é…"));
}

#[test]
fn a_power_law_is_a_straight_line_on_logarithmic_axes_and_zeros_are_left_out() {
    let draw = |measures: &[Measure], samples: &[(u64, u64)]| {
        let (mut plot, mut file) =
            (PopulationPlot::with_measures("", measures, Axes::Logarithmic), Vec::new());
        samples.iter().for_each(|&(generation, population)| plot.record(generation, population));
        plot.write_svg(&mut file).unwrap();
        String::from_utf8(file).unwrap()
    };
    let points = curve(&draw(&[], &[(0, 5), (1, 1), (10, 100), (100, 10_000), (1000, 1_000_000)]));
    let strides: Vec<_> =
        points.windows(2).map(|it| (it[1].0 - it[0].0, it[1].1 - it[0].1)).collect();
    assert!(strides.len() == 3 && strides[0].0 > 0.0 && strides[0].1 < 0.0);
    assert!(
        strides.iter().all(|it| (it.0 - strides[0].0).abs().max((it.1 - strides[0].1).abs()) < 2.0)
    );

    let runs: [&[_]; 5] = [
        &[],
        &[(0, 0)],
        &[(0, 3), (1, 0)],
        &[(1, 1), (u64::MAX, u64::MAX)],
        &[(u64::MAX - 1, 1), (u64::MAX, 1)],
    ];
    for samples in runs {
        let svg = draw(&[Measure::Births, Measure::Density, Measure::BoundingBox], samples);
        assert!(
            svg.contains("births") && !svg.contains("NaN") && svg.trim_end().ends_with("</svg>")
        );
    }
}
