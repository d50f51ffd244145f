//! The results as an SVG: speed-up against the ideal, and speed, with a line for each size.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::report::{Measurement, Report};
use super::scaling::Scaling;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

const WIDTH: u32 = 960;
const HEADING_HEIGHT: u32 = 72;
const PANEL_HEIGHT: u32 = 380;
const MARGIN: i32 = 24;
const LEGEND_COLUMNS: usize = 5;
const LEGEND_ROW_HEIGHT: u32 = 24;

const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
const FAINT_INK: RGBColor = RGBColor(0x77, 0x77, 0x77);
const GRID: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);
/// Broad and pale, so that it still shows under a line that follows it.
const IDEAL: ShapeStyle =
    ShapeStyle { color: RGBAColor(0xc8, 0xc8, 0xc8, 1.0), filled: false, stroke_width: 6 };
/// From Okabe and Ito's palette, which readers with any colour vision can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x56, 0xb4, 0xe9),
];

/// The whole SVG document.
pub(super) fn render(report: &Report) -> Result<String> {
    let legend_rows = (report.series().count() + 1).div_ceil(LEGEND_COLUMNS) as u32;
    let height = HEADING_HEIGHT + PANEL_HEIGHT + legend_rows * LEGEND_ROW_HEIGHT + 16;
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        page.fill(&WHITE)?;
        // A long rule gets smaller type, in which a letter is about half as wide as it is high.
        let title = report.title();
        let size = (2 * (WIDTH - 2 * MARGIN as u32) / title.len() as u32).min(22);
        page.draw_text(&title, &text(size, &INK), (MARGIN, 28))?;
        page.draw_text(&report.machine.to_string(), &text(16, &FAINT_INK), (MARGIN, 54))?;
        let (_, body) = page.split_vertically(HEADING_HEIGHT);
        let (panels, legend) = body.split_vertically(PANEL_HEIGHT);
        let (left, right) = panels.split_horizontally(WIDTH / 2);
        draw_speedup(&left, report)?;
        draw_speed(&right, report)?;
        draw_legend(&legend, report)?;
        page.present()?;
    }
    Ok(svg)
}

fn draw_speedup(area: &Area, report: &Report) -> Result<()> {
    let threads = most_threads(report);
    let top = report.results.iter().map(|result| result.gain.speedup).fold(threads, f64::max);
    let mut chart = axes(area, report, "Speed-up over one thread", top)?;
    let ideal = [(1.0, 1.0), (threads, threads)];
    chart.draw_series(LineSeries::new(ideal, IDEAL))?;
    draw_lines(&mut chart, report, |result| result.gain.speedup)
}

fn draw_speed(area: &Area, report: &Report) -> Result<()> {
    let top = report.results.iter().map(|result| result.speed.max).fold(0.0, f64::max);
    let (unit, name) = if top < 1e9 { (1e6, "Million") } else { (1e9, "Billion") };
    let caption = format!("{name} cell updates per second (median and range)");
    let mut chart = axes(area, report, &caption, top / unit)?;
    for (series, colour) in coloured_series(report) {
        chart.draw_series(series.iter().map(|result| {
            let (x, speed) = (result.total_threads() as f64, &result.speed);
            let range = vec![(x, speed.min / unit), (x, speed.max / unit)];
            PathElement::new(range, colour.mix(0.35).stroke_width(5))
        }))?;
    }
    draw_lines(&mut chart, report, |result| result.speed.median / unit)
}

/// A captioned panel, with threads along the bottom and values from 0 to a little above `top`.
fn axes<'a, 'b>(
    area: &'a Area<'b>,
    report: &Report,
    caption: &str,
    top: f64,
) -> Result<Chart<'a, 'b>> {
    area.draw_text(caption, &text(17, &INK), (MARGIN, 14))?;
    let threads = most_threads(report);
    let padding = (threads - 1.0).max(1.0) * 0.06;
    let mut chart = ChartBuilder::on(area)
        .margin(MARGIN)
        .margin_top(36)
        .margin_bottom(12)
        .x_label_area_size(44)
        .y_label_area_size(44)
        .build_cartesian_2d(1.0 - padding..threads + padding, 0.0..top * 1.06)?;
    chart
        .configure_mesh()
        // No more ticks than thread counts, so that each is a whole number.
        .x_labels((threads as usize).min(12))
        .y_labels(8)
        .x_label_formatter(&|threads| format!("{threads:.0}"))
        .y_label_formatter(&|value| format!("{}", *value as f32))
        .x_desc("Threads")
        .label_style(("sans-serif", 16, &INK))
        .axis_style(FAINT_INK)
        .bold_line_style(GRID)
        .max_light_lines(0)
        .draw()?;
    Ok(chart)
}

