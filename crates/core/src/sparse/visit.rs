//! The inner loop: one generation of the tiles that are awake.

use super::marks::{Marks, Run};
use super::rim::Rim;
use super::store::NONE;
use super::tile::{self, Buffer, Place, ROWS};
use crate::bits;
use crate::circuit::{Circuit, RuleKernel};
use crate::simd::{Isa, Vector};

/// What one thread's visits leave for the next generation.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct Outcome {
    pub(super) woken: Marks,
    /// Tiles to wake that do not exist yet.
    pub(super) missing: Vec<Place>,
    /// The cells on the grid's edges that differ from two generations ago.
    pub(super) rim_changes: Vec<(i64, i64)>,
}

impl Outcome {
    #[cold]
    #[inline(never)]
    fn note_missing(&mut self, place: Place, phase: usize, links: [u32; 3], changes: [bool; 4]) {
        let wanted = (0..3).filter(|&way| changes[way] && links[way] as usize == NONE);
        self.missing.extend(wanted.map(|way| place.neighbours(phase)[way]));
    }
}

/// What every thread reads.
#[derive(Clone, Copy)]
pub(super) struct Generation<'a> {
    pub(super) phase: usize,
    pub(super) odd: bool,
    pub(super) cells: &'a [u64],
    pub(super) links: &'a [[u32; 3]],
    pub(super) places: &'a [Place],
    pub(super) rim: &'a Rim,
    pub(super) on_rim: &'a Marks,
}

/// One thread's share.
pub(super) struct Visits<'a> {
    pub(super) generation: Generation<'a>,
    pub(super) runs: &'a [Run],
    /// The buffers to write, from the first tile of the first run's word.
    pub(super) next: &'a mut [Buffer],
    pub(super) outcome: &'a mut Outcome,
}

impl RuleKernel for Visits<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa, C: Circuit>(self, isa: I, circuits: [C; 2]) {
        let circuit = circuits[usize::from(self.generation.odd)];
        match self.generation.phase {
            0 => self.all::<I, 0>(isa, &circuit),
            _ => self.all::<I, 1>(isa, &circuit),
        }
    }
}

impl Visits<'_> {
    #[inline(always)]
    fn all<I: Isa, const PHASE: usize>(self, isa: I, circuit: &impl Circuit) {
        let Self { generation, runs, next, outcome } = self;
        let Generation { cells, links, places, rim, on_rim, .. } = generation;
        let cells = &cells.as_chunks::<ROWS>().0[..links.len()];
        let first = runs.first().map_or(0, |run| 64 * run.word);
        for run in runs {
            let (on_rim, mut still_awake) = (on_rim.word(run.word), 0);
            for bit in bits::ones(run.tiles) {
                let tile = 64 * run.word + bit;
                let [side, end, corner] = links[tile];
                let neighbours = [side as usize, end as usize, corner as usize];
                let inputs = [
                    isa.vectors(&cells[tile]),
                    isa.vectors(&cells[neighbours[0]]),
                    isa.vectors(&cells[neighbours[1]]),
                    isa.vectors(&cells[neighbours[2]]),
                ];
                let (target, mut new) = (&mut next[tile - first], [0; ROWS]);
                tile::step::<_, PHASE>(circuit, inputs, &mut new);
                if on_rim >> bit & 1 == 1 {
                    let corner = places[tile].corner(1 - PHASE);
                    new = rim.confine(
                        corner,
                        I::Vector::LANES,
                        target,
                        new,
                        &mut outcome.rim_changes,
                    );
                }
                let changes = tile::changes::<I, PHASE>(isa, target, &new);
                *target = new;

                still_awake |= u64::from(changes[3]) << bit;
                let mut missing = false;
                for way in 0..3 {
                    outcome.woken.mark_if(neighbours[way], changes[way]);
                    missing |= changes[way] & (neighbours[way] == NONE);
                }
                if missing {
                    outcome.note_missing(places[tile], PHASE, links[tile], changes);
                }
            }
            outcome.woken.add(Run { word: run.word, tiles: still_awake });
        }
    }
}
