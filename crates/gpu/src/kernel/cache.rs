//! Passes over a board's bands, with kernels that are compiled as they are needed.

use std::collections::HashMap;

use bitlife_core::{GateSet, Netlist, Rule};

use super::Tuning;
use super::generation::Generation;
use crate::error::Result;
use crate::layout::{HALO, STRIP_CELLS};
use crate::queue::{Dispatch, Program};
use crate::storage::Storage;

/// A generation with this many operations counts as one unit of work for each cell.
const CONWAYS_OPERATIONS: usize = 64;

#[derive(Debug)]
pub(crate) struct Kernels {
    rule: Rule,
    /// For a step from an even generation, and from an odd one if that differs.
    generations: HashMap<GateSet, Vec<Generation>>,
    /// By their tuning without the strip's height, which is an argument, and by their first generation.
    programs: HashMap<(Tuning, usize), Program>,
}

impl Kernels {
    pub(crate) fn new(rule: Rule) -> Self {
        Self { rule, generations: HashMap::new(), programs: HashMap::new() }
    }

    pub(super) fn generations(&mut self, gates: GateSet) -> &[Generation] {
        self.generations.entry(gates).or_insert_with(|| {
            let mut netlists =
                vec![Netlist::new(self.rule, 0, gates), Netlist::new(self.rule, 1, gates)];
            netlists.dedup();
            netlists.iter().map(Generation::new).collect()
        })
    }

    /// The work of updating a cell.
    pub(crate) fn weight(&mut self, gates: GateSet) -> u64 {
        self.generations(gates)[0].operations().div_ceil(CONWAYS_OPERATIONS).max(1) as u64
    }

    /// Queues as many generations as the tuning is deep. `stepped` gets the number of each band while its
    /// earlier cells are in the spare buffer.
    pub(crate) fn pass(
        &mut self,
        storage: &mut Storage,
        tuning: Tuning,
        from: u64,
        stepped: impl Fn(&mut Storage, usize) -> Result<()>,
    ) -> Result<()> {
        storage.fill_borders(0..storage.bands.len())?;
        for band in 0..storage.bands.len() {
            self.step_into_spare(
                storage,
                tuning,
                from,
                band,
                storage.layout.rows(band).len() as u32,
            )?;
            std::mem::swap(&mut storage.bands[band], &mut storage.spare);
            stepped(storage, band)?;
        }
        Ok(())
    }

    /// Queues the stepping of a band's first rows, which leaves the band as it is.
    pub(crate) fn step_into_spare(
        &mut self,
        storage: &mut Storage,
        tuning: Tuning,
        from: u64,
        band: usize,
        rows: u32,
    ) -> Result<()> {
        let layout = storage.layout;
        let (top, rows_of_band) = (layout.rows(band).start, layout.rows(band).len() as u32);
        let first = (from % self.generations(tuning.gates).len() as u64) as usize;
        let (weight, generations) = (self.weight(tuning.gates), &self.generations[&tuning.gates]);
        let program =
            self.programs.entry((Tuning { strip_rows: 0, ..tuning }, first)).or_insert_with(|| {
                let generations =
                    generations.iter().cycle().skip(first).take(tuning.depth as usize);
                Program::new(
                    &storage.queue.gpu,
                    &super::source(generations, layout.wraps),
                    tuning.workgroup,
                )
            });
        let walked = tuning.strip_rows.min(rows) + 2 * tuning.depth;
        storage.queue.dispatch(&Dispatch {
            program,
            buffers: &[&storage.bands[band], &storage.spare],
            job: &[
                layout.strips,
                layout.width(),
                layout.height(),
                top.wrapping_sub(HALO),
                rows,
                tuning.strip_rows,
                if layout.wraps && layout.bands() == 1 { rows_of_band } else { 0 },
            ],
            invocations: layout.strips * rows.div_ceil(tuning.strip_rows),
            work_of_each: u64::from(STRIP_CELLS * walked) * u64::from(tuning.depth + 1) * weight,
        })
    }
}
