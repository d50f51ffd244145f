//! Choosing the kernel's shape by timing it on the card.

use std::time::{Duration, Instant};

use bitlife_core::GateSet;

use super::Tuning;
use super::cache::Kernels;
use super::generation::Generation;
use crate::adapter::Make;
use crate::error::Result;
use crate::layout::{HALO, STRIP_CELLS, StripLayout};
use crate::storage::Storage;

/// No trial starts after this long, most of which goes into compiling.
const MOST_TIME: Duration = Duration::from_secs(3);

const WARM_UPS: usize = 3;

/// A trial does a submission's work divided by `TRIAL_SHARE`, in at most `MOST_PASSES` passes.
const TRIAL_SHARE: u64 = 2;
const MOST_PASSES: u64 = 32;

/// A kernel with more operations than this in its loop is slow to compile, and spills its registers.
const MOST_OPERATIONS: usize = 2500;

/// The registers that a kernel needs beside its kept signals: for the rows in hand, and for addresses.
const WORKING_REGISTERS: usize = 56;

/// The first kernel leaves the registers divided by this unplanned, since compilers differ.
const SPARE_DIVISOR: usize = 4;

/// About the invocations that a large card runs at once, when each has the most registers.
const CARD_INVOCATIONS: u32 = 1 << 15;

const LEAST_STRIP_ROWS: u32 = 8;
const MOST_STRIP_ROWS: u32 = 2048;

/// What each choice may be. They are settled one after another.
const CHOICES: [fn(Tuning) -> Vec<Tuning>; 5] = [
    strip_heights,
    |best| [8, 4, 2].map(|depth| Tuning { depth, ..best }).into(),
    |best| [GateSet::ThreeInputs, GateSet::TwoInputs].map(|gates| Tuning { gates, ..best }).into(),
    |best| [32, 64, 128, 256].map(|workgroup| Tuning { workgroup, ..best }).into(),
    strip_heights,
];

fn strip_heights(best: Tuning) -> Vec<Tuning> {
    [16, 32, 64, 96, 128, 192, 256, 384, 512, 1024]
        .map(|strip_rows| Tuning { strip_rows, ..best })
        .into()
}

fn is_sensible(kernels: &mut Kernels, tuning: Tuning) -> bool {
    kernels.generations(tuning.gates)[0].operations() * tuning.depth as usize <= MOST_OPERATIONS
}

/// The kernel that a board starts with.
pub(crate) fn guess(kernels: &mut Kernels, storage: &Storage) -> Tuning {
    let make = storage.queue.gpu.make();
    // AMD's compiler needs a quarter more instructions for gates of three inputs.
    let gates = if make == Make::Amd { GateSet::TwoInputs } else { GateSet::ThreeInputs };
    Tuning {
        depth: first_depth(&kernels.generations(gates)[0], make),
        strip_rows: strip_rows(storage.layout),
        workgroup: if make == Make::Nvidia { 256 } else { 64 },
        gates,
    }
}

/// The deepest pass that is unlikely to spill registers. On an H100 the deepest wins even if it spills.
fn first_depth(generation: &Generation, make: Make) -> u32 {
    let registers = match make {
        Make::Nvidia => usize::MAX,
        Make::Amd => 255,
        // Apple's and Intel's.
        Make::Other => 128,
    };
    let fits = |&depth: &u32| {
        generation.operations() * depth as usize <= MOST_OPERATIONS
            && WORKING_REGISTERS + generation.kept_signals() * depth as usize
                <= registers - registers / SPARE_DIVISOR
    };
    [HALO, 4, 2].into_iter().find(fits).unwrap_or(1)
}

/// The height that fills a large card a whole number of times.
fn strip_rows(layout: StripLayout) -> u32 {
    let parts = layout.band_rows.div_ceil(MOST_STRIP_ROWS);
    let invocations = (parts * layout.strips).next_multiple_of(CARD_INVOCATIONS);
    layout.band_rows.div_ceil(invocations / layout.strips).next_multiple_of(2).max(LEAST_STRIP_ROWS)
}

/// The fastest that it finds from `start` on, while `go_on` holds. No cell changes.
pub(crate) fn search(
    kernels: &mut Kernels,
    storage: &mut Storage,
    start: Tuning,
    go_on: &mut dyn FnMut() -> bool,
) -> Result<Tuning> {
    // The queue learns meanwhile how much work makes a fair trial.
    (0..WARM_UPS).try_for_each(|_| speed(kernels, storage, start).map(drop))?;
    let (began, mut best) = (Instant::now(), start);
    for choice in CHOICES {
        // The best so far is timed again, since a card's clock rises as it works.
        let (settled, mut fastest) = (best, speed(kernels, storage, best)?);
        for tuning in choice(settled).into_iter().filter(|&tuning| tuning != settled) {
            if began.elapsed() > MOST_TIME || !go_on() {
                return Ok(best);
            }
            if is_sensible(kernels, tuning) {
                let speed = speed(kernels, storage, tuning)?;
                (best, fastest) = if speed > fastest { (tuning, speed) } else { (best, fastest) };
            }
        }
    }
    Ok(best)
}

/// Rows times generations a second, on the first band. The first of three trials may also compile.
fn speed(kernels: &mut Kernels, storage: &mut Storage, tuning: Tuning) -> Result<f64> {
    let mut fastest = 0.0_f64;
    for _ in 0..3 {
        let row_work = u64::from(storage.layout.strips * STRIP_CELLS)
            * u64::from(tuning.depth)
            * kernels.weight(tuning.gates);
        let wanted =
            (storage.queue.most_work / TRIAL_SHARE / row_work).max(tuning.strip_rows.into());
        let rows = wanted.min(storage.layout.band_rows.into());
        let (passes, began) = ((wanted / rows).min(MOST_PASSES), Instant::now());
        for _ in 0..passes {
            if rows == storage.layout.band_rows.into() {
                storage.fill_borders(0..1)?;
            }
            kernels.step_into_spare(storage, tuning, 0, 0, rows as u32)?;
        }
        storage.queue.finish()?;
        fastest = fastest
            .max((rows * passes * u64::from(tuning.depth)) as f64 / began.elapsed().as_secs_f64());
    }
    Ok(fastest)
}

#[cfg(test)]
mod tests {
    use bitlife_core::Netlist;

    use super::*;

    #[test]
    fn the_first_kernel_keeps_fewer_signals_where_there_are_fewer_registers() {
        let depths = |rule: &str| {
            let netlist = Netlist::new(rule.parse().unwrap(), 0, GateSet::ThreeInputs);
            [Make::Nvidia, Make::Amd, Make::Other]
                .map(|make| first_depth(&Generation::new(&netlist), make))
        };
        // Each generation keeps 20 signals under Conway's rule, and 8 under tlife.
        assert_eq!([depths("Life"), depths("B3/S2-i34q")], [[8, 4, 2], [8, 8, 4]]);
    }
}
