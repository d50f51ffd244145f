//! The dense engine against the reference, on every back end and with every way of cutting up a board.

use proptest::prelude::*;
use proptest::strategy::ValueTree;

use super::storage::layout::Arrangement;
use super::*;
use crate::reference::{
    self, Cells as Expected, Join, Scoped, World, any_rule, finite_world, seeded,
};
use crate::{Digest, Soup, Span};

/// Choices that `Layout::best` and `Schedule::new` would make only for far larger boards.
#[derive(Clone, Copy, Debug)]
struct Cut {
    across: bool,
    /// They are real if `batch` is even. Otherwise the first takes over the work of all the others.
    threads: usize,
    bands: usize,
    depth: usize,
    batch: usize,
    panels: usize,
    /// On a twisted grid.
    border: usize,
    is_small: bool,
}

fn any_cut() -> impl Strategy<Value = Cut> {
    let depth = prop_oneof![1..4usize, 1..18usize];
    let bands = prop_oneof![Just(1), 1..9usize, Just(99)];
    (
        any::<bool>(),
        1..4usize,
        bands,
        depth,
        1..7usize,
        prop_oneof![Just(1), 1..5usize],
        1..10usize,
        proptest::bool::weighted(0.3),
    )
        .prop_map(|(across, threads, bands, depth, batch, panels, border, is_small)| Cut {
            across,
            threads,
            bands,
            depth,
            batch,
            panels,
            border,
            is_small,
        })
}

/// Widths around multiples of a word and of each vector, and heights around those of lanes and passes.
fn any_size() -> impl Strategy<Value = (i64, i64)> {
    let near =
        |unit: i64, most: i64| (1..=most, -1..=1i64).prop_map(move |(n, off)| n * unit + off);
    prop_oneof![
        (1..70i64, 1..150i64),
        (near(64, 9), prop_oneof![near(8, 5), 1..10i64]),
        (prop_oneof![near(512, 6), 500..3000i64], 1..12i64),
    ]
}

fn board(world: World, rule: Rule, cpu: Cpu, cut: Cut) -> Board {
    let grid = world.grid();
    let widest = (world.width.min(world.height) as usize / 2).max(1);
    let inset = Inset::new(grid, cut.border.min(widest));
    let (width, height) = (world.width as usize + 2 * inset.x, world.height as usize + 2 * inset.y);
    let across = cut.across && width >= 64 * cpu.lanes();
    let layout = Layout::new(
        width,
        height,
        cpu.lanes(),
        if across { Arrangement::Across } else { Arrangement::Stacked },
    );
    let depth = cut.depth.min(layout.rows);
    let panels = cut.panels.min(layout.columns / (depth + 1)).max(1);
    let schedule = Schedule {
        threads: cut.threads,
        band_rows: layout.rows.div_ceil(cut.bands),
        depth,
        batch: cut.batch,
        panels,
        is_small: cut.is_small,
    };
    let mut options = Options::new();
    if cut.batch.is_multiple_of(2) {
        options = options.executor(Scoped(cut.threads));
    }
    Board::build(grid, rule, &options, cpu, layout, schedule).unwrap()
}

fn soup_cells(world: World, soup: Soup) -> Expected {
    let row = |y: i64| {
        let mut words = vec![0; world.width as usize / 64 + 1];
        soup.row(y as u64, &mut words);
        (0..world.width)
            .filter(move |&x| words[x as usize / 64] >> (x % 64) & 1 == 1)
            .map(move |x| (y, x))
    };
    (0..world.height).flat_map(row).collect()
}

