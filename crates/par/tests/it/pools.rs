//! Which pool does the work.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use bitlife_core::{Board, Engine, Executor, Grid, Options, Rule};
use bitlife_par::Threads;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::outcome::{Outcome, count, run};

const LARGE: &str = "Life:T4099,2311";

fn callers_pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "caller".into()).build().unwrap()
}

/// Fills a large board, and fails unless every row is made on a thread whose name starts with
/// `name`.
fn assert_works_on(threads: Threads, name: &str) {
    let options = Options::new().executor(threads);
    let grid = Grid::torus(8192, 2048).unwrap();
    let mut board = Board::with_options(grid, Rule::LIFE, &options).unwrap();
    board.fill_with(|_, words| {
        words[0] = u64::from(thread::current().name().is_some_and(|own| own.starts_with(name)));
    });
    assert_eq!(board.population(), 2048);
}

#[test]
fn work_runs_in_the_pool_that_was_asked_for() {
    callers_pool(3).install(|| {
        assert_works_on(Threads::current(), "caller");
        assert_works_on(Threads::new(count(2)).unwrap(), "bitlife");
        assert_works_on(Threads::on_demand(count(2)), "bitlife");
    });
}

#[test]
fn a_universe_follows_its_caller_from_pool_to_pool() {
    let expected = Outcome::without_threads(LARGE, 6);
    for engine in [Engine::Dense, Engine::Sparse] {
        let mut universe =
            run(LARGE, 2, &Options::new().engine(engine).executor(Threads::current()));
        for threads in [4, 1, 2, 3] {
            callers_pool(threads).install(|| universe.step(1)).unwrap();
            assert_eq!(universe.threads(), threads, "{engine}");
        }
        expected.assert_reached_in_parallel(&universe);
    }
}

#[test]
fn more_universes_than_threads_share_a_pool_without_deadlock() {
    let expected = Outcome::without_threads(LARGE, 3);
    let options = Options::new().executor(Threads::current());
    callers_pool(2).install(|| {
        let universes = (0..4).into_par_iter().map(|_| run(LARGE, 3, &options));
        universes.for_each(|universe| expected.assert_reached_in_parallel(&universe));
    });
}

#[test]
fn a_task_is_called_as_often_as_asked() {
    let own = Threads::new(count(3)).unwrap();
    for threads in [Threads::current(), Threads::on_demand(count(2)), own] {
        for tasks in [0, 1, 2, 7, 100] {
            let calls = AtomicUsize::new(0);
            threads.run(tasks, &|| _ = calls.fetch_add(1, Ordering::Relaxed));
            assert_eq!(calls.into_inner(), tasks);
        }
    }
}

#[test]
fn each_thread_is_prepared_under_the_number_that_it_works_under() {
    thread_local!(static NUMBER: std::cell::Cell<Option<usize>> = const { std::cell::Cell::new(None) });
    let (threads, agreeing) =
        (Threads::on_demand_with(count(3), |n| NUMBER.set(Some(n))), AtomicUsize::new(0));
    threads.run(9, &|| {
        let agrees = NUMBER.get().is_some() && NUMBER.get() == threads.thread_index();
        agreeing.fetch_add(usize::from(agrees), Ordering::Relaxed);
    });
    assert_eq!(agreeing.into_inner(), 9);
}
