//! The criterion benchmarks. docs/benchmarking.md says what each group measures.

mod dense;
mod editing;
mod files;
mod ladder;
mod setup;
mod sparse;
mod whole_board;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    // Short enough for everything to run in a few minutes; criterion's flags override these.
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .nresamples(10_000)
        .configure_from_args();
    for benchmarks in
        [ladder::all, dense::all, sparse::all, whole_board::all, editing::all, files::all]
    {
        benchmarks(&mut criterion);
    }
    criterion.final_summary();
}
