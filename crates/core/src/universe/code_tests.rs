//! Generated code runs only where it is allowed, and on any thread.

use super::tests::assert_holds;
use crate::reference::{Cells, Join, World};
use crate::simd::Cpu;
use crate::simd::native::{Target, audit};
use crate::{CodeGeneration, Engine, Options, Rect, Rule, Soup, Universe};

const PLANE: World = World { width: 0, height: 0, join: Join::Dead };

/// Each engine. A sphere's corners are a board of their own, and `auto` samples a large torus on one.
const CASES: [(Engine, World); 5] = [
    (Engine::Dense, World { width: 130, height: 40, join: Join::Dead }),
    (Engine::Dense, World { width: 160, height: 160, join: Join::Sphere }),
    (Engine::Auto, World { width: 2048, height: 2048, join: Join::Torus(0, 0) }),
    (Engine::Sparse, PLANE),
    (Engine::HashLife, PLANE),
];

fn rules() -> [Rule; 2] {
    ["B2-a/S12", "B3/S2-i34q"].map(|text| text.parse().unwrap())
}

fn soup(engine: Engine, world: World, generation: CodeGeneration) -> Universe {
    let options = Options::new().engine(engine).code_generation(generation);
    let mut universe = Universe::with_options(world.grid(), rules()[0], &options).unwrap();
    let corner = Rect::new(-world.width / 2, -world.height / 2, 20, 20);
    universe.sow(corner, Soup::new(3)).map(|()| universe).unwrap()
}

fn step_against_the_reference(universe: &mut Universe, world: World, generations: u64) {
    let cells = universe.live_cells();
    let start: Cells = cells.map(|(x, y)| (y + world.height / 2, x + world.width / 2)).collect();
    let expected = (0..generations).fold(start, |cells, _| world.step(universe.rule(), 0, &cells));
    universe.step(generations).unwrap();
    assert_holds(universe, world, &expected);
}

#[test]
fn no_code_is_made_or_run_where_that_is_forbidden_even_if_the_thread_remembers_some() {
    for (engine, world) in CASES {
        for generation in [CodeGeneration::Allowed, CodeGeneration::Forbidden] {
            let before = audit::uses();
            let mut universe = soup(engine, world, generation);
            step_against_the_reference(&mut universe, world, 12);
            universe.set_rule(rules()[1]).unwrap();
            step_against_the_reference(&mut universe.clone(), world, 12);
            let expected =
                generation == CodeGeneration::Allowed && Target::of(Cpu::best()).is_some();
            assert_eq!(audit::uses() > before, expected, "{universe:?}, {generation:?}");
        }
    }
}

/// The [`audit`] checks the barrier.
#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs threads")]
fn every_engine_prepares_a_thread_that_did_not_make_its_code() {
    for (engine, world) in CASES {
        for generations in [1, 12] {
            let mut universe = soup(engine, world, CodeGeneration::Allowed);
            std::thread::scope(|scope| {
                scope.spawn(|| step_against_the_reference(&mut universe, world, generations));
            });
        }
    }
}
