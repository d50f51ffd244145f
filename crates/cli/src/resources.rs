//! The engine, threads and memory that a board may use.

use std::num::NonZeroUsize;

use anyhow::anyhow;
use bitlife_core::{Backend, Engine, Error, Options};
use bitlife_par::Threads;

use crate::hardware::{self, Seats};
use crate::{human, memory};

/// The address space that a thread's stack and allocator arena reserve.
const RESERVED_PER_THREAD: u64 = 66 << 20;

/// How many processes divide a host's cores and memory between them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Share {
    pub(crate) cores: usize,
    pub(crate) memory: usize,
}

impl Share {
    pub(crate) const WHOLE: Self = Self { cores: 1, memory: 1 };
}

#[derive(Debug, Clone)]
pub(crate) struct Resources {
    pub(crate) engine: Engine,
    pub(crate) backend: Backend,
    pub(crate) threads: NonZeroUsize,
    pub(crate) seats: Seats,
    /// In bytes, for this process.
    pub(crate) max_memory: u64,
    free: Option<u64>,
    cap: Cap,
    share: Share,
}

/// What set the memory limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cap {
    Asked,
    Free,
    AddressSpace,
}

impl Resources {
    pub(crate) fn new(
        engine: Engine,
        backend: Backend,
        threads: Option<NonZeroUsize>,
        asked: Option<u64>,
        share: Share,
    ) -> Self {
        let threads =
            threads.or_else(|| NonZeroUsize::new(hardware::threads().get() / share.cores));
        let threads = threads.unwrap_or(NonZeroUsize::MIN);

        // What is held back is for buffers, page tables and the rest of the machine.
        let most = |free: u64| free - free / 10;
        let (on_host, address_space) = (memory::on_host(), memory::address_space());
        let host_limit = asked.or(on_host.map(most)).map(|bytes| bytes / share.memory as u64);
        let workers = if threads.get() > 1 { threads.get() as u64 } else { 0 };
        let own_limit =
            address_space.map(|free| most(free - (workers * RESERVED_PER_THREAD).min(free / 2)));
        let max_memory = host_limit.into_iter().chain(own_limit).min().unwrap_or(u64::MAX);
        Self {
            engine,
            backend,
            threads,
            seats: Seats::default(),
            max_memory,
            free: on_host.into_iter().chain(address_space).min(),
            cap: match asked {
                _ if own_limit == Some(max_memory) => Cap::AddressSpace,
                Some(_) => Cap::Asked,
                None => Cap::Free,
            },
            share,
        }
    }

    /// No thread starts until a board has work for it.
    pub(crate) fn options(&self) -> Options {
        let (options, seats) = (self.serial_options(), self.seats.clone());
        match self.threads.get() {
            1 => options,
            _ => options
                .executor(Threads::on_demand_with(self.threads, move |thread| seats.take(thread))),
        }
    }

    pub(crate) fn serial_options(&self) -> Options {
        Options::new().engine(self.engine).backend(self.backend).max_memory(self.max_memory)
    }

    /// Adds what to do about an engine's error.
    pub(crate) fn explain(&self, error: Error) -> anyhow::Error {
        self.advise(&error).unwrap_or_else(|| error.into())
    }

    /// A fuller account of the errors that have one.
    pub(crate) fn advise(&self, error: &Error) -> Option<anyhow::Error> {
        match *error {
            Error::Memory { needed, .. } => Some(self.shortage(needed)),
            Error::LiteralB0NeedsDense if !self.serial_options().allows(Engine::Dense) => {
                Some(anyhow!("{error}; drop --engine {}", self.engine))
            }
            Error::NeedsInfinitePlane => {
                Some(anyhow!("{error}; drop --engine hashlife, or add --topology infinite"))
            }
            Error::LiteralB0NeedsDense | Error::NeedsFiniteGrid { .. } => {
                Some(anyhow!("{error}; give the board a --size and a finite --topology"))
            }
            _ => None,
        }
    }

    /// Says what is needed, what is allowed, what is free, and what to do.
    pub(crate) fn shortage(&self, needed: u64) -> anyhow::Error {
        let (wanted, limit) = (human::bytes(needed), human::bytes(self.max_memory));
        let over = if wanted == limit { "over " } else { "" };
        let mut text = format!("not enough memory: {over}{wanted} is needed, and ");
        text += &match self.cap {
            Cap::Asked => format!("--max-memory allows {limit}"),
            Cap::Free => format!("the limit is {limit}"),
            Cap::AddressSpace => format!("ulimit leaves {limit}"),
        };
        if self.share.memory > 1 {
            text += &format!(" for each of the {} ranks on this host", self.share.memory);
        }
        if let Some(free) = self.free {
            text += &format!(" ({} is free)", human::bytes(free));
        }
        text += match self.free {
            _ if self.cap == Cap::AddressSpace => "; raise that limit, or use a smaller board",
            Some(free) if needed > free => "; use a smaller board, or more machines with --mpi",
            _ => "; raise --max-memory, or use a smaller board",
        };
        anyhow!(text)
    }
}
