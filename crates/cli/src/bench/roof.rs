//! What limits the dense engine's speed: the rate of logic, and the bandwidth of memory.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use bitlife_core::Backend;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

use crate::hardware::{self, Layout, Seats};

/// The last-level caches, where the system does not tell.
const USUAL_CACHE_BYTES: u64 = 32 << 20;

/// Data that is so many times as large as the caches gains little from them.
const PAST_THE_CACHES: u64 = 4;

/// The best of so many trips through memory counts.
const TRIPS: usize = 3;

/// The rounds of gates between two looks at the clock: some tens of microseconds.
const ROUNDS: u64 = 1 << 15;
const LEAST_TURNS: usize = 9;

/// The most that the threads in use could do. All is null where it was not measured.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Roof {
    /// In cells per second, for the gates of Conway's rule.
    pub(super) logic_limit: Option<f64>,
    /// In bytes read and written per second.
    pub(super) memory_bandwidth: Option<f64>,
    /// The cells per second that this allows, unless the board fits the caches.
    pub(super) memory_limit: Option<f64>,
    /// The speed over the lower of the two limits.
    pub(super) roof_share: Option<f64>,
}

impl Roof {
    /// For a board that goes through memory once in `pass` generations, if at all.
    pub(super) fn new(speed: f64, logic: f64, bandwidth: Option<f64>, pass: Option<u64>) -> Self {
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

    pub(super) fn is_memory(&self) -> bool {
        self.memory_limit.is_some_and(|memory| Some(memory) < self.logic_limit)
    }
}

/// All of the last-level caches that the process can use.
pub(super) fn cache_bytes(layout: Option<&Layout>) -> u64 {
    layout.and_then(Layout::last_level_bytes).unwrap_or(USUAL_CACHE_BYTES)
}

/// The least data that is well past the caches.
pub(super) fn uncached_bytes(layout: Option<&Layout>) -> u64 {
    PAST_THE_CACHES * cache_bytes(layout)
}

/// Threads on the seats that a board's would have.
pub(super) struct Probe(ThreadPool);

impl Probe {
    /// There is none if the system will not start them.
    pub(super) fn new(threads: NonZeroUsize, seats: &Seats) -> Option<Self> {
        let (pool, seats) = (ThreadPoolBuilder::new().num_threads(threads.get()), seats.clone());
        pool.start_handler(move |thread| seats.take(thread)).build().ok().map(Self)
    }

    /// The cells per second that nothing but the gates would take, over about so long.
    pub(super) fn logic(&self, backend: Backend, time: Duration) -> Result<f64> {
        let start = Instant::now();
        // The median is blind to the few turns in which the system took the thread away.
        let median_rate = |_: rayon::BroadcastContext<'_>| {
            let mut rates = Vec::new();
            while rates.len() < LEAST_TURNS || start.elapsed() < time {
                let turn = Instant::now();
                rates.push(backend.run_gates(ROUNDS)? / turn.elapsed().as_secs_f64().max(1e-9));
            }
            let middle = rates.len() / 2;
            Ok(*rates.select_nth_unstable_by(middle, f64::total_cmp).1)
        };
        let rates = self.0.broadcast(median_rate);
        // So it is also blind to threads that must take turns.
        let running = rates.len().min(hardware::threads().get()) as f64 / rates.len() as f64;
        Ok(running * rates.into_iter().sum::<Result<f64, bitlife_core::Error>>()?)
    }

    /// The bytes per second that are read and written in place, as a board is, within so many
    /// bytes. Each thread is the first to touch its share. There is none if the system lacks them.
    pub(super) fn bandwidth(&self, bytes: u64) -> Option<f64> {
        const LINE: usize = 64;
        let length = usize::try_from(bytes).ok()? / self.0.current_num_threads() + LINE;
        let share = |_: rayon::BroadcastContext<'_>| {
            let mut share = Vec::new();
            share.try_reserve_exact(length).ok()?;
            share.resize(length, 1_u8);
            Some(Mutex::new(share))
        };
        let shares = self.0.broadcast(share).into_iter().collect::<Option<Vec<_>>>()?;
        let trip = |_| {
            let start = Instant::now();
            self.0.broadcast(|thread| {
                let mut share = shares[thread.index()].lock().expect("no trip panics");
                black_box(&mut *share).copy_within(LINE.., 0);
            });
            start.elapsed()
        };
        Some(2.0 * bytes as f64 / (0..TRIPS).map(trip).min()?.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lower_limit_is_the_roof() {
        // 1 GB/s carries 4 G cells there and back, for 32 generations each.
        let starved = Roof::new(64e9, 200e9, Some(1e9), Some(32));
        assert_eq!((starved.memory_limit, starved.roof_share), (Some(128e9), Some(0.5)));
        assert!(starved.is_memory());
        for roof in
            [Roof::new(50e9, 200e9, Some(1e9), None), Roof::new(50e9, 200e9, Some(9e9), Some(32))]
        {
            assert!(roof.roof_share == Some(0.25) && !roof.is_memory());
        }
    }
}
