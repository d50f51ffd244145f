//! The ways to make a universe.

use std::io::{self, Read};

use bitlife_core::{Grid, Rect, Topology};
use bitlife_io::{B0, Comment, Reader};
use bitlife_run::{Error, Input, Task};
use numpy::PyArrayMethods;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyDict, PyType};

use super::Universe;
use crate::arguments::{Count, Region, Seed};
use crate::array::{self, Array};
use crate::errors::{Raise, invalid, warn};
use crate::settings::{Config, Keywords, size};
use crate::signals::{Interruptible, interruptibly};

impl Universe {
    pub(super) fn of(
        cells: bitlife_core::Universe,
        comments: Vec<Comment>,
        config: Config,
    ) -> Self {
        Self { cells, comments, config, seed: None, watching_edge: false }
    }

    /// Reads the input that `open` gives, whose name goes into its errors and warnings.
    pub(crate) fn read<R: Read>(
        py: Python<'_>,
        name: &str,
        open: impl FnOnce() -> io::Result<R> + Send,
        (reader, config): (Reader, Config),
    ) -> PyResult<Self> {
        let reader = config.b0.into_iter().fold(reader, Reader::b0);
        let options = config.options();
        let reader = options.get_max_memory().into_iter().fold(reader, Reader::max_memory);
        let loaded = interruptibly(py, |interrupted| {
            reader.load(Interruptible(open()?, interrupted), &options)
        })?;
        let (cells, info) = loaded
            .map_err(|error| Error::from(error).during(Task::Reading(name.into())))
            .raise()?;
        info.warnings.iter().try_for_each(|warning| warn(py, format!("{name}: {warning}")))?;
        let watching_edge =
            info.format.is_pattern() && cells.grid().topology() == Topology::Bounded;
        Ok(Self { watching_edge, ..Self::of(cells, info.comments, config) })
    }
}

#[pymethods]
impl Universe {
    #[new]
    #[pyo3(signature = (width = None, height = None, **settings))]
    fn new(
        width: Option<Count>,
        height: Option<Count>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let settings = Keywords(settings).settings()?;
        let size = size(width, height)?;
        let grid = settings.grid(size, Topology::Torus)?;
        if grid != Grid::INFINITE
            && size.is_some_and(|(width, height)| grid.extent() != Rect::centered(width, height))
        {
            return Err(invalid(format!(
                "the rule's grid {grid} contradicts the width and the height"
            )));
        }
        let cells = bitlife_core::Universe::with_options(
            grid,
            settings.rule(grid)?,
            &settings.config.options(),
        );
        Ok(Self::of(cells.raise()?, Vec::new(), settings.config))
    }

    /// A random soup, by default on a torus. A seed gives the same cells on every machine, and the
    /// same as on the command line. With topology="infinite" it is a soup in empty space.
    /// seed=None draws a seed, which the attribute `seed` then has.
    ///
    /// >>> Universe.random(64, 64, seed=1, density=0.25).population
    /// 971
    #[classmethod]
    #[pyo3(
        signature = (width, height, *, seed = Seed(0), density = 0.5, **settings),
        text_signature = "($cls, width, height, *, seed=0, density=0.5, **settings)"
    )]
    fn random(
        class: &Bound<'_, PyType>,
        width: Count,
        height: Count,
        seed: Seed,
        density: f64,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let settings = Keywords(settings).settings()?;
        let start = settings.soup((width, height), seed.0, density)?;
        let options = settings.config.options();
        let (cells, origin) = class.py().detach(|| start.load_with(&options)).raise()?;
        Ok(Self { seed: Some(seed.0), ..Self::of(cells, origin.comments, settings.config) })
    }

    /// The cells of an array of 0 and 1, indexed [y, x], by default as a board with dead edges.
    /// The middle of the array is (0, 0).
    ///
    /// >>> Universe.from_numpy([[0, 1, 1], [0, 1, 1]], topology="infinite").bounding_box
    /// Rect(x=0, y=-1, width=2, height=2)
    #[classmethod]
    #[pyo3(signature = (board, **settings))]
    pub(super) fn from_numpy(
        class: &Bound<'_, PyType>,
        board: &Bound<'_, PyAny>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let (settings, given) = (Keywords(settings).settings()?, array::as_array(board)?);
        let array = Array::of(&given)?;
        let (arrays, reading) = (array.board()?, array.bytes()?.try_readonly()?);
        let grid =
            settings.grid(Some((arrays.area().width, arrays.area().height)), Topology::Bounded)?;
        let rule = settings.rule(grid)?;
        let (bytes, options) = (reading.as_slice()?, settings.config.options());
        let cells = interruptibly(class.py(), |interrupted| {
            arrays.load(bytes, grid, rule, &options, interrupted)
        })?;
        let cells = cells.map_err(|error| array::exception_for(&given, &error))?;
        Ok(Self::of(cells, Vec::new(), settings.config))
    }

    /// Reads what a file would hold, as a string or as bytes: RLE, a picture, a matrix, or any
    /// other format. The keywords are those of bitlife.load.
    ///
    /// >>> Universe.from_text("bo$2bo$3o!") == Universe.from_text(".#.\n..#\n###")
    /// True
    #[classmethod]
    #[pyo3(signature = (text, **settings))]
    fn from_text(
        class: &Bound<'_, PyType>,
        text: &Bound<'_, PyAny>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let (reader, config) = Keywords(settings).reader()?;
        let read = |bytes: &[u8]| {
            // Unpickling calls this method. A pickle's `literal_b0` keyword must not override the
            // B0 mode that its snapshot stores.
            let is_pickled = bytes.starts_with(b"\x89BLIFE") && config.b0 == Some(B0::Emulated);
            let reading = Config { b0: config.b0.filter(|_| !is_pickled), ..config };
            Self::read(class.py(), "the text", || Ok(bytes), (reader, reading))
                .map(|read| Self { config, ..read })
        };
        match text.extract::<PyBackedBytes>() {
            Ok(bytes) => read(&bytes),
            Err(_) => read(text.extract::<PyBackedStr>()?.as_bytes()),
        }
    }

    /// A pattern from bitlife.patterns(), the object of an apgcode such as "xq4_153", or a search's soup
    /// such as "C1/k_test123", on the infinite plane. The keywords are those of bitlife.load.
    ///
    /// >>> Universe.named("r-pentomino")
    /// <bitlife.Universe B3/S23, generation 0, population 5>
    #[classmethod]
    #[pyo3(signature = (name, **settings))]
    fn named(
        class: &Bound<'_, PyType>,
        name: &str,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let Some(Input::Text(name, text)) = Input::named(name) else {
            return Err(invalid(format!(
                "{name:?} is no apgcode or soup, and none of the names in bitlife.patterns()"
            )));
        };
        Self::read(class.py(), &name, || Ok(text.as_bytes()), Keywords(settings).reader()?)
    }

    /// An independent copy, with all its cells or only those in a region.
    ///
    /// >>> Universe.named("glider").copy((0, 0, 3, 2)).population
    /// 2
    #[pyo3(signature = (region = None))]
    pub(super) fn copy(&self, py: Python<'_>, region: Option<Region>) -> PyResult<Self> {
        let region = region.map(|region| self.checked_region(region)).transpose()?;
        let cells = py.detach(|| {
            region.map_or_else(|| self.cells.try_clone(), |rect| self.cells.copy_rect(rect))
        });
        Ok(Self { cells: cells.raise()?, comments: self.comments.clone(), ..*self })
    }

    fn __copy__(&self, py: Python<'_>) -> PyResult<Self> {
        self.copy(py, None)
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.copy(_memo.py(), None)
    }
}
