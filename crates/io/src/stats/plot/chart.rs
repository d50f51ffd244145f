//! Curves over the generations as SVG, in a panel for each unit.

use std::io::{self, Write};
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axes, Axis};
use crate::stats::measure::Column;
use crate::stats::number::with_commas;

/// Sizes in pixels. The panels lie between the title and the labels of the generations.
const WIDTH: u32 = 880;
const TITLE_HEIGHT: u32 = 52;
const LABELS_HEIGHT: u32 = 58;
const ONLY_PANEL_HEIGHT: u32 = 350;
const PANEL_HEIGHT: u32 = 220;
const PANEL_GAP: u32 = 22;
const CHARACTER_WIDTH: u32 = 8;

/// Plotters rounds to whole units, which makes a curve ragged, so a pixel is this many units.
const UNITS: u32 = 4;
const TITLE_CHARS: usize = 80;
const VALUE_TICKS: usize = 7;
/// Past this generation a linear axis counts from the run's start, because an `f64` is too imprecise.
const LARGEST_ABSOLUTE: u64 = 1_000_000_000_000;

const TEXT: RGBColor = RGBColor(36, 41, 47);
const FAINT_TEXT: RGBColor = RGBColor(96, 105, 115);
const GRID: RGBColor = RGBColor(228, 232, 236);

