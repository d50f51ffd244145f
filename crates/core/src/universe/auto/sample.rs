//! How much of a board is alive and how much changes, from a sample.

use crate::cells::bits;
use crate::cells::digest::mix;
use crate::{Board, Grid, Options};

/// The shares of a board's tiles that have life, and that differ after two generations.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) occupied: f64,
    pub(super) active: f64,
}

/// Steps copies of a few strips of the board.
pub(super) fn sample(board: &Board) -> Option<Sample> {
    const MARGIN: usize = 2;
    let (width, height) = (board.width().min(4096), board.height().min(16 + 2 * MARGIN));
    let samples = (board.width() / width * board.height() / 512).clamp(8, 32);
    let code_generation = board.options().get_code_generation();
    let options = Options::new().backend(board.backend()).code_generation(code_generation);
    let mut sample =
        Board::with_options(Grid::torus(width as u64, height as u64).ok()?, board.rule(), &options)
            .ok()?;
    let mut before = vec![vec![0; width.div_ceil(64)]; height];
    let (mut after, mut active, mut occupied) = (before[0].clone(), 0, 0);
    for index in 0..samples as u64 {
        let random = mix(board.generation().wrapping_add(index << 32));
        let x = (random >> 32) as usize % (board.width() - width + 1);
        let share = (board.height() - height) / samples;
        let top = index as usize * share + random as u32 as usize % (share + 1);
        for (y, words) in before.iter_mut().enumerate() {
            board.read_words(x, top + y, words);
            bits::truncate(words, width);
            sample.write_words(y, words);
        }
        occupied += (0..after.len()).filter(|&k| before.iter().any(|words| words[k] != 0)).count();
        sample.set_generation(board.generation() % 2);
        sample.step(2);
        let mut changed = vec![0; after.len()];
        let margin = MARGIN.min((height - 1) / 2);
        for (y, before) in before.iter().enumerate().take(height - margin).skip(margin) {
            sample.read_words(0, y, &mut after);
            changed
                .iter_mut()
                .zip(before.iter().zip(&after))
                .for_each(|(any, (a, b))| *any |= a ^ b);
        }
        let margin = MARGIN.min((width - 1) / 2) as i64;
        let inner = |k: usize| bits::within(64 * k as i64, margin, width as i64 - margin);
        active += changed.iter().enumerate().filter(|&(k, word)| word & inner(k) != 0).count();
    }
    let share = |tiles: usize| tiles as f64 / (samples * after.len()) as f64;
    Some(Sample { occupied: share(occupied), active: share(active) })
}