fn draw_lines(
    chart: &mut Chart,
    report: &Report,
    value: impl Fn(&Measurement) -> f64,
) -> Result<()> {
    for (series, colour) in coloured_series(report) {
        let points = series.iter().map(|result| (result.total_threads() as f64, value(result)));
        chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2)))?;
        chart.draw_series(points.map(|point| Circle::new(point, 4, colour.filled())))?;
    }
    Ok(())
}

/// The legend stands below the panels, where it can hide no point.
fn draw_legend(area: &Area, report: &Report) -> Result<()> {
    let column_width = (WIDTH as i32 - 2 * MARGIN) / LEGEND_COLUMNS as i32;
    let label = |index: usize, name: &str| -> Result<(i32, i32)> {
        let x = MARGIN + (index % LEGEND_COLUMNS) as i32 * column_width;
        let y = 12 + (index / LEGEND_COLUMNS) as i32 * LEGEND_ROW_HEIGHT as i32;
        area.draw_text(name, &text(16, &INK), (x + 36, y))?;
        Ok((x, y))
    };
    let (x, y) = label(0, "ideal")?;
    area.draw(&PathElement::new([(x, y), (x + 28, y)], IDEAL))?;
    for (index, (series, colour)) in coloured_series(report).enumerate() {
        let (x, y) = label(index + 1, &series_name(report.scaling, &series[0]))?;
        area.draw(&PathElement::new([(x, y), (x + 28, y)], colour.stroke_width(2)))?;
        area.draw(&Circle::new((x + 14, y), 4, colour.filled()))?;
    }
    Ok(())
}

fn series_name(scaling: Scaling, first: &Measurement) -> String {
    let Measurement { width, height, .. } = first;
    match scaling {
        Scaling::Strong => format!("{width} × {height}"),
        Scaling::Weak => format!("{width} × {} each", height / first.total_threads() as u64),
    }
}

fn coloured_series(report: &Report) -> impl Iterator<Item = (&[Measurement], RGBColor)> {
    report.series().zip(COLOURS.into_iter().cycle())
}

/// At least two, so that the axis and the ideal line have a length.
fn most_threads(report: &Report) -> f64 {
    report.results.iter().map(Measurement::total_threads).fold(2, usize::max) as f64
}

fn text(size: u32, colour: &RGBColor) -> TextStyle<'_> {
    ("sans-serif", size).into_font().color(colour).pos(Pos::new(HPos::Left, VPos::Center))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::report::tests::report;

    /// The centres of the points, in the order of drawing.
    fn points(svg: &str) -> Vec<(i32, i32)> {
        let number = |line: &str, index| line.split('"').nth(index).unwrap().parse().unwrap();
        let circles = svg.lines().filter(|line| line.starts_with("<circle cx="));
        circles.map(|line| (number(line, 1), number(line, 3))).collect()
    }

    #[test]
    fn every_result_is_a_point_in_each_panel_at_its_height() {
        let svg = render(&report(&[(64, 1, &[100]), (64, 2, &[50]), (64, 4, &[50])])).unwrap();
        let points = points(&svg);
        assert_eq!(points.len(), 3 + 3 + 1, "two panels and the legend");
        for panel in points.chunks_exact(3) {
            assert!(panel[0].0 < panel[1].0 && panel[1].0 < panel[2].0, "{panel:?}");
            assert!(panel[0].1 > panel[1].1 && panel[1].1 == panel[2].1, "{panel:?}");
        }
        assert!(svg.contains("ideal") && svg.contains("64 × 64"));
    }

    #[test]
    fn a_single_result_can_be_drawn() {
        assert_eq!(points(&render(&report(&[(1, 1, &[100])])).unwrap()).len(), 3);
    }

    #[test]
    fn the_processors_name_stays_text() {
        let mut report = report(&[(64, 1, &[100])]);
        report.machine.cpu = "<b>R&D\u{7}".into();
        let svg = render(&report).unwrap();
        assert!(svg.contains("&lt;b&gt;R&amp;D") && !svg.contains('\u{7}'));
    }
}
