//! Edits on every engine, against the same edits of a set of cells.

use proptest::prelude::*;

use super::tests::{any_world, assert_holds, universes};
use crate::reference::{Cells, Join, World, any_rule, seeded};
use crate::{Blend, Engine, Error, Grid, Options, Orientation, Paste, Rect, Rule, Soup, Universe};

#[derive(Clone, Debug)]
enum Action {
    Step(u64),
    SetRule(Rule),
    Clear(Rect),
    Fill(Rect),
    Crop(Rect),
    Copy(Rect),
    Clone,
    Sow(Rect, u64),
    Write {
        rect: Rect,
        seed: u64,
        bytes: bool,
    },
    /// Pastes all or a part of a soup in `area`, held by an engine.
    Paste {
        area: Rect,
        part: Option<Rect>,
        engine: Engine,
        at: (i64, i64),
        orientation: Orientation,
        blend: Blend,
    },
}

fn any_rect() -> impl Strategy<Value = Rect> {
    let (x, y) = (prop_oneof![-4..4i64, -130..100i64], prop_oneof![-4..4i64, -80..40i64]);
    let sides = prop_oneof![
        (0..5u64, 0..5u64),
        (0..150u64, 0..20u64),
        (0..20u64, 0..150u64),
        (60..75u64, 30..70u64)
    ];
    (x, y, sides).prop_map(|(x, y, (width, height))| Rect::new(x, y, width, height))
}

fn any_action() -> impl Strategy<Value = Action> {
    let engine = prop::sample::select(&[Engine::Dense, Engine::Sparse, Engine::HashLife][..]);
    let orientation = prop::sample::select(&Orientation::ALL[..]);
    let blend = prop::sample::select(&[Blend::Add, Blend::Replace, Blend::Toggle][..]);
    let paste = (any_rect(), prop::option::of(any_rect()), engine, any_rect(), orientation, blend);
    prop_oneof![
        3 => (1..4u64).prop_map(Action::Step),
        1 => any_rule().prop_map(Action::SetRule),
        1 => any_rect().prop_map(Action::Clear),
        1 => any_rect().prop_map(Action::Fill),
        1 => prop_oneof![any_rect().prop_map(Action::Crop), any_rect().prop_map(Action::Copy), Just(Action::Clone)],
        2 => (any_rect(), any::<u64>()).prop_map(|(rect, seed)| Action::Sow(rect, seed)),
        1 => (any_rect(), any::<u64>(), any::<bool>()).prop_map(|(rect, seed, bytes)| Action::Write { rect, seed, bytes }),
        5 => paste.prop_map(|(area, part, engine, to, orientation, blend)| {
            Action::Paste { area, part, engine, at: (to.x, to.y), orientation, blend }
        }),
    ]
}

/// As (y, x), in reading order.
fn cells_of(rect: Rect) -> impl Iterator<Item = (i64, i64)> {
    (rect.y..rect.bottom()).flat_map(move |y| (rect.x..rect.right()).map(move |x| (y, x)))
}

fn soup_in(rect: Rect, seed: u64) -> Cells {
    let is_alive = |&(y, x): &(i64, i64)| {
        let (mut words, column) = ([0; 3], (x - rect.x) as usize);
        Soup::new(seed).row((y - rect.y) as u64, &mut words);
        words[column / 64] >> (column % 64) & 1 == 1
    };
    cells_of(rect).filter(is_alive).collect()
}

/// Where the cell at (`x`, `y`) from a rectangle's corner is, once the rectangle is turned.
fn turned(orientation: Orientation, (x, y): (i64, i64), rect: Rect) -> (i64, i64) {
    let (from_right, from_bottom) = (rect.width as i64 - 1 - x, rect.height as i64 - 1 - y);
    match orientation {
        Orientation::Identity => (x, y),
        Orientation::Rotate90 => (from_bottom, x),
        Orientation::Rotate180 => (from_right, from_bottom),
        Orientation::Rotate270 => (y, from_right),
        Orientation::FlipX => (from_right, y),
        Orientation::FlipY => (x, from_bottom),
        Orientation::Transpose => (y, x),
        Orientation::AntiTranspose => (from_bottom, from_right),
    }
}

/// The reference's (y, x) for a position in a universe's coordinates, round the edges if need be.
fn place(world: World, x: i64, y: i64) -> Option<(i64, i64)> {
    let World { width, height, join } = world;
    let (x, y) = (x + width / 2, y + height / 2);
    let over = |at: i64, side: i64| if side == 0 { 0 } else { at.div_euclid(side) };
    let (over_x, over_y) = (over(x, width), over(y, height));
    let mirrored =
        |at: i64, over: i64| if over == 0 { at } else { width - 1 - at.rem_euclid(width) };
    match join {
        _ if over_x.abs() > 1 || over_y.abs() > 1 => None,
        Join::Cross | Join::Sphere if over_x != 0 && over_y != 0 => None,
        Join::Sphere if over_x != 0 || over_y != 0 => {
            Some((mirrored(x, over_x), mirrored(y, over_y)))
        }
        _ => world.cell_at(x, y).map(|(x, y)| (y, x)),
    }
}

