//! The arguments that say what to measure, and the samples as arrays.

use bitlife_core::Rule;
use bitlife_io::stats::{Column, Measure, Measured, Value};
use bitlife_run::{Error, Every, Goal, Plan};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Count, Parsed};
use crate::array::check_memory;
use crate::errors::{invalid, warn};

/// A run's generations, each with its measures.
pub(crate) type Samples = Vec<(u64, Measured)>;

/// The largest integer below which a float holds every one.
const EXACT_IN_FLOAT: i128 = 1 << 53;

/// A number of generations, or a ratio such as `"1.1x"`.
#[derive(Clone, Copy)]
pub(crate) struct Spacing(pub(crate) Every);

impl FromPyObject<'_, '_> for Spacing {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = value.extract::<&str>() {
            return text.parse().map(|ratio| Self(Every::Geometric(ratio))).map_err(invalid);
        }
        let stride = value.extract::<Count>()?.0.try_into();
        stride.map(|it| Self(Every::Linear(it))).map_err(|_| invalid("every must be at least 1"))
    }
}

/// A list of names, or one string of them with commas.
#[derive(Default)]
pub(crate) struct Measures(pub(crate) Vec<Measure>);

impl FromPyObject<'_, '_> for Measures {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.extract::<&str>() {
            Ok(text) => text.split(',').map(|name| name.parse().map_err(invalid)).collect(),
            Err(_) => value
                .try_iter()?
                .map(|name| Ok(name?.extract::<Parsed<_>>()?.0))
                .collect::<PyResult<_>>(),
        }
        .map(Self)
    }
}

pub(crate) fn plan(goal: Goal, Measures(measures): Measures, every: Option<Spacing>) -> Plan {
    let mut plan = Plan::new(goal);
    (plan.measures, plan.every) = (measures, every.map_or(Every::Auto, |Spacing(every)| every));
    plan
}

pub(crate) fn warn_if_emulated(py: Python<'_>, rule: Rule) -> PyResult<()> {
    let warning = "under this B0 rule the populations count the cells that differ from the background; \
                   on a finite board, literal_b0=True counts the live ones";
    if rule.is_emulated_b0() { warn(py, warning) } else { Ok(()) }
}

/// Fails unless there is memory for this many samples, and for their arrays.
pub(crate) fn check_room(runs: u64, samples: u64) -> PyResult<()> {
    let shape = [runs, samples].map(|side| side.try_into().unwrap_or(usize::MAX));
    check_memory(&shape[usize::from(runs == 1)..], 2 * size_of::<(u64, Measured)>())
}

pub(crate) fn push(
    samples: &mut Samples,
    generation: u64,
    measured: Measured,
) -> Result<(), Error> {
    samples.try_reserve(1).map_err(std::io::Error::from)?;
    samples.push((generation, measured));
    Ok(())
}

/// An array of int64, or of float64 for fractions and where a value may be unknown. It holds Python's own
/// objects if neither would be exact.
pub(crate) fn array_of(
    py: Python<'_>,
    values: impl Iterator<Item = Value> + Clone,
    is_whole: bool,
) -> PyResult<Bound<'_, PyAny>> {
    let integer = |value| if let Value::Whole(it) = value { i64::try_from(it).ok() } else { None };
    let float = |value: Value| match value {
        Value::Whole(EXACT_IN_FLOAT..) => None,
        value => Some(value.to_f64().unwrap_or(f64::NAN)),
    };
    let narrow = match is_whole {
        true => values
            .clone()
            .map(integer)
            .collect::<Option<_>>()
            .map(|it| PyArray1::<i64>::from_vec(py, it).into_any()),
        false => values
            .clone()
            .map(float)
            .collect::<Option<_>>()
            .map(|it| PyArray1::<f64>::from_vec(py, it).into_any()),
    };
    let exact = values.map(|value| if let Value::Whole(it) = value { Some(it) } else { None });
    narrow.map_or_else(
        || py.import("numpy")?.call_method1("array", (Vec::from_iter(exact), "object")),
        Ok,
    )
}

/// The key `generation`, and one for each column. With several `runs`, a column has a row for each, and
/// a run that has ended repeats its last sample.
pub(crate) fn table<'py>(
    py: Python<'py>,
    measures: &[Measure],
    runs: &[Samples],
) -> PyResult<Bound<'py, PyDict>> {
    let (table, none) = (PyDict::new(py), Vec::new());
    let longest = runs.iter().max_by_key(|run| run.last().map(|sample| sample.0)).unwrap_or(&none);
    check_room(runs.len() as u64, longest.len() as u64)?;
    let generations = longest.iter().map(|sample| Value::Whole(sample.0.into()));
    table.set_item("generation", array_of(py, generations, true)?)?;
    for column in Column::of(measures) {
        let held = runs
            .iter()
            .flat_map(|run| run.iter().chain(run.last().into_iter().cycle()).take(longest.len()));
        let is_whole = !matches!(column, Column::Births | Column::Deaths | Column::Density);
        table.set_item(
            column.name(),
            array_of(py, held.map(|sample| column.value(&sample.1)), is_whole)?,
        )?;
    }
    Ok(table)
}
