//! Which generations the cycle finder examines, and which fingerprints it keeps.
//!
//! ```text
//! opening                                burst                      burst
//! ||||||||||||||||   |   |   |   |   |   ||||   |   |   |   |   |   ||||   |   |
//! ```
//!
//! A fingerprint costs as much as many generations. So after the opening phase only every
//! `STRIDE`th generation is examined, and now and then a *burst* of `STRIDE` consecutive ones,
//! whose fingerprints are kept permanently. Once a burst lies inside a cycle, one of its
//! generations is exactly a period before a later sample, whatever the period. The gaps between
//! bursts grow geometrically, so there are only a few hundred bursts in 2⁶⁴ generations.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

/// The distance between samples, and the length of a burst.
const STRIDE: u64 = 64;
/// The most generations in the opening phase, in which every generation is examined.
const OPENING_GENERATIONS: u64 = 8192;
/// The opening phase also ends when its populations add up to this.
const OPENING_CELLS: u64 = 1 << 25;
/// The least distance between the starts of two bursts.
const BURST_GAP: u64 = 1024;
/// Samples remembered outside bursts. They catch the usual short periods before the next burst.
const RECENT: usize = 64;

/// Fingerprints by generation, counted from the start of the search.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    due: u64,
    burst_end: u64,
    next_burst: u64,
    opening_cells: u64,
    kept: FxHashMap<u64, u64>,
    recent: VecDeque<(u64, u64)>,
}

impl History {
    /// The next generation to examine.
    pub(super) fn due(&self) -> u64 {
        self.due
    }

    /// How long before the due generation this fingerprint was seen.
    pub(super) fn generations_since(&self, fingerprint: u64) -> Option<u64> {
        let recent = self.recent.iter().rev().find(|sample| sample.0 == fingerprint);
        let seen = recent.map(|sample| sample.1).max(self.kept.get(&fingerprint).copied())?;
        Some(self.due - seen)
    }

    /// Takes the due generation's fingerprint, and decides which is due next.
    pub(super) fn record(&mut self, fingerprint: u64, population: impl FnOnce() -> u64) {
        let now = self.due;
        let opening = now < OPENING_GENERATIONS && self.opening_cells < OPENING_CELLS;
        if opening {
            self.opening_cells = self.opening_cells.saturating_add(population());
        }
        if opening || now >= self.next_burst {
            self.burst_end = now.saturating_add(STRIDE);
            self.next_burst = now.saturating_add(BURST_GAP.max(now / 8));
        }

        if now < self.burst_end {
            self.kept.insert(fingerprint, now);
        } else {
            if self.recent.len() == RECENT {
                self.recent.pop_front();
            }
            self.recent.push_back((fingerprint, now));
        }

        let in_burst = now.saturating_add(1) < self.burst_end;
        self.due = now.saturating_add(if in_burst { 1 } else { STRIDE - now % STRIDE });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where the search ends, and the gap that it sees, for a cycle that begins at `start`.
    fn search(start: u64, period: u64, population: u64) -> (u64, u64) {
        let mut history = History::default();
        loop {
            let now = history.due();
            let state = if now < start { now } else { start + (now - start) % period };
            if let Some(gap) = history.generations_since(state) {
                return (now, gap);
            }
            history.record(state, || population);
        }
    }

    #[test]
    fn any_period_is_seen_within_the_documented_delay() {
        for start in [0, 1, 63, 64, 65, 1000, 1025, 8191, 8300, 20_001, 300_007] {
            for period in [1, 2, 15, 63, 64, 65, 127, 4099, 100_003] {
                for population in [5, 1 << 20, 1 << 40] {
                    let (end, gap) = search(start, period, population);
                    assert_eq!(gap % period, 0);
                    assert!(
                        end <= start + period + 128 + (start / 8).max(1024),
                        "{start} {period}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_small_pattern_is_caught_at_its_first_repeat() {
        for (start, period) in [(0, 1), (3, 15), (5000, 3000)] {
            assert_eq!(search(start, period, 4000), (start + period, period));
        }
    }

    #[test]
    fn the_longest_run_keeps_few_fingerprints() {
        let mut history = History::default();
        while history.due() < u64::MAX {
            history.record(history.due(), || 1);
            // The samples between bursts, too many to visit, only pass through `recent`.
            if history.due() > history.burst_end.saturating_add(2 * STRIDE * RECENT as u64) {
                history.due = history.due.max(history.next_burst);
            }
        }
        assert!(history.kept.len() < 28_000, "{}", history.kept.len());
        assert_eq!(history.recent.len(), RECENT);
    }
}