/// Each panel's heading, and its columns with their colours.
const PANELS: [(&str, &[(Column, RGBColor)]); 4] = [
    ("population", &[(Column::Population, RGBColor(32, 112, 192))]),
    ("density", &[(Column::Density, RGBColor(124, 82, 190))]),
    (
        "cells per generation",
        &[(Column::Deaths, RGBColor(222, 104, 44)), (Column::Births, RGBColor(16, 146, 122))],
    ),
    (
        "bounding box",
        &[(Column::Height, RGBColor(196, 142, 20)), (Column::Width, RGBColor(70, 88, 112))],
    ),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

pub(super) struct Series {
    pub(super) column: Column,
    /// The generation, the value, and how far the band reaches to either side.
    pub(super) points: Vec<(u64, f64, f64)>,
}

struct Panel {
    heading: &'static str,
    series: Vec<(Series, RGBColor)>,
    values: Axis,
}

pub(super) struct Chart {
    title: String,
    subtitle: String,
    panels: Vec<Panel>,
    /// The generation that `generations` counts from.
    origin: u64,
    generations: Axis,
}

impl Chart {
    pub(super) fn new(
        title: &str,
        subtitle: String,
        axes: Axes,
        series: impl Iterator<Item = Series>,
    ) -> Self {
        let unfit_for_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let mut title = title.replace(unfit_for_xml, "\u{fffd}");
        if let Some((cut, _)) = title.char_indices().nth(TITLE_CHARS) {
            title.replace_range(cut.., "…");
        }
        let mut series: Vec<_> = series.collect();
        if axes == Axes::Logarithmic {
            series.iter_mut().for_each(|it| it.points.retain(|point| point.0 > 0));
        }
        let generations = series.iter().flat_map(|it| &it.points).map(|point| point.0);
        let (first, last) = generations.clone().min().zip(generations.max()).unwrap_or((1, 1));
        let origin = if last > LARGEST_ABSOLUTE && axes == Axes::Linear { first } else { 0 };
        let (left, right) = ((first - origin) as f64, (last - origin) as f64);
        let range = left..right.max(left + 1.0).max(left * (1.0 + 1e-12));

        let panels = PANELS.iter().filter_map(|&(heading, columns)| {
            let take = |&(column, color): &(Column, RGBColor)| {
                Some((series.swap_remove(series.iter().position(|it| it.column == column)?), color))
            };
            let series: Vec<_> = columns.iter().filter_map(take).collect();
            let is_whole = series.first()?.0.column != Column::Density;
            let values = Axis { range: range_of(&series, axes, is_whole), axes, is_whole };
            Some(Panel { heading, series, values })
        });
        let generations = Axis { range, axes, is_whole: true };
        Self { title, subtitle, panels: panels.collect(), origin, generations }
    }

    pub(super) fn write_svg(&self, mut out: impl Write) -> io::Result<()> {
        let panel_height = if self.panels.len() == 1 { ONLY_PANEL_HEIGHT } else { PANEL_HEIGHT };
        let height = TITLE_HEIGHT + panel_height * self.panels.len() as u32 + LABELS_HEIGHT;
        let mut svg = String::new();
        let backend = SVGBackend::with_string(&mut svg, (WIDTH * UNITS, height * UNITS));
        self.draw(backend.into_drawing_area(), panel_height).map_err(io::Error::other)?;
        let size = |units| format!(r#"width="{}" height="{}""#, WIDTH * units, height * units);
        out.write_all(svg.replacen(&size(UNITS), &size(1), 1).as_bytes())?;
        out.flush()
    }

    fn draw(&self, area: Area<'_>, panel_height: u32) -> Drawn {
        let widest = self.panels.iter().map(|panel| label_width(&panel.values)).max();
        let left = 52 + widest.unwrap_or(0);
        area.fill(&WHITE)?;
        area.draw_text(&self.title, &font(17, &TEXT), place(left, 16))?;
        area.draw_text(&self.subtitle, &font(13, &FAINT_TEXT), place(left, 41))?;
        for (panel, index) in self.panels.iter().zip(0..) {
            let top = TITLE_HEIGHT + index * panel_height;
            let area =
                area.clone().shrink(place(0, top), place(WIDTH, panel_height + LABELS_HEIGHT));
            self.draw_panel(panel, &area, left)?;
        }
        area.present()
    }

    /// The area reaches below the panel, to where its labels are if it is the last.
    fn draw_panel(&self, panel: &Panel, area: &Area<'_>, left: u32) -> Drawn {
        let is_last = self.panels.last().is_some_and(|last| last.heading == panel.heading);
        let right_margin = 20 + label_width(&self.generations) / 2;
        let mut chart = ChartBuilder::on(area)
            .margin(12 * UNITS)
            .margin_top(PANEL_GAP * UNITS)
            .margin_right(right_margin * UNITS)
            .x_label_area_size((LABELS_HEIGHT - 12) * UNITS)
            .y_label_area_size((left - 12) * UNITS)
            .build_cartesian_2d(self.generations.clone(), panel.values.clone())?;
        chart
            .configure_mesh()
            .x_labels((640 / (label_width(&self.generations) + 24)).clamp(2, 11) as usize)
            .y_labels(VALUE_TICKS)
            .x_label_formatter(&|&it| {
                if is_last { self.generations.label(it) } else { String::new() }
            })
            .y_label_formatter(&|&it| panel.values.label(it))
            .x_desc(match self.origin {
                _ if !is_last => String::new(),
                0 => "generation".into(),
                origin => format!("generations after {}", with_commas(origin)),
            })
            .y_desc(panel.heading)
            .label_style(font(12, &FAINT_TEXT))
            .axis_desc_style(font(13, &TEXT))
            .bold_line_style(GRID.stroke_width(UNITS))
            .axis_style(FAINT_TEXT.stroke_width(UNITS))
            .set_all_tick_mark_size(4 * UNITS)
            .draw()?;

        let mut legend_end = WIDTH - right_margin;
        for (Series { column, points }, color) in &panel.series {
            let line = |side: f64| {
                points.iter().map(move |&(generation, value, spread)| {
                    ((generation - self.origin) as f64, value + side * spread)
                })
            };
            if points.iter().any(|&(.., spread)| spread > 0.0) {
                let band: Vec<_> = line(1.0).chain(line(-1.0).rev()).collect();
                chart.draw_series([Polygon::new(band, color.mix(0.2))])?;
            } else if let ([_], Axes::Linear) = (&panel.series[..], panel.values.axes) {
                let base = line(0.0).next_back().into_iter().chain(line(0.0).next());
                let below: Vec<_> = line(0.0).chain(base.map(|(x, _)| (x, 0.0))).collect();
                chart.draw_series([Polygon::new(below, color.mix(0.1))])?;
            }
            let (line, is_shown) =
                (Vec::from_iter(line(0.0)), |it: &(f64, f64)| it.1 >= panel.values.range.start);
            let stroke = color.stroke_width(3 * UNITS / 2);
            chart.draw_series(
                line.split(|it| !is_shown(it)).map(|it| PathElement::new(it, stroke)),
            )?;
            let end = line.last().filter(|it| is_shown(it));
            chart.draw_series(end.map(|&end| Circle::new(end, 3 * UNITS, color.filled())))?;
            if !panel.heading.eq(column.name()) {
                let (name, corner) = (column.name(), Pos::new(HPos::Right, VPos::Bottom));
                let style = font(13, color).pos(corner);
                area.draw_text(&format!("━ {name}"), &style, place(legend_end, PANEL_GAP - 2))?;
                legend_end -= CHARACTER_WIDTH * (name.len() as u32 + 4);
            }
        }
        Ok(())
    }
}

/// The values that a panel shows, with some room around them.
fn range_of(series: &[(Series, RGBColor)], axes: Axes, is_whole: bool) -> Range<f64> {
    let points = series.iter().flat_map(|(series, _)| &series.points).filter(|point| point.1 > 0.0);
    let top = points.clone().map(|&(_, value, spread)| value + spread).reduce(f64::max);
    let bottom =
        points.map(|&(_, value, spread)| (value - spread).max(value / 2.0)).reduce(f64::min);
    let (bottom, top) = bottom.zip(top).unwrap_or((1.0, 1.0));
    match axes {
        Axes::Linear => 0.0..(top * 1.06).max(f64::from(is_whole)),
        Axes::Logarithmic => {
            let room = (top / bottom).powf(0.05).max(1.1);
            bottom / room..top * room
        }
    }
}

/// The pixels that an axis's longest label takes.
fn label_width(axis: &Axis) -> u32 {
    let lengths = axis.ticks(VALUE_TICKS).into_iter().map(|tick| axis.label(tick).len() as u32);
    CHARACTER_WIDTH * lengths.max().unwrap_or(0)
}

fn font(pixels: u32, color: &RGBColor) -> TextStyle<'static> {
    // Plotters multiplies a font's size by 1 / 1.24 on its way into the file.
    ("sans-serif", pixels * UNITS * 5 / 4).into_font().color(color)
}

fn place(x: u32, y: u32) -> (i32, i32) {
    ((x * UNITS) as i32, (y * UNITS) as i32)
}
