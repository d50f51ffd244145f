//! Editing, at sizes and positions that are too large for the per-cell reference.

use std::collections::BTreeSet;

use bitlife_core::{
    Blend, Board, COORDINATE_LIMIT, Engine, Error, Grid, Options, Orientation, Paste, Rect, Rule,
    Soup, Span, Topology, Universe,
};

fn on(engine: Engine, grid: &str) -> Universe {
    Universe::with_options(grid.parse().unwrap(), Rule::LIFE, &crate::untimed().engine(engine))
        .unwrap()
}

fn glider(engine: Engine) -> Universe {
    let mut glider = on(engine, "");
    glider.write_bytes(Rect::new(0, 0, 3, 3), &[0, 1, 0, 0, 0, 1, 1, 1, 1]).unwrap();
    glider
}

#[test]
fn a_glider_that_is_pasted_over_an_edge_is_where_one_that_flew_there_would_be() {
    for grid in [
        ":T40,30",
        ":T40+7,30",
        ":T40,30-4",
        ":K40*,30",
        ":K40*+1,30",
        ":K40,30*",
        ":C40,30",
        ":S31",
    ] {
        for (orientation, (x, y)) in
            [(Orientation::Identity, (-3, 7)), (Orientation::Rotate180, (-12, 5))]
        {
            let (mut flying, mut plane) = (on(Engine::Auto, grid), on(Engine::Auto, ""));
            for universe in [&mut flying, &mut plane] {
                universe
                    .paste(&glider(Engine::Auto), Paste::at(x, y).orientation(orientation))
                    .unwrap();
            }
            for _ in 0..56 {
                [&mut flying, &mut plane]
                    .into_iter()
                    .for_each(|universe| universe.step(1).unwrap());
                let (mut pasted, live) = (on(Engine::Auto, grid), plane.bounding_box().unwrap());
                pasted.paste(&plane, Paste::at(live.x, live.y)).unwrap();
                assert_eq!(pasted, flying, "{orientation}");
            }
        }
    }
}

#[test]
fn a_pattern_taller_than_the_transpose_buffer_is_rotated_correctly() {
    let mut column = on(Engine::Sparse, "");
    column.sow(Rect::new(-3, -4500, 70, 9001), Soup::new(1)).unwrap();
    for orientation in Orientation::ALL {
        let mut expected: Vec<_> =
            column.live_cells().map(|(x, y)| orientation.apply(x, y)).collect();
        expected.sort_unstable_by_key(|&(x, y)| (y, x));
        let (mut turned, left) =
            (on(Engine::Sparse, ""), expected.iter().map(|cell| cell.0).min().unwrap());
        turned.paste(&column, Paste::at(left, expected[0].1).orientation(orientation)).unwrap();
        assert!(turned.live_cells().eq(expected), "{orientation}");
    }
}

#[test]
fn long_spans_with_gaps_set_and_toggle_exactly_their_cells() {
    for (engine, gap) in [Engine::Sparse, Engine::HashLife]
        .into_iter()
        .flat_map(|engine| [1, 2, 7, 33].map(|gap| (engine, gap)))
    {
        let (mut universe, mut expected) = (on(engine, ""), BTreeSet::new());
        for (row, x) in
            (0..).zip([-4100, -1, 0, -COORDINATE_LIMIT, 37, COORDINATE_LIMIT - 8192, -999])
        {
            let mut words = [0; 128];
            Soup::new(gap as u64).row(row, &mut words);
            words
                .iter_mut()
                .enumerate()
                .filter(|(k, _)| k % gap != 0)
                .for_each(|(_, word)| *word = 0);
            let y = row as i64 % 3;
            universe.insert(Span { x, y, words: &words }).unwrap();
            let live = (0..8192).filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1);
            expected.extend(live.map(|bit| (y, x + bit as i64)));
        }
        assert!(universe.live_cells().eq(expected.iter().map(|&(y, x)| (x, y))), "{engine} {gap}");

        let (mut bar, rect) = (on(Engine::Sparse, ""), Rect::new(-3000, 1, 6001, 2));
        bar.fill_rect(rect).unwrap();
        universe.paste(&bar, Paste::at(rect.x, rect.y).blend(Blend::Toggle)).unwrap();
        let toggled =
            &expected ^ &(1..3).flat_map(|y| (-3000..=3000).map(move |x| (y, x))).collect();
        assert!(
            universe.live_cells().eq(toggled.into_iter().map(|(y, x)| (x, y))),
            "{engine} {gap}"
        );
    }
}

