//! The engine, threads and memory that a board may use.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use bitlife_core::Options;
use bitlife_par::Threads;

use crate::memory;

/// The address space that a thread's stack and allocator arena reserve.
const RESERVED_PER_THREAD: u64 = 66 << 20;

/// This part of what is free is held back for buffers, page tables and the rest of the machine.
const HELD_BACK: u64 = 10;

/// The address space that is held back besides, for the buffers of files.
const BUFFERS: u64 = 2 << 20;

/// How many processes divide a host's cores and memory between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// Those that may run on this one's cores, itself included.
    pub cores: usize,
    /// Those that use this one's memory, itself included.
    pub memory: usize,
}

impl Share {
    /// The host is this process's alone.
    pub const WHOLE: Self = Self { cores: 1, memory: 1 };
}

/// The memory that this process's board may take, and why that much.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The limit.
    pub bytes: u64,
    /// What set it.
    pub cap: Cap,
    /// The bytes that were free, if that is known.
    pub free: Option<u64>,
    /// The processes on this host, each of which has such a budget.
    pub processes: usize,
}

/// What set a memory limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cap {
    /// The caller.
    Asked,
    /// What the machine and the process's control groups have free.
    Free,
    /// The process's limit on its address space or data, as from `ulimit`.
    AddressSpace,
}

/// [`Options`] whose threads and memory limit suit this machine.
#[derive(Clone)]
pub struct Resources {
    options: Options,
    threads: NonZeroUsize,
    prepare: Arc<dyn Fn(usize) + Send + Sync>,
    budget: Budget,
}

impl Resources {
    /// Completes the options for a process that has a share of its host. By default that is every
    /// hardware thread, and nine tenths of the memory that is free now. A limit in the options is
    /// for the whole host.
    pub fn new(options: Options, threads: Option<NonZeroUsize>, share: Share) -> Self {
        let hardware =
            || NonZeroUsize::new(std::thread::available_parallelism().ok()?.get() / share.cores);
        let threads = threads.or_else(hardware).unwrap_or(NonZeroUsize::MIN);
        // Threads may take half of a limited address space.
        let address_space = memory::address_space();
        let affordable =
            address_space.and_then(|free| usize::try_from(free / 2 / RESERVED_PER_THREAD).ok());
        let threads = affordable.map_or(threads, |most| {
            NonZeroUsize::new(most).unwrap_or(NonZeroUsize::MIN).min(threads)
        });
        let budget = Budget::new(options.get_max_memory(), address_space, threads, share);
        Self {
            options: options.max_memory(budget.bytes),
            threads,
            prepare: Arc::new(|_| {}),
            budget,
        }
    }

    /// Has each new thread first call `prepare` with its number, for example to pin itself.
    #[must_use]
    pub fn prepare_threads(self, prepare: impl Fn(usize) + Send + Sync + 'static) -> Self {
        Self { prepare: Arc::new(prepare), ..self }
    }

    /// The options for one board, with a pool of its own. No thread starts until there is work for it.
    pub fn options(&self) -> Options {
        let (options, prepare) = (self.options.clone(), self.prepare.clone());
        match self.threads.get() {
            1 => options,
            _ => options
                .executor(Threads::on_demand_with(self.threads, move |thread| prepare(thread))),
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
        asked: Option<u64>,
        address_space: Option<u64>,
        threads: NonZeroUsize,
        share: Share,
    ) -> Self {
        let most = |free: u64| free - free / HELD_BACK;
        let on_host = memory::on_host();
        let host_limit = asked.or(on_host.map(most)).map(|bytes| bytes / share.memory as u64);
        let workers = if threads.get() > 1 { threads.get() as u64 } else { 0 };
        let own_limit = address_space
            .map(|free| most(free - workers * RESERVED_PER_THREAD).saturating_sub(BUFFERS));
        let bytes = host_limit.into_iter().chain(own_limit).min().unwrap_or(u64::MAX);
        let cap = match asked {
            _ if own_limit == Some(bytes) => Cap::AddressSpace,
            Some(_) => Cap::Asked,
            None => Cap::Free,
        };
        Self {
            bytes,
            cap,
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
