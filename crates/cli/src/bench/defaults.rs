//! The thread counts and sizes that suit a machine, and the length of a sample.

use std::iter;
use std::num::NonZeroUsize;
use std::time::Duration;

use super::measure::roofline;
use crate::hardware::CpuTopology;

/// Boards of 128 KiB, 2 MiB, 32 MiB and 128 MiB.
pub(super) const DENSE_SIDES: [u64; 4] = [1024, 4096, 16_384, 32_768];
/// The sides of each thread's part of the board.
pub(super) const WEAK_SIDES: [u64; 3] = [1024, 4096, 16_384];
pub(super) const MPI_SIDES: [u64; 2] = [16_384, 32_768];
pub(super) const GPU_SIDES: [u64; 2] = [16_384, 65_536];
/// For the other engines, which are far slower on a fresh soup.
pub(super) const SOUP_SIDES: [u64; 2] = [1024, 4096];

/// For `auto`, which runs them to the generation at which almost all of a soup has settled.
pub(super) const SETTLING_SIDES: [u64; 2] = [4096, 16_384];
pub(super) const SETTLED: u64 = 30_000;

/// With this many rows, a thread spends about 6% of its time on its neighbours' halo rows.
const ROWS_PER_THREAD: u64 = 512;

/// The default length of a sample, and the minimum when there are many samples.
const SAMPLE_SECONDS: (f64, f64) = (0.3, 0.05);
/// The default length of all samples together. Making boards and warming up come on top.
const TOTAL_SECONDS: f64 = 7.0;

/// The powers of two, the cores of one socket, of two and so on, and all hardware threads.
pub(super) fn thread_counts(most: NonZeroUsize, host: Option<&CpuTopology>) -> Vec<NonZeroUsize> {
    let doublings = iter::successors(Some(1_usize), |n| n.checked_mul(2));
    let counts = doublings.chain(host.into_iter().flat_map(CpuTopology::cores_by_sockets));
    counts.filter_map(NonZeroUsize::new).filter(|&count| count < most).chain([most]).collect()
}

/// The sides of the dense engine's boards. They double until a board is much larger than the
/// caches, and has enough rows for every thread.
pub(super) fn dense_sides(threads: NonZeroUsize, host: Option<&CpuTopology>) -> Vec<u64> {
    let is_small = |&&side: &&u64| {
        side * side / 8 < roofline::uncached_bytes(host)
            || side < ROWS_PER_THREAD * threads.get() as u64
    };
    let mut sides = DENSE_SIDES.to_vec();
    while let Some(&side) = sides.last().filter(is_small) {
        sides.push(2 * side);
    }
    sides
}

/// The default length of one sample, in a benchmark of `samples` samples in all.
pub(super) fn sample_time(samples: u64) -> Duration {
    let (usual, shortest) = SAMPLE_SECONDS;
    Duration::from_secs_f64((TOTAL_SECONDS / samples as f64).clamp(shortest, usual))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::tests::{SIBLINGS_LAST, SOCKETS_IN_TURN, fake_host};

    fn counts(most: usize, host: Option<&CpuTopology>) -> Vec<usize> {
        let counts = thread_counts(NonZeroUsize::new(most).unwrap(), host);
        std::collections::BTreeSet::from_iter(counts.iter().map(|n| n.get())).into_iter().collect()
    }

    #[test]
    fn thread_counts_double_and_include_whole_sockets() {
        assert_eq!(counts(1, None), [1]);
        assert_eq!(counts(12, None), [1, 2, 4, 8, 12]);
        let xeon = fake_host(SOCKETS_IN_TURN, 0..192);
        assert_eq!(counts(192, Some(&xeon)), [1, 2, 4, 8, 16, 24, 32, 48, 64, 72, 96, 128, 192]);
        // A quota allows fewer than the mask has.
        assert_eq!(counts(30, Some(&xeon)), [1, 2, 4, 8, 16, 24, 30]);
    }

    #[test]
    fn sizes_grow_past_the_caches_and_with_the_threads() {
        let largest = |threads, host| dense_sides(NonZeroUsize::new(threads).unwrap(), host).pop();
        assert_eq!(largest(2, None), Some(32_768));
        assert_eq!(largest(128, None), Some(65_536));
        // 512 MiB of caches, and a board of 2 GiB.
        assert_eq!(largest(2, Some(&fake_host(SIBLINGS_LAST, 0..128))), Some(131_072));
    }

    #[test]
    fn more_cores_shorten_the_samples_rather_than_lengthen_the_benchmark() {
        assert_eq!(sample_time(10), Duration::from_millis(300));
        assert_eq!(sample_time(56), Duration::from_millis(125));
        assert_eq!(sample_time(10_000), Duration::from_millis(50));
    }
}
