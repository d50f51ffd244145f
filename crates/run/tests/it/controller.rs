//! Edits, undo and redo, against sets of cells.

use std::collections::BTreeSet;

use bitlife_core::{Engine, Grid, Options, Orientation, Rect, Rule, Soup, Universe};
use bitlife_io::Reader;
use bitlife_run::{Controller, Error, Excerpt, Input, Pen, Start};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

type Cells = BTreeSet<(i64, i64)>;

fn controller(start: Start, options: &Options) -> Controller {
    let (universe, origin) = start.load_with(options).unwrap();
    Controller::new(universe, start, origin)
}

fn soup(grid: Grid, seed: u64) -> Start {
    Start::soup(Soup::new(seed), grid.bounds().unwrap_or(Rect::centered(40, 40)), grid, Rule::LIFE)
}

fn cells(controller: &mut Controller) -> Cells {
    controller.caught_up().unwrap().live_cells().collect()
}

fn state(controller: &mut Controller) -> (Cells, u64, Rule, Grid) {
    let (cells, universe) = (cells(controller), controller.universe());
    (cells, universe.generation(), universe.rule(), universe.grid())
}

/// Makes a random edit within ±20 of the middle, and the same one a cell at a time.
fn edit(controller: &mut Controller, random: &mut SplitMix64) {
    let mut below = |end: u64| random.next_u64() % end;
    let (x, y) = (below(16) as i64 - 12, below(16) as i64 - 12);
    let (rect, before) = (Rect::new(x, y, 1 + below(11), 1 + below(11)), cells(controller));
    let (inside, mut expected): (Cells, Cells) =
        before.iter().partition(|cell| rect.contains(cell.0, cell.1));
    match below(4) {
        0 => controller.clear(rect).unwrap(),
        1 => {
            let pen = [Pen::Toggle, Pen::Erase][below(2) as usize];
            controller.begin_stroke((x, y), pen).unwrap();
            controller.draw_to((x + 5, y)).unwrap();
            controller.draw_to((x + 2, y + 3)).unwrap();
            let line: Cells =
                (0..=5).map(|i| (x + i, y)).chain((1..=3).map(|i| (x + 5 - i, y + i))).collect();
            let draws = pen == Pen::Toggle && !before.contains(&(x, y));
            expected = if draws { &before | &line } else { &before - &line };
        }
        2 => {
            let mut corner = Universe::new(Grid::INFINITE, Rule::LIFE).unwrap();
            [(70, 9), (71, 9), (70, 11)].iter().for_each(|&(x, y)| corner.set(x, y, true).unwrap());
            controller.paste(&corner, (x, y)).unwrap();
            expected = &before | &[(x, y), (x + 1, y), (x, y + 2)].into();
        }
        _ => {
            let turned = controller.turn(rect, Orientation::Rotate90).unwrap();
            assert_eq!((turned.width, turned.height), (rect.height, rect.width));
            expected.extend(
                inside.iter().map(|at| (turned.right() - 1 - (at.1 - y), turned.y + at.0 - x)),
            );
        }
    }
    assert_eq!(cells(controller), expected);
}

#[test]
fn undo_and_redo_retrace_edits_runs_rules_and_new_boards_on_every_engine() {
    let torus = Grid::torus(48, 44).unwrap();
    let kinds =
        [(torus, Engine::Dense), (torus, Engine::Sparse), (Grid::INFINITE, Engine::HashLife)];
    for (seed, (grid, engine)) in (0..12).zip(kinds.into_iter().cycle()) {
        let mut controller = controller(soup(grid, seed), &Options::new().engine(engine));
        let (mut random, mut states) = (SplitMix64::seed_from_u64(seed), Vec::new());
        for _ in 0..15 {
            states.push(state(&mut controller));
            edit(&mut controller, &mut random);
            let edited = state(&mut controller);
            let other = if edited.2 == Rule::LIFE { "B36/S23" } else { "B3/S23" };
            match random.next_u64() % 5 {
                0 => (0..3).for_each(|_| controller.step()),
                1 => controller.set_rule(other.parse().unwrap(), grid).unwrap(),
                2 => controller.load(soup(grid, random.next_u64()), &|| false).unwrap(),
                _ => continue,
            }
            states.push(edited);
        }
        states.push(state(&mut controller));
        for expected in states.iter().rev().skip(1) {
            controller.undo().unwrap();
            assert_eq!(state(&mut controller), *expected, "seed {seed}");
        }
        assert!(!controller.can_undo());
        for expected in &states[1..] {
            controller.redo().unwrap();
            assert_eq!(state(&mut controller), *expected, "seed {seed}");
        }
        assert!(!controller.can_redo());
    }
}

#[test]
fn four_quarter_turns_bring_any_rectangle_back() {
    for (width, height) in [(1, 1), (2, 1), (3, 6), (7, 3), (4, 8)] {
        let first = Rect::new(-3, 5, width, height);
        let start = Start::soup(Soup::new(1), first, Grid::INFINITE, Rule::LIFE);
        let mut controller = controller(start, &Options::new());
        let before = cells(&mut controller);
        let last =
            (0..4).fold(first, |rect, _| controller.turn(rect, Orientation::Rotate90).unwrap());
        assert_eq!((last, cells(&mut controller)), (first, before));
    }
}

