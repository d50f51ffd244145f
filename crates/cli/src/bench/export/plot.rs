//! The results as an SVG, with one panel for each metric against the number of threads. A line's
//! colour shows its size, and its dash pattern shows its report and back end.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::table::letter;
use crate::bench::report::scaling::Scaling;
use crate::bench::report::{Measurement, Report};
use crate::messages::human;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const WIDTH: u32 = 960;
/// The height of each report's heading.
const HEADING_HEIGHT: u32 = 56;
const PANEL_HEIGHT: u32 = 340;
const MARGIN: i32 = 24;
const LEGEND_COLUMNS: usize = 3;
const LEGEND_ROW_HEIGHT: u32 = 24;

/// With more threads than this, the axes are logarithmic.
const MAX_LINEAR_THREADS: usize = 12;

/// The dash and gap lengths of each line style but the first, which is solid.
const DASHES: [(u32, u32); 3] = [(8, 5), (2, 4), (16, 4)];

const TEXT: RGBColor = RGBColor(0x22, 0x22, 0x22);
const FAINT_TEXT: RGBColor = RGBColor(0x77, 0x77, 0x77);
const GRID: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);
/// The ideal line is wide and pale, so that it still shows under a measured line on top of it.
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

/// One series, and how it is drawn.
struct Line<'a> {
    name: String,
    results: &'a [Measurement],
    colour: RGBColor,
    dashes: Option<(u32, u32)>,
}

struct Panel {
    caption: &'static str,
    value: fn(&Measurement) -> Option<f64>,
    /// The slowest and the fastest sample.
    range: Option<fn(&Measurement) -> [f64; 2]>,
    /// The ideal value, as a function of the number of threads.
    ideal: Option<fn(f64) -> f64>,
    /// Whether the values grow with the threads. If not, they are fractions, shown as percentages.
    grows: bool,
}

/// The whole SVG document.
pub(crate) fn render(reports: &[Report]) -> Result<String> {
    let lines = lines(reports);
    let mut panels = panels(reports.iter().all(Report::is_dense));
    panels.retain(|panel| shown(&lines).any(|result| (panel.value)(result).is_some()));
    let heading_height = HEADING_HEIGHT * reports.len() as u32 + 16;
    let panel_rows = panels.len().div_ceil(2).max(1);
    let panels_height = PANEL_HEIGHT * panel_rows as u32;
    let legend_height = (lines.len() + 1).div_ceil(LEGEND_COLUMNS) as u32 * LEGEND_ROW_HEIGHT + 40;
    let mut svg = String::new();
    {
        let size = (WIDTH, heading_height + panels_height + legend_height);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        draw_headings(&page, reports)?;
        let (body, legend) =
            page.split_vertically(heading_height).1.split_vertically(panels_height);
        for (panel, area) in panels.iter().zip(body.split_evenly((panel_rows, 2))) {
            panel.draw(&area, &lines)?;
        }
        draw_legend(&legend, &lines)?;
        page.present()?;
    }
    Ok(svg)
}

fn panels(dense: bool) -> Vec<Panel> {
    let share =
        |caption, value| Panel { caption, value, range: None, ideal: Some(|_| 1.0), grows: false };
    let speed = match dense {
        true => Panel {
            caption: "Cell updates per second (median and range)",
            value: |result| Some(result.speed.median),
            range: Some(|result| [result.speed.min, result.speed.max]),
            ideal: None,
            grows: true,
        },
        false => Panel {
            caption: "Generations per second",
            value: |result| result.generations_per_second,
            range: None,
            ideal: None,
            grows: true,
        },
    };
    vec![
        Panel {
            caption: "Speed-up over one thread",
            value: |result| result.metrics.speedup,
            range: None,
            ideal: Some(|threads| threads),
            grows: true,
        },
        share("Efficiency", |result| result.metrics.efficiency),
        speed,
        share("Share of the roof that logic or memory sets", |result| result.roof.roof_share),
    ]
}

fn lines(reports: &[Report]) -> Vec<Line<'_>> {
    /// Numbers the distinct keys in the order of their first appearance.
    fn number<K: PartialEq>(seen: &mut Vec<K>, key: K) -> usize {
        seen.iter().position(|old| *old == key).unwrap_or_else(|| {
            seen.push(key);
            seen.len() - 1
        })
    }
    let (mut lines, mut sizes, mut styles) = (Vec::new(), Vec::new(), Vec::new());
    for (source, report) in reports.iter().enumerate() {
        for results in report.series() {
            let first @ Measurement { width, height, backend, .. } = &results[0];
            let mut name = match report.scaling {
                Scaling::Strong => format!("{width} × {height}"),
                Scaling::Weak => {
                    format!("{width} × {} each", height / first.total_threads() as u64)
                }
            };
            let colour = COLOURS[number(&mut sizes, name.clone()) % COLOURS.len()];
            let style = number(&mut styles, (source, backend)).checked_sub(1);
            if report.only_backend().is_none() {
                name = format!("{name}, {backend}");
            }
            if reports.len() > 1 {
                name = format!("{}: {name}", letter(source));
            }
            lines.push(Line {
                name,
                results,
                colour,
                dashes: style.map(|style| DASHES[style % DASHES.len()]),
            });
        }
    }
    lines
}