#[test]
fn huge_rectangles_are_filled_erased_turned_and_compared_without_being_expanded() {
    let (width, height) = (3_u64 << 50, (1_u64 << 45) + 7);
    let mut slab = on(Engine::Auto, "");
    slab.fill_rect(Rect::new(-5, 11, width, height)).unwrap();
    slab.clear_rect(Rect::new(-9, 0, 1 << 40, 1 << 30)).unwrap();
    let notch = ((1_u128 << 40) - 4) * ((1 << 30) - 11);
    assert_eq!(slab.exact_population(), u128::from(width) * u128::from(height) - notch);

    let mut turning = slab.clone();
    for turn in 1..=4 {
        let mut next = on(Engine::Auto, "");
        next.paste(&turning, Paste::at(-5, 11).orientation(Orientation::Rotate90)).unwrap();
        let (width, height) = if turn % 2 == 1 { (height, width) } else { (width, height) };
        assert_eq!(next.bounding_box(), Some(Rect::new(-5, 11, width, height)));
        // The notch goes round the corners clockwise.
        let (right, bottom) = (width as i64 - 6, height as i64 + 10);
        let corners = [(-5, 11), (right, 11), (right, bottom), (-5, bottom)];
        assert_eq!(corners.iter().position(|&(x, y)| !next.get(x, y)), Some(turn % 4));
        assert_eq!(next == slab, turn == 4);
        turning = next;
    }
    turning.paste(&slab, Paste::at(-4, 11).blend(Blend::Toggle)).unwrap();
    assert_eq!(turning.exact_population(), 2 * u128::from(height));

    let window = Rect::new(1 << 44, 1 << 33, 1 << 35, 1 << 36);
    let copy = slab.copy_rect(window).unwrap();
    assert_eq!((copy.bounding_box(), copy.exact_population()), (Some(window), 1 << 71));
    slab.crop(window).unwrap();
    assert_eq!(slab, copy);
}

#[test]
fn what_cannot_be_held_is_refused_at_once_and_changes_nothing() {
    let mut huge = on(Engine::Auto, "");
    huge.fill_rect(Rect::ALL).unwrap();
    assert_eq!(huge.exact_population(), 1 << 126);
    let mut sparse = glider(Engine::Sparse);
    assert!(matches!(
        sparse.paste(&huge, Paste::at(-COORDINATE_LIMIT, -COORDINATE_LIMIT)),
        Err(Error::TooManyCells { .. })
    ));
    assert!(matches!(sparse.fill_rect(Rect::ALL), Err(Error::Allocation { .. })));
    assert!(matches!(sparse.sow(Rect::ALL, Soup::new(0)), Err(Error::Grid { .. })));
    for engine in [Engine::Sparse, Engine::HashLife] {
        let mut target = glider(engine);
        for at in [COORDINATE_LIMIT - 2, -COORDINATE_LIMIT - 1, i64::MAX, i64::MIN] {
            for source in [&huge, &sparse] {
                let paste =
                    Paste::at(at, at).orientation(Orientation::AntiTranspose).blend(Blend::Replace);
                assert!(matches!(target.paste(source, paste), Err(Error::Outside { .. })), "{at}");
            }
        }
        assert_eq!(target, glider(Engine::Sparse));
    }
    let mut torus = on(Engine::Auto, ":T100,100");
    torus.sow(Rect::ALL, Soup::new(0).with_density(0.0).unwrap()).unwrap();
    assert!(matches!(torus.paste(&huge, Paste::at(0, 0)), Err(Error::Outside { .. })));
    torus.paste(&huge, Paste::at(0, 0).part(Rect::new(1 << 60, 0, 70, 3))).unwrap();
    assert_eq!(torus.population(), 210);
}

#[test]
fn a_glider_goes_to_each_corner_of_the_plane_and_back() {
    for engine in [Engine::Sparse, Engine::HashLife] {
        for (orientation, at) in Orientation::ALL
            .into_iter()
            .zip([-COORDINATE_LIMIT, COORDINATE_LIMIT - 3].into_iter().cycle())
        {
            let (mut far, mut back, mut direct) = (on(engine, ""), on(engine, ""), on(engine, ""));
            far.paste(&glider(engine), Paste::at(at, -3 - at)).unwrap();
            back.paste(&far, Paste::at(-3 - at, at).orientation(orientation)).unwrap();
            direct
                .paste(&glider(Engine::Sparse), Paste::at(-3 - at, at).orientation(orientation))
                .unwrap();
            assert!(back == direct && back.population() == 5, "{engine} {orientation}");
        }
    }
}

#[test]
fn a_toggle_that_outgrows_its_engine_half_way_toggles_each_cell_once() {
    let mut source = on(Engine::Auto, "");
    source.fill_rect(Rect::new(0, 0, 1000, 1000)).unwrap();
    let mut target =
        Universe::with_options(Grid::INFINITE, Rule::LIFE, &Options::new().max_memory(200_000))
            .unwrap();
    target.fill_rect(Rect::new(0, 0, 10, 1000)).unwrap();
    target.paste(&source, Paste::at(0, 0).blend(Blend::Toggle)).unwrap();
    assert_eq!((target.engine(), target.population()), (Engine::HashLife, 990_000));
}

