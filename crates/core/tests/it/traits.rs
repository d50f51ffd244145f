//! The traits that callers rely on. Most of this is checked by compiling.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::thread;

use bitlife_core::{
    Backend, Board, Cycle, CycleFinder, Digest, Engine, Error, Grid, Options, Rect, Rule, Soup,
    Span, Topology, Universe,
};

const fn shared<T: Clone + Debug + Send + Sync + Unpin + 'static>() {}
const fn value<T: Copy + Eq + Hash + Debug + Send + Sync>() {}
const fn printed<T: Display + Default>() {}
const fn error<T: std::error::Error + PartialEq>() {}

const _: () = {
    shared::<(Board, Universe, Options, CycleFinder, Error)>();
    value::<(Backend, Cycle, Digest, Engine, Grid, Rect, Rule, Soup, Span, Topology)>();
    printed::<Digest>();
    printed::<Engine>();
    printed::<Grid>();
    printed::<Rule>();
    printed::<Topology>();
    error::<Error>();
};

fn soup() -> Board {
    let mut board = Board::new(Grid::torus(70, 30).unwrap(), Rule::LIFE).unwrap();
    board.fill(Soup::new(1));
    board
}

#[test]
fn live_cells_can_be_handed_to_another_thread() {
    let (board, universe) = (soup(), Universe::from(soup()));
    let (of_board, of_universe) = (board.live_cells(), universe.live_cells());
    let counts = thread::scope(|scope| {
        scope.spawn(|| [of_board.count() as u64, of_universe.count() as u64]).join().unwrap()
    });
    assert_eq!(counts, [board.population(); 2]);
}

#[test]
fn boards_are_equal_by_grid_rule_and_cells_alone() {
    let board = soup();
    let other = |grid: &str, rule: &str| {
        let (grid, rule) = (grid.parse().unwrap(), rule.parse().unwrap());
        let options = Options::new().backend(Backend::Portable);
        let mut other = Board::with_options(grid, rule, &options).unwrap();
        other.fill(Soup::new(1));
        other.set_generation(5);
        other
    };
    assert_eq!(board, other("T70,30", "Life"));
    assert_ne!(board, other("P70,30", "Life"));
    assert_ne!(board, other("T70,30", "HighLife"));

    let mut clone = board.clone();
    clone.set(69, 29, !board.get(69, 29));
    assert_ne!(board, clone);
}

#[test]
fn values_can_be_aligned_in_a_table() {
    let (grid, digest) = (soup().grid(), Digest::from(255));
    assert_eq!(
        format!("{:>8}|{grid:8}|{digest:17}|{:6}|{:5}", Rule::LIFE, Engine::Dense, Backend::Neon),
        "  B3/S23|:T70,30 |00000000000000ff |dense |neon "
    );
}
