//! The threads and the memory that a board may use on this machine.

#[cfg(target_os = "linux")]
mod linux;
mod meter;
// Its test runs on Linux too.
#[cfg(any(test, not(target_os = "linux")))]
mod other;
mod parallel;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use bitlife_core::Options;
use bitlife_par::Threads;

#[cfg(target_os = "linux")]
use self::linux as system;
use self::meter::Metered;
pub use self::meter::{Meter, ParallelWork};
#[cfg(not(target_os = "linux"))]
use self::other as system;
pub(crate) use self::parallel::run_in_parallel;

/// The address space that a thread's stack and allocator arena reserve.
const ADDRESS_SPACE_PER_THREAD: u64 = 66 << 20;

/// The free memory divided by this is left for buffers, page tables and other processes.
const HEADROOM_DIVISOR: u64 = 10;

/// Under a limit on the address space, this much more is left for file buffers.
const FILE_BUFFER_BYTES: u64 = 2 << 20;

/// How many processes divide a host's cores and memory between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// The processes that may run on the same cores as this one, itself included.
    pub cores: usize,
    /// The processes on the same host as this one, itself included.
    pub memory: usize,
}

impl Share {
    /// This process has the host to itself.
    pub const WHOLE: Self = Self { cores: 1, memory: 1 };
}

/// The memory limit of this process's board, and where that limit comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The limit, in bytes.
    pub bytes: u64,
    /// Where the limit comes from.
    pub source: LimitSource,
    /// The bytes that were free, if that is known.
    pub free: Option<u64>,
    /// The processes on this host, each of which has such a budget.
    pub processes: usize,
}

/// Where a memory limit comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LimitSource {
    /// The caller set it in the [`Options`].
    Requested,
    /// The free memory of the machine and of the process's control groups.
    FreeMemory,
    /// The process's limit on its address space or data, as from `ulimit`.
    AddressSpace,
}

/// [`Options`] whose threads and memory limit suit this machine.
#[derive(Clone)]
pub struct Resources {
    options: Options,
    threads: NonZeroUsize,
    prepare: Arc<dyn Fn(usize) + Send + Sync>,
    meter: Option<Meter>,
    budget: Budget,
}

impl Resources {
    /// Adds threads and a memory limit to `options`. The defaults are every hardware thread and
    /// nine tenths of the memory that is free now, divided among the processes of `share`. A limit
    /// in `options` is for the whole host, and is divided too.
    pub fn new(options: Options, threads: Option<NonZeroUsize>, share: Share) -> Self {
        let hardware =
            || NonZeroUsize::new(std::thread::available_parallelism().ok()?.get() / share.cores);
        let threads = threads.or_else(hardware).unwrap_or(NonZeroUsize::MIN);
        // Start no more threads than fit in half of a limited address space.
        let address_space = system::free_address_space();
        let max_threads = address_space
            .and_then(|free| usize::try_from(free / 2 / ADDRESS_SPACE_PER_THREAD).ok());
        let threads = max_threads.map_or(threads, |most| {
            NonZeroUsize::new(most).unwrap_or(NonZeroUsize::MIN).min(threads)
        });
        let budget = Budget::new(options.get_max_memory(), address_space, threads, share);
        Self {
            options: options.max_memory(budget.bytes),
            threads,
            prepare: Arc::new(|_| {}),
            meter: None,
            budget,
        }
    }

    /// Makes each new thread first call `prepare` with its index, for example to pin itself.
    #[must_use]
    pub fn prepare_threads(self, prepare: impl Fn(usize) + Send + Sync + 'static) -> Self {
        Self { prepare: Arc::new(prepare), ..self }
    }

    /// Has `meter` count the parallel work of every board.
    #[must_use]
    pub fn metered(self, meter: Meter) -> Self {
        Self { meter: Some(meter), ..self }
    }

    /// The options for one board, with a pool of its own. No thread starts until there is work for
    /// it.
    pub fn options(&self) -> Options {
        let (options, prepare) = (self.options.clone(), self.prepare.clone());
        let threads = Threads::on_demand_with(self.threads, move |thread| prepare(thread));
        match (self.threads.get(), &self.meter) {
            (1, _) => options,
            (_, None) => options.executor(threads),
            (_, Some(meter)) => options.executor(Metered(threads, meter.clone())),
        }
    }

    /// The most threads that a board uses.
    pub fn threads(&self) -> NonZeroUsize {
        self.threads
    }

    /// The memory limit.
    pub fn budget(&self) -> Budget {
        self.budget
    }
}

impl Budget {
    fn new(
        requested: Option<u64>,
        address_space: Option<u64>,
        threads: NonZeroUsize,
        share: Share,
    ) -> Self {
        let usable = |free: u64| free - free / HEADROOM_DIVISOR;
        let on_host = system::free_memory();
        let host_limit = requested.or(on_host.map(usable)).map(|bytes| bytes / share.memory as u64);
        let workers = if threads.get() > 1 { threads.get() as u64 } else { 0 };
        let own_limit = address_space.map(|free| {
            usable(free - workers * ADDRESS_SPACE_PER_THREAD).saturating_sub(FILE_BUFFER_BYTES)
        });
        let bytes = host_limit.into_iter().chain(own_limit).min().unwrap_or(u64::MAX);
        let source = match requested {
            _ if own_limit == Some(bytes) => LimitSource::AddressSpace,
            Some(_) => LimitSource::Requested,
            None => LimitSource::FreeMemory,
        };
        Self {
            bytes,
            source,
            free: on_host.into_iter().chain(address_space).min(),
            processes: share.memory,
        }
    }
}

impl fmt::Debug for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resources")
            .field("options", &self.options)
            .field("threads", &self.threads)
            .field("budget", &self.budget)
            .finish_non_exhaustive()
    }
}