impl<'a> Line<'a> {
    /// Leaves out results with idle threads, which would look like poor scaling.
    fn shown(&self) -> impl Iterator<Item = &'a Measurement> + use<'a> {
        self.results.iter().filter(|result| !result.has_idle_threads())
    }
}

fn shown<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = &'a Measurement> {
    lines.iter().flat_map(Line::shown)
}

/// How values are placed along an axis.
#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Linear,
    /// Ticks are at the powers of this base.
    Logarithmic(f64),
}

impl Axis {
    fn position(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Logarithmic(base) => value.log(base),
        }
    }

    fn value(self, position: f64) -> f64 {
        match self {
            Self::Linear => position,
            Self::Logarithmic(base) => base.powf(position.round()),
        }
    }
}

impl Panel {
    fn draw(&self, area: &Area, lines: &[Line]) -> Result<()> {
        // At least two, so that the axis and the ideal line have a length.
        let threads = lines
            .iter()
            .flat_map(|line| line.results)
            .map(Measurement::total_threads)
            .fold(2, usize::max);
        let x_axis =
            if threads > MAX_LINEAR_THREADS { Axis::Logarithmic(2.0) } else { Axis::Linear };
        let y_axis = match (x_axis, self.grows, self.ideal) {
            (Axis::Logarithmic(_), true, Some(_)) => x_axis,
            (Axis::Logarithmic(_), true, None) => Axis::Logarithmic(10.0),
            _ => Axis::Linear,
        };
        let at =
            |threads: usize, value: f64| (x_axis.position(threads as f64), y_axis.position(value));
        let ideal =
            self.ideal.map(|ideal| [1, threads].map(|threads| at(threads, ideal(threads as f64))));

        let ranges = shown(lines).filter_map(|result| Some(self.range?(result))).flatten();
        let values =
            shown(lines).filter_map(self.value).chain(ranges).map(|value| y_axis.position(value));
        let heights = values.chain(ideal.into_iter().flatten().map(|(_, height)| height));
        let (low, high) =
            heights.fold((f64::MAX, f64::MIN), |(low, high), y| (y.min(low), y.max(high)));
        let (low, high) = if y_axis == Axis::Linear {
            (0.0, high * 1.06)
        } else {
            (low.floor() - 0.1, high.ceil() + 0.1)
        };
        let [left, right] = [1, threads].map(|threads| x_axis.position(threads as f64));
        let padding = (right - left) * 0.06;

        area.draw_text(self.caption, &text(17, &TEXT), (MARGIN, 14))?;
        let mut chart = ChartBuilder::on(area)
            .margin(MARGIN)
            .margin_top(36)
            .margin_bottom(12)
            .x_label_area_size(44)
            .y_label_area_size(56)
            .build_cartesian_2d(left - padding..right + padding, low..high)?;
        // Limit the number of ticks, so that each falls on a whole number.
        let whole_numbers = |length: f64| (length as usize + 1).min(12);
        chart
            .configure_mesh()
            .x_labels(whole_numbers(right - left + padding))
            .y_labels(if y_axis == Axis::Linear { 8 } else { whole_numbers(high - low) })
            .x_label_formatter(&|&position| format!("{:.0}", x_axis.value(position)))
            .y_label_formatter(&|&position| self.label(y_axis.value(position)))
            .x_desc("Threads")
            .label_style(("sans-serif", 16, &TEXT))
            .axis_style(FAINT_TEXT)
            .bold_line_style(GRID)
            .max_light_lines(0)
            .draw()?;

        chart.draw_series(ideal.map(|ends| PathElement::new(ends, IDEAL)))?;
        for line in lines {
            let point =
                |result: &Measurement| Some(at(result.total_threads(), (self.value)(result)?));
            let points: Vec<_> = line.shown().filter_map(point).collect();
            chart.draw_series(line.shown().filter_map(|result| {
                let ends = self.range?(result).map(|value| at(result.total_threads(), value));
                Some(PathElement::new(ends, line.colour.mix(0.35).stroke_width(5)))
            }))?;
            let pixels = points.iter().map(|point| chart.backend_coord(point));
            let (x, y) = area.get_base_pixel();
            line.draw(area, &pixels.map(|pixel| (pixel.0 - x, pixel.1 - y)).collect::<Vec<_>>())?;
            chart.draw_series(
                points.iter().map(|&point| Circle::new(point, 4, line.colour.filled())),
            )?;
        }
        Ok(())
    }

    fn label(&self, value: f64) -> String {
        match self.grows {
            false => format!("{:.0}%", 100.0 * value),
            true if self.ideal.is_some() || value < 1000.0 => format!("{}", value as f32),
            true => human::rate(value),
        }
    }
}

