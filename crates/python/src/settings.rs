//! The keyword arguments that all constructors of a universe share.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use bitlife_core::{Engine, Grid, Options, Rect, Rule, Soup, Topology};
use bitlife_io::{B0, Reader};
use bitlife_par::Threads;
use bitlife_run::{Resources, Share, Start};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Choice, Count, Parsed};
use crate::errors::{Raise, invalid};

const MAX_THREADS: u64 = 4096;

/// Keyword arguments, which are removed as they are read. A value of `None` means the default.
pub(crate) struct Keywords<'a, 'py>(pub(crate) Option<&'a Bound<'py, PyDict>>);

impl<'py> Keywords<'_, 'py> {
    pub(crate) fn take<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let Some(keywords) = self.0 else { return Ok(None) };
        let Some(value) = keywords.get_item(name)? else { return Ok(None) };
        keywords.del_item(name)?;
        value.extract::<Option<T>>().map_err(|error| {
            let (error, py): (PyErr, _) = (error.into(), value.py());
            let message = format!("{name}: {}", error.value(py));
            if error.is_instance_of::<PyTypeError>(py) {
                PyTypeError::new_err(message)
            } else {
                invalid(message)
            }
        })
    }

    /// Reads the common settings, and refuses any other keyword.
    pub(crate) fn settings(self) -> PyResult<Settings> {
        let rule = self.take::<String>("rule")?;
        let rule = rule.as_deref().map(Rule::parse_with_grid).transpose().raise()?;
        let settings = Settings {
            rule: rule.map(|(rule, _)| rule),
            suffix: rule.and_then(|(_, grid)| grid),
            topology: self.take("topology")?.map(|Choice(topology)| topology),
            config: Config {
                b0: self
                    .take("literal_b0")?
                    .map(|literal| if literal { B0::Literal } else { B0::Emulated }),
                threads: self.take("threads")?,
                engine: self.take("engine")?.map_or(Engine::Auto, |Choice(engine)| engine),
                max_memory: self.take("max_memory")?.map(|Count(bytes)| bytes),
            },
        };
        self.refuse_others().map(|()| settings)
    }

    /// Fails if any keyword has not been read.
    pub(crate) fn refuse_others(self) -> PyResult<()> {
        match self.0.and_then(|keywords| keywords.iter().next()) {
            Some((name, _)) => {
                Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")))
            }
            None => Ok(()),
        }
    }

    /// Like [`settings`](Self::settings), but also reads the keywords for files.
    pub(crate) fn reader(self) -> PyResult<(Reader, Config)> {
        let (center, clip) =
            (self.take("center")?.unwrap_or(false), self.take("clip")?.unwrap_or(false));
        let reader = self
            .take("alive")?
            .into_iter()
            .fold(Reader::new().center(center).clip(clip), Reader::alive);
        let format = self.take("format")?.map(|Parsed(format)| format);
        let reader = format.into_iter().fold(reader, Reader::format);
        let size = size(self.take("width")?, self.take("height")?)?;
        let reader =
            size.into_iter().fold(reader, |reader, (width, height)| reader.size(width, height));
        let Settings { rule, suffix, topology, config } = self.settings()?;
        let reader = rule.into_iter().fold(reader, Reader::rule);
        let reader = suffix.into_iter().fold(reader, Reader::grid);
        Ok((topology.into_iter().fold(reader, Reader::topology), config))
    }
}

pub(crate) struct Settings {
    rule: Option<Rule>,
    suffix: Option<Grid>,
    topology: Option<Topology>,
    pub(crate) config: Config,
}

impl Settings {
    pub(crate) fn rule(&self, grid: Grid) -> PyResult<Rule> {
        let rule = self.rule.unwrap_or(Rule::LIFE);
        self.config.b0.map_or(Ok(rule), |b0| b0.apply(rule, grid)).raise()
    }

