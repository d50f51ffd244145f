//! HashLife matches the reference, however often it collects garbage, is stopped, or runs out of
//! memory.

use std::num::NonZeroU64;

use proptest::prelude::*;

use super::*;
use crate::circuit::Direction;
use crate::reference::{self, Cells, Join, Scoped, World, any_rule, seeded};
use crate::simd::Cpu;
use crate::{COORDINATE_LIMIT, Engine, Grid, Rect, Soup, Span, Universe};

const PLANE: World = World { width: 0, height: 0, join: Join::Dead };

impl Tree {
    pub(crate) fn on(self, cpu: Cpu) -> Self {
        Self {
            logic: Logic::new(self.rule, cpu, Direction::Down, self.options.get_code_generation()),
            ..self
        }
    }

    /// Runs the smallest batches, on every thread, and collects garbage after each.
    pub(crate) fn stress_gc(mut self) -> Self {
        self.jumps.stress_gc = true;
        self
    }
}

fn tree(rule: Rule, options: Options, cells: &Cells) -> Tree {
    let mut tree = Tree::new(rule, &options.engine(Engine::HashLife), 0).unwrap();
    cells.iter().for_each(|&(y, x)| tree.set(x, y, true).unwrap());
    tree
}

fn cells_of(tree: &Tree) -> Cells {
    tree.live_cells().map(|(x, y)| (y, x)).collect()
}

/// A few patches of 8 × 8 cells, some of them equal, up to `reach` from the origin.
fn any_cells(reach: i64) -> impl Strategy<Value = Cells> {
    let place = move || prop_oneof![-40..40i64, (-4..4i64).prop_map(|n| 64 * n), -reach..reach];
    let patch = (place(), place(), prop_oneof![any::<u64>(), Just(0x07_0402)]);
    prop::collection::vec(patch, 0..5).prop_map(|patches| {
        let cells = |(x, y, bits): (i64, i64, u64)| {
            (0..64).filter(move |i| bits >> i & 1 == 1).map(move |i| (y + i / 8, x + i % 8))
        };
        patches.into_iter().flat_map(cells).collect()
    })
}

fn soup(options: Options, side: usize) -> Universe {
    let mut universe = Universe::with_options(Grid::INFINITE, Rule::LIFE, &options).unwrap();
    let mut words = vec![0; side / 64];
    for y in 0..side {
        Soup::new(9).row(y as u64, &mut words);
        universe.insert(Span { x: -77, y: y as i64, words: &words }).unwrap();
    }
    universe
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn jumps_equal_the_reference_with_a_collection_at_every_chance(
        rule in any_rule(), start in any_cells(1 << 61), threads in 1..4usize,
        steps in prop::collection::vec(prop_oneof![1..20u64, 20..300u64, Just(64)], 1..4),
    ) {
        let options = Options::new().executor(Scoped(threads));
        let trees = [tree(rule, options.clone(), &start).stress_gc(), tree(rule, options, &start)];
        let (mut universes, mut expected, mut generation) = (trees.map(Universe::from), start, 0);
        for step in steps {
            let first = generation;
            // The reference is too slow for a pattern that explodes.
            while generation < first + step && expected.len() < 3000 {
                expected = PLANE.step(rule, generation, &expected);
                generation += 1;
            }
            for universe in &mut universes {
                universe.step(generation - first).unwrap();
                prop_assert_eq!(&cells_of(universe.as_tree().unwrap()), &expected);
                prop_assert_eq!(universe.population(), expected.len() as u64);
            }
        }
    }

    #[test]
    fn a_tree_survives_its_list_of_nodes_and_a_copy_and_can_be_centred(cells in any_cells(1 << 61)) {
        let drafts = tree(Rule::LIFE, Options::new(), &cells);
        let listed = Tree::from_nodes(&drafts.nodes(), Rule::LIFE, &Options::new()).unwrap();
        prop_assert_eq!(&cells_of(&listed), &cells);
        prop_assert_eq!(&cells_of(&drafts.clone()), &cells);

        let (x, y, width, height) = reference::bounding_box(&cells).unwrap_or_default();
        let (dx, dy) = (x + (width / 2) as i64, y + (height / 2) as i64);
        let centred: Cells = cells.iter().map(|&(y, x)| (y - dy, x - dx)).collect();
        prop_assert_eq!(&cells_of(&listed.centered().unwrap()), &centred);
    }

    #[test]
    fn blocks_of_any_side_hold_the_cells_that_lie_in_them(
        cells in any_cells(3000), side in prop_oneof![1..40u64, 40..2000u64],
        (x, y) in (-30..3i64, -30..3i64), (columns, rows) in (1..60u64, 1..60u64), short in 0..40u64,
    ) {
        let (width, height) = (columns * side - short % side, rows * side - short / 2 % side);
        let region = Rect::new(x * side as i64 + short as i64, y * side as i64 - 5, width, height);
        let mut expected = vec![0; (columns * rows) as usize];
        for &(y, x) in cells.iter().filter(|&&(y, x)| region.contains(x, y)) {
            expected[(y.abs_diff(region.y) / side * columns + x.abs_diff(region.x) / side) as usize] += 1;
        }
        let mut counts = vec![7; expected.len()];
        tree(Rule::LIFE, Options::new(), &cells).count_blocks(region, NonZeroU64::new(side).unwrap(), &mut counts);
        prop_assert_eq!(counts, expected);
    }
}

