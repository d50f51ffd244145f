//! The function `ensemble`.

use std::ops::ControlFlow;

use bitlife_census::Until;
use bitlife_io::stats::{Column, Value};
use bitlife_run::objects::FateKeys;
use bitlife_run::{Ensemble, Goal, Member};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Choice, Count};
use crate::errors::{Raise, invalid};
use crate::measures::{self, Measures, Samples, Spacing};
use crate::settings::Keywords;
use crate::signals::interruptibly;

/// The most runs in one call.
const MOST_SEEDS: usize = 1 << 24;

/// Measures the soups of many seeds, as Universe.measure does one. Small soups run side by side on the
/// threads. The other keywords are those of Universe.random.
///
/// The result has the arrays "seed" and "generation", and each measure as an array [run, sample].
///
/// With until="stable" or "cycle", a run ends there and repeats its last sample, and `generations` is a
/// limit that may be left out. The result then also has "lifespan", or "period" and "cycle_start",
/// which are NaN where none was found.
///
/// >>> ensemble(16, 16, range(3), 100, every=50)["population"].shape
/// (3, 3)
#[pyfunction]
#[pyo3(
    signature = (width, height, seeds, generations = None, measures = Measures::default(), *, every = None, until = None, density = 0.5, **settings),
    text_signature = "(width, height, seeds, generations=None, measures=(), *, every=1, until=None, density=0.5, **settings)"
)]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub(crate) fn ensemble<'py>(
    width: Count,
    height: Count,
    seeds: &Bound<'py, PyAny>,
    generations: Option<Count>,
    measures: Measures,
    every: Option<Spacing>,
    until: Option<Choice<Until>>,
    density: f64,
    settings: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, settings) = (seeds.py(), Keywords(settings).settings()?);
    let seeds = seeds.try_iter()?.take(MOST_SEEDS + 1).map(|seed| Ok(seed?.extract::<Count>()?.0));
    let seeds = seeds.collect::<PyResult<Vec<_>>>()?;
    if seeds.len() > MOST_SEEDS {
        return Err(invalid(format!("an ensemble has at most {MOST_SEEDS} seeds")));
    }
    let mut plan = measures::plan(
        generations.map_or(Goal::Unlimited, |it| Goal::Advance(it.0)),
        measures,
        every,
    );
    plan.until = until.map(|Choice(until)| until);
    match (generations, plan.until) {
        (None, None) => return Err(invalid("give the generations, or until")),
        (_, None) => measures::check_room(seeds.len() as u64, plan.samples(0).raise()?)?,
        _ => {}
    }
    let start = settings.soup((width, height), 0, density)?;
    let ensemble = Ensemble::new(start, seeds.iter().map(|&seed| seed..=seed).collect());
    let ensemble = ensemble.expect("the start is a soup");
    measures::warn_if_emulated(py, ensemble.rule())?;

    let (mut runs, mut fates, options) = (Vec::new(), Vec::new(), settings.config.options());
    let work = |member: &mut Member<'_>| {
        let mut samples = Samples::new();
        let stop = plan.observe(&mut member.simulation, &mut |it| {
            measures::push(&mut samples, it.generation, it.measured)
        })?;
        Ok((samples, plan.until.map(|until| FateKeys::new(until, stop.fate()))))
    };
    let ran = interruptibly(py, |interrupted| {
        let mut collect = |(samples, fate)| {
            runs.push(samples);
            fates.extend(fate);
            Ok(())
        };
        let watch =
            |_| if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        ensemble.map(&options, &work, &mut collect, &watch)
    });
    ran?.raise()?;

    let table = measures::table(py, &plan.measures, &runs)?;
    for column in Column::of(&plan.measures) {
        let shape = (runs.len(), table.as_any().get_item("generation")?.len()?);
        table.set_item(
            column.name(),
            table.as_any().get_item(column.name())?.call_method1("reshape", shape)?,
        )?;
    }
    table.set_item(
        "seed",
        measures::array_of(py, seeds.iter().map(|&it| Value::Whole(it.into())), true)?,
    )?;
    let add = |key: &str, of: fn(&FateKeys) -> Option<u64>| {
        let values =
            fates.iter().map(|fate| of(fate).map_or(Value::Unknown, |it| Value::Whole(it.into())));
        table.set_item(key, measures::array_of(py, values, false)?)
    };
    match plan.until {
        Some(Until::Stable) => add("lifespan", |fate| fate.lifespan?)?,
        Some(Until::Cycle) => {
            add("period", |fate| fate.cycle.as_ref()?.period)?;
            add("cycle_start", |fate| fate.cycle.as_ref()?.cycle_start)?;
        }
        None => {}
    }
    Ok(table)
}