impl Line<'_> {
    fn draw(&self, area: &Area, pixels: &[(i32, i32)]) -> Result<()> {
        let style = self.colour.stroke_width(2);
        match self.dashes {
            None => area.draw(&PathElement::new(pixels, style))?,
            Some((dash, gap)) => {
                area.draw(&DashedPathElement::new(pixels.iter().copied(), dash, gap, style))?
            }
        }
        Ok(())
    }
}

fn draw_headings(page: &Area, reports: &[Report]) -> Result<()> {
    for (source, report) in reports.iter().enumerate() {
        let mark = if reports.len() > 1 { format!("{}: ", letter(source)) } else { String::new() };
        let top = HEADING_HEIGHT as i32 * source as i32;
        let details = format!("{}; {}", report.machine, report.version_and_date());
        for (line, size, colour, y) in
            [(mark + &report.title(), 22, TEXT, 28), (details, 16, FAINT_TEXT, 54)]
        {
            // Shrink the font of a long line to fit. A letter is about 5/12 as wide as the font
            // size.
            let fitting = 12 * (WIDTH as usize - 2 * MARGIN as usize) / (5 * line.len());
            page.draw_text(
                &line,
                &text(fitting.clamp(1, size) as u32, &colour),
                (MARGIN, top + y),
            )?;
        }
    }
    Ok(())
}

/// The legend is below the panels, so that it hides no point.
fn draw_legend(area: &Area, lines: &[Line]) -> Result<()> {
    let column_width = (WIDTH as i32 - 2 * MARGIN) / LEGEND_COLUMNS as i32;
    let row = |index: usize| 12 + (index / LEGEND_COLUMNS) as i32 * LEGEND_ROW_HEIGHT as i32;
    let label = |index: usize, name: &str| -> Result<[(i32, i32); 2]> {
        let (x, y) = (MARGIN + (index % LEGEND_COLUMNS) as i32 * column_width, row(index));
        area.draw_text(name, &text(16, &TEXT), (x + 48, y))?;
        Ok([(x, y), (x + 40, y)])
    };
    area.draw(&PathElement::new(label(0, "ideal")?, IDEAL))?;
    for (line, index) in lines.iter().zip(1..) {
        line.draw(area, &label(index, &line.name)?)?;
    }
    if lines.iter().any(|line| line.shown().count() < line.results.len()) {
        let note = "A line ends where its board has too little work for more threads.";
        area.draw_text(note, &text(16, &FAINT_TEXT), (MARGIN, row(lines.len() + LEGEND_COLUMNS)))?;
    }
    Ok(())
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
        let svg = render(&[report(&[(64, 1, &[100]), (64, 2, &[50]), (64, 4, &[50])])]).unwrap();
        let points = points(&svg);
        let [speedup, efficiency, speed] = points.as_chunks::<3>().0 else { panic!("{points:?}") };
        for panel in [speedup, speed] {
            assert!(panel[0].0 < panel[1].0 && panel[1].0 < panel[2].0, "{panel:?}");
            assert!(panel[0].1 > panel[1].1 && panel[1].1 == panel[2].1, "{panel:?}");
        }
        assert!(efficiency[0].1 == efficiency[1].1 && efficiency[1].1 < efficiency[2].1);
        assert!(svg.contains("ideal") && svg.contains("64 × 64"));
    }

    #[test]
    fn doublings_of_many_threads_are_evenly_spaced() {
        let times: Vec<_> = (0..8).map(|power| [128 >> power]).collect();
        let results: Vec<_> = (0..8).map(|power| (65_536, 1 << power, &times[power][..])).collect();
        let svg = render(&[report(&results)]).unwrap();
        let steps: Vec<_> =
            points(&svg)[..8].windows(2).map(|p| (p[1].0 - p[0].0, p[0].1 - p[1].1)).collect();
        assert!(
            steps
                .iter()
                .all(|step| step.0.abs_diff(steps[0].0) <= 1 && step.1.abs_diff(steps[0].1) <= 1),
            "{steps:?}"
        );
        assert!(svg.contains("\n128\n") && svg.contains("\n64\n"));
    }

    #[test]
    fn threads_that_never_ran_are_left_out_with_a_note() {
        let mut report = report(&[(1, 1, &[100]), (1, 2, &[100])]);
        report.results[1].threads_used = 1;
        let mut reports = [report];
        let svg = render(&reports).unwrap();
        assert!(points(&svg).len() == 3 && svg.contains("too little work"));
        reports[0].results.remove(0);
        assert_eq!(points(&render(&reports).unwrap()), []);
    }

    #[test]
    fn the_processors_name_stays_text() {
        let mut report = report(&[(64, 1, &[100])]);
        report.machine.cpu = "<b>R&D\u{7}".into();
        let svg = render(&[report]).unwrap();
        assert!(svg.contains("&lt;b&gt;R&amp;D") && !svg.contains('\u{7}'));
    }
}