#[test]
fn a_long_run_equals_the_sparse_one_on_any_threads_in_any_memory_and_when_stopped() {
    let mut sparse = soup(Options::new().engine(Engine::Sparse), 448);
    sparse.step(3001).unwrap();
    for (threads, limit) in [(1, u64::MAX), (3, u64::MAX), (1, 1_500_000), (2, 4_000_000)] {
        let options = Options::new().engine(Engine::HashLife).executor(Scoped(threads));
        let mut tree = soup(options.max_memory(limit), 448).as_tree().unwrap().clone();
        let mut slices = 0;
        while tree.generation < 3001 {
            tree.advance(3001, 100_000, u64::MAX).unwrap();
            assert!(tree.memory_used() <= limit);
            slices += 1;
            if slices % 5 == 0 {
                tree.abandon_jump();
            }
        }
        assert!(slices > 5, "no jump was abandoned");
        assert_eq!(tree.digest(), sparse.digest(), "{threads} threads in {limit} bytes");
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it is slow there")]
fn a_long_run_stops_at_a_complete_generation_when_its_own_tree_cannot_fit() {
    let seeds = |options| {
        let start = Cells::from([(0, 0), (0, 1), (1, 3), (2, 1), (2, 2)]);
        Universe::from(tree("Seeds".parse().unwrap(), options, &start))
    };
    let (mut limited, mut free) =
        (seeds(Options::new().max_memory(200_000)), seeds(Options::new()));
    for _ in 0..2 {
        assert!(matches!(limited.step(1 << 40), Err(Error::Memory { limit: 200_000, .. })));
    }
    // The pattern alone takes a good part of the limit.
    assert!((30_000..=200_000).contains(&limited.memory_used()), "{}", limited.memory_used());
    free.step(limited.generation()).unwrap();
    assert_eq!(limited.digest(), free.digest());
}

#[test]
fn the_ends_of_the_coordinates_stop_it_where_they_stop_the_sparse_engine() {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
        let [tree, sparse] = [Engine::HashLife, Engine::Sparse].map(|engine| {
            let mut universe =
                Universe::with_options(Grid::INFINITE, Rule::LIFE, &Options::new().engine(engine))
                    .unwrap();
            let (near, way) = (COORDINATE_LIMIT - 300, right + down);
            glider.iter().for_each(|(x, y)| {
                universe.set(right * near + way * x, down * near + way * y, true).unwrap()
            });
            assert_eq!(universe.step(1 << 50), Err(Error::CoordinateLimit));
            (universe.generation(), universe.bounding_box(), universe.digest())
        });
        assert_eq!(tree, sparse);
    }
}

#[test]
fn what_repeats_in_place_reaches_the_last_generation_even_beside_the_end_of_the_plane() {
    let blinker = |x| Cells::from([(0, x - 1), (0, x), (0, x + 1)]);
    for x in [0, COORDINATE_LIMIT - 9] {
        let mut universe = Universe::from(tree(Rule::LIFE, Options::new(), &blinker(x)));
        universe.step(u64::MAX).unwrap();
        assert_eq!(universe.bounding_box(), Some(Rect::new(x, -1, 1, 3)));
        assert_eq!(universe.step(1), Err(Error::GenerationLimit));
    }
}

#[test]
fn a_list_of_nodes_may_be_of_any_level_but_must_be_valid_and_on_the_plane() {
    let load = |nodes: &[Node]| {
        Tree::from_nodes(nodes, Rule::LIFE, &Options::new()).map(|tree| cells_of(&tree))
    };
    assert_eq!(load(&[]), Ok(Cells::new()));
    // One cell at the top left of the root's south-east quarter.
    let tower = |top: u16| -> Vec<Node> {
        let corners = (4..top).map(|level| Node::Branch(level, [u32::from(level) - 3, 0, 0, 0]));
        [Node::Leaf(1)]
            .into_iter()
            .chain(corners)
            .chain([Node::Branch(top, [0, 0, 0, u32::from(top) - 3])])
            .collect()
    };
    for top in [4, 5, 6, 7, 8, 64, 65, 3000] {
        assert_eq!(load(&tower(top)), Ok(Cells::from([(1, 0)])), "{top}");
    }
    assert_eq!(load(&[Node::Leaf(1)]), Ok(Cells::from([(-3, -4)])));
    assert_eq!(
        load(&tower(64)[..61]),
        Ok(Cells::from([(1 - COORDINATE_LIMIT, -COORDINATE_LIMIT)]))
    );
    for top in [65, 66] {
        assert_eq!(load(&tower(top)[..top as usize - 3]), Err(Error::CoordinateLimit));
    }
    for bad in
        [Node::Branch(4, [2, 0, 0, 0]), Node::Branch(5, [1, 0, 0, 0]), Node::Branch(3, [0; 4])]
    {
        assert_eq!(load(&[Node::Leaf(1), bad]), Err(Error::BadNode { number: 2 }));
    }
}
