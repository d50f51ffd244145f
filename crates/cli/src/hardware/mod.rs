//! The processors that this process may use, and pinning threads to them.

mod cpu_model;
mod cpu_topology;
mod pin;

pub(crate) use cpu_model::CpuModel;
#[cfg(test)]
pub(crate) use cpu_topology::tests;
pub(crate) use cpu_topology::{Cache, CpuTopology, threads};
pub(crate) use pin::{CpuOrder, Pin};
