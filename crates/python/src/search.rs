//! Searching soups.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use bitlife_census::{Report, Search};
use bitlife_core::Options;
use bitlife_run::Checkpoint;
use bitlife_run::objects::{SearchPlan, search_of};
use pyo3::prelude::*;

use crate::arguments::Count;
use crate::errors::{Raise, invalid};
use crate::json;
use crate::settings::{self, ThreadCount};
use crate::signals::interruptibly;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// Runs apgsearch's soups from number `first` on, and returns what they leave.
///
/// With a `checkpoint`, the results are saved to that file every minute, at the end and on Ctrl-C, and
/// a later call resumes from it. Universe.named opens any soup by its name.
///
/// >>> report = search("k_test", 100)
/// >>> report["objects"][0]["name"], Universe.named(report["longest_lived"][0]["soup"]).generation
/// ('block', 0)
#[pyfunction]
#[pyo3(
    signature = (prefix, soups, *, first = Count(0), symmetry = "C1", rule = "B3/S23", checkpoint = None, threads = None),
    text_signature = "(prefix, soups, *, first=0, symmetry='C1', rule='B3/S23', checkpoint=None, threads=None)"
)]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub(crate) fn search<'py>(
    py: Python<'py>,
    prefix: &str,
    soups: Count,
    first: Count,
    symmetry: &str,
    rule: &str,
    checkpoint: Option<PathBuf>,
    threads: Option<ThreadCount>,
) -> PyResult<Bound<'py, PyAny>> {
    let end = first
        .0
        .checked_add(soups.0)
        .ok_or_else(|| invalid("the last soup's number is too large"))?;
    let mut plan = SearchPlan::new(first.0..end);
    plan.checkpoint = checkpoint.map(|path| Checkpoint::new(path, CHECKPOINT_INTERVAL));
    let options = settings::threads(threads);
    let mut search =
        Search::new(prefix, symmetry.parse().raise()?, rule.parse().raise()?, &options).raise()?;
    let ran = interruptibly(py, |interrupted| {
        plan.resume(&mut search)?;
        plan.carry_out(&mut search, &mut |_| {
            if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    });
    ran?.raise()?;
    json::to_python(py, &search.report())
}

/// Adds up the results of different soups of one search.
///
/// >>> halves = [search("k_test", 50, first=first) for first in (0, 50)]
/// >>> merge_searches(halves) == search("k_test", 100)
/// True
#[pyfunction]
pub(crate) fn merge_searches<'py>(reports: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let all: Vec<Report> = json::from_python(reports)?;
    let first = all.first().ok_or_else(|| invalid("there is nothing to merge"))?;
    let mut search = search_of(first, &Options::new()).raise()?;
    all.iter().try_for_each(|report| search.merge(report)).raise()?;
    json::to_python(reports.py(), &search.report())
}
