//! Soups and digests that no release may change.
//!
//! The values come from a separate per-cell implementation, in Python, of the definitions in the
//! documentation of `Soup` and `Digest`. If a test here fails, the code is wrong, not the value.

use bitlife_core::{Backend, Engine, Grid, Options, Rule, Soup, Universe};

#[test]
fn a_seed_and_a_density_give_the_same_rows_for_ever() {
    for (seed, density, y, expected) in [
        (0, 0.5, 0, [0xfeb48c6e8d14c16b, 0x48d3522199450d65]),
        (42, 0.5, 1, [0xcd075ff87b8e7d17, 0xbc0c53619a1d946d]),
        (u64::MAX, 0.5, 1_999_999_999, [0xa99718ca7fe6abae, 0x39e26c3f45bd7dfa]),
        (42, 0.25, 0, [0x0030302810438000, 0x0954000802046414]),
        (7, 0.3, 5, [0x30354a0162930ac5, 0x108156186a810040]),
    ] {
        let mut words = [0; 2];
        Soup::new(seed).with_density(density).unwrap().row(y, &mut words);
        assert_eq!(words, expected, "seed {seed}, density {density}, row {y}");
    }
}

#[test]
fn cells_give_the_same_digest_for_ever() {
    let far = (1 << 62) - 9;
    let patterns: [(&[(i64, i64)], &str); 5] = [
        (&[], "0000000000000000"),
        (&[(0, 0)], "2aea2ec8299df491"),
        (&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], "9b0d37fbc9456ec2"),
        (&[(-1, -1), (63, 0), (64, 0), (-65, 7)], "c6856f092f00196f"),
        (&[(-far, far)], "522b662a6afcd98e"),
    ];
    for (cells, expected) in patterns {
        for grid in [Grid::INFINITE, Grid::bounded(131, 20).unwrap()] {
            let mut universe = Universe::new(grid, Rule::LIFE).unwrap();
            if cells.iter().all(|&(x, y)| grid.contains(x, y)) {
                cells.iter().for_each(|&(x, y)| universe.set(x, y, true).unwrap());
                assert_eq!(universe.digest().to_string(), expected, "{cells:?} on {grid:?}");
            }
        }
    }
}

#[test]
fn a_soup_runs_to_the_same_digest_on_every_engine_and_back_end() {
    let runs = [
        (0.5, [(1860, 0xc728976581fc5172), (353, 0x97645cd1275a1c90)]),
        (0.3, [(1095, 0x466e9ce40d0ff07d), (341, 0xa080c32034a4f08d)]),
    ];
    let grid = Grid::torus(100, 37).unwrap();
    for (density, every_hundred_generations) in runs {
        for backend in Backend::available() {
            for engine in [Engine::Dense, Engine::Sparse] {
                let options = Options::new().backend(backend).engine(engine);
                let mut universe = Universe::with_options(grid, Rule::LIFE, &options).unwrap();
                universe.fill(Soup::new(42).with_density(density).unwrap()).unwrap();
                for expected in every_hundred_generations {
                    let found = (universe.population(), u64::from(universe.digest()));
                    assert_eq!(found, expected, "{universe:?} on {backend}");
                    universe.step(100).unwrap();
                }
            }
        }
    }
}
