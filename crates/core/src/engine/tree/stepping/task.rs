//! The units of work in a jump.
//!
//! A *job* is a quad whose result is not in its memo yet. A job on leaves is computed by brute
//! force. Any other becomes a *task*, which looks up nine overlapping quads of the level below,
//! then the four quads that their results form, and joins those four results into its own:
//!
//! ```text
//!   4 × 4 squares      9 results       4 results
//!     . . . .
//!     . . . .           a a a             b b
//!     . . . .    ->     a a a     ->      b b
//!     . . . .           a a a
//! ```
//!
//! A task that lacks a result is suspended until it arrives, and no thread blocks. The tasks that
//! wait for one result form a linked list. Its head is in the memo's slot, and each link is stored
//! in the place of the task that the result will fill.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::engine::tree::quad::{Id, Quad};
use crate::engine::tree::storage::Advance;
use crate::engine::tree::storage::buckets::Value;
use crate::simd::atomics::atomic_struct;

/// How far a jump goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct JumpLength {
    pub(super) generations: u64,
    /// Whether it starts from an odd generation of a rule that alternates.
    pub(super) odd: bool,
}

/// Four squares whose middle is to be computed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Job {
    pub(super) key: Quad,
    /// The level of the key's four squares, and of the result.
    pub(super) level: u8,
    pub(super) advance: Advance,
}

impl Job {
    /// How far a task's nine quads advance, and then its four, in a jump of `generations`.
    #[inline(always)]
    pub(super) fn halves(self, generations: u64) -> [Advance; 2] {
        if self.advance == Advance::Full {
            return [Advance::Full; 2];
        }
        // A full advance of the level below corresponds to one bit of the jump's length.
        let full = 1_u128 << (self.level - 2);
        let rest = if u128::from(generations) & (full - 1) == 0 {
            Advance::Zero
        } else {
            Advance::Partial
        };
        if u128::from(generations) & full != 0 {
            [Advance::Full, rest]
        } else {
            [rest, Advance::Zero]
        }
    }
}

/// Which look-ups a task is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// The task's memory is not in use.
    Unused,
    /// The nine overlapping quads.
    Nine,
    /// The four quads that their results form.
    Four,
}

atomic_struct! {
    /// A suspended job on inner nodes. It fills one cache line.
    pub(super) struct Task {
        key: [AtomicU64; 2],
        /// The results so far, as [`Value`]s. A missing one holds the next link of its waiting list.
        results: [AtomicU32; 9],
        /// How many results are missing.
        pub(super) missing: AtomicU32,
        /// The job's level in the lowest byte, and its advance in the next.
        job: AtomicU32,
        stage: AtomicU32,
    }
}

impl Task {
    /// The most tasks that a [`Waiter`] can identify. Task 0 is never used.
    pub(super) const MAX_COUNT: usize = 1 << 27;

    #[inline(always)]
    pub(super) fn begin(&self, job: Job) {
        (0..2).for_each(|half| self.key[half].store(job.key.0[half], Relaxed));
        self.job.store(u32::from(job.level) | (job.advance as u32) << 8, Relaxed);
    }

    #[inline(always)]
    pub(super) fn job(&self) -> Job {
        let job = self.job.load(Relaxed);
        Job {
            key: Quad([self.key[0].load(Relaxed), self.key[1].load(Relaxed)]),
            level: job as u8,
            advance: [Advance::Full, Advance::Partial, Advance::Zero, Advance::Zero]
                [job as usize >> 8 & 3],
        }
    }

    #[inline(always)]
    pub(super) fn stage(&self) -> Stage {
        match self.stage.load(Relaxed) {
            0 => Stage::Unused,
            1 => Stage::Nine,
            _ => Stage::Four,
        }
    }

    #[inline(always)]
    pub(super) fn enter(&self, stage: Stage) {
        self.stage.store(stage as u32, Relaxed);
    }

    #[inline(always)]
    pub(super) fn get(&self, place: usize) -> Value {
        Value(self.results[place].load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn set(&self, place: usize, value: Value) {
        self.results[place].store(value.0, Relaxed);
    }

    /// Replaces each square that an open task still needs with `visit(square)`.
    pub(super) fn visit_squares(&self, mut visit: impl FnMut(Id) -> Id) {
        let asked = match self.stage() {
            Stage::Unused => return,
            Stage::Nine => 9,
            Stage::Four => 4,
        };
        self.begin(Job { key: self.job().key.map(&mut visit), ..self.job() });
        for place in 0..asked {
            if let Some(result) = self.get(place).square() {
                self.set(place, Value::of(visit(result)));
            }
        }
    }
}

/// A link in a waiting list: a task, and which of its results it waits for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Waiter(u32);

impl Waiter {
    #[inline(always)]
    pub(super) fn new(task: u32, place: usize) -> Self {
        Self(task << 4 | place as u32)
    }

    /// The head of a waiting list, or `None` if it is empty.
    #[inline(always)]
    pub(super) fn first(list: Value) -> Option<Self> {
        (list != Value::PENDING).then_some(Self(list.0))
    }

    /// The waiting list whose head is this waiter.
    #[inline(always)]
    pub(super) fn list(self) -> Value {
        Value(self.0)
    }

    #[inline(always)]
    pub(super) fn task(self) -> u32 {
        self.0 >> 4
    }

    #[inline(always)]
    pub(super) fn place(self) -> usize {
        (self.0 as usize & 15).min(8)
    }
}
