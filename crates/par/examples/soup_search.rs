//! Searches 100,000 seeded soups on a 16 × 16 torus for the one that takes longest to settle.
//!
//! Boards this small gain nothing from threads of their own, so each thread takes whole soups.

use std::cmp::Reverse;

use bitlife_core::{Board, Error, Grid, Rule, Soup};
use rayon::prelude::*;

const SOUPS: u64 = 100_000;

/// The period of the cycle that a board ends in, by Brent's algorithm.
fn period(start: &Board) -> u64 {
    let mut board = start.clone();
    let mut max_period = 64;
    loop {
        let earlier = board.clone();
        for period in 1..=max_period {
            board.step(1);
            if board == earlier {
                return period;
            }
        }
        max_period *= 2;
    }
}

/// The first generation that belongs to the cycle.
fn lifespan(mut board: Board) -> u64 {
    let mut ahead = board.clone();
    ahead.step(period(&board));
    while board != ahead {
        board.step(1);
        ahead.step(1);
    }
    board.generation()
}

fn main() -> Result<(), Error> {
    let empty = Board::new(Grid::torus(16, 16)?, Rule::LIFE)?;
    let lifespans = (0..SOUPS).into_par_iter().map(|seed| {
        let mut board = empty.clone();
        board.fill(Soup::new(seed));
        (lifespan(board), Reverse(seed))
    });
    if let Some((generations, Reverse(seed))) = lifespans.max() {
        println!("seed {seed} settles after {generations} generations");
    }
    Ok(())
}
