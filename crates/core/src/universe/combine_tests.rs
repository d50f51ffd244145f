//! Differences and set operations equal those of plain sets, for every pair of engines.

use proptest::prelude::*;

use super::tests::{any_world, assert_holds, universes, untimed};
use crate::reference::{self, Cells, Scoped, World, seeded};
use crate::{Changes, Engine, Error, Grid, Node, Rule, Soup, Tree, Universe};

fn any_cells() -> impl Strategy<Value = Vec<(i64, i64)>> {
    let spread = |reach: i64| (-reach..reach, -reach..reach);
    prop::collection::vec(prop_oneof![6 => spread(5), 3 => spread(80), 1 => spread(900)], 0..150)
}

/// The cells wrapped onto the world, and a universe of them for each engine.
fn on_every_engine(world: World, cells: &[(i64, i64)]) -> (Cells, Vec<Universe>) {
    let wrap = |v: i64, side: i64| if side == 0 { v } else { v.rem_euclid(side) };
    let cells: Cells =
        cells.iter().map(|&(y, x)| (wrap(y, world.height), wrap(x, world.width))).collect();
    let mut all = universes(world.grid(), Rule::LIFE);
    all.dedup_by_key(|universe| universe.engine());
    all.push(Universe::with_options(world.grid(), Rule::LIFE, &untimed()).unwrap());
    for universe in &mut all {
        for &(y, x) in &cells {
            universe.set(x - world.width / 2, y - world.height / 2, true).unwrap();
        }
    }
    (cells, all)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_pair_of_engines_combines_as_sets_do(world in any_world(), a in any_cells(), b in any_cells()) {
        let ((a, lefts), (b, rights)) = (on_every_engine(world, &a), on_every_engine(world, &b));
        for (left, right) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))) {
            prop_assert_eq!(left.changes_to(right).unwrap(), reference::changes(&a, &b));
            assert_holds(&(left & right).unwrap(), world, &(&a & &b));
            assert_holds(&(left | right).unwrap(), world, &(&a | &b));
            assert_holds(&(left - right).unwrap(), world, &(&a - &b));
            let mut differing = (left ^ right).unwrap();
            differing.step(1).unwrap();
            assert_holds(&differing, world, &world.step(Rule::LIFE, 0, &(&a ^ &b)));
        }
    }
}

#[test]
fn trees_too_large_to_list_are_counted_and_combined() {
    // A blinker in each 8 × 8 of a square that is 2^50 cells wide.
    let mut nodes = vec![Node::Leaf(0x000e_0000)];
    nodes.extend((4..=50).map(|level| Node::Branch(level, [u32::from(level) - 3; 4])));
    let earlier = Universe::from(Tree::from_nodes(&nodes, Rule::LIFE, &untimed()).unwrap());
    let mut later = earlier.clone();
    later.start_counting_changes();
    later.step(1_000_001).unwrap();
    let changes = Changes { births: 2 << 94, deaths: 2 << 94 };
    assert_eq!((later.changes(), earlier.changes_to(&later)), (Some(changes), Ok(changes)));
    assert_eq!((&earlier & &later).unwrap().exact_population(), 1 << 94);

    later.set(0, 0, true).unwrap();
    assert_eq!(later.changes(), None);
    let torus = Universe::new(Grid::torus(3, 4).unwrap(), Rule::LIFE).unwrap();
    let error = (&later ^ &torus).unwrap_err();
    assert!(matches!(error, Error::GridsDiffer { .. }));
    assert!(error.to_string().ends_with("the infinite plane and T3,4"));
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it is slow there")]
fn a_long_run_counts_the_same_changes_through_sleep_sweeps_and_skipped_periods() {
    let strides = [[1, 1, 700, 1, 1, 2, 1], [1, 64, 1, 1, 3, 2001, 1]].concat();
    for (suffix, strides) in [("T2100,1700", &strides[..]), ("T48,48", &[1, 1 << 40, 1, 1 << 40])] {
        let mut all = [Engine::Auto, Engine::Sparse].map(|engine| {
            let options = untimed().engine(engine).executor(Scoped(2));
            let mut universe =
                Universe::with_options(suffix.parse().unwrap(), Rule::LIFE, &options).unwrap();
            universe.fill(Soup::new(3)).unwrap();
            universe
        });
        let mut plain = all[0].clone();
        all.iter_mut().for_each(Universe::start_counting_changes);
        for &stride in strides {
            plain.step(stride - 1).unwrap();
            let earlier: Cells = plain.live_cells().collect();
            plain.step(1).unwrap();
            let expected = reference::changes(&earlier, &plain.live_cells().collect());
            // Only `auto` is sure to skip that many generations.
            for universe in all.iter_mut().take(if strides[1] == 1 { 2 } else { 1 }) {
                universe.step(stride).unwrap();
                assert_eq!(universe.changes(), Some(expected), "{universe:?}");
            }
        }
    }
}