/// The cells after an edit, or none if it is to be refused.
fn edited(world: World, before: &Cells, action: &Action) -> Option<Cells> {
    let on_grid = |(y, x): (i64, i64)| {
        Some((y + world.height / 2, x + world.width / 2)).filter(|&(y, x)| world.contains(x, y))
    };
    let within = |rect: Rect| cells_of(rect).filter_map(on_grid).collect::<Cells>();
    Some(match *action {
        Action::Step(_) | Action::SetRule(_) | Action::Clone => before.clone(),
        Action::Clear(rect) => before - &within(rect),
        Action::Fill(rect) => before | &within(rect),
        Action::Crop(rect) | Action::Copy(rect) => before & &within(rect),
        Action::Sow(rect, seed) => {
            &(before - &within(rect))
                | &soup_in(rect, seed).into_iter().filter_map(on_grid).collect()
        }
        Action::Write { rect, seed, .. } => {
            &(before - &within(rect))
                | &soup_in(rect, seed).into_iter().map(on_grid).collect::<Option<_>>()?
        }
        Action::Paste { area, part, at, orientation, blend, .. } => {
            let source = soup_in(area, 0);
            let live = crate::reference::bounding_box(&source)
                .map(|(x, y, width, height)| Rect::new(x, y, width, height));
            let (rect, mut cells) = (part.or(live).unwrap_or_default(), before.clone());
            let to = |(y, x): (i64, i64)| {
                let (x, y) = turned(orientation, (x - rect.x, y - rect.y), rect);
                place(world, at.0 + x, at.1 + y)
            };
            if blend == Blend::Replace {
                cells_of(rect).filter_map(to).for_each(|cell| _ = cells.remove(&cell));
            }
            for cell in cells_of(rect).filter(|cell| source.contains(cell)) {
                if !cells.insert(to(cell)?) && blend == Blend::Toggle {
                    cells.remove(&to(cell)?);
                }
            }
            cells
        }
    })
}

fn apply(universe: &mut Universe, action: &Action) -> Result<(), Error> {
    match *action {
        Action::Step(count) => universe.step(count),
        Action::SetRule(rule) => universe.set_rule(rule),
        Action::Clear(rect) => universe.clear_rect(rect),
        Action::Fill(rect) => universe.fill_rect(rect),
        Action::Crop(rect) => universe.crop(rect),
        Action::Copy(rect) => universe.copy_rect(rect).map(|copy| *universe = copy),
        Action::Clone => universe.try_clone().map(|copy| *universe = copy),
        Action::Sow(rect, seed) => universe.sow(rect, Soup::new(seed)),
        Action::Write { rect, seed, bytes: true } => {
            let soup = soup_in(rect, seed);
            let bytes: Vec<_> =
                cells_of(rect).map(|cell| u8::from(soup.contains(&cell)) << (cell.1 & 7)).collect();
            universe.write_bytes(rect, &bytes)?;
            let mut read = vec![9; bytes.len()];
            universe.read_bytes(rect, &mut read);
            assert!(read.into_iter().eq(bytes.into_iter().map(|byte| byte.min(1))));
            Ok(())
        }
        Action::Write { rect, seed, bytes: false } => {
            let stride = rect.width.div_ceil(64) as usize;
            let mut words = vec![0; stride * rect.height as usize];
            (0..)
                .zip(words.chunks_mut(stride.max(1)))
                .for_each(|(y, row)| Soup::new(seed).row(y, row));
            universe.write_rect(rect, &words)?;
            universe.read_rect(rect, &mut words);
            let live = |index: &usize| words[index / 64] >> (index % 64) & 1 == 1;
            let cell = |index: usize| {
                (rect.y + (index / 64 / stride) as i64, rect.x + (index % (64 * stride)) as i64)
            };
            assert!((0..64 * words.len()).filter(live).map(cell).eq(soup_in(rect, seed)));
            Ok(())
        }
        Action::Paste { area, part, engine, at, orientation, blend } => {
            let grid =
                if engine == Engine::Dense { Grid::torus(601, 402)? } else { Grid::INFINITE };
            let mut source =
                Universe::with_options(grid, Rule::LIFE, &Options::new().engine(engine))?;
            source.sow(area, Soup::new(0))?;
            let paste = Paste::at(at.0, at.1).orientation(orientation).blend(blend);
            universe.paste(&source, part.map_or(paste, |part| paste.part(part)))
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_engine_edits_as_the_reference_does_and_steps_on_from_there(
        world in any_world(), mut rule in any_rule(), actions in prop::collection::vec(any_action(), 1..9),
    ) {
        let mut universes = universes(world.grid(), rule);
        let (mut expected, mut generation) = (Cells::new(), 0);
        for action in actions {
            let (before, after) = (universes[0].clone(), edited(world, &expected, &action));
            let unchanged = after.as_ref().is_none_or(|after| *after == expected);
            for universe in &mut universes {
                let result = apply(universe, &action);
                prop_assert!(matches!((&result, &after), (Ok(()), Some(_)) | (Err(Error::Outside { .. }), None)), "{result:?}");
            }
            expected = after.unwrap_or(expected);
            match action {
                Action::SetRule(new) => rule = new,
                Action::Step(count) => for _ in 0..count {
                    (expected, generation) = (world.step(rule, generation, &expected), generation + 1);
                },
                _ => prop_assert!(universes.iter().all(|universe| (*universe == before) == unchanged)),
            }
            for universe in &universes {
                assert_holds(universe, world, &expected);
                prop_assert!(universe.generation() == generation && Some(universe) == universes.last());
            }
        }
    }
}
