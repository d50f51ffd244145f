//! The inner loop: one generation of the tiles that are awake.

use super::rim::{Change, Rim};
use super::store::NONE;
use super::table::Table;
use super::tile::{self, Buffer, ROWS, TilePosition};
use super::tile_set::{Marker, TileSet, TileWord};
use crate::cells::bits;
use crate::circuit::{Circuit, RuleKernel};
use crate::simd::{Isa, Vector};

/// What one thread's visits leave for the next generation.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct Pending {
    pub(super) woken: TileSet,
    /// Tiles to wake that do not exist yet.
    pub(super) missing: Vec<TilePosition>,
    /// The cells on the grid's edges that differ from two generations ago.
    pub(super) rim_changes: Vec<Change>,
}

/// What every thread reads.
#[derive(Clone, Copy)]
pub(super) struct Generation<'a> {
    pub(super) phase: usize,
    pub(super) odd: bool,
    /// The number of the first of the `cells`, which is a multiple of 64. The other numbers here
    /// count from it.
    pub(super) first: usize,
    pub(super) cells: &'a [Buffer],
    pub(super) neighbours: Neighbours<'a>,
    pub(super) rim: &'a Rim,
    pub(super) on_rim: &'a TileSet,
}

/// How a tile's neighbours and its place are found.
#[derive(Clone, Copy)]
pub(super) enum Neighbours<'a> {
    Linked { links: &'a [[u32; 3]], places: &'a [TilePosition] },
    Table(Table),
}

/// One thread's share.
pub(super) struct Visits<'a> {
    pub(super) generation: Generation<'a>,
    pub(super) tile_words: &'a [TileWord],
    /// The buffers to write, from the first tile of the first word.
    pub(super) next: &'a mut [Buffer],
    /// The fields of a [`Pending`].
    pub(super) woken: Marker<'a>,
    pub(super) missing: &'a mut Vec<TilePosition>,
    pub(super) rim_changes: &'a mut Vec<Change>,
}

impl<'a> Visits<'a> {
    pub(super) fn new(
        generation: Generation<'a>,
        tile_words: &'a [TileWord],
        next: &'a mut [Buffer],
        Pending { woken, missing, rim_changes }: &'a mut Pending,
    ) -> Self {
        Self { generation, tile_words, next, woken: woken.marker(), missing, rim_changes }
    }
}

impl RuleKernel for Visits<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, circuit: Circuit<'_>) {
        match self.generation.phase {
            0 => self.all::<I, 0>(isa, circuit),
            _ => self.all::<I, 1>(isa, circuit),
        }
    }
}

impl Visits<'_> {
    #[inline(always)]
    fn all<I: Isa, const PHASE: usize>(self, isa: I, circuit: Circuit<'_>) {
        let Self { generation, tile_words, next, mut woken, missing, rim_changes } = self;
        let Generation { cells, neighbours, on_rim, .. } = generation;
        let first = tile_words.first().map_or(0, |tile_word| 64 * tile_word.word);
        let mut lines = [isa.splat(0); tile::LINES];
        for tile_word in tile_words {
            let (on_rim, mut still_awake) =
                (on_rim.word(generation.first / 64 + tile_word.word), 0);
            for bit in bits::ones(tile_word.tiles) {
                let tile = 64 * tile_word.word + bit;
                let [side, end, corner] = match neighbours {
                    Neighbours::Linked { links, .. } => links[tile].map(|link| link as usize),
                    Neighbours::Table(table) => table.neighbours(PHASE, tile, cells.len() - 1),
                };
                let inputs = [&cells[tile], &cells[side], &cells[end], &cells[corner]];
                let (target, mut new) = (&mut next[tile - first], [0; ROWS]);
                match circuit {
                    Circuit::Life => tile::step::<I, PHASE>(isa, inputs, &mut new),
                    Circuit::General(circuits) => {
                        let circuit = &circuits[usize::from(generation.odd)];
                        tile::step_general::<I, PHASE>(isa, circuit, inputs, &mut lines, &mut new);
                    }
                }
                if on_rim >> bit & 1 == 1 {
                    new = generation.confine(tile, I::Vector::LANES, target, new, rim_changes);
                }
                let changes = tile::changes::<I, PHASE>(isa, target, &new);
                *target = new;

                woken.mark_if(side, changes[0]);
                woken.mark_if(end, changes[1]);
                woken.mark_if(corner, changes[2]);
                still_awake |= u64::from(changes[3]) << bit;
                // The first tile stands for those that do not exist.
                if let Neighbours::Linked { links, places } = neighbours
                    && woken.take_first()
                {
                    note_missing(places[tile].neighbours(PHASE), links[tile], changes, missing);
                }
            }
            woken.add(TileWord { word: tile_word.word, tiles: still_awake });
        }
    }
}

impl Generation<'_> {
    #[cold]
    #[inline(never)]
    fn confine(
        &self,
        tile: usize,
        lanes: usize,
        old: &Buffer,
        new: Buffer,
        changes: &mut Vec<Change>,
    ) -> Buffer {
        let place = match self.neighbours {
            Neighbours::Linked { places, .. } => places[tile],
            Neighbours::Table(table) => table.place(self.first + tile),
        };
        self.rim.confine(place.corner(1 - self.phase), lanes, old, new, changes)
    }
}

#[cold]
#[inline(never)]
fn note_missing(
    neighbours: [TilePosition; 3],
    links: [u32; 3],
    changes: [bool; 4],
    missing: &mut Vec<TilePosition>,
) {
    let wanted = (0..3).filter(|&way| changes[way] && links[way] as usize == NONE);
    missing.extend(wanted.map(|way| neighbours[way]));
}
