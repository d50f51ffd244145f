//! An edit that runs out of memory changes no cell, whatever the limit and the engine.

use std::collections::HashSet;

use bitlife_core::{
    Blend, Engine, Error, Grid, Orientation, Paste, Rect, Rule, Soup, Span, Universe,
};

/// The cells before each edit, and what the edits cover. On the torus both reach the left edge.
const OLD: Rect = Rect::new(-1024, -40, 300, 90);
const NEW: Rect = Rect::new(-1024, -20, 900, 150);

type Edit = Box<dyn Fn(&mut Universe) -> Result<(), Error>>;

fn soup(grid: Grid, engine: Engine, area: Rect, seed: u64) -> Universe {
    let options = crate::untimed().engine(engine);
    let mut universe = Universe::with_options(grid, Rule::LIFE, &options).unwrap();
    universe.sow(area, Soup::new(seed)).map(|()| universe).unwrap()
}

fn edits() -> Vec<(String, Edit)> {
    let words = |count: usize| {
        let mut words = vec![0; count];
        Soup::new(5).row(0, &mut words);
        words
    };
    let (short, long, rows) = (words(31), words(300), words(15 * 150));
    let bytes: Vec<_> = (0..900 * 150).map(|i| (rows[i / 64] >> (i % 64) & 1) as u8).collect();
    let inner = Rect::new(OLD.x + 7, OLD.y + 5, 270, 70);
    let thin = Soup::new(3).with_density(0.000_05).unwrap();
    let plain: [(&str, Edit); 11] = [
        ("set", Box::new(|it| it.set(900, 500, true))),
        (
            "unset",
            Box::new(|it| {
                it.live_cells()
                    .take(1)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .try_for_each(|(x, y)| it.set(x, y, false))
            }),
        ),
        ("insert", Box::new(move |it| it.insert(Span { x: OLD.x, y: 3, words: &short }))),
        ("insert long", Box::new(move |it| it.insert(Span { x: OLD.x, y: 3, words: &long }))),
        ("fill_rect", Box::new(|it| it.fill_rect(NEW))),
        ("clear_rect", Box::new(move |it| it.clear_rect(inner))),
        ("crop", Box::new(move |it| it.crop(inner))),
        ("sow", Box::new(|it| it.sow(NEW, Soup::new(2)))),
        ("fill", Box::new(move |it| it.fill(thin))),
        ("write_rect", Box::new(move |it| it.write_rect(NEW, &rows))),
        ("write_bytes", Box::new(move |it| it.write_bytes(NEW, &bytes))),
    ];
    let mut edits = Vec::from(plain.map(|(name, edit)| (name.to_owned(), edit)));
    for engine in [Engine::Sparse, Engine::HashLife] {
        for blend in [Blend::Add, Blend::Replace, Blend::Toggle] {
            // On the torus it goes round the edge.
            let source = soup(Grid::INFINITE, engine, Rect::new(0, 0, 150, 700), 4);
            let paste = Paste::at(-1300, -20).orientation(Orientation::Rotate90).blend(blend);
            edits.push((
                format!("paste {blend:?} from {engine}"),
                Box::new(move |it| it.paste(&source, paste)),
            ));
        }
    }
    let small = soup(Grid::INFINITE, Engine::Sparse, Rect::new(0, 0, 250, 250), 4);
    edits.push(("small paste".into(), Box::new(move |it| it.paste(&small, Paste::at(-900, -33)))));
    edits
}

/// Tries each edit under rising memory limits, from the lowest that holds the old cells, until it
/// has succeeded three times. Returns the edits that failed under some limit, and the engines that
/// ended up in use.
fn sweep(old: &Universe) -> (Vec<String>, HashSet<Engine>) {
    let (mut failed, mut engines) = (Vec::new(), HashSet::new());
    let mut later = old.clone();
    later.step(2).unwrap();
    for (name, edit) in edits() {
        let mut new = old.clone();
        if edit(&mut new).is_err() {
            // The edit is not for this grid.
            continue;
        }
        let (mut limit, mut fitted) = (1000, 0);
        while fitted < 3 {
            limit += limit / 16;
            let mut universe = old.clone();
            if universe.set_max_memory(limit).is_err() {
                continue;
            }
            let result = edit(&mut universe);
            let case = format!("{name} on {old:?} in {limit} bytes gave {result:?}");
            engines.insert(universe.engine());
            let expected = if result.is_ok() { &new } else { old };
            assert!(
                universe == *expected && universe.population() == expected.population(),
                "{case}"
            );
            if result.is_ok() {
                fitted += 1;
                continue;
            }
            assert!(matches!(result, Err(Error::Memory { .. })), "{case}");
            failed.push(name.clone());
            universe.set_max_memory(u64::MAX).unwrap();
            universe.step(2).unwrap();
            assert!(universe == later, "{case}");
        }
    }
    failed.dedup();
    (failed, engines)
}

