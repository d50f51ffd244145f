//! Keeping each thread on one processor.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::layout::{Cpu, Layout};
use crate::exit::Usage;

/// Where threads go. Every core gets one before any gets a second.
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

/// The processor of each thread, starting again at the first if there are more threads.
#[derive(Debug, Clone, Default)]
pub(crate) struct Seats(Option<Arc<[usize]>>);

impl Pin {
    /// Ranks that share a mask would all take the same seats.
    pub(crate) fn check(self, mpi: bool) -> Result<()> {
        let advice = "--pin cannot place the ranks of --mpi; use mpirun's --bind-to instead";
        if mpi && self != Self::None { Err(Usage(advice.into()).into()) } else { Ok(()) }
    }

    /// Puts the calling thread on the first seat.
    pub(crate) fn apply(self) -> Result<Seats> {
        if self == Self::None {
            return Ok(Seats::default());
        }
        // Both are found once, and that must be while this thread still has the whole mask.
        let (_, layout) = (super::threads(), Layout::here());
        let order = self.order(layout.context("--pin needs Linux, and its files under /sys")?);
        confine(order[0]).context("the system refuses --pin")?;
        Ok(Seats(Some(order.into())))
    }

    fn order(self, layout: &Layout) -> Vec<usize> {
        /// How many came before with the same key.
        fn rank<K: Hash + Eq>(seen: &mut HashMap<K, usize>, key: K) -> usize {
            *seen.entry(key).and_modify(|rank| *rank += 1).or_insert(0)
        }
        let (mut in_core, mut in_node, mut in_socket, mut nodes) = Default::default();
        let mut keys = Vec::new();
        for &Cpu { number, core, node, socket } in &layout.cpus {
            let sibling = rank(&mut in_core, core);
            let turn = rank(&mut in_node, (sibling, socket, node));
            let node = *HashMap::<_, _>::entry(&mut nodes, (socket, node))
                .or_insert_with(|| rank(&mut in_socket, socket));
            keys.push(match self {
                Self::Spread => [sibling, turn, node, socket, number],
                Self::Compact | Self::None => [sibling, socket, node, turn, number],
            });
        }
        keys.sort_unstable();
        keys.into_iter().map(|[.., number]| number).collect()
    }
}

impl Seats {
    /// Puts the calling thread on a seat. One that has gone offline since is left to the system.
    pub(crate) fn take(&self, thread: usize) {
        if let Some(order) = &self.0 {
            let _ = confine(order[thread % order.len()]);
        }
    }
}

#[cfg(target_os = "linux")]
fn confine(cpu: usize) -> std::io::Result<()> {
    let mut set = rustix::thread::CpuSet::new();
    set.set(cpu);
    Ok(rustix::thread::sched_setaffinity(None, &set)?)
}

#[cfg(not(target_os = "linux"))]
fn confine(_: usize) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::tests::{SIBLINGS_LAST, SIBLINGS_TOGETHER, SOCKETS_IN_TURN, layout};

    #[test]
    fn compact_fills_a_node_before_the_next_and_every_core_before_a_sibling() {
        assert_eq!(Pin::Compact.order(&layout(SIBLINGS_LAST, 0..256)), Vec::from_iter(0..256));
        let order = Pin::Compact.order(&layout(SOCKETS_IN_TURN, 0..192));
        assert_eq!([0, 1, 23, 24, 95, 96].map(|thread| order[thread]), [0, 4, 92, 1, 95, 96]);
        let order = Pin::Compact.order(&layout(SIBLINGS_TOGETHER, 0..160));
        assert_eq!([0, 1, 20, 39, 40].map(|thread| order[thread]), [0, 4, 80, 156, 1]);
    }

    #[test]
    fn spread_takes_the_sockets_and_their_nodes_in_turn() {
        let order = Pin::Spread.order(&layout(SIBLINGS_LAST, 0..256));
        assert_eq!(order[..9], [0, 64, 16, 80, 32, 96, 48, 112, 1]);
        assert_eq!(order[127..130], [127, 128, 192]);
        let order = Pin::Spread.order(&layout(SIBLINGS_TOGETHER, 0..160));
        assert_eq!([0, 1, 2, 39, 40].map(|thread| order[thread]), [0, 80, 4, 156, 1]);
    }

    #[test]
    fn a_sibling_stands_for_its_core_where_the_mask_has_only_that() {
        let layout = layout(SIBLINGS_LAST, [2, 3, 64, 130, 133]);
        assert_eq!(Pin::Compact.order(&layout), [2, 3, 133, 64, 130]);
        assert_eq!(Pin::Spread.order(&layout), [2, 64, 3, 133, 130]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn each_thread_of_a_pool_ends_up_on_its_seat_alone() {
        use crate::hardware::layout::affinity;
        let check = || {
            let (order, seats) =
                (Pin::Spread.order(Layout::here().unwrap()), Pin::Spread.apply().unwrap());
            assert_eq!(affinity(), Some(vec![order[0]]));
            let pool = rayon::ThreadPoolBuilder::new().num_threads(3);
            let pool = pool.start_handler(move |thread| seats.take(thread)).build().unwrap();
            let expected = [0, 1, 2].map(|thread| Some(vec![order[thread % order.len()]]));
            assert_eq!(pool.broadcast(|_| affinity()), expected);
        };
        std::thread::spawn(check).join().unwrap();
    }
}
