//! What can be measured at a generation, and the columns that it fills.

use std::fmt;
use std::str::FromStr;

use bitlife_core::{Changes, Rect};

use crate::error::{Error, excerpt};

/// Something to measure at each sample of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The live cells. They are always counted.
    Population,
    /// The cells that came to life in the step into the generation.
    Births,
    /// The cells that died in that step.
    Deaths,
    /// The fraction of live cells on a finite board, or else within their bounding box.
    Density,
    /// The smallest rectangle around the live cells.
    BoundingBox,
}

impl Measure {
    fn columns(self) -> &'static [Column] {
        match self {
            Self::Population => &[Column::Population],
            Self::Births => &[Column::Births],
            Self::Deaths => &[Column::Deaths],
            Self::Density => &[Column::Density],
            Self::BoundingBox => &[Column::X, Column::Y, Column::Width, Column::Height],
        }
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Ok(match name.trim().to_ascii_lowercase().replace(['_', ' '], "-").as_str() {
            "population" => Self::Population,
            "births" => Self::Births,
            "deaths" => Self::Deaths,
            "density" => Self::Density,
            "bounding-box" | "bbox" | "box" => Self::BoundingBox,
            _ => {
                return Err(Error::malformed(format!(
                    "{} is none of population, births, deaths, density and bounding-box",
                    excerpt(name)
                )));
            }
        })
    }
}

/// What was measured at one generation. A population converts into it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measured {
    /// The live cells.
    pub population: u128,
    /// The births and deaths, if the step into this generation was counted.
    pub changes: Option<Changes>,
    /// See [`Measure::Density`].
    pub density: f64,
    /// It is empty if no cell is alive.
    pub bounding_box: Rect,
}

impl<T: Into<u128>> From<T> for Measured {
    fn from(population: T) -> Self {
        Self { population: population.into(), ..Self::default() }
    }
}

/// One number of a [`Measure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is a measure, or a field of the bounding box")]
pub enum Column {
    Population,
    Births,
    Deaths,
    Density,
    X,
    Y,
    Width,
    Height,
}

impl Column {
    /// The population, and then the columns of these measures, each once.
    pub fn of(measures: &[Measure]) -> Vec<Self> {
        let mut columns = vec![Self::Population];
        for &column in measures.iter().flat_map(|measure| measure.columns()) {
            columns.extend((!columns.contains(&column)).then_some(column));
        }
        columns
    }

    /// Its heading.
    pub fn name(self) -> &'static str {
        match self {
            Self::Population => "population",
            Self::Births => "births",
            Self::Deaths => "deaths",
            Self::Density => "density",
            Self::X => "x",
            Self::Y => "y",
            Self::Width => "width",
            Self::Height => "height",
        }
    }

    /// Its value in a sample.
    pub fn value(self, measured: &Measured) -> Value {
        // The whole plane has 2^126 cells, so every count fits.
        let count =
            |cells: Option<u128>| cells.map_or(Value::Unknown, |it| Value::Whole(it as i128));
        let Rect { x, y, width, height } = measured.bounding_box;
        match self {
            Self::Population => count(Some(measured.population)),
            Self::Births => count(measured.changes.map(|changes| changes.births)),
            Self::Deaths => count(measured.changes.map(|changes| changes.deaths)),
            Self::Density => Value::Fraction(measured.density),
            Self::X => Value::Whole(x.into()),
            Self::Y => Value::Whole(y.into()),
            Self::Width => Value::Whole(width.into()),
            Self::Height => Value::Whole(height.into()),
        }
    }
}

/// An entry of a [`Column`]. It is displayed as in a CSV file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// An exact number.
    Whole(i128),
    /// A density.
    Fraction(f64),
    /// Births or deaths that were not counted.
    Unknown,
}

impl Value {
    /// The nearest float, if it is known.
    pub fn to_f64(self) -> Option<f64> {
        match self {
            Self::Whole(number) => Some(number as f64),
            Self::Fraction(fraction) => Some(fraction),
            Self::Unknown => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(f),
            Self::Fraction(fraction) => fraction.fmt(f),
            Self::Unknown => Ok(()),
        }
    }
}
