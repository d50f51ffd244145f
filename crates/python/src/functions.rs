//! The module's functions.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use bitlife_core::{Grid, Rule, Topology};
use bitlife_run::Generations;
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyTuple};

use crate::arguments::{Choice, Count};
use crate::array::{self, Array};
use crate::errors::{Raise, invalid};
use crate::settings::{self, Keywords, ThreadCount};
use crate::signals::interruptibly;
use crate::universe::Universe;

/// Returns the board after `generations` steps, as a new array of the same shape and type.
///
/// The board is an array of 0 and 1, indexed [y, x], or a list of lists. With leading axes it is a batch
/// of boards, which are stepped side by side. `generations` may then be an array, which is broadcast to
/// those axes.
///
/// The topology is "bounded" (dead edges),
/// "torus", "klein", "cross" or "sphere". By default it is that of the rule's suffix, or else
/// "bounded".
///
/// >>> step([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
/// array([[0, 1, 0],
///        [0, 1, 0],
///        [0, 1, 0]])
#[pyfunction]
#[pyo3(
    signature = (board, generations = None, rule = None, topology = None, *, threads = None),
    text_signature = "(board, generations=1, rule='B3/S23', topology='bounded', *, threads=None)"
)]
pub(crate) fn step<'py>(
    board: &Bound<'py, PyAny>,
    generations: Option<&Bound<'py, PyAny>>,
    rule: Option<&str>,
    topology: Option<Choice<Topology>>,
    threads: Option<ThreadCount>,
) -> PyResult<Bound<'py, PyAny>> {
    let (rule, suffix) = rule.map_or(Ok((Rule::LIFE, None)), parse_rule)?;
    let given = array::as_array(board)?;
    let before = Array::of(&given)?;
    let (arrays, descr) = (before.boards()?, given.dtype());
    let area = arrays.area();
    let grid = settings::grid(
        suffix,
        topology.map(|Choice(it)| it),
        Some((area.width, area.height)),
        Topology::Bounded,
    )?;
    if grid.bounds() != Some(area) {
        return Err(invalid(
            "step needs a grid of the array's own size; for another, use Universe.from_numpy",
        ));
    }
    let counts =
        generations.map_or(Ok(vec![1]), |it| counts_for(it, &given.shape()[..given.ndim() - 2]))?;
    let generations = if let [count] = counts[..] {
        Generations::Same(count)
    } else {
        Generations::Each(&counts)
    };
    let (after, options) = (Array::empty(given.shape(), &descr)?, settings::threads(threads));
    let (reading, mut writing) = (before.bytes()?.try_readonly()?, after.bytes()?.try_readwrite()?);
    let bytes = (reading.as_slice()?, writing.as_slice_mut()?);
    let stepped = interruptibly(board.py(), |interrupted| {
        arrays.step(bytes, (grid, rule), generations, &options, interrupted)
    })?;
    stepped.map_err(|error| array::exception_for(&given, &error))?;
    after.finish(&descr)
}

/// The generations: one number, or one for each board of a batch with these leading axes.
fn counts_for(generations: &Bound<'_, PyAny>, axes: &[usize]) -> PyResult<Vec<u64>> {
    let py = generations.py();
    let is_plain = generations.is_instance_of::<PyInt>() || generations.is_instance_of::<PyFloat>();
    let array = (!is_plain).then(|| array::as_array(generations)).transpose()?;
    let Some(array) = array.filter(|array| array.ndim() > 0) else {
        return Ok(vec![generations.extract::<Count>()?.0]);
    };
    let shape = PyTuple::new(py, axes)?;
    let each =
        py.import("numpy")?.call_method1("broadcast_to", (&array, &shape)).map_err(|_| {
            invalid(format!(
                "generations of shape {:?} do not fit a batch of shape {axes:?}",
                array.shape()
            ))
        })?;
    let each: Vec<Count> = each.call_method0("ravel")?.call_method0("tolist")?.extract()?;
    Ok(each.into_iter().map(|Count(count)| count).collect())
}

/// Parses a rule and caches the last one. Parsing takes as long as stepping a small array, and a
/// loop usually passes the same rule each time.
fn parse_rule(text: &str) -> PyResult<(Rule, Option<Grid>)> {
    thread_local! {
        static LAST: RefCell<(String, Rule, Option<Grid>)> = RefCell::new((Rule::LIFE.to_string(), Rule::LIFE, None));
    }
    LAST.with_borrow_mut(|last| {
        if last.0 != text {
            let (rule, grid) = Rule::parse_with_grid(text).raise()?;
            *last = (text.into(), rule, grid);
        }
        Ok((last.1, last.2))
    })
}

/// Reads a file in any of bitlife's formats, optionally gzipped, into a Universe.
///
/// The keywords override what the file says. Besides those of Universe, there are `width` and
/// `height` for a board to put the pattern on, `center` to ignore its position, `clip` to drop
/// cells that lie off the board, `alive` to name the live character of a text picture, and `format`
/// for a text that could be in more than one format.
///
/// >>> Universe.named("acorn").save("acorn.rle")
/// >>> load("acorn.rle", width=20, height=10)
/// <bitlife.Universe B3/S23:T20,10, generation 0, population 7>
#[pyfunction]
#[pyo3(signature = (path, **settings))]
pub(crate) fn load(
    py: Python<'_>,
    path: PathBuf,
    settings: Option<&Bound<'_, PyDict>>,
) -> PyResult<Universe> {
    Universe::read(
        py,
        &path.display().to_string(),
        || File::open(&path),
        Keywords(settings).reader()?,
    )
}

/// The names that Universe.named knows, each with what its pattern does.
///
/// >>> patterns()["gosper-gun"]
/// 'glider gun of period 30'
#[pyfunction]
pub(crate) fn patterns() -> BTreeMap<&'static str, String> {
    bitlife_run::objects::patterns().into_iter().collect()
}