#[test]
fn what_fails_changes_nothing_and_leaves_nothing_to_undo() {
    let mut controller = controller(soup(Grid::bounded(30, 8).unwrap(), 1), &Options::new());
    let (before, all) = (state(&mut controller), controller.universe().grid().extent());
    let broken = Input::Bytes("broken.rle".into(), b"x = 1, y = 1\n?!".to_vec().into());
    controller.turn(all, Orientation::Rotate90).unwrap_err();
    controller.set_rule(Rule::LIFE, Grid::torus(4, 4).unwrap()).unwrap_err();
    controller.load(Start::file(broken, Reader::new()), &|| false).unwrap_err();
    assert_eq!((state(&mut controller), controller.can_undo()), (before, false));
}

#[test]
fn another_grid_keeps_the_cells_and_the_generation_and_can_be_undone() {
    let mut controller = controller(soup(Grid::torus(20, 20).unwrap(), 1), &Options::new());
    controller.step();
    let before = state(&mut controller);
    controller.set_rule(Rule::LIFE, Grid::INFINITE).unwrap();
    assert_eq!(state(&mut controller), (before.0.clone(), 1, Rule::LIFE, Grid::INFINITE));
    controller.undo().unwrap();
    assert_eq!(state(&mut controller), before);
}

#[test]
fn without_room_for_two_boards_only_an_unedited_soup_is_replaced() {
    let grid = Grid::torus(2048, 2048).unwrap();
    let mut controller = controller(soup(grid, 3), &Options::new().max_memory(1 << 20));
    assert_eq!(controller.new_soup(Rect::default()).unwrap(), 4);
    assert_eq!(*controller.universe(), soup(grid, 4).load_with(&Options::new()).unwrap().0);

    controller.begin_stroke((0, 0), Pen::Toggle).unwrap();
    let edited = controller.universe().digest();
    controller.new_soup(Rect::default()).unwrap_err();
    assert_eq!(controller.universe().digest(), edited);
}

#[test]
fn a_stopped_census_leaves_a_whole_generation() {
    let start = soup(Grid::torus(300, 300).unwrap(), 1);
    let (mut controller, reached) =
        (controller(start.clone(), &Options::new()), std::cell::Cell::new(0));
    let stopped =
        controller.settled_census(&|generation| reached.set(generation), &|| reached.get() > 0);
    assert!(matches!(stopped, Err(Error::Interrupted)));
    let mut expected = start.load_with(&Options::new()).unwrap().0;
    expected.step(reached.get()).unwrap();
    assert_eq!(*controller.universe(), expected);
}

#[test]
fn an_excerpt_has_the_boards_cells_for_as_long_as_it_says() {
    for text in
        ["B3/S23:T90,80", "B2-a/S12:P90,80", "B2/S34H:K90*,80", "B0/S2:T90,80", "B01/S8:P90,80"]
    {
        let (rule, grid) = Rule::parse_with_grid(text).unwrap();
        for (rule, first) in [(rule, 0), (rule.with_emulated_b0(), 1)] {
            let mut board = Universe::new(grid.unwrap(), rule).unwrap();
            board.fill(Soup::new(5)).unwrap();
            board.step(first).unwrap();
            // The board's left edge is 7 cells from the window.
            let window = Rect::new(-38, -9, 30, 16);
            let mut excerpt = Excerpt::new(&board, Rect::new(-50, -21, 54, 40)).unwrap();
            for generation in first..=first + 7 {
                excerpt.step_towards(generation, window).unwrap();
                let (mut shown, mut real) = ([0; 16], [0; 16]);
                excerpt.read_rect(window, &mut shown);
                board.read_rect(window, &mut real);
                assert_eq!((excerpt.generation(), shown), (generation, real), "{text}");
                board.step(1).unwrap();
            }
            excerpt.step_towards(99, window).unwrap();
            assert_eq!(excerpt.generation(), first + 7);
            assert!(!excerpt.covers(Rect::new(-39, -9, 30, 16)));
        }
    }
}

#[test]
fn a_board_that_undo_brings_back_still_goes_back_to_what_was_drawn() {
    let grid = Grid::torus(40, 40).unwrap();
    let (mut controller, mut seen) =
        (controller(Start::empty(grid, None), &Options::new()), Vec::new());
    for generation in 0..9 {
        if generation % 4 == 0 {
            controller.begin_stroke((0, generation), Pen::Toggle).unwrap();
            controller.draw_to((6, generation)).unwrap();
        }
        seen.push(state(&mut controller));
        controller.step();
    }
    controller.caught_up().unwrap();
    controller.load(soup(grid, 1), &|| false).unwrap();
    let other = state(&mut controller);
    controller.undo().unwrap();
    for expected in seen[3..].iter().rev() {
        controller.step_back().unwrap();
        assert_eq!(state(&mut controller), *expected);
    }
    controller.restart().unwrap();
    assert_eq!(state(&mut controller), seen[0]);
    controller.redo().unwrap();
    assert_eq!(state(&mut controller), other);
}
