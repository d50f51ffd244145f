//! Each classic does what it is known for.

use bitlife_core::{CycleFinder, Options};
use bitlife_io::{Behaviour, Classic, Reader};

#[test]
fn every_classic_has_its_period_or_its_lifespan() {
    for classic in Classic::ALL {
        let (mut universe, _) =
            Reader::new().load(classic.rle().as_bytes(), &Options::new()).unwrap();
        let (mut first, name) = (universe.clone(), classic.name());
        let mut population_at = |generation| {
            universe.step(generation - universe.generation()).unwrap();
            universe.population()
        };
        let (period, moves) = match classic.behaviour() {
            Behaviour::StillLife => (1, false),
            Behaviour::Oscillator(period) => (period, false),
            Behaviour::Spaceship(period) => (period, true),
            Behaviour::Gun(period) => {
                let populations =
                    [1, 2, 3, 20].map(|gliders| population_at(gliders * period) - 5 * gliders);
                assert_eq!(populations, [populations[0]; 4], "{name}");
                continue;
            }
            Behaviour::Methuselah(lifespan) => {
                // Their ash has only periods that divide 6. A generation that has not settled may
                // have the population of one that has, but not two in a row.
                let populations: Vec<_> =
                    (lifespan - 2..lifespan + 100).map(population_at).collect();
                assert!(
                    populations[..2] != populations[6..8] && populations[2..96] == populations[8..],
                    "{name}"
                );
                continue;
            }
            other => panic!("{other} is not tested"),
        };
        let cycle = CycleFinder::new(&first, u64::MAX)
            .unwrap()
            .advance(&mut first, period, || false)
            .unwrap();
        assert_eq!(
            cycle.map(|cycle| (cycle.period(), cycle.displacement() != (0, 0))),
            Some((period, moves)),
            "{name}"
        );
    }
}

#[test]
fn a_name_is_found_in_any_spelling_but_a_path_is_not() {
    for name in ["r-pentomino", "R pentomino", "r_Pentomino", "RPentomino"] {
        assert_eq!(Classic::named(name).map(Classic::name), Some("r-pentomino"));
    }
    assert_eq!(["./glider", "glider.rle", ""].map(Classic::named), [None; 3]);
}
