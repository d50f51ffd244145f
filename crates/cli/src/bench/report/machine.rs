//! The machine that a benchmark ran on.

use std::fmt;

use bitlife_core::Backend;
use serde::{Deserialize, Serialize};

use crate::hardware::{self, Cache, CpuModel, CpuTopology};
use crate::messages::human::{self, plural};
use crate::messages::terminal;

/// The processor, and how much of it this process may use.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub(crate) cpu: String,
    /// The hardware threads within the process's affinity mask and quota.
    #[serde(rename = "cores")]
    pub(crate) hardware_threads: usize,
    /// The physical cores of the whole machine.
    pub(crate) physical_cores: Option<usize>,
    pub(crate) affinity: Option<Affinity>,
    pub(crate) caches: Vec<Cache>,
    /// The first back end that was measured.
    pub(crate) backend: String,
    pub(crate) os: String,
    pub(crate) arch: String,
}

/// The process's affinity mask, and what lies within it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Affinity {
    mask: String,
    sockets: usize,
    memory_nodes: usize,
    physical_cores: usize,
    threads_per_core: usize,
}

impl Affinity {
    pub(crate) fn of(host: &CpuTopology) -> Self {
        Self {
            mask: host.mask(),
            sockets: host.sockets(),
            memory_nodes: host.nodes(),
            physical_cores: host.cores(),
            threads_per_core: host.threads_per_core(),
        }
    }
}

impl Machine {
    /// Describes this machine, running the given back end.
    pub(crate) fn detect(backend: Backend) -> Self {
        let CpuModel { brand, physical_cores } = CpuModel::detect();
        Self {
            cpu: brand.filter(|brand| !brand.is_empty()).unwrap_or_else(|| "unknown CPU".into()),
            hardware_threads: hardware::threads().get(),
            physical_cores,
            affinity: CpuTopology::current().map(Affinity::of),
            caches: CpuTopology::current().map(CpuTopology::caches).unwrap_or_default(),
            backend: backend.to_string(),
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
        }
    }

    /// The physical cores that the process may use, as far as that is known.
    pub(crate) fn usable_cores(&self) -> Option<usize> {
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
