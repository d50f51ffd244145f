//! Tables and sweeps against the reference.

use proptest::prelude::*;

use super::*;
use crate::Soup;
use crate::reference::{Cells, Join, Scoped, World, any_rule, finite_world, seeded};

/// A soup in patches, so that some tiles are awake, some asleep and some empty.
fn patches(world: World, seed: u64) -> Cells {
    let mut cells = Cells::new();
    for y in (0..world.height).filter(|y| (y + 4) % 45 < 12 || *y >= world.height - 4) {
        let mut words = vec![0; world.width as usize / 64 + 1];
        Soup::new(seed).row(y as u64, &mut words);
        let is_sown = |x: &i64| (x + 4 + y / 45 * 13) % 70 < 9 || (x + 3) % world.width < 6;
        let is_alive = |&x: &i64| words[x as usize / 64] >> (x % 64) & 1 == 1;
        cells.extend((0..world.width).filter(is_sown).filter(is_alive).map(|x| (y, x)));
    }
    cells
}

fn table(world: World, rule: Rule, options: &Options, cells: &Cells) -> Plane {
    let read_row = |y: usize, words: &mut [u64]| {
        words.fill(0);
        for &(_, x) in cells.range((y as i64, 0)..(y as i64 + 1, 0)) {
            words[x as usize / 64] |= 1 << (x % 64);
        }
    };
    Plane::table((world.grid(), rule, options), 0, &read_row).unwrap()
}

fn cells_of(plane: &Plane, world: World) -> Cells {
    plane.live_cells().map(|(x, y)| (y + world.height / 2, x + world.width / 2)).collect()
}

fn side(unit: i64) -> impl Strategy<Value = i64> {
    prop_oneof![1..6i64, (1..5i64, -5..6i64).prop_map(move |(n, off)| n * unit + off)]
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_table_equals_the_reference_through_steps_and_edits(
        world in finite_world((side(64), side(16))), rule in any_rule(), seed: u64, steps in [0..12u64, 0..12u64, 0..5u64],
    ) {
        let (mut expected, mut generation, mut touched) = (patches(world, seed), 0, false);
        let mut planes: Vec<_> = crate::Backend::available()
            .map(|backend| table(world, rule, &Options::new().backend(backend), &expected))
            .collect();
        for (round, count) in steps.into_iter().enumerate() {
            let (x, y) = ((seed >> (8 * round)) as u16 as i64 % world.width, [0, world.height - 1, world.height / 2][round]);
            expected.insert((y, x));
            for _ in 0..count {
                touched |= world.touches_edge(&expected);
                expected = world.step(rule, generation, &expected);
                touched |= world.touches_edge(&expected);
                generation += 1;
            }
            for plane in &mut planes {
                plane.set(x - world.width / 2, y - world.height / 2, true).unwrap();
                if round == 2 {
                    plane.free_old_buffers();
                }
                plane.advance(generation, u32::MAX.into()).unwrap();
                prop_assert!(cells_of(plane, world) == expected);
                prop_assert_eq!(plane.population(), expected.len() as u64);
                prop_assert!(count == 0 || plane.touched_edge == touched);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    /// A band needs thousands of tiles, and the reference is quick enough only if they are nearly empty.
    #[test]
    fn a_long_run_of_sweeps_on_a_narrow_grid_equals_the_reference(
        width in 3..7i64, height in 36_000..36_100i64, rule in any_rule(), seed: u64, threads in 1..3usize, start in 2..4u64,
        join in prop_oneof![Just(Join::Dead), Just(Join::Torus(0, 0)), Just(Join::Torus(1, 0)), Just(Join::TwistedTop(0))],
    ) {
        let world = World { width, height, join };
        let cells = patches(world, seed);
        let mut plane = table(world, rule, &Options::new().executor(Scoped(threads)), &cells);
        plane.advance(start, u32::MAX.into()).unwrap();
        plane.advance(start + 9, u32::MAX.into()).unwrap();
        let expected = (0..start + 9).fold(cells, |cells, at| world.step(rule, at, &cells));
        prop_assert!(cells_of(&plane, world) == expected);
        prop_assert_eq!(plane.population(), expected.len() as u64);
    }

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "it is slow there")]
    fn a_long_run_of_sweeps_equals_single_steps(
        world in finite_world((1500..2600i64, 1500..4000i64)), rule in any_rule(), seed: u64,
        threads in 1..5usize, steps in [2..5u64, 4..140u64, 4..40u64],
    ) {
        let start = patches(world, seed);
        let mut single = table(world, rule, &Options::new(), &start);
        let mut swept = table(world, rule, &Options::new().executor(Scoped(threads)), &start);
        for count in steps {
            let end = single.generation + count;
            (single.generation..end).for_each(|at| single.advance(at + 1, 0).unwrap());
            swept.advance(end, u32::MAX.into()).unwrap();
            let facts = |plane: &Plane| (plane.digest(), plane.population(), plane.touched_edge);
            prop_assert_eq!(facts(&swept), facts(&single));
        }
    }
}
