//! The same cells and measures for every number of threads.

use bitlife_core::{Backend, Engine, Grid, Options, Rect, Rule, Soup, Universe};
use bitlife_par::Threads;

use crate::outcome::{Outcome, count, run};

fn on(threads: usize, engine: Engine) -> Options {
    Options::new().engine(engine).executor(Threads::new(count(threads)).unwrap())
}

/// The dense engine goes through more than one pass, and the sparse one through both phases.
fn both_engines_agree(rule: &str, thread_counts: &[usize]) {
    for (engine, generations) in [(Engine::Dense, 38), (Engine::Sparse, 3)] {
        let expected = Outcome::without_threads(rule, generations);
        for &threads in thread_counts {
            expected.assert_reached_in_parallel(&run(rule, generations, &on(threads, engine)));
        }
    }
}

#[test]
fn a_torus_is_the_same_on_any_threads() {
    both_engines_agree("Life:T4099,2311", &[2, 3, 4, 64]);
}

#[test]
fn dead_edges_are_the_same_on_any_threads() {
    both_engines_agree("HighLife:P4096,2049", &[2, 5]);
}

#[test]
fn twisted_grids_are_the_same_on_any_threads() {
    for grid in ["T3001+7,2100", "K3000*+1,2100", "K3001,2100*", "C3001,2100", "S2500"] {
        both_engines_agree(&format!("Life:{grid}"), &[3]);
    }
}

#[test]
fn a_rule_that_alternates_is_the_same_on_any_threads() {
    both_engines_agree("B0136/S123:T3001,2100", &[3]);
}

#[test]
fn a_very_wide_board_is_the_same_on_more_threads_than_it_has_rows() {
    both_engines_agree("Life:T200003,33", &[40]);
    both_engines_agree("Life:P300001,17", &[40]);
}

#[test]
fn a_very_narrow_board_is_the_same_on_any_threads() {
    both_engines_agree("Life:T7,100003", &[3]);
    both_engines_agree("Life:P65,50001", &[7]);
}

#[test]
fn every_back_end_is_the_same_on_threads() {
    let expected = Outcome::without_threads("Life:T3001,2100", 9);
    for backend in Backend::available() {
        let options = on(3, Engine::Dense).backend(backend);
        expected.assert_reached_in_parallel(&run("Life:T3001,2100", 9, &options));
    }
}

#[test]
fn a_small_board_and_a_pool_of_one_stay_on_one_thread() {
    for (rule, threads) in [("Life:T64,3", 8), ("Life:T3001,2100", 1)] {
        let universe = run(rule, 5, &on(threads, Engine::Auto));
        assert_eq!(universe.threads(), 1);
        assert_eq!(universe.digest(), run(rule, 5, &Options::new()).digest());
    }
}

#[test]
fn a_pattern_spreads_over_the_infinite_plane_as_on_one_thread() {
    let spread = |options: &Options| {
        let mut soup = Universe::new(Grid::torus(2000, 1800).unwrap(), Rule::LIFE).unwrap();
        soup.fill(Soup::new(7)).unwrap();
        let mut plane = Universe::with_options(Grid::INFINITE, Rule::LIFE, options).unwrap();
        soup.try_for_each_span(Rect::ALL, |span| plane.insert(span)).unwrap();
        plane.step(41).unwrap();
        (plane.threads() > 1, (plane.population(), plane.bounding_box(), plane.digest()))
    };
    assert_eq!(spread(&on(3, Engine::Auto)), (true, spread(&Options::new()).1));
}
