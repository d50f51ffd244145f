//! The class `Universe` and its properties.

mod combining;
mod constructors;
mod editing;
mod indexing;
mod objects;
mod pictures;
mod saving;
mod stepping;

use bitlife_core::{Rect, Rule};
use bitlife_io::Comment;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

pub(crate) use self::pictures::Animation;
use crate::arguments::Count;
use crate::errors::{Raise, invalid};
use crate::settings::Config;

/// Cells on a board or on the infinite plane, with their rule and generation.
///
/// Called with a width and a height it is an empty torus, and without them an empty plane. See also
/// random, from_numpy, from_text, named and bitlife.load, which all take these keywords:
///
/// rule
///     Such as "B36/S23", "B2-a/S12" or "B3/S23:T30+5,20".
/// topology
///     "bounded" (dead edges), "torus", "klein", "cross", "sphere" or "infinite".
/// literal_b0
///     True applies a B0 rule as written. False stores the cells that differ from the background,
///     as Golly does. The default is True on a finite board, except for Golly's files.
/// threads, engine, max_memory
///     These affect speed and memory, never the cells. The engine is "auto", "dense", "sparse" or
///     "hashlife". The defaults are every hardware thread, "auto", and 90% of the free memory.
///
/// x grows to the right and y downwards, and (0, 0) is the middle of a board. A region is
/// (x, y, width, height), and must be on the board. Universes are equal if their grids, rules and
/// cells are.
///
/// On a finite board, u[y, x] reads and writes cells as u.to_numpy()[y, x] has them: from the top left,
/// with slices, and with no negative index. Two universes of one grid combine with &, |, ^ and -.
///
/// >>> u = Universe(8, 6, topology="bounded")
/// >>> u.bounds
/// Rect(x=-4, y=-3, width=8, height=6)
#[pyclass(module = "bitlife")]
pub(crate) struct Universe {
    cells: bitlife_core::Universe,
    /// They are written into the files that it is saved to.
    comments: Vec<Comment>,
    config: Config,
    seed: Option<u64>,
    /// Whether it is a pattern on a board with dead edges, and has not yet warned of reaching one.
    watching_edge: bool,
}

/// Creates an instance of one of the package's named tuples.
fn named_tuple<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl IntoPyObject<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    // Bypass the class's own constructor. That is Python code, which could release the
    // interpreter's lock.
    py.get_type::<PyTuple>()
        .call_method1("__new__", (py.import("bitlife")?.getattr(class)?, fields))
}

fn rect(py: Python<'_>, rect: Option<Rect>) -> PyResult<Option<Bound<'_, PyAny>>> {
    rect.map(|Rect { x, y, width, height }| named_tuple(py, "Rect", (x, y, width, height)))
        .transpose()
}

#[pymethods]
impl Universe {
    /// The generation number. Setting it changes no cell.
    #[getter]
    fn generation(&self) -> u64 {
        self.cells.generation()
    }

    #[setter]
    fn set_generation(&mut self, generation: Count) {
        self.cells.set_generation(generation.0);
    }

    /// The rule in its canonical spelling, without the grid. Setting it changes no cell.
    #[getter]
    fn rule(&self) -> String {
        self.cells.rule().to_string()
    }

    #[setter]
    fn set_rule(&mut self, text: &str) -> PyResult<()> {
        let (rule, suffix) = Rule::parse_with_grid(text).raise()?;
        if suffix.is_some_and(|grid| grid != self.cells.grid()) {
            return Err(invalid("a universe cannot change its grid; paste it into another"));
        }
        let rule = match self.config.b0 {
            Some(b0) => b0.apply(rule, self.cells.grid()).raise()?,
            None if self.cells.rule().is_emulated_b0() => rule.with_emulated_b0(),
            None => rule,
        };
        self.cells.set_rule(rule).raise()
    }

    /// How the edges join.
    #[getter]
    fn topology(&self) -> String {
        self.cells.grid().topology().to_string()
    }

    /// The size and the topology as a rule's suffix, such as ":T30,20"; "" for the infinite plane.
    #[getter]
    fn grid(&self) -> String {
        self.cells.grid().to_string()
    }

    /// The whole board, or None if a side is infinite.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        rect(py, self.cells.grid().bounds())
    }

    /// The smallest region that holds the live cells, or None if there are none.
    #[getter]
    fn bounding_box<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        rect(py, py.detach(|| self.cells.bounding_box()))
    }

    /// The exact number of live cells.
    #[getter]
    fn population(&self, py: Python<'_>) -> u128 {
        py.detach(|| self.cells.exact_population())
    }

    /// 16 hex digits that depend only on which cells are alive, as on the command line; None if
    /// they are too many to list. For a huge pattern it takes some seconds.
    #[getter]
    fn digest(&self, py: Python<'_>) -> Option<String> {
        py.detach(|| Some(self.cells.try_digest().ok()?.to_string()))
    }

    /// The seed of the last soup from random or sow, or None. A file or a pickle does not keep it.
    #[getter]
    fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// The engine in use at the moment: "dense", "sparse" or "hashlife".
    #[getter]
    fn engine(&self) -> String {
        self.cells.engine().to_string()
    }

    /// The threads that the last generation used.
    #[getter]
    fn threads(&self) -> usize {
        self.cells.threads()
    }

    /// The bytes that count against max_memory.
    #[getter]
    fn memory_used(&self) -> u64 {
        self.cells.memory_used()
    }

    /// The memory limit in bytes. It can be raised, for instance to continue after a MemoryError.
    #[getter]
    fn max_memory(&self) -> u64 {
        self.cells.options().get_max_memory().unwrap_or(u64::MAX)
    }

    #[setter]
    fn set_max_memory(&mut self, bytes: Count) -> PyResult<()> {
        self.cells.set_max_memory(bytes.0).raise()?;
        self.config.max_memory = Some(bytes.0);
        Ok(())
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> bool {
        py.detach(|| self.cells == other.cells)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<bitlife.Universe {}>", self.description(py))
    }
}

impl Universe {
    fn description(&self, py: Python<'_>) -> String {
        let (rule, grid, generation, population) =
            (self.rule(), self.grid(), self.generation(), self.population(py));
        format!("{rule}{grid}, generation {generation}, population {population}")
    }
}