    /// A soup of this size, by default on a torus.
    pub(crate) fn soup(
        &self,
        (Count(width), Count(height)): (Count, Count),
        seed: u64,
        density: f64,
    ) -> PyResult<Start> {
        let (grid, area) =
            (self.grid(Some((width, height)), Topology::Torus)?, Rect::centered(width, height));
        if !area.is_empty() && area.intersection(grid.extent()) != Some(area) {
            return Err(invalid(format!(
                "a {width}x{height} soup does not fit the grid \"{grid}\""
            )));
        }
        Ok(Start::soup(
            Soup::new(seed).with_density(density).raise()?,
            area,
            grid,
            self.rule(grid)?,
        ))
    }

    /// The grid that the keywords and `size` describe.
    pub(crate) fn grid(
        &self,
        size: Option<(u64, u64)>,
        default_topology: Topology,
    ) -> PyResult<Grid> {
        grid(self.suffix, self.topology, size, default_topology)
    }
}

pub(crate) fn size(width: Option<Count>, height: Option<Count>) -> PyResult<Option<(u64, u64)>> {
    match (width, height) {
        (Some(Count(width)), Some(Count(height))) => Ok(Some((width, height))),
        (None, None) => Ok(None),
        _ => Err(invalid("give both width and height, or neither")),
    }
}

/// The grid of the rule's suffix, or else a grid of `size` and `topology`.
pub(crate) fn grid(
    suffix: Option<Grid>,
    topology: Option<Topology>,
    size: Option<(u64, u64)>,
    default_topology: Topology,
) -> PyResult<Grid> {
    match (suffix, topology) {
        (Some(grid), Some(topology)) => grid.check_topology(topology).map(|()| grid).raise(),
        (Some(grid), _) => Ok(grid),
        (None, _) => {
            Grid::INFINITE.reshaped(topology.or(size.map(|_| default_topology)), size).raise()
        }
    }
}

/// The settings that a universe keeps after it is constructed, as the user gave them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Config {
    pub(crate) threads: Option<ThreadCount>,
    pub(crate) engine: Engine,
    pub(crate) max_memory: Option<u64>,
    /// How to apply a B0 rule that is assigned later.
    pub(crate) b0: Option<B0>,
}

impl Config {
    pub(crate) fn options(self) -> Options {
        let bytes = self.max_memory.unwrap_or_else(available_memory);
        threads(self.threads).engine(self.engine).max_memory(bytes)
    }

    pub(crate) fn keywords(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let keywords = PyDict::new(py);
        keywords.set_item("threads", self.threads.map(|ThreadCount(count)| count))?;
        keywords.set_item("engine", self.engine.to_string())?;
        keywords.set_item("max_memory", self.max_memory)?;
        keywords.set_item("literal_b0", self.b0.map(|b0| b0 == B0::Literal))?;
        Ok(keywords)
    }
}

/// The default memory limit: nine tenths of what is free now.
pub(crate) fn available_memory() -> u64 {
    Resources::new(Options::new(), Some(hardware_threads()), Share::WHOLE).budget().bytes
}

#[derive(Clone, Copy)]
pub(crate) struct ThreadCount(NonZeroUsize);

impl FromPyObject<'_, '_> for ThreadCount {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let count = value.extract::<i64>()?;
        let valid = u64::try_from(count).ok().filter(|&count| count <= MAX_THREADS);
        let valid = valid.and_then(|count| NonZeroUsize::new(count as usize)).map(Self);
        valid.ok_or_else(|| {
            invalid(format!("expected from 1 to {MAX_THREADS} threads, not {count}"))
        })
    }
}

fn hardware_threads() -> NonZeroUsize {
    static COUNT: OnceLock<NonZeroUsize> = OnceLock::new();
    *COUNT.get_or_init(|| std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
}

/// Options with a pool of `count` threads, or by default with the pool that the whole process
/// shares.
pub(crate) fn threads(count: Option<ThreadCount>) -> Options {
    static SHARED: OnceLock<Options> = OnceLock::new();
    let with_pool = |count: NonZeroUsize| match count.get() {
        1 => Options::new(),
        _ => Options::new().executor(Threads::on_demand(count)),
    };
    match count {
        Some(ThreadCount(count)) => with_pool(count),
        None => SHARED.get_or_init(|| with_pool(hardware_threads())).clone(),
    }
}
