//! The roofline model: the dense engine's speed is limited by the rate of logic operations or by
//! the memory bandwidth, whichever is lower. This module measures both.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use bitlife_core::Backend;
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

use crate::hardware::{self, CpuOrder, CpuTopology};

/// The assumed size of the last-level caches, if the system does not report it.
const DEFAULT_CACHE_BYTES: u64 = 32 << 20;

/// Data that is this many times as large as the caches gains little from them.
const CACHE_MULTIPLE: u64 = 4;

/// How often the bandwidth is measured. The fastest pass counts.
const PASSES: usize = 3;

/// The rounds of gates in one timed batch, which takes some tens of microseconds.
const ROUNDS: u64 = 1 << 15;
const MIN_BATCHES: usize = 9;

/// The hardware's limits for the threads in use. A field is `None` if it was not measured.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Roofline {
    /// In cells per second, for the gates of Conway's rule.
    pub(crate) logic_limit: Option<f64>,
    /// In bytes read and written per second.
    pub(crate) memory_bandwidth: Option<f64>,
    /// The cells per second that the bandwidth allows. `None` if the board fits in the caches.
    pub(crate) memory_limit: Option<f64>,
    /// The measured speed divided by the lower of the two limits.
    pub(crate) roof_share: Option<f64>,
}

impl Roofline {
    /// `speed` and `logic` are in cells per second. `pass` is the number of generations for each
    /// pass through memory, or `None` if the board fits in the caches.
    pub(crate) fn new(speed: f64, logic: f64, bandwidth: Option<f64>, pass: Option<u64>) -> Self {
        // A cell is read and written, which is a quarter of a byte.
        let memory_limit = bandwidth.zip(pass).map(|(bytes, pass)| 4.0 * bytes * pass as f64);
        let roof = memory_limit.map_or(logic, |memory| memory.min(logic));
        Self {
            logic_limit: Some(logic),
            memory_bandwidth: bandwidth,
            memory_limit,
            roof_share: Some(speed / roof),
        }
    }

    pub(crate) fn is_memory_bound(&self) -> bool {
        self.memory_limit.is_some_and(|memory| Some(memory) < self.logic_limit)
    }
}

/// The total size of the last-level caches that the process can use.
pub(crate) fn cache_bytes(host: Option<&CpuTopology>) -> u64 {
    host.and_then(CpuTopology::last_level_bytes).unwrap_or(DEFAULT_CACHE_BYTES)
}

/// The smallest amount of data that gains little from the caches.
pub(crate) fn uncached_bytes(host: Option<&CpuTopology>) -> u64 {
    CACHE_MULTIPLE * cache_bytes(host)
}

/// Threads that measure the limits, pinned in the same way as a board's threads.
pub(crate) struct Probe(ThreadPool);

impl Probe {
    /// Returns `None` if the system cannot start the threads.
    pub(crate) fn new(threads: NonZeroUsize, cpu_order: &CpuOrder) -> Option<Self> {
        let (pool, cpu_order) =
            (ThreadPoolBuilder::new().num_threads(threads.get()), cpu_order.clone());
        pool.start_handler(move |thread| cpu_order.pin_thread(thread)).build().ok().map(Self)
    }

    /// The cells per second if only the gates took time, measured for about `time`.
    pub(crate) fn logic(&self, backend: Backend, time: Duration) -> Result<f64> {
        let start = Instant::now();
        // A shared core's speed changes from moment to moment, and a roof is its speed at a good
        // one. So take the batch that nine in ten are slower than.
        let high_rate = |_: rayon_core::BroadcastContext<'_>| {
            let mut rates = Vec::new();
            while rates.len() < MIN_BATCHES || start.elapsed() < time {
                let batch = Instant::now();
                rates.push(backend.run_gates(ROUNDS)? / batch.elapsed().as_secs_f64().max(1e-9));
            }
            rates.sort_unstable_by(f64::total_cmp);
            Ok(rates[rates.len() * 9 / 10])
        };
        let rates = self.0.broadcast(high_rate);
        // That also hides that threads share a processor, so correct for that.
        let running = rates.len().min(hardware::threads().get()) as f64 / rates.len() as f64;
        Ok(running * rates.into_iter().sum::<Result<f64, bitlife_core::Error>>()?)
    }

    /// The bytes per second when a buffer of `bytes` is read and written in place, as a board is.
    /// Each thread allocates its own part, so that the part is in its memory node. Returns `None`
    /// if there is not enough memory.
    pub(crate) fn bandwidth(&self, bytes: u64) -> Option<f64> {
        const LINE: usize = 64;
        const PAGE: usize = 4096;
        let pages = (usize::try_from(bytes).ok()? / self.0.current_num_threads()).div_ceil(PAGE);
        let share = |_: rayon_core::BroadcastContext<'_>| {
            let mut share = Vec::new();
            share.try_reserve_exact(pages).ok()?;
            // Filling byte by byte would take seconds in a debug build.
            share.resize(pages, [1_u8; PAGE]);
            Some(Mutex::new(share))
        };
        let shares = self.0.broadcast(share).into_iter().collect::<Option<Vec<_>>>()?;
        let pass = |_| {
            let start = Instant::now();
            self.0.broadcast(|thread| {
                let mut share = shares[thread.index()].lock().expect("no pass panics");
                black_box(share.as_flattened_mut()).copy_within(LINE.., 0);
            });
            start.elapsed()
        };
        Some(2.0 * bytes as f64 / (0..PASSES).map(pass).min()?.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lower_limit_is_the_roof() {
        // 1 GB/s reads and writes 4 G cells, each of which advances 32 generations.
        let memory_bound = Roofline::new(64e9, 200e9, Some(1e9), Some(32));
        assert_eq!((memory_bound.memory_limit, memory_bound.roof_share), (Some(128e9), Some(0.5)));
        assert!(memory_bound.is_memory_bound());
        for roof in [
            Roofline::new(50e9, 200e9, Some(1e9), None),
            Roofline::new(50e9, 200e9, Some(9e9), Some(32)),
        ] {
            assert!(roof.roof_share == Some(0.25) && !roof.is_memory_bound());
        }
    }
}
