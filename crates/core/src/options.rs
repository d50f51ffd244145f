//! How to run: choices that change speed and memory, never a cell.

use std::fmt;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::executor::Pool;
use crate::simd::Cpu;
use crate::{Backend, Error, Executor};

/// Temporary tables may take this much beyond the limit, so that cells which fit can always be
/// saved.
const MIN_SCRATCH_BYTES: u64 = 4 << 20;

/// How a [`Universe`](crate::Universe) stores and advances its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever is faster at the moment, as far as memory allows.
    #[default]
    Auto,
    /// One bit for every cell of a finite grid, each computed in every generation.
    Dense,
    /// Small tiles that exist only where there is life, and sleep while it is still or has period
    /// 2.
    Sparse,
    /// A [`Tree`](crate::Tree) of the infinite plane, in which equal squares are stored and
    /// advanced once. A regular pattern gets exponentially faster as it runs.
    HashLife,
}

/// The name in lower case.
impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Dense => "dense",
            Self::Sparse => "sparse",
            Self::HashLife => "hashlife",
        })
    }
}

/// Whether the engines may make machine code while the program runs, and run it.
///
/// Conway's rule is compiled in, and never needs it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CodeGeneration {
    /// Any other rule becomes machine code, unless the system refuses that.
    #[default]
    Allowed,
    /// Any other rule is two or more times slower, and no memory is made
    /// executable. Choose this where the system kills a process that runs new code, as macOS does
    /// under the hardened runtime.
    Forbidden,
}

/// A function that returns the time since some fixed moment.
pub type Clock = fn() -> Duration;

fn system_clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Choices that change speed and memory use, but never a cell.
///
/// By default: the best back end, the automatic engine, no memory limit, the calling thread, and
/// generated code where it is faster.
///
/// ```
/// use bitlife_core::{Backend, Grid, Options, Rule, Universe};
///
/// let options = Options::new().backend(Backend::Portable).max_memory(1 << 30);
/// let universe = Universe::with_options(Grid::INFINITE, Rule::LIFE, &options)?;
/// assert_eq!(universe.backend(), Backend::Portable);
/// # Ok::<(), bitlife_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    backend: Option<Backend>,
    pub(crate) engine: Engine,
    code_generation: CodeGeneration,
    max_memory: Option<u64>,
    clock: Option<Clock>,
    pub(crate) pool: Pool,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this instruction set.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Makes a [`Universe`](crate::Universe) use this engine. A [`Board`](crate::Board) is always
    /// dense.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Allows or forbids machine code that is made while the program runs.
    pub fn code_generation(self, code_generation: CodeGeneration) -> Self {
        Self { code_generation, ..self }
    }

    /// Fails with [`Error::Memory`] rather than use more than this many bytes. HashLife first drops
    /// memoised results, and becomes slower. Measuring and listing the cells never fail because of
    /// this limit, and may take [a few megabytes](crate::Universe::scratch_memory) more.
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    /// Spreads work that is large enough to gain across this executor's threads.
    pub fn executor(self, executor: impl Executor + 'static) -> Self {
        Self { pool: Pool::new(executor), ..self }
    }

    /// Times the engines with this clock instead of the system's. Plain WebAssembly has none.
    /// Without one, or with one that stands still, [`Engine::Auto`] goes by the engines' usual
    /// speeds, and on one thread always chooses alike.
    pub fn clock(self, now: Clock) -> Self {
        Self { clock: Some(now), ..self }
    }

    /// Drops the executor, so that all work is done on the calling thread.
    pub fn single_threaded(self) -> Self {
        Self { pool: Pool::default(), ..self }
    }

    /// The instruction set that was asked for, if any was.
    pub fn get_backend(&self) -> Option<Backend> {
        self.backend
    }

    /// The engine that was asked for.
    pub fn get_engine(&self) -> Engine {
        self.engine
    }

    /// Whether machine code may be made.
    pub fn get_code_generation(&self) -> CodeGeneration {
        self.code_generation
    }

    /// The memory limit in bytes, if there is one.
    pub fn get_max_memory(&self) -> Option<u64> {
        self.max_memory
    }

    /// The executor's threads, or 1 if there is none.
    pub fn get_threads(&self) -> usize {
        self.pool.threads_for(usize::MAX)
    }

    /// Calls `work` with each item, on the executor's threads.
    #[doc(hidden)]
    pub fn in_parallel<I>(&self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: ExactSizeIterator + Send,
    {
        self.pool.for_each(self.pool.threads_for(items.len()), items, work);
    }

    /// Whether a [`Universe`](crate::Universe) may use this engine.
    #[doc(hidden)]
    pub fn allows(&self, engine: Engine) -> bool {
        self.engine == Engine::Auto || self.engine == engine
    }

    pub(crate) fn get_clock(&self) -> Option<Clock> {
        let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        self.clock.or(has_clock.then_some(system_clock))
    }

    pub(crate) fn cpu(&self) -> Result<Cpu, Error> {
        match self.backend {
            Some(backend) => Cpu::detect(backend).ok_or(Error::UnsupportedBackend(backend)),
            None => Ok(Cpu::best()),
        }
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.max_memory.unwrap_or(u64::MAX)
    }

    /// The bytes that temporary tables may take, if the cells take `used` bytes.
    pub(crate) fn scratch_beside(&self, used: u64) -> u64 {
        self.memory_limit().saturating_sub(used).max(MIN_SCRATCH_BYTES)
    }

    /// Fails unless this many bytes are within the limit.
    pub(crate) fn allow(&self, needed: u64) -> Result<(), Error> {
        Error::check_memory(needed, self.memory_limit())
    }
}
