//! `--pin`: keeps each thread on one processor.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::cpu_topology::{Cpu, CpuTopology, threads};
use crate::messages::exit::{UsageError, require};

/// How threads are placed. Every core gets one thread before any gets a second.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Pin {
    /// Fill one memory node after another
    Compact,
    /// Take the sockets and their memory nodes in turn
    Spread,
    /// Leave it to the system
    #[default]
    None,
}

/// The processor for each thread, by the thread's index. It wraps around if there are more threads
/// than processors, and is empty without pinning.
#[derive(Debug, Clone, Default)]
pub(crate) struct CpuOrder(Option<Arc<[usize]>>);

impl Pin {
    /// Rejects pinning with `--mpi`: ranks that share an affinity mask would all choose the same
    /// processors.
    pub(crate) fn check(self, mpi: bool) -> Result<(), UsageError> {
        let advice = "--pin cannot place the ranks of --mpi; use mpirun's --bind-to instead";
        require(!mpi || self == Self::None, advice)
    }

    /// Pins the calling thread to the first processor, and returns the order for the other threads.
    pub(crate) fn apply(self) -> Result<CpuOrder> {
        if self == Self::None {
            return Ok(CpuOrder::default());
        }
        // Both values are cached on first use, so read them before pinning narrows the mask.
        let (_, host) = (threads(), CpuTopology::current());
        let order = self.order(host.context("--pin needs Linux, and its files under /sys")?);
        set_affinity(order[0]).context("the system refuses --pin")?;
        Ok(CpuOrder(Some(order.into())))
    }

    fn order(self, host: &CpuTopology) -> Vec<usize> {
        /// Returns how many earlier calls had the same key.
        fn rank(seen: &mut HashMap<Vec<usize>, usize>, key: &[usize]) -> usize {
            *seen.entry(key.into()).and_modify(|rank| *rank += 1).or_insert(0)
        }
        let [mut in_core, mut in_node, mut in_socket, mut nodes] = [(); 4].map(|()| HashMap::new());
        let mut keys = Vec::new();
        for &Cpu { number, core, node, socket } in &host.cpus {
            // The index of this hardware thread in its core, of its core in the node, and of its
            // node in the socket.
            let sibling = rank(&mut in_core, &[core]);
            let turn = rank(&mut in_node, &[sibling, socket, node]);
            let node =
                *nodes.entry(vec![socket, node]).or_insert_with(|| rank(&mut in_socket, &[socket]));
            keys.push(match self {
                Self::Spread => [sibling, turn, node, socket, number],
                Self::Compact | Self::None => [sibling, socket, node, turn, number],
            });
        }
        keys.sort_unstable();
        keys.into_iter().map(|[.., number]| number).collect()
    }
}

impl CpuOrder {
    /// Pins the calling thread, whose index is `thread`. If its processor has gone offline, the
    /// thread stays unpinned.
    pub(crate) fn pin_thread(&self, thread: usize) {
        if let Some(order) = &self.0 {
            let _ = set_affinity(order[thread % order.len()]);
        }
    }
}

#[cfg(target_os = "linux")]
fn set_affinity(cpu: usize) -> std::io::Result<()> {
    let mut set = rustix::thread::CpuSet::new();
    set.set(cpu);
    Ok(rustix::thread::sched_setaffinity(None, &set)?)
}

#[cfg(not(target_os = "linux"))]
fn set_affinity(_: usize) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::tests::{SIBLINGS_LAST, SIBLINGS_TOGETHER, SOCKETS_IN_TURN, fake_host};

    #[test]
    fn compact_fills_a_node_before_the_next_and_every_core_before_a_sibling() {
        assert_eq!(Pin::Compact.order(&fake_host(SIBLINGS_LAST, 0..256)), Vec::from_iter(0..256));
        let order = Pin::Compact.order(&fake_host(SOCKETS_IN_TURN, 0..192));
        assert_eq!([0, 1, 23, 24, 95, 96].map(|thread| order[thread]), [0, 4, 92, 1, 95, 96]);
        let order = Pin::Compact.order(&fake_host(SIBLINGS_TOGETHER, 0..160));
        assert_eq!([0, 1, 20, 39, 40].map(|thread| order[thread]), [0, 4, 80, 156, 1]);
    }

    #[test]
    fn spread_takes_the_sockets_and_their_nodes_in_turn() {
        let order = Pin::Spread.order(&fake_host(SIBLINGS_LAST, 0..256));
        assert_eq!(order[..9], [0, 64, 16, 80, 32, 96, 48, 112, 1]);
        assert_eq!(order[127..130], [127, 128, 192]);
        let order = Pin::Spread.order(&fake_host(SIBLINGS_TOGETHER, 0..160));
        assert_eq!([0, 1, 2, 39, 40].map(|thread| order[thread]), [0, 80, 4, 156, 1]);
    }

    #[test]
    fn a_sibling_stands_for_its_core_where_the_mask_has_only_that() {
        let host = fake_host(SIBLINGS_LAST, [2, 3, 64, 130, 133]);
        assert_eq!(Pin::Compact.order(&host), [2, 3, 133, 64, 130]);
        assert_eq!(Pin::Spread.order(&host), [2, 64, 3, 133, 130]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn each_thread_of_a_pool_ends_up_pinned_to_its_one_processor() {
        use crate::hardware::cpu_topology::affinity;
        let check = || {
            let (order, cpu_order) =
                (Pin::Spread.order(CpuTopology::current().unwrap()), Pin::Spread.apply().unwrap());
            assert_eq!(affinity(), Some(vec![order[0]]));
            let pool = rayon_core::ThreadPoolBuilder::new().num_threads(3);
            let pool =
                pool.start_handler(move |thread| cpu_order.pin_thread(thread)).build().unwrap();
            let expected = [0, 1, 2].map(|thread| Some(vec![order[thread % order.len()]]));
            assert_eq!(pool.broadcast(|_| affinity()), expected);
        };
        std::thread::spawn(check).join().unwrap();
    }
}
