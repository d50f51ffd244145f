//! An axis of a chart, with its ticks and their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;

use crate::stats::number::with_commas;

/// Labels from this value up use an exponent, because an `f64` would get their last digits wrong.
const LONGEST_LABEL: f64 = 1e15;

/// How a plot spaces its generations and its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axes {
    /// Evenly, with the values from 0.
    Linear,
    /// By their logarithms, so that a power law is a straight line. Zeros are left out.
    Logarithmic,
}

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub(super) range: Range<f64>,
    pub(super) axes: Axes,
    /// Whether ticks may stand only at whole numbers.
    pub(super) is_whole: bool,
}

impl Axis {
    /// At most about `most` ticks, at round numbers.
    pub(super) fn ticks(&self, most: usize) -> Vec<f64> {
        let Range { start, end } = self.range;
        let mut ticks = RangedCoordf64::from(start..end).key_points(most);
        if self.axes == Axes::Logarithmic && end > 5.0 * start {
            let decades = start.log10().floor() as i32..end.log10().ceil() as i32 + 1;
            let (span, room) = ((end / start).log10(), most as f64);
            let digits: &[u8] = if 3.0 * span <= room { &[1, 2, 5] } else { &[1] };
            let stride = (span / room).ceil() as i32;
            let decades = decades.filter(|power| power % stride == 0);
            let round =
                |power| digits.iter().map(move |&digit| f64::from(digit) * 10_f64.powi(power));
            ticks = decades.flat_map(round).filter(|tick| (start..=end).contains(tick)).collect();
        }
        ticks.retain(|tick| !self.is_whole || (tick - tick.round()).abs() < 0.01);
        ticks
    }

    pub(super) fn label(&self, value: f64) -> String {
        let has_exponent = self.axes == Axes::Logarithmic && self.range.end > 1e7;
        match value {
            0.0 => "0".into(),
            // Rounding to `f32` removes the error that a tick's arithmetic has left.
            ..1e-4 | LONGEST_LABEL.. => format!("{:e}", value as f32),
            _ if has_exponent && value >= 1e3 => format!("{:e}", value as f32),
            _ if self.is_whole => with_commas(value.round() as u128),
            _ => (value as f32).to_string(),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        let [start, end, value] = [self.range.start, self.range.end, value.max(self.range.start)]
            .map(|it| if self.axes == Axes::Logarithmic { it.ln() } else { it });
        RangedCoordf64::from(start..end).map(&value, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks(hint.max_num_points())
        }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}