fn torus() -> Grid {
    Grid::torus(2048, 1024).unwrap()
}

#[test]
fn a_failed_edit_leaves_the_sparse_engine_unchanged() {
    for (grid, unfit) in [(Grid::INFINITE, "fill"), (torus(), "insert long")] {
        let mut old = soup(grid, Engine::Sparse, OLD, 1);
        // An odd generation has the tiles' other buffers.
        old.step(1).unwrap();
        let (failed, _) = sweep(&old);
        for (name, _) in edits() {
            let may_fit = [unfit, "set", "unset", "clear_rect", "crop"].contains(&&*name);
            assert!(may_fit || failed.contains(&name), "{name} never failed on {grid}");
        }
    }
}

#[test]
fn a_failed_edit_leaves_a_tree_unchanged() {
    let (failed, _) = sweep(&soup(Grid::INFINITE, Engine::HashLife, OLD, 1));
    for (name, _) in edits() {
        assert!(name == "fill" || failed.contains(&name), "{name} never failed");
    }
}

#[test]
fn a_board_needs_no_more_memory_for_any_edit() {
    assert_eq!(sweep(&soup(torus(), Engine::Dense, OLD, 1)).0, [""; 0]);
}

#[test]
fn cells_stay_as_they_were_across_a_change_between_tiles_and_a_tree() {
    let tiles = soup(Grid::INFINITE, Engine::Auto, OLD, 1);
    // A huge edit changes the engine to HashLife.
    let (mut tree, far) = (tiles.clone(), Rect::new(1 << 20, 0, 1 << 20, 1 << 20));
    tree.fill_rect(far).and_then(|()| tree.clear_rect(far)).unwrap();
    assert_eq!([tiles.engine(), tree.engine()], [Engine::Sparse, Engine::HashLife]);
    // Cells far apart take less memory as tiles, and a regular pattern less as a tree.
    let mut regular = soup(Grid::INFINITE, Engine::Auto, Rect::default(), 1);
    regular.fill_rect(OLD).unwrap();
    let mut scattered = tree.copy_rect(Rect::default()).unwrap();
    (1..5).for_each(|n| scattered.set(-1024 + (n << 40), n << 50, true).unwrap());
    for old in [tiles, tree] {
        assert!(!sweep(&old).0.is_empty());
    }
    for old in [regular, scattered] {
        let (failed, engines) = sweep(&old);
        assert!(!failed.is_empty() && engines.len() == 2, "{old:?}: {engines:?}");
    }
}

#[test]
fn an_edit_that_outgrows_its_tiles_is_made_once_on_a_board() {
    let source = soup(Grid::INFINITE, Engine::Sparse, NEW, 4);
    let toggle = Paste::at(NEW.x, NEW.y).blend(Blend::Toggle);
    let mut expected = soup(torus(), Engine::Dense, OLD, 1);
    let board = expected.memory_used();
    expected.paste(&source, toggle).unwrap();
    let mut engines = HashSet::new();
    for spare in (40_000..140_000).step_by(10_000) {
        // A nearly empty board changes to tiles at the first check of its activity.
        let mut universe = soup(torus(), Engine::Auto, Rect::default(), 1);
        universe.step(200).unwrap();
        universe.sow(OLD, Soup::new(1)).unwrap();
        assert_eq!(universe.engine(), Engine::Sparse);
        universe.set_max_memory(board + spare).unwrap();
        universe.paste(&source, toggle).unwrap();
        assert!(universe == expected, "{spare}");
        engines.insert(universe.engine());
    }
    assert_eq!(engines.len(), 2);
}

#[test]
fn a_failed_edit_gives_back_the_tiles_that_it_made() {
    let mut universe = soup(Grid::INFINITE, Engine::Sparse, OLD, 1);
    let used = universe.memory_used();
    universe.set_max_memory(2 * used).unwrap();
    assert!(universe.sow(NEW, Soup::new(2)).is_err());
    assert_eq!(universe.memory_used(), used);
}
