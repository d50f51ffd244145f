//! The hardware that the figures belong to.

use std::fmt;

use bitlife_core::Backend;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::hardware::{self, Cache, Layout};
use crate::human::{self, plural};
use crate::terminal;

/// The processor, and how much of it this process may use.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Machine {
    pub(super) cpu: String,
    /// Within the process's affinity mask and quota.
    #[serde(rename = "cores")]
    pub(super) hardware_threads: usize,
    /// In the whole machine.
    pub(super) physical_cores: Option<usize>,
    pub(super) affinity: Option<Affinity>,
    pub(super) caches: Vec<Cache>,
    /// The first that was measured.
    pub(super) backend: String,
    pub(super) os: String,
    pub(super) arch: String,
}

/// The process's affinity mask, and what lies within it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Affinity {
    mask: String,
    sockets: usize,
    memory_nodes: usize,
    physical_cores: usize,
    threads_per_core: usize,
}

impl Affinity {
    pub(super) fn of(layout: &Layout) -> Self {
        Self {
            mask: layout.mask(),
            sockets: layout.sockets(),
            memory_nodes: layout.nodes(),
            physical_cores: layout.cores(),
            threads_per_core: layout.threads_per_core(),
        }
    }
}

impl Machine {
    /// Describes this machine, running the given back end.
    pub(super) fn detect(backend: Backend) -> Self {
        let cpus = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(cpus);
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim());
        Self {
            cpu: brand.filter(|brand| !brand.is_empty()).unwrap_or("unknown CPU").to_owned(),
            hardware_threads: hardware::threads().get(),
            physical_cores: System::physical_core_count(),
            affinity: Layout::here().map(Affinity::of),
            caches: Layout::here().map(Layout::caches).unwrap_or_default(),
            backend: backend.to_string(),
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
        }
    }

    /// The physical cores that the process may use, as far as that is known.
    pub(super) fn usable_cores(&self) -> Option<usize> {
        self.affinity.as_ref().map(|within| within.physical_cores).or(self.physical_cores)
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = vec![self.cpu.clone()];
        match &self.affinity {
            Some(within) => parts.extend([
                plural(within.sockets, "socket"),
                plural(within.memory_nodes, "memory node"),
                format!(
                    "{} of {}",
                    plural(within.physical_cores, "core"),
                    plural(within.threads_per_core, "thread")
                ),
                format!("mask {}", within.mask),
            ]),
            None => parts.push(plural(self.hardware_threads, "hardware thread")),
        }
        let cache = |cache: &Cache| format!("L{} {}", cache.level, human::bytes(cache.bytes));
        parts.extend(self.caches.iter().map(cache));
        f.write_str(&terminal::escape(&parts.join(", ")))
    }
}
