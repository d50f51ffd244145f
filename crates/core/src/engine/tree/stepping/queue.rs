//! A worker's queue of runnable work.

use super::task::Job;
use crate::cells::bits;
use crate::engine::tree::quad::LEAF;

/// Jobs that have not started, and tasks whose look-ups have all been answered. Each list is a
/// stack.
#[derive(Clone, Debug, Default)]
pub(super) struct WorkQueue {
    /// The jobs on inner nodes, in one list for each level above the leaves.
    nodes: Vec<Vec<Job>>,
    /// Bit `n` is set if `nodes[n]` is not empty.
    levels: u64,
    node_jobs: usize,
    /// The jobs on leaves, in one list for each `Advance`, since all lanes of a vector must advance
    /// by the same number of generations.
    pub(super) leaves: [Vec<Job>; 3],
    /// The numbers of the tasks that can continue.
    pub(super) ready: Vec<u32>,
}

impl WorkQueue {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.node_jobs + self.ready.len() + self.leaves.iter().map(Vec::len).sum::<usize>()
    }

    pub(super) fn jobs(&self) -> impl Iterator<Item = Job> {
        self.leaves.iter().chain(&self.nodes).flatten().copied()
    }

    pub(super) fn jobs_mut(&mut self) -> impl Iterator<Item = &mut Job> {
        self.leaves.iter_mut().chain(&mut self.nodes).flatten()
    }

    #[inline(always)]
    pub(super) fn add(&mut self, job: Job) {
        let Some(height) = usize::from(job.level).checked_sub(LEAF as usize + 1) else {
            return self.leaves[job.advance as usize].push(job);
        };
        if height >= self.nodes.len() {
            self.nodes.resize_with(height + 1, Vec::new);
        }
        self.nodes[height].push(job);
        self.levels |= 1 << height;
        self.node_jobs += 1;
    }

    /// Takes a job from the lowest level that has one. Open tasks then finish before new ones
    /// start, so they are few and stay in the cache.
    #[inline(always)]
    pub(super) fn take_node_job(&mut self) -> Option<Job> {
        let jobs = self.nodes.get_mut(self.levels.trailing_zeros() as usize)?;
        let job = jobs.pop()?;
        self.levels &= self.levels - u64::from(jobs.is_empty());
        self.node_jobs -= 1;
        Some(job)
    }

    /// Moves the older half of every list to `other`.
    pub(super) fn split_into(&mut self, other: &mut Self) {
        // Lists of odd length take turns to give away their extra item.
        let mut owed = 0;
        let mut half = |len: usize| {
            let given = (len + owed) / 2;
            owed = (len + owed) % 2;
            given
        };
        other.ready.extend(self.ready.drain(..half(self.ready.len())));
        for (from, to) in self.leaves.iter_mut().zip(&mut other.leaves) {
            to.extend(from.drain(..half(from.len())));
        }
        for height in bits::ones(self.levels) {
            let jobs = &mut self.nodes[height];
            let given = half(jobs.len());
            jobs.drain(..given).for_each(|job| other.add(job));
            self.levels &= !(u64::from(jobs.is_empty()) << height);
            self.node_jobs -= given;
        }
    }

    pub(super) fn append(&mut self, other: &Self) {
        other.jobs().for_each(|job| self.add(job));
        self.ready.extend(&other.ready);
    }
}
