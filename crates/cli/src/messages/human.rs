//! Formats numbers, sizes and times for people to read.

use std::time::Duration;

use bitlife_core::{Grid, Rect};
use bitlife_io::with_commas;

/// `1 thread`, `2 threads`.
pub(crate) fn plural(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// `1.5 GiB`.
pub(crate) fn bytes(n: u64) -> String {
    bytesize::ByteSize(n).to_string()
}

/// `213 G`, or `213` below a thousand; the caller adds the unit.
pub(crate) fn rate(per_second: f64) -> String {
    let prefixes = ["", "k", "M", "G", "T", "P", "E"];
    if per_second >= 1e21 {
        return format!("{per_second:.2e}");
    }
    scaled(per_second, &prefixes).trim_end().to_owned()
}

/// `1.52 s`, `3 min 20 s`.
pub(crate) fn duration(time: Duration) -> String {
    match time.as_secs() {
        0..60 => scaled(time.as_secs_f64() * 1e6, &["µs", "ms", "s"]),
        s @ 60..3600 => format!("{} min {} s", s / 60, s % 60),
        s @ 3600..86_400 => format!("{} h {} min", s / 3600, s / 60 % 60),
        s => format!("{} d {} h", with_commas(s / 86_400), s / 3600 % 24),
    }
}

/// `36 × 9 at (-18, -4)`, or `empty`.
pub(crate) fn bounding_box(rect: Option<Rect>) -> String {
    rect.map_or("empty".into(), |Rect { x, y, width, height }| {
        format!("{} × {} at ({x}, {y})", with_commas(width), with_commas(height))
    })
}

/// The number of cells of a finite grid, for computing cells per second.
pub(crate) fn area(grid: Grid) -> Option<f64> {
    grid.bounds().map(|bounds| bounds.width as f64 * bounds.height as f64)
}

/// `1,024 × 768 torus`.
pub(crate) fn grid(grid: Grid) -> String {
    if grid == Grid::INFINITE {
        return "infinite plane".into();
    }
    let side = |side: Option<u64>| side.map_or("infinite".into(), with_commas);
    format!("{} × {} {}", side(grid.width()), side(grid.height()), grid.topology())
}

/// Formats `value` to three significant digits, in the largest unit that leaves it at least 1. Each
/// unit is 1,000 times the one before.
fn scaled(mut value: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        value /= 1000.0;
        unit += 1;
    }
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$} {}", units[unit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_get_the_unit_that_suits_them() {
        assert_eq!(
            [0_u64, 999, 1000, 1_234_567].map(with_commas),
            ["0", "999", "1,000", "1,234,567"]
        );
        assert_eq!([1023, 1 << 29, 3 << 29].map(bytes), ["1023 B", "512.0 MiB", "1.5 GiB"]);
        assert_eq!([12.0, 999_999.0, 2.13e11].map(rate), ["12.0", "1.00 M", "213 G"]);
        let times = [0.0042, 1.52, 200.0, 7260.0, 90_000.0].map(Duration::from_secs_f64);
        assert_eq!(
            times.map(duration),
            ["4.20 ms", "1.52 s", "3 min 20 s", "2 h 1 min", "1 d 1 h"]
        );
    }
}
