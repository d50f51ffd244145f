//! Copies of earlier generations, from which any later one can be computed again.

use std::sync::Arc;

use bitlife_core::Universe;

/// The limits on the number of copies and on their total size.
const MAX_COPIES: usize = 64;
const MAX_BYTES: u64 = 1 << 30;

#[derive(Debug, Default)]
pub(super) struct History {
    /// In the order of their generations.
    copies: Vec<Keyframe>,
    /// The bytes that others take of the memory for copies.
    pub(super) reserved: u64,
}

#[derive(Clone, Debug)]
struct Keyframe {
    universe: Arc<Universe>,
    /// The generation of the first edit after this copy. Stepping the copy reproduces only the
    /// generations before it.
    edited_at: Option<u64>,
}

impl History {
    /// Keeps a copy, unless this generation already has one or there is not enough memory.
    pub(super) fn keep(&mut self, universe: &Universe) {
        let (now, used) = (universe.generation(), universe.memory_used());
        let (spare, room) = self.spare_and_room(universe);
        // A copy of a tree omits HashLife's cached results, so its size is known only once it is
        // made.
        let may_fit = used <= if universe.as_tree().is_some() { spare } else { room };
        if may_fit && self.copies.last().is_none_or(|last| last.universe.generation() < now) {
            let copy = universe.try_clone().ok().filter(|copy| copy.memory_used() <= room);
            self.copies.extend(copy.map(|it| Keyframe { universe: it.into(), edited_at: None }));
        }
        self.trim(universe);
    }

    /// The bytes that are free, and those that copies may take. The other half is for the universe to
    /// grow into.
    fn spare_and_room(&self, universe: &Universe) -> (u64, u64) {
        let spare = universe
            .options()
            .get_max_memory()
            .unwrap_or(u64::MAX)
            .saturating_sub(universe.memory_used());
        (
            spare.saturating_sub(self.reserved),
            (spare / 2).saturating_sub(self.reserved).min(MAX_BYTES),
        )
    }

    pub(super) fn trim(&mut self, universe: &Universe) {
        while self.copies.len() > MAX_COPIES || self.bytes() > self.spare_and_room(universe).1 {
            self.copies.remove(self.least_useful(universe.generation()));
        }
    }

    /// The copies that are worth keeping with a board that is put aside: the first, the last, and those
    /// that hold edits.
    pub(super) fn essentials(&self) -> Self {
        let holds_edit = |index: usize| self.copies[index - 1].edited_at.is_some();
        let kept = (0..self.copies.len())
            .filter(|&index| index == 0 || index + 1 == self.copies.len() || holds_edit(index));
        Self { copies: kept.map(|index| self.copies[index].clone()).collect(), reserved: 0 }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.copies.iter().map(|frame| frame.universe.memory_used()).sum()
    }

    /// The index of the copy whose removal leaves the shortest gap relative to its age, so that
    /// older copies are further apart. The first copy is removed last.
    fn least_useful(&self, now: u64) -> usize {
        let generation = |index: usize| self.copies[index].universe.generation();
        let usefulness = |index: usize| {
            (generation(index + 1) - generation(index - 1)) as f64
                / (now - generation(index)) as f64
        };
        let last = self.copies.len() - 1;
        (1..last).min_by(|&a, &b| usefulness(a).total_cmp(&usefulness(b))).unwrap_or(last)
    }

    /// Notes that the cells are being changed at this generation.
    pub(super) fn note_edit(&mut self, generation: u64) {
        self.copies.retain(|frame| frame.universe.generation() < generation);
        self.copies.iter_mut().for_each(|frame| _ = frame.edited_at.get_or_insert(generation));
    }

    /// The latest copy from which stepping reproduces `generation`.
    pub(super) fn leading_to(&self, generation: u64) -> Option<&Universe> {
        let frame = self.copies.iter().rfind(|frame| frame.universe.generation() <= generation)?;
        frame.edited_at.is_none_or(|edit| generation < edit).then_some(&*frame.universe)
    }

    /// Drops the copies and the edits that came after `generation`.
    pub(super) fn rewind(&mut self, generation: u64) {
        self.copies.retain(|frame| frame.universe.generation() <= generation);
        self.copies
            .iter_mut()
            .for_each(|frame| _ = frame.edited_at.take_if(|edit| *edit > generation));
    }
}

#[cfg(test)]
mod tests {
    use bitlife_core::{Grid, Options, Rule};

    use super::*;

    fn kept(options: &Options) -> Vec<u64> {
        let mut universe =
            Universe::with_options(Grid::torus(2048, 2048).unwrap(), Rule::LIFE, options).unwrap();
        let mut history = History::default();
        for generation in 0..=400 {
            universe.set_generation(generation);
            history.keep(&universe);
        }
        history.copies.iter().map(|frame| frame.universe.generation()).collect()
    }

    #[test]
    fn copies_thin_out_into_the_past_and_keep_within_the_memory() {
        let all = kept(&Options::new());
        assert_eq!((all.len(), all[0], &all[60..]), (MAX_COPIES, 0, &[397, 398, 399, 400][..]));
        assert!(all.windows(2).all(|pair| pair[1] - pair[0] <= 1 + (400 - pair[0]) / 4), "{all:?}");
        assert_eq!(kept(&Options::new().max_memory(5 << 19)), [0]);
        assert!(kept(&Options::new().max_memory(1 << 20)).is_empty());
    }
}
