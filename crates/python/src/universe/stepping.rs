//! Stepping, and counting on the way.

use std::ops::ControlFlow;

use bitlife_run::{Caveat, Error, Goal, HistoryShape, Local, Plan, Result, Sample, Task};
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::Universe;
use crate::arguments::{Count, Shown};
use crate::array::{self, Array};
use crate::errors::{Raise, warn};
use crate::measures::{self, Measures, Spacing};
use crate::signals::interruptibly;

impl Universe {
    pub(super) fn warn_if_edge_touched(&mut self, py: Python<'_>) -> PyResult<()> {
        if !self.watching_edge || !self.cells.touched_edge() {
            return Ok(());
        }
        self.watching_edge = false;
        warn(py, Caveat::TouchedEdge)
    }

    fn observe(
        &mut self,
        py: Python<'_>,
        plan: &Plan,
        mut visit: impl FnMut(&Sample<'_>) -> Result<()> + Send,
    ) -> PyResult<()> {
        let observed = interruptibly(py, |interrupted| {
            plan.observe(&mut Local::new(&mut self.cells, interrupted), &mut visit)
        });
        self.cells.stop_counting_changes();
        observed?.raise()?;
        self.warn_if_edge_touched(py)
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
        let stepped = interruptibly(py, |interrupted| {
            let watch =
                |_| if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
            self.cells.step_watched(generations.0, watch)
        });
        stepped?
            .map_err(|error| Error::from(error).during(Task::Stepping(self.cells.generation())))
            .raise()?;
        self.warn_if_edge_touched(py)
    }

    /// Steps, and returns the populations on the way: now, after each `every` generations, and at
    /// the end.
    ///
    /// The array is of int64, or of Python's integers if a population is too large for that.
    ///
    /// >>> Universe.named("r-pentomino").populations(5, every=2)
    /// array([5, 7, 8, 9])
    #[pyo3(signature = (generations, every = None), text_signature = "($self, generations, every=1)")]
    fn populations<'py>(
        &mut self,
        py: Python<'py>,
        generations: Count,
        every: Option<Spacing>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.measure(py, generations, Measures::default(), every)?.as_any().get_item("population")
    }

    /// Steps, and returns a dict of arrays with "generation", "population" and the other `measures`.
    ///
    /// "births" and "deaths" count the step into a generation, and are NaN in the first sample.
    /// "density" is that of the board, or on the infinite plane of the bounding box. "bounding-box"
    /// gives "x", "y", "width" and "height". The samples are `every` generations apart, or at the powers
    /// of a ratio such as "1.1x", and include the first and the last.
    ///
    /// >>> Universe.named("r-pentomino").measure(10, ["births"], every="2x")
    /// {'generation': array([ 0,  1,  2,  4,  8, 10]),
    ///  'population': array([ 5,  6,  7,  8, 18, 11]),
    ///  'births': array([nan,  2.,  3.,  2.,  9.,  6.])}
    #[pyo3(
        signature = (generations, measures = Measures::default(), every = None),
        text_signature = "($self, generations, measures=(), every=1)"
    )]
    fn measure<'py>(
        &mut self,
        py: Python<'py>,
        generations: Count,
        measures: Measures,
        every: Option<Spacing>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (plan, mut samples) =
            (measures::plan(Goal::Advance(generations.0), measures, every), Vec::new());
        measures::warn_if_emulated(py, self.cells.rule())?;
        measures::check_room(1, plan.samples(self.cells.generation()).raise()?)?;
        self.observe(py, &plan, |it| measures::push(&mut samples, it.generation, it.measured))?;
        measures::table(py, &plan.measures, &[samples])
    }

    /// Steps, and returns the cells of each sample as one array [time, y, x], by default of uint8.
    ///
    /// The samples are those of `measure`. Without a region the array covers the board, or on the
    /// infinite plane every cell that is alive in a sample.
    ///
    /// >>> Universe.named("glider").history(8, every=4).shape
    /// (3, 5, 5)
    #[pyo3(
        signature = (generations, every = None, *, region = None, dtype = None),
        text_signature = "($self, generations, every=1, *, region=None, dtype=None)"
    )]
    fn history<'py>(
        &mut self,
        py: Python<'py>,
        generations: Count,
        every: Option<Spacing>,
        region: Option<Shown>,
        dtype: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let plan = measures::plan(Goal::Advance(generations.0), Measures::default(), every);
        let Shown(region) = region.unwrap_or_default();
        self.check_shown(region)?;
        let shape = interruptibly(py, |interrupted| {
            plan.history_shape(&Local::new(&mut self.cells, interrupted), region)
        });
        let (HistoryShape { frames, region, .. }, descr) =
            (shape?.raise()?, array::descr(py, dtype)?);
        let shape =
            [frames, region.height, region.width].map(|it| it.try_into().unwrap_or(usize::MAX));
        let array = Array::empty(&shape, &descr)?;
        let (arrays, mut writing) = (array.boards()?, array.bytes()?.try_readwrite()?);
        let mut rest = writing.as_slice_mut()?;
        let frame_bytes = rest.len() / shape[0];
        self.observe(py, &plan, |sample| {
            let frame = rest.split_off_mut(..frame_bytes).zip(sample.board.as_universe());
            frame.map_or(Ok(()), |(bytes, cells)| {
                arrays.store(cells, (region.x, region.y), bytes, &|| false)
            })
        })?;
        array.finish(&descr)
    }
}
