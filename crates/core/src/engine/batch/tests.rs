//! A batch against the reference, on every back end and every kind of grid.

use proptest::prelude::*;

use super::*;
use crate::Soup;
use crate::reference::{Cells, any_rule, finite_world, seeded};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_board_equals_the_reference_at_its_own_generation(
        world in finite_world(prop_oneof![3 => (1..12i64, 1..12i64), 1 => Just((8, 40)), 1 => (17..20i64, 17..20i64)]),
        rule in any_rule(), literal: bool, seed: u64,
        generations in prop_oneof![prop::collection::vec(0..5u64, 1..20), (0..4u64).prop_map(|it| vec![it])],
        boards in prop_oneof![0..70usize, Just(512)],
    ) {
        let rule = if literal { rule.with_literal_b0() } else { rule };
        let size = (world.width * world.height) as usize;
        let mut start = vec![0; (boards * size).div_ceil(64)];
        Soup::new(seed).row(0, &mut start);
        let board = |words: &[u64], number: usize| -> Cells {
            let is_alive = |cell: &usize| words[(number * size + cell) / 64] >> ((number * size + cell) % 64) & 1 == 1;
            (0..size).filter(is_alive).map(|cell| (cell as i64 / world.width, cell as i64 % world.width)).collect()
        };
        let generations: Vec<u64> = generations.into_iter().cycle().take(boards).collect();
        let stepped = |number: usize| (0..generations[number]).fold(board(&start, number), |cells, now| world.step(rule, now, &cells));
        let expected: Vec<_> = (0..boards).map(stepped).collect();
        for cpu in Cpu::all() {
            let mut batch = Batch::on(cpu, world.grid(), rule, &Options::new()).unwrap();
            // The second step finds the first one's cells in the vectors.
            for boards in [boards.min(64 * cpu.lanes()), boards.min(3)] {
                let mut cells = start.clone();
                let ended = batch.step(&mut cells, &generations[..boards], &mut || ControlFlow::Continue(()));
                prop_assert!(ended.is_continue());
                prop_assert!((0..boards).all(|number| board(&cells, number) == expected[number]));
            }
        }
    }
}

#[test]
fn a_watcher_ends_an_endless_step_and_the_cells_stay() {
    let mut batch = Batch::new(Grid::torus(8, 8).unwrap(), Rule::LIFE, &Options::new()).unwrap();
    let mut cells = [0b111 << 8];
    assert!(batch.step(&mut cells, &[u64::MAX], &mut || ControlFlow::Break(())).is_break());
    assert_eq!(cells, [0b111 << 8]);
    let too_large = Batch::new(Grid::torus(1 << 30, 1 << 30).unwrap(), Rule::LIFE, &Options::new());
    assert!(matches!(too_large, Err(Error::Allocation { .. })));
}
