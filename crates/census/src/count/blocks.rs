//! Counts the small clusters of a board, a block at a time, on every thread.
//!
//! A block is read with a margin that holds any small cluster that reaches into it. The cluster is
//! counted by the block that has its first cell.

use bitlife_core::{Rect, Span, Topology, Universe};
use rustc_hash::FxHashSet;

use super::Tally;
use super::envelope::Envelope;
use crate::bitmap::{Bitmap, Cluster, LINK, SMALL};
use crate::cell::{Cell, for_each_span};
use crate::error::check;
use crate::object::classifier::Classifier;
use crate::tiles::{TILE_ROWS, Tiles};
use crate::{Interrupted, Result};

const SIDE: usize = 1024;
const MARGIN: usize = 64;
const WINDOW: usize = SIDE + 2 * MARGIN;

/// Each thread gets about this many blocks between two checks for an interruption.
const BATCH: usize = 32;

pub(super) struct Worker {
    pub(super) classifier: Classifier,
    pub(super) tally: Tally,
    /// The envelope of the clusters that it could not count.
    pub(super) leftovers: Tiles,
    live: Bitmap,
    envelope: Bitmap,
    unvisited: Bitmap,
    result: Result<()>,
}

/// There is at least one worker.
pub(super) fn count(
    envelope: &Envelope<'_>,
    horizon: u64,
    interrupted: Interrupted<'_>,
) -> Result<Vec<Worker>> {
    let (blocks, options) = (blocks(envelope), envelope.cells.options());
    let worker = |_| Worker {
        classifier: Classifier::new(envelope.cells.rule(), options, horizon),
        tally: Tally::default(),
        leftovers: Tiles::default(),
        live: Bitmap::new(WINDOW),
        envelope: Bitmap::new(WINDOW),
        unvisited: Bitmap::new(WINDOW),
        result: Ok(()),
    };
    let mut workers: Vec<_> =
        (0..options.get_threads().min(blocks.len()).max(1)).map(worker).collect();
    let threads = workers.len();
    for batch in blocks.chunks(BATCH * threads) {
        options.in_parallel(workers.iter_mut().enumerate(), |(index, worker)| {
            let mut own = batch.iter().skip(index).step_by(threads);
            worker.result = own.try_for_each(|&block| worker.count(envelope, block));
        });
        workers.iter().try_for_each(|worker| worker.result.clone())?;
        check(interrupted)?;
    }
    Ok(workers)
}

/// The top left cells of blocks that cover the envelope. A small pattern lies in one.
fn blocks(envelope: &Envelope<'_>) -> Vec<Cell> {
    const HALF: i64 = SIDE as i64 / 2;
    let start = |at: i64| ((at + HALF) & -(SIDE as i64)) - HALF;
    let starts = |first, end| (start(first)..end).step_by(SIDE);
    let cover = |rect: Rect| {
        starts(rect.y, rect.bottom())
            .flat_map(move |y| starts(rect.x, rect.right()).map(move |x| Cell::new(x, y)))
    };
    let is_crowded = |it: &Rect| {
        u128::from(it.width) * u128::from(it.height) / 4096 < envelope.cells.exact_population()
    };
    if let Some(bounds) = envelope.cells.grid().bounds().filter(is_crowded) {
        return cover(bounds).collect();
    }
    let mut blocks: FxHashSet<_> =
        envelope.others.0.keys().map(|it| Cell::new(start(it.x), start(it.y))).collect();
    for universe in [envelope.cells, &envelope.odd] {
        for_each_span(universe, Rect::ALL, |Span { x, y, words }| {
            blocks.extend(cover(Rect::new(x, y, 64 * words.len() as u64, 1)))
        });
    }
    let mut blocks: Vec<_> = blocks.into_iter().collect();
    blocks.sort_unstable();
    blocks
}

impl Worker {
    fn count(&mut self, envelope: &Envelope<'_>, block: Cell) -> Result<()> {
        let origin = block - Cell::new(MARGIN as i64, MARGIN as i64);
        self.read(envelope, origin);
        let grid = envelope.cells.grid();
        let is_off_seams = |cluster: &Cluster| {
            let ([first, last], link) = (cluster.corners(), Cell::new(LINK as i64, LINK as i64));
            grid.topology() == Topology::Bounded
                || [origin + first - link, origin + last + link]
                    .iter()
                    .all(|it| grid.contains(it.x, it.y))
        };
        let own = MARGIN..MARGIN + SIDE;
        for (x, y) in own.clone().step_by(64).flat_map(|x| own.clone().map(move |y| (x, y))) {
            while let word @ 1.. = self.unvisited.column(x / 64, y, y + 1)[0] {
                let cluster = self.envelope.cluster_at(x + word.trailing_zeros() as usize, y);
                self.unvisited.erase(&cluster);
                let (first_x, first_y) = cluster.first();
                let is_elsewhere = !own.contains(&first_x) || !own.contains(&first_y);
                if !(cluster.is_small()
                    && is_off_seams(&cluster)
                    && (is_elsewhere || self.classify(&cluster, origin)?))
                {
                    cluster.cells().for_each(|cell| self.leftovers.insert(origin + cell));
                }
            }
        }
        Ok(())
    }

    fn classify(&mut self, cluster: &Cluster, origin: Cell) -> Result<bool> {
        let (mut shape, corner) = ([0; SMALL], origin + cluster.corners()[0]);
        let shape = cluster.shape_in(&self.live, &mut shape);
        self.classifier
            .classify_rows(shape, &mut |(index, at)| self.tally.add((index, corner + at)))
    }

    fn read(&mut self, envelope: &Envelope<'_>, origin: Cell) {
        let add = |bitmap: &mut Bitmap, universe: &Universe| {
            for_each_span(
                universe,
                Rect::new(origin.x, origin.y, WINDOW as u64, WINDOW as u64),
                |span| {
                    let (x, y) = ((span.x - origin.x) as usize, (span.y - origin.y) as usize);
                    let words = span.words.iter().enumerate().filter(|(_, word)| **word != 0);
                    words.for_each(|(index, &word)| bitmap.add(x + 64 * index, y, word));
                },
            );
        };
        self.live.clear();
        add(&mut self.live, envelope.cells);
        self.envelope.copy_from(&self.live);
        add(&mut self.envelope, &envelope.odd);
        for (x, y) in (0..WINDOW)
            .step_by(64)
            .flat_map(|x| (0..WINDOW).step_by(TILE_ROWS).map(move |y| (x, y)))
        {
            if let Some(tile) = envelope.others.0.get(&(origin + Cell::new(x as i64, y as i64))) {
                tile.iter().zip(y..).for_each(|(&word, y)| self.envelope.add(x, y, word));
            }
        }
        self.unvisited.copy_from(&self.envelope);
    }
}
