//! The pieces of a leap's work.
//!
//! A *job* is a quad that its memo lacks. A job of leaves is brute-forced. Any other becomes a
//! *task*, which asks for nine overlapping quads of the level below, then for the four quads that
//! their answers make, and joins those answers into its own:
//!
//! ```text
//!   4 × 4 squares      9 answers       4 answers
//!     . . . .
//!     . . . .           a a a             b b
//!     . . . .    ->     a a a     ->      b b
//!     . . . .           a a a
//! ```
//!
//! A task that lacks an answer is put aside until it comes, and no thread waits for it. The tasks
//! that want one answer form a list, which starts in the memo's slot and runs through the very
//! places that the answer is to fill.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::buckets::Value;
use super::quad::{Id, Quad};
use super::store::Lapse;

/// How far a jump goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Length {
    pub(super) generations: u64,
    /// Whether it starts from an odd generation of a rule that alternates.
    pub(super) odd: bool,
}

/// Four squares whose middle is to be computed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Job {
    pub(super) key: Quad,
    /// That of the key's four squares, and of the answer.
    pub(super) level: u8,
    pub(super) lapse: Lapse,
}

impl Job {
    /// The lapses of a task's nine quads and of its four, in a leap of so many generations.
    #[inline(always)]
    pub(super) fn halves(self, generations: u64) -> [Lapse; 2] {
        if self.lapse == Lapse::Full {
            return [Lapse::Full; 2];
        }
        // A full lapse of the level below is one bit of the leap's length.
        let full = 1_u128 << (self.level - 2);
        let rest =
            if u128::from(generations) & (full - 1) == 0 { Lapse::Still } else { Lapse::Part };
        if u128::from(generations) & full != 0 { [Lapse::Full, rest] } else { [rest, Lapse::Still] }
    }
}

/// What a task has asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// There is no task.
    Unused,
    Nine,
    Four,
}

/// One cache line.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub(super) struct Task {
    key: [AtomicU64; 2],
    /// The answers so far, as [`Value`]s. In the place of a missing one is the rest of its list.
    answers: [AtomicU32; 9],
    /// How many are missing.
    pub(super) missing: AtomicU32,
    /// The job's level, and its lapse in the next byte.
    job: AtomicU32,
    stage: AtomicU32,
}

impl Task {
    /// The most that a [`Waiter`] can name. Task 0 is never used.
    pub(super) const MOST: usize = 1 << 27;

    #[inline(always)]
    pub(super) fn begin(&self, job: Job) {
        (0..2).for_each(|half| self.key[half].store(job.key.0[half], Relaxed));
        self.job.store(u32::from(job.level) | (job.lapse as u32) << 8, Relaxed);
    }

    #[inline(always)]
    pub(super) fn job(&self) -> Job {
        let job = self.job.load(Relaxed);
        Job {
            key: Quad([self.key[0].load(Relaxed), self.key[1].load(Relaxed)]),
            level: job as u8,
            lapse: [Lapse::Full, Lapse::Part, Lapse::Still, Lapse::Still][job as usize >> 8 & 3],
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
        Value(self.answers[place].load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn set(&self, place: usize, value: Value) {
        self.answers[place].store(value.0, Relaxed);
    }

    /// Replaces each square that an open task still needs with what `visit` gives.
    pub(super) fn visit_squares(&self, mut visit: impl FnMut(Id) -> Id) {
        let asked = match self.stage() {
            Stage::Unused => return,
            Stage::Nine => 9,
            Stage::Four => 4,
        };
        self.begin(Job { key: self.job().key.map(&mut visit), ..self.job() });
        for place in 0..asked {
            if let Some(answer) = self.get(place).square() {
                self.set(place, Value::of(visit(answer)));
            }
        }
    }
}

/// A task, and the place for one of its answers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Waiter(u32);

impl Waiter {
    #[inline(always)]
    pub(super) fn new(task: u32, place: usize) -> Self {
        Self(task << 4 | place as u32)
    }

    /// The first of a list.
    #[inline(always)]
    pub(super) fn first(list: Value) -> Option<Self> {
        (list != Value::PENDING).then_some(Self(list.0))
    }

    /// The list that starts with this one.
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
