//! The samples and the check of bitlife-io's own tests, for the fuzzer.

#![allow(dead_code, unused, reason = "the tests themselves are not compiled here")]

#[path = "../../crates/io/tests/it/errors.rs"]
mod errors;
#[path = "../../crates/io/tests/it/fuzz.rs"]
mod fuzz;
#[path = "../../crates/io/tests/it/matrices.rs"]
mod matrices;
#[path = "../../crates/io/tests/it/meant.rs"]
mod meant;
#[path = "../../crates/io/tests/it/model.rs"]
mod model;
#[path = "../../crates/io/tests/it/npy.rs"]
mod npy;
#[path = "../../crates/io/tests/it/reading.rs"]
mod reading;
#[path = "../../crates/io/tests/it/trees.rs"]
mod trees;
#[path = "../../crates/io/tests/it/typed.rs"]
mod typed;

/// The files that the tests have in a format.
pub fn seeds(format: bitlife_io::Format) -> Vec<Vec<u8>> {
    fuzz::seeds(format)
}

/// Panics if reading the bytes breaks a promise. They also choose the reader's settings.
pub fn check(bytes: &[u8]) {
    let mut dice = model::Dice(crc32fast::hash(bytes).into());
    fuzz::check(bytes, &mut dice);
    let mut resealed = bytes.to_vec();
    fuzz::reseal(&mut resealed);
    if bytes.starts_with(b"\x89BLIFE") && resealed != bytes {
        fuzz::check(&resealed, &mut dice);
    }
}