#[test]
fn cleared_cells_give_their_memory_back_without_a_step() {
    for (grid, limit) in
        [("", 1 << 20), (":T100000,100000", 1 << 20), (":T0,200", 1 << 20), ("", u64::MAX)]
    {
        let options = Options::new().engine(Engine::Sparse).max_memory(limit);
        let mut universe =
            Universe::with_options(grid.parse().unwrap(), Rule::LIFE, &options).unwrap();
        universe.fill_rect(Rect::new(-500, 0, 2, 2)).unwrap();
        for round in 0..90 {
            universe.clear_rect(Rect::new(512 * (round - 1), -90, 256, 180)).unwrap();
            universe.sow(Rect::new(512 * round, -90, 256, 180), Soup::new(0)).unwrap();
        }
        assert!(universe.memory_used() < 200_000, "{grid}: {}", universe.memory_used());
        universe.clear_rect(Rect::ALL).unwrap();
        universe.step(1).unwrap();
        assert!(universe.memory_used() < 1000, "{grid}");
    }
}

#[test]
fn a_new_memory_limit_holds_unless_the_cells_pass_it_already() {
    for engine in [Engine::Sparse, Engine::HashLife] {
        let mut universe = on(engine, "");
        universe.set_rule("B34/S34".parse().unwrap()).unwrap();
        universe.sow(Rect::centered(64, 64), Soup::new(1)).unwrap();
        assert!(matches!(universe.set_max_memory(100), Err(Error::Memory { .. })));
        universe.step(10).unwrap();
        universe.set_max_memory(100_000).unwrap();
        assert!(
            matches!(universe.step(1 << 20), Err(Error::Memory { limit: 100_000, .. })),
            "{engine}"
        );
    }
}

#[test]
fn a_settled_universe_wakes_for_a_new_rule() {
    for (engine, grid) in
        [(Engine::Sparse, ""), (Engine::HashLife, ""), (Engine::Auto, ":T300,300")]
    {
        let mut block = on(engine, grid);
        block.fill_rect(Rect::new(62, 14, 2, 2)).unwrap();
        block.step(1 << 20).unwrap();
        block.set_rule("B1357/S1357".parse().unwrap()).unwrap();
        block.step(16).unwrap();
        assert_eq!(block.population(), 32, "{engine}");
    }
}

#[test]
fn a_literal_b0_rule_switches_to_the_dense_engine_or_is_refused() {
    let literal = "B0/S".parse::<Rule>().unwrap().with_literal_b0();
    let mut settled = on(Engine::Auto, ":T300,300");
    settled.step(1 << 20).unwrap();
    assert_eq!(settled.engine(), Engine::Sparse);
    settled.set_rule(literal).unwrap();
    settled.step(1).unwrap();
    assert_eq!(settled.population(), 90_000);
    let mut sparse = on(Engine::Sparse, ":T9,9");
    assert_eq!(
        (sparse.set_rule(literal), sparse.rule()),
        (Err(Error::LiteralB0NeedsDense), Rule::LIFE)
    );
    for mut plane in [glider(Engine::Auto), glider(Engine::HashLife)] {
        plane.set_rule(literal).unwrap();
        assert_eq!(plane.rule(), literal.with_emulated_b0());
    }
}

#[test]
fn a_board_comes_back_from_any_engine_on_a_finite_grid() {
    let mut board = Board::new(":K90*,50".parse().unwrap(), Rule::LIFE).unwrap();
    board.fill(Soup::new(5));
    board.step(3);
    for engine in [Engine::Dense, Engine::Sparse] {
        let mut universe = on(engine, ":K90*,50");
        universe.fill(Soup::new(5)).unwrap();
        universe.step(3).unwrap();
        for back in [Board::try_from(&universe).unwrap(), universe.try_into().unwrap()] {
            assert_eq!(
                (&back, back.generation(), back.options().get_engine()),
                (&board, 3, engine)
            );
        }
    }
    assert!(matches!(Board::try_from(glider(Engine::Auto)), Err(Error::NeedsFiniteGrid { .. })));
}

#[test]
fn a_grid_keeps_its_twist_and_shift_in_another_size_but_not_in_another_topology() {
    for (grid, topology, size, expected) in [
        (":T30+5,20", None, Some((40, 40)), ":T40+5,40"),
        (":T30+5,20", Some(Topology::Torus), Some((4, 9)), ":T4+1,9"),
        (":K30,20*", None, Some((40, 44)), ":K40,44*"),
        (":K30*+1,20", None, Some((41, 44)), ":K41*,44"),
        (":T30+5,20", Some(Topology::Klein), None, ":K30*,20"),
        (":T0,20", Some(Topology::Bounded), None, ":P0,20"),
        (":S30", Some(Topology::Torus), Some((5, 6)), ":T5,6"),
        ("", None, Some((5, 6)), ":T5,6"),
        (":T30,20", Some(Topology::Infinite), Some((5, 6)), ""),
    ] {
        assert_eq!(
            grid.parse::<Grid>().unwrap().reshaped(topology, size).unwrap().to_string(),
            expected
        );
    }
    assert!(matches!(
        Grid::INFINITE.with_topology(Topology::Torus),
        Err(Error::NeedsFiniteGrid { .. })
    ));
    assert!(matches!(":S9".parse::<Grid>().unwrap().resized(3, 4), Err(Error::Grid { .. })));
}
