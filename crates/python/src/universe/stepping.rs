//! Stepping, and counting on the way.

use std::ops::ControlFlow;

use bitlife_run::{Caveat, Error, Result, Task};
use numpy::PyArray1;
use pyo3::prelude::*;

use super::Universe;
use crate::arguments::Count;
use crate::array::check_memory;
use crate::errors::{Raise, invalid, warn};
use crate::signals::interruptibly;

impl Universe {
    pub(super) fn warn_if_edge_touched(&mut self, py: Python<'_>) -> PyResult<()> {
        if !self.watching_edge || !self.cells.touched_edge() {
            return Ok(());
        }
        self.watching_edge = false;
        warn(py, Caveat::TouchedEdge)
    }

    fn advance(&mut self, generations: u64, interrupted: &dyn Fn() -> bool) -> Result<()> {
        let watch =
            |_| if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let stepped = self.cells.step_watched(generations, watch);
        stepped.map_err(|error| Error::from(error).during(Task::Stepping(self.cells.generation())))
    }
}

#[pymethods]
impl Universe {
    /// Advances by `generations`, in place. One long step is faster than many short ones.
    ///
    /// After Ctrl-C or a MemoryError, the universe holds its last complete generation.
    ///
    /// >>> u = Universe.named("gosper-gun")
    /// >>> u.step(3 * 10**12)
    /// >>> u.population
    /// 500000000036
    #[pyo3(signature = (generations = Count(1)), text_signature = "($self, generations=1)")]
    fn step(&mut self, py: Python<'_>, generations: Count) -> PyResult<()> {
        interruptibly(py, |interrupted| self.advance(generations.0, interrupted))?.raise()?;
        self.warn_if_edge_touched(py)
    }

    /// Steps, and returns the populations on the way: now, after each `every` generations, and at
    /// the end.
    ///
    /// The array is of int64, or of Python's integers if a population is too large for that.
    ///
    /// >>> Universe.named("r-pentomino").populations(5, every=2)
    /// array([5, 7, 8, 9])
    #[pyo3(signature = (generations, every = Count(1)), text_signature = "($self, generations, every=1)")]
    fn populations<'py>(
        &mut self,
        py: Python<'py>,
        generations: Count,
        every: Count,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (Count(generations), Count(every @ 1..)) = (generations, every) else {
            return Err(invalid("every must be at least 1"));
        };
        if self.cells.rule().is_emulated_b0() {
            warn(
                py,
                "under this B0 rule the populations count the cells that differ from the background; on a finite board, literal_b0=True counts the live ones",
            )?;
        }
        let samples =
            usize::try_from(generations.div_ceil(every)).unwrap_or(usize::MAX).saturating_add(1);
        check_memory(&[samples], size_of::<u128>() + size_of::<i64>())?;
        let (mut exact, mut narrow) = (Vec::new(), Vec::<i64>::new());
        exact
            .try_reserve_exact(samples)
            .and(narrow.try_reserve_exact(samples))
            .map_err(std::io::Error::from)?;
        let sampled = interruptibly(py, |interrupted| {
            let mut left = generations;
            exact.push(self.cells.exact_population());
            while left > 0 && !interrupted() {
                self.advance(every.min(left), interrupted)?;
                left = left.saturating_sub(every);
                exact.push(self.cells.exact_population());
            }
            Result::<_>::Ok(())
        });
        sampled?.raise()?;
        self.warn_if_edge_touched(py)?;
        narrow.extend(exact.iter().map_while(|&population| i64::try_from(population).ok()));
        match narrow.len() == exact.len() {
            true => Ok(PyArray1::from_vec(py, narrow).into_any()),
            false => py.import("numpy")?.call_method1("array", (exact, "object")),
        }
    }
}