#[track_caller]
fn assert_holds(board: &Board, expected: &Expected) {
    let cells: Vec<_> = board.live_cells().map(|(x, y)| (y as i64, x as i64)).collect();
    assert!(cells.iter().eq(expected), "other cells in {:?}", board.cells.layout);
    assert_eq!(board.population(), expected.len() as u64);
    let (left, top) = (board.width() as i64 / 2, board.height() as i64 / 2);
    let centred = expected.iter().map(|&(y, x)| (y - top, x - left)).collect();
    assert_eq!(u64::from(board.digest()), reference::digest(&centred));
    assert_eq!(
        board.bounding_box().map(|b| (b.x, b.y, b.width, b.height)),
        reference::bounding_box(expected)
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn steps_equal_the_reference(
        world in finite_world(any_size()), rule in any_rule(), literal: bool, cut in any_cut(), seed: u64, a in prop_oneof![Just(1), 0..20u64], b in 0..20u64,
    ) {
        let rule = if literal { rule.with_literal_b0() } else { rule };
        let start = soup_cells(world, Soup::new(seed));
        let end = (0..a + b).fold(start.clone(), |cells, generation| world.step(rule, generation, &cells));
        for cpu in Cpu::all() {
            let mut in_two = board(world, rule, cpu, cut);
            in_two.fill(Soup::new(seed));
            assert_holds(&in_two, &start);
            let mut in_one = in_two.clone();
            in_one.step(a + b);
            assert_holds(&in_one, &end);
            in_two.step(a);
            in_two.step(b);
            prop_assert_eq!(in_one, in_two);
        }
    }

    #[test]
    fn births_and_deaths_equal_the_references(
        world in finite_world(any_size()), rule in any_rule(), literal: bool, cut in any_cut(), seed: u64,
    ) {
        let rule = if literal { rule.with_literal_b0() } else { rule };
        let start = soup_cells(world, Soup::new(seed));
        let first = world.step(rule, 0, &start);
        let second = world.step(rule, 1, &first);
        for cpu in Cpu::all() {
            let mut board = board(world, rule, cpu, cut);
            board.fill(Soup::new(seed));
            let copy = board.clone();
            prop_assert_eq!(board.step_counted(), reference::changes(&start, &first));
            prop_assert_eq!(board.step_counted(), reference::changes(&first, &second));
            prop_assert_eq!(copy.changes_to(&board), reference::changes(&start, &second));
            assert_holds(&board, &second);
        }
    }

    #[test]
    fn edits_between_steps_take_effect(
        world in finite_world(any_size()), cut in any_cut(), row: Vec<u64>,
        edits in prop::collection::vec((0..3000i64, 0..150i64, any::<bool>()), 1..60),
    ) {
        let (mut expected, y) = (world.step(Rule::LIFE, 0, &soup_cells(world, Soup::new(1))), edits[0].1 % world.height);
        let written = (0..world.width).map(|x| (x, y, row.get(x as usize / 64).is_some_and(|word| word >> (x % 64) & 1 == 1)));
        let edits: Vec<_> = edits.iter().map(|&(x, y, alive)| (x % world.width, y % world.height, alive)).collect();
        for (x, y, alive) in written.chain(edits.clone()) {
            if alive { expected.insert((y, x)) } else { expected.remove(&(y, x)) };
        }
        for cpu in Cpu::all() {
            let mut board = board(world, Rule::LIFE, cpu, cut);
            board.fill(Soup::new(1));
            board.step(1);
            board.write_words(y as usize, &row);
            edits.iter().for_each(|&(x, y, alive)| board.set(x as usize, y as usize, alive));
            assert_holds(&board, &expected);
            board.step(1);
            assert_holds(&board, &world.step(Rule::LIFE, 1, &expected));
        }
    }

    #[test]
    fn any_window_of_a_row_is_read_and_inserted(
        width in prop_oneof![1..700i64, 1..70_000i64, (0..17).prop_map(|power| 1i64 << power)], cut in any_cut(), x: usize, words in 1..40usize, y in 0..3usize,
    ) {
        let (world, x) = (World { width, height: 3, join: Join::Dead }, x % width as usize);
        let all = soup_cells(world, Soup::new(2));
        let window = |&(row, column): &(i64, i64)| row == y as i64 && (x..x + 64 * words).contains(&(column as usize));
        let expected: Expected = all.into_iter().filter(window).collect();
        for cpu in Cpu::all() {
            let (mut full, mut read) = (board(world, Rule::LIFE, cpu, cut), vec![!0; words]);
            let mut empty = full.clone();
            full.fill(Soup::new(2));
            full.read_words(x, y, &mut read);
            let span = Span { x: x as i64, y: y as i64, words: &read };
            prop_assert!(span.cells().map(|(x, y)| (y, x)).eq(expected.iter().copied()));
            empty.set_words(x, y, &read, true);
            assert_holds(&empty, &expected);
            prop_assert!(expected.iter().all(|&(y, x)| empty.get(x as usize, y as usize)));
            prop_assert_eq!(empty.digest(), Digest::of(Span { x: span.x - width / 2, y: span.y - 1, ..span }));
        }
    }

    #[test]
    fn a_dead_edge_is_touched_exactly_when_life_is_on_it(
        (width, height) in any_size(), cut in any_cut(), x in -8..8i64, y in -8..8i64, centred: bool, generations in 1..20u64,
    ) {
        let world = World { width, height, join: Join::Dead };
        let (x, y) = if centred { (width / 2, y.rem_euclid(height)) } else { (x.rem_euclid(width), height / 2) };
        let pentomino = [(0, 1), (0, 2), (1, 0), (1, 1), (2, 1)].map(|(down, right)| (y + down, x + right));
        let start: Expected = pentomino.into_iter().filter(|&(y, x)| world.contains(x, y)).collect();
        let history = std::iter::successors(Some(start.clone()), |cells| Some(world.step(Rule::LIFE, 0, cells)));
        let touched = history.take(generations as usize + 1).any(|cells| world.touches_edge(&cells));
        for cpu in Cpu::all() {
            let mut board = board(world, Rule::LIFE, cpu, cut);
            start.iter().for_each(|&(y, x)| board.set(x as usize, y as usize, true));
            board.step(generations);
            prop_assert_eq!(board.touched_edge(), touched);
        }
    }
}

/// The cells behind these borders are read a word at a time, forwards, backwards and transposed.
#[test]
fn wide_borders_equal_the_reference_on_every_twisted_grid() {
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let worlds = finite_world((130..270i64, 130..270i64));
    let worlds = std::iter::repeat_with(|| worlds.new_tree(&mut runner).unwrap().current());
    let rules = ["Life", "B2-a3/S12", "B013/S123", "B2/S34H"].map(|rule| rule.parse().unwrap());
    for (world, rule) in
        worlds.filter(|world| world.grid().is_twisted()).take(16).zip(rules.into_iter().cycle())
    {
        let start = soup_cells(world, Soup::new(1));
        let end = (0..11).fold(start, |cells, generation| world.step(rule, generation, &cells));
        for backend in Backend::available() {
            let mut board =
                Board::with_options(world.grid(), rule, &Options::new().backend(backend)).unwrap();
            board.fill(Soup::new(1));
            board.step(11);
            assert_holds(&board, &end);
        }
    }
}
