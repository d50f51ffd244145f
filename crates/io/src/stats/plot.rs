//! The population curve as SVG.

use std::io::{self, Write};

use plotters::prelude::*;

use super::curve::{Curve, Sample};
use super::number::with_commas;

const SIZE: (u32, u32) = (880, 460);
/// Plotters rounds to whole units, which makes a curve ragged, so a pixel is this many units.
const UNITS: u32 = 4;
const TITLE_CHARS: usize = 80;
/// Past this generation the axis counts from the run's start, because an `f64` is too imprecise.
const LARGEST_ABSOLUTE: u64 = 1_000_000_000_000;

/// Labels from this value up use an exponent, because an `f64` would get their last digits wrong.
const LONGEST_LABEL: f64 = 1e15;

const CURVE: RGBColor = RGBColor(32, 112, 192);
const TEXT: RGBColor = RGBColor(36, 41, 47);
const FAINT_TEXT: RGBColor = RGBColor(96, 105, 115);
const GRID: RGBColor = RGBColor(228, 232, 236);

/// Collects the population over a run, and draws its curve.
///
/// However long the run, it keeps only a few thousand samples: the lowest and the highest of each
/// interval.
#[derive(Clone, Debug)]
pub struct PopulationPlot {
    title: String,
    curve: Curve,
}

impl PopulationPlot {
    /// An empty plot. The title may be any text; a long one is cut short.
    pub fn new(title: &str) -> Self {
        let unfit_for_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let mut title = title.replace(unfit_for_xml, "\u{fffd}");
        if let Some((cut, _)) = title.char_indices().nth(TITLE_CHARS) {
            title.replace_range(cut.., "…");
        }
        Self { title, curve: Curve::default() }
    }

    /// Adds a sample, unless the latest is of the same generation.
    pub fn record(&mut self, generation: u64, population: impl Into<u128>) {
        self.curve.push(Sample { generation, population: population.into() });
    }

    /// Draws the curve so far.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_svg(&self, mut out: impl Write) -> io::Result<()> {
        let mut svg = String::new();
        self.draw(&mut svg).map_err(io::Error::other)?;
        let size = |units| format!(r#"width="{}" height="{}""#, SIZE.0 * units, SIZE.1 * units);
        out.write_all(svg.replacen(&size(UNITS), &size(1), 1).as_bytes())?;
        out.flush()
    }

    fn draw(&self, svg: &mut String) -> Result<(), DrawingAreaErrorKind<io::Error>> {
        let samples = self.curve.points();
        let [first, last] =
            [samples.first(), samples.last()].map(|end| end.map_or(0, |s| s.generation));
        let peak = samples.iter().map(|sample| sample.population).max().unwrap_or(0);
        let origin = if last > LARGEST_ABSOLUTE { first } else { 0 };
        let point =
            |sample: &Sample| ((sample.generation - origin) as f64, sample.population as f64);
        let (left, right) = ((first - origin) as f64, (last - origin) as f64);
        let top = (peak as f64 * 1.06).max(1.0);

        // Plotters multiplies a font's size by 1 / 1.24 on its way into the file.
        let font =
            |pixels: u32, color| ("sans-serif", pixels * UNITS * 5 / 4).into_font().color(color);
        let label_width =
            |value: f64| 8 * label(&value.floor().min(LONGEST_LABEL - 1.0)).len() as u32;
        let area =
            SVGBackend::with_string(svg, (SIZE.0 * UNITS, SIZE.1 * UNITS)).into_drawing_area();
        area.fill(&WHITE)?;
        let plot_left = 52 + label_width(top);
        area.draw_text(&self.title, &font(17, &TEXT), place(plot_left, 16))?;
        area.draw_text(&summary(&samples, peak), &font(13, &FAINT_TEXT), place(plot_left, 41))?;

        let mut chart = ChartBuilder::on(&area)
            .margin(12 * UNITS)
            .margin_top(70 * UNITS)
            .margin_right((20 + label_width(right) / 2) * UNITS)
            .x_label_area_size(46 * UNITS)
            .y_label_area_size((plot_left - 12) * UNITS)
            .build_cartesian_2d(left..right.max(left + 1.0), 0.0..top)?;
        let (x_ticks, y_ticks) = (640 / (label_width(right) + 24), 8.0);
        chart
            .configure_mesh()
            .x_labels(f64::from(x_ticks.min(11)).min(right - left + 1.0).max(2.0) as usize)
            .y_labels(f64::min(y_ticks, top + 1.0) as usize)
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .x_desc(match origin {
                0 => "generation".into(),
                _ => format!("generations after {}", with_commas(origin)),
            })
            .y_desc("population")
            .label_style(font(12, &FAINT_TEXT))
            .axis_desc_style(font(13, &TEXT))
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(UNITS))
            .axis_style(FAINT_TEXT.stroke_width(UNITS))
            .set_all_tick_mark_size(4 * UNITS)
            .draw()?;

        let line = || samples.iter().map(point);
        let below: Vec<_> = line().chain([(right, 0.0), (left, 0.0)]).collect();
        chart.draw_series([Polygon::new(below, CURVE.mix(0.1))])?;
        chart.draw_series(LineSeries::new(line(), CURVE.stroke_width(3 * UNITS / 2)))?;
        chart.draw_series(
            line().next_back().map(|end| Circle::new(end, 3 * UNITS, CURVE.filled())),
        )?;
        area.present()
    }
}

fn place(x: u32, y: u32) -> (i32, i32) {
    ((x * UNITS) as i32, (y * UNITS) as i32)
}

fn summary(samples: &[Sample], peak: u128) -> String {
    let (Some(first), Some(last)) = (samples.first(), samples.last()) else {
        return "no samples".into();
    };
    let [first, peak, last] = [first.population, peak, last.population].map(with_commas);
    format!("first {first} · peak {peak} · last {last}")
}

/// A tick's label, which is empty if the tick is at a fraction of a cell or of a generation.
fn label(value: &f64) -> String {
    let whole = value.round();
    if whole >= LONGEST_LABEL {
        format!("{whole:.2e}")
    } else if (value - whole).abs() < 0.01 {
        with_commas(whole as u128)
    } else {
        String::new()
    }
}
