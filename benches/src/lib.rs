//! Textbook ways to play Life, as baselines for the benchmarks in `cargo bench`.
//!
//! ```
//! use bitlife_benches::ladder::MATRIX_RUNGS;
//!
//! for rung in MATRIX_RUNGS {
//!     let mut blinker = vec![vec![0, 1, 0]; 3];
//!     (rung.step)(&mut blinker);
//!     assert_eq!(blinker, [[0, 0, 0], [1, 1, 1], [0, 0, 0]], "{}", rung.name);
//! }
//! ```

pub mod ladder;

/// Runs the manual's examples as tests, since this package depends on all the crates that they use.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/objects.md")]
struct Objects;
